//! Granting, the checks, instancing, tag rules and triggers.

use prowess::*;

use crate::rig::Rig;

#[test]
fn a_grant_records_its_level_input_and_source() {
    let mut rig = Rig::bare(
        r#"[abilities.Main]
        steps = [@A[level], { do = "apply", effect = "Wet" }]"#,
    );
    let input = rig.id("Input.A");
    let grant = Grant::new(rig.id("Main")).with_level(3.0).with_input(input);
    let handle = rig.act().grant(grant.with_source_object(ObjectId(7))).unwrap();
    let granted = rig.ability("Main");
    assert_eq!((granted.level(), granted.input()), (3.0, Some(input)));

    rig.start("Main");
    let spec = rig.me().effects().next().unwrap().spec();
    assert_eq!((spec.level(), spec.context().source_object), (3.0, Some(ObjectId(7))));
    rig.act().set_ability_level(handle, 4.0).unwrap();
    rig.start("Main");
    assert_eq!(rig.marks(), "A=3@0 A=4@0");
}

#[test]
fn an_ability_starts_by_handle_id_tag_input_or_event() {
    let mut rig = Rig::new(
        r#"[abilities.Main]
        tags = ["Act.Fire"]
        triggers = [{ event = "Event.Ping" }]
        steps = [@A]"#,
    );
    let (handle, parent) = (rig.ability("Main").handle(), rig.id::<Tag>("Act"));
    assert_eq!(rig.act().activate(handle), Ok(handle));
    assert_eq!(rig.act().activate(parent), Ok(handle));
    rig.start("Main");
    rig.press("Input.A");
    rig.send("Event.Ping", 0.0);
    assert_eq!(rig.marks(), ["A@0"; 5].join(" "));
}

#[test]
fn an_ability_granted_for_one_use_goes_when_it_ends_or_is_refused() {
    let mut rig = Rig::bare(
        r#"[abilities.Main]
        requires = "!Is.Stunned"
        steps = [{ do = "wait", seconds = 1 }]"#,
    );
    let main: AbilityId = rig.id("Main");
    rig.act().grant_and_activate_once(main).unwrap();
    assert!(rig.until(0.99).is_active("Main"));
    rig.until(1.0).add_tag("Is.Stunned");
    assert!(rig.act().grant_and_activate_once(main).is_err());
    assert_eq!(
        rig.history(),
        "Main started, Main finished, Main revoked, Main refused, Main revoked"
    );
}

#[test]
fn an_ability_with_no_waits_starts_and_ends_once() {
    let mut rig = Rig::running("");
    assert_eq!(rig.until(0.1).history(), "Main started, Main finished");
}

