//! Telling events and entries in a designer's words.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use prowess_core::internal::ApplyFails;
use prowess_core::*;

use crate::Stage;
use crate::names::{Names, number, place};
use crate::script::{Call, Directive, Request};
use crate::tally::Counter;

/// A line for an entry that the events alone would not show.
pub(crate) fn directive(directive: &Directive, names: Names<'_>) -> Option<String> {
    Some(match *directive {
        Directive::Input(_, Request::Press { input, .. }) => format!("presses {}", names.of(input)),
        Directive::Input(_, Request::Release(input)) => format!("releases {}", names.of(input)),
        Directive::Input(_, Request::Confirm) => "confirms".into(),
        Directive::Input(_, Request::Cancel) => "backs out".into(),
        Directive::Input(_, Request::CancelAbility(ability))
        | Directive::Call(_, Call::Cancel(ability)) => {
            format!("asks to cancel {}", names.of(ability))
        }
        Directive::Call(_, Call::ChangeCooldown { ability, by }) => {
            let by = length(by, internal::cooldown_counts_turns(names.content, ability));
            format!("the cooldown of {} changes by {by}", names.of(ability))
        }
        Directive::Call(_, Call::ChangeDuration { effect, by }) => {
            let by = length(by, internal::duration_counts_turns(names.content, effect));
            format!("the duration of {} changes by {by}", names.of(effect))
        }
        Directive::Call(_, Call::SetTimeScale(scale)) => {
            format!("has its time scaled by {}", number(scale))
        }
        Directive::Call(_, Call::Move(position)) => format!("moves to {}", place(position)),
        Directive::Call(_, Call::SetTeam(Team(team))) => format!("joins team {team}"),
        Directive::Input(_, Request::Aim(direction)) => format!("aims along {}", place(direction)),
        Directive::Input(_, Request::Registered { ref name, .. })
        | Directive::Call(_, Call::Registered { ref name, .. }) => format!("does {name}"),
        _ => return None,
    })
}

fn length(length: Time, in_turns: bool) -> String {
    format!("{} {}", number(length.seconds()), if in_turns { "turn(s)" } else { "s" })
}

/// The world reports an effect after the changes that it made, but a reader wants it before them.
#[derive(Default)]
pub(crate) struct CauseFirst {
    /// What the latest unbroken run of changes shares, and the line on which it began.
    changes: Option<((ActorId, Time, Cause), usize)>,
}

impl CauseFirst {
    /// Where the line for the next `event` belongs, in a timeline of `lines` lines.
    pub(crate) fn place(&mut self, event: Event, lines: usize) -> usize {
        let key = (event.actor, event.time, event.cause);
        let run = self.changes.take().filter(|(shared, _)| *shared == key);
        let first = run.map_or(lines, |(_, first)| first);
        match event.kind {
            EventKind::EffectApplied { .. } | EventKind::EffectRemoved { .. } => return first,
            EventKind::AttributeChanged { .. }
            | EventKind::TagChanged { .. }
            | EventKind::StacksChanged { .. }
            | EventKind::Cue { .. }
            | EventKind::Gameplay { .. } => self.changes = Some((key, first)),
            _ => {}
        }
        lines
    }
}

/// Tells the events of one tick.
pub(crate) struct Narrator<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) events: &'a Events,
    pub(crate) moving_ticks: u64,
    /// The tags of the cues among `events`, with their actors. A runaway tick has very many.
    pub(crate) cues: &'a OnceCell<BTreeSet<(ActorId, Tag)>>,
}

