//! What a controller may aim an ability at. Nothing that input names reaches a run unchecked.

use super::Reason;
use crate::content::{Keys, keywords};
use crate::formula::{Expr, Inputs, Name};
use crate::targeting::{Filter, Side};
use crate::{ActorRef, Error, Target, limits};

keywords! {
    /// What kind of target input may name.
    pub enum TargetKind {
        /// An actor, a point, a direction, or a kind of the game's own.
        Any = "any",
        /// An actor.
        Actor = "actor",
        /// A point.
        Point = "point",
    }
}

/// Metres.
pub(super) const DEFAULT_RANGE: f32 = 100.0;

table! {
    /// An ability's `targeting`. The default is what holds without that key.
    #[derive(Default)]
    pub(super) struct TargetRule for Targeting.0 {
        /// How many targets it needs. The default is 0.
        least: u32 => set(u32);
        /// How many targets it takes. The default is 1.
        most: Option<u32> [from = |keys| least.map(|least| read_most(keys, least))];
        /// How far away they may be, in metres. The default is 100.
        range: Option<Expr> [within = 0.0..=f64::INFINITY] => set(into Magnitude);
        /// Whether a target must be an `actor` or a `point`. The default is `any`.
        kind: TargetKind => set(TargetKind);
        filter: Option<Filter> [from = |keys| kind.map(|kind| read_filter(keys, kind))];
        /// Whether a hit that input names keeps its point, normal and surface.
        trusts_hits as trust_hits: bool => set(bool);
    }
    indirect {
        /// Whose side an actor must be on. The default is `any`.
        side => set(Side);
        /// A condition on an actor's tags, or a formula about it.
        filter => set(into String);
    }
    derived {
        pub(super) is_declared: bool = true,
    }
}
from_table!(TargetRule);

/// How many targets, and how far away, if content says, and whether their hits count.
#[derive(Clone, Copy, Default)]
pub(super) struct TargetLimits {
    pub(super) most: Option<u32>,
    pub(super) range: Option<f32>,
    pub(super) trusts_hits: bool,
}

fn read_most(keys: &mut Keys<'_, '_>, least: u32) -> u32 {
    let most = keys.optional("most").unwrap_or(least.max(1));
    keys.check_range("most", most.into(), least.into()..=limits::PENDING_INPUT as f64);
    most
}

fn read_filter(keys: &mut Keys<'_, '_>, kind: TargetKind) -> Filter {
    if kind == TargetKind::Point {
        keys.forbid(&["side", "filter"], "a `kind` that includes actors");
    }
    Filter::read(keys, Side::Any)
}

impl TargetRule {
    pub(super) fn limits(&self, inputs: &Inputs<'_>) -> Result<TargetLimits, Error> {
        let range =
            self.range.as_ref().map(|range| inputs.adjusted(Name::RANGE, range)).transpose()?;
        Ok(TargetLimits {
            most: self.most,
            range: range.map(|metres| metres as f32),
            trusts_hits: self.trusts_hits,
        })
    }

    /// Adds those of `asked` that are allowed to `kept`, and gives the first reason why one was not.
    /// Repeats, and actors that are gone, are left out without one.
    pub(super) fn filter_targets<List: Extend<Target> + AsRef<[Target]>>(
        &self,
        inputs: &Inputs<'_>,
        limits: TargetLimits,
        asked: &[Target],
        kept: &mut List,
    ) -> Result<(), Reason> {
        let owner = inputs.holder();
        let holder =
            |target: &Target| Some(owner.view.actor(target.actor()?).ok()?.owner_or_self().id());
        let (most, mut verdict) = (limits.most.unwrap_or(1) as usize, Ok(()));
        for target in asked.iter().filter(|_| most > 0).map(|target| self.trusted(limits, target)) {
            let actor = holder(&target);
            let is_same =
                |other: &Target| *other == target || actor.is_some() && holder(other) == actor;
            if target.actor().is_some() && actor.is_none() || kept.as_ref().iter().any(is_same) {
                continue;
            }
            match self.check(inputs, limits, &target) {
                Ok(()) if kept.as_ref().len() == most => {
                    return verdict.and(Err(Reason::TooManyTargets));
                }
                Ok(()) => kept.extend([target]),
                refused => verdict = verdict.and(refused),
            }
        }
        let has_enough = kept.as_ref().len() >= self.least as usize;
        verdict.and(has_enough.then_some(()).ok_or(Reason::NoTarget))
    }

    /// A hit's place and surface are only the client's word, so it counts as what it struck.
    fn trusted(&self, limits: TargetLimits, target: &Target) -> Target {
        match target.hit().filter(|_| !limits.trusts_hits) {
            Some(hit) => match hit.actor.filter(|_| self.kind != TargetKind::Point) {
                Some(actor) => Target::Actor(actor),
                None => Target::Point(hit.point),
            },
            None => target.clone(),
        }
    }

    fn check(
        &self,
        inputs: &Inputs<'_>,
        limits: TargetLimits,
        target: &Target,
    ) -> Result<(), Reason> {
        let owner = inputs.holder();
        let body = target.actor().and_then(|body| owner.view.actor(body).ok());
        let is_of_kind = match self.kind {
            TargetKind::Any => true,
            TargetKind::Actor => body.is_some(),
            TargetKind::Point => target.point().is_some(),
        };
        if !is_of_kind {
            return Err(Reason::TargetKind);
        }
        let is_valid = |body: ActorRef<'_>| {
            (body.is_targetable() || body.owner_or_self().id() == owner.id())
                && self.filter.as_ref().map_or_else(
                    || crate::targeting::may_find(owner, body),
                    |it| it.matches(inputs, body),
                ) == Ok(true)
        };
        if !body.is_none_or(is_valid) {
            return Err(Reason::InvalidTarget);
        }
        let Some(origin) = owner.position() else { return Ok(()) };
        let position = body.map(ActorRef::position);
        let is_nowhere = limits.range.is_some() && position == Some(None);
        let mut places = target.point().into_iter().chain(position.flatten());
        let is_far =
            places.any(|place| origin.distance(place) > limits.range.unwrap_or(DEFAULT_RANGE));
        if is_nowhere || is_far { Err(Reason::OutOfRange) } else { Ok(()) }
    }
}
