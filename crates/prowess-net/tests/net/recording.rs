//! What a recording needs of a client's packets.

use std::time::Duration;

use prowess::World;
use prowess_net::*;

use crate::play::{Dice, PREDICTED, random_input};
use crate::rig::{content, spawn_hero};

#[test]
fn trimmed_packets_are_shorter_and_make_a_second_server_do_just_the_same() {
    let (content, id, mut dice) = (content(""), ClientId(1), Dice::new(1));
    let [(mut live, hero), (mut replay, _)] = [(); 2].map(|()| {
        let mut server = Server::new(World::new(content.clone()), ServerOptions::new());
        server.world_mut().set_seed(7);
        let hero = spawn_hero(server.world_mut());
        server.connect(id);
        server.set_controller(hero, id).unwrap();
        (server, hero)
    });
    let mut client = Client::new(content.clone(), ClientOptions::new());
    let conditions = "rtt=120,jitter=40,loss=10,duplicate=5".parse().unwrap();
    let [mut up, mut down] = [0, 1].map(|stream| Link::new(conditions, stream));
    for tick in 0..900 {
        let now = Duration::from_secs(tick) / 60;
        while let Some(packet) = down.receive(now) {
            client.handle_packet(&packet, now);
        }
        client.update(now);
        if client.controls(hero) {
            client.submit(hero, random_input(&mut dice, &content, PREDICTED, &[hero])).unwrap();
        }
        while client.step_with(|_| ()).is_some() {}
        std::iter::from_fn(|| client.poll_packet()).for_each(|packet| up.send(&packet, now));
        while let Some(packet) = up.receive(now) {
            replay.handle_packet(id, &live.handle_and_trim(id, &packet));
        }
        let [sent, sent_again] = [&mut live, &mut replay].map(|server| {
            server.step();
            Vec::from_iter(std::iter::from_fn(|| server.poll_packet()))
        });
        assert_eq!((&sent, live.world().checksum()), (&sent_again, replay.world().checksum()));
        sent.iter().for_each(|(_, packet)| down.send(packet, now));
    }
    // Each command is sent three times or more.
    let [whole, trimmed] = [live, replay].map(|it| it.stats(id).unwrap().received.input);
    assert!(trimmed * 3 < whole * 2, "{trimmed} of {whole} bytes");
}
