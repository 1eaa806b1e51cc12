//! The cues that the simulation sends.

use prowess::CueKind::{Added, Executed, Present, Removed};
use prowess::{
    ActorId, Cue, CueKind, CueParams, EffectContext, EffectQuery, HasTags, Hit, Spec, Vec3,
};

use crate::support::Game;

const CONTENT: &str = r#"
tags = ["Cue.Burn", "Cue.Hit", "State.Wet", "State.Angry", "Damage.Fire"]
attribute_sets.Vitals = { Health = 100, Mana = 50, Armor = 0 }

[effects]
Aura = { duration = 2, cues = ["Cue.Burn"] }
Burn = { duration = 2, period = 1, cues = ["Cue.Burn"], modifiers = [{ attribute = "Health", value = -1 }] }
LateBurn = { extends = "Burn", execute_on_apply = false }
Stack = { duration = 2, cues = ["Cue.Burn"], stacking = { by = "target" } }
QuietStack = { extends = "Stack", cues_on_restack = false }
DryStack = { extends = "Stack", active_while = "!State.Wet" }
Ranked = { cues = [{ tag = "Cue.Hit", min_level = 2, max_level = 10 }, "Cue.Burn"] }

[effects.Hit]
tags = ["Damage.Fire"]
cues = [{ tag = "Cue.Hit", magnitude = ["Armor", "Health", "Mana"] }]
modifiers = [
  { attribute = "Mana", value = -1 },
  { attribute = "Health", value = -10 },
  { attribute = "Health", value = -5 },
]

[effects.Soak]
cues = ["Cue.Hit"]
cues_need_change = true
modifiers = [{ attribute = "Health", value = -1, target_if = "State.Wet" }]

[abilities]
Strike.steps = [{ do = "apply", effect = "Hit", level = 2 }, { do = "cue", tag = "Cue.Burn" }]
Channel = { cues = ["Cue.Burn"], steps = [{ do = "wait", seconds = 1 }] }
"#;

fn game() -> (Game, ActorId) {
    let mut game = Game::new(CONTENT);
    let actor = game.spawn();
    (game, actor)
}

fn cues(game: &mut Game) -> Vec<Cue> {
    let cues = game.world.events().cues().to_vec();
    game.world.clear_events();
    cues
}

fn kinds(game: &mut Game) -> Vec<CueKind> {
    cues(game).iter().map(|cue| cue.kind).collect()
}

fn apply(game: &mut Game, actor: ActorId, effect: &str) -> Vec<CueKind> {
    let spec = Spec::new(game.id(effect));
    game.edit(actor).apply(&spec).unwrap();
    kinds(game)
}

fn add_tag(game: &mut Game, actor: ActorId, tag: &str) {
    let tag = game.id(tag);
    game.edit(actor).add_tag(tag).unwrap();
}

#[test]
fn an_instant_effect_sends_only_executed() {
    let (mut game, actor) = game();
    assert_eq!(apply(&mut game, actor, "Hit"), [Executed]);
    assert!(!game.has(actor, "Cue.Hit"));
}

#[test]
fn a_lasting_effect_sends_added_and_present_once_and_holds_the_tag_until_removed() {
    let (mut game, actor) = game();
    assert_eq!(apply(&mut game, actor, "Aura"), [Added, Present]);
    game.run_until(1.9);
    assert_eq!(kinds(&mut game), []);
    assert!(game.has(actor, "Cue.Burn"));
    game.run_until(2.0);
    assert_eq!(kinds(&mut game), [Removed]);
    assert!(!game.has(actor, "Cue.Burn"));
}

#[test]
fn each_periodic_tick_sends_executed() {
    for (effect, at_once) in
        [("Burn", &[Added, Present, Executed][..]), ("LateBurn", &[Added, Present])]
    {
        let (mut game, actor) = game();
        assert_eq!(apply(&mut game, actor, effect), at_once);
        game.run_until(3.0);
        assert_eq!(kinds(&mut game), [Executed, Executed, Removed]);
    }
}

