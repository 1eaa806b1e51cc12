use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use super::SaveError;
use super::format::{self, EffectName, Moment};
use crate::clocks::{Pace, Timebase};
use crate::formula::{Part, Probe, Read};
use crate::host::HostTypes;
use crate::store::{Blank, Lazy};
use crate::{Content, EffectHandle, EffectId, Named, TagCounts, TagSet, Time};

/// Turns ids into names, and moments into the time from now.
pub(crate) struct Saver<'c> {
    pub(crate) content: &'c Content,
    pub(crate) host: Option<&'c HostTypes>,
    now: Time,
    /// That of the actor that is being saved.
    pub(crate) pace: Cell<Pace>,
    problem: OnceCell<SaveError>,
    keeps_blanks: bool,
}

impl<'c> Saver<'c> {
    pub(crate) fn new(content: &'c Content, host: Option<&'c HostTypes>, now: Time) -> Self {
        Self {
            content,
            host,
            now,
            pace: Cell::default(),
            problem: OnceCell::new(),
            keeps_blanks: false,
        }
    }

    /// Gives every save the same fields, so that they can be merged.
    pub(crate) fn keeping_blanks(self) -> Self {
        Self { keeps_blanks: true, ..self }
    }

    /// Whether a part of an actor is written.
    pub(crate) fn writes<T: Blank + PartialEq>(&self, part: &Lazy<T>) -> bool {
        self.keeps_blanks || **part != *T::blank()
    }

    /// Fails the save.
    pub(crate) fn refuse(&self, type_name: &'static str, reason: String) {
        self.problem.get_or_init(|| SaveError::Value { type_name, reason });
    }

    /// The first thing that could not be saved.
    pub(crate) fn finish(self) -> Result<(), SaveError> {
        self.problem.into_inner().map_or(Ok(()), Err)
    }

    /// An id from other content has an empty name, which is dropped when it is loaded.
    pub(crate) fn name(&self, id: impl Named) -> String {
        self.content.label(id).into()
    }

    pub(crate) fn effect(&self, effect: EffectId) -> EffectName {
        match self.content.cooldown_of(effect) {
            Some(ability) => EffectName::CooldownOf(self.name(ability)),
            None if effect == self.content.dynamic_tag_effect => EffectName::DynamicTag,
            None => EffectName::Named(self.name(effect)),
        }
    }

    pub(crate) fn tags(&self, tags: &TagSet) -> Vec<String> {
        tags.iter().map(|&tag| self.name(tag)).collect()
    }

    pub(crate) fn counts(&self, tags: &TagCounts) -> BTreeMap<String, u32> {
        tags.counts().map(|(tag, count)| (self.name(tag), count)).collect()
    }

    pub(crate) fn moment(&self, time: Time) -> Moment {
        self.moment_on(Timebase::World, time)
    }

    pub(crate) fn moment_on(&self, base: Timebase, time: Time) -> Moment {
        let now = self.pace.get().reading(base, self.now);
        if time == Time::NEVER { time } else { time - now }.units()
    }

    pub(crate) fn stacks(&self, (handle, count): (EffectHandle, u32)) -> format::Stacks {
        format::Stacks { actor: handle.actor.into(), effect: handle.serial.0, count }
    }
}

impl Read {
    /// What a save knows a captured value by, so this text must not change.
    pub(crate) fn spell(&self, content: &Content) -> String {
        let Self { party, probe, snapshot, capture: _, formula: _ } = self;
        let what = match probe {
            Probe::Has(condition) => format!("has {}", condition.spell(content.tags())),
            Probe::Watch(_) => String::new(),
            Probe::Count(tag) => format!("count {}", content.label(*tag)),
            Probe::Attribute { id, part, only } => {
                let part = match part {
                    Part::Current => "current".into(),
                    Part::Base => "base".into(),
                    Part::Bonus => "bonus".into(),
                    Part::UpTo(channel) => format!("channel {channel}"),
                };
                let filter = |(party, test): &(_, crate::Condition)| {
                    format!(" if {party} {}", test.spell(content.tags()))
                };
                let only = only.as_deref().map(filter).unwrap_or_default();
                format!("{part} {}{only}", content.label(*id))
            }
        };
        format!("{} {party} {what}", if *snapshot { "snapshot" } else { "live" })
    }
}
