//! Bytes that were damaged on their way must never panic or hang whoever reads them.

use std::time::Duration;

use prowess::replication::{Audience, Circle, Codec};
use prowess::router::{Handler, Router};
use prowess::*;
use prowess_net::*;

use crate::play::{Dice, PREDICTED, random_input, seeds};
use crate::rig::{content, spawn_hero};

fn damage(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let at = dice.below(bytes.len());
    match dice.below(12) {
        0..4 => bytes[at] ^= 1 << dice.below(8),
        4..7 => bytes[at] = dice.pick(&[0, 1, 2, 0x7f, 0xff]),
        // A small number becomes a huge one.
        7..9 => _ = bytes.splice(at..at, vec![0xff; dice.pick(&[2, 4, 8, 9])]),
        9 => _ = bytes.remove(at),
        10 => bytes.truncate(at),
        _ => bytes[at..].fill_with(|| dice.below(256) as u8),
    }
}

#[test]
fn damaged_packets_end_a_connection_at_worst() {
    let (content, id, mut endings) = (content(""), ClientId(1), 0);
    for seed in seeds(8) {
        let (mut dice, mut world) = (Dice::new(seed), World::new(content.clone()));
        world.set_seed(seed);
        let cast @ [hero, other] = [(); 2].map(|()| spawn_hero(&mut world));
        let mut server =
            Server::new(world, ServerOptions::new().with_timeout(Duration::from_secs(1)));
        let mut client = Client::new(content.clone(), ClientOptions::new());
        let mut router = Router::<()>::new(content.clone());
        router.register(content.tag("Loop").unwrap(), Handler::from_fn(|(), _| ())).unwrap();
        for tick in 0..600 {
            let now = Duration::from_secs(tick) / 60;
            if server.stats(id).is_none() {
                endings += u32::from(tick > 0);
                client = Client::new(content.clone(), ClientOptions::new());
                server.connect(id);
                server.set_controller(hero, id).unwrap();
            }
            let [own, others] =
                [(); 2].map(|()| random_input(&mut dice, &content, PREDICTED, &cast));
            let _may_not_be_playing = client.submit(hero, own);
            server.world_mut().actor_mut(other).unwrap().submit(others).unwrap();
            client.advance(now);
            let mut carry = |mut packet| {
                if dice.one_in(12) {
                    damage(&mut dice, &mut packet);
                }
                packet
            };
            while let Some(packet) = client.poll_packet() {
                server.handle_packet(id, &carry(packet));
            }
            server.step();
            while let Some((_, packet)) = server.poll_packet() {
                client.handle_packet(&carry(packet), now);
            }
            router.dispatch(&mut (), client.events());
            client.clear_events();
        }
    }
    assert!(endings > 0);
}

#[test]
fn damaged_state_that_passes_the_checks_can_be_run() {
    let (content, mut admitted) = (content(""), 0);
    for seed in seeds(12) {
        let (mut dice, mut world) = (Dice::new(seed), World::new(content.clone()));
        let cast @ [hero, _] = [(); 2].map(|()| spawn_hero(&mut world));
        let play = |world: &mut World, dice: &mut Dice, ticks| {
            for _ in 0..ticks {
                let input = random_input(dice, &content, PREDICTED, &cast);
                let _may_be_gone = world.actor_mut(hero).and_then(|mut hero| hero.submit(input));
                world.step();
            }
        };
        play(&mut world, &mut dice, 90);
        for audience in
            [Audience::Predictor, Audience::Predictor, Audience::ViewerOfEffects(Circle::Owner)]
                .repeat(40)
        {
            let mut bytes =
                Codec::default().encode_actor(world.actor(hero).unwrap(), audience).to_vec();
            damage(&mut dice, &mut bytes);
            let mut copy = World::new(content.clone());
            let adopted = match audience {
                Audience::Predictor => {
                    Codec::decode_predicted(&content, hero, &bytes).and_then(|state| {
                        copy.adopt_predicted(world.tick(), &[state])?;
                        copy.end_replay([hero], &[])
                    })
                }
                _ => Codec::decode_shown(&content, hero, &bytes).and_then(|state| {
                    replication::Ledger::new().observe(world.view(), &state, world.now());
                    copy.adopt_replica(&state)
                }),
            };
            if adopted.is_ok() {
                admitted += 1;
                play(&mut copy, &mut dice, 40);
            }
        }
    }
    assert!(admitted > 0);
}
