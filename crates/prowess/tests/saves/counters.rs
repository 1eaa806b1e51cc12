//! Counters at their ends, which an edited save reaches without the wait.

use prowess::save::Save;
use prowess::*;
use serde_json::json;

use crate::files::{body_of, sealed};
use crate::support::Game;

const CONTENT: &str = r#"
tags = ["Mark", "Cue.Glow"]
clocks.Round.of = "world"
attribute_sets.Vitals.Health = 100
montages.Swing.length = 1

[effects]
Poison = { duration = 3, period = 1, execute_on_apply = false, modifiers = [{ attribute = "Health", value = -1 }] }
Heap = { duration = "infinite", stacking = { by = "target" } }
Doom = { clock = "Round", duration = 3 }

[abilities]
Slash.steps = [{ do = "play_montage", montage = "Swing" }]
Spare.steps = []

[ability_sets.Extra]
abilities = ["Spare"]
"#;

const HERO: ActorId = ActorId::from_bits(1).unwrap();
/// Just short of where 32 bits, and the whole numbers of an `f64`, run out.
const EDGES: [u64; 2] = [(1 << 32) - 2, (1 << 53) - 2];
const HANDLE_COUNTERS: [&str; 4] = [
    "/world/globals/last",
    "/actors/0/effects/last",
    "/actors/0/abilities/last_grant",
    "/actors/0/extras/last_set",
];

/// A hero with a tag, a cue and an ability, saved and loaded with each of `counters` at `value`.
#[track_caller]
fn aged(counters: &[&str], value: u64) -> Game {
    let mut game = Game::new(CONTENT);
    assert_eq!(game.spawn(), HERO);
    game.grant(HERO, "Slash");
    let (mark, glow, round) = (game.id("Mark"), game.id("Cue.Glow"), game.id("Round"));
    game.edit(HERO).add_tag(mark).unwrap();
    game.edit(HERO).add_cue(glow, &CueParams::default()).unwrap();
    game.world.sim().advance_clock(round).unwrap();
    let mut body = body_of(&game.world.save().unwrap());
    for counter in counters {
        *body.pointer_mut(counter).unwrap_or_else(|| panic!("no {counter}")) = json!(value);
    }
    let migration = game.world.load(&Save::from_bytes(&sealed(1, &body)).unwrap()).unwrap();
    assert_eq!(migration.losses(), []);
    game.world.clear_events();
    game
}

#[track_caller]
fn apply(game: &mut Game, effect: &str, stacks: u32) -> EffectHandle {
    let spec = Spec::new(game.id(effect)).with_stacks(stacks);
    match game.edit(HERO).apply(&spec).unwrap() {
        Applied::Lasting(handle) => handle,
        other => panic!("{other:?}"),
    }
}

fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.world.step());
    assert_eq!(game.world.events().faults(), []);
}

#[test]
fn timers_are_exact_across_the_32_bit_tick_and_after_a_century() {
    for tick in [(1 << 32) - 90, 100 * 365 * 24 * 3600 * 60] {
        let mut game = aged(&["/world/tick"], tick);
        apply(&mut game, "Poison", 1);
        for health in [100.0, 99.0, 98.0] {
            run(&mut game, 59);
            assert_eq!(game.value(HERO, "Health"), health);
            run(&mut game, 1);
            assert_eq!(game.value(HERO, "Health"), health - 1.0);
        }
        assert_eq!((game.world.tick(), game.actor(HERO).effects().count()), (tick + 180, 0));
        game.assert_saves_exactly();
    }
}

#[test]
fn a_save_of_a_world_older_than_207_years_is_refused() {
    const YEAR: u64 = 365 * 24 * 3600 * 60;
    let mut game = aged(&["/world/tick"], 207 * YEAR);
    let (mut body, before) = (body_of(&game.world.save().unwrap()), game.world.checksum());
    for tick in [208 * YEAR, u64::MAX] {
        body["world"]["tick"] = json!(tick);
        let loaded = game.world.load(&Save::from_bytes(&sealed(1, &body)).unwrap());
        assert!(matches!(loaded, Err(save::SaveError::Damaged)), "{loaded:?}");
        assert_eq!(game.world.checksum(), before);
    }
}

#[test]
fn actor_ids_are_not_used_again() {
    for edge in EDGES {
        let mut game = aged(&["/world/next_actor"], edge);
        for expected in edge..edge + 4 {
            let id = game.spawn();
            assert_eq!(id.to_bits(), expected);
            game.assert_saves_exactly();
            game.edit(id).despawn().unwrap();
        }
    }
}

