//! Bursts, loops and their spawn conditions.

use prowess::CueKind::{Added, Executed, Present};
use prowess::router::Medium::*;
use prowess::router::{
    Burst, Call, Handler, Item, Locality, Loop, Placement, Play, Played, SpawnCondition, Stage,
};
use prowess::{ActorId, Hit, Time, Vec3};

use crate::rig::{Log, NOTHING, Rig};

/// Logs what it plays and stops. It cannot play an item called "broken".
struct Logger {
    logs_results: bool,
}

const STAGE: Logger = Logger { logs_results: false };

impl Stage<Log> for Logger {
    type Output = String;

    fn play(&self, log: &mut Log, play: &Play<'_>) -> Option<String> {
        let details = [
            play.player.map(|player| format!(" for {player}")),
            play.placement.socket.as_ref().map(|socket| format!(" on {socket}")),
            play.location.map(|point| format!(" at {point}")),
            play.is_looping.then(|| " looping".into()),
        ];
        log.lines.push(details.into_iter().flatten().fold(play.name.into(), |a, b| a + &b));
        (play.name != "broken").then(|| play.name.into())
    }

    fn stop(&self, log: &mut Log, output: String) {
        log.lines.push(format!("stop {output}"));
    }

    fn played(&self, log: &mut Log, _: Call<'_>, results: &[Played<String>]) {
        let outputs: Vec<_> = results.iter().map(|r| r.output.as_deref().unwrap_or("-")).collect();
        log.lines.extend(self.logs_results.then(|| outputs.join(",")));
    }

    fn expired(&self, log: &mut Log, outputs: &[String]) {
        log.lines.push(format!("expired {}", outputs.join(",")));
    }

    fn is_local(&self, log: &Log, actor: ActorId) -> bool {
        log.local == Some(actor)
    }

    fn local_players(&self, log: &Log) -> usize {
        log.players
    }
}

fn sound(name: &str) -> Burst {
    Burst::new([Item::new(Sound, name)])
}

fn rig_with(handler: Handler<Log>) -> Rig {
    let mut rig = Rig::new();
    rig.register("Cue", handler);
    rig
}

#[test]
fn a_burst_plays_its_media_in_a_fixed_order_and_only_when_executed() {
    let media = [Decal, DeviceProperty, ForceFeedback, LensEffect, CameraShake, Sound, Particles];
    let items = media.map(|medium| Item::new(medium, format!("{medium:?}")));
    let mut rig = rig_with(Handler::burst(Burst::new(items), STAGE));
    assert_eq!(
        rig.local("Cue.Ice", Executed).join(" "),
        "Particles Sound CameraShake LensEffect ForceFeedback DeviceProperty Decal"
    );
    assert_eq!(rig.add(rig.hero, "Cue.Ice"), NOTHING);
    assert_eq!(rig.remove(rig.hero, "Cue.Ice"), NOTHING);
}

#[test]
fn results_come_in_the_configured_order_with_gaps() {
    let burst = Burst::new([
        Item::new(Sound, "never").when(SpawnCondition::new().chance(0.0)),
        Item::new(Sound, "bang"),
        Item::new(Particles, "broken"),
        Item::new(Particles, "sparks"),
    ]);
    let mut rig = rig_with(Handler::burst(burst, Logger { logs_results: true }));
    assert_eq!(rig.local("Cue", Executed), ["broken", "sparks", "bang", "-,bang,-,sparks"]);
}

#[test]
fn a_burst_whose_condition_fails_has_no_results() {
    let burst = sound("bang").when(SpawnCondition::new().chance(0.0));
    let mut rig = rig_with(Handler::burst(burst, Logger { logs_results: true }));
    assert_eq!(rig.local("Cue", Executed), NOTHING);
}

#[test]
fn shakes_and_lens_effects_in_the_world_play_for_each_local_player() {
    let burst = Burst::new([
        Item::new(Sound, "boom").in_world(),
        Item::new(CameraShake, "quake").in_world(),
        Item::new(CameraShake, "flinch"),
        Item::new(LensEffect, "dust").in_world(),
    ]);
    let mut rig = rig_with(Handler::burst(burst, STAGE));
    rig.log.players = 2;
    assert_eq!(
        rig.local("Cue", Executed),
        ["boom", "quake for 0", "quake for 1", "flinch", "dust for 0", "dust for 1"]
    );
}

#[test]
fn items_take_the_default_placement_and_the_cues_location() {
    let own = Item::new(Sound, "b").placed(Placement::at_socket("head"));
    let burst = Burst::new([Item::new(Sound, "a"), own]).placed(Placement::at_socket("hand"));
    let mut rig = rig_with(Handler::burst(burst, STAGE));
    let mut cue = rig.cue("Cue", Executed);
    assert_eq!(rig.route(&cue), ["a on hand", "b on head"]);
    cue.params.context.hit = Some(Hit::new(None, Vec3::X, Vec3::Y));
    assert_eq!(rig.route(&cue)[0], "a on hand at [1, 0, 0]");
}

