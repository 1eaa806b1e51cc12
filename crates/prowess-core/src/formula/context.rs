//! What a formula knows besides attributes and tags: its parties, its event and its parameters.

use super::{Bindings, EffectItem, Expr, Inputs, Item, Name, Params, Party, Site};
use crate::abilities::Run;
use crate::actors::spread_draw;
use crate::attributes::PendingHit;
use crate::effects::Spec;
use crate::error::finite;
use crate::events::EffectContext;
use crate::ids::Serial;
use crate::tags::{Condition, HasTags, TagSet};
use crate::{ActorId, ActorRef, Error, Target, View};

/// What the formulas around one have bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Bound<'a> {
    /// What `it` is, with its depth.
    element: Option<(usize, &'a Item)>,
    tags: Option<&'a dyn HasTags>,
    outer: Option<&'a Bound<'a>>,
}

/// What formulas read as `event.*`, besides its amounts.
#[derive(Default)]
pub(super) struct EventParts<'a> {
    pub(super) source: Option<ActorId>,
    pub(super) instigator: Option<ActorId>,
    pub(super) target: Option<ActorId>,
    pub(super) targets: &'a [Target],
    pub(super) context: Option<&'a EffectContext>,
    pub(super) effect: Option<EffectItem>,
    pub(super) duration: f64,
    pub(super) is_triggered: bool,
}

