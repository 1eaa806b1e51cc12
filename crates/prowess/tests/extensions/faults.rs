//! What a log is told of a fault, and how often.

use prowess::*;

use crate::support::Game;

const NO: Error = Error::Rule("no");

struct Broken;

impl Execution for Broken {
    fn execute(&self, _: &mut ExecutionContext<'_>) -> Result<(), Error> {
        Err(NO)
    }
}

impl AttributeHook for Broken {
    fn after_execute(&self, _: &mut ActorMut<'_>, _: &Change<'_>) -> Result<(), Error> {
        Err(NO)
    }
}

fn descriptions(game: &mut Game) -> Vec<String> {
    let faults = game.world.events().faults().iter();
    let descriptions = faults.map(|report| report.describe(game.world.content())).collect();
    game.world.clear_events();
    descriptions
}

#[test]
fn a_failed_rule_is_named_by_the_definition_that_uses_it() {
    let mut registry = Registry::new();
    registry
        .execution("test.execution", |_| Some(Broken))
        .attribute_hook("test.hook", |_| Some(Broken));
    registry.system("test.weather", Phase::Update, |_| Some(|_: &mut Sim<'_>| Err(NO)));
    let content = "
        attribute_sets.Body.Heat = { base = 0, hooks = ['test.hook'] }
        effects.Smite.execution = 'test.execution'
        effects.Warm.modifiers = [{ attribute = 'Heat', value = 1 }]";
    let mut game = Game::with(content, &registry, WorldOptions::new());
    let hero = game.spawn();
    for name in ["Smite", "Warm"] {
        let spec = Spec::new(game.id(name));
        game.edit(hero).apply(&spec).unwrap();
    }
    game.world.step();
    let expected = ["Smite", "Heat", "test.weather"]
        .map(|name| format!("a fault in {name}: a registered rule failed: no"));
    assert_eq!(descriptions(&mut game), expected);
}

#[test]
fn a_runaway_chain_and_a_missing_value_are_named() {
    let mut game = Game::new(
        "tags = ['Data.Heat']
        attribute_sets.Body.Heat = 0
        effects.Echo = { chance = 'Heat < 1', on_apply = ['Echo'] }
        effects.Warm.modifiers = [{ attribute = 'Heat', value = 'caller(Data.Heat)' }]
        effects.Stove.on_apply = ['Warm']",
    );
    let hero = game.spawn();
    for name in ["Echo", "Stove"] {
        let spec = Spec::new(game.id(name));
        game.edit(hero).apply(&spec).unwrap();
    }
    let [echo, warm] = &descriptions(&mut game)[..] else { panic!("two faults are expected") };
    assert_eq!(echo, "a fault in Echo: reactions kept causing further reactions");
    assert!(warm.starts_with("a fault in Warm: ") && warm.ends_with("(Data.Heat)"), "{warm}");
}

#[test]
fn a_limiter_admits_each_definitions_fault_once_in_ten_seconds_and_counts_the_rest() {
    let mut game = Game::new(
        "attribute_sets.Body.Heat = 0
        effects.First.duration = 60
        effects.First.period = 1
        effects.First.modifiers = [{ attribute = 'Heat', value = '1 / Heat' }]
        effects.Second.extends = 'First'",
    );
    for actor in [game.spawn(), game.spawn()] {
        for name in ["First", "Second"] {
            let spec = Spec::new(game.id(name));
            game.edit(actor).apply(&spec).unwrap();
        }
    }
    game.run_until(15.0);
    let (mut limiter, content) = (FaultLimiter::default(), game.world.content());
    let admitted = game.world.events().faults().iter().filter_map(|report| {
        let skipped = limiter.admit(report)?;
        Some(format!("{} {} {skipped}", report.time.seconds(), report.culprit(content)?))
    });
    // Two actors for ten seconds make 20 faults, of which the first was admitted.
    assert_eq!(
        Vec::from_iter(admitted),
        ["0 First 0", "0 Second 0", "10 First 19", "10 Second 19"]
    );
}