#[test]
fn handles_and_summons_are_not_used_again() {
    let counters = [&HANDLE_COUNTERS[..], &["/actors/0/extras/unpredicted_summons"]].concat();
    for edge in EDGES {
        let (mut game, mut seen) = (aged(&counters, edge), Vec::new());
        let (set, spare): (_, AbilityId) = (game.id("Extra"), game.id("Spare"));
        for _ in 0..4 {
            let (effect, grant) = (apply(&mut game, "Poison", 1), game.grant(HERO, "Spare"));
            let global = game.world.sim().add_global(spare).unwrap();
            let mut hero = game.edit(HERO);
            let (set, summon) = (hero.grant_set(set).unwrap(), hero.summon().unwrap());
            hero.remove_effect(effect).unwrap();
            hero.revoke_set(set).unwrap();
            game.edit(summon).despawn().unwrap();
            game.world.sim().remove_global(global).unwrap();
            assert!(seen.iter().all(|&(a, b, c, d, e)| {
                a != effect && b != grant && c != set && d != summon && e != global
            }));
            seen.push((effect, grant, set, summon, global));
            game.assert_saves_exactly();
        }
    }
}

#[test]
fn a_save_whose_handles_are_about_to_wrap_is_refused() {
    for counter in HANDLE_COUNTERS {
        let mut game = aged(&[counter], 1 << 63);
        let mut body = body_of(&game.world.save().unwrap());
        *body.pointer_mut(counter).unwrap() = json!(u64::MAX - 1);
        let loaded = game.world.load(&Save::from_bytes(&sealed(1, &body)).unwrap());
        assert!(matches!(loaded, Err(save::SaveError::Damaged)), "{counter}: {loaded:?}");
    }
}

#[test]
fn a_step_waits_for_its_own_montage_as_the_number_of_the_play_wraps() {
    let counters = ["/actors/0/abilities/montage_plays", "/actors/0/abilities/grants/0/starts"];
    let mut game = aged(&counters, u64::from(u32::MAX - 1));
    let slash: AbilityId = game.id("Slash");
    for play in [u32::MAX, 0, 1] {
        game.edit(HERO).activate(slash).unwrap();
        assert_eq!(game.actor(HERO).montage().unwrap().play(), play);
        game.assert_saves_exactly();
        run(&mut game, 59);
        assert!(game.actor(HERO).is_active(slash));
        run(&mut game, 1);
        assert!(!game.actor(HERO).is_active(slash));
    }
}

#[test]
fn an_effect_counts_its_turns_across_the_32_bit_turn() {
    let mut game = aged(&["/actors/1/extras/clocks/turns/Round"], EDGES[0]);
    let (doom, round) = (apply(&mut game, "Doom", 1), game.id("Round"));
    for left in [Some(2), Some(1), None] {
        game.world.sim().advance_clock(round).unwrap();
        assert_eq!(game.actor(HERO).effect(doom).and_then(EffectRef::turns_left), left);
    }
    assert_eq!(game.world.view().turn(round), EDGES[0] + 3);
}

#[test]
fn random_numbers_go_on_past_the_end_of_a_stream() {
    let mut game = aged(&["/actors/0/random/drawn", "/actors/0/random/drawn_by_server"], !1);
    let draws = [(); 4].map(|()| game.edit(HERO).random().unwrap());
    for (at, draw) in draws.iter().enumerate() {
        assert!((0.0..1.0).contains(draw) && !draws[..at].contains(draw), "{draws:?}");
    }
}

#[test]
fn stacks_tags_and_cues_stop_at_the_greatest_count() {
    let counters = [
        "/actors/0/tags/Mark",
        "/actors/0/extras/loose_tags/Mark",
        "/actors/0/extras/cues/Cue.Glow/holders",
        "/actors/0/extras/cues/Cue.Glow/by_hand",
    ];
    let mut game = aged(&counters, u64::from(u32::MAX - 1));
    let (mark, glow, heap) = (game.id("Mark"), game.id("Cue.Glow"), game.id("Heap"));
    apply(&mut game, "Heap", u32::MAX - 1);
    for _ in 0..2 {
        apply(&mut game, "Heap", 1);
        game.edit(HERO).add_tag(mark).unwrap();
        game.edit(HERO).add_cue(glow, &CueParams::default()).unwrap();
        let hero = game.actor(HERO);
        assert_eq!([hero.stacks(heap), hero.tags().count(mark)], [u32::MAX; 2]);
    }
    game.edit(HERO).remove_cue(glow).unwrap();
    assert_eq!(Vec::from_iter(game.actor(HERO).lasting_cues()), [glow]);
    game.assert_saves_exactly();
}
