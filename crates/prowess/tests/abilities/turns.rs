//! Named clocks.

use prowess::*;

use crate::rig::{Rig, load_error};

const CLOCKS: &str = r#"
[clocks]
Turn = {}
Round = { of = "world" }
Bell = { of = "world", event = "Event.Ping" }

[effects.Poison]
clock = "Turn"
duration = 3
period = 1
execute_on_apply = false
modifiers = [{ attribute = "Health", value = -2 }]

[effects.Rain]
clock = "Round"
duration = 2
grant_tags = ["Is.Wet"]
"#;

impl Rig {
    fn with_clocks(more: &str) -> Self {
        Self::new(&format!("{CLOCKS}\n{more}"))
    }

    fn turns(&mut self, count: u32) {
        let clock = self.id("Turn");
        (0..count).for_each(|_| self.act().advance_clock(clock).unwrap());
        self.tick();
    }

    fn round(&mut self, clock: &str) {
        let clock = self.id(clock);
        self.world.step_twice(|sim| sim.advance_clock(clock)).unwrap().unwrap();
    }

    fn only_effect(&self) -> EffectRef<'_> {
        let [effect] = self.me().effects().collect::<Vec<_>>()[..] else {
            panic!("{:?}", self.me())
        };
        effect
    }
}

#[test]
fn an_effect_ticks_on_each_of_its_holders_turns_and_never_with_time() {
    let mut rig = Rig::with_clocks("");
    for actor in [rig.hero, rig.foe] {
        rig.affect(actor, "Poison");
    }
    assert_eq!(rig.until(4.0).own("Health"), 100.0);
    rig.turns(2);
    assert_eq!((rig.own("Health"), rig.only_effect().turns_left()), (96.0, Some(1)));
    rig.turns(2);
    assert_eq!((rig.own("Health"), rig.me().effects().count()), (94.0, 0));
    assert_eq!(rig.value(rig.foe, "Health"), 100.0);
    assert_eq!([rig.hero, rig.foe].map(|actor| rig.actor(actor).turn(rig.id("Turn"))), [4, 0]);
}

#[test]
fn a_turn_of_the_world_reaches_every_actor_and_no_other_clock() {
    let mut rig = Rig::with_clocks("");
    rig.affect(rig.hero, "Poison");
    rig.affect(rig.hero, "Rain");
    rig.round("Round");
    rig.affect(rig.foe, "Rain");
    rig.round("Round");
    assert_eq!((rig.holds("Is.Wet"), rig.has(rig.foe, "Is.Wet")), (false, true));
    assert_eq!(rig.only_effect().turns_left(), Some(3));
    let round = rig.id("Round");
    assert_eq!((rig.world.view().turn(round), rig.me().turn(round)), (2, 2));
    let last = rig.world.events().iter().rev().find_map(|event| match event.kind {
        EventKind::ClockAdvanced { clock, turn, .. } => Some((event.actor, clock, turn)),
        _ => None,
    });
    assert_eq!(last, Some((ActorId::WORLD, round, 2)));
    assert_eq!(rig.world.clone().checksum(), rig.world.checksum());
}

#[test]
fn readers_never_give_turns_as_seconds() {
    let mut rig = Rig::with_clocks("");
    rig.affect(rig.hero, "Poison");
    rig.turns(1);
    let held = rig.only_effect();
    assert_eq!([held.remaining(), held.duration(), held.next_tick_in()], [None; 3]);
    let turns = [held.turns_left(), held.duration_in_turns(), held.turns_to_next_tick()];
    assert_eq!((turns, held.clock()), ([Some(2), Some(3), Some(1)], Some(rig.id("Turn"))));
}

