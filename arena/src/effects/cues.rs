//! A handler for each one-off cue of the stock content.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::CueKind;
use prowess_shooter::feedback::{self, Signal};
use prowess_shooter::geometry::scenery;

use super::Emitter;
use super::haptics::Haptics;
use super::muzzle::{Discharge, Discharges};
use crate::art::guns::Gun;
use crate::art::palette::{AMBER, HEALTH, IVORY};
use crate::audio::{Sound, Speakers};
use crate::camera::Screen;
use crate::character::Figure;
use crate::session::{Felt, Game};

/// How far away an explosion is still felt, in metres.
const BLAST_FELT: f32 = 18.0;

pub fn plugin(app: &mut App) {
    app.add_cue_handler("Cue.Fire", fire)
        .add_cue_handler("Cue.DryFire", dry_fire)
        .add_cue_handler("Cue.Reload", reload)
        .add_cue_handler("Cue.Impact", impact)
        .add_cue_handler("Cue.Damage", damage)
        .add_cue_handler("Cue.Death", death)
        .add_cue_handler("Cue.Explosion", explosion)
        .add_cue_handler("Cue.Swing", swing)
        .add_cue_handler("Cue.MeleeHit", melee_hit)
        .add_cue_handler("Cue.Dash", dash)
        .add_cue_handler("Cue.Pickup", pickup)
        .add_cue_handler("Cue.Heal", heal)
        .add_cue_handler("Cue.Aim", aim)
        .add_observer(sound_feedback);
}

/// All that a cue can be played with.
#[derive(SystemParam)]
struct Stagehand<'w, 's> {
    game: Game<'w>,
    emitter: Emitter<'w, 's>,
    speakers: Speakers<'w, 's>,
    haptics: Haptics<'w, 's>,
    discharges: ResMut<'w, Discharges>,
    figures: Query<'w, 's, (&'static mut Figure, &'static Transform)>,
}

impl Stagehand<'_, '_> {
    fn jolt_if_mine(&mut self, cue: &CueCall, strength: f32) {
        if self.game.is_me(cue.actor()) {
            self.haptics.jolt(strength);
        }
    }

    fn place(&self, cue: &CueCall) -> Option<Transform> {
        Some(*self.figures.get(cue.entity()?).ok()?.1)
    }

    fn figure(&mut self, cue: &CueCall) -> Option<Mut<'_, Figure>> {
        Some(self.figures.get_mut(cue.entity()?).ok()?.0)
    }

    fn trace_to(&mut self, cue: &CueCall, end: Vec3) {
        let colour = self.game.colour(cue.actor()).mix(&IVORY, 0.25);
        self.discharge(cue, Discharge::Tracer { end, colour });
    }

    fn discharge(&mut self, cue: &CueCall, discharge: Discharge) {
        self.discharges.0.extend(cue.entity().map(|pawn| (pawn, discharge)));
    }
}

fn fire(cue: CueCall, mut stage: Stagehand) {
    let name = stage.game.content().tags().name(cue.tag()).unwrap_or_default();
    let gun = Gun::named(name.rsplit('.').next().unwrap_or_default());
    let kick = if gun == Gun::Shotgun { 1.6 } else { 0.7 };
    stage.jolt_if_mine(&cue, kick * 0.3);
    if let Some(miss) = cue.params().location {
        stage.trace_to(&cue, miss);
    }
    let Some((place, mut figure)) = stage.place(&cue).zip(stage.figure(&cue)) else { return };
    figure.recoil = kick;
    stage.speakers.play_at(Sound::Shot(gun), place.translation + Vec3::Y);
    stage.discharge(&cue, Discharge::Flash { size: 0.2 + 0.2 * kick });
}

fn dry_fire(cue: CueCall, mut stage: Stagehand) {
    if stage.game.is_me(cue.actor()) {
        stage.speakers.play(Sound::DryFire);
    }
}

fn reload(cue: CueCall, mut stage: Stagehand) {
    if let Some(place) = stage.place(&cue) {
        stage.speakers.play_at(Sound::Reload, place.translation);
    }
}

fn impact(cue: CueCall, mut stage: Stagehand) {
    let Some(hit) = cue.params().context.hit else { return };
    stage.trace_to(&cue, hit.point);
    stage.speakers.play_at(Sound::Impact, hit.point);
    if hit.actor.is_some() {
        return stage.emitter.sparks(hit.point, hit.normal, IVORY, 3, 3.0);
    }
    stage.emitter.decal(hit.point, hit.normal, 0.14);
    if stage.game.is(hit.surface, "Surface.Metal") {
        stage.emitter.sparks(hit.point, hit.normal, AMBER, 5, 4.0);
    } else {
        stage.emitter.sparks(hit.point, hit.normal, AMBER, 2, 3.0);
        stage.emitter.dust(hit.point, hit.normal, 2, 0.2);
    }
}

