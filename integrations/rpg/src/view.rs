//! Plain shapes for actors and cues, and a camera that follows the hero.

use bevy::color::palettes::tailwind::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::game::{EDGE, Mine, RADIUS, Wall};

const EYE: Vec3 = Vec3::new(0.0, 22.0, 13.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_scene)
        .add_systems(Update, (follow_hero, fade))
        .add_observer(dress_actor)
        .add_observer(dress_wall)
        .add_cue_handler("Cue.Hit", |cue: CueCall, mut shapes: Shapes| {
            shapes.flash(&cue, Sphere::new(0.6), RED_400)
        })
        .add_cue_handler("Cue.Spark", |cue: CueCall, mut shapes: Shapes| {
            shapes.flash(&cue, Cylinder::new(0.2, 12.0), SKY_200);
        })
        .add_cue_handler("Cue.Blast", |cue: CueCall, mut shapes: Shapes| {
            shapes.flash(&cue, Cylinder::new(cue.params().magnitude as f32, 0.1), ORANGE_400);
        });
}

type Look = (Mesh3d, MeshMaterial3d<StandardMaterial>);

/// It shrinks away.
#[derive(Component)]
struct Flash;

#[derive(SystemParam)]
struct Shapes<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    places: Query<'w, 's, &'static Transform>,
}

impl Shapes<'_, '_> {
    fn look(&mut self, shape: impl Into<Mesh>, colour: Srgba) -> Look {
        (Mesh3d(self.meshes.add(shape)), MeshMaterial3d(self.materials.add(Color::from(colour))))
    }

    fn flash(&mut self, cue: &CueCall, shape: impl Into<Mesh>, colour: Srgba) {
        let on_actor = cue.entity().and_then(|entity| self.places.get(entity).ok());
        if let Some(place) = cue.params().location.or(on_actor.map(|it| it.translation)) {
            let look = self.look(shape, colour);
            self.commands.spawn((Flash, look, Transform::from_translation(place)));
        }
    }
}

fn set_scene(mut shapes: Shapes) {
    let ground = shapes.look(Plane3d::new(Vec3::Y, Vec2::splat(EDGE)), SLATE_700);
    shapes.commands.spawn(ground);
    let looking = |from: Vec3| Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y);
    shapes.commands.spawn((Camera3d::default(), Tonemapping::None, Msaa::Off, looking(EYE)));
    shapes.commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        looking(Vec3::new(2.0, 5.0, 3.0)),
    ));
}

fn dress_wall(new: On<Add, Wall>, walls: Query<&Wall>, mut shapes: Shapes) -> Result {
    let look = shapes.look(Cuboid::from_size(walls.get(new.entity)?.0), STONE_400);
    shapes.commands.entity(new.entity).insert(look);
    Ok(())
}

/// Actors of a kind share a mesh and a material, so that they are drawn together.
fn dress_actor(
    new: On<ActorSpawned>,
    actors: Actors,
    mut shapes: Shapes,
    mut looks: Local<Vec<(&'static str, Look)>>,
) {
    if looks.is_empty() {
        *looks = vec![
            ("Kind.Hero", shapes.look(Capsule3d::new(RADIUS, 1.0), SKY_400)),
            ("Kind.Monster", shapes.look(Cuboid::new(0.7, 1.4, 0.7), LIME_600)),
            ("Kind.Fireball", shapes.look(Sphere::new(0.3), ORANGE_400)),
            ("Kind.Gem", shapes.look(Tetrahedron::default(), FUCHSIA_400)),
        ];
    }
    if let Some((_, look)) =
        looks.iter().find(|(kind, _)| actors.has_tag(new.entity, *kind) == Ok(true))
    {
        shapes.commands.entity(new.entity).insert(look.clone());
    }
}

fn follow_hero(
    hero: Single<&Transform, With<Mine>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Mine>)>,
) {
    camera.translation = hero.translation + EYE;
}

fn fade(
    time: Res<Time>,
    mut flashes: Query<(Entity, &mut Transform), With<Flash>>,
    mut commands: Commands,
) {
    for (entity, mut transform) in &mut flashes {
        // Each is shown for a few frames, however slow those are.
        transform.scale -= (3.0 * time.delta_secs()).min(0.25);
        if transform.scale.x <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