#[test]
fn a_removal_says_whether_another_holder_is_left() {
    let (mut game, actor) = game();
    apply(&mut game, actor, "Aura");
    apply(&mut game, actor, "Aura");
    game.run_until(2.0);
    let sent: Vec<_> = cues(&mut game).iter().map(|cue| (cue.kind, cue.is_held)).collect();
    assert_eq!(sent, [(Removed, true), (Removed, false)]);
}

#[test]
fn a_restack_repeats_the_start_unless_quiet_and_is_removed_once() {
    for (effect, repeated) in [("Stack", &[Added, Present][..]), ("QuietStack", &[])] {
        let (mut game, actor) = game();
        assert_eq!(apply(&mut game, actor, effect), [Added, Present]);
        assert_eq!(apply(&mut game, actor, effect), repeated);
        game.run_until(2.0);
        assert_eq!(kinds(&mut game), [Removed]);
        assert!(!game.has(actor, "Cue.Burn"));
    }
}

#[test]
fn an_inhibited_effect_withdraws_its_cue_and_restacks_silently() {
    let (mut game, actor) = game();
    apply(&mut game, actor, "DryStack");
    add_tag(&mut game, actor, "State.Wet");
    assert_eq!(kinds(&mut game), [Removed]);
    assert_eq!(apply(&mut game, actor, "DryStack"), []);
    let wet = game.id("State.Wet");
    game.edit(actor).remove_tag(wet).unwrap();
    assert_eq!(kinds(&mut game), [Added, Present]);
}

#[test]
fn an_effect_can_require_a_successful_modifier() {
    let (mut game, actor) = game();
    assert_eq!(apply(&mut game, actor, "Soak"), []);
    add_tag(&mut game, actor, "State.Wet");
    assert_eq!(apply(&mut game, actor, "Soak"), [Executed]);
}

#[test]
fn parameters_carry_the_context_the_tags_and_the_change_of_the_first_modified_attribute() {
    let (mut game, target) = game();
    let (source, causer) = (game.spawn(), game.spawn());
    add_tag(&mut game, source, "State.Angry");
    add_tag(&mut game, target, "State.Wet");
    let mut context = EffectContext::default();
    (context.causer, context.hit) = (Some(causer), Some(Hit::new(Some(target), Vec3::X, Vec3::Y)));
    let spec = Spec::new(game.id("Hit")).with_source(source).with_level(3.0).with_context(context);
    game.edit(target).apply(&spec).unwrap();

    let params = cues(&mut game).remove(0).params;
    assert_eq!((params.magnitude, params.level, params.effect), (-15.0, 3.0, Some(game.id("Hit"))));
    assert_eq!((params.context.instigator, params.context.causer), (Some(source), Some(causer)));
    assert_eq!((params.location, params.normal), (Some(Vec3::X), Some(Vec3::Y)));
    assert!(params.source_tags.has_all(&[game.id("State.Angry"), game.id("Damage.Fire")]));
    assert_eq!(*params.target_tags, [game.id("State.Wet")]);
}

#[test]
fn with_no_attribute_the_magnitude_is_the_level_normalised_to_the_cues_range() {
    for (level, normalized) in [(4.0, 0.25), (1.0, 0.0), (12.0, 1.0)] {
        let (mut game, actor) = game();
        let spec = Spec::new(game.id("Ranked")).with_level(level);
        game.edit(actor).apply(&spec).unwrap();
        let sent = cues(&mut game).into_iter().map(|c| (c.params.magnitude, c.params.normalized));
        assert_eq!(Vec::from_iter(sent), [(level, normalized), (level, 1.0)]);
    }
}

#[test]
fn cues_from_an_ability_carry_its_level() {
    let (mut game, actor) = game();
    let strike = game.grant(actor, "Strike");
    game.edit(actor).set_ability_level(strike, 7.0).unwrap();
    game.edit(actor).activate(strike).unwrap();
    let sent = cues(&mut game).into_iter().map(|c| {
        (c.params.level, c.params.context.ability().zip(c.params.context.ability_level()))
    });
    let ability = Some((game.id("Strike"), 7.0));
    assert_eq!(Vec::from_iter(sent), [(2.0, ability), (7.0, ability)]);
}

