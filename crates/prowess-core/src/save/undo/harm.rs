//! What a migration took from a world, apart from what it only worked out again.

use std::collections::BTreeMap;

use super::Outcome;
use crate::save::Loss;
use crate::save::format::{Actor, Body, Effect, Grant, Id};
use crate::{AttributeId, Content};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    Reported(Loss),
    /// What reacted to the migration despawned it.
    Actor(Id),
    Base(Id, String),
    /// By its serial, as is a grant.
    Effect(Id, u64),
    Grant(Id, u64),
    /// A grant that was idle has started, as when its `requires` was missing.
    Start(Id, u64),
}

/// Each with its size, which is infinite unless a base has only moved.
pub(super) struct Harms(BTreeMap<Harm, f64>);

impl Harms {
    pub(super) fn of(before: &Body, after: &Outcome) -> Self {
        let reported = after.migration.losses().iter().cloned().map(Harm::Reported);
        let mut harms = Self(reported.map(|harm| (harm, f64::INFINITY)).collect());
        for old in &before.actors {
            if let Some(new) = after.body.actor(old.id) {
                harms.add_bases(old, new, &after.content);
                harms.add_holdings(old, new);
            } else {
                harms.0.insert(Harm::Actor(old.id), f64::INFINITY);
            }
        }
        harms
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them is smaller in `other`, or absent.
    pub(super) fn exceed(&self, other: &Self) -> bool {
        self.0.iter().any(|(harm, size)| other.0.get(harm).is_none_or(|other| other < size))
    }

    fn add_bases(&mut self, old: &Actor, new: &Actor, content: &Content) {
        for (name, was) in &old.attributes.values {
            let id = content.vocabulary.attributes.find(name);
            if id.is_some_and(|id: AttributeId| content.attributes[id].is_derived) {
                continue;
            }
            let is = id.and_then(|id| new.attributes.values.get(content.name(id)?));
            let size = is.map_or(f64::INFINITY, |is| (is.base - was.base).abs());
            self.0.extend((size > 0.0).then(|| (Harm::Base(old.id, name.clone()), size)));
        }
    }

    fn add_holdings(&mut self, old: &Actor, new: &Actor) {
        let is_whole = |was: &&Effect| new.effect(was.serial).is_some_and(|is| is_whole(was, is));
        let effects = old.effects.list.iter().filter(|was| !is_whole(was));
        let grants = old.grants().filter(|was| new.grants().all(|is| is.serial != was.serial));
        let has_started = |was: &&Grant| {
            old.runs().all(|run| run.grant != was.serial)
                && new.grants().any(|is| is.serial == was.serial && is.starts != was.starts)
        };
        let started = old.grants().filter(has_started);
        let harms = (effects.map(|was| Harm::Effect(old.id, was.serial)))
            .chain(grants.map(|was| Harm::Grant(old.id, was.serial)))
            .chain(started.map(|was| Harm::Start(old.id, was.serial)));
        self.0.extend(harms.map(|harm| (harm, f64::INFINITY)));
    }
}

/// Whether it still has all that could not be worked out from its definition.
fn is_whole(was: &Effect, is: &Effect) -> bool {
    let [old, new] = [was, is].map(|effect| {
        let timers = [&effect.expiry, &effect.period].map(|it| it.as_ref().map(|it| it.remaining));
        let details = effect.spec.details.as_deref();
        (timers, details.and_then(|it| it.pool), details.map_or(0, |it| it.captures.len()))
    });
    let keeps_timer = |(old, new): (Option<_>, _)| old.is_none() || old == new;
    (was.spec.stacks, was.is_inhibited) == (is.spec.stacks, is.is_inhibited)
        && old.0.into_iter().zip(new.0).all(keeps_timer)
        && (old.1.is_none() || new.1.is_some())
        && old.2 <= new.2
}