#[test]
fn locality_is_judged_on_the_instigator_unless_the_target_is_chosen() {
    let condition = |locality| SpawnCondition::new().locality(locality);
    // Whether it plays on the instigator's machine, and on the target's.
    for (condition, expected) in [
        (condition(Locality::Always), [true, true]),
        (condition(Locality::LocalOnly), [true, false]),
        (condition(Locality::NonLocal), [false, true]),
        (condition(Locality::LocalOnly).judged_on_target(), [false, true]),
        (condition(Locality::NonLocal).judged_on_target(), [true, false]),
    ] {
        let mut rig = rig_with(Handler::burst(sound("bang").when(condition), STAGE));
        let mut cue = rig.cue("Cue", Executed);
        cue.params.context.instigator = Some(rig.ogre);
        let plays = [rig.ogre, rig.hero].map(|local| {
            rig.log.local = Some(local);
            !rig.route(&cue).is_empty()
        });
        assert_eq!(plays, expected);
    }
}

#[test]
fn surfaces_can_be_allowed_and_rejected() {
    let plays = |allowed: &[&str], rejected: &[&str]| {
        let mut rig = Rig::new();
        let condition = SpawnCondition::new()
            .allow_surfaces(allowed.iter().map(|name| rig.tag(name)))
            .reject_surfaces(rejected.iter().map(|name| rig.tag(name)));
        rig.register("Cue", Handler::burst(sound("bang").when(condition), STAGE));
        [None, Some("Surface.Metal.Rusty"), Some("Surface.Wood")].map(|surface| {
            let (mut cue, mut hit) = (rig.cue("Cue", Executed), Hit::new(None, Vec3::X, Vec3::Y));
            hit.surface = surface.map(|name| rig.tag(name));
            cue.params.context.hit = Some(hit);
            !rig.route(&cue).is_empty()
        })
    };
    assert_eq!(plays(&[], &[]), [true, true, true]);
    assert_eq!(plays(&["Surface.Metal"], &[]), [false, true, false]);
    assert_eq!(plays(&[], &["Surface.Metal"]), [true, false, true]);
    assert_eq!(plays(&["Surface"], &["Surface.Wood"]), [false, true, false]);
}

#[test]
fn chance_follows_the_routers_seed() {
    let rolls = |seed| {
        let mut rig = Rig::with(|router| router.with_seed(seed));
        let burst = sound("bang").when(SpawnCondition::new().chance(0.25));
        rig.register("Cue", Handler::burst(burst, STAGE));
        (0..1000).map(|_| rig.local("Cue", Executed).len()).collect::<Vec<_>>()
    };
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
    assert!((200..300).contains(&rolls(1).iter().sum::<usize>()));
}

#[test]
fn a_latent_burst_lives_for_its_delay_or_five_seconds() {
    for (delay, life) in [(0.0, 5.0), (2.0, 5.0), (8.0, 8.0)] {
        let handler = Handler::latent_burst(sound("pop"), STAGE);
        let mut rig = rig_with(handler.recycle_after(Time::from_seconds(delay)));
        assert_eq!(rig.local("Cue", Executed), ["pop"]);
        assert_eq!(rig.advance(life - 0.5), NOTHING);
        assert_eq!(rig.advance(0.5), ["expired pop"]);
    }
}

#[test]
fn another_execution_reuses_a_latent_burst_and_restarts_its_life() {
    let mut rig = rig_with(Handler::latent_burst(sound("pop"), STAGE));
    rig.local("Cue", Executed);
    rig.advance(4.0);
    assert_eq!(rig.local("Cue", Executed), ["pop"]);
    assert_eq!(rig.advance(4.0), NOTHING);
    assert_eq!(rig.advance(1.0), ["expired pop,pop"]);
}

fn fire() -> Rig {
    let fire = Loop::new(sound("roar")).on_added(sound("ignite")).on_executed(sound("crackle"));
    rig_with(Handler::looping(fire.on_removed(sound("hiss")), STAGE))
}

#[test]
fn a_loop_starts_when_present_and_stops_when_removed() {
    let mut rig = fire();
    assert_eq!(rig.add(rig.hero, "Cue.Fire"), ["ignite", "roar looping"]);
    assert_eq!(rig.local("Cue.Fire", Executed), ["crackle"]);
    assert_eq!(rig.remove(rig.hero, "Cue.Fire"), ["stop roar", "hiss"]);
}

#[test]
fn a_loop_needs_present_and_not_added() {
    assert_eq!(fire().local("Cue.Fire", Present), ["roar looping"]);
    assert_eq!(fire().local("Cue.Fire", Added), ["ignite"]);
    assert_eq!(fire().local("Cue.Fire", Executed), ["crackle"]);
}
