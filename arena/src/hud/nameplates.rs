//! A name and a health bar over each teammate, and over each hurt enemy in plain view.

use bevy::prelude::*;
use prowess::ActorRef;
use prowess_shooter::geometry::scenery;
use prowess_shooter::pawns::{self, Body, Life};

use super::widgets::*;
use crate::Stage;
use crate::camera::Screen;
use crate::character::Figure;
use crate::session::Game;

const WIDTH: f32 = 120.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn, follow).chain().in_set(Stage::Hud));
}

#[derive(Component)]
struct Nameplate {
    pawn: Entity,
    bar: Entity,
}

fn spawn(mut commands: Commands, game: Game, pawns: Query<Entity, Added<Figure>>) {
    for pawn in &pawns {
        let Some(player) = game.actor(pawn).map(|pawn| pawn.owner_or_self().id()) else { continue };
        let colour = game.colour(player);
        let bar = commands.spawn((Node::default(), BackgroundColor(colour))).id();
        let track = Node { width: px(40), height: px(4), ..default() };
        let track = commands.spawn((track, BackgroundColor(GLASS))).add_child(bar).id();
        let node = floating(Node { width: px(WIDTH), ..column(1.0, AlignItems::Center) });
        commands
            .spawn((Nameplate { pawn, bar }, node, Visibility::Hidden, GlobalZIndex(-1)))
            .with_child((label(game.name(player), 12.0, colour.mix(&INK, 0.6)), shadow()))
            .add_child(track);
    }
}

/// Where the plate goes and how full its bar is, if it is shown.
fn reading(game: &Game, screen: &Screen, pawn: ActorRef<'_>, feet: Vec3) -> Option<(Vec2, f32)> {
    let (me, player) = (game.me()?, pawn.owner_or_self());
    let (health, top) = (me.health_share(player)?, feet + Vec3::Y * Body::of(pawn)?.stand_height);
    let head = prowess_shooter::movement::eye(pawn)?;
    let is_shown = !game.is_me(player.id())
        && pawns::life(player) == Some(Life::Alive)
        && (player.team() == me.player.team()
            || health < 1.0 && scenery(game.world()).trace(screen.eye()?, head).is_none());
    screen.place(top + Vec3::Y * 0.15).filter(|_| is_shown).map(|place| (place, health))
}

fn follow(
    mut commands: Commands,
    game: Game,
    screen: Screen,
    pawns: Query<&Transform, With<Figure>>,
    mut plates: Query<(Entity, &Nameplate, &mut UiTransform, &mut Visibility)>,
    mut bars: Query<&mut Node>,
) {
    for (entity, plate, mut transform, mut visibility) in &mut plates {
        let Some((pawn, place)) = game.actor(plate.pawn).zip(pawns.get(plate.pawn).ok()) else {
            commands.entity(entity).despawn();
            continue;
        };
        let reading = reading(&game, &screen, pawn, place.translation);
        visibility.set_if_neq(visible_if(reading.is_some()));
        if let Some(((place, health), mut bar)) = reading.zip(bars.get_mut(plate.bar).ok()) {
            transform.translation = Val2::px(place.x - WIDTH / 2.0, place.y - 22.0);
            set_width(&mut bar, health);
        }
    }
}
