//! A small game that moves its own `Transform`s, in a square yard.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{ClientId, Interpolate};
use serde::{Deserialize, Serialize};

/// In metres: from the centre of the yard to its walls.
pub const YARD: f32 = 8.0;
pub const SPEED: f32 = 4.0;

pub fn content() -> Arc<prowess::Content> {
    prowess::Content::from_toml(
        r#"
        tags = ["State.Stunned", "Cue.Glow"]
        attribute_sets.Vitals.Health = 100
        effects.Stun = { duration = 9, grant_tags = ["State.Stunned"] }
        effects.Glow = { duration = 4, cues = ["Cue.Glow"] }
        effects.Hurt.modifiers = [{ attribute = "Health", value = -10 }]
        abilities.Dash = { cooldown = 1, steps = [{ do = "commit" }, { do = "dash", distance = 3, seconds = 0.25 }] }
        abilities.Ram.steps = [{ do = "dash", distance = 20, seconds = 1, on_impact = ["Stun"] }]
        abilities.Nudge.steps = [{ do = "dash", distance = 0.1, seconds = 0.01, on_impact = ["Stun"] }]
        abilities.Throw.steps = [{ do = "spawn", abilities = ["Fly"] }]
        abilities.Fly = { activation = "spawn", steps = [{ do = "fly", speed = 10, range = 6 }, { do = "despawn" }] }
        abilities.Vanish.steps = [{ do = "despawn" }]
        abilities.Shove.steps = [{ do = "push", distance = 1.5, seconds = 0.1 }]
        abilities.Blink.steps = [{ do = "teleport", to = "target", through = true }]
        abilities.Pray.steps = [{ do = "wait", seconds = 2 }]
        abilities.Zap.steps = [{ do = "target", shape = "line", range = 20 }, { do = "apply", effect = "Hurt", to = "target" }]
        abilities.Nova = { activation = "spawn", steps = [{ do = "target", shape = "radius", range = 2, side = "others" }, { do = "apply", effect = "Hurt", to = "target" }] }
        ability_sets.Hero = { attribute_sets = ["Vitals"], abilities = ["Dash", "Ram", "Nudge", "Shove", "Blink", "Pray", "Zap"] }
        "#,
    )
    .unwrap()
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk(pub Vec2);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity(pub Vec3);

/// Metres walked.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Odometer(pub f32);

impl Interpolate for Odometer {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        Self(self.0.interpolate(&to.0, fraction))
    }
}

pub fn hero() -> impl Bundle {
    let moving = (Velocity::default(), Odometer::default(), Displacement::default());
    (Actor::new().with_set("Hero"), Transform::from_xyz(0.0, 1.0, 0.0), moving)
}

pub fn game(app: &mut App) {
    app.add_plugins(TransformBridge::new_3d())
        .predict_input::<Walk>()
        .predict::<Velocity>()
        .interpolate::<Odometer>()
        .add_systems(ProwessTick, walk)
        .add_observer(|joined: On<ClientJoined>, mut commands: Commands| {
            commands.spawn((hero(), ControlledBy(joined.client)));
        });
}

pub type Body<'a> = (&'a mut Transform, &'a mut Velocity, &'a mut Odometer, &'a mut Displacement);

/// It slides along a wall, and stops a motion that runs straight into one.
pub fn walk(time: Res<Time>, mut bodies: Query<(Body, Option<&Walk>), With<Simulated>>) {
    for ((mut transform, mut velocity, mut odometer, mut displacement), walk) in &mut bodies {
        let wish = walk.map_or(Vec2::ZERO, |walk| walk.0.clamp_length_max(1.0)) * SPEED;
        let next =
            velocity.0.move_towards(Vec3::new(wish.x, 0.0, wish.y), 40.0 * time.delta_secs());
        velocity.set_if_neq(Velocity(next));
        let (from, by) =
            (transform.translation, displacement.get().unwrap_or(next * time.delta_secs()));
        let to = (from + by).clamp(Vec3::splat(-YARD), Vec3::splat(YARD));
        if to == from && displacement.get().is_some() {
            displacement.stop(to, -by);
        }
        odometer.0 += from.distance(to);
        transform.translation = to;
    }
}

pub fn seconds(seconds: f32) -> Duration {
    Duration::from_secs_f32(seconds)
}

pub fn place(ecs: &World, entity: Entity) -> Vec3 {
    ecs.get::<Transform>(entity).unwrap().translation
}

pub fn act<T>(ecs: &mut World, work: impl FnOnce(&mut Actors) -> Result<T, ProwessError>) -> T {
    work(&mut bevy::ecs::system::SystemState::<Actors>::new(ecs).get_mut(ecs).unwrap()).unwrap()
}

pub struct Player {
    pub id: ClientId,
    /// Its hero in its own world, and in the server's.
    pub hero: Entity,
    pub on_server: Entity,
}

pub fn join(network: &mut TestNetwork, conditions: &str) -> Player {
    let id = network.join(conditions.parse().unwrap());
    network.run_for(seconds(4.0));
    let hero = network.controlled(id).unwrap();
    let actor = network.client(id).resource::<Simulation>().id(hero).unwrap();
    Player { id, hero, on_server: network.server().resource::<Simulation>().entity(actor).unwrap() }
}
