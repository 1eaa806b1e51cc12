//! Changing the content under a running world.

use prowess::save::Lost;
use prowess::*;

use crate::campaign::*;

#[test]
fn only_the_runs_whose_steps_changed_are_cancelled_and_reported() {
    let mut game = mid_cast();
    let migration = game.world.reload(content(&[("seconds = 1", "seconds = 2")], "")).unwrap();
    let report = Vec::from_iter(migration.losses().iter().map(ToString::to_string));
    assert_eq!(report, ["actor #1: cancelled `Fireball`, which changed while it ran"]);
    let ended = game.world.events().iter().filter_map(|event| match event.kind {
        EventKind::AbilityEnded { ability, ending, .. } => Some((ability, ending)),
        _ => None,
    });
    assert_eq!(Vec::from_iter(ended), [(game.id("Fireball"), Ending::Cancelled)]);
    assert!(!game.has(HERO, "State.Casting") && game.held(FOE, "Exposed").is_none());
    assert!(game.is_running(HERO, "Slash") && game.is_running(HERO, "Count"));
    game.run_until(3.0);
    assert_eq!(game.value(FOE, "Health"), 100.0);
}

#[test]
fn a_new_cost_or_cooldown_does_not_disturb_a_run() {
    let mut game = mid_cast();
    let patch =
        content(&[("{ Mana = 10 }", "{ Mana = 45 }"), ("cooldown = 4", "cooldown = 9")], "");
    assert_eq!(game.world.reload(patch).unwrap().losses(), []);
    game.assert_plays_out([HERO, FOE]);
}

#[test]
fn a_changed_montage_stops_with_the_run_that_waits_for_it() {
    let mut game = mid_cast();
    let migration = game.world.reload(content(&[("length = 2", "length = 3")], "")).unwrap();
    assert_eq!(lost(&migration), [Lost::Run("Slash".into()), Lost::Montage("Swing".into())]);
    assert!(!game.is_running(HERO, "Slash"));
}

#[test]
fn a_changed_passive_starts_again() {
    let passive = |power| {
        format!("[abilities.Passive]\nactivation = 'spawn'
        steps = [{{ do = 'apply', effect = 'Might', until_end = true }}, {{ do = 'wait', seconds = {power} }}]")
    };
    let mut game = patched(&[], &passive(5));
    let hero = game.spawn();
    game.grant(hero, "Passive");
    game.run_until(4.0);
    game.world.reload(content(&[], &passive(6))).unwrap();
    game.run_until(9.9);
    assert_eq!((game.is_running(hero, "Passive"), game.value(hero, "Power")), (true, 15.0));
}

#[test]
fn actors_keep_their_handles_and_roles_and_are_not_spawned_again() {
    let mut game = mid_cast();
    let might = game.held(HERO, "Might").unwrap().handle();
    game.world.set_role(FOE, Role::Remote).unwrap();
    game.world.reload(content(&[], "[effects.A]")).unwrap();
    let kinds = Vec::from_iter(game.world.events().iter().map(|event| event.kind));
    assert!(matches!(*kinds, [EventKind::Cue { kind: CueKind::Present, .. }]), "{kinds:?}");
    assert_eq!(game.actor(FOE).role(), Role::Remote);
    game.edit(HERO).remove_effect(might).unwrap();
    assert_eq!(game.value(HERO, "Power"), 10.0);
}

#[test]
fn a_cancelled_run_ends_as_it_is_now_written() {
    let mut game = mid_cast();
    let on_end = "cooldown = 4\non_end = [{ do = 'apply', effect = 'Scorch' }]";
    game.world.reload(content(&[("cooldown = 4", on_end)], "")).unwrap();
    assert_eq!(game.value(HERO, "Health"), 98.0 - 15.0 * 2.0);
}

#[test]
fn an_effect_exchanges_the_abilities_that_it_grants() {
    let mut game = mid_cast();
    for (granted, other) in [("Roar", "Leap"), ("Leap", "Roar")] {
        let grants = format!("duration = 10\ngrant_abilities = ['{granted}']");
        let patch = content(&[("duration = 10", &grants)], "[abilities.Roar]\n[abilities.Leap]");
        game.world.reload(patch).unwrap();
        let has = |name| game.actor(HERO).ability(game.id::<AbilityId>(name)).is_some();
        assert_eq!([granted, other].map(has), [true, false]);
    }
}

#[test]
fn a_cooldown_that_was_removed_is_dropped() {
    let mut game = mid_cast();
    let migration = game.world.reload(content(&[("cooldown = 4", "")], "")).unwrap();
    assert_eq!(lost(&migration), [Lost::Cooldown("Fireball".into())]);
    game.run_until(1.0);
    let fireball = game.actor(HERO).ability(game.id::<AbilityId>("Fireball")).unwrap();
    assert_eq!(fireball.can_activate(), Ok(()));
}

#[test]
fn an_effect_that_loses_its_period_stops_ticking_even_if_its_new_duration_fails() {
    let content = |keys| Content::from_toml(&format!("effects.Burn = {{ {keys} }}")).unwrap();
    let mut world = World::new(content("duration = 2, period = 1"));
    let burn = Spec::new(world.content().find("Burn").unwrap());
    world.spawn().apply(&burn).unwrap();
    world.reload(content("duration = 'level - 1'")).unwrap();
    world.clear_events();
    (0..180).for_each(|_| world.step());
    let events = Vec::from_iter(world.events().iter().map(|event| event.kind));
    assert!(matches!(events[..], [EventKind::EffectRemoved { .. }]), "{events:?}");
}
