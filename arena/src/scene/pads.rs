//! Pads, with what they offer turning above them.

use bevy::prelude::*;
use prowess_shooter::geometry::Offer;
use prowess_shooter::items::Pad;

use crate::Stage;
use crate::art::guns::{Gun, Models};
use crate::art::palette::{CHARCOAL, HEALTH, IVORY, brightened};
use crate::art::{Materials, Model, Shape};
use crate::session::Game;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress.in_set(Stage::Dress), turn.in_set(Stage::Pose)));
}

#[derive(Component)]
struct Dressed;

#[derive(Component)]
struct Prize;

fn dress(
    mut commands: Commands,
    game: Game,
    dressed: Query<(), With<Dressed>>,
    materials: Res<Materials>,
    models: Res<Models>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (actor, pad) in game.world().with::<Pad>() {
        let entity = game.entity(actor.id()).filter(|&entity| !dressed.contains(entity));
        let Some((entity, site)) = entity.zip(pad.site(game.content())) else { continue };
        let (prize, colour) = match site.offer {
            Offer::Item(def) => {
                let mesh = game.content().get(def).ok().and_then(|def| def.pickup_mesh.as_deref());
                let gun = Gun::named(mesh.unwrap_or_default());
                (models.of(gun).clone(), gun.accent())
            }
            _ => (first_aid(&mut meshes), HEALTH),
        };
        let plinth = Shape::new().ring(Vec3::ZERO, [0.0, site.radius * 0.85], 0.1, CHARCOAL);
        let rim = [0.66, 0.74].map(|share| share * site.radius);
        let base = Model::new(
            &mut meshes,
            plinth,
            Shape::new().ring(Vec3::ZERO, rim, 0.12, brightened(colour, 3.0)),
        );
        commands
            .entity(entity)
            .insert((Dressed, materials.model(&base), Transform::from_translation(site.at)))
            .with_child((Prize, materials.model(&prize), Transform::from_scale(Vec3::splat(1.5))));
    }
}

fn first_aid(meshes: &mut Assets<Mesh>) -> Model {
    let glow = brightened(HEALTH, 2.5);
    let cross = Shape::new().block(Vec3::ZERO, [0.22, 0.07, 0.17], glow).block(
        Vec3::ZERO,
        [0.07, 0.22, 0.17],
        glow,
    );
    Model::new(meshes, Shape::new().block(Vec3::ZERO, [0.4, 0.32, 0.14], IVORY), cross)
}

fn turn(
    game: Game,
    time: Res<Time>,
    mut prizes: Query<(&ChildOf, &mut Transform, &mut Visibility), With<Prize>>,
) {
    let now = time.elapsed_secs_wrapped();
    for (owner, mut transform, mut visibility) in &mut prizes {
        let Some(pad) = game.actor(owner.parent()).and_then(|pad| pad.get::<Pad>()) else {
            continue;
        };
        transform.translation.y = 0.95 + 0.08 * (now * 2.0).sin();
        transform.rotation = Quat::from_rotation_y(now * 1.4);
        let is_stocked = pad.is_stocked(game.world().now());
        visibility.set_if_neq(if is_stocked { Visibility::Inherited } else { Visibility::Hidden });
    }
}
