//! Whole worlds, loaded under the same content and under changed content.

use prowess::save::Lost;
use prowess::*;

use crate::campaign::*;

const MIGHT: &str = "[effects.Might]\nduration = 10\n";

#[test]
fn a_save_made_mid_cast_continues_identically() {
    let (mut original, (mut loaded, losses)) = (mid_cast(), opened(&[], ""));
    assert_eq!(losses, []);
    for _ in 0..110 {
        for game in [&mut original, &mut loaded] {
            game.world.clear_events();
            game.edit(HERO).random().unwrap();
            game.world.step();
        }
        assert_eq!(loaded.world.checksum(), original.world.checksum());
        assert_eq!(loaded.world.events(), original.world.events());
    }
    assert_eq!(loaded.spawn(), original.spawn());
}

#[test]
fn loading_reports_the_old_actors_as_gone_and_the_new_with_their_cues() {
    let mut game = patched(&[], "");
    let old = game.spawn();
    game.world.load(&saved()).unwrap();
    let events = game.world.events();
    let of = |kind| Vec::from_iter(events.iter().filter(|it| it.kind == kind).map(|it| it.actor));
    let wolf = game.actor(HERO).summons().next().unwrap().id();
    assert_eq!(
        [of(EventKind::Despawned), of(EventKind::Spawned)],
        [vec![old], vec![HERO, FOE, wolf]]
    );
    assert_eq!(Vec::from_iter(events.cues().iter().map(|cue| cue.tag)), [game.id("Cue.Glow")]);
}

#[test]
fn new_definitions_that_move_every_id_change_nothing() {
    let more = "[clocks.A]\n[attribute_sets.A]\nAa = 1\n[effects.A]\n[abilities.A]\ncooldown = 1
        [ability_sets.A]\n[montages.A]\nlength = 1\n[game.loot.A]
        [affixes.A]\nA = { attribute = 'Aa', min = 1, max = 2 }";
    let (mut game, losses) =
        opened(&[("tags = [\"State.Mighty\", ", "tags = ['A', 'State.Mighty', ")], more);
    assert_ne!(game.id::<EffectId>("Might"), mid_cast().id("Might"));
    assert_eq!(losses, []);
    game.assert_plays_out([HERO, FOE]);
}

#[test]
fn reordering_definitions_and_keys_changes_nothing() {
    let edits = [
        ("Mana = 50\nPower = 10", "Power = 10\nMana = 50"),
        ("[abilities.Count]\nsteps = [{ do = \"game.count\" }]", ""),
        ("{ do = \"wait\", seconds = 1 }", "{ seconds = 1.0, do = 'wait' }"),
    ];
    let (mut game, losses) = opened(&edits, "[abilities.Count]\nsteps = [{ do = 'game.count' }]");
    assert_eq!(losses, []);
    game.assert_plays_out([HERO, FOE]);
}

#[test]
fn every_kind_of_name_follows_its_redirect() {
    let renames = [
        ("tags", "State.Casting"),
        ("tags", "State.Chosen"),
        ("clocks", "Round"),
        ("attribute_sets", "Vitals"),
        ("attributes", "Power"),
        ("attributes", "Mana"),
        ("affix_tables", "Runes"),
        ("effects", "Might"),
        ("effects", "Rally"),
        ("effects", "Scorch"),
        ("abilities", "Fireball"),
        ("abilities", "Slash"),
        ("montages", "Swing"),
        ("game.loot", "Gem"),
    ];
    let names = renames.map(|(_, old)| format!("Z{old}"));
    let mut edits =
        Vec::from_iter(renames.iter().zip(&names).map(|((_, old), new)| (*old, &**new)));
    edits.extend([("Event.ZSwing", "Event.Swing"), ("State.ZMighty", "State.Mighty")]);
    let redirects = renames.map(|(kind, old)| format!("{kind}.'{old}' = 'Z{old}'\n")).concat();
    let (mut game, losses) = opened(&edits, &format!("[redirects]\n{redirects}"));
    assert_eq!(losses, []);
    assert_eq!(game.world.view().turn(game.id("ZRound")), 1);
    game.assert_plays_out([HERO, FOE]);
}

