//! What the server and its client both run: the level, the bodies and their walking.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::Team;
use prowess_avian::{Character, MoveCharacters, ProwessAvianPlugin};
use serde::{Deserialize, Serialize};

pub const MONSTERS: u8 = 200;
/// In metres: from the centre of the level to its edge, and how far a monster notices a hero.
pub const EDGE: f32 = 30.0;
const NOTICE: f32 = 9.0;
pub const RADIUS: f32 = 0.4;

/// A player's stick.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk(pub Vec2);

#[derive(Component)]
pub struct Hero;

/// The hero that this machine plays.
#[derive(Component)]
pub struct Mine;

#[derive(Component)]
pub struct Monster;

/// With its size.
#[derive(Component)]
pub struct Wall(pub Vec3);

#[derive(PhysicsLayer, Default)]
enum Layer {
    #[default]
    Wall,
    Hero,
    Monster,
}

pub fn plugin(app: &mut App) {
    app.add_plugins((
        PhysicsPlugins::default(),
        ProwessPlugin::new(),
        ServerPlugin::new(),
        ClientPlugin::new(),
    ))
    .add_plugins((TransformBridge::new_3d(), ProwessAvianPlugin::new()))
    .predict_input::<Walk>()
    .add_systems(Startup, build_walls)
    .add_systems(ProwessTick, (walk, chase.run_if(is_authority)).before(MoveCharacters))
    .add_observer(give_body)
    .add_observer(hand_over_free_hero)
    .add_observer(|mine: On<Add, Controlled>, mut commands: Commands| {
        commands.entity(mine.entity).insert(Mine);
    });
}

fn build_walls(mut commands: Commands) {
    let across = [(0.0, EDGE, 2.0 * EDGE), (0.0, 6.0, 8.0), (17.0, 16.0, 12.0), (-19.0, 9.0, 7.0)];
    for (x, z, length) in across {
        for turn in 0..4_u8 {
            let (size, turn) = (
                Vec3::new(length, 2.0, 1.0),
                Quat::from_rotation_y(f32::from(turn) * 90_f32.to_radians()),
            );
            let place =
                Transform::from_translation(turn * Vec3::new(x, 1.0, z)).with_rotation(turn);
            commands.spawn((
                Wall(size),
                RigidBody::Static,
                Collider::cuboid(size.x, size.y, size.z),
                place,
            ));
        }
    }
}

/// For a new game. A checkpoint brings its own.
pub fn populate(mut commands: Commands) {
    for x in [-1.0, 1.0] {
        commands.spawn((
            Actor::new().with_set("Hero").with_team(Team(0)),
            Transform::from_xyz(x, 1.0, 0.0),
        ));
    }
    for number in (0..MONSTERS).map(f32::from) {
        let at = Vec2::from_angle(number * 2.4) * (11.0 + 17.0 * number / f32::from(MONSTERS));
        commands.spawn((
            Actor::new().with_set("Monster").with_team(Team(1)),
            Transform::from_xyz(at.x, 1.0, at.y),
        ));
    }
}

/// It runs for new actors, loaded ones and those that a server sends.
fn give_body(
    new: On<ActorSpawned>,
    actors: Actors,
    mine: Query<(), With<Mine>>,
    mut commands: Commands,
) {
    let is = |kind| actors.has_tag(new.entity, kind) == Ok(true);
    let (body, mut entity) =
        ((Character::default(), Collider::capsule(RADIUS, 1.0)), commands.entity(new.entity));
    if is("Kind.Hero") {
        // A client could not foresee bumping into others, so a hero passes through them.
        entity.insert((Hero, body, CollisionLayers::new(Layer::Hero, Layer::Wall)));
        entity.insert_if(Mine, || actors.is_authority() && mine.is_empty());
    } else if is("Kind.Monster") {
        entity.insert((
            Monster,
            body,
            CollisionLayers::new(Layer::Monster, [Layer::Wall, Layer::Monster]),
        ));
    }
}

type IsFreeHero = (With<Hero>, Without<Mine>, Without<ControlledBy>);

fn hand_over_free_hero(
    joined: On<ClientJoined>,
    free: Query<Entity, IsFreeHero>,
    mut commands: Commands,
) {
    if let Some(hero) = free.iter().next() {
        commands.entity(hero).insert(ControlledBy(joined.client));
    }
}

/// Content decides the speed, and with it slows and stuns.
fn stride(actors: &Actors, walker: Entity, way: Vec2) -> Vec3 {
    let way =
        way.clamp_length_max(1.0) * actors.attribute(walker, "Speed").unwrap_or_default() as f32;
    Vec3::new(way.x, 0.0, way.y)
}

fn walk(actors: Actors, mut heroes: Query<(Entity, Option<&Walk>, &mut Character), With<Hero>>) {
    for (hero, walk, mut character) in &mut heroes {
        character.velocity = stride(&actors, hero, walk.map_or(Vec2::ZERO, |walk| walk.0));
    }
}

fn chase(
    actors: Actors,
    heroes: Query<&Transform, With<Hero>>,
    mut monsters: Query<(Entity, &Transform, &mut Character), With<Monster>>,
) {
    for (monster, place, mut character) in &mut monsters {
        let ways = heroes.iter().map(|hero| (hero.translation - place.translation).xz());
        let nearest = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
        let way = nearest.filter(|way| (1.0..NOTICE).contains(&way.length()));
        character.velocity = way.map_or(Vec3::ZERO, |way| stride(&actors, monster, way));
    }
}
