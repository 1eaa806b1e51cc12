//! The entrants that run in a Bevy app, and what they share.

mod alchemy;
mod gauge;
mod plugin;

use std::time::Duration;

use anyhow::{Result, anyhow};
use bevy::ecs::error::BevyError;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};

pub use alchemy::Alchemy;
pub use gauge::{Gauge, Route};
pub use plugin::Plugged;

use super::{Change, Feedback, TICKS_PER_SECOND};

/// Rounded up, so that sixty of them reach a second.
const FRAME: Duration = Duration::from_nanos(1_000_000_000_u64.div_ceil(TICKS_PER_SECOND as u64));

/// The actors' entities, by their numbers.
#[derive(Resource, Default)]
struct Roster(Vec<Entity>);

impl Roster {
    /// Each attacker with its victim.
    fn duels(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.0.iter().rev().copied().zip(self.0.iter().copied())
    }
}

/// No peer reports changes, so their systems write this as a game's would.
#[derive(Message)]
struct AttributeChanged {
    _entity: Entity,
    change: Change,
}

impl AttributeChanged {
    fn new(entity: Entity, old: impl Into<f64>, new: impl Into<f64>) -> Self {
        Self { _entity: entity, change: Change { old: old.into(), new: new.into() } }
    }
}

/// No peer has cues or gameplay events either.
#[derive(Message)]
struct HitCue {
    _victim: Entity,
}

#[derive(Message)]
struct Hurt {
    _attacker: Entity,
    _victim: Entity,
    amount: f64,
}

#[derive(SystemParam)]
struct FeedbackWriter<'w> {
    cues: MessageWriter<'w, HitCue>,
    hurts: MessageWriter<'w, Hurt>,
}

impl FeedbackWriter<'_> {
    fn write(&mut self, attacker: Entity, victim: Entity, amount: impl Into<f64>) {
        self.cues.write(HitCue { _victim: victim });
        self.hurts.write(Hurt { _attacker: attacker, _victim: victim, amount: amount.into() });
    }
}

/// An app with a clock and nothing else, in which each update is one frame and one fixed step.
struct Stage(App);

impl Stage {
    fn new(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins(TimePlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(Time::<Fixed>::from_duration(FRAME))
            .add_message::<AttributeChanged>()
            .add_message::<HitCue>()
            .add_message::<Hurt>();
        set_up(&mut app);
        app.finish();
        app.cleanup();
        // No time passes in the first frame.
        app.update();
        Self(app)
    }

    /// Spawns them over several frames, so that no buffer grows to hold a whole crowd's arrival.
    fn spawn<B: Bundle>(&mut self, actors: usize, bundle: impl Fn() -> B) {
        let mut roster = Vec::with_capacity(actors);
        for number in 1..=actors {
            roster.push(self.0.world_mut().spawn(bundle()).id());
            if number % 500 == 0 || number == actors {
                self.0.update();
            }
        }
        self.0.insert_resource(Roster(roster));
    }

    fn entity(&self, actor: usize) -> Entity {
        self.0.world().resource::<Roster>().0[actor]
    }

    /// Flushes after each actor, so that the command queue stays small.
    fn command_each(&mut self, command: impl Fn(&mut EntityCommands)) {
        let world = self.0.world_mut();
        for entity in world.resource::<Roster>().0.clone() {
            command(&mut world.commands().entity(entity));
            world.flush();
        }
    }

    fn run<O: 'static, M>(&mut self, system: impl IntoSystem<(), O, M> + 'static) -> Result<O> {
        self.0.world_mut().run_system_cached(system).map_err(|error| anyhow!("{error}"))
    }

    /// Runs a system, and then a whole frame.
    fn frame_after<M>(&mut self, system: impl IntoSystem<(), (), M> + 'static) -> Result<()> {
        self.run(system)?;
        self.0.update();
        Ok(())
    }

    /// The messages written during a [`frame_after`](Self::frame_after).
    fn listen<M>(&mut self, system: impl IntoSystem<(), (), M> + 'static) -> Result<Vec<Change>> {
        let mut cursor = self.messages::<AttributeChanged>().get_cursor_current();
        self.frame_after(system)?;
        Ok(cursor.read(self.messages()).map(|message| message.change).collect())
    }

    /// The same for cues and gameplay events.
    fn feedback<M>(&mut self, system: impl IntoSystem<(), (), M> + 'static) -> Result<Feedback> {
        let mut cues = self.messages::<HitCue>().get_cursor_current();
        let mut hurts = self.messages::<Hurt>().get_cursor_current();
        self.frame_after(system)?;
        let amounts = hurts.read(self.messages()).map(|hurt| hurt.amount).collect();
        Ok(Feedback { cues: cues.read(self.messages()).count(), amounts })
    }

    fn messages<M: Message>(&self) -> &Messages<M> {
        self.0.world().resource()
    }
}

/// What a system that can fail returns.
type Outcome = Result<(), BevyError>;
