//! What a pawn holds. Each is an actor of its own, so it follows its socket and is not a child.

use bevy::prelude::*;
use prowess_shooter::items::Attachment;

use super::{Figure, skeleton};
use crate::art::Materials;
use crate::art::guns::{Gun, Models};
use crate::session::Game;

#[derive(Component)]
pub struct Held(Gun);

pub fn dress(
    mut commands: Commands,
    game: Game,
    dressed: Query<(), With<Held>>,
    materials: Res<Materials>,
    models: Res<Models>,
) {
    for (actor, attachment) in game.world().with::<Attachment>() {
        let entity = game.entity(actor.id()).filter(|&entity| !dressed.contains(entity));
        if let Some((entity, def)) = entity.zip(attachment.def(game.content())) {
            let gun = Gun::named(&def.mesh);
            commands.entity(entity).insert((Held(gun), materials.model(models.of(gun))));
        }
    }
}

pub fn carry(
    game: Game,
    mut held: Query<(Entity, &Held, &mut Transform, &mut Visibility)>,
    mut figures: Query<(&mut Figure, &Transform, &Visibility), Without<Held>>,
) {
    for (entity, Held(gun), mut transform, mut visibility) in &mut held {
        let Some(attachment) = game.actor(entity).and_then(|actor| actor.get::<Attachment>())
        else {
            continue;
        };
        let holder = game.entity(attachment.pawn).and_then(|pawn| figures.get_mut(pawn).ok());
        let shown = holder.zip(attachment.def(game.content())).filter(|_| !attachment.is_hidden);
        let Some(((mut figure, place, holder_visibility), def)) = shown else {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        let [x, y, z] = def.rotation.to_array().map(f32::to_radians);
        let fit = Transform::from_translation(def.offset).with_rotation(Quat::from_euler(
            EulerRot::XYZ,
            x,
            y,
            z,
        ));
        *transform = *place * skeleton::socket(&figure.shown, &def.socket) * fit;
        figure.muzzle = Some(*transform * Transform::from_translation(gun.muzzle()));
        visibility.set_if_neq(*holder_visibility);
    }
}
