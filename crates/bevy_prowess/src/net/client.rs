use bevy::prelude::*;
use prowess_net::{Client, Connection, Request};

use crate::events::SimulationStarted;
use crate::tick::{self, Hook};
use crate::{FrameSystems, Simulation, cues, lifecycle};

/// Advances a [`Simulation::client`] or [`Simulation::loopback`] once a frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ClientPlugin;

impl ClientPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

/// The client has started to play, or its connection has ended.
///
/// To come back after an end, insert a [`Simulation`] with a new [`Client`].
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConnectionChanged {
    /// The new state of the connection.
    pub connection: Connection,
}

/// On a client, marks the entities of the actors that the server has given it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, no_auto_register)]
#[non_exhaustive]
pub struct Controlled;

/// The connection state that was last reported to the game.
#[derive(Resource, Default)]
struct LastConnection(Option<Connection>);

impl Plugin for ClientPlugin {
    fn build(&self, app: &mut App) {
        let report = (mark_controlled, report_connection).chain().after(cues::advance);
        let systems =
            (predict.in_set(FrameSystems::Predict), report.in_set(FrameSystems::Writeback));
        app.init_resource::<LastConnection>()
            .register_type::<Controlled>()
            .add_observer(|_: On<SimulationStarted>, mut last: ResMut<LastConnection>| {
                last.0 = None
            })
            .add_systems(RunFixedMainLoop, systems.distributive_run_if(lifecycle::is_running));
        #[cfg(feature = "udp")]
        super::udp::add_connection(app);
    }
}

fn predict(ecs: &mut World) {
    if ecs.resource::<Simulation>().as_client().is_none() {
        return;
    }
    let (real, game) =
        (ecs.resource::<Time<Real>>().elapsed(), ecs.resource::<Time<Virtual>>().elapsed());
    let mut is_correcting = false;
    // In a loopback, what the game has changed belongs to the server.
    tick::save(ecs);
    loop {
        let request = tick::with_simulation(ecs, |it| it.poll_request(real, game)).flatten();
        let was_correcting = std::mem::replace(
            &mut is_correcting,
            matches!(request, Some(Request::Restore | Request::Replay)),
        );
        match (was_correcting, is_correcting) {
            (false, true) => Hook::Rewind.run(ecs),
            (true, false) => Hook::CaughtUp.run(ecs),
            _ => {}
        }
        match request {
            Some(Request::Restore) => tick::load(ecs),
            Some(Request::Input) => Hook::Space.run(ecs),
            Some(Request::Replay | Request::Step) => {
                Hook::Advance.run(ecs);
                tick::run_systems(ecs);
            }
            None => return,
        }
    }
}

fn mark_controlled(
    simulation: Res<Simulation>,
    changed: Res<crate::simulation::Changed>,
    marked: Query<(), With<Controlled>>,
    mut commands: Commands,
) {
    let Some(client) = simulation.as_client() else { return };
    for (id, entity) in changed.0.iter().filter_map(|&id| Some((id, simulation.entity(id)?))) {
        match (marked.contains(entity), client.controls(id)) {
            (false, true) => _ = commands.entity(entity).try_insert(Controlled),
            (true, false) => _ = commands.entity(entity).try_remove::<Controlled>(),
            _ => {}
        }
    }
}

fn report_connection(
    simulation: Res<Simulation>,
    mut last: ResMut<LastConnection>,
    mut commands: Commands,
) {
    let connection = simulation.as_client().map(Client::connection);
    if std::mem::replace(&mut last.0, connection) != connection
        && let Some(connection) = connection.filter(|&now| now != Connection::Connecting)
    {
        if connection == Connection::Playing {
            let rate = simulation.world().options().tick_rate();
            commands.queue(move |ecs: &mut World| lifecycle::set_fixed_rate(ecs, rate));
        }
        commands.trigger(ConnectionChanged { connection });
    }
}
