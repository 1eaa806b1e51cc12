//! Projectiles: the only actors that have a position of their own.

use bevy::prelude::*;

use crate::Stage;
use crate::art::palette::{CHARCOAL, FLAME, brightened};
use crate::art::{Materials, Model, Shape};
use crate::effects::Emitter;
use crate::session::Game;
use crate::smoothing::Trail;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress.in_set(Stage::Dress), fly.in_set(Stage::Place)));
}

#[derive(Component)]
struct Flight(Trail<Vec3>);

fn dress(
    mut commands: Commands,
    game: Game,
    dressed: Query<(), With<Flight>>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut model: Local<Option<Model>>,
) {
    for actor in game.world().actors() {
        let entity = game.entity(actor.id()).filter(|&entity| !dressed.contains(entity));
        let Some((entity, place)) = entity.zip(actor.stored_position()) else { continue };
        let model = model.get_or_insert_with(|| {
            let band = Shape::new().ring(Vec3::ZERO, [0.05, 0.115], 0.06, brightened(FLAME, 8.0));
            Model::new(&mut meshes, Shape::new().ball(Vec3::ZERO, 0.11, 6, CHARCOAL), band)
        });
        let flight = Flight(Trail::new(game.world().tick(), place));
        commands.entity(entity).insert((
            flight,
            materials.model(model),
            Transform::from_translation(place),
        ));
    }
}

fn fly(
    game: Game,
    time: Res<Time>,
    mut emitter: Emitter,
    mut flights: Query<(Entity, &mut Flight, &mut Transform)>,
) {
    for (entity, mut flight, mut transform) in &mut flights {
        let Some(actor) = game.actor(entity) else { continue };
        // The newest state, even of another player's, since its blast is shown as soon as it is known.
        let Some(latest) = actor.stored_position() else { continue };
        let place = match game.client().filter(|client| client.sample(actor.id()).is_some()) {
            Some(_) => transform
                .translation
                .lerp(latest, crate::smoothing::approach(25.0, time.delta_secs())),
            None => flight.0.follow(game.world().tick(), latest, game.tick_fraction()),
        };
        if place.distance(transform.translation) > 0.02 {
            emitter.tracer(transform.translation, place, FLAME);
        }
        transform.translation = place;
        transform.rotate_x(9.0 * time.delta_secs());
    }
}