fn damage(cue: CueCall, mut stage: Stagehand) {
    let (victim, params) = (cue.actor(), cue.params());
    stage.jolt_if_mine(&cue, (0.25 + params.magnitude as f32 / 80.0).min(1.0));
    let Some(hit) = params.context.hit else { return };
    let is_critical = stage.game.is(hit.surface, "Surface.WeakSpot");
    let (colour, count) = if is_critical { (AMBER, 12) } else { (stage.game.colour(victim), 5) };
    stage.emitter.sparks(hit.point, hit.normal * 0.6, colour, count, 4.0);
    if let Some(mut figure) = stage.figure(&cue) {
        figure.flinch = -hit.normal.with_y(0.0);
    }
}

fn death(cue: CueCall, mut stage: Stagehand) {
    stage.jolt_if_mine(&cue, 1.0);
    let colour = stage.game.colour(cue.actor());
    let Some((place, mut figure)) = stage.place(&cue).zip(stage.figure(&cue)) else { return };
    figure.limp_in = Some(cue.params().magnitude as f32);
    stage.emitter.sparks(place.translation + Vec3::Y * 1.2, Vec3::Y * 0.5, colour, 24, 6.0);
    stage.emitter.ripple(place.translation + Vec3::Y * 0.1, colour, 3.5);
    stage.speakers.play_at(Sound::Death, place.translation);
}

fn explosion(cue: CueCall, mut stage: Stagehand, screen: Screen) {
    let Some(at) = cue.params().location else { return };
    stage.emitter.explosion(at);
    stage.speakers.play_at(Sound::Explosion, at);
    let (above, below) = (at + Vec3::Y * 0.1, at - Vec3::Y * 1.5);
    if let Some(ground) = scenery(stage.game.world()).trace(above, below) {
        stage.emitter.decal(above.lerp(below, ground.fraction), ground.normal, 1.8);
    }
    if let Some(distance) = screen.eye().map(|eye| eye.distance(at)).filter(|&it| it < BLAST_FELT) {
        stage.haptics.jolt(1.0 - distance / BLAST_FELT);
    }
}

fn swing(cue: CueCall, mut stage: Stagehand) {
    if let Some(place) = stage.place(&cue) {
        stage.speakers.play_at(Sound::Whoosh, place.translation);
    }
}

fn melee_hit(cue: CueCall, mut stage: Stagehand) {
    stage.jolt_if_mine(&cue, 0.6);
    if let Some(place) = stage.place(&cue) {
        stage.speakers.play_at(Sound::Thud, place.translation);
        stage.emitter.sparks(place * vec3(0.0, 1.3, -0.8), Vec3::ZERO, IVORY, 8, 4.0);
    }
}

fn dash(cue: CueCall, mut stage: Stagehand) {
    stage.jolt_if_mine(&cue, 0.25);
    if let Some(place) = stage.place(&cue) {
        stage.speakers.play_at(Sound::Whoosh, place.translation);
        stage.emitter.dust(place.translation, Vec3::Y * 0.5, 6, 0.45);
        stage.emitter.ripple(
            place.translation + Vec3::Y * 0.1,
            stage.game.colour(cue.actor()),
            2.0,
        );
    }
}

fn pickup(cue: CueCall, mut stage: Stagehand) {
    if let Some(pad) = cue.params().location {
        stage.speakers.play_at(Sound::Pickup, pad);
        stage.emitter.ripple(pad + Vec3::Y * 0.2, stage.game.colour(cue.actor()), 3.0);
    }
}

fn heal(cue: CueCall, mut stage: Stagehand) {
    if let Some(place) = stage.place(&cue) {
        stage.speakers.play_at(Sound::Heal, place.translation);
        stage.emitter.motes(place.translation, HEALTH);
    }
}

fn aim(cue: CueCall, mut stage: Stagehand) {
    if cue.kind() == CueKind::Added && stage.game.is_me(cue.actor()) {
        stage.speakers.play(Sound::Rustle);
    }
}

fn sound_feedback(felt: On<Felt>, mut speakers: Speakers) {
    speakers.play(match &felt.0 {
        Signal::Pop(pop) if pop.is_critical => Sound::Critical,
        Signal::Sound(feedback::Sound::Hit) => Sound::Hit,
        Signal::Sound(feedback::Sound::Kill) => Sound::Kill,
        Signal::Sound(feedback::Sound::Hurt) => Sound::Hurt,
        _ => return,
    });
}
