//! Keeping a client's input in time.

use prowess::Input;

use crate::pair::{ID, Pair};

impl Pair {
    fn in_step(conditions: &str, adjust: impl FnOnce(&mut Self)) -> Self {
        let mut pair = Self::new(conditions);
        adjust(&mut pair);
        pair.run(5000);
        pair
    }

    /// How many milliseconds the client's ticks are ahead of the server's.
    fn lead(&self) -> i64 {
        (self.client.world().tick() as i64 - self.server.world().tick() as i64) * 1000 / 60
    }

    fn late(&self) -> u64 {
        self.server.stats(ID).unwrap().late_inputs
    }

    /// Taps five times a second, and returns how many taps were late.
    fn tap_for(&mut self, seconds: u64) -> u64 {
        let (before, count) = (self.late(), self.server.world().content().find("Count").unwrap());
        for _ in 0..seconds * 5 {
            self.input.push(Input::Activate(count, None));
            self.run(200);
        }
        self.late() - before
    }

    fn assert_taps(&mut self, taps: u32) {
        self.run(1500);
        for world in [self.server.world(), self.client.world()] {
            let held =
                world.actor(self.hero).unwrap().attribute(world.content().find("Taps").unwrap());
            assert_eq!(held, Some(taps.into()));
        }
    }
}

#[test]
fn the_lead_grows_and_shrinks_with_the_latency() {
    let mut pair = Pair::in_step("rtt=40", |_| ());
    // Until the link has proved to lose nothing, there is time for a lost update.
    pair.run(5000);
    // Half the round trip, an update's two ticks, a frame and the margin.
    assert!((0..=20 + 33 + 16 + 20).contains(&pair.lead()), "{}", pair.lead());
    pair.set_link("rtt=400");
    assert!(pair.tap_for(3) > 0);
    assert_eq!(pair.tap_for(3), 0);
    assert!((180..=270).contains(&pair.lead()), "{}", pair.lead());
    pair.set_link("rtt=40");
    assert_eq!(pair.tap_for(10), 0);
    assert!((0..=20 + 33 + 16 + 20).contains(&pair.lead()), "{}", pair.lead());
    pair.assert_taps(80);
}

#[test]
fn on_a_lossy_link_input_is_in_time_although_two_updates_in_a_row_are_lost() {
    let mut pair = Pair::new("rtt=150,loss=3");
    pair.run(10_000);
    // Long enough for the clock to forget the delays that it has measured.
    pair.set_link("rtt=150");
    pair.run(5000);
    let (late, count) = (pair.late(), pair.server.world().content().find("Count").unwrap());
    for frame in 0..60 {
        // An update goes out on every second tick.
        pair.set_link(if (10..14).contains(&frame) { "rtt=150,loss=100" } else { "rtt=150" });
        pair.input.push(Input::Activate(count, None));
        pair.run(16);
    }
    assert_eq!(pair.late(), late);
    // The longer lead lasts only while there is loss.
    pair.run(120_000);
    assert!(pair.lead() <= 75 + 33 + 16 + 20, "{}", pair.lead());
}

#[test]
fn updates_that_come_out_of_order_do_not_count_as_lost() {
    let mut pair = Pair::in_step("rtt=100,jitter=40", |_| ());
    assert_eq!(pair.tap_for(20), 0);
    // Half of the slowest round trip, an update's two ticks, a frame and the margin.
    assert!(pair.lead() <= 50 + 40 + 33 + 16 + 20, "{}", pair.lead());
}

#[test]
fn a_clock_that_is_one_per_cent_off_neither_runs_away_nor_falls_behind() {
    for rate in [0.99, 1.01] {
        let mut pair = Pair::in_step("rtt=100", |pair| pair.clock_rate = rate);
        assert_eq!(pair.tap_for(60), 0, "at {rate}");
        assert!((30..=150).contains(&pair.lead()), "{} at {rate}", pair.lead());
        assert_eq!(pair.client.stats().corrections, 0);
        pair.assert_taps(300);
    }
}