impl<'a> Inputs<'a> {
    pub(crate) fn holder(&self) -> ActorRef<'a> {
        self.holder
    }

    pub(crate) fn world(&self) -> View<'a> {
        self.holder.view
    }

    pub(super) fn run(&self) -> Option<&'a Run> {
        if let Site::Run { run, .. } = self.site { Some(run) } else { None }
    }

    /// The effect that the formula is in. A handler sees it as it is now, unless it has ended.
    pub(crate) fn spec(&self) -> Option<&'a Spec> {
        match self.site {
            Site::Effect { spec, .. } | Site::Reaction { held: spec, .. } => Some(spec),
            Site::Run { run, .. } => {
                let handling = run.handling.written()?;
                let held = self.holder.state().effects.get(handling.held);
                Some(held.map_or(&handling.spec, |held| &held.spec))
            }
            Site::Actor { .. } | Site::Pair { .. } => None,
        }
    }

    pub(super) fn own_effect(&self) -> Option<EffectItem> {
        let (spec, mut all) = (self.spec()?, self.holder.state().effects.list.iter());
        let held = all.find(|held| std::ptr::eq(&held.spec, spec)).map(|held| held.serial);
        Some(EffectItem::of(spec, self.holder.id(), held.unwrap_or_default()))
    }

    pub(super) fn run_target(&self) -> Option<&'a Target> {
        let Site::Run { run, recipient } = self.site else { return None };
        recipient.or(run.targets.first())
    }

    pub(super) fn party(&self, party: Party) -> Option<Item> {
        match (self.site, self.spec(), party) {
            (Site::Reaction { .. } | Site::Pair { .. }, ..) => Some(self.actor(party)?.id.into()),
            (_, Some(spec), Party::Source) => Some(spec.source.unwrap_or(self.holder.id()).into()),
            (Site::Run { .. }, None, Party::Target) => self.run_target().cloned().map(Item::Target),
            _ => Some(self.holder.id().into()),
        }
    }

    fn chain(&self) -> impl Iterator<Item = &'a Bound<'a>> + use<'a> {
        std::iter::successors(self.bound, |bound| bound.outer)
    }

    pub(crate) fn with_element<T>(&self, item: &Item, work: impl FnOnce(&Inputs<'_>) -> T) -> T {
        let depth = self.chain().filter(|bound| bound.element.is_some()).count();
        let bound = Bound { element: Some((depth, item)), tags: None, outer: self.bound };
        work(&Inputs { bound: Some(&bound), ..*self })
    }

    pub(super) fn with_tags<T>(
        &self,
        tags: &dyn HasTags,
        work: impl FnOnce(&Inputs<'_>) -> T,
    ) -> T {
        let bound = Bound { element: None, tags: Some(tags), outer: self.bound };
        work(&Inputs { bound: Some(&bound), ..*self })
    }

    pub(super) fn element(&self, depth: usize) -> Option<&'a Item> {
        self.chain().filter_map(|bound| bound.element).find(|it| it.0 == depth).map(|it| it.1)
    }

    /// Whether the tags that the formula's key is about meet `condition`.
    pub(super) fn tags_meet(&self, condition: &Condition) -> bool {
        self.chain().find_map(|bound| bound.tags).is_some_and(|tags| condition.matches(&tags))
    }

    /// Spreads the step's one draw, so that each call, recipient and `it` has a number of its own.
    pub(super) fn random(&self, local: usize, call: u32) -> Option<f64> {
        let Site::Run { run, recipient } = self.site else { return None };
        let recipient = recipient.and_then(Target::actor).map(ActorId::to_bits);
        let items = self.chain().filter_map(|bound| Some(bound.element?.1.identity()));
        let salts = items.chain(recipient).chain([call.into()]);
        Some(spread_draw(*run.locals.get(local)?, salts))
    }

    pub(super) fn event(&self) -> EventParts<'a> {
        match self.site {
            Site::Run { run, .. } => {
                let (event, handling) = (&*run.event, &*run.handling);
                let (instigator, target) = (event.instigator, event.target);
                let holder = target.unwrap_or(self.holder.id());
                let bare = |effect| EffectItem::of(&Spec::new(effect), holder, Serial::default());
                EventParts {
                    source: handling.source.or(instigator),
                    instigator,
                    target,
                    targets: &event.targets,
                    context: Some(&event.context),
                    effect: handling.effect.or(event.effect.map(bare)),
                    duration: handling.duration,
                    is_triggered: handling.is_triggered,
                }
            }
            Site::Reaction { hit, .. } => {
                let target = self.world().at(hit.target).id();
                EventParts {
                    source: hit.spec.and_then(Spec::source),
                    instigator: hit.spec.and_then(Spec::instigator),
                    target: Some(target),
                    context: hit.spec.map(Spec::context),
                    effect: hit.spec.map(|spec| EffectItem::of(spec, target, Serial::default())),
                    ..EventParts::default()
                }
            }
            _ => EventParts::default(),
        }
    }

    /// Tests the event's own tag, and those of its instigator, ability and effect.
    pub(super) fn event_has(&self, condition: &Condition) -> bool {
        match self.site {
            Site::Run { run, .. } => {
                condition.matches(&(TagSet::from_iter(run.event.tag), &run.event.instigator_tags))
            }
            Site::Reaction { hit: PendingHit { spec: Some(spec), tags, .. }, .. } => {
                condition.matches(&(spec.source_tags(self.world().content), tags))
            }
            _ => condition.matches(&TagSet::new()),
        }
    }

    /// What a summon was left by its summoner, and then what the run or effect was given.
    pub(super) fn given(&self) -> [Option<&'a Bindings>; 2] {
        match (self.spec(), self.run()) {
            (None, Some(run)) => {
                [Some(&self.holder.state().extras.memory.params), Some(&run.bindings)]
            }
            (spec, _) => [None, spec.map(Spec::bindings)],
        }
    }

    pub(super) fn params(&self) -> Option<&'a Params> {
        let content = self.world().content;
        let of_effect = self.spec().map(|spec| &content.effects[spec.effect].params);
        of_effect.or_else(|| Some(&content.abilities[self.run()?.ability].params))
    }

    /// What was given wins over what is `declared`, and that over what a summon was left.
    pub(super) fn param(&self, name: Name, declared: Option<&Expr>) -> f64 {
        let [left, given] = self.given().map(|kept| kept?.number(name));
        match given.or_else(|| Some(declared?.raw(self))).or(left) {
            Some(value) => self.adjust(name, value),
            None => self.fail(Error::MissingParam(name.0)),
        }
    }

    fn adjust(&self, name: Name, value: f64) -> f64 {
        match (self.spec(), self.run()) {
            (Some(spec), _) => spec.adjusted(name, value),
            (None, run) => run.map_or(value, |run| run.adjustments.apply(name, value)),
        }
    }

    pub(crate) fn reads_param(&self, name: Name) -> bool {
        self.params().is_some_and(|own| own.reads(name))
    }

    /// Adjustments can make a cost free, but never a gain.
    #[inline]
    pub(crate) fn cost(&self, formula: &Expr) -> Result<f64, Error> {
        match self.adjusted(Name::COST, formula)? {
            ..0.0 if formula.value(self)? >= 0.0 => Ok(0.0),
            cost => Ok(cost),
        }
    }

    /// The value of a key that can be adjusted with no preparation, such as `range`. A definition
    /// with a parameter of that name has the parameter adjusted instead.
    #[inline]
    pub(crate) fn adjusted(&self, name: Name, formula: &Expr) -> Result<f64, Error> {
        let value = formula.value(self)?;
        if !self.world().content.uses.adjustments || self.reads_param(name) {
            return Ok(value);
        }
        finite(self.adjust(name, value))
    }
}
