//! No NaN or infinity gets into state or events, whichever way it is offered.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use prowess::save::{Lost, Save};
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::support::Game;

/// Each number that can be given is added, multiplied, divided by and waited for somewhere.
const CONTENT: &str = r#"
tags = ["Value", "Cue", "Hurt", "Empty"]
settings.time_scale = "Tempo"
clocks.Turn.of = "actor"
curves.Rise = { keys = [[0, 1], [2, 3]], interpolation = "cubic", before = "linear", after = "cycle_offset" }
montages.Swing = { length = 1, blend_out = 0.1 }
affixes.Runes.Wild = { attribute = "Power", min = "-Power", max = "Power" }

[attribute_sets.V]
Power = { base = 2, on_empty = "Empty" }
Most = { formula = "Power * Power" }
Life = { base = 3, max = "Most", regen = "Power" }
Tempo = 1
Damage = { meta = true, drains = ["Life", "Power"], event = "Hurt" }

[effects.Hit]
modifiers = [{ attribute = "Damage", value = "caller(Value, 1) * curve(Rise, level)" }]
cues = [{ tag = "Cue", magnitude = "Life", min_level = -1e308, max_level = 1e308 }]

[effects.Swap]
modifiers = [{ attribute = "Power", op = "override", value = "-level" }]
cues = [{ tag = "Cue", magnitude = "Power" }]

[effects.Boost]
duration = "abs(level)"
modifiers = [{ attribute = "Power", op = "compound", value = "level" }, { attribute = "Life", value = "source.Power" }]
stacking = { by = "target" }
affixes = "Runes"
cues = ["Cue"]

[effects.Drip]
clock = "Turn"
duration = "level"
period = 1
modifiers = [{ attribute = "Power", value = "snapshot(source.Power)" }]

[effects.Shield]
duration = 9
pool = "level"
reactions = [{ attribute = "Damage", scale = "level" }, { attribute = "Damage", absorb = true }]

[abilities.Cast]
instancing = "many"
triggers = [{ event = "Value" }]
cooldown = "level"
steps = [
  { do = "commit" },
  { do = "roll", into = "n", min = "-level", max = "level" },
  { do = "spawn", at = "target", lifetime = "level", ability_sets = ["Bolt"], attributes = { Power = "n" } },
  { do = "target", shape = "line", range = "level" },
  { do = "wait", seconds = "n + event.magnitude" },
]

[abilities.Fly]
activation = "spawn"
steps = [{ do = "fly", speed = "Power", gravity = 1e300 }]

[abilities.Hoard]
steps = [{ do = "test.hoard" }]

[ability_sets.Bolt]
attribute_sets = ["V"]
abilities = ["Fly"]
"#;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Own(Vec<Option<f64>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stick(f32);

impl MessageBody for Own {
    const NAME: &'static str = "test.own";
}

/// Squares its level on each tick.
struct Hoard;

impl Step for Hoard {
    type State = Option<f64>;

    fn run(&self, context: &mut StepContext<'_>, held: &mut Option<f64>) -> Result<Flow, Error> {
        let last = held.unwrap_or(context.run()?.level());
        *held = Some(last * last);
        Ok(Flow::WaitTick)
    }
}

fn game() -> (Game, ActorId) {
    let mut registry = Registry::new();
    registry.state::<Own>("test.own").input::<Stick>("test.stick");
    registry.step("test.hoard", |_| Some(Hoard));
    let mut game = Game::with(CONTENT, &registry, WorldOptions::new());
    let hero = game.spawn();
    game.edit(hero).set_position(Vec3::ONE).unwrap();
    (game, hero)
}

fn id<T: Named>(actor: &ActorMut<'_>, name: &str) -> T {
    actor.content().find(name).unwrap()
}

fn vector(number: f64) -> Vec3 {
    // A number that is finite as an `f64` stays so.
    Vec3::splat(if number.is_finite() {
        (number as f32).clamp(f32::MIN, f32::MAX)
    } else {
        number as f32
    })
}

fn apply(
    actor: &mut ActorMut<'_>,
    effect: &str,
    edit: impl FnOnce(Spec) -> Spec,
) -> Result<(), Error> {
    actor.apply(&edit(Spec::new(id(actor, effect)))).map(drop)
}