#[test]
fn input_is_in_time_whatever_the_length_of_the_clients_frames() {
    for frames in [vec![3], vec![100], vec![5, 60, 16, 1, 90, 33]] {
        let mut pair = Pair::in_step("rtt=100", |pair| pair.frames.clone_from(&frames));
        assert_eq!(pair.tap_for(10), 0, "{frames:?}");
        assert_eq!(pair.client.stats().corrections, 0, "{frames:?}");
        pair.assert_taps(50);
    }
}

#[test]
fn a_client_that_freezes_catches_up_and_loses_no_input() {
    let mut pair = Pair::in_step("rtt=100", |_| ());
    pair.frames = vec![3000];
    pair.tap_for(2);
    pair.frames = vec![16];
    pair.tap_for(6);
    assert_eq!(pair.tap_for(2), 0);
    assert!((30..=400).contains(&pair.lead()), "{}", pair.lead());
    pair.assert_taps(50);
}

#[test]
fn after_the_server_stalls_the_client_falls_back_into_step_and_loses_no_input() {
    for seconds in [1, 5] {
        let mut pair = Pair::in_step("rtt=100", |_| ());
        pair.is_stalled = true;
        pair.tap_for(seconds);
        assert!(pair.lead() <= 2000, "it predicts no further than its limit");
        pair.is_stalled = false;
        pair.tap_for(13);
        assert!((30..=150).contains(&pair.lead()), "{} after {seconds} s", pair.lead());
        assert_eq!(pair.tap_for(2), 0);
        pair.assert_taps(5 * (15 + seconds as u32));
    }
}

#[test]
fn a_client_waits_out_a_long_pause_and_then_draws_the_recent_past_again() {
    let mut pair = Pair::in_step("rtt=100,jitter=10,loss=2", |_| ());
    pair.is_paused = true;
    pair.run(120_000);
    pair.is_paused = false;
    pair.run(1_000);
    assert!((30..=300).contains(&pair.lead()), "{}", pair.lead());
    assert_eq!(pair.client.connection(), prowess_net::Connection::Playing);
    let behind = (pair.server.world().now() - pair.client.view_time()).seconds();
    // Half the round trip, and 100 ms of interpolation.
    assert!((0.1..0.25).contains(&behind), "{behind}");
    assert_eq!(pair.tap_for(2), 0);
    pair.assert_taps(10);
}

#[test]
fn a_client_that_draws_four_frames_a_second_is_not_corrected_for_its_own_play() {
    let content = crate::rig::content("");
    let mut server =
        prowess_net::Server::new(prowess::World::new(content.clone()), Default::default());
    let mut client = prowess_net::Client::new(content, Default::default());
    let (id, hero) = (prowess_net::ClientId(1), crate::rig::spawn_hero(server.world_mut()));
    server.connect(id);
    server.set_controller(hero, id).unwrap();
    let mut settled = 0;
    for tick in 0..20 * 60_u32 {
        if tick % 15 == 0 {
            let now = std::time::Duration::from_secs(tick.into()) / 60;
            std::iter::from_fn(|| server.poll_packet())
                .for_each(|(_, it)| client.handle_packet(&it, now));
            let _may_not_be_playing =
                client.submit_typed(hero, &crate::rig::Stick((tick % 7) as i8));
            client.advance(now);
            std::iter::from_fn(|| client.poll_packet())
                .for_each(|it| server.handle_packet(id, &it));
        }
        server.step();
        settled = if tick == 5 * 60 { client.stats().corrections } else { settled };
    }
    assert!(client.controls(hero));
    assert_eq!(client.stats().corrections, settled, "{:?}", client.stats());
}

#[test]
fn a_client_stays_through_a_load_in_a_long_pause() {
    let mut pair = Pair::in_step("rtt=100,jitter=10,loss=2", |_| ());
    pair.is_paused = true;
    pair.run(1_000);
    pair.server.load(&pair.server.world().save().unwrap()).unwrap();
    pair.run(30_000);
    pair.is_paused = false;
    pair.run(2_000);
    assert_eq!(pair.client.connection(), prowess_net::Connection::Playing);
    assert!(pair.client.controls(pair.hero));
}