impl Narrator<'_> {
    /// `None` for an event that would only be noise. `at` is its position among the tick's.
    pub(crate) fn event(
        &self,
        at: usize,
        event: Event,
        counted: Option<Counter>,
    ) -> Option<String> {
        let names = self.stage.names();
        Some(match event.kind {
            EventKind::Spawned if self.stage.cast().iter().all(|own| own.id != event.actor) => {
                "appears".into()
            }
            EventKind::ClockAdvanced { clock, turn, .. } => format!("{} {turn}", names.of(clock)),
            EventKind::Despawned => "leaves the world".into(),
            EventKind::TagChanged { .. } => self.tag(at, event)?,
            EventKind::AttributeChanged { attribute, old, new, .. } => {
                let is_meta = names.content.is_meta(attribute);
                if is_meta || event.cause == Cause::REGENERATION.then(self.moving_ticks) {
                    return None;
                }
                format!("{} {} -> {}", names.of(attribute), number(old), number(new))
            }
            EventKind::Montage { montage, stage, .. } => {
                let verb = match stage {
                    MontageStage::Started => "starts",
                    MontageStage::Completed => "completes",
                    MontageStage::Interrupted => "is interrupted",
                    MontageStage::Cancelled => "is cancelled",
                    _ => return None,
                };
                format!("montage {} {verb}", names.of(montage))
            }
            EventKind::Gameplay { tag, detail, .. } => match self.events.gameplay_event(detail) {
                Some(&GameplayEvent { amounts: Some(amounts), .. })
                    if number(amounts.requested) != number(amounts.applied) =>
                {
                    let [requested, absorbed, applied] =
                        [amounts.requested, amounts.absorbed, amounts.applied].map(number);
                    let tag = names.of(tag);
                    format!(
                        "event {tag} ({requested} requested, {absorbed} absorbed, {applied} applied)"
                    )
                }
                Some(payload) if payload.magnitude != 0.0 => {
                    format!("event {} ({})", names.of(tag), number(payload.magnitude))
                }
                _ => format!("event {}", names.of(tag)),
            },
            EventKind::Cue { tag, .. } => match counted? {
                Counter::CueAdded(_) => format!("cue {} starts", names.of(tag)),
                Counter::CueRemoved(_) => format!("cue {} stops", names.of(tag)),
                _ => format!("cue {} plays", names.of(tag)),
            },
            EventKind::Message { channel, .. } => format!("message on {}", names.of(channel)),
            kind => {
                self.ability(kind).or_else(|| self.cooldown(kind)).or_else(|| self.effect(event))?
            }
        })
    }

    fn tag(&self, at: usize, event: Event) -> Option<String> {
        let (names, (tag, is_present)) = (self.stage.names(), event.kind.tag_toggled()?);
        // A change is announced for its own tag, and straight afterwards for each ancestor.
        let before = at.checked_sub(1).and_then(|before| self.events.iter().nth(before));
        let is_ancestor = before.is_some_and(|before| match before.kind {
            EventKind::TagChanged { tag: child, .. } => {
                names.content.tags().parent(child) == Some(tag)
            }
            _ => false,
        });
        let cues = || self.events.cues().iter().map(|cue| (cue.actor, cue.tag)).collect();
        let is_cue = self.cues.get_or_init(cues).contains(&(event.actor, tag));
        let verb = if is_present { "gains" } else { "loses" };
        (!is_ancestor && !is_cue).then(|| format!("{verb} {}", names.of(tag)))
    }

    fn ability(&self, kind: EventKind) -> Option<String> {
        let name = |ability| self.stage.names().of(ability);
        Some(match kind {
            EventKind::AbilityGranted { ability, handle, .. }
                if !self.stage.first_grants.contains(&handle) =>
            {
                format!("is granted {}", name(ability))
            }
            EventKind::AbilityRevoked { ability, .. } => format!("{} is revoked", name(ability)),
            EventKind::AbilityActivated { ability, .. } => format!("starts {}", name(ability)),
            EventKind::AbilityRefused { ability, refusal, .. } => {
                format!("cannot start {} ({})", name(ability), refusal.reason)
            }
            EventKind::CommitFailed { ability, refusal, .. } => {
                format!("cannot commit {} ({})", name(ability), refusal.reason)
            }
            EventKind::AbilityEnded { ability, ending, .. } => match ending {
                Ending::Finished => format!("finishes {}", name(ability)),
                Ending::Cancelled => format!("{} is cancelled", name(ability)),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn cooldown(&self, kind: EventKind) -> Option<String> {
        let (effect, news) = match kind {
            EventKind::EffectApplied { effect, .. } => (effect, "goes on cooldown"),
            EventKind::StacksChanged { effect, old, new, .. } if new < old => {
                (effect, "regains a charge")
            }
            EventKind::EffectRemoved { effect, .. } => (effect, "comes off cooldown"),
            _ => return None,
        };
        let names = self.stage.names();
        Some(format!("{} {news}", names.of(names.content.cooldown_of(effect)?)))
    }

    fn effect(&self, event: Event) -> Option<String> {
        let names = self.stage.names();
        let (effect, news) = match event.kind {
            EventKind::EffectApplied { effect, source, .. } if source != event.actor => {
                (effect, format!("is applied by {}", names.actor(source)))
            }
            EventKind::EffectApplied { effect, .. } => (effect, "is applied".into()),
            EventKind::EffectRefused { effect, reason, .. } => {
                (effect, format!("is refused ({})", ApplyFails::from(reason)))
            }
            EventKind::EffectTicked { effect, .. } => (effect, "ticks".into()),
            EventKind::StacksChanged { effect, old, new, .. } if old != new => {
                (effect, format!("stacks {old} -> {new}"))
            }
            EventKind::EffectInhibited { effect, inhibited, .. } => {
                (effect, if inhibited { "is suspended" } else { "resumes" }.into())
            }
            EventKind::EffectRemoved { effect, removal, .. } => {
                (effect, if removal == Removal::Expired { "expires" } else { "is removed" }.into())
            }
            _ => return None,
        };
        Some(format!("{} {news}", names.content.name(effect)?))
    }
}
