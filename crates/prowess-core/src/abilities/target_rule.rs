//! What a controller may aim an ability at. Nothing that input names reaches a run unchecked.

use super::Reason;

use crate::content::{FromContent, Reader, keywords};
use crate::formula::{Expr, Inputs};
use crate::source::Node;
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
const DEFAULT_RANGE: f32 = 100.0;

/// An ability's `targeting`. The default is what holds without that key.
#[derive(Default)]
pub(super) struct TargetRule {
    pub(super) is_declared: bool,
    least: u32,
    most: Option<u32>,
    range: Option<Expr>,
    kind: TargetKind,
    filter: Option<Filter>,
    trusts_hits: bool,
}

/// How many targets, and how far away, if content says, and whether their hits count.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub(super) most: Option<u32>,
    pub(super) range: Option<f32>,
    pub(super) trusts_hits: bool,
}

impl FromContent for TargetRule {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.table(node, |keys| {
            let least: u32 = keys.or_default("least");
            let most: u32 = keys.optional("most").unwrap_or(least.max(1));
            keys.check_range("most", most.into(), least.into()..=limits::PENDING_INPUT as f64);
            let (range, kind): (Option<Expr>, _) =
                (keys.optional("range"), keys.or_default("kind"));
            if let Some(range) = range.as_ref().and_then(Expr::constant) {
                keys.check_range("range", range, 0.0..=f64::INFINITY);
            }
            if kind == TargetKind::Point {
                keys.forbid(&["side", "filter"], "a `kind` that includes actors");
            }
            Some(Self {
                is_declared: true,
                least,
                most: Some(most),
                range,
                kind,
                filter: Some(Filter::read(keys, Side::Any)),
                trusts_hits: keys.or_default("trust_hits"),
            })
        })
    }
}

impl TargetRule {
    pub(super) fn reach(&self, inputs: &Inputs<'_>) -> Result<Reach, Error> {
        let range = self.range.as_ref().map(|range| range.value(inputs)).transpose()?;
        Ok(Reach {
            most: self.most,
            range: range.map(|metres| metres as f32),
            trusts_hits: self.trusts_hits,
        })
    }

    /// Adds those of `asked` that are allowed to `kept`, and gives the first reason why one was not.
    /// Repeats, and actors that are gone, are left out without one.
    pub(super) fn screen<List: Extend<Target> + AsRef<[Target]>>(
        &self,
        owner: ActorRef<'_>,
        reach: Reach,
        asked: &[Target],
        kept: &mut List,
    ) -> Result<(), Reason> {
        let holder =
            |target: &Target| Some(owner.view.actor(target.actor()?).ok()?.owner_or_self().id());
        let (most, mut verdict) = (reach.most.unwrap_or(1) as usize, Ok(()));
        for target in asked.iter().filter(|_| most > 0).map(|target| self.believed(reach, target)) {
            let actor = holder(&target);
            let is_same =
                |other: &Target| *other == target || actor.is_some() && holder(other) == actor;
            if target.actor().is_some() && actor.is_none() || kept.as_ref().iter().any(is_same) {
                continue;
            }
            match self.check(owner, reach, &target) {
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
    fn believed(&self, reach: Reach, target: &Target) -> Target {
        match target.hit().filter(|_| !reach.trusts_hits) {
            Some(hit) => match hit.actor.filter(|_| self.kind != TargetKind::Point) {
                Some(actor) => Target::Actor(actor),
                None => Target::Point(hit.point),
            },
            None => target.clone(),
        }
    }

    fn check(&self, owner: ActorRef<'_>, reach: Reach, target: &Target) -> Result<(), Reason> {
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
                && self.filter.as_ref().is_none_or(|filter| filter.matches(owner, body))
        };
        if !body.is_none_or(is_valid) {
            return Err(Reason::InvalidTarget);
        }
        let Some(origin) = owner.position() else { return Ok(()) };
        let position = body.map(ActorRef::position);
        let is_nowhere = reach.range.is_some() && position == Some(None);
        let mut places = target.point().into_iter().chain(position.flatten());
        let is_far =
            places.any(|place| origin.distance(place) > reach.range.unwrap_or(DEFAULT_RANGE));
        if is_nowhere || is_far { Err(Reason::OutOfRange) } else { Ok(()) }
    }
}
