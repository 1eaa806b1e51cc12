//! Limits on what a running world does and holds.

use prowess::*;

use crate::support::Game;

const COMMON: &str = "
tags = ['Pet']
attribute_sets.V.Score = 0
effects.Point.modifiers = [{ attribute = 'Score', value = 1 }]
";

/// At one tick a second.
fn game(toml: &str) -> (Game, ActorId) {
    let options = WorldOptions::new().with_tick_rate(TickRate::new(1).unwrap());
    let mut game = Game::with(&format!("{COMMON}{toml}"), &Registry::new(), options);
    let hero = game.spawn();
    (game, hero)
}

impl Game {
    fn apply(&mut self, actor: ActorId, effect: &str) -> Result<Applied, Error> {
        let spec = Spec::new(self.id(effect));
        self.edit(actor).apply(&spec)
    }

    fn start(&mut self, actor: ActorId) {
        let handle = self.grant(actor, "Main");
        self.edit(actor).activate(handle).unwrap();
    }

    /// The faults so far, once a newcomer has shown that the world still works.
    fn faults(&mut self) -> Vec<Fault> {
        let mut faults = Vec::from_iter(self.world.events().faults().iter().map(|it| it.fault));
        faults.dedup();
        let newcomer = self.spawn();
        self.apply(newcomer, "Point").unwrap();
        assert_eq!(self.value(newcomer, "Score"), 1.0);
        self.world.clear_events();
        faults
    }
}

#[test]
fn reactions_go_256_deep() {
    for (depth, faults) in [(256, &[][..]), (257, &[Fault::RunawayReactions])] {
        let echo = format!("extends = 'Point'\nchance = 'Score < {depth}'\non_apply = ['Echo']");
        let (mut game, hero) = game(&format!("[effects.Echo]\n{echo}"));
        game.apply(hero, "Echo").unwrap();
        assert_eq!((game.value(hero, "Score"), &*game.faults()), (depth.into(), faults));
    }
}

#[test]
fn meta_attributes_hand_on_32_deep() {
    for (depth, score, faults) in [(32, 1.0, &[][..]), (33, 0.0, &[Fault::RunawayReactions])] {
        let outlet = |at| if at == 1 { "Score".into() } else { format!("M{}", at - 1) };
        let link = |at| {
            format!("attribute_sets.W.M{at} = {{ meta = true, fills = ['{}'] }}\n", outlet(at))
        };
        let (mut game, hero) = game(&String::from_iter((1..=depth).map(link)));
        let first = game.id(&format!("M{depth}"));
        game.edit(hero).modify(first, Op::Add, 1.0).unwrap();
        assert_eq!((game.value(hero, "Score"), &*game.faults()), (score, faults));
    }
}

#[test]
fn a_loop_makes_10_000_laps_without_waiting() {
    for laps in [10_000, 10_001] {
        let (mut game, hero) = game(&format!(
            "abilities.Main.steps = [{{ do = 'repeat', times = {laps}, steps = [] }}]"
        ));
        game.start(hero);
        let endless = (laps > 10_000).then_some(Fault::EndlessLoop(game.id("Main")));
        assert_eq!(game.faults(), endless.as_slice());
    }
}

/// Scores a point after about `thousands` of steps: each lap has 997, and three of the loop's own.
fn toil(thousands: u32) -> String {
    let lap = "{ do = 'set', local = 'n', value = 1 },".repeat(997);
    format!(
        "abilities.Main.steps = [
           {{ do = 'repeat', times = {thousands}, steps = [{lap}] }}, {{ do = 'apply', effect = 'Point' }},
         ]"
    )
}

#[test]
fn a_command_leads_to_a_million_steps() {
    let (mut game, hero) = game(&toil(1_010));
    game.start(hero);
    assert_eq!((game.value(hero, "Score"), game.faults()), (0.0, vec![Fault::RunawayReactions]));
}

