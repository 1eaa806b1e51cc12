//! What leaves a gun. Cues come before the frame's poses, so it waits until the gun has moved.

use bevy::prelude::*;

use super::Emitter;
use crate::Stage;
use crate::character::Figure;

pub fn plugin(app: &mut App) {
    app.init_resource::<Discharges>().add_systems(Update, emit.in_set(Stage::Camera));
}

pub enum Discharge {
    Flash { size: f32 },
    Tracer { end: Vec3, colour: Color },
}

/// Each with the pawn that fired.
#[derive(Resource, Default)]
pub struct Discharges(pub Vec<(Entity, Discharge)>);

fn emit(mut discharges: ResMut<Discharges>, figures: Query<&Figure>, mut emitter: Emitter) {
    for (pawn, discharge) in discharges.0.drain(..) {
        let Ok(&Figure { muzzle: Some(muzzle), velocity, .. }) = figures.get(pawn) else {
            continue;
        };
        match discharge {
            Discharge::Flash { size } => {
                emitter.muzzle_flash(muzzle.translation, *muzzle.forward(), size, velocity);
            }
            Discharge::Tracer { end, colour } => emitter.tracer(muzzle.translation, end, colour),
        }
    }
}
