use serde::{Deserialize, Serialize};

use super::MontageDef;
use crate::actors::ActorState;
use crate::clocks::Timebase;
use crate::events::{EventKind, send};
use crate::ids::RunKey;
use crate::ids::{Cause, MontageId};
use crate::sim::{Due, Order, Sim, Slot};
use crate::{Content, Error, Time};

/// How far a montage has come. Each play ends with one of the last three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MontageStage {
    /// It began.
    Started,
    /// It began to fade, on its way to completing.
    BlendOut,
    /// It played to its end.
    Completed,
    /// Another montage replaced it, or it was stopped.
    Interrupted,
    /// Its ability was cancelled.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub(crate) montage: MontageId,
    pub(super) rate: f64,
    pub(super) section: usize,
    /// When it entered the section, in its actor's own time.
    pub(super) since: Time,
    /// The first marker that has not fired in this pass.
    pub(super) marker: usize,
    pub(crate) is_blending_out: bool,
    /// The ability that plays it, and whether an ordinary end of that ability stops it.
    pub(crate) owner: Option<(RunKey, bool)>,
    pub(crate) cause: Cause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MontageState {
    pub(crate) playing: Option<Playing>,
    pub(crate) plays: u32,
}

impl MontageState {
    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        self.playing.is_none_or(|playing| {
            let def = content.montages.get(playing.montage);
            is_good_rate(playing.rate)
                && def.is_some_and(|def| playing.section < def.sections.len())
        })
    }
}

fn is_good_rate(rate: f64) -> bool {
    rate > 0.0 && rate.is_finite()
}

pub(super) enum Milestone {
    Marker(crate::Tag),
    BlendOut,
    SectionEnd,
}

impl Playing {
    /// When it completes if it is left alone, once it is in its final section.
    pub(crate) fn natural_end(&self, content: &Content) -> Option<Time> {
        let section = &content.montages[self.montage].sections[self.section];
        let length = Time::from_seconds((section.end - section.start).seconds() / self.rate);
        section.next.is_none().then_some(self.since + length)
    }

    fn enter(&mut self, def: &MontageDef, section: usize, now: Time) {
        let start = def.sections[section].start;
        (self.section, self.since, self.is_blending_out) = (section, now, false);
        self.marker = def.markers.partition_point(|marker| marker.at < start);
    }

    pub(super) fn next_milestone(&self, def: &MontageDef) -> (Time, Milestone) {
        let section = &def.sections[self.section];
        let when = |position: Time| {
            let length = (position - section.start).max(Time::ZERO).units() as f64 / self.rate;
            self.since + Time::from_units(libm::round(length) as i64)
        };
        // A marker on the line between two sections belongs to the later one.
        let is_last = self.section + 1 == def.sections.len();
        let marker =
            def.markers.get(self.marker).filter(|marker| marker.at < section.end || is_last);
        let marker = marker.map(|marker| (when(marker.at), Milestone::Marker(marker.event)));
        let ending = if section.next.is_none() && !self.is_blending_out {
            (when(section.end - def.blend_out), Milestone::BlendOut)
        } else {
            (when(section.end).max(self.since + Time::SHORTEST), Milestone::SectionEnd)
        };
        marker.filter(|(time, _)| *time <= ending.0).unwrap_or(ending)
    }
}

pub(crate) fn next_due(content: &Content, state: &ActorState) -> Due {
    state.abilities.montage.playing.map_or(Due::NEVER, |playing| {
        let (due, _) = playing.next_milestone(&content.montages[playing.montage]);
        Due(state.moment(Timebase::Own, due), Order::Montage)
    })
}

fn store(sim: &mut Sim<'_>, slot: Slot, playing: Option<Playing>) {
    sim.edit(slot).abilities.edit().montage.playing = playing;
    sim.schedule(slot, next_due(sim.content, sim.state(slot)));
}

fn report(sim: &mut Sim<'_>, slot: Slot, montage: MontageId, stage: MontageStage) {
    let play = sim.state(slot).abilities.montage.plays;
    sim.emit(slot, EventKind::Montage { montage, play, stage });
}

