//! The steps with which a handler changes a hit, an effect or a cast that is about to happen.

use smallvec::SmallVec;

use super::interpret::Frame;
use super::recipients::Who;
use crate::abilities::handlers::{self, HandlerEvent, On, Redirection};
use crate::abilities::{Run, RunRef};
use crate::content::{Keys, writable};
use crate::error::finite;
use crate::formula::{Expr, Item, Items, Kind, List, Name, list_of};
use crate::ids::{AbilityId, AttributeId, EffectId};
use crate::sim::Slot;
use crate::tags::TagSet;
use crate::{ActorId, ActorRef, Error, Role, Target};

/// What the handler that is being read runs before.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Pending {
    #[default]
    Hit,
    Effect,
    Cast,
    /// Another's cast, as it reaches the holder.
    Targeting,
}

impl Pending {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Self {
        match keys.reader().scope.handled().filter(|on| on.is_before()) {
            Some(On::BeforeCast) => Self::Cast,
            Some(On::BeforeTargeted) => Self::Targeting,
            Some(On::BeforeEffectTaken | On::BeforeEffectDealt) => Self::Effect,
            Some(_) => Self::Hit,
            None => {
                keys.reject("do", "this step needs a handler that runs beforehand, such as one on `before_hit_taken`");
                Self::Hit
            }
        }
    }

    /// Rejects the keys of `all` that it has no use for.
    fn allow(self, keys: &mut Keys<'_, '_>, all: &[(&str, &[Self])]) {
        for (key, _) in all.iter().filter(|(_, users)| !users.contains(&self)) {
            keys.forbid(&[key], "a handler on another event");
        }
    }

    pub(super) fn read_scalable(keys: &mut Keys<'_, '_>) -> Self {
        let pending = Self::read(keys);
        if pending == Self::Targeting {
            keys.reject("do", "`before_targeted` can only `veto` or `redirect`: scale the hits or effects instead");
        }
        pending
    }
}

table! {
    pub(super) struct Alter for Step.0 {
        /// The amount of the hit.
        magnitude: Option<Expr>;
        /// The level of the effect or the cast.
        level: Option<Expr>;
        /// The stacks of the effect.
        stacks: Option<Expr>;
        /// The duration of the effect.
        duration: Option<Expr>;
        /// Tags to add to the hit or the effect.
        tags: TagSet;
    }
}

impl Alter {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        use Pending::{Cast, Effect, Hit};
        let users: [(_, &[_]); 5] = [
            ("magnitude", &[Hit]),
            ("level", &[Effect, Cast]),
            ("stacks", &[Effect]),
            ("duration", &[Effect]),
            ("tags", &[Hit, Effect]),
        ];
        Pending::read_scalable(keys).allow(keys, &users);
        Self::read_keys(keys)
    }

    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let [magnitude, level, stacks, duration] =
            [&self.magnitude, &self.level, &self.stacks, &self.duration]
                .map(|it| frame.optional(it));
        let (run, level, stacks, duration) = (frame.run_mut()?, level?, stacks?, duration?);
        let (event, handling) = (run.event.edit(), run.handling.edit());
        event.magnitude = magnitude?.map_or(event.magnitude, |amount| amount.max(0.0));
        event.instigator_tags.extend(self.tags.iter().copied());
        let answer = &mut handling.answer;
        answer.tags.extend(self.tags.iter().copied());
        answer.level = level.or(answer.level);
        answer.stacks = stacks.map(|stacks| stacks as u32).or(answer.stacks);
        // An instant or endless effect has no duration to change.
        answer.duration = duration.filter(|_| handling.duration > 0.0).or(answer.duration);
        Ok(())
    }
}

pub(super) fn scale(frame: &mut Frame<'_, '_>, by: &Expr) -> Result<(), Error> {
    let scaled = finite(frame.run()?.event.magnitude * frame.value(by)?.max(0.0))?;
    frame.run_mut().map(|run| run.event.edit().magnitude = scaled)
}

table! {
    pub(super) struct Redirect for Step.0 {
        pending: Pending [from = Pending::read];
        /// Who gets it instead.
        to: Option<List> [read = list_of(Kind::Actors)];
        /// The meta attribute that the hit goes through instead.
        attribute: Option<AttributeId> [read = writable];
        /// The effect that is applied instead.
        effect: Option<EffectId>;
        /// The ability that is cast instead.
        ability: Option<AbilityId>;
        /// How much of the hit, from 0 to 1. The default is all.
        share: Option<Expr> [within = 0.0..=1.0] => set(into Magnitude);
        /// Tags to add to that part of the hit.
        tags: TagSet;
    }
}

impl Redirect {
    pub(super) fn read(keys: &mut Keys<'_, '_>, is_redirect: bool) -> Option<Self> {
        use Pending::{Cast, Effect, Hit};
        let step = Self::read_keys(keys)?;
        let users: [(_, &[_]); 5] = [
            ("attribute", &[Hit]),
            ("share", &[Hit]),
            ("tags", &[Hit]),
            ("effect", &[Effect]),
            ("ability", &[Cast]),
        ];
        step.pending.allow(keys, &users);
        match step.pending {
            _ if is_redirect => keys.require("to"),
            Hit if !keys.has("tags") => keys.require("attribute"),
            Hit => {}
            Effect => keys.require("effect"),
            Cast => keys.require("ability"),
            Pending::Targeting => {
                keys.reject("do", "`before_targeted` can only `veto` or `redirect`")
            }
        }
        Some(step)
    }

