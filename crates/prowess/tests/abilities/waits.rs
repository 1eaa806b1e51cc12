//! Each thing that a step can wait for.

use prowess::*;

use crate::rig::Rig;

/// Marks each time that the wait is met, with its result.
fn watching(wait: &str, more: &str) -> Rig {
    let steps = format!("{{ do = 'loop', steps = [{{ {wait}, into = 'x' }}, @A[x]] }}");
    Rig::running_with(&steps, more)
}

#[test]
fn waits_resume_at_their_exact_time_between_ticks() {
    let mut rig = Rig::running(
        "{ do = 'wait', seconds = 0.003 }, @A, { do = 'wait', seconds = 0.004 }, @B,
         { do = 'wait', seconds = 0 }, @C, { do = 'wait', seconds = 'Power / 100' }, @D",
    );
    assert_eq!(rig.until(1.0).marks(), "A@0.003 B@0.007 C@0.007 D@0.107");
}

#[test]
fn wait_press_never_hears_the_press_that_started_it() {
    let mut rig = Rig::new("[abilities.Main]\nsteps = [{ do = 'wait_press', into = 't' }, @A[t]]");
    rig.press("Input.A");
    rig.until(0.2).release("Input.A");
    rig.until(0.5).press("Input.A");
    assert_eq!(rig.marks(), "A=0.5@0.5");
}

#[test]
fn wait_press_takes_an_early_press_only_within_its_buffer_and_only_once() {
    for (pressed_at, marks) in [(0.8, "A@1"), (0.79, "")] {
        let mut rig = Rig::running(
            "{ do = 'wait', seconds = 1 },
             { do = 'repeat', times = 2, steps = [{ do = 'wait_press', buffer = 0.2 }, @A] }",
        );
        rig.until(pressed_at).press("Input.A");
        assert_eq!(rig.until(2.0).marks(), marks);
    }
}

#[test]
fn wait_release_gives_the_time_held_even_if_the_release_came_early() {
    for (released_at, marks) in [(1.75, "A=0.75@1.75"), (1.25, "A=0.25@1.5"), (4.0, "A=2.5@3.5")] {
        let mut rig = Rig::new(
            "[abilities.Main]
             steps = [{ do = 'wait', seconds = 0.5 }, { do = 'wait_release', into = 't', timeout = 2 }, @A[t]]",
        );
        rig.until(1.0).press("Input.A");
        rig.until(released_at).release("Input.A");
        assert_eq!(rig.until(4.0).marks(), marks);
    }
}

#[test]
fn a_timeout_runs_its_steps_only_if_the_wait_is_not_met() {
    let steps = "{ do = 'wait_event', tag = 'Event.Ping', timeout = 1, on_timeout = [@A] }, @B,
                 { do = 'wait', seconds = 9 }, @C";
    assert_eq!(Rig::running(steps).until(2.0).marks(), "A@1 B@1");
    let mut rig = Rig::running(steps);
    rig.until(0.5).send("Event.Ping", 0.0);
    assert_eq!(rig.until(2.0).marks(), "B@0.5");
}

#[test]
fn confirm_and_cancel_are_inputs_of_their_own() {
    for (step, input, marks, ending) in [
        ("{ do = 'wait_confirm' }", Input::Confirm, "A@0", "finished"),
        ("{ do = 'wait_confirm' }", Input::Cancel, "", "cancelled"),
        ("{ do = 'wait_confirm', on_cancel = [@B] }", Input::Cancel, "B@0 A@0", "finished"),
        ("{ do = 'wait_cancel' }", Input::Cancel, "A@0", "finished"),
        ("{ do = 'wait_cancel' }", Input::Confirm, "", "started"),
    ] {
        let mut rig = Rig::running(&format!("{step}, @A"));
        rig.press("Input.A");
        rig.input(input);
        assert_eq!(rig.marks(), marks, "{step}");
        assert!(rig.history().ends_with(ending), "{step}");
    }
}

#[test]
fn wait_server_holds_only_a_predicting_client() {
    for (role, marks) in [(Role::Remote, "A@0"), (Role::Predicted, "")] {
        let mut rig = Rig::new("[abilities.Main]\nsteps = [{ do = 'wait_server' }, @A]");
        let hero = rig.hero;
        rig.world.set_role(hero, role).unwrap();
        rig.start("Main");
        assert_eq!(rig.until(0.1).marks(), marks);
    }
}

#[test]
fn wait_event_hears_descendants_unless_it_is_exact() {
    for (exact, marks) in [(false, "A=1@0 A=2@0"), (true, "A=2@0")] {
        let mut rig =
            watching(&format!("do = 'wait_event', tag = 'Event.Hit', exact = {exact}"), "");
        rig.send("Event.Hit.Hard", 1.0);
        rig.send("Event.Hit", 2.0);
        rig.send("Event", 3.0);
        assert_eq!(rig.marks(), marks);
    }
}

#[test]
fn wait_tags_passes_at_once_or_when_its_condition_comes_true() {
    let mut rig = Rig::running(
        "{ do = 'wait_tags', tags = '!Is.Wet' }, @A, { do = 'wait_tags', tags = 'Is.Wet' }, @B,
         { do = 'wait_tags', tags = '!Is.Wet' }, @C",
    );
    let hero = rig.hero;
    rig.until(0.5).affect(hero, "Wet");
    assert_eq!(rig.until(3.0).marks(), "A@0 B@0.5 C@2.5");
}

