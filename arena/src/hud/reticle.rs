//! The crosshair, whose gap is the real cone of the next shot, and the marks of confirmed hits.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use prowess_shooter::feedback::Reticle;

use super::widgets::*;
use crate::Stage;
use crate::art::palette::AMBER;
use crate::camera::Screen;
use crate::session::{Game, LocalFeedback, Me};

const TICK: Vec2 = vec2(9.0, 2.0);
/// Leaves the dot clear when there is no spread.
const LEAST_GAP: f32 = 3.0;
/// A shotgun's worth. Any more would hide each other.
const MARKERS: usize = 12;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (spread, mark_hits).in_set(Stage::Hud));
}

/// The way that it lies from the centre.
#[derive(Component)]
struct Tick(Rot2);

#[derive(Component)]
struct Marker(usize);

fn spawn(mut commands: Commands) {
    let ink = (BackgroundColor(INK), Outline::new(px(1), px(0), Color::BLACK.with_alpha(0.6)));
    let root = commands
        .spawn((middle(), ShownIf(|me| me.is_alive())))
        .with_child((speck(Vec2::splat(2.0)), ink))
        .id();
    for quarter in 0..4_u8 {
        commands.spawn((
            Tick(Rot2::radians(f32::from(quarter) * FRAC_PI_2)),
            speck(TICK),
            ink,
            ChildOf(root),
        ));
    }
    let below = |top: f32| {
        floating(Node {
            left: px(-100),
            width: px(200),
            top: px(top),
            ..column(4.0, AlignItems::Center)
        })
    };
    let fill = (Gauge(reload_progress), Node::default(), BackgroundColor(AMBER));
    commands.spawn((
        ChildOf(root),
        below(64.0),
        ShownIf(|me| me.player.has_tag(me.kit.reloading)),
        children![(
            Node { width: px(80), height: px(5), ..default() },
            BackgroundColor(GLASS),
            children![fill]
        )],
    ));
    commands.spawn((
        ChildOf(root),
        below(74.0),
        children![(label("", 14.0, INK), shadow(), Readout(advice))],
    ));

    for number in 0..MARKERS {
        let marker = commands.spawn((Marker(number), floating(default()), Visibility::Hidden)).id();
        for quarter in 0..4_u8 {
            let rotation = Rot2::radians(f32::from(quarter) * FRAC_PI_2 + FRAC_PI_4);
            commands.spawn((speck(vec2(8.0, 2.5)), outwards(rotation, 10.0), ChildOf(marker)));
        }
    }
}

fn reload_progress(me: Me<'_>) -> Option<f32> {
    let montage = me.player.montage()?;
    let length = me.player.world().content().montage_length(montage.id())?;
    Some((montage.position().seconds() / length.seconds().max(1e-3)) as f32)
}

fn advice(me: Me<'_>) -> Option<String> {
    let item = me.item_in_hand()?;
    let is_empty =
        item.stat(me.kit.magazine) > 0 && item.stat(me.kit.loaded) + item.stat(me.kit.spare) == 0;
    me.player
        .has_tag(me.kit.reloading)
        .then_some("Reloading")
        .or(is_empty.then_some("No ammunition"))
        .map(Into::into)
}

fn outwards(rotation: Rot2, distance: f32) -> UiTransform {
    let Vec2 { x, y } = rotation * Vec2::X * distance;
    UiTransform { translation: Val2::px(x, y), rotation, ..default() }
}

/// How far from the centre of a screen the edge of a cone is. Both angles are whole, in radians.
fn radius(cone: f32, field_of_view: f32, height: f32) -> f32 {
    height / 2.0 * (cone.min(3.0) / 2.0).tan() / (field_of_view / 2.0).tan()
}

fn spread(
    game: Game,
    screen: Screen,
    window: Single<&Window>,
    scale: Res<UiScale>,
    mut ticks: Query<(&Tick, &mut UiTransform, &mut Visibility)>,
) {
    let reticle = game.me().and_then(|me| Reticle::of(me.player)).zip(screen.field_of_view());
    let gap = reticle.map(|(reticle, view)| {
        radius((reticle.spread as f32).to_radians(), view, window.height() / scale.0)
    });
    for (Tick(way), mut transform, mut visibility) in &mut ticks {
        visibility.set_if_neq(visible_if(gap.is_some()));
        transform.set_if_neq(outwards(*way, gap.unwrap_or_default().max(LEAST_GAP) + TICK.x / 2.0));
    }
}

fn mark_hits(
    game: Game,
    time: Res<Time<Real>>,
    mut feedback: ResMut<LocalFeedback>,
    mut markers: Query<(&Marker, &Children, &mut UiTransform, &mut Visibility)>,
    mut strokes: Query<&mut BackgroundColor>,
) {
    let hits = Vec::from_iter(
        feedback.at(&game, &time).into_iter().flat_map(|feedback| feedback.markers()),
    );
    for (Marker(number), children, mut transform, mut visibility) in &mut markers {
        let hit = hits.iter().rev().nth(*number);
        visibility.set_if_neq(visible_if(hit.is_some()));
        let Some((hit, me)) = hit.zip(game.me()) else { continue };
        let is_critical = hit.surface.is_some_and(|zone| zone.matches(me.kit.weak_spot));
        let (colour, size) = if is_critical { (AMBER, 1.4) } else { (INK, 1.0) };
        (transform.translation, transform.scale) =
            (Val2::px(hit.screen[0], hit.screen[1]), Vec2::splat(size));
        let mut strokes = strokes.iter_many_mut(children);
        while let Some(mut stroke) = strokes.fetch_next() {
            stroke.0 = colour.with_alpha(hit.opacity);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_is_where_the_camera_shows_a_pellet_at_the_edge_of_the_cone() {
        let (cone, view) = (12_f32.to_radians(), 62_f32.to_radians());
        let pellet = Quat::from_rotation_x(cone / 2.0) * Vec3::NEG_Z * 30.0;
        let shown =
            Mat4::perspective_infinite_reverse_rh(view, 16.0 / 9.0, 0.1).project_point3(pellet);
        assert!((radius(cone, view, 720.0) - shown.y * 360.0).abs() < 0.01);
    }
}
