use bevy::prelude::*;

use super::describe;
use crate::{Actor, InputMap, Simulation};

/// Shows the [`Overlay`] with Bevy's UI, in the top left corner.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OverlayPlugin;

impl OverlayPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

/// What the overlay shows, and its keys.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Overlay {
    /// It starts hidden, and costs nothing while it is.
    pub is_visible: bool,
    /// The actor. If this is not one, it shows an actor that has an [`InputMap`].
    pub selected: Option<Entity>,
    /// Shows and hides it: F3 by default.
    pub toggle_key: Option<KeyCode>,
    /// Selects the next actor: F4 by default.
    pub next_key: Option<KeyCode>,
}

impl Default for Overlay {
    fn default() -> Self {
        let (toggle_key, next_key) = (Some(KeyCode::F3), Some(KeyCode::F4));
        Self { is_visible: false, selected: None, toggle_key, next_key }
    }
}

/// Marks the overlay's text node, for a game to move or restyle.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OverlayPanel;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Overlay>().add_systems(PreStartup, spawn).add_systems(Update, show);
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        OverlayPanel,
        Text::default(),
        TextFont::from_font_size(12.0),
        Node {
            display: Display::None,
            position_type: PositionType::Absolute,
            top: px(8),
            left: px(8),
            padding: UiRect::all(px(8)),
            ..default()
        },
        BackgroundColor(Color::BLACK.with_alpha(0.92)),
        GlobalZIndex(i32::MAX),
    ));
}

fn show(
    mut overlay: ResMut<Overlay>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
    simulation: Option<Res<Simulation>>,
    players: Query<Entity, (With<Actor>, With<InputMap>)>,
    panel: Single<(&mut Text, &mut Node), With<OverlayPanel>>,
) {
    let was_pressed =
        |key: Option<KeyCode>| keys.as_ref().is_some_and(|it| it.any_just_pressed(key));
    if was_pressed(overlay.toggle_key) {
        overlay.is_visible = !overlay.is_visible;
    }
    let (mut text, node) = panel.into_inner();
    let simulation = simulation.filter(|_| overlay.is_visible);
    let display = if simulation.is_some() { Display::Flex } else { Display::None };
    node.map_unchanged(|node| &mut node.display).set_if_neq(display);
    let Some(simulation) = simulation else { return };

    let selected = overlay.selected.filter(|&entity| simulation.actor(entity).is_ok());
    let mut selected = selected.or_else(|| players.iter().next());
    if was_pressed(overlay.next_key) {
        selected = next_after(&simulation, selected);
        overlay.selected = selected;
    }
    text.set_if_neq(Text(describe(&simulation, selected)));
}

/// Avatars are skipped, since they show their owners.
fn next_after(simulation: &Simulation, current: Option<Entity>) -> Option<Entity> {
    let current =
        current.and_then(|entity| Some(simulation.actor(entity).ok()?.owner_or_self().id()));
    let owners = simulation.world().view().actors().filter(|actor| actor.owner().is_none());
    let listed = owners.filter_map(|actor| Some((actor.id(), simulation.entity(actor.id())?)));
    listed.min_by_key(|&(id, _)| (Some(id) <= current, id)).map(|(_, entity)| entity)
}
