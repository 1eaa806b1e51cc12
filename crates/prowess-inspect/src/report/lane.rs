//! The rows of the report, and the levels and marks that an actor's state and events give them.

use std::collections::BTreeMap;

use prowess::*;

/// In the order of the page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lane {
    Attribute(AttributeId),
    Ability(AbilityId),
    Effect(EffectId),
    Tag(Tag),
    Cue(Tag),
}

/// What a lane holds for a stretch of time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Level {
    /// An attribute's value, or how many runs, stacks or grants there are.
    pub(crate) amount: f64,
    /// An ability is only cooling down, or an effect is inhibited.
    pub(crate) is_inactive: bool,
}

impl Level {
    pub(crate) fn add_to<Row: Ord>(self, levels: &mut BTreeMap<Row, Self>, row: Row) {
        let join = |sum: &mut Self| {
            sum.amount += self.amount;
            sum.is_inactive &= self.is_inactive;
        };
        levels.entry(row).and_modify(join).or_insert(self);
    }
}

/// Something that happened in a lane at one moment.
pub(crate) struct Mark {
    pub(crate) time: Time,
    pub(crate) text: String,
    pub(crate) is_failure: bool,
}

impl Mark {
    pub(crate) fn mispredicted(self) -> Self {
        Self { text: format!("mispredicted: {}", self.text), is_failure: true, ..self }
    }
}

impl Lane {
    /// Its kind's place on the page.
    pub(crate) fn rank(self) -> u8 {
        match self {
            Self::Attribute(_) => 0,
            Self::Ability(_) => 1,
            Self::Effect(_) => 2,
            Self::Tag(_) => 3,
            Self::Cue(_) => 4,
        }
    }

    pub(crate) fn kind_and_name(self, content: &Content) -> (&'static str, &str) {
        let (kind, name) = match self {
            Self::Attribute(id) => ("attribute", content.name(id)),
            Self::Ability(id) => ("ability", content.name(id)),
            Self::Effect(id) => ("effect", content.name(id)),
            Self::Tag(tag) => ("tag", content.name(tag)),
            Self::Cue(tag) => ("cue", content.name(tag)),
        };
        (kind, name.unwrap_or("(unnamed)"))
    }

    /// Gives each lane in which `actor` holds something. A lane may come more than once.
    pub(crate) fn levels(actor: ActorRef<'_>, mut add: impl FnMut(Self, Level)) {
        let mut add = |lane, amount, is_inactive| add(lane, Level { amount, is_inactive });
        let content = actor.world().content();
        for (id, value) in actor.attributes().filter(|&(id, _)| !content.is_meta(id)) {
            add(Self::Attribute(id), value, false);
        }
        for ability in actor.abilities().filter(|ability| ability.is_active()) {
            add(Self::Ability(ability.id()), ability.runs().count() as f64, false);
        }
        for effect in actor.effects() {
            let (id, stacks) = (effect.id(), effect.stacks().into());
            match content.cooldown_of(id) {
                Some(ability) => add(Self::Ability(ability), 0.0, true),
                None => add(Self::Effect(id), stacks, effect.is_inhibited()),
            }
        }
        for tag in actor.tags().iter() {
            let is_cue = actor.lasting_cues().any(|cue| cue == tag);
            let lane = if is_cue { Self::Cue(tag) } else { Self::Tag(tag) };
            add(lane, actor.tags().exact_count(tag).into(), false);
        }
    }

    /// `None` for an event that the levels show well enough.
    pub(crate) fn mark(event: Event, content: &Content) -> Option<(Self, Mark)> {
        let usual = |lane, text: &str| (lane, text.to_owned(), false);
        let (lane, text, is_failure) = match event.kind {
            EventKind::AttributeChanged { attribute, old, new, .. }
                if content.is_meta(attribute) && new != 0.0 =>
            {
                let verb = if old == 0.0 { "gets" } else { "becomes" };
                usual(Self::Attribute(attribute), &format!("{verb} {}", (new * 1e3).round() / 1e3))
            }
            EventKind::AbilityActivated { ability, .. } => usual(Self::Ability(ability), "starts"),
            EventKind::AbilityEnded { ability, ending: Ending::Cancelled, .. } => {
                (Self::Ability(ability), "is cancelled".into(), true)
            }
            EventKind::AbilityRefused { ability, refusal, .. } => {
                (Self::Ability(ability), format!("cannot start ({})", refusal.reason), true)
            }
            EventKind::CommitFailed { ability, refusal, .. } => {
                (Self::Ability(ability), format!("cannot commit ({})", refusal.reason), true)
            }
            EventKind::EffectApplied { effect, .. } if content.cooldown_of(effect).is_none() => {
                usual(Self::Effect(effect), "is applied")
            }
            EventKind::EffectTicked { effect, .. } => usual(Self::Effect(effect), "ticks"),
            EventKind::EffectRefused { effect, reason, .. } => {
                (Self::Effect(effect), format!("is refused: {reason}"), true)
            }
            EventKind::Cue { tag, kind: CueKind::Executed, .. } => usual(Self::Cue(tag), "plays"),
            EventKind::Cue { tag, kind: CueKind::Added, .. } => usual(Self::Cue(tag), "starts"),
            _ => return None,
        };
        Some((lane, Mark { time: event.time, text, is_failure }))
    }
}
