//! Saves from the middle of things, loaded under the same content and under patches.

use prowess::save::Save;
use prowess::*;

use crate::rig::{builder, play};
use crate::support::Game;

const BUSY: &str = include_str!("busy.toml");
const START: &str = "0 ann grant Main input='Input.A'; 0 ann apply Gem; 0 ann activate Main";

fn load(game: &Game, content: &str) -> (Game, usize) {
    let mut world = World::new(builder(content).build().unwrap());
    let save = Save::from_bytes(&game.world.save().unwrap().to_bytes()).unwrap();
    let losses = world.load(&save).unwrap().losses().len();
    (Game { world }, losses)
}

/// What is to be seen of each actor once all has ended.
fn outcome(mut game: Game) -> Vec<(f64, Option<f64>, Option<Vec3>)> {
    game.run_until(3.0);
    assert_eq!(game.world.events().faults(), []);
    game.world
        .actors()
        .map(|it| (game.value(it.id(), "Health"), it.variable("n"), it.position()))
        .collect()
}

#[test]
fn a_save_from_any_tick_goes_on_alike_even_among_new_definitions() {
    let patch = format!(
        "tags = ['A']\nvariables.aaa = 'number'\nconstants.aab = 1\nattribute_sets.A.Aa = 1
         {BUSY}\n[abilities.Aa]\nparams.aac = 1\nsteps = [{{ do = 'set', variable = 'aaa', value = 'past(Mana, 1)' }}]
         [effects.Aa]\nduration = 1\nhandlers = [{{ on = 'cast', cooldown = 1, steps = [] }}]"
    );
    let (mut game, _) = play(BUSY, START);
    let expected = outcome(Game { world: game.world.clone() });
    assert!(expected[..3].iter().all(|actor| actor.0 < 100.0));
    for tick in 0..16 {
        for content in [BUSY, &patch] {
            let (loaded, losses) = load(&game, content);
            assert_eq!((losses, &outcome(loaded)), (0, &expected), "tick {tick}");
        }
        game.world.step();
    }
}

#[test]
fn a_queued_press_survives_a_reload_but_a_load_ends_all_input() {
    let (mut game, [ann, ..]) = play(BUSY, &format!("{START}; 0.5 ann press Input.A; 0.6 ann n 0"));
    let (mut loaded, _) = load(&game, BUSY);
    game.world.reload(builder(&format!("{BUSY}\n[abilities.Aa]")).build().unwrap()).unwrap();
    let is_running = [&mut game, &mut loaded].map(|game| {
        game.run_until(1.2);
        game.actor(ann).ability(game.id::<AbilityId>("Main")).unwrap().runs().count()
    });
    assert_eq!(is_running, [1, 0]);
}

#[test]
fn a_run_goes_on_with_a_retuned_parameter() {
    let content = "abilities.Main = { params.amount = 1, steps = [{ do = 'wait', seconds = 1 }, { do = 'apply', effect = 'Harm' }] }";
    let (game, _) = play(content, "0 ann activate Main");
    let (loaded, losses) = load(&game, &content.replace("amount = 1", "amount = 7"));
    assert_eq!((losses, outcome(loaded)[0].0), (0, 93.0));
}

#[test]
fn a_variable_whose_type_has_changed_starts_again() {
    let kinds = [
        ("number", "7", "0"),
        ("actors", "self", "self - self"),
        ("points", "point(1, 2, 3)", "filter(point(0, 0, 0), 0)"),
        ("abilities", "Zap", "Zap - Zap"),
        ("effects", "effects(self)", "effects(self, Stun)"),
    ];
    let content = |(kind, value, blank): (&str, &str, &str)| {
        let measure =
            |name| if kind == "number" { format!("({name})") } else { format!("count({name})") };
        format!(
            "variables.mine = '{kind}'
             effects.Keep = {{ duration = 9, variables.its = '{blank}', handlers = [
               {{ on = 'apply', steps = [{{ do = 'set', variable = 'its', value = '{value}' }}, {{ do = 'set', variable = 'mine', value = '{value}' }}] }},
               {{ on = 'event', tag = 'Ping', steps = [{{ do = 'set', variable = 'n', value = '100 + 10 * {} + {}' }}] }},
             ] }}", measure("mine"), measure("its"))
    };
    let mut wrong = Vec::new();
    for old in kinds {
        let (game, [ann, ..]) = play(&content(old), "0 ann apply Keep");
        // Actors and points can be kept in each other's variables.
        for new in kinds.into_iter().filter(|&new| {
            new != old && ![old.0, new.0].iter().all(|it| ["actors", "points"].contains(it))
        }) {
            let (mut loaded, _) = load(&game, &content(new));
            let ping = loaded.id("Ping");
            loaded.edit(ann).send_event(ping, &GameplayEvent::default()).unwrap();
            let found = (loaded.actor(ann).variable("n"), loaded.world.events().faults().len());
            wrong.extend((found != (Some(100.0), 0)).then_some((old.0, new.0, found)));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn chosen_actors_go_on_alike_under_new_ids_and_a_later_clock() {
    let (mut game, [ann, ..]) = play(BUSY, START);
    let expected = outcome(Game { world: game.world.clone() });
    for tick in 0..16 {
        let mut other =
            Game { world: World::with_options(game.world.content().clone(), game.world.options()) };
        let stranger = other.spawn();
        other.run_until(0.7);
        other.edit(stranger).despawn().unwrap();
        let save = game.world.save_actors(game.world.actors().map(ActorRef::id)).unwrap();
        assert_ne!(other.world.load_actors(&save).unwrap().actor(ann), Some(ann));
        assert_eq!(outcome(other), expected, "tick {tick}");
        game.world.step();
    }
}