#[test]
fn a_tick_takes_three_million_steps_from_any_number_of_causes() {
    let (mut game, first) = game(&toil(990));
    let (cast, main) = ([first, game.spawn(), game.spawn(), game.spawn()], game.id("Main"));
    for actor in cast {
        game.grant(actor, "Main");
        game.edit(actor).submit(Input::Activate(main, None)).unwrap();
    }
    game.world.step();
    assert_eq!(cast.map(|actor| game.value(actor, "Score")), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(game.faults(), [Fault::RunawayReactions]);
}

#[test]
fn timers_stop_catching_up_after_a_million_events_in_a_tick() {
    // Each tick of the effect is two events, so at time scale 1 a second has 20,000.
    let (mut game, hero) = game(
        "effects.Drip = { extends = 'Point', duration = 'infinite', period = 0.0001, execute_on_apply = false }
         abilities.Main.steps = [{ do = 'wait', seconds = 0.9 }, { do = 'apply', effect = 'Point' }]",
    );
    game.apply(hero, "Drip").unwrap();
    game.edit(hero).set_time_scale(49.0).unwrap();
    game.world.step();
    assert_eq!((game.value(hero, "Score"), game.faults()), (490_000.0, vec![]));

    let bystander = game.spawn();
    game.start(bystander);
    game.edit(hero).set_time_scale(100.0).unwrap();
    game.world.step();
    assert!((990_000.0..991_000.0).contains(&game.value(hero, "Score")));
    assert_eq!((game.value(bystander, "Score"), game.faults()), (1.0, vec![Fault::Overload]));

    // What was skipped is not made up for.
    let before = game.value(hero, "Score");
    game.edit(hero).set_time_scale(1.0).unwrap();
    game.world.step();
    assert_eq!((game.value(hero, "Score") - before, game.faults()), (10_000.0, vec![]));
}

#[test]
fn an_overload_costs_a_bystanders_slow_effect_none_of_its_ticks() {
    let (mut game, hero) = game(
        "effects.Drip = { extends = 'Point', duration = 100, period = 0.0001 }
         effects.Poison = { extends = 'Point', duration = 2.7, period = 0.9, execute_on_apply = false }",
    );
    let bystander = game.spawn();
    game.apply(hero, "Drip").and(game.apply(bystander, "Poison")).unwrap();
    game.edit(hero).set_time_scale(100.0).unwrap();
    game.run_until(4.0);
    assert_eq!((game.value(bystander, "Score"), game.faults()), (3.0, vec![Fault::Overload]));
}

#[test]
fn timers_that_are_overdue_far_past_the_limit_do_not_hold_up_a_tick() {
    let (mut game, hero) = game(
        "effects.Drip = { duration = 'infinite', period = 0.0001, active_while = 'Pet' }
         effects.Last = { duration = 0.0001, stacking = { by = 'target', expire = 'never' } }
         montages.Spin = { length = 0.0001, sections = [{ name = 'A', at = 0, next = 'A' }] }",
    );
    game.apply(hero, "Drip").and(game.apply(hero, "Last")).unwrap();
    let spin = game.id("Spin");
    game.edit(hero).play_montage(spin, 1.0).unwrap();
    let long_ago = game.actor(hero).snapshot();
    game.edit(hero).despawn().unwrap();
    game.run_until(100_000.0);
    game.world.restore_actor(&long_ago).unwrap();
    game.world.step();
    assert_eq!(game.faults(), [Fault::Overload]);
    game.world.step();
    assert_eq!(game.faults(), []);
}

/// How often `attempt` succeeds, and why it then fails.
fn until_refused<T>(mut attempt: impl FnMut() -> Result<T, Error>) -> (usize, Error) {
    (0..200_000).find_map(|count| Some((count, attempt().err()?))).unwrap()
}

#[test]
fn an_actor_holds_10_000_effects() {
    let (mut game, hero) = game("effects.Mark.duration = 'infinite'");
    assert_eq!(
        until_refused(|| game.apply(hero, "Mark")),
        (10_000, ApplyError::TooManyEffects.into())
    );
    let oldest = game.actor(hero).effects().next().unwrap().handle();
    game.edit(hero).remove_effect(oldest).unwrap();
    game.apply(hero, "Mark").unwrap();
}

#[test]
fn an_actor_has_1_000_runs() {
    let (mut game, hero) =
        game("abilities.Main = { instancing = 'many', steps = [{ do = 'wait', seconds = 1 }] }");
    let main = game.grant(hero, "Main");
    let (count, error) = until_refused(|| game.edit(hero).activate(main));
    assert!(matches!((count, error), (1_000, Error::Refused(why)) if why.reason == Reason::Limit));
    game.world.step();
    game.edit(hero).activate(main).unwrap();
}

#[test]
fn an_actor_queues_1_024_inputs_and_chooses_as_many_targets() {
    let (mut game, hero) = game("");
    for _ in 0..2 {
        let refusal = until_refused(|| game.edit(hero).submit(Input::ChooseAlso(hero.into())));
        assert_eq!(refusal, (1_024, Error::TooMuchInput));
        game.world.step();
        assert_eq!(game.actor(hero).chosen_targets().len(), 1_024);
    }
}

#[test]
fn a_world_holds_100_000_summons() {
    let (mut game, hero) = game("abilities.Main.steps = [{ do = 'spawn' }]");
    let first = game.edit(hero).summon().unwrap();
    assert_eq!(until_refused(|| game.edit(hero).summon()), (99_999, Error::TooManySummons));
    game.start(hero);
    assert_eq!(game.faults(), [Fault::Step(game.id("Main"), Error::TooManySummons)]);
    game.edit(first).despawn().unwrap();
    game.edit(hero).summon().unwrap();
}

#[test]
fn an_actor_lists_5_000_summons() {
    let (mut game, hero) = game(
        "abilities.Main.steps = [{ do = 'loop', steps = [{ do = 'spawn', tags = ['Pet'] }] }]",
    );
    game.start(hero);
    assert_eq!(game.actor(hero).summons().count(), 5_000);
    assert_eq!(game.faults(), [Fault::Step(game.id("Main"), Error::TooManySummons)]);
}

#[test]
fn time_scales_go_to_100_and_tick_rates_to_10_000() {
    let (mut game, hero) = game("");
    let results = [-0.001, 0.0, 100.0, 100.001].map(|scale| game.edit(hero).set_time_scale(scale));
    assert_eq!(results, [Err(Error::BadTimeScale), Ok(()), Ok(()), Err(Error::BadTimeScale)]);
    let rates = [0, 1, 10_000, 10_001].map(|rate| TickRate::new(rate).is_ok());
    assert_eq!(rates, [false, true, true, false]);
}

#[test]
fn a_variable_holds_10_000_items() {
    let (mut game, hero) = game(
        "variables.seen = 'actors'
         abilities.Main.steps = [{ do = 'set', variable = 'seen', value = 'within(point(0, 0, 0), 1)' }]",
    );
    for (more, is_over) in [(10_000, false), (1, true)] {
        (0..more).for_each(|_| game.world.spawn().set_position(Vec3::ZERO).unwrap());
        game.start(hero);
        let fault = is_over.then_some(Fault::Step(game.id("Main"), Error::TooManyItems));
        assert_eq!(game.faults(), fault.as_slice());
    }
}

#[test]
fn a_grant_step_stops_at_10_000_abilities() {
    let (mut game, hero) =
        game("abilities = { Idle = {}, Main.steps = [{ do = 'grant', ability = 'Idle' }] }");
    let main = game.grant(hero, "Main");
    (0..9_998).for_each(|_| _ = game.grant(hero, "Idle"));
    for faults in [vec![], vec![Fault::Step(game.id("Main"), Error::TooManyItems)]] {
        game.edit(hero).activate(main).unwrap();
        assert_eq!((game.actor(hero).abilities().count(), game.faults()), (10_000, faults));
    }
}

#[test]
fn the_past_goes_back_60_seconds() {
    for (seconds, ago) in [(59, 59.0), (60, 60.0), (90, 60.0)] {
        let (mut game, hero) = game(&format!(
            "variables.then = 'number'
             effects.Drip = {{ extends = 'Point', duration = 'infinite', period = 1 }}
             abilities.Main.steps = [{{ do = 'set', variable = 'then', value = 'past(Score, {seconds})' }}]"
        ));
        let main = game.grant(hero, "Main");
        game.apply(hero, "Drip").unwrap();
        game.run_until(100.0);
        game.edit(hero).activate(main).unwrap();
        assert_eq!(game.actor(hero).variable("then"), Some(game.value(hero, "Score") - ago));
    }
}
