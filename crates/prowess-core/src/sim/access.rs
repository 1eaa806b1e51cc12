use super::work::Queued;
use super::{Due, Origin, Runtime, Slot, Task, Upkeep};
use crate::actors::{ActorState, Stream, lifecycle};

use crate::events::{Culprit, EventKind, Fault, FaultReport};
use crate::tags::Tag;
use crate::{ActorId, ActorMut, ActorRef, Content, Error, Role, TickRate, Time};

/// A world, to read. Registered rules get one, and [`World::view`](crate::World::view) gives one.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub(crate) content: &'w Content,
    pub(crate) rt: &'w Runtime,
}
brief_debug!(View<'_>, |it| tick: it.tick());

impl<'w> View<'w> {
    /// The definitions that the world runs on.
    pub fn content(self) -> &'w Content {
        self.content
    }

    /// The current moment. While a timer fires, it is the moment at which that timer was due.
    pub fn now(self) -> Time {
        self.rt.now
    }

    /// The number of the tick that is running, or else of the last one. It starts at 0.
    pub fn tick(self) -> u64 {
        self.rt.shared.clock.tick
    }

    /// How many ticks make a second.
    pub fn tick_rate(self) -> TickRate {
        self.rt.shared.clock.rate
    }

    /// How much time the current tick covers.
    pub fn tick_length(self) -> Time {
        self.rt.shared.clock.tick_length()
    }

    /// One actor.
    #[inline]
    pub fn actor(self, id: ActorId) -> Result<ActorRef<'w>, Error> {
        self.rt.actors.find(id).map(|slot| self.at(slot)).ok_or(Error::NoSuchActor(id))
    }

    /// Every actor, in the order of their ids. It sorts them, so systems should prefer
    /// [`with`](Self::with).
    pub fn actors(self) -> impl Iterator<Item = ActorRef<'w>> {
        self.actors_and_world().filter(|actor| actor.id() != ActorId::WORLD)
    }

    /// Like [`actors`](Self::actors), with [`ActorId::WORLD`] if it exists. It is for code that
    /// copies all state, such as a network layer.
    pub fn actors_and_world(self) -> impl Iterator<Item = ActorRef<'w>> {
        let mut order = Vec::new();
        self.rt.actors.sort_into(&mut order);
        order.into_iter().map(move |(_, slot)| self.at(slot))
    }

    /// How many [`actors`](Self::actors) there are.
    pub fn actor_count(self) -> usize {
        self.rt.actors.len() - usize::from(self.rt.actors.find(ActorId::WORLD).is_some())
    }

    pub(crate) fn at(self, slot: Slot) -> ActorRef<'w> {
        ActorRef { view: self, slot }
    }
}

