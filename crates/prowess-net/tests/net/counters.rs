//! Connections that outlast the numbers in their packets.

use prowess::{Input, TickRate, World, WorldOptions};
use prowess_net::*;

use crate::rig::{Place, Rig, content, seconds};

/// A frame names its baseline by the low 12 bits of its number.
const BASELINES: u64 = 1 << 12;

fn rig_of(world: World, options: ServerOptions) -> Rig {
    Rig { content: world.content().clone(), session: Session::new(Server::new(world, options)) }
}

#[test]
fn every_input_runs_once_and_clients_agree_across_the_baseline_s_wrap_and_the_32_bit_tick() {
    // State is sent on every other tick, so all three of these end a round of baselines.
    for edge in [2 * BASELINES, 1 << 32, 1 << 37] {
        let mut world = World::new(content(""));
        world.adopt_predicted(edge - 10 * 60, &[]).unwrap();
        world.end_replay([], &[]).unwrap();
        let mut rig = rig_of(world, ServerOptions::new());
        let [player, onlooker] = [(); 2].map(|()| rig.join("rtt=200,jitter=20,loss=20,reorder=10"));
        for _ in 0..40 {
            rig.submit(player, Input::Activate(rig.id("Count"), None));
            rig.run(0.1);
        }
        rig.run(2.0);
        assert_eq!(rig.departures(), []);
        for id in [player.id, onlooker.id] {
            assert!(rig.client(id).server_tick() > edge);
            assert_eq!(rig.seen(id, player.actor).attribute(rig.id("Taps")), Some(40.0));
        }
    }
}

#[test]
fn a_transfer_that_takes_a_whole_round_of_baselines_leaves_the_client_in_step() {
    let options = WorldOptions::new().with_tick_rate(TickRate::new(128).unwrap());
    let world = World::with_options(content("effects.Mark.duration = 'infinite'"), options);
    let mut rig =
        rig_of(world, ServerOptions::new().with_send_rate(128).with_timeout(seconds(30.0)));
    let walker = rig.spawn();
    (0..6000).for_each(|_| rig.apply(walker, "Mark"));
    let patient =
        Client::new(rig.content.clone(), ClientOptions::new().with_timeout(seconds(30.0)));
    let id = rig.session.join_with(patient, "rtt=1000".parse().unwrap());
    let step = |rig: &mut Rig| {
        let tick = rig.server().world().tick() + 1;
        rig.edit(walker).insert(Place(tick as f64)).unwrap();
        rig.session.step();
    };
    while rig.server().stats(id).unwrap().frames == 0 {
        step(&mut rig);
    }
    // Two outages, and what gets through between them, hold up the first frame. The acknowledgement
    // of its last part then comes less than a round trip before the baselines come round.
    let start = rig.server().world().tick();
    let mut transfer_ticks = 0;
    for (loss, until) in [(100, 2000), (0, 2010), (100, BASELINES - 348), (0, BASELINES + 300)] {
        rig.set_link(id, &format!("rtt=1000,loss={loss}"));
        while rig.server().world().tick() < start + until {
            step(&mut rig);
            transfer_ticks += u64::from(rig.server().stats(id).unwrap().frames == 1);
            let client = rig.client(id);
            if let Ok(seen) = client.world().actor(walker) {
                assert_eq!(seen.get(), Some(&Place(client.server_tick() as f64)));
            }
        }
    }
    assert!((BASELINES - 128..BASELINES).contains(&transfer_ticks), "{transfer_ticks}");
    assert!(rig.client(id).server_tick() > start + BASELINES + 200);
}