    /// Several receivers split a hit's share evenly. With none, nothing changes.
    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let (inputs, event) = (frame.view()?.inputs(None), &frame.run()?.event);
        let mut receivers = SmallVec::<[Option<ActorId>; 8]>::new();
        match &self.to {
            Some(to) => {
                let found = to.items(&inputs)?;
                let actors = found.iter().filter_map(|item| Some(item.actor(inputs.world())?.id()));
                receivers.extend(
                    actors
                        .map(Some)
                        .filter(|&id| id != event.target || self.pending != Pending::Hit),
                );
            }
            None => receivers.push(None),
        }
        let is_split = self.pending == Pending::Hit && !receivers.is_empty();
        let share = frame.optional(&self.share)?.unwrap_or(1.0).clamp(0.0, 1.0);
        let (whole, run) = (if is_split { event.magnitude * share } else { 0.0 }, frame.run_mut()?);
        run.event.edit().magnitude -= whole;
        let (attribute, amount) = (self.attribute, whole / receivers.len() as f64);
        let Self { effect, ability, ref tags, .. } = *self;
        let redirection =
            |to| Redirection { to, attribute, effect, ability, amount, tags: tags.clone() };
        run.handling.edit().answer.redirections.extend(receivers.into_iter().map(redirection));
        Ok(())
    }
}

/// The actors whose handlers have let the run act on them, and those whose handlers have not.
const ADMITTED: Name = Name::of("#admitted");
const TURNED_AWAY: Name = Name::of("#turned away");

type ActorList<'a> = dyn Fn(RunRef<'_>) -> Result<Items, Error> + 'a;

pub(super) fn has_turned_away(holder: ActorId, run: &Run) -> bool {
    run.bindings.items(TURNED_AWAY).any(|it| *it == holder.into())
}

impl Frame<'_, '_> {
    /// Asks the handlers of each recipient that the run has not yet acted on.
    #[inline]
    pub(super) fn ask_targeted_handlers(&mut self, who: &Who) -> Result<(), Error> {
        self.ask_handlers_of(&|view| who.items(view))
    }

    /// The same, for the actors that `list` gives.
    #[inline]
    pub(super) fn ask_handlers_of(&mut self, list: &ActorList<'_>) -> Result<(), Error> {
        let uses = &self.sim.content.uses;
        let has_handlers = uses.handler(On::BeforeTargeted) || uses.handler(On::Targeted);
        if has_handlers && self.run()?.handling.written().is_none() {
            self.ask_each_target(list)
        } else {
            Ok(())
        }
    }

    fn ask_each_target(&mut self, list: &ActorList<'_>) -> Result<(), Error> {
        // A redirection brings in another recipient, who is asked in turn.
        loop {
            let (view, recipients) = (self.view()?, list(self.view()?)?);
            let is_unasked = |actor: &ActorRef<'_>| {
                let effects = actor.state().effects.active();
                let mut all = effects
                    .flat_map(|held| &view.owner.view.content.effects[held.spec.effect].handlers);
                let mut asked =
                    view.run.bindings.items(ADMITTED).chain(view.run.bindings.items(TURNED_AWAY));
                actor.id() != view.owner.id()
                    && actor.role() != Role::Replica
                    && all.any(|handler| matches!(handler.on, On::BeforeTargeted | On::Targeted))
                    && asked.all(|item| *item != actor.id().into())
            };
            let mut actors = recipients.iter().filter_map(|item| item.actor(view.owner.view));
            let Some(holder) = actors.find(is_unasked).map(|actor| actor.slot) else {
                return Ok(());
            };
            self.ask_target(holder)?;
        }
    }

    fn ask_target(&mut self, holder: Slot) -> Result<(), Error> {
        let (id, targets) = (self.sim.id(holder), self.targets()?);
        let RunRef { owner, run } = self.view()?;
        let mut handler_event = HandlerEvent {
            target: Some(id),
            ..HandlerEvent::of_run(On::BeforeTargeted, owner, run, &targets)
        };
        // A projectile stands for the cast that launched it.
        if let Some(spec) = owner.carried().first() {
            (handler_event.source, handler_event.ability) = (spec.source, spec.context().ability);
        }
        let stop = handlers::find(self.sim, holder, &handler_event).into_iter().find_map(|found| {
            let answer = handlers::ask(self.sim, holder, found, &handler_event)?;
            let instead = answer.redirections.first().and_then(|redirection| redirection.to);
            (answer.is_vetoed || instead.is_some_and(|other| other != id)).then_some(instead)
        });
        self.run_mut()?
            .bindings
            .push(if stop.is_some() { TURNED_AWAY } else { ADMITTED }, id.into());
        match stop {
            None => handlers::raise(
                self.sim,
                holder,
                &HandlerEvent { on: On::Targeted, ..handler_event },
            ),
            Some(instead) => {
                let world = self.sim.view();
                let kept =
                    |target: &Target| match Item::Target(target.clone()).is(&id.into(), world) {
                        true => instead.map(Item::from),
                        false => Some(Item::Target(target.clone())),
                    };
                let kept: Items = targets.iter().filter_map(kept).collect();
                self.run_mut()?.aim_at_items(&kept);
            }
        }
        self.sim.rt.scratch.targets.give_back(targets);
        Ok(())
    }
}
