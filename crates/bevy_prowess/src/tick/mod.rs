//! The schedule that runs once for each simulated tick, and the state that it predicts.

mod components;
mod space;
mod stale;

use std::time::Duration;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
pub use components::PredictAppExt;
pub(crate) use components::{Registered, declare};
use prowess::Role;
pub use space::SpaceAppExt;
pub(crate) use stale::{Stale, load, save, watch, watch_removal};

use crate::simulation::Turn;
use crate::{Actor, Simulation};

/// Runs once for each simulated tick, after the rules: offline, on a server, on a client, and again
/// in a client's replays. So a movement system here is predicted.
///
/// `Res<Time>` advances by one tick. What its systems change must be
/// [predicted](PredictAppExt::predict), or be a [bridged](crate::TransformBridge) `Transform`.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "it is only a name")]
pub struct ProwessTick;

/// Marks the actors that this machine simulates: all of them offline and on a server, and on a client
/// those that it predicts. A system in [`ProwessTick`] can skip the rest, whose changes are undone.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, no_auto_register)]
#[non_exhaustive]
pub struct Simulated;

/// A run condition: the simulation may be commanded, as offline and on a server.
pub fn is_authority(simulation: Option<Res<Simulation>>) -> bool {
    simulation.is_some_and(|simulation| simulation.is_authority())
}

/// A run condition: [`ProwessTick`] is running a tick again, after a correction. A host that owns
/// rollback has a condition of its own.
pub fn is_replaying(simulation: Option<Res<Simulation>>) -> bool {
    simulation.is_some_and(|simulation| simulation.turn == Turn::Replay)
}

/// The schedules in which state crosses between entities and actors.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hook {
    /// The entities that the game has changed become [`Stale`].
    Watch,
    /// The systems of [`save`] and [`load`].
    Save,
    Load,
    /// The [`Space`](prowess::Space) follows the game's colliders.
    Space,
    /// The state that is loaded is about to become the last tick's.
    Advance,
    /// A client is about to go back, or has caught up again.
    Rewind,
    CaughtUp,
    /// Entities get the state to draw.
    Draw,
}

impl Hook {
    pub(crate) fn add<M>(
        self,
        app: &mut App,
        systems: impl IntoScheduleConfigs<bevy::ecs::system::ScheduleSystem, M>,
    ) {
        app.add_systems(self, systems).edit_schedule(self, |schedule| {
            _ = schedule.set_executor(SingleThreadedExecutor::new())
        });
    }

    pub(crate) fn run(self, ecs: &mut World) {
        if Simulation::running(ecs).is_some() {
            let _may_be_unused = ecs.try_run_schedule(self);
        }
    }
}

/// Saves first, so that loading loses no change of the game's.
pub(crate) fn sync(ecs: &mut World) {
    save(ecs);
    load(ecs);
}

pub(crate) fn set_up(app: &mut App) {
    app.init_schedule(ProwessTick)
        .init_resource::<Registered>()
        .init_resource::<Stale>()
        .register_type::<Simulated>()
        .register_required_components::<Actor, Simulated>();
    watch::<Changed<Actor>>(app);
    // Queries pass a disabled entity by, so it has missed whatever happened meanwhile.
    watch_removal::<bevy::ecs::entity_disabling::Disabled>(app);
    Hook::Load.add(app, mark_simulated);
    remove_with_actor::<Simulated>(app);
}

/// An entity may outlive its actor, as a corpse, or be given another.
pub(crate) fn remove_with_actor<B: Bundle>(app: &mut App) {
    app.add_observer(|gone: On<Discard, Actor>, mut commands: Commands| {
        commands.entity(gone.entity).try_remove::<B>();
    });
}

fn mark_simulated(
    simulation: Res<Simulation>,
    stale: Res<Stale>,
    actors: Query<(Entity, Has<Simulated>), With<Actor>>,
    mut commands: Commands,
) {
    for (entity, is_marked) in actors.iter_many(stale.iter()) {
        match (is_marked, simulation.actor(entity).is_ok_and(|it| it.role() != Role::Replica)) {
            (false, true) => _ = commands.entity(entity).insert(Simulated),
            (true, false) => _ = commands.entity(entity).remove::<Simulated>(),
            _ => {}
        }
    }
}

/// Undoes the last frame's interpolation, so that the ticks start from the true state.
pub(crate) fn begin_frame(ecs: &mut World) {
    sync(ecs);
    Hook::Space.run(ecs);
}

pub(crate) fn draw(ecs: &mut World) {
    sync(ecs);
    Hook::Draw.run(ecs);
    ecs.resource_mut::<Stale>().is_drawn = true;
}

/// Before any fixed system can move something.
pub(crate) fn begin_fixed_tick(ecs: &mut World) {
    if Simulation::running(ecs).is_some_and(Simulation::follows_fixed_time) {
        sync(ecs);
        Hook::Advance.run(ecs);
    }
}

/// One tick, on any machine but a client.
pub(crate) fn step(ecs: &mut World) {
    if !ecs.resource_mut::<Simulation>().has_own_ticks() {
        return;
    }
    save(ecs);
    Hook::Space.run(ecs);
    let now = ecs.get_resource::<Time>().map(Time::elapsed).unwrap_or_default();
    with_simulation(ecs, |simulation| simulation.begin_step(now));
    run_systems(ecs);
    with_simulation(ecs, |simulation| simulation.end_step(now));
    // A loopback goes back to showing its client.
    if Simulation::running(ecs).is_some_and(|simulation| !simulation.follows_fixed_time()) {
        load(ecs);
    }
}

/// Any system may have removed it.
pub(crate) fn with_simulation<T>(
    ecs: &mut World,
    work: impl FnOnce(&mut Simulation) -> T,
) -> Option<T> {
    let simulation = ecs.get_resource_mut::<Simulation>().filter(|it| it.is_started);
    simulation.map(|mut simulation| work(&mut simulation))
}

/// The game's part of a tick whose rules have run.
pub(crate) fn run_systems(ecs: &mut World) {
    load(ecs);
    let Some(view) = Simulation::running(ecs).map(|it| it.world().view()) else { return };
    let length = Duration::from_secs(1) / view.tick_rate().per_second();
    let mut time = Time::<()>::default();
    time.advance_by(Duration::from_secs_f64(view.now().seconds()).saturating_sub(length));
    time.advance_by(length);
    let outer = std::mem::replace(&mut *ecs.get_resource_or_init::<Time>(), time);
    ecs.run_schedule(ProwessTick);
    *ecs.get_resource_or_init::<Time>() = outer;
    save(ecs);
}
