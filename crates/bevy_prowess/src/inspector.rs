//! The live inspector, a web page that looks inside the running game.

use bevy::prelude::*;
use prowess::Events;
pub use prowess_inspect::InspectorOptions;

use crate::events::EventBatch;
use crate::sets::TickSchedule;
use crate::{Actor, FrameSystems, ProwessSystems, Simulation};

/// Serves the inspector on loopback, and logs its URL. Actors go by their entities' `Name`s.
///
/// Pausing holds the simulation's ticks, and pauses `Time<Virtual>`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct InspectorPlugin {
    options: InspectorOptions,
}

impl InspectorPlugin {
    /// With the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the port and the length of the history.
    pub fn with_options(self, options: InspectorOptions) -> Self {
        Self { options }
    }
}

/// The running inspector. It is absent if that could not start, which is logged.
#[derive(Resource, Debug, Deref)]
pub struct Inspector {
    #[deref]
    inspector: prowess_inspect::Inspector,
    may_tick: bool,
    /// So that it does not end a pause of the game's own.
    has_paused_time: bool,
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        let inspector = match prowess_inspect::Inspector::start(self.options.clone()) {
            Ok(inspector) => inspector,
            Err(error) => return error!("{error}"),
        };
        let Some(&TickSchedule(schedule)) = app.world().get_resource() else {
            return error!("add `InspectorPlugin` after `ProwessPlugin`");
        };
        let is_running = crate::lifecycle::is_running;
        app.insert_resource(Inspector { inspector, may_tick: true, has_paused_time: false })
            .add_systems(Startup, |it: Res<Inspector>| info!("inspector at {}", it.url()))
            .configure_sets(schedule, ProwessSystems::Step.run_if(|it: Res<Inspector>| it.may_tick))
            .add_systems(
                schedule,
                begin_tick
                    .after(ProwessSystems::Prepare)
                    .before(ProwessSystems::Step)
                    .run_if(is_running),
            )
            // A fixed schedule does not run while time is paused.
            .add_systems(PreUpdate, begin_tick.after(FrameSystems::Receive).run_if(is_running))
            .add_systems(
                RunFixedMainLoop,
                (name_actors, watch_frame)
                    .chain()
                    .after(FrameSystems::Predict)
                    .before(FrameSystems::Writeback)
                    .run_if(is_running),
            )
            .add_observer(
                |batch: On<EventBatch>, it: Res<Inspector>, simulation: Res<Simulation>| {
                    if is_hosted(&simulation) {
                        it.watch(simulation.world(), &batch);
                    }
                },
            );
    }
}

/// Whether another library owns its rollback or its replication, so that it can only be watched.
fn is_hosted(simulation: &Simulation) -> bool {
    #[cfg(feature = "net")]
    if simulation.as_client().is_some() {
        return false;
    }
    !(simulation.reports_each_tick() && simulation.is_authority())
}

fn begin_tick(
    mut inspector: ResMut<Inspector>,
    mut simulation: ResMut<Simulation>,
    time: Option<ResMut<Time<Virtual>>>,
) {
    let is_own = !is_hosted(&simulation);
    inspector.may_tick = simulation.world_mut().filter(|_| is_own).is_none_or(|world| {
        // The game may have replaced the simulation.
        inspector.attach(world);
        inspector.begin_tick(world)
    });
    let Some(mut time) = time else { return };
    if !inspector.may_tick && !time.is_paused() {
        inspector.has_paused_time = true;
        time.pause();
    } else if inspector.may_tick && std::mem::take(&mut inspector.has_paused_time) {
        time.unpause();
    }
}

type Renamed = Or<(Changed<Name>, Changed<Actor>)>;

fn name_actors(inspector: Res<Inspector>, actors: Query<(&Actor, &Name), Renamed>) {
    for (actor, name) in actors {
        actor.id().into_iter().for_each(|id| inspector.name(id, name));
    }
}

/// An authority's world is attached, and shows itself.
fn watch_frame(inspector: Res<Inspector>, simulation: Res<Simulation>) {
    #[cfg(feature = "net")]
    if let Some(client) = simulation.as_client() {
        inspector.watch_client(Simulation::LOCAL_CLIENT, client);
    }
    if is_hosted(&simulation) {
        inspector.watch(simulation.world(), &Events::default());
    }
}
