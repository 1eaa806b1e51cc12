//! Projectiles: the only actors that have a position of their own.

use bevy::prelude::*;

use crate::Stage;
use crate::art::palette::{CHARCOAL, FLAME, brightened};
use crate::art::{Materials, Model, Shape};
use crate::effects::Emitter;
use crate::session::Game;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress.in_set(Stage::Dress), fly.in_set(Stage::Place)));
}

/// Where it was drawn in the last frame.
#[derive(Component)]
struct Flight(Vec3);

/// It is a child, since the bridge would send a turn of the actor itself to every client.
#[derive(Component)]
struct Casing;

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
        commands
            .entity(entity)
            .insert((Flight(place), Visibility::default()))
            .with_child((Casing, materials.model(model)));
    }
}

fn fly(
    time: Res<Time>,
    mut emitter: Emitter,
    mut flights: Query<(&mut Flight, &Transform), Without<Casing>>,
    mut casings: Query<&mut Transform, With<Casing>>,
) {
    for (mut flight, transform) in &mut flights {
        let before = std::mem::replace(&mut flight.0, transform.translation);
        if (0.02..2.0).contains(&before.distance(flight.0)) {
            emitter.tracer(before, flight.0, FLAME);
        }
    }
    casings.iter_mut().for_each(|mut casing| casing.rotate_x(9.0 * time.delta_secs()));
}
