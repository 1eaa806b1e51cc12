//! Health and cooldowns, at the bottom left.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::widgets::*;
use crate::Stage;
use crate::art::palette::{AMBER, DANGER, HEALTH, SHIELD};
use crate::controls::bindings::BINDINGS;
use crate::session::{Game, Me};

const LOW_HEALTH: f32 = 0.35;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (show, tint_health, recharge).in_set(Stage::Hud));
}

#[derive(Component)]
struct Vitals;

#[derive(Component)]
struct HealthBar;

#[derive(Component)]
struct Cooldown {
    action: &'static str,
    /// The seconds that were left when it began.
    length: f32,
}

fn spawn(mut commands: Commands) {
    let corner =
        floating(Node { left: MARGIN, bottom: MARGIN, ..column(6.0, AlignItems::Stretch) });
    let root = commands.spawn((Vitals, corner)).id();
    let tiles = commands.spawn((row(6.0), ChildOf(root))).id();
    for binding in BINDINGS.iter().filter(|it| ["dash", "grenade", "melee"].contains(&it.action)) {
        let tile = Node { flex_grow: 1.0, flex_basis: px(0), ..column(2.0, AlignItems::Center) };
        let fill = (
            Cooldown { action: binding.action, length: 0.0 },
            Node::default(),
            BackgroundColor(AMBER),
        );
        commands.spawn((
            ChildOf(tiles),
            panel(tile, [8.0, 7.0]),
            children![
                (label("", 12.0, FAINT), KeyOf(binding.action)),
                label(binding.title, 15.0, INK),
                (
                    Node { width: percent(100), height: px(4), ..default() },
                    BackgroundColor(TRACK),
                    children![fill]
                ),
            ],
        ));
    }
    let number = Readout(|me| Some(format!("{:>3}", me.player.attribute(me.kit.health)?.ceil())));
    let fill = (
        HealthBar,
        Gauge(|me| me.health_share(me.player)),
        Node::default(),
        BackgroundColor(HEALTH),
    );
    commands.spawn((
        ChildOf(root),
        panel(row(14.0), [14.0, 6.0]),
        children![
            (label("", 36.0, INK), number),
            (
                Node { width: px(190), height: px(14), ..default() },
                BackgroundColor(TRACK),
                children![fill]
            ),
        ],
    ));
}

/// The debug overlay needs this corner, and shows the same things.
fn show(game: Game, overlay: Res<Overlay>, mut vitals: Single<&mut Visibility, With<Vitals>>) {
    vitals.set_if_neq(visible_if(!overlay.is_visible && game.me().is_some_and(Me::is_alive)));
}

fn tint_health(game: Game, mut bar: Single<&mut BackgroundColor, With<HealthBar>>) {
    let Some(me) = game.me() else { return };
    let is_low = me.health_share(me.player).is_some_and(|share| share < LOW_HEALTH);
    let colour = if me.player.has_tag(me.kit.immune) {
        SHIELD
    } else if is_low {
        DANGER
    } else {
        HEALTH
    };
    bar.set_if_neq(BackgroundColor(colour));
}

fn recharge(game: Game, mut bars: Query<(&mut Cooldown, &mut Node, &mut BackgroundColor)>) {
    for (mut cooldown, mut node, mut colour) in &mut bars {
        let ability = game.me().and_then(|me| me.ability(cooldown.action));
        let left = ability.map(|ability| ability.cooldown_remaining().seconds() as f32);
        cooldown.length =
            left.filter(|&left| left > 0.0).map_or(0.0, |left| left.max(cooldown.length));
        let is_ready = cooldown.length == 0.0;
        set_width(
            &mut node,
            left.map_or(0.0, |left| if is_ready { 1.0 } else { 1.0 - left / cooldown.length }),
        );
        colour.set_if_neq(BackgroundColor(if is_ready { AMBER } else { FAINT }));
    }
}
