use bevy::prelude::*;
use prowess_net::{ClientId, Disconnect, ServerEvent};

use crate::sets::TickSchedule;
use crate::{ProwessSystems, Simulation, lifecycle};

/// Serves a [`Simulation::server`] or [`Simulation::loopback`].
///
/// The [`ServerEvent`]s that the game has not polled in [`ProwessSystems::First`] become
/// [`ClientJoined`] and [`ClientLeft`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ServerPlugin;

impl ServerPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

/// A client has the same content, and is being sent the world.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientJoined {
    /// The client.
    pub client: ClientId,
}

/// A client is gone, whether or not it had joined.
#[derive(Event, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientLeft {
    /// The client.
    pub client: ClientId,
    /// Why.
    pub reason: Disconnect,
    /// The entities of the actors that it controlled, to despawn or to keep for its return.
    pub entities: Vec<Entity>,
}

/// On a server, gives its entity's actor to a client, which then sends its input and predicts it.
///
/// Removing it takes the actor back, and it is removed when the client leaves.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
#[expect(clippy::exhaustive_structs, reason = "it is only the client")]
pub struct ControlledBy(pub ClientId);

impl Plugin for ServerPlugin {
    fn build(&self, app: &mut App) {
        let Some(&TickSchedule(schedule)) = app.world().get_resource() else {
            return error!("add `ServerPlugin` after `ProwessPlugin`");
        };
        let report_clients = report_clients.run_if(lifecycle::is_running);
        app.add_systems(
            schedule,
            (report_clients, assign_control).chain().in_set(ProwessSystems::Prepare),
        );
        app.add_observer(release_control);
        #[cfg(feature = "udp")]
        super::udp::add_host(app);
    }
}

fn report_clients(mut simulation: ResMut<Simulation>, mut commands: Commands) {
    while let Some(event) = simulation.as_server_mut().and_then(|server| server.poll_event()) {
        match event {
            ServerEvent::Joined { client, .. } => commands.trigger(ClientJoined { client }),
            ServerEvent::Left { client, reason, actors, .. } => {
                let entities =
                    Vec::from_iter(actors.iter().filter_map(|&id| simulation.entity(id)));
                for &entity in &entities {
                    commands.entity(entity).try_remove::<ControlledBy>();
                }
                commands.trigger(ClientLeft { client, reason, entities });
            }
            _ => {}
        }
    }
}

fn assign_control(
    assigned: Query<(Entity, &ControlledBy), Changed<ControlledBy>>,
    mut simulation: If<ResMut<Simulation>>,
    mut commands: Commands,
) {
    for (entity, &ControlledBy(client)) in &assigned {
        if let Err(error) = set_controller(&mut simulation, entity, Some(client)) {
            warn!("entity {entity} was not given to {client}: {error}");
            commands.entity(entity).try_remove::<ControlledBy>();
        }
    }
}

fn release_control(removed: On<Remove, ControlledBy>, mut simulation: If<ResMut<Simulation>>) {
    let _may_be_gone = set_controller(&mut simulation, removed.entity, None);
}

fn set_controller(simulation: &mut Simulation, entity: Entity, client: Option<ClientId>) -> Result {
    let actor = simulation.require(entity)?;
    let server = simulation.as_server_mut().ok_or("this is not a server")?;
    Ok(server.set_controller(actor, client)?)
}
