//! A step written in Rust, which content uses like a built-in one: a dash of one metre a tick.
//!
//! `cargo run -p bevy_prowess --example custom_step`

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{Error, Flow, Formula, Registry, Step, StepContext};

struct Dash {
    metres: Formula,
}

/// A step sees only the simulation, never the ECS, so it can be predicted and rolled back.
impl Step for Dash {
    /// The metres covered so far.
    type State = u32;

    fn run(&self, context: &mut StepContext<'_>, covered: &mut u32) -> Result<Flow, Error> {
        if f64::from(*covered) >= context.value(&self.metres)? {
            return Ok(Flow::Next);
        }
        let next = context.owner().position().unwrap_or_default() + context.owner().aim();
        context.owner_mut().set_position(next)?;
        *covered += 1;
        Ok(Flow::WaitTick)
    }
}

fn main() -> AppExit {
    app().add_plugins(bevy::log::LogPlugin::default()).run()
}

/// The game, without a window.
pub fn app() -> App {
    let mut rules = Registry::new();
    rules.step("game.dash", |keys| Some(Dash { metres: keys.required("metres")? }));

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()))
        .add_plugins(ProwessPlugin::new().with_asset("dash.toml").with_registry(rules))
        .add_systems(FixedUpdate, follow_actors.in_set(ProwessSystems::Last));
    app.world_mut()
        .spawn((Actor::new().with_ability("Dash"), Transform::default()))
        .observe(dash_east)
        .observe(|_: On<AbilityEnded>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        });
    app
}

fn dash_east(rogue: On<ActorSpawned>, mut actors: Actors) -> Result {
    actors.set_aim(rogue.entity, Vec3::X)?;
    Ok(actors.request(rogue.entity, "Dash", None)?)
}

fn follow_actors(
    mut bodies: Query<(Entity, &mut Transform), With<Actor>>,
    actors: Actors,
) -> Result {
    for (entity, mut transform) in &mut bodies {
        let position = actors.actor(entity)?.position().unwrap_or_default();
        if transform.translation != position {
            transform.translation = position;
            info!("the rogue is at {position}");
        }
    }
    Ok(())
}
