//! The steps that happen at once.

use prowess::*;

use crate::rig::Rig;

#[test]
fn apply_goes_to_the_owner_unless_it_names_the_targets() {
    let rig = Rig::running(
        "{ do = 'apply', effect = 'Hit' }, { do = 'apply', effect = 'Hit', to = 'target', level = 3 }",
    );
    assert_eq!((rig.own("Health"), rig.value(rig.foe, "Health")), (90.0, 70.0));
}

#[test]
fn apply_sets_stacks_duration_and_caller_values() {
    let rig = Rig::running_with(
        "{ do = 'apply', effect = 'Might', stacks = 3 },
         { do = 'apply', effect = 'Wet', duration = 7 },
         { do = 'apply', effect = 'Heal', caller = { 'Data.Amount' = 'Power' } }",
        "[effects.Heal]\nmodifiers = [{ attribute = 'Health', value = 'caller(Data.Amount)' }]",
    );
    assert_eq!(rig.own("Health"), 125.0);
    assert_eq!(rig.me().effects().find_map(EffectRef::remaining), Some(Time::from_seconds(7.0)));
}

#[test]
fn stacks_applied_until_the_end_are_taken_back_and_others_stay() {
    let mut rig = Rig::running(
        "{ do = 'apply', effect = 'Might', to = 'target', stacks = 2, until_end = true },
         { do = 'wait', seconds = 1 }",
    );
    let foe = rig.foe;
    rig.affect(foe, "Might");
    assert_eq!(rig.value(foe, "Power"), 25.0);
    assert_eq!(rig.until(1.0).value(foe, "Power"), 15.0);
}

#[test]
fn each_target_gets_a_spec_of_its_own() {
    let mut rig =
        Rig::new("[abilities.Main]\nsteps = [{ do = 'apply', effect = 'Wet', to = 'target' }]");
    let (foe, other, main) = (rig.foe, rig.spawn(), rig.id::<AbilityId>("Main"));
    let hit = Hit::new(Some(other), Vec3::X, Vec3::Y);
    rig.act().activate_on(main, &[Target::Hit(hit), Target::Point(Vec3::Z), foe.into()]).unwrap();
    let hit_on = |actor| rig.actor(actor).effects().next().unwrap().spec().context().hit;
    assert_eq!((hit_on(other), hit_on(foe)), (Some(hit), None));
}

#[test]
fn remove_and_change_duration_pick_effects_by_name_or_query() {
    let mut rig = Rig::running(
        "{ do = 'apply', effect = 'Might', stacks = 3 }, { do = 'remove', effect = 'Might', stacks = 2 },
         { do = 'apply', effect = 'Wet' }, { do = 'apply', effect = 'Wet', to = 'target' },
         { do = 'change_duration', effect = 'Wet', by = -1.5 },
         { do = 'change_duration', matching = 'Is.Wet', on = 'target', by = 2 },
         { do = 'wait', seconds = 3 }, { do = 'remove', matching = 'Is.Wet', from = 'target' }",
    );
    let foe = rig.foe;
    assert_eq!(rig.own("Power"), 15.0);
    assert!(rig.until(0.49).holds("Is.Wet") && !rig.until(0.5).holds("Is.Wet"));
    assert!(rig.until(2.99).has(foe, "Is.Wet") && !rig.until(3.0).has(foe, "Is.Wet"));
}

#[test]
fn cue_plays_on_the_owner_or_the_targets() {
    let rig = Rig::running(
        "{ do = 'cue', tag = 'Cue.Bang' }, { do = 'cue', tag = 'Cue.Bang', on = 'target', magnitude = 4 }",
    );
    let cues = rig.world.events().cues().iter();
    let seen: Vec<_> = cues.map(|cue| (cue.actor, cue.kind, cue.params.magnitude)).collect();
    assert_eq!(seen, [(rig.hero, CueKind::Executed, 1.0), (rig.foe, CueKind::Executed, 4.0)]);
}

#[test]
fn send_event_reaches_another_actor_before_the_next_step() {
    let mut rig = Rig::bare(
        "[abilities.Main]
         steps = [{ do = 'send_event', tag = 'Event.Ping', to = 'target', magnitude = 4 }, @B[Health]]
         [abilities.Thorns]
         triggers = [{ event = 'Event.Ping' }]
         steps = [{ do = 'apply', effect = 'Hit', to = 'instigator', level = 'event.magnitude' }]",
    );
    let foe = rig.foe;
    rig.give("Main");
    rig.grant(foe, "Thorns");
    rig.start("Main");
    assert_eq!(rig.marks(), "B=60@0");
}