#[test]
fn a_call_for_the_wrong_kind_of_clock_is_refused() {
    let mut rig = Rig::with_clocks("");
    rig.affect(rig.hero, "Poison");
    rig.affect(rig.hero, "Wet");
    let [poison, wet] = [0, 1].map(|at| rig.me().effects().nth(at).unwrap().handle());
    let (turn, round, before) = (rig.id("Turn"), rig.id("Round"), rig.world.checksum());
    assert_eq!(rig.act().change_duration(poison, Time::from_seconds(1.0)), Err(Error::WrongClock));
    assert_eq!(rig.act().change_turns(wet, 1), Err(Error::WrongClock));
    assert_eq!(rig.act().advance_clock(round), Err(Error::WrongClock));
    assert_eq!(rig.world.sim().advance_clock(turn), Err(Error::WrongClock));
    assert_eq!(rig.world.checksum(), before);
}

#[test]
fn turns_can_be_given_added_and_taken_away() {
    let mut rig = Rig::with_clocks("");
    let spec = Spec::new(rig.id("Poison")).with_turns(5);
    let handle = rig.act().apply(&spec).unwrap().handle().unwrap();
    rig.act().change_turns(handle, 2).unwrap();
    assert_eq!(rig.only_effect().turns_left(), Some(7));
    rig.act().change_turns(handle, -7).unwrap();
    assert_eq!((rig.me().effects().count(), rig.own("Health")), (0, 100.0));
}

#[test]
fn a_part_of_a_turn_counts_as_a_whole_one() {
    let mut rig = Rig::with_clocks("[effects.Brief]\nclock = 'Turn'\nduration = 'Power / 8'");
    rig.affect(rig.hero, "Brief");
    assert_eq!(rig.only_effect().turns_left(), Some(2));
}

#[test]
fn stacks_extend_and_run_out_in_turns() {
    let mut rig = Rig::with_clocks(
        "[effects.Ward]\nclock = 'Turn'\nduration = 2\nstacking = { by = 'target', duration = 'extend', expire = 'one' }",
    );
    rig.affect(rig.hero, "Ward");
    rig.turns(1);
    rig.affect(rig.hero, "Ward");
    assert_eq!(rig.only_effect().turns_left(), Some(3));
    rig.turns(3);
    assert_eq!((rig.only_effect().stacks(), rig.only_effect().turns_left()), (1, Some(2)));
}

#[test]
fn charges_come_back_in_turns_and_an_heir_keeps_the_clock() {
    let mut rig = Rig::with_clocks(
        r#"
        [abilities.Parent]
        cooldown = { duration = 2, clock = "Turn" }
        steps = [{ do = "commit" }]
        [abilities.Main]
        extends = "Parent"
        cooldown = { charges = 2 }
        "#,
    );
    let main = rig.id("Main");
    rig.start("Main");
    rig.start("Main");
    assert_eq!(rig.until(3.0).attempt("Main"), Some(Reason::Cooldown));
    let left = |rig: &Rig| (rig.ability("Main").charges(), rig.ability("Main").cooldown_turns());
    assert_eq!(rig.ability("Main").cooldown_remaining(), Time::NEVER);
    rig.turns(3);
    assert_eq!(left(&rig), (Some(1), Some(1)));
    assert_eq!(rig.act().change_cooldown(main, Time::from_seconds(-1.0)), Err(Error::WrongClock));
    rig.act().change_cooldown_turns(main, -1).unwrap();
    assert_eq!(left(&rig), (Some(2), Some(0)));
}

#[test]
fn waits_timeouts_and_laps_count_turns() {
    let steps = r#"
        { do = "wait", turns = 4, clock = "Turn" }, @A,
        { do = "wait_event", tag = "Event.Pong", timeout = 1, clock = "Turn", on_timeout = [@B] },
        { do = "repeat", times = 2, every = 2, clock = "Turn", steps = [@C] }"#;
    let mut rig = Rig::with_clocks(&format!("[abilities.Main]\nsteps = [{steps}]"));
    rig.start("Main");
    rig.turns(1);
    assert_eq!(rig.ability("Main").runs().next().unwrap().progress(), Some(0.25));
    (0..7).for_each(|_| rig.turns(1));
    assert_eq!(rig.marks(), "A@0.03 B@0.04 C@0.04 C@0.06");
}

