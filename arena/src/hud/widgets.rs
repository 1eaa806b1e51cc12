//! The pieces that the HUD is made of, and components that keep them in step with the game.

use bevy::prelude::*;

use crate::Stage;
use crate::controls::{Device, bindings};
use crate::session::{Game, Me};

pub const INK: Color = Color::srgb(0.97, 0.97, 0.95);
pub const FAINT: Color = Color::srgb(0.68, 0.72, 0.78);
pub const GLASS: Color = Color::srgba(0.03, 0.04, 0.07, 0.88);
pub const TRACK: Color = Color::srgba(1.0, 1.0, 1.0, 0.08);
/// From the edge of the window.
pub const MARGIN: Val = Val::Px(22.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (read, gauge, show, label_keys, expire).in_set(Stage::Hud));
}

pub fn label(text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(colour), TextLayout::no_wrap())
}

/// For text with no panel behind it.
pub fn shadow() -> TextShadow {
    TextShadow { offset: Vec2::splat(1.5), color: Color::BLACK.with_alpha(0.85) }
}

pub fn row(gap: f32) -> Node {
    Node { column_gap: px(gap), align_items: AlignItems::Center, ..default() }
}

pub fn column(gap: f32, align_items: AlignItems) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), align_items, ..default() }
}

pub fn floating(node: Node) -> Node {
    Node { position_type: PositionType::Absolute, ..node }
}

/// Covers its parent, and centres its children.
pub fn centred() -> Node {
    let node = Node { justify_content: JustifyContent::Center, ..column(0.0, AlignItems::Center) };
    floating(Node { width: percent(100), height: percent(100), ..node })
}

pub fn panel(node: Node, [x, y]: [f32; 2]) -> impl Bundle {
    let (padding, border_radius) = (UiRect::axes(px(x), px(y)), BorderRadius::all(px(5)));
    (Node { padding, border_radius, ..node }, BackgroundColor(GLASS))
}

/// A rectangle whose centre is at its parent's corner, to be moved by a `UiTransform`.
pub fn speck(size: Vec2) -> Node {
    let (left, top) = (px(-size.x / 2.0), px(-size.y / 2.0));
    floating(Node { left, top, width: px(size.x), height: px(size.y), ..default() })
}

/// A point in the middle of the screen.
pub fn middle() -> Node {
    floating(Node { left: percent(50), top: percent(50), ..default() })
}

pub fn visible_if(is_visible: bool) -> Visibility {
    if is_visible { Visibility::Inherited } else { Visibility::Hidden }
}

/// Text is laid out again whenever it is touched.
pub fn set_text(text: &mut Mut<Text>, value: &str) {
    if text.0 != value {
        value.clone_into(&mut text.0);
    }
}

pub fn set_width(node: &mut Mut<Node>, share: f32) {
    node.reborrow()
        .map_unchanged(|node| &mut node.width)
        .set_if_neq(percent(share.clamp(0.0, 1.0) * 100.0));
}

/// Gives a node its text.
#[derive(Component)]
pub struct Readout(pub fn(Me<'_>) -> Option<String>);

/// Gives a node its share of its parent's width.
#[derive(Component)]
pub struct Gauge(pub fn(Me<'_>) -> Option<f32>);

/// Hides a node unless there is a local player of which this holds.
#[derive(Component)]
pub struct ShownIf(pub fn(Me<'_>) -> bool);

/// Shows the button for an input action, on the device in use.
#[derive(Component)]
pub struct KeyOf(pub &'static str);

/// Despawns a node once its time is up.
#[derive(Component)]
pub struct Fleeting(pub Timer);

impl Fleeting {
    pub fn new(seconds: f32) -> Self {
        Self(Timer::from_seconds(seconds, TimerMode::Once))
    }
}

fn read(game: Game, mut texts: Query<(&Readout, &mut Text)>) {
    for (readout, mut text) in &mut texts {
        set_text(&mut text, &game.me().and_then(readout.0).unwrap_or_default());
    }
}

fn gauge(game: Game, mut nodes: Query<(&Gauge, &mut Node)>) {
    for (gauge, mut node) in &mut nodes {
        set_width(&mut node, game.me().and_then(gauge.0).unwrap_or_default());
    }
}

fn show(game: Game, mut nodes: Query<(&ShownIf, &mut Visibility)>) {
    for (condition, mut visibility) in &mut nodes {
        visibility.set_if_neq(visible_if(game.me().is_some_and(condition.0)));
    }
}

fn label_keys(device: Res<Device>, mut texts: Query<(&KeyOf, &mut Text)>) {
    for (KeyOf(action), mut text) in &mut texts {
        set_text(&mut text, bindings::label(action, *device));
    }
}

fn expire(mut commands: Commands, time: Res<Time>, mut nodes: Query<(Entity, &mut Fleeting)>) {
    for (entity, mut fleeting) in &mut nodes {
        if !fleeting.is_added() && fleeting.0.tick(time.delta()).is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}