#[test]
fn an_abilitys_cues_last_while_it_runs() {
    let (mut game, actor) = game();
    let channel = game.grant(actor, "Channel");
    game.edit(actor).activate(channel).unwrap();
    assert_eq!(kinds(&mut game), [Added, Present]);
    game.edit(actor).cancel(channel).unwrap();
    assert_eq!(kinds(&mut game), [Removed]);
}

#[test]
fn cues_can_be_sent_directly_but_an_effects_cue_cannot_be_taken_back() {
    let (mut game, actor) = game();
    let (burn, params) = (game.id("Cue.Burn"), CueParams::default());
    apply(&mut game, actor, "Aura");
    let mut edit = game.edit(actor);
    edit.execute_cue(burn, &params).unwrap();
    edit.add_cue(burn, &params).unwrap();
    assert_eq!([edit.remove_cue(burn), edit.remove_cue(burn)], [Ok(true), Ok(false)]);
    assert_eq!(kinds(&mut game), [Executed, Added, Present, Removed]);
    assert_eq!(Vec::from_iter(game.actor(actor).lasting_cues()), [burn]);
}

#[test]
fn a_muted_actor_sends_nothing_and_its_lasting_cues_pause() {
    let (mut game, actor) = game();
    apply(&mut game, actor, "Aura");
    game.edit(actor).mute_cues(true).unwrap();
    assert_eq!(kinds(&mut game), [Removed]);
    assert_eq!(apply(&mut game, actor, "Hit"), []);
    assert_eq!(apply(&mut game, actor, "Stack"), []);
    game.edit(actor).mute_cues(false).unwrap();
    assert_eq!(kinds(&mut game), [Added, Present]);
}

#[test]
fn lasting_cues_are_deferred_until_there_is_an_avatar() {
    let (mut game, player) = game();
    let body = game.spawn();
    game.edit(player).set_avatar(None).unwrap();
    assert_eq!(apply(&mut game, player, "Hit"), []);
    assert_eq!(apply(&mut game, player, "Aura"), []);
    game.edit(player).set_avatar(body).unwrap();
    let sent = cues(&mut game).into_iter().map(|cue| (cue.kind, cue.actor, cue.avatar));
    assert_eq!(Vec::from_iter(sent), [(Added, player, body), (Present, player, body)]);
}

#[test]
fn a_deferred_cue_keeps_its_effect_and_level() {
    let (mut game, player) = game();
    let spec = Spec::new(game.id("Aura")).with_level(4.0).with_source(game.spawn());
    game.edit(player).apply(&spec).unwrap();
    let first = cues(&mut game).remove(0).params;
    game.edit(player).set_avatar(None).unwrap();
    game.edit(player).set_avatar(player).unwrap();
    let again = cues(&mut game).pop().unwrap().params;
    assert_eq!((again.effect, again.level, again.magnitude), (Some(game.id("Aura")), 4.0, 4.0));
    assert_eq!(again.context.instigator, first.context.instigator);
}

#[test]
fn a_cue_that_ends_while_deferred_is_never_sent() {
    let (mut game, player) = game();
    game.edit(player).set_avatar(None).unwrap();
    apply(&mut game, player, "Aura");
    let aura = EffectQuery::default().effect(game.id("Aura"));
    game.edit(player).remove_effects(&aura, None).unwrap();
    game.edit(player).set_avatar(player).unwrap();
    assert_eq!(kinds(&mut game), []);
}

#[test]
fn despawning_a_body_removes_its_owners_cues_from_it() {
    let (mut game, player) = game();
    let body = game.spawn();
    game.edit(player).set_avatar(body).unwrap();
    apply(&mut game, player, "Aura");
    game.edit(body).despawn().unwrap();
    let sent = cues(&mut game).into_iter().map(|cue| (cue.kind, cue.avatar, cue.is_held));
    assert_eq!(Vec::from_iter(sent), [(Removed, body, false)]);
}
