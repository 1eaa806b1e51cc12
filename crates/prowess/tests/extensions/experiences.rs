use prowess::experience::{self, Addition, Experience, LoadStep, Loader, Machine, Priority};
use prowess::*;

use crate::support::Game;

const RACE: &str = "
    tags = ['Actor.Player.Bot', 'Actor.Match', 'Part.Engine', 'Part.Mirror']
    abilities.Boost.steps = [{ do = 'wait', seconds = 1 }]
    ability_sets.Driving.abilities = ['Boost']
    [prowess.experiences.Race]
    features = ['Cars']
    action_sets = ['Common']
    actions = [{ to = 'Actor.Player', ability_set = 'Driving' }]
    [prowess.action_sets.Common]
    features = ['Roads', 'Cars']
    actions = [
      { to = 'Actor.Player', on = 'server', component = 'Part.Engine' },
      { to = 'Actor.Player', on = 'client', component = 'Part.Mirror' },
      { to = 'Actor.Match', widget = 'Laps' },
    ]";

fn registry() -> Registry {
    let mut registry = Registry::new();
    experience::register(&mut registry);
    registry
}

fn race() -> (Game, Def<Experience>) {
    let game = Game::with(RACE, &registry(), WorldOptions::new());
    let race = game.id("Race");
    (game, race)
}

#[test]
fn each_machine_gets_its_own_additions_and_a_host_gets_all() {
    let (game, race) = race();
    let (content, bot) = (game.world.content(), game.id("Actor.Player.Bot"));
    let on = |machine| Vec::from_iter(content.get(race).unwrap().additions(content, bot, machine));
    let [engine, mirror] = ["Part.Engine", "Part.Mirror"].map(|t| Addition::Component(game.id(t)));
    let driving = Addition::AbilitySet(game.id("Driving"));
    assert_eq!(on(Machine::Server), [&driving, &engine]);
    assert_eq!(on(Machine::Client), [&driving, &mirror]);
    assert_eq!(on(Machine::Both), [&driving, &engine, &mirror]);
}

#[test]
fn withdrawing_takes_back_exactly_what_was_applied_however_often_that_was() {
    let (mut game, race) = race();
    let (actor, kind) = (game.spawn(), game.id("Actor.Player"));
    game.grant(actor, "Boost");
    let seen = |game: &Game| (game.actor(actor).abilities().count(), game.has(actor, "Part"));
    (0..2).for_each(|_| experience::apply(&mut game.edit(actor), race, kind).unwrap());
    assert_eq!(seen(&game), (2, true));
    (0..2).for_each(|_| experience::withdraw(&mut game.edit(actor)).unwrap());
    assert_eq!(seen(&game), (1, false));
}

#[test]
fn loading_goes_through_assets_features_actions_and_listeners_by_priority() {
    let (game, race) = race();
    let (mut loader, mut log) = (Loader::<Vec<String>>::new(), Vec::new());
    for (priority, name) in [
        (Priority::Low, "bots"),
        (Priority::Normal, "pawns"),
        (Priority::High, "teams"),
        (Priority::Normal, "hud"),
    ] {
        loader.when_loaded(&mut log, priority, move |log, _| log.push(name.into()));
    }
    let perform = |log: &mut Vec<String>, step: LoadStep<'_>| match step {
        LoadStep::Assets(_) => log.push("assets".into()),
        LoadStep::Feature(name) => log.push(name.into()),
        _ => log.push("action".into()),
    };
    loader.load(&mut log, game.world.content(), race, perform).unwrap();
    loader.when_loaded(&mut log, Priority::High, |log, _| log.push("late".into()));
    assert_eq!(
        log.join(" "),
        "assets Cars Roads action action action action teams pawns hud bots late"
    );
}

#[test]
fn an_action_must_add_exactly_one_thing() {
    for keys in ["", ", widget = 'Map', component = 'A'"] {
        let toml =
            format!("tags = ['A']\nprowess.action_sets.Bad.actions = [{{ to = 'A'{keys} }}]");
        let built = Content::builder().register(&registry()).load_str("test.toml", &toml).build();
        assert!(built.unwrap_err().to_string().contains("an action needs one of"));
    }
}