#[test]
fn wait_tag_count_gives_each_new_count() {
    let mut rig = watching("do = 'wait_tag_count', tag = 'Is'", "");
    rig.add_tag("Is.Wet");
    rig.add_tag("Is.Busy");
    rig.add_tag("Survives");
    rig.remove_tag("Is.Wet");
    assert_eq!(rig.marks(), "A=1@0 A=2@0 A=1@0");
}

#[test]
fn wait_attribute_gives_each_change() {
    let mut rig = watching("do = 'wait_attribute', attribute = 'Health'", "");
    rig.set("Health", 70.0);
    rig.set("Mana", 1.0);
    rig.set("Health", 75.0);
    assert_eq!(rig.marks(), "A=-30@0 A=5@0");
}

#[test]
fn wait_until_follows_thresholds_and_ratios() {
    let mut rig = Rig::running("{ do = 'wait_until', test = 'Mana / Health >= 0.5' }, @A");
    rig.set("Health", 61.0);
    rig.until(0.5).set("Health", 60.0);
    assert_eq!(rig.marks(), "A@0.5");
}

#[test]
fn wait_until_notices_the_target_the_clock_and_other_branches() {
    let mut rig = Rig::running(
        "{ do = 'parallel', branches = [
           [{ do = 'wait', seconds = 0.255 }, { do = 'set', local = 'n', value = 1 }],
           [{ do = 'wait_until', test = 'n == 1' }, @A],
           [{ do = 'wait_until', test = 'target.Health < 100' }, @B],
           [{ do = 'wait_until', test = 'if(1, abs(elapsed), 0) >= 0.75' }, @C],
         ] }",
    );
    let foe = rig.foe;
    rig.until(0.5).affect(foe, "Hit");
    assert_eq!(rig.until(1.0).marks(), "A@0.255 B@0.51 C@0.75");
}

#[test]
fn wait_effect_hears_the_moment_and_the_effect_that_it_names() {
    for (keys, marks) in [
        ("effect = 'Wet'", "A@0"),
        ("until = 'removed', matching = 'Is.Wet'", "A@2"),
        ("until = 'stacks', effect = 'Might'", "A=2@1"),
        ("until = 'blocked'", "A@1.5"),
    ] {
        let ward = "[effects.Ward]\nduration = 9\nimmune_to = 'Is.Wet'";
        let mut rig = watching(&format!("do = 'wait_effect', {keys}"), ward);
        let (hero, wet) = (rig.hero, Spec::new(rig.id("Wet")));
        rig.affect(hero, "Wet");
        rig.until(0.5).affect(hero, "Might");
        rig.until(1.0).affect(hero, "Might");
        rig.affect(hero, "Ward");
        assert!(rig.until(1.5).act().apply(&wet).is_err());
        assert_eq!(rig.until(2.5).marks(), marks, "{keys}");
    }
}

#[test]
fn wait_effect_aims_at_whoever_the_owner_has_just_affected() {
    let mut rig = Rig::running(
        "{ do = 'wait_effect', until = 'dealt', effect = 'Hit' }, { do = 'apply', effect = 'Wet', to = 'target' }",
    );
    let (other, own) = (rig.spawn(), Spec::new(rig.id("Hit")).with_source(rig.hero));
    rig.affect(other, "Hit");
    assert!(rig.is_active("Main"));
    rig.edit(other).apply(&own).unwrap();
    assert!(rig.has(other, "Is.Wet") && !rig.has(rig.foe, "Is.Wet"));
}

#[test]
fn wait_ability_hears_other_abilities_start_commit_and_end() {
    for (keys, marks) in [
        ("until = 'activated'", "A@0 A@0"),
        ("until = 'committed', ability = 'Slow'", "A@1"),
        ("until = 'ended', tags = 'Act'", "A@2"),
    ] {
        let others = "[abilities.Quick]\nsteps = [{ do = 'commit' }]
            [abilities.Slow]\ntags = ['Act.Fire']
            steps = [{ do = 'wait', seconds = 1 }, { do = 'commit' }, { do = 'wait', seconds = 1 }]";
        let mut rig = watching(&format!("do = 'wait_ability', {keys}"), others);
        rig.start("Quick");
        rig.start("Slow");
        assert_eq!(rig.until(2.0).marks(), marks, "{keys}");
    }
}

#[test]
fn wait_tags_sees_a_tag_that_a_later_reaction_to_the_same_hit_removes() {
    let mut game = crate::support::Game::new(
        "tags = ['Stunned', 'Hurt']
        attribute_sets.V = { Health = 100, Damage = { meta = true, drains = ['Health'], event = 'Hurt' } }
        effects.Bash = { modifiers = [{ attribute = 'Damage', value = 1 }], on_apply = ['Stun'] }
        effects.Stun = { duration = 1, grant_tags = ['Stunned'] }
        abilities.Watch.steps = [{ do = 'wait_tags', tags = 'Stunned' }]
        abilities.Cleanse = { triggers = [{ event = 'Hurt' }], steps = [{ do = 'remove', effect = 'Stun' }] }",
    );
    let (hero, bash) = (game.spawn(), Spec::new(game.id("Bash")));
    let [watch, _] = ["Watch", "Cleanse"].map(|name| game.grant(hero, name));
    game.edit(hero).activate(watch).unwrap();
    game.edit(hero).apply(&bash).unwrap();
    assert_eq!((game.actor(hero).is_active(watch), game.has(hero, "Stunned")), (false, false));
}
