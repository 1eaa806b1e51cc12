//! The ledger on its own, as a host that owns rollback uses it.

mod support;

use prowess::CueKind::{Added, Executed, Present, Removed};
use prowess::replication::{Ledger, Status};
use prowess::*;
use support::Game;

const CONTENT: &str = r#"
tags = ["Cue.Shot", "Cue.Glow"]
effects.Glow = { duration = 10, cues = ["Cue.Glow"] }
abilities.Shine.steps = [{ do = "apply", effect = "Glow" }]
abilities.Burst.steps = [{ do = "repeat", times = 3, every = 0.05, steps = [{ do = "cue", tag = "Cue.Shot" }] }]
"#;

struct Host {
    game: Game,
    hero: ActorId,
    start: Snapshot,
    ledger: Ledger,
}

impl Host {
    fn new() -> Self {
        let mut game = Game::new(CONTENT);
        let hero = game.spawn();
        game.grant(hero, "Shine");
        game.grant(hero, "Burst");
        game.world.clear_events();
        Self { start: game.world.snapshot(), game, hero, ledger: Ledger::new() }
    }

    /// Runs the first twenty ticks, once more, with each ability requested before the given tick.
    fn run(&mut self, requests: &[(u64, &str)]) {
        self.game.world.restore(&self.start).unwrap();
        self.ledger.rewind(0);
        for tick in 1..=20 {
            for (_, ability) in requests.iter().filter(|(at, _)| *at == tick) {
                let input = Input::Activate(self.game.id(ability), None);
                self.game.edit(self.hero).submit(input).unwrap();
            }
            self.game.world.step();
            self.ledger.record(tick, self.game.world.events());
            self.game.world.clear_events();
        }
        let mut changed = Vec::new();
        self.game.world.take_changed(&mut changed);
        self.ledger.reconcile(self.game.world.view(), &changed);
    }

    fn cues(&self) -> Vec<CueKind> {
        self.ledger.events().cues().iter().map(|cue| cue.kind).collect()
    }

    fn statuses(&self) -> Vec<Status> {
        let notes = self.ledger.notifications().iter();
        notes.filter(|n| matches!(n.event.kind, EventKind::Cue { .. })).map(|n| n.status).collect()
    }
}

#[test]
fn ticks_that_run_five_times_report_each_event_once() {
    let mut host = Host::new();
    (0..5).for_each(|_| host.run(&[(2, "Burst")]));
    host.ledger.confirm_through(20);
    assert_eq!(host.cues(), [Executed; 3]);
    assert_eq!(host.statuses(), [[Status::Predicted; 3], [Status::Confirmed; 3]].concat());
}

#[test]
fn an_event_that_moves_to_a_later_tick_is_the_same_event_and_is_confirmed_with_that_tick() {
    let mut host = Host::new();
    host.run(&[(2, "Shine")]);
    host.run(&[(9, "Shine")]);
    host.ledger.confirm_through(8);
    assert_eq!(host.statuses(), [Status::Predicted]);
    host.ledger.confirm_through(9);
    assert_eq!(host.statuses(), [Status::Predicted, Status::Confirmed]);
    assert_eq!(host.cues(), [Added, Present]);
}

#[test]
fn a_loop_that_a_rollback_undoes_stops_at_once_and_is_cancelled_when_its_tick_is_final() {
    let mut host = Host::new();
    host.run(&[(2, "Shine")]);
    host.run(&[]);
    assert_eq!(host.cues(), [Added, Present, Removed]);
    assert_eq!(host.statuses(), [Status::Predicted]);
    host.ledger.confirm_through(2);
    assert_eq!(host.statuses(), [Status::Predicted, Status::Cancelled]);
}

#[test]
fn a_loop_that_a_second_rollback_brings_back_resumes_without_its_opening() {
    let mut host = Host::new();
    for requests in [&[(2, "Shine")][..], &[], &[(2, "Shine")]] {
        host.run(requests);
    }
    assert_eq!(host.cues(), [Added, Present, Removed, Present]);
}

#[test]
fn what_only_a_rollback_brings_is_reported_then_even_after_clearing() {
    let mut host = Host::new();
    host.run(&[(2, "Burst")]);
    host.ledger.clear();
    host.run(&[(2, "Burst"), (5, "Shine")]);
    assert_eq!(host.cues(), [Added, Present]);
}

#[test]
fn a_replica_that_comes_and_goes_before_the_first_frame_is_reported_gone() {
    let Host { game, hero, mut ledger, .. } = Host::new();
    let (mut world, state) =
        (World::new(game.world.content().clone()), game.actor(hero).snapshot());
    ledger.observe(world.view(), &state, Time::ZERO);
    world.adopt_replica(&state).unwrap();
    world.forget(hero);
    let mut changed = Vec::new();
    world.take_changed(&mut changed);
    ledger.reconcile(world.view(), &changed);
    let kinds = Vec::from_iter(ledger.events().iter().map(|event| event.kind));
    assert_eq!(kinds, [EventKind::Spawned, EventKind::Despawned]);
}
