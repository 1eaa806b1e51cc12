//! Rings that circle a pawn, and a hum, for as long as `Cue.Immunity` lasts.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::Stage;
use crate::art::palette::{SHIELD, brightened};
use crate::art::{Materials, Shape};
use crate::audio::{Sound, Speakers};
use crate::character::Figure;
use crate::session::Game;

pub fn plugin(app: &mut App) {
    app.add_cue_loop("Cue.Immunity", start).add_systems(Update, (hum, circle).in_set(Stage::Pose));
}

/// On the entity that the plugin despawns when the cue ends.
#[derive(Component)]
struct Shield {
    pawn: Option<Entity>,
}

/// Its place in the sweep from feet to head, from 0 to 1.
#[derive(Component)]
struct Ring(f32);

fn start(
    cue: CueCall,
    mut commands: Commands,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut mesh: Local<Option<Handle<Mesh>>>,
) -> Entity {
    let mesh = mesh.get_or_insert_with(|| {
        meshes.add(Shape::new().ring(Vec3::ZERO, [0.6, 0.612], 0.012, brightened(SHIELD, 3.0)))
    });
    let mut shield = commands.spawn((
        Shield { pawn: cue.entity() },
        Transform::default(),
        Visibility::default(),
    ));
    for phase in [0.0, 1.0 / 3.0, 2.0 / 3.0] {
        shield.with_child((Ring(phase), materials.glowing(mesh)));
    }
    shield.id()
}

fn hum(
    mut commands: Commands,
    game: Game,
    mut speakers: Speakers,
    shields: Query<(Entity, &Shield), Added<Shield>>,
) {
    for (entity, shield) in &shields {
        if shield
            .pawn
            .and_then(|pawn| game.actor(pawn))
            .is_some_and(|it| game.is_me(it.owner_or_self().id()))
        {
            commands.entity(entity).try_insert(speakers.looping(Sound::Shield));
        }
    }
}

fn circle(
    time: Res<Time>,
    shields: Query<&Shield>,
    pawns: Query<&Transform, With<Figure>>,
    mut rings: Query<(&Ring, &ChildOf, &mut Transform), Without<Figure>>,
) {
    for (Ring(phase), owner, mut transform) in &mut rings {
        let Some(pawn) =
            shields.get(owner.parent()).ok().and_then(|shield| pawns.get(shield.pawn?).ok())
        else {
            continue;
        };
        // Each is a slice of an egg around the body.
        let height = (time.elapsed_secs_wrapped() * 0.5 + phase).fract() * 2.0 - 1.0;
        let slice = Transform::from_xyz(0.0, 0.95 + height * 1.05, 0.0);
        *transform = *pawn * slice.with_scale(Vec3::splat((1.0 - height * height).sqrt()));
    }
}