pub(crate) struct Play<'a> {
    pub(crate) rate: f64,
    pub(crate) section: Option<&'a str>,
    pub(crate) owner: Option<(RunKey, bool)>,
}

/// Replaces whatever is playing, and returns the number of this play.
pub(crate) fn play(
    sim: &mut Sim<'_>,
    slot: Slot,
    montage: MontageId,
    options: Play<'_>,
) -> Result<u32, Error> {
    let (def, Play { rate, section, owner }) = (&sim.content.montages[montage], options);
    let section = section.map_or(Some(0), |name| def.section(name)).ok_or(Error::NoSuchSection)?;
    if !is_good_rate(rate) {
        return Err(Error::BadMontageRate);
    }
    stop(sim, slot, MontageStage::Interrupted);
    let (since, cause) = (sim.reading(slot, Timebase::Own), sim.rt.origin.cause);
    let mut playing =
        Playing { montage, rate, section, since, marker: 0, is_blending_out: false, owner, cause };
    playing.enter(def, section, since);
    let state = &mut sim.edit(slot).abilities.edit().montage;
    state.plays = state.plays.wrapping_add(1);
    let play = state.plays;
    store(sim, slot, Some(playing));
    report(sim, slot, montage, MontageStage::Started);
    Ok(play)
}

pub(crate) fn stop(sim: &mut Sim<'_>, slot: Slot, stage: MontageStage) {
    if let Some(playing) = sim.state(slot).abilities.montage.playing {
        store(sim, slot, None);
        report(sim, slot, playing.montage, stage);
    }
}

/// The run no longer looks after its montage, if it has one.
pub(crate) fn release(sim: &mut Sim<'_>, slot: Slot, run: RunKey, is_cancelled: bool) {
    match sim.state(slot).abilities.montage.playing.and_then(|playing| playing.owner) {
        Some((owner, _)) if owner == run && is_cancelled => {
            stop(sim, slot, MontageStage::Cancelled)
        }
        Some((owner, true)) if owner == run => stop(sim, slot, MontageStage::Interrupted),
        _ => {}
    }
}

/// Does nothing if no montage is playing.
pub(crate) fn jump(sim: &mut Sim<'_>, slot: Slot, section: &str) -> Result<(), Error> {
    let Some(mut playing) = sim.state(slot).abilities.montage.playing else { return Ok(()) };
    let def = &sim.content.montages[playing.montage];
    let section = def.section(section).ok_or(Error::NoSuchSection)?;
    playing.enter(def, section, sim.reading(slot, Timebase::Own));
    store(sim, slot, Some(playing));
    Ok(())
}

/// Passes one milestone, so that abilities can react to it before the next.
pub(crate) fn fire_due(sim: &mut Sim<'_>, slot: Slot, time: Time) {
    let Some(mut playing) = sim.state(slot).abilities.montage.playing else { return };
    let (def, actor) = (&sim.content.montages[playing.montage], sim.id(slot));
    let (due, milestone) = playing.next_milestone(def);
    if sim.state(slot).moment(Timebase::Own, due) > time {
        return;
    }
    sim.rt.work.budget.count();
    playing.cause = playing.cause.then(0);
    sim.rt.origin.cause = playing.cause;
    match (milestone, def.sections[playing.section].next) {
        (Milestone::Marker(tag), _) => {
            playing.marker += 1;
            send::gameplay_event(
                sim,
                slot,
                tag,
                crate::events::Payload { instigator: Some(actor), ..Default::default() },
            );
        }
        (Milestone::BlendOut, _) => {
            playing.is_blending_out = true;
            report(sim, slot, playing.montage, MontageStage::BlendOut);
        }
        (Milestone::SectionEnd, Some(next)) => {
            playing.enter(def, next, due + sim.lag(slot, Timebase::Own, due))
        }
        (Milestone::SectionEnd, None) => return stop(sim, slot, MontageStage::Completed),
    }
    store(sim, slot, Some(playing));
}
