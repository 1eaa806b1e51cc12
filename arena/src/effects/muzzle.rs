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

fn emit(
    mut discharges: ResMut<Discharges>,
    figures: Query<(&Figure, &Visibility)>,
    mut emitter: Emitter,
) {
    for (pawn, discharge) in discharges.0.drain(..) {
        let Ok((figure, visibility)) = figures.get(pawn) else { continue };
        let Some(muzzle) = figure.muzzle else { continue };
        match discharge {
            // The camera is so near that the flash would cover the target.
            Discharge::Flash { .. } if visibility == Visibility::Hidden => {}
            Discharge::Flash { size } => {
                emitter.muzzle_flash(muzzle.translation, *muzzle.forward(), size, figure.velocity);
            }
            Discharge::Tracer { end, colour } => emitter.tracer(muzzle.translation, end, colour),
        }
    }
}