/// A world, to command. Registered rules get one, and [`World::sim`](crate::World::sim) gives one.
///
/// It cannot step or restore, so no rule can pull the world from under itself.
pub struct Sim<'w> {
    pub(crate) content: &'w Content,
    pub(crate) rt: &'w mut Runtime,
}
brief_debug!(Sim<'_>, |it| tick: it.view().tick());

impl<'w> Sim<'w> {
    /// The world, to read.
    pub fn view(&self) -> View<'_> {
        View { content: self.content, rt: self.rt }
    }

    /// The definitions that the world runs on.
    pub fn content(&self) -> &'w Content {
        self.content
    }

    /// All that has happened since the events were last cleared.
    pub fn events(&self) -> &crate::Events {
        &self.rt.events
    }

    /// One actor, to read.
    pub fn actor(&self, id: ActorId) -> Result<ActorRef<'_>, Error> {
        self.view().actor(id)
    }

    /// One actor, to command.
    pub fn actor_mut(&mut self, id: ActorId) -> Result<ActorMut<'_>, Error> {
        self.reborrow().into_actor(id)
    }

    /// Adds an actor with nothing on it, which is its own avatar.
    pub fn spawn(&mut self) -> ActorMut<'_> {
        self.reborrow().into_spawned()
    }

    #[inline]
    pub(crate) fn into_actor(self, id: ActorId) -> Result<ActorMut<'w>, Error> {
        let slot = self.rt.actors.find(id).ok_or(Error::NoSuchActor(id))?;
        Ok(ActorMut::new(self, slot))
    }

    pub(crate) fn into_spawned(mut self) -> ActorMut<'w> {
        let slot = lifecycle::spawn(&mut self);
        ActorMut::new(self, slot)
    }

    pub(crate) fn reborrow(&mut self) -> Sim<'_> {
        Sim { content: self.content, rt: self.rt }
    }

    pub(crate) fn actor_at(&mut self, slot: Slot) -> ActorMut<'_> {
        ActorMut::new(self.reborrow(), slot)
    }

    #[inline]
    pub(crate) fn state(&self, slot: Slot) -> &ActorState {
        &self.rt.actors[slot].state
    }

    #[inline]
    pub(crate) fn edit(&mut self, slot: Slot) -> &mut ActorState {
        self.rt.actors.edit(slot)
    }

    #[inline]
    pub(crate) fn id(&self, slot: Slot) -> ActorId {
        self.state(slot).id
    }

    #[inline]
    pub(crate) fn role(&self, slot: Slot) -> Role {
        self.rt.actors[slot].role
    }

    /// The actor's slot, unless it is gone or is only a replica.
    #[inline]
    pub(crate) fn simulated(&self, id: ActorId) -> Option<Slot> {
        self.rt.actors.find(id).filter(|&slot| self.role(slot) != Role::Replica)
    }

    /// Reports an event to the game, and to the actor's abilities.
    #[inline(always)]
    pub(crate) fn emit(&mut self, slot: Slot, kind: EventKind) {
        self.open_unchanged(slot).emit(kind);
    }

    /// Tells the source's abilities that its effect was applied to the actor in `target`, and those
    /// of the actor that gets the credit.
    #[inline(never)]
    pub(crate) fn effect_dealt(&mut self, source: ActorId, effect: crate::EffectId, target: Slot) {
        if let Ok(dealer) = self.actor(source) {
            let target = self.id(target);
            let credited = Some(dealer.credited()).filter(|&id| id != source && source != target);
            for id in [source].into_iter().chain(credited) {
                let Some(dealer) = self.simulated(id) else { continue };
                self.queue_task(dealer, Task::Dealt(effect, target));
            }
        }
    }

    #[cold]
    pub(crate) fn fault(&mut self, actor: Option<ActorId>, fault: Fault) {
        self.report_fault(actor, fault.own_culprit(), fault);
    }

    /// For a fault that does not itself say in which definition it happened.
    #[cold]
    pub(crate) fn fault_in(&mut self, slot: Slot, culprit: Option<Culprit>, fault: Fault) {
        self.report_fault(Some(self.id(slot)), culprit, fault);
    }

    /// Reports why a formula failed. `not_finite` is the fault for its definition.
    #[cold]
    pub(crate) fn formula_failed(&mut self, slot: Slot, not_finite: Fault, error: Error) {
        let fault = if error == Error::NotFinite { not_finite } else { Fault::Rule(error) };
        self.fault_in(slot, not_finite.own_culprit(), fault);
    }

    fn report_fault(&mut self, actor: Option<ActorId>, culprit: Option<Culprit>, fault: Fault) {
        let (actor, fault) = match fault {
            Fault::Step(_, Error::MissingInput(missing))
            | Fault::Rule(Error::MissingInput(missing)) => {
                (Some(missing.actor), Fault::MissingInput(missing))
            }
            Fault::Rule(Error::MissingParam(name)) => (actor, Fault::MissingParam(name)),
            _ => (actor, fault),
        };
        let time = self.rt.now;
        // A chain is cut at each of its loose ends, which is still one fault.
        if let Some(last) = self.rt.events.faults.last_mut()
            && (last.time, last.actor, last.fault) == (time, actor, fault)
            && (last.culprit == culprit || fault == Fault::RunawayReactions)
        {
            last.culprit = last.culprit.or(culprit);
        } else {
            self.rt.events.faults.push(FaultReport { time, actor, fault, culprit });
        }
    }

    #[cold]
    pub(crate) fn fault_on(&mut self, slot: Slot, fault: Fault) {
        self.fault(Some(self.id(slot)), fault);
    }

    pub(crate) fn queue_upkeep(&mut self, slot: Slot, work: Upkeep) {
        self.rt.work.queue_upkeep(slot, self.rt.origin, work);
    }

    pub(crate) fn queue_upkeep_from(&mut self, slot: Slot, origin: Origin, work: Upkeep) {
        self.rt.work.queue_upkeep(slot, origin, work);
    }

    pub(crate) fn descends_from(&self, link: super::Link) -> bool {
        self.rt.work.has_link(self.rt.origin, link)
    }

    pub(crate) fn wake_each_tick(&mut self, slot: Slot) {
        self.rt.ticking.insert(self.id(slot), slot);
    }

    /// Follows a change to the actor's effects or variables, which its formulas may read.
    pub(crate) fn holdings_changed(&mut self, slot: Slot) {
        self.may_need_ticks(slot);
        if self.content.uses.holdings && self.rt.actors[slot].hints.follows_tags {
            self.queue_upkeep(slot, Upkeep::ReviewTags(None));
        }
    }

    /// The aura is listed at once, so that the tick's end refreshes it even if this chain is cut.
    pub(crate) fn queue_aura_refresh(&mut self, slot: Slot, serial: crate::ids::Serial) {
        self.rt.auras.add(crate::EffectHandle { actor: self.id(slot), serial });
        self.queue_upkeep(slot, Upkeep::RefreshAura(serial));
    }

    pub(crate) fn queue_task(&mut self, slot: Slot, work: Task) {
        self.rt.work.queue_task(slot, self.rt.origin, work);
    }

    /// Lets the task in hand go on once all that it has just caused has settled.
    pub(crate) fn queue_after_reactions(&mut self, slot: Slot, origin: Origin, work: Task) {
        self.rt.work.stack.push(Queued { slot, origin, work });
    }

    /// Whether the last change queued anything.
    #[inline]
    pub(crate) fn has_reactions(&self) -> bool {
        !self.rt.work.upkeep.is_empty() || !self.rt.work.fresh.is_empty()
    }

    #[inline]
    pub(crate) fn retry_held(&mut self, slot: Slot) {
        self.open_unchanged(slot).retry_held();
    }

    /// Despawns the actor once all else has settled, so that queued work never meets a dead slot.
    pub(crate) fn queue_despawn(&mut self, slot: Slot) {
        if !self.rt.work.leaving.contains(&slot) {
            self.rt.work.leaving.push_back(slot);
            self.rt.work.is_pending = true;
        }
    }

    /// Live modifiers follow at once rather than from the queue, so that no reader sees them lag.
    pub(crate) fn watched_attribute_changed(&mut self, slot: Slot, attribute: crate::AttributeId) {
        crate::effects::live::follow(self, slot, Some(attribute));
        if self.content.settings.time_scale == Some(attribute) {
            crate::clocks::rescale(self, slot);
        }
    }

    #[inline]
    pub(crate) fn may_need_ticks(&mut self, slot: Slot) {
        self.open_unchanged(slot).may_need_ticks();
    }

    #[inline]
    pub(crate) fn schedule(&mut self, slot: Slot, due: Due) {
        self.rt.schedule(slot, due);
    }

    #[inline]
    pub(crate) fn grant_tags(&mut self, slot: Slot, tags: &[Tag]) {
        tags.iter().for_each(|&tag| crate::actors::tags::grant(self, slot, tag));
    }

    #[inline]
    pub(crate) fn withdraw_tags(&mut self, slot: Slot, tags: &[Tag]) {
        tags.iter().for_each(|&tag| crate::actors::tags::withdraw(self, slot, tag));
    }

    /// Whether the actor's own client does the work in hand too.
    pub(crate) fn is_predicted_by(&self, slot: Slot) -> bool {
        self.rt.origin.predictor == Some(self.id(slot))
    }

    pub(crate) fn stream(&self, slot: Slot) -> Stream {
        let state = self.state(slot);
        state.random.stream(self.is_predicted_by(slot), self.rt.shared.seed, state.id)
    }

    pub(crate) fn advance_stream(&mut self, slot: Slot, stream: Stream) {
        let is_predicted = self.is_predicted_by(slot);
        self.edit(slot).random.advance_to(is_predicted, stream);
    }

    pub(crate) fn draw(&mut self, slot: Slot) -> f64 {
        let mut stream = self.stream(slot);
        let number = stream.draw();
        self.advance_stream(slot, stream);
        number
    }
}
