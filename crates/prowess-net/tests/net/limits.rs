//! Both sides of the limits on packets.

use std::time::Duration;

use prowess::{Input, World};
use prowess_net::*;

use crate::rig::{Rig, content};

const ID: ClientId = ClientId(1);

/// A server with a client that has yet to speak, and that client's greeting.
fn greeted() -> (Server, Vec<u8>) {
    let mut server = Server::new(World::new(content("")), ServerOptions::new());
    server.connect(ID);
    let mut client = Client::new(content(""), ClientOptions::new());
    client.advance(Duration::ZERO);
    (server, client.poll_packet().unwrap())
}

fn departure(server: &mut Server) -> Option<Disconnect> {
    std::iter::from_fn(|| server.poll_event()).find_map(|event| match event {
        ServerEvent::Left { reason, .. } => Some(reason),
        _ => None,
    })
}

#[test]
fn a_packet_just_past_or_far_past_1_100_bytes_is_not_read() {
    let oversized = Disconnect::Oversized;
    for (size, reason) in [(1_100, Disconnect::Malformed), (1_101, oversized), (1 << 28, oversized)]
    {
        let (mut server, mut packet) = (greeted().0, vec![0; size]);
        packet[..2].fill(0xff);
        server.handle_packet(ID, &packet);
        assert_eq!(departure(&mut server), Some(reason));

        let mut client = Client::new(content(""), ClientOptions::new());
        client.handle_packet(&packet, Duration::ZERO);
        assert_eq!(client.connection(), Connection::Ended(reason));
    }
}

#[test]
fn a_client_just_past_or_far_past_14_packets_a_tick_and_its_reserve_is_dropped() {
    let flooding = Some(Disconnect::Flooding);
    for (count, reason) in [(14, None), (15, flooding), (1_000_000, flooding)] {
        let (mut server, hello) = greeted();
        (0..14 * 60).for_each(|_| server.handle_packet(ID, &hello));
        server.step();
        (0..count).for_each(|_| server.handle_packet(ID, &hello));
        assert_eq!(departure(&mut server), reason);
    }
}

#[test]
fn a_client_has_1_024_inputs_on_their_way() {
    let mut rig = Rig::new();
    let player = rig.join("rtt=0");
    let client = rig.session.client_mut(player.id).unwrap();
    let refused = (0..).find(|_| client.submit(player.actor, Input::Confirm).is_err());
    assert_eq!(refused, Some(1_024));
}

#[test]
fn no_size_of_update_ends_a_connection() {
    let mut registry = prowess::Registry::new();
    registry.state_visible_to::<String>("test.text", prowess::Visibility::All);
    let mut world = World::new(prowess::Content::builder().register(&registry).build().unwrap());
    let (text, mut holder) = ("x".repeat(2_500_000), world.spawn());
    holder.insert(text.clone()).unwrap();
    let (holder, mut session) =
        (holder.id(), Session::new(Server::new(world, ServerOptions::new())));
    let id = session.join("rtt=100,loss=5".parse().unwrap());
    session.run_for(Duration::from_secs(9));
    assert_eq!(departure(session.server_mut()), None);
    assert!(session.client(id).unwrap().world().actor(holder).unwrap().get() == Some(&text));
}