#[test]
fn the_first_failed_check_is_the_reason() {
    let mut rig = Rig::new(
        r#"[abilities.Main]
        tags = ["Act.Fire"]
        cooldown = { duration = 1, tags = ["Cooldown.X"] }
        cost = { Mana = 10 }
        requires = "Is.Wet & !Is.Stunned"
        only_if = "Power > 5"
        FOREVER
        [abilities.Wall]
        blocks = ["Act"]
        FOREVER"#,
    );
    rig.add_tag("Is.Wet");
    rig.start("Main");
    let main: AbilityId = rig.id("Main");
    type Spoil = fn(&mut Rig);
    let spoilers: [(Spoil, Reason); 11] = [
        (|_| (), Reason::Active),
        (|rig| rig.set("Power", 5.0), Reason::Check),
        (|rig| rig.add_tag("Is.Deaf"), Reason::InputBlocked),
        (|rig| rig.start("Wall"), Reason::Blocked),
        (|rig| rig.add_tag("Is.Stunned"), Reason::TagsBlocked),
        (|rig| rig.remove_tag("Is.Wet"), Reason::TagsMissing),
        (|rig| rig.set("Mana", 9.0), Reason::Cost),
        (|rig| rig.add_tag("Cooldown.X"), Reason::Cooldown),
        (|rig| rig.act().inhibit_abilities(true).unwrap(), Reason::Inhibited),
        (|rig| rig.act().set_avatar(None).unwrap(), Reason::NoAvatar),
        (
            |rig| {
                let handle = rig.ability("Main").handle();
                rig.act().revoke(handle).unwrap();
            },
            Reason::NotGranted,
        ),
    ];
    for (spoil, expected) in spoilers {
        spoil(&mut rig);
        rig.world.clear_events();
        rig.input(Input::Activate(main, None));
        let reasons = rig.world.events().iter().filter_map(|event| match event.kind {
            EventKind::AbilityRefused { refusal, .. } => Some(refusal.reason),
            _ => None,
        });
        assert_eq!(reasons.collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn a_refusal_carries_its_configured_tag_and_plays_its_cue() {
    let mut rig = Rig::new(
        r#"[abilities.Main]
        cost = { Mana = 31 }
        failure_cues = { cost = "Cue.Bang", cooldown = "Cue.Glow" }"#,
    );
    let main: AbilityId = rig.id("Main");
    let Err(Error::Refused(refusal)) = rig.act().activate(main) else { panic!("it started") };
    assert_eq!(refusal.tag, Some(rig.id("Fail.Cost")));
    let cues: Vec<_> = rig.world.events().cues().iter().map(|cue| cue.tag).collect();
    assert_eq!(cues, [rig.id("Cue.Bang")]);
}

#[test]
fn asking_whether_an_ability_can_start_changes_nothing() {
    let mut rig = Rig::new("[abilities.Main]\ncost = { Mana = 20 }\nsteps = [{ do = 'commit' }]");
    for expected in [None, Some(Reason::Cost)] {
        let before = rig.world.checksum();
        assert_eq!(rig.ability("Main").can_activate().err().map(|no| no.reason), expected);
        assert_eq!(rig.world.checksum(), before);
        assert_eq!(rig.attempt("Main"), expected);
    }
}

#[test]
fn instancing_refuses_restarts_or_doubles_a_running_ability() {
    for (instancing, history, marks) in [
        ("single", "Main started, Main refused", "A@1"),
        ("restart", "Main started, Main finished, Main started", "A@1.5"),
        ("many", "Main started, Main started", "A@1 A@1.5"),
    ] {
        let keys = format!("instancing = '{instancing}'");
        let mut rig = Rig::running_with("{ do = 'wait', seconds = 1 }, @A", &keys);
        rig.until(0.5).attempt("Main");
        assert_eq!(rig.history(), history);
        assert_eq!(rig.until(2.0).marks(), marks);
    }
}

#[test]
fn a_restart_never_leaves_two_runs_even_if_the_clean_up_starts_one() {
    let mut rig = Rig::running_with(
        "{ do = 'wait', seconds = 1 }",
        "instancing = 'restart'\non_end = [{ do = 'activate', ability = 'Main' }]",
    );
    assert_eq!(rig.attempt("Main"), Some(Reason::Active));
    assert_eq!(rig.ability("Main").runs().count(), 1);
}

const RIVALS: &str = r#"
[abilities.Main]
tags = ["Act.Fire"]
instancing = "many"
cancels = ["Act"]
blocks = ["Act.Reload"]
owned_tags = ["Is.Busy"]
cues = ["Cue.Glow"]
steps = [@A, { do = "apply", effect = "Wet", to = "target" }, { do = "wait", seconds = 1 }, @B]
[abilities.Reload]
tags = ["Act.Reload"]
FOREVER
on_end = [@C]
[abilities.Dash]
tags = ["Act.Dash"]
cancellable = false
FOREVER
"#;

#[test]
fn starting_cancels_others_first_but_never_itself_or_the_uncancellable() {
    let mut rig = Rig::new(RIVALS);
    for name in ["Reload", "Dash", "Main", "Main"] {
        rig.start(name);
    }
    assert_eq!(rig.marks(), "C@0 A@0 A@0");
    assert_eq!(rig.ability("Main").runs().count(), 2);
    assert_eq!(rig.cancel("Dash"), 0);
    let dash: AbilityId = rig.id("Dash");
    assert_eq!(rig.act().end(dash), Ok(1));
}

#[test]
fn blocks_and_owned_tags_are_counted_until_the_last_run_ends() {
    let mut rig = Rig::new(RIVALS);
    rig.start("Main");
    rig.until(0.5).start("Main");
    assert_eq!(rig.until(1.2).attempt("Reload"), Some(Reason::Blocked));
    assert!(rig.holds("Is.Busy"));
    assert_eq!(rig.until(1.5).attempt("Reload"), None);
    assert!(!rig.holds("Is.Busy"));
}

#[test]
fn cancelling_stops_waits_and_cues_but_leaves_applied_effects() {
    let mut rig = Rig::new(RIVALS);
    rig.start("Main");
    assert_eq!(rig.until(0.5).cancel("Main"), 1);
    assert_eq!(rig.until(1.5).marks(), "A@0");
    assert_eq!(rig.cues(), [CueKind::Added, CueKind::Present, CueKind::Removed]);
    assert!(rig.has(rig.foe, "Is.Wet") && !rig.holds("Is.Busy"));
}

#[test]
fn an_interrupted_cast_has_no_effect_and_showed_its_progress() {
    let mut rig = Rig::running_with(
        "{ do = 'wait', seconds = 1 }, { do = 'apply', effect = 'Hit', to = 'target' }",
        "cancel_if = 'Is.Stunned'",
    );
    let run = rig.until(0.5).ability("Main").runs().next().unwrap();
    assert_eq!((run.progress(), run.elapsed().seconds()), (Some(0.5), 0.5));
    rig.add_tag("Is.Stunned");
    assert_eq!(rig.history(), "Main started, Main cancelled");
    rig.until(1.5).start("Main");
    assert!(!rig.is_active("Main"));
    assert_eq!(rig.value(rig.foe, "Health"), 100.0);
}

#[test]
fn an_event_triggers_abilities_that_name_it_or_an_ancestor() {
    let mut rig = Rig::new(
        r#"[abilities.Broad]
        triggers = [{ event = "Event.Hit" }]
        steps = [@A[event.magnitude], { do = "apply", effect = "Hit", to = "instigator" }]
        [abilities.Narrow]
        triggers = [{ event = "Event.Hit.Hard" }]
        steps = [@B]"#,
    );
    rig.send("Event.Hit", 2.0);
    rig.send("Event.Hit.Hard", 3.0);
    assert_eq!(rig.marks(), "A=2@0 A=3@0 B@0");
    assert_eq!(rig.value(rig.foe, "Health"), 80.0);
}

#[test]
fn a_triggered_ability_tests_and_keeps_the_payload() {
    let mut rig = Rig::new(
        r#"[abilities.Main]
        triggers = [{ event = "Event.Ping" }]
        source_requires = "Is.Wet"
        target_requires = "!Is.Stunned"
        FOREVER"#,
    );
    let (hero, foe, ping) = (rig.hero, rig.foe, rig.id("Event.Ping"));
    rig.send("Event.Ping", 0.0);
    rig.affect(foe, "Wet");
    rig.add_tag("Is.Stunned");
    rig.send("Event.Ping", 0.0);
    assert_eq!(rig.history(), "Main refused, Main refused");

    rig.remove_tag("Is.Stunned");
    let mut payload = GameplayEvent::default();
    (payload.instigator, payload.objects) = (Some(foe), [Some(ObjectId(1)), Some(ObjectId(2))]);
    payload.targets = vec![Target::Point(Vec3::X)];
    rig.act().send_event(ping, &payload).unwrap();
    let run = rig.until(0.1).ability("Main").runs().next().unwrap();
    let event = run.event().unwrap();
    assert_eq!((event.tag, event.target, event.objects), (Some(ping), Some(hero), payload.objects));
    assert_eq!(run.targets(), payload.targets);
}

const TAG_TRIGGERS: &str = r#"
[abilities.Added]
triggers = [{ tag_added = "Is.Wet" }]
FOREVER
[abilities.Present]
triggers = [{ tag_present = "Is.Wet" }]
FOREVER
"#;

#[test]
fn a_tag_triggers_when_it_appears_and_only_presence_cancels_when_it_goes() {
    let mut rig = Rig::new(TAG_TRIGGERS);
    rig.add_tag("Is.Wet");
    rig.add_tag("Is.Wet");
    rig.remove_tag("Is.Wet");
    assert_eq!(rig.history(), "Added started, Present started");
    rig.remove_tag("Is.Wet");
    assert!(rig.is_active("Added") && !rig.is_active("Present"));
}

#[test]
fn a_tag_that_is_already_there_triggers_only_on_presence() {
    let mut rig = Rig::bare(TAG_TRIGGERS);
    rig.add_tag("Is.Wet");
    rig.give("Added");
    rig.give("Present");
    assert_eq!(rig.history(), "Present started");
}

#[test]
fn a_tag_that_an_earlier_reaction_removed_leaves_nothing_running_on_its_presence() {
    let mut rig = Rig::new(&format!(
        r#"{TAG_TRIGGERS}
        [effects.Soak]
        duration = 5
        grant_tags = ["Is.Busy", "Is.Wet"]
        [abilities.Dry]
        triggers = [{{ tag_added = "Is.Busy" }}]
        steps = [{{ do = "remove", effect = "Soak" }}]"#
    ));
    let hero = rig.hero;
    rig.affect(hero, "Soak");
    assert!(!rig.holds("Is.Wet") && !rig.is_active("Present"));
}

#[test]
fn a_net_policy_decides_which_machine_may_start_an_ability() {
    let roles = [Role::Local, Role::Remote, Role::Predicted, Role::Replica];
    for (net, expected) in [
        ("predicted", [true, true, true, false]),
        ("local", [true, false, true, false]),
        ("server_initiated", [true, true, false, false]),
        ("server", [true, true, false, false]),
    ] {
        for (role, starts) in roles.into_iter().zip(expected) {
            let mut rig = Rig::new(&format!("[abilities.Main]\nnet = '{net}'"));
            let hero = rig.hero;
            rig.world.set_role(hero, role).unwrap();
            let refusal = (!starts).then_some(Reason::Networking);
            assert_eq!(rig.attempt("Main"), refusal, "{net} on {role:?}");
        }
    }
}

#[test]
fn security_limits_a_clients_requests_but_not_the_server() {
    for (security, may_start, may_end) in [
        ("open", true, true),
        ("server_starts", false, true),
        ("server_ends", true, false),
        ("server_only", false, false),
    ] {
        let mut rig = Rig::new(&format!("[abilities.Main]\nsecurity = '{security}'\nFOREVER"));
        let (hero, main) = (rig.hero, rig.id("Main"));
        rig.world.set_role(hero, Role::Remote).unwrap();
        for request in [Input::Activate(main, None), Input::Press(rig.id("Input.A"))] {
            rig.input(request);
            assert_eq!(rig.cancel("Main"), usize::from(may_start), "{security}");
        }
        rig.start("Main");
        rig.input(Input::CancelAbility(main));
        assert_eq!(rig.is_active("Main"), !may_end, "{security}");
    }
}
