//! The events that lead from one view of an actor to the next.

use crate::actors::ActorState;
use crate::clocks::{Keeper, Timebase, turns};
use crate::effects::ActiveEffect;
use crate::{Content, EffectHandle, EventKind, MontageStage, Removal, TagSet, Time};

pub(super) fn between(
    content: &Content,
    old: &ActorState,
    new: &ActorState,
    now: Time,
    report: &mut impl FnMut(EventKind),
) {
    if old.avatar() != new.avatar() {
        report(EventKind::AvatarChanged { avatar: new.avatar() });
    }
    for value in &new.attributes.values {
        if let Some(before) =
            old.attributes.get(value.id).filter(|before| before.current != value.current)
        {
            report(EventKind::AttributeChanged {
                attribute: value.id,
                old: before.current,
                new: value.current,
            });
        }
    }
    if old.tags != new.tags {
        let either = old.tags.iter().chain(new.tags.iter());
        let tags: TagSet = either.flat_map(|tag| content.tags().lineage(tag)).collect();
        for &tag in tags.iter().rev() {
            let (old, new) = (old.tags.count(tag), new.tags.count(tag));
            if old != new {
                report(EventKind::TagChanged { tag, old, new });
            }
        }
    }
    for &(clock, turn) in &new.extras.clocks.turns {
        if turn > old.extras.clocks.turn(clock) {
            report(EventKind::ClockAdvanced { clock, turn });
        }
    }
    effects(content, old, new, now, report);
    montage(content, old, new, new.pace().reading(Timebase::Own, now), report);
}

/// A view of one actor does not tell of the world's turns, so an effect on its last one counts.
fn has_run_out(
    content: &Content,
    gone: &ActiveEffect,
    old: &ActorState,
    new: &ActorState,
    now: Time,
) -> bool {
    let reached = match content.effects[gone.spec.effect].clock.named() {
        None => new.pace().reading(gone.timebase, now),
        Some(clock) if content.keeper_of(clock) == Some(Keeper::World) => turns(1),
        Some(clock) => {
            let passed =
                new.extras.clocks.turn(clock).saturating_sub(old.extras.clocks.turn(clock));
            turns(u32::try_from(passed).unwrap_or(u32::MAX))
        }
    };
    gone.expiry.due <= reached
}

fn effects(
    content: &Content,
    old: &ActorState,
    new: &ActorState,
    now: Time,
    report: &mut impl FnMut(EventKind),
) {
    let handle = |serial| EffectHandle { actor: new.id, serial };
    for gone in old.effects.list.iter().filter(|held| new.effects.get(held.serial).is_none()) {
        let removal = if has_run_out(content, gone, old, new, now) {
            Removal::Expired
        } else {
            Removal::Removed
        };
        report(EventKind::EffectRemoved {
            effect: gone.spec.effect,
            handle: handle(gone.serial),
            removal,
        });
    }
    for held in new.effects.list.iter() {
        let (effect, handle) = (held.spec.effect, handle(held.serial));
        let Some(before) = old.effects.get(held.serial) else {
            let source = held.spec.source.unwrap_or(new.id);
            report(EventKind::EffectApplied { effect, source, handle: Some(handle) });
            continue;
        };
        if before.spec.stacks != held.spec.stacks {
            report(EventKind::StacksChanged {
                effect,
                handle,
                old: before.spec.stacks,
                new: held.spec.stacks,
            });
        }
        if before.is_inhibited != held.is_inhibited {
            report(EventKind::EffectInhibited { effect, handle, inhibited: held.is_inhibited });
        }
    }
}

fn montage(
    content: &Content,
    old: &ActorState,
    new: &ActorState,
    now: Time,
    report: &mut impl FnMut(EventKind),
) {
    let (old, new) = (old.abilities.montage, new.abilities.montage);
    let is_same_play = old.plays == new.plays;
    if let Some(before) = old.playing.filter(|_| !is_same_play || new.playing.is_none()) {
        let has_run_out = before.natural_end(content).is_some_and(|end| end <= now);
        let stage = if has_run_out { MontageStage::Completed } else { MontageStage::Interrupted };
        report(EventKind::Montage { montage: before.montage, play: old.plays, stage });
    }
    let Some(playing) = new.playing else { return };
    let mut reach =
        |stage| report(EventKind::Montage { montage: playing.montage, play: new.plays, stage });
    if !is_same_play {
        reach(MontageStage::Started);
    }
    if playing.is_blending_out
        && !(is_same_play && old.playing.is_some_and(|before| before.is_blending_out))
    {
        reach(MontageStage::BlendOut);
    }
}
