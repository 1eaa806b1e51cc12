//! State that lives outside the world, without any engine.

use std::time::Duration;

use prowess::host::{HostKey, Tolerance};
use prowess::{ActorMut, Error, World};
use prowess_net::*;

use crate::rig::{content, spawn_hero};

/// What the client's host lends to its rules.
#[derive(Clone)]
struct Pace(f64);

/// Each side's host counts its ticks, and the server's slips by `slip` once. Returns how far the client's
/// count then runs ahead of its tick, less the same of the server's, and the corrections.
fn play(slip: f64) -> (f64, u64) {
    let (content, id, key) = (content(""), ClientId(1), HostKey::private("count"));
    let count = |count: &mut f64, by, mut actor: ActorMut<'_>| {
        *count += by;
        actor.set_host_state(key, Some(count)).unwrap();
    };
    let mut server = Server::new(World::new(content.clone()), ServerOptions::new());
    let hero = spawn_hero(server.world_mut());
    server.connect(id);
    server.set_controller(hero, id).unwrap();
    let mut client = Client::new(content, ClientOptions::new());
    client.set_tolerance(Tolerance::new().with(key, |a: &f64, b: &f64| (a - b).abs() < 0.5));
    client.attach(Pace(1.0));

    let [mut up, mut down] = [0, 1].map(|stream| Link::new("rtt=100".parse().unwrap(), stream));
    let (mut real, mut predicted) = (0.0, 0.0);
    for tick in 0..240 {
        let now = Duration::from_secs(tick) / 60;
        std::iter::from_fn(|| down.receive(now)).for_each(|it| client.handle_packet(&it, now));
        while let Some(request) = client.poll_request(now) {
            let (view, own) = (client.world().view(), &mut predicted);
            match request {
                Request::Restore => *own = view.actor(hero).unwrap().host_state(key).unwrap(),
                Request::Input => {
                    assert_eq!(client.actor_mut(hero).err(), Some(Error::Replica(hero)))
                }
                Request::Step | Request::Replay => {
                    count(own, view.attached::<Pace>().unwrap().0, client.actor_mut(hero).unwrap());
                }
            }
        }
        std::iter::from_fn(|| client.poll_packet()).for_each(|packet| up.send(&packet, now));
        std::iter::from_fn(|| up.receive(now)).for_each(|packet| server.handle_packet(id, &packet));
        server.begin_step();
        let by = if tick == 120 { 1.0 + slip } else { 1.0 };
        count(&mut real, by, server.world_mut().actor_mut(hero).unwrap());
        server.end_step();
        std::iter::from_fn(|| server.poll_packet()).for_each(|(_, packet)| down.send(&packet, now));
    }
    let [own, other] = [client.world(), server.world()].map(|world| world.tick() as f64);
    (predicted - own - (real - other), client.stats().corrections)
}

#[test]
fn a_hosts_state_is_restored_and_replayed_only_beyond_its_tolerance() {
    assert_eq!([0.0, 0.25, 2.0].map(play), [(0.0, 0), (-0.25, 0), (0.0, 1)]);
}