#[test]
fn message_says_who_did_what_to_whom() {
    let rig =
        Rig::running("{ do = 'message', channel = 'Event', verb = 'Act.Fire', magnitude = 2 }");
    let message = &rig.world.events().messages()[0];
    let body: Verb = message.body().unwrap();
    assert_eq!((message.channel(), body.verb), (rig.id("Event"), rig.id("Act.Fire")));
    assert_eq!(
        (body.instigator, body.target, body.magnitude),
        (Some(rig.hero), Some(rig.foe), 2.0)
    );
}

#[test]
fn activate_passes_the_targets_on_and_cancel_spares_the_caller() {
    let mut rig = Rig::running_with(
        "{ do = 'activate', ability = 'Next' }, { do = 'wait', seconds = 1 },
         { do = 'cancel', tags = ['Act'] }, @B",
        "tags = ['Act.Fire']
         [abilities.Next]
         tags = ['Act.Melee']
         steps = [@A[targets], { do = 'wait', seconds = 9 }]",
    );
    assert_eq!(rig.until(1.0).marks(), "A=1@0 B@1");
    assert_eq!(rig.history(), "Main started, Next started, Next cancelled, Main finished");
}

#[test]
fn roll_covers_its_range_and_repeats_with_the_seed() {
    let rolls = || {
        let rig = Rig::running(
            "{ do = 'repeat', times = 100, steps = [{ do = 'roll', into = 'r', min = 2, max = 4 }, @A[r]] }",
        );
        let messages = rig.world.events().messages().iter();
        messages.map(|message| message.body::<Verb>().unwrap().magnitude).collect::<Vec<_>>()
    };
    let first = rolls();
    assert!(first.iter().all(|roll| (2.0..4.0).contains(roll)));
    assert!(first.iter().any(|&roll| roll < 2.5) && first.iter().any(|&roll| roll > 3.5));
    assert_eq!(first, rolls());
}

#[test]
fn set_cancellable_protects_a_stretch_of_steps() {
    let mut rig = Rig::running(
        "{ do = 'set_cancellable', cancellable = false }, { do = 'wait', seconds = 1 },
         { do = 'set_cancellable', cancellable = true }, { do = 'wait', seconds = 1 }",
    );
    assert_eq!(rig.cancel("Main"), 0);
    assert_eq!(rig.until(1.0).cancel("Main"), 1);
}

const BOLT: &str = r#"
[effects.Blast]
duration = 9
modifiers = [{ attribute = "Health", value = "-snapshot(source.Power)" }]
[abilities.Main]
steps = [{ do = "spawn", ability_sets = ["Bolt"], carries = ["Blast"] }]
[abilities.Totem]
steps = [{ do = "spawn", attribute_sets = ["Vitals"], at = "target", lifetime = 0.5 }]
[abilities.Fly]
activation = "spawn"
steps = [
  { do = "wait", seconds = 1 }, { do = "deliver" },
  { do = "apply", effect = "Wet", to = "summoner" }, { do = "despawn" },
]
[ability_sets.Bolt]
abilities = ["Fly"]
"#;

#[test]
fn a_projectile_delivers_what_was_captured_at_launch_then_goes() {
    let mut rig = Rig::bare(BOLT);
    let (hero, foe) = (rig.hero, rig.foe);
    rig.give("Main");
    rig.start("Main");
    let bolt = rig.world.view().actors().find(|actor| actor.summoner() == Some(hero)).unwrap().id();
    rig.set("Power", 50.0);
    assert_eq!(rig.until(1.0).value(foe, "Health"), 90.0);
    let spec = rig.actor(foe).effects().next().unwrap().spec();
    assert_eq!((spec.instigator(), spec.context().causer), (Some(hero), Some(bolt)));
    assert!(rig.holds("Is.Wet") && rig.world.actor(bolt).is_err());
}

#[test]
fn a_summon_is_placed_at_its_target_joins_the_team_and_expires() {
    let mut rig = Rig::bare(BOLT);
    let (totem, health) = (rig.give("Totem"), rig.id("Health"));
    rig.act().set_team(Team(2)).unwrap();
    rig.act().activate_on(totem, &[Target::Point(Vec3::X)]).unwrap();
    let summon = rig.world.view().actors().find(|actor| actor.summoner().is_some()).unwrap();
    assert_eq!((summon.position(), summon.team()), (Some(Vec3::X), Some(Team(2))));
    assert_eq!(summon.attribute(health), Some(100.0));
    assert_eq!(rig.until(0.49).world.view().actor_count(), 3);
    assert_eq!(rig.until(0.5).world.view().actor_count(), 2);
}
