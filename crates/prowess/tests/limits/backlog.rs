//! Events that a game never clears.

use prowess::*;

use crate::support::Game;

const LIMIT: usize = 1_000_000;

fn tag_flipper() -> (Game, impl Fn(&mut Sim<'_>, usize)) {
    let mut game = Game::new("tags = ['Mark']");
    let (hero, tag) = (game.spawn(), game.id("Mark"));
    game.world.clear_events();
    let send = move |sim: &mut Sim<'_>, count| {
        let mut hero = sim.actor_mut(hero).unwrap();
        for _ in 0..count / 2 {
            hero.add_tag(tag).and(hero.remove_tag(tag)).unwrap();
        }
    };
    (game, send)
}

fn faults(events: &Events) -> Vec<Fault> {
    events.faults().iter().map(|report| report.fault).collect()
}

#[test]
fn events_that_pile_up_over_many_ticks_are_dropped_with_a_fault() {
    let ((mut game, send), mut passed_on) = (tag_flipper(), Events::default());
    game.world.step_with(|sim| send(sim, 1_000));
    let one_tick = game.world.events().clone();
    for ticks in 2..=1_100 {
        game.world.step_with(|sim| send(sim, 1_000));
        passed_on.extend_from(&one_tick);
        if ticks == 1_000 {
            assert_eq!((game.world.events().len(), faults(game.world.events())), (LIMIT, vec![]));
        }
    }
    for events in [game.world.events(), &passed_on] {
        assert!(events.len() < LIMIT / 10);
        assert_eq!(faults(events), [Fault::EventsDropped]);
    }
}

#[test]
fn a_world_that_never_steps_is_bounded_too() {
    let (mut game, send) = tag_flipper();
    (0..1_100).for_each(|_| send(&mut game.world.sim(), 1_000));
    assert!(game.world.events().len() < LIMIT / 10);
    assert_eq!(faults(game.world.events()), [Fault::EventsDropped]);
}

#[test]
fn a_huge_tick_loses_nothing_even_if_more_follow_it() {
    let (mut game, send) = tag_flipper();
    game.world.step_with(|sim| send(sim, LIMIT + 1_000));
    (0..3).for_each(|_| game.world.step());
    assert_eq!((game.world.events().len(), faults(game.world.events())), (LIMIT + 1_000, vec![]));
}
