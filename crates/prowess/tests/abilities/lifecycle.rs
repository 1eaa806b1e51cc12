//! Owners, avatars and despawning.

use prowess::*;

use crate::rig::Rig;

const CONTENT: &str = r#"
[effects.Aura]
duration = "infinite"
cues = ["Cue.Glow"]
[effects.Fuse]
duration = 1
on_end = ["Hit"]
[montages.Wave]
length = 1
[abilities.Main]
owned_tags = ["Is.Busy"]
steps = [{ do = "apply", effect = "Might", to = "target", until_end = true }, { do = "wait", seconds = 9 }]
[abilities.Ghost]
tags = ["Survives"]
steps = [{ do = "loop", steps = [{ do = "wait_avatar" }, @B] }]
[abilities.Greet]
steps = [{ do = "play_montage", montage = "Wave" }]
[abilities.Passive]
activation = "spawn"
steps = [@A]
"#;

fn new_body(rig: &mut Rig) -> ActorId {
    let body = rig.world.spawn().id();
    rig.act().set_avatar(body).unwrap();
    body
}

#[test]
fn a_new_actor_is_its_own_avatar_and_takes_a_set_of_attributes_once() {
    let mut rig = Rig::bare("");
    let vitals = rig.id("Vitals");
    assert_eq!((rig.me().avatar(), rig.me().owner()), (Some(rig.hero), None));
    rig.set("Health", 40.0);
    rig.act().grant_attributes(vitals).unwrap();
    assert_eq!((rig.me().attributes().count(), rig.own("Health")), (3, 40.0));
}

#[test]
fn an_owner_outlives_its_body_and_takes_what_is_aimed_at_it() {
    let mut rig = Rig::new(CONTENT);
    let (body, foe) = (new_body(&mut rig), rig.foe);
    assert_eq!(rig.actor(body).owner_or_self().id(), rig.hero);
    let buff = rig.grant(foe, "Main");
    rig.edit(foe).activate_on(buff, &[body.into()]).unwrap();
    rig.edit(body).despawn().unwrap();
    assert_eq!((rig.me().avatar(), rig.own("Power")), (None, 15.0));
    assert_eq!(rig.attempt("Main"), Some(Reason::NoAvatar));
}

#[test]
fn a_new_body_tells_abilities_starts_passives_and_joins_the_global_registry() {
    let mut rig = Rig::new(CONTENT);
    let might: EffectId = rig.id("Might");
    rig.world.sim().add_global(might).unwrap();
    rig.start("Ghost");
    let body = new_body(rig.until(0.1));
    rig.until(0.2).act().set_avatar(body).unwrap();
    assert_eq!(rig.marks(), "A@0 B@0.1 A@0.1");
    assert_eq!(rig.own("Power"), 15.0);
}

#[test]
fn a_running_passive_is_not_started_again_by_a_new_body() {
    let mut rig = Rig::new("[abilities.Main]\nactivation = 'spawn'\ninstancing = 'many'\nFOREVER");
    new_body(&mut rig);
    assert_eq!(rig.history(), "Main started");
}

#[test]
fn lasting_cues_wait_for_a_body_and_move_with_it() {
    let mut rig = Rig::new(CONTENT);
    let hero = rig.hero;
    rig.act().set_avatar(None).unwrap();
    rig.affect(hero, "Aura");
    assert_eq!(rig.cues(), []);
    let [first, second] = [(); 2].map(|()| new_body(&mut rig));
    let seen: Vec<_> = rig.world.events().cues().iter().map(|cue| (cue.kind, cue.avatar)).collect();
    use CueKind::*;
    assert_eq!(
        seen,
        [(Added, first), (Present, first), (Removed, first), (Added, second), (Present, second)]
    );
    assert_eq!(rig.actor(first).owner(), None);
}

#[test]
fn unbinding_cancels_nothing_but_a_new_body_resets_the_montage() {
    let mut rig = Rig::new(CONTENT);
    rig.start("Main");
    rig.start("Greet");
    rig.act().set_avatar(None).unwrap();
    assert!(rig.is_active("Main") && rig.is_active("Greet"));
    new_body(&mut rig);
    assert!(rig.is_active("Main") && rig.me().montage().is_none());
}

#[test]
fn a_departing_body_cancels_what_does_not_survive_and_clears_input_and_cues() {
    for despawns in [true, false] {
        let mut rig = Rig::new(CONTENT);
        let (body, glow, wave) = (new_body(&mut rig), rig.id("Cue.Glow"), rig.id("Wave"));
        rig.press("Input.A");
        rig.start("Ghost");
        rig.act().add_cue(glow, &CueParams::default()).unwrap();
        rig.act().play_montage(wave, 1.0).unwrap();
        if despawns { rig.edit(body).despawn() } else { rig.act().release_avatar() }.unwrap();
        assert!(rig.is_active("Ghost") && !rig.is_active("Main"));
        assert!(!rig.me().is_held(rig.ability("Main").handle()) && rig.me().montage().is_none());
        assert_eq!((rig.me().avatar(), rig.me().lasting_cues().count()), (None, 0));
        assert_eq!(rig.cues().last(), Some(&CueKind::Removed));
    }
}

#[test]
fn a_body_that_was_already_replaced_leaves_without_a_trace() {
    let mut rig = Rig::new(CONTENT);
    let [old, new] = [(); 2].map(|()| new_body(&mut rig));
    rig.start("Main");
    rig.edit(old).despawn().unwrap();
    assert!(rig.is_active("Main") && rig.me().avatar() == Some(new));
}

#[test]
fn a_body_has_one_owner_and_no_body_of_its_own() {
    let mut rig = Rig::bare("");
    let (hero, foe, body) = (rig.hero, rig.foe, new_body(&mut rig));
    assert_eq!(rig.edit(foe).set_avatar(body), Err(Error::AvatarTaken(body)));
    assert_eq!(rig.edit(foe).set_avatar(hero), Err(Error::AvatarTaken(hero)));
    assert_eq!(rig.edit(body).set_avatar(foe), Err(Error::AvatarTaken(body)));
}

#[test]
fn uninitializing_clears_effects_and_timers_but_keeps_attributes() {
    let mut rig = Rig::new(CONTENT);
    let hero = rig.hero;
    rig.set("Health", 40.0);
    rig.affect(hero, "Fuse");
    rig.start("Main");
    rig.act().stop_everything().unwrap();
    rig.assert_nothing_held();
    assert_eq!(rig.until(2.0).own("Health"), 40.0);
    rig.start("Main");
}

#[test]
fn despawning_ends_abilities_and_effects_first() {
    let mut rig = Rig::new(CONTENT);
    let hero = rig.hero;
    rig.affect(hero, "Aura");
    rig.start("Main");
    rig.act().despawn().unwrap();
    assert!(rig.history().ends_with("Main cancelled"));
    assert_eq!(rig.cues(), [CueKind::Added, CueKind::Present, CueKind::Removed]);
    assert_eq!(rig.world.events().iter().next_back().unwrap().kind, EventKind::Despawned);
    assert_eq!(rig.world.actor_mut(hero).err(), Some(Error::NoSuchActor(hero)));
    rig.until(0.1).assert_nothing_held();
}