#[test]
fn a_bad_redirect_is_a_load_error() {
    for (redirects, words) in [
        ("effects.Old = 'Mihgt'", "unknown name `Mihgt`"),
        ("effects.Might = 'Poison'", "still defined"),
        ("effects = { A = 'B', B = 'A' }", "cycle"),
        ("efects.Old = 'Might'", "unknown key `efects`"),
        ("effects.Old = 3", "a name in quotes"),
    ] {
        let toml = text(&[], &format!("[redirects]\n{redirects}"));
        let built = Content::builder().register(&rules()).load_str("test.toml", &toml).build();
        let error = built.map(drop).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn retuned_modifiers_are_worked_out_again_while_bases_and_remaining_times_stay() {
    let edits = [
        ("value = 5", "value = 20"),
        ("Power = 10", "Power = 1"),
        ("duration = 10", "duration = 2"),
    ];
    let (mut game, losses) = opened(&edits, "");
    assert_eq!((losses, game.value(HERO, "Power")), (vec![], 10.0 + 20.0));
    assert_eq!(game.held(HERO, "Might").unwrap().remaining(), Some(seconds(9.5)));
    game.run_until(1.0);
    assert_eq!(game.value(FOE, "Health"), 100.0 - (30.0 * 2.0 - 12.0));
}

#[test]
fn a_retuned_formula_uses_what_was_captured_before_the_save() {
    let (mut game, _) = opened(&[("Power) / 5", "Power) / 2")], "");
    game.edit(FOE).despawn().unwrap();
    game.run_until(1.0);
    assert_eq!(game.value(HERO, "Health"), 98.0 - 10.0 / 2.0);
}

#[test]
fn rolled_values_and_pools_are_kept_when_their_definitions_are_retuned() {
    let (game, _) =
        opened(&[("min = 7, max = 7", "min = 1, max = 2"), ("pool = 12", "pool = 99")], "");
    assert_eq!(game.value(HERO, "Luck"), 7.0);
    assert_eq!(game.held(FOE, "Barrier").unwrap().pool(), Some(12.0));
}

#[test]
fn a_new_attribute_gets_its_first_value_and_a_new_bound_clamps() {
    let (game, _) = opened(&[("Mana = 50", "Mana = { base = 50, max = 30 }\nRage = 8")], "");
    assert_eq!([game.value(HERO, "Rage"), game.value(HERO, "Mana")], [8.0, 30.0]);
}

#[test]
fn a_deleted_effect_takes_its_modifiers_tags_and_cues_with_it() {
    let (game, losses) = opened(&[("effects.Might", "effects.Other")], "");
    assert_eq!(losses, [unknown("effect", "Might")]);
    assert_eq!((game.value(HERO, "Power"), game.has(HERO, "State.Mighty")), (10.0, false));
    assert_eq!(game.actor(HERO).lasting_cues().count(), 0);
}

#[test]
fn an_effect_that_has_become_instant_is_dropped_without_running() {
    let (game, losses) =
        opened(&[(MIGHT, "[effects.Might]\n"), ("grant_tags = [\"State.Mighty\"]", "")], "");
    assert_eq!((losses, game.value(HERO, "Power")), (vec![Lost::Effect("Might".into())], 10.0));
}

#[test]
fn a_deleted_ability_gives_back_what_its_run_held() {
    let (game, losses) = opened(&[("Fireball", "Frostbolt")], "");
    // The hero had it, and the effect on the foe named it as its origin.
    assert_eq!(losses, [unknown("ability", "Fireball"), unknown("ability", "Fireball")]);
    assert!(!game.has(HERO, "State.Casting") && game.held(FOE, "Exposed").is_none());
}

#[test]
fn a_timer_that_changes_between_seconds_and_turns_starts_again() {
    let in_turns = format!("{MIGHT}clock = 'Round'\n");
    let (game, _) = opened(&[("clock = \"Round\"\n", ""), (MIGHT, &in_turns)], "");
    assert_eq!(game.held(HERO, "Doom").unwrap().remaining(), Some(seconds(3.0)));
    assert_eq!(game.held(HERO, "Might").unwrap().turns_left(), Some(10));
}

#[test]
fn a_cooldown_that_now_counts_turns_starts_again() {
    let (game, _) = opened(&[("cooldown = 4", "cooldown = { duration = 3, clock = 'Round' }")], "");
    let fireball = game.actor(HERO).ability(game.id::<AbilityId>("Fireball")).unwrap();
    assert_eq!(fireball.cooldown_turns(), Some(3));
}

#[test]
fn a_timer_that_moves_to_the_worlds_clock_keeps_what_it_had_left() {
    let (mut game, _) = opened(&[("duration = 20", "duration = 20\nclock = 'world'")], "");
    game.run_until(0.6);
    assert_eq!(game.held(FOE, "Barrier").unwrap().remaining(), Some(seconds(19.65)));
}

#[test]
fn an_attribute_that_now_scales_time_takes_effect_at_once() {
    let (game, _) = opened(&[], "[settings]\ntime_scale = 'Armor'");
    assert_eq!(game.actor(HERO).time_scale(), 3.0);
}

#[test]
fn an_aura_that_gives_something_else_takes_back_what_it_gave() {
    let more =
        "[effects.Dread]\nduration = 'infinite'\nmodifiers = [{ attribute = 'Armor', value = -1 }]";
    let (mut game, _) = opened(&[("effect = \"Rally\"", "effect = 'Dread'")], more);
    assert_eq!(game.value(HERO, "Armor"), 0.0);
    game.world.step();
    assert_eq!(game.value(HERO, "Armor"), -1.0);
}

#[test]
fn a_save_opens_under_content_that_has_none_of_its_names() {
    let mut world = World::new(Content::from_toml("").unwrap());
    assert!(lost(&world.load(&saved()).unwrap()).contains(&unknown("attribute", "Health")));
    (0..100).for_each(|_| world.step());
    let hero = world.actor(HERO).unwrap();
    assert_eq!(
        [hero.attributes().count(), hero.effects().count(), hero.abilities().count()],
        [0; 3]
    );
    assert_eq!(world.events().faults(), []);
}