#[test]
fn a_turn_fires_ticks_then_expiries_then_waits_then_its_event_before_the_next_step() {
    let mut rig = Rig::with_clocks(
        r#"
        [effects.Toll]
        clock = "Bell"
        duration = 1
        period = 1
        execute_on_apply = false
        modifiers = [{ attribute = "Health", value = -1 }]
        grant_tags = ["Is.Busy"]
        [abilities.Waiter]
        steps = [{ do = "wait", turns = 1, clock = "Bell" }, @A[target.Health + 1000 * has(target, Is.Busy)]]
        [abilities.Listener]
        triggers = [{ event = "Event.Ping" }]
        steps = [@B[event.magnitude]]
        [abilities.Main]
        steps = [{ do = "advance_clock", clock = "Bell" }, @C]
        "#,
    );
    rig.affect(rig.foe, "Toll");
    rig.start("Waiter");
    rig.start("Main");
    assert_eq!(rig.marks(), "A=99@0 B=1@0 C@0");
}

#[test]
fn what_a_turn_applies_is_not_shortened_by_that_turn() {
    let mut rig =
        Rig::with_clocks("[effects.Seed]\nclock = 'Turn'\nduration = 1\non_expire = ['Poison']");
    rig.affect(rig.hero, "Seed");
    rig.turns(1);
    assert_eq!((rig.only_effect().turns_left(), rig.own("Health")), (Some(3), 100.0));
}

#[test]
fn turns_that_pass_inside_a_turn_give_no_tick_too_many() {
    let mut rig = Rig::with_clocks(
        r#"[abilities.Main]
        steps = [
          { do = "wait_attribute", attribute = "Health" },
          { do = "repeat", times = 5, steps = [{ do = "advance_clock", clock = "Turn" }] },
        ]"#,
    );
    rig.start("Main");
    rig.affect(rig.hero, "Poison");
    rig.turns(1);
    assert_eq!((rig.own("Health"), rig.me().turn(rig.id("Turn"))), (94.0, 6));
}

#[test]
fn a_step_passes_the_turns_of_its_targets() {
    let steps =
        "[abilities.Main]\nsteps = [{ do = 'advance_clock', clock = 'Turn', on = 'target' }]";
    let mut rig = Rig::with_clocks(steps);
    rig.affect(rig.foe, "Poison");
    rig.start("Main");
    assert_eq!((rig.value(rig.foe, "Health"), rig.me().turn(rig.id("Turn"))), (98.0, 0));
}

#[test]
fn turns_that_set_each_other_off_for_ever_are_cut() {
    let mut rig = Rig::with_clocks(
        "[abilities.Echo]\ninstancing = 'many'\ntriggers = [{ event = 'Event.Ping' }]\nsteps = [{ do = 'advance_clock', clock = 'Bell' }]",
    );
    rig.round("Bell");
    assert!(rig.take_faults().contains(&Fault::RunawayReactions));
    rig.tick();
}

#[test]
fn mistakes_with_clocks_are_load_errors() {
    let step = |step: &str| format!("[abilities.Main]\nsteps = [{{ {step} }}]");
    let cases = [
        ("[effects.X]\nclock = 'Trun'\nduration = 1".into(), "did you mean `Turn`?"),
        ("[effects.X]\nclock = 'Turn'".into(), "`clock` needs a `duration`"),
        ("[effects.X]\nclock = 'Turn'\nduration = 1.5".into(), "counts whole turns"),
        ("[clocks.world]".into(), "cannot name a clock"),
        (step("do = 'wait', turns = 2"), "`turns` needs a `clock`"),
        (step("do = 'wait', seconds = 2, clock = 'Turn'"), "write `turns`"),
        (step("do = 'wait', clock = 'Turn'"), "`turns` is missing"),
        (step("do = 'wait_press', clock = 'Turn'"), "`clock` needs a `timeout`"),
        (step("do = 'advance_clock', clock = 'Round', on = 'target'"), "this one is the world's"),
    ];
    for (toml, expected) in cases {
        let error = load_error(
            &format!("[clocks.Turn]\n[clocks.Round]\nof = 'world'\n{toml}"),
            &Registry::new(),
        );
        assert!(error.contains(expected), "{toml}: {error}");
    }
}
