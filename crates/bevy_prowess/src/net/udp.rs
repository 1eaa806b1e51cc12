//! Packets over UDP.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use prowess_net::udp::{UdpClient, UdpServer};

use crate::{FrameSystems, Simulation};

/// While this resource exists, it carries the server's packets. Clients are told when the app exits.
#[derive(Resource, Debug, Deref)]
pub struct UdpHost(UdpServer);

impl UdpHost {
    /// Wraps a bound socket.
    pub fn new(socket: UdpServer) -> Self {
        Self(socket)
    }
}

/// While this resource exists, it carries the client's packets. The server is told when the app exits.
#[derive(Resource, Debug, Deref)]
pub struct UdpConnection(UdpClient);

impl UdpConnection {
    /// Wraps a socket that has started to connect.
    pub fn new(socket: UdpClient) -> Self {
        Self(socket)
    }
}

pub(super) fn add_host(app: &mut App) {
    let receive = |mut udp: If<ResMut<UdpHost>>, mut simulation: If<ResMut<Simulation>>| {
        if let Some(Err(error)) = simulation.as_server_mut().map(|server| udp.0.0.receive(server)) {
            error_once!("the server's socket failed: {error}");
        }
    };
    let send = |mut udp: If<ResMut<UdpHost>>, mut simulation: If<ResMut<Simulation>>| {
        simulation.as_server_mut().into_iter().for_each(|server| udp.0.0.send(server));
    };
    let close = |ecs: &mut World| {
        if let Some(UdpHost(udp)) = ecs.remove_resource()
            && let Some(mut simulation) = ecs.get_resource_mut::<Simulation>()
            && let Some(server) = simulation.as_server_mut()
        {
            udp.close(server);
        }
    };
    app.add_systems(PreUpdate, receive.in_set(FrameSystems::Receive).in_set(Hosting))
        .add_systems(PostUpdate, send.in_set(FrameSystems::Send).in_set(Hosting))
        .add_systems(AfterLast, close.run_if(on_message::<AppExit>).in_set(Hosting));
    run_after_last(app);
}

/// `AppExit` may be written anywhere in `Last`, as it is when a window closes, and no frame follows.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterLast;

fn run_after_last(app: &mut App) {
    if let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>()
        && !order.labels.contains(&AfterLast.intern())
    {
        order.labels.push(AfterLast.intern());
    }
}

/// An app that can be either side runs the server's systems first, only to make the order certain.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Hosting;

pub(super) fn add_connection(app: &mut App) {
    let receive = |mut udp: If<ResMut<UdpConnection>>,
                   mut simulation: If<ResMut<Simulation>>,
                   time: Res<Time<Real>>| {
        let client = simulation.as_client_mut();
        client.into_iter().for_each(|client| udp.0.0.receive(client, time.elapsed()));
    };
    let send = |mut udp: If<ResMut<UdpConnection>>, mut simulation: If<ResMut<Simulation>>| {
        simulation.as_client_mut().into_iter().for_each(|client| udp.0.0.send(client));
    };
    let close = |ecs: &mut World| {
        if let Some(UdpConnection(udp)) = ecs.remove_resource()
            && let Some(mut simulation) = ecs.get_resource_mut::<Simulation>()
            && let Some(client) = simulation.as_client_mut()
        {
            udp.close(client);
        }
    };
    app.add_systems(PreUpdate, receive.in_set(FrameSystems::Receive).after(Hosting))
        .add_systems(PostUpdate, send.in_set(FrameSystems::Send).after(Hosting))
        .add_systems(AfterLast, close.run_if(on_message::<AppExit>).after(Hosting));
    run_after_last(app);
}