fn cast(actor: &mut ActorMut<'_>, ability: &str, level: f64, target: Target) -> Result<(), Error> {
    let handle = actor.grant(Grant::new(id(actor, ability)).with_level(level))?;
    actor.activate_on(handle, &[target]).map(drop)
}

fn edited<T: Default>(edit: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    edit(&mut value);
    value
}

fn hit(number: f64) -> EffectContext {
    edited(|it: &mut EffectContext| it.hit = Some(Hit::new(None, Vec3::ZERO, vector(number))))
}

type Door = fn(&mut ActorMut<'_>, f64) -> Result<(), Error>;

/// Every public way to give a world a float.
const DOORS: &[Door] = &[
    |a, x| a.set_base(id(a, "Power"), x),
    |a, x| a.set_base(id(a, "Tempo"), x),
    |a, x| a.modify(id(a, "Power"), Op::Add, x).map(drop),
    |a, x| a.modify(id(a, "Power"), Op::Override, x).map(drop),
    |a, x| a.modify(id(a, "Life"), Op::Divide, x).map(drop),
    |a, x| a.modify(id(a, "Damage"), Op::Add, x).map(drop),
    |a, x| a.grant_attributes_with(&[id(a, "V")], &[(id(a, "Life"), x)]),
    |a, x| apply(a, "Hit", |spec| spec.with_level(x)),
    |a, x| apply(a, "Swap", |spec| spec.with_level(x)),
    |a, x| apply(a, "Boost", |spec| spec.with_level(x)),
    |a, x| apply(a, "Drip", |spec| spec.with_level(x)),
    |a, x| apply(a, "Shield", |spec| spec.with_level(x)),
    |a, x| apply(a, "Shield", |spec| spec.with_context(hit(x))),
    |a, x| {
        apply(a, "Shield", |it| it.with_event(&edited(|it: &mut GameplayEvent| it.magnitude = x)))
    },
    |a, x| a.apply(&Spec::new(id(a, "Hit")).with_caller(id(a, "Value"), x)).map(drop),
    |a, x| {
        let added = AddedModifier::new(id(a, "Damage"), Op::Multiply, x);
        apply(a, "Shield", |spec| spec.with_modifiers([added]).with_stacks(u32::MAX))
    },
    |a, x| a.grant_modifiers(None, &[AddedModifier::new(id(a, "Power"), Op::Add, x)]).map(drop),
    |a, x| a.roll_affixes(id(a, "Runes"), 1, x).map(drop),
    |a, x| a.carry(&Spec::new(id(a, "Hit")).with_level(x)),
    |a, x| {
        let newest = a.read()?.effects().last().ok_or(Error::StaleHandle)?.handle();
        a.set_effect_level(newest, x)
    },
    |a, x| {
        let newest = a.read()?.abilities().last().ok_or(Error::StaleHandle)?.handle();
        a.set_ability_level(newest, x)
    },
    |a, x| cast(a, "Cast", x, a.id().into()),
    |a, x| cast(a, "Hoard", x, a.id().into()),
    |a, x| a.activate_on(id::<AbilityId>(a, "Cast"), &[Target::Point(vector(x))]).map(drop),
    |a, x| a.send_event(id(a, "Value"), &edited(|it: &mut GameplayEvent| it.magnitude = x)),
    |a, x| a.send_event(id(a, "Value"), &edited(|it: &mut GameplayEvent| it.context = hit(x))),
    |a, x| a.send_message(id(a, "Value"), &Own(vec![Some(x)])),
    |a, x| a.add_cue(id(a, "Cue"), &edited(|it: &mut CueParams| it.magnitude = x)),
    |a, x| a.add_cue(id(a, "Cue"), &edited(|it: &mut CueParams| it.location = Some(vector(x)))),
    |a, x| a.execute_cue(id(a, "Cue"), &edited(|it: &mut CueParams| it.level = x)),
    |a, x| a.play_montage(id(a, "Swing"), x),
    |a, x| a.set_time_scale(x),
    |a, x| a.set_position(vector(x)),
    |a, x| a.submit(Input::Aim(vector(x))),
    |a, x| a.submit(Input::ChooseAlso(Target::Hit(Hit::new(None, vector(x), Vec3::Y)))),
    |a, x| a.submit_typed(&Stick(vector(x).x)),
    |a, x| a.insert(Own(vec![None, Some(x)])),
];

/// Times are whole numbers, and saturate.
const TIME_DOORS: &[Door] = &[
    |a, x| apply(a, "Boost", |spec| spec.with_duration(Time::from_seconds(x))),
    |a, x| apply(a, "Drip", |spec| spec.with_duration(Time::from_seconds(x))),
    |a, x| a.change_cooldown(id(a, "Cast"), Time::from_seconds(x)),
    |a, x| {
        let newest = a.read()?.effects().last().ok_or(Error::StaleHandle)?.handle();
        a.change_duration(newest, Time::from_seconds(x))
    },
    |a, _| a.advance_clock(id(a, "Turn")),
];

const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
const EXTREME: [f64; 9] = [0.0, -1.0, 3.0, 5e-324, 1.3e10, 1e154, -1e300, f64::MAX, f64::MIN];

#[test]
fn a_number_that_is_not_finite_is_refused_and_changes_nothing() {
    let (mut game, hero) = game();
    apply(&mut game.edit(hero), "Shield", |spec| spec).unwrap();
    game.grant(hero, "Cast");
    let before = game.world.checksum();
    for (number, door) in DOORS.iter().enumerate() {
        for bad in NOT_FINITE {
            let result = door(&mut game.edit(hero), bad);
            assert!(
                matches!(result, Err(Error::NotFinite | Error::BadMontageRate)),
                "{number}: {result:?}"
            );
            assert_eq!(game.world.checksum(), before, "{number}");
        }
    }
}

#[test]
fn a_registered_step_cannot_remember_infinity() {
    let (mut game, hero) = game();
    cast(&mut game.edit(hero), "Hoard", 1e100, hero.into()).unwrap();
    game.world.step();
    let [report] = game.world.events().faults() else { panic!() };
    assert_eq!(report.fault, Fault::AbilityNotFinite(game.id("Hoard")));
}

#[test]
fn a_value_that_was_spoilt_in_place_is_not_read_back() {
    let (mut game, hero) = game();
    game.edit(hero).insert(Own(Vec::new())).unwrap();
    game.edit(hero).get_mut::<Own>().unwrap().0.push(Some(f64::INFINITY));
    let snapshot = Snapshot::from_bytes(&game.world.snapshot().to_bytes(), game.world.content());
    assert_eq!(snapshot, Err(SnapshotError::Damaged));

    let save = Save::from_bytes(&game.world.save().unwrap().to_bytes()).unwrap();
    let migration = game.world.load(&save).unwrap();
    assert!(matches!(migration.losses(), [loss] if matches!(loss.what, Lost::Value { .. })));
    assert_eq!(game.actor(hero).get::<Own>(), None);
}

#[test]
fn a_timeline_gives_a_huge_number_with_an_exponent() {
    let toml = "attribute_sets.V.X = 1
        effects.Grow.modifiers = [{ attribute = 'X', op = 'override', value = 1e300 }]
        scenario.actors.a.attribute_sets = ['V']
        scenario.timeline = [{ at = 0, do = 'apply', actor = 'a', effect = 'Grow' }]";
    let report = scenario::Scenario::from_toml(toml).unwrap().run().to_string();
    assert!(report.contains("1e300") && !report.contains("00000"), "{report}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn hostile_numbers_leave_state_and_events_finite(
        calls in prop::collection::vec(
            (0..DOORS.len() + TIME_DOORS.len(), select([&NOT_FINITE[..], &EXTREME, &EXTREME].concat())),
            1..40,
        ),
    ) {
        let (mut game, hero) = game();
        for (door, number) in calls {
            let _may_be_refused = [DOORS, TIME_DOORS].concat()[door](&mut game.edit(hero), number);
            game.world.step();
            let shown = format!("{:?} {:?}", game.world.snapshot(), game.world.events());
            let mut words = shown.split(|c: char| !c.is_alphabetic());
            prop_assert!(!words.any(|word| word == "NaN" || word == "inf"), "{shown}");
            game.world.clear_events();
        }
        prop_assert_eq!(game.world.step_twice(|_| ()), Ok(()));
        game.assert_saves_exactly();
    }
}
