//! Finding the handlers that an event sets off, and readying their runs.

use smallvec::SmallVec;

use super::{Answer, HandlerDef, On, perform};
use crate::abilities::Run;
use crate::actors::spread_draw;
use crate::attributes::dealers;
use crate::effects::Spec;
use crate::events::{Detail, EventKind, EventNumbers, GameplayEvent};
use crate::formula::EffectItem;
use crate::ids::{AbilityId, AttributeId, Serial};
use crate::sim::{Link, Origin, Sim, Slot, Upkeep};
use crate::store::Key;
use crate::{ActorId, ActorRef, Content, Role, Tag, Target, View, Visibility};

/// Something that has happened, or is about to.
#[derive(Clone, Copy)]
pub(crate) struct HandlerEvent<'a> {
    pub(crate) on: On,
    /// Whom it happens to.
    pub(crate) target: Option<ActorId>,
    /// What the handler's steps start aimed at, if not `target`.
    pub(crate) targets: &'a [Target],
    pub(crate) source: Option<ActorId>,
    pub(crate) instigator: Option<ActorId>,
    /// The effect that it is about, or that dealt the hit.
    pub(crate) spec: Option<&'a Spec>,
    /// Of that effect, if `target` holds it.
    pub(crate) serial: Serial,
    pub(crate) ability: Option<(AbilityId, f64)>,
    pub(crate) attribute: Option<AttributeId>,
    pub(crate) event: Option<(Tag, Detail)>,
    pub(crate) numbers: EventNumbers,
    /// Those that handlers have added.
    pub(crate) tags: &'a [Tag],
    pub(crate) duration: f64,
    pub(crate) is_triggered: bool,
    /// The [`Run::CAST`] of the run that it is about, if `spec` does not say.
    pub(crate) cast: Option<f64>,
}

impl<'a> HandlerEvent<'a> {
    pub(crate) fn of_spec(on: On, target: ActorId, spec: Option<&'a Spec>) -> Self {
        Self {
            on,
            target: Some(target),
            targets: &[],
            source: spec.and_then(Spec::source),
            instigator: spec.and_then(Spec::instigator),
            spec,
            serial: Serial::default(),
            ability: spec.and_then(|spec| spec.context().ability),
            attribute: None,
            event: None,
            numbers: spec.and_then(Spec::event).filter(|_| on.is_own()).unwrap_or_default(),
            tags: &[],
            duration: 0.0,
            is_triggered: false,
            cast: None,
        }
    }
}

impl HandlerDef {
    fn hears(&self, content: &Content, handler_event: &HandlerEvent<'_>) -> bool {
        let is_its_ability = |(id, _)| self.abilities.picks_ability(content, id);
        let is_its_effect = |spec| self.effects.picks_effect(content, spec);
        self.on == handler_event.on
            && self.attribute.map(|attribute| attribute.value) == handler_event.attribute
            && self.tag.is_none_or(|wanted| {
                handler_event.event.is_some_and(|(tag, _)| tag.matches(wanted))
            })
            && (self.abilities.is_empty() || handler_event.ability.is_some_and(is_its_ability))
            && (self.effects.is_empty() || handler_event.spec.is_some_and(is_its_effect))
    }
}

/// One handler of one of an actor's effects.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub(crate) order: f64,
    pub(crate) effect: Serial,
    pub(crate) index: usize,
}

/// The handlers of `holder` for the event, by `order` and then by age.
pub(crate) fn find(
    sim: &Sim<'_>,
    holder: Slot,
    handler_event: &HandlerEvent<'_>,
) -> SmallVec<[Found; 8]> {
    let (mut found, content) = (SmallVec::<[Found; 8]>::new(), sim.content);
    if !sim.rt.actors[holder].hints.handlers || sim.role(holder) == Role::Replica {
        return found;
    }
    let is_about_holder = handler_event.target == Some(sim.id(holder));
    for held in sim
        .state(holder)
        .effects
        .active()
        .filter(|it| !is_about_holder || it.serial != handler_event.serial)
    {
        for (index, def) in content.effects[held.spec.effect].handlers.iter().enumerate() {
            if def.hears(content, handler_event) && !sim.descends_from(Link::Handler(def.steps)) {
                found.push(Found { order: def.order, effect: held.serial, index });
            }
        }
    }
    found.sort_unstable_by(|a, b| {
        a.order.total_cmp(&b.order).then((a.effect, a.index).cmp(&(b.effect, b.index)))
    });
    found
}

/// Queues every handler of `holder` for the event.
pub(crate) fn raise(sim: &mut Sim<'_>, holder: Slot, handler_event: &HandlerEvent<'_>) {
    for found in find(sim, holder, handler_event) {
        raise_found(sim, holder, found, handler_event);
    }
}

pub(super) fn raise_found(
    sim: &mut Sim<'_>,
    holder: Slot,
    found: Found,
    handler_event: &HandlerEvent<'_>,
) {
    if let Some((run, origin)) = prepare_found(sim, holder, found, handler_event) {
        sim.queue_upkeep_from(holder, origin, Upkeep::Handle(run));
    }
}

/// Queues one handler of an effect that `holder` has, or has just lost.
pub(crate) fn queue(
    sim: &mut Sim<'_>,
    holder: Slot,
    handler: (&Spec, Serial, usize),
    handler_event: &HandlerEvent<'_>,
) {
    let mut run = sim.rt.scratch.runs.spare();
    prepare(sim.view().at(holder), handler, handler_event, &mut run);
    sim.queue_upkeep(holder, Upkeep::Handle(run));
}

/// Runs a handler now, and gives what it decided unless it did not run.
pub(crate) fn ask(
    sim: &mut Sim<'_>,
    holder: Slot,
    found: Found,
    handler_event: &HandlerEvent<'_>,
) -> Option<Answer> {
    let (run, origin) = prepare_found(sim, holder, found, handler_event)?;
    let outer = std::mem::replace(&mut sim.rt.origin, origin);
    let answer = perform(sim, holder, run);
    sim.rt.origin = outer;
    answer
}

/// The handler's run, and what that descends from.
fn prepare_found(
    sim: &mut Sim<'_>,
    holder: Slot,
    found: Found,
    handler_event: &HandlerEvent<'_>,
) -> Option<(Box<Run>, Origin)> {
    let at = sim.state(holder).effects.position(found.effect)?;
    let mut run = sim.rt.scratch.runs.spare();
    let spec = &sim.state(holder).effects.list[at].spec;
    prepare(sim.view().at(holder), (spec, found.effect, found.index), handler_event, &mut run);

    // Of what its actors do to others, a client predicts only casts and strikes.
    let def = &sim.content.effects[spec.effect];
    let mut is_predicted =
        handler_event.on.is_of_cast() || handler_event.target == Some(sim.id(holder));
    if let Some(strike) = sim.rt.work.strike
        && !is_predicted
        && handler_event.on.is_of_dealing()
        && def.visible != Visibility::Server
    {
        let attribute = handler_event.attribute.map_or(0, |id| id.number().into());
        let salts = [sim.id(holder).to_bits(), found.effect.0, found.index as u64, attribute];
        let roll = strike.draw.map(|draw| spread_draw(draw, salts.into_iter()));
        (run.handling.edit().roll, is_predicted) = (roll, true);
    }
    let predictor = sim.rt.origin.predictor.filter(|_| is_predicted);
    Some((run, Origin { predictor, ..sim.rt.origin }))
}

fn prepare(
    holder: ActorRef<'_>,
    (spec, held, index): (&Spec, Serial, usize),
    handler_event: &HandlerEvent<'_>,
    run: &mut Run,
) {
    let (content, about) = (holder.view.content, handler_event.target.unwrap_or(holder.id()));
    run.clear();
    (run.ability, run.level) = (content.effects[spec.effect].handlers[index].steps, spec.level);
    (run.source_object, run.started_at) = (spec.context().source_object, holder.own_time());
    let handling = run.handling.edit();
    handling.spec.clone_from(spec);
    (handling.held, handling.source) = (held, handler_event.source);
    (handling.duration, handling.is_triggered) =
        (handler_event.duration, handler_event.is_triggered);
    handling.effect =
        handler_event.spec.map(|spec| EffectItem::of(spec, about, handler_event.serial));
    if content.effects[spec.effect].handlers[index].once_per.is_some() {
        handling.cast =
            handler_event.cast.or_else(|| handler_event.spec?.bindings().number(Run::CAST));
    }

    let event = run.event.edit();
    if let Some((_, detail)) = handler_event.event {
        holder.view.rt.events.read_gameplay_event(detail, event);
    } else {
        describe(holder.view, handler_event, event);
    }
    if event.targets.is_empty() && !handler_event.on.is_of_cast() {
        event.targets.extend(event.target.map(Target::Actor));
    }
    match handler_event.on {
        On::BeforeTargeted | On::Targeted => run.targets.push(holder.id().into()),
        _ => run.targets.extend(event.targets.iter().cloned()),
    }
}

fn describe(world: View<'_>, handler_event: &HandlerEvent<'_>, event: &mut GameplayEvent) {
    let content = world.content;
    if let Some(spec) = handler_event.spec {
        event.context.clone_from(spec.context());
        let lists = spec.source_tag_lists(&content.effects[spec.effect]);
        event.instigator_tags.extend(lists.into_iter().flatten().copied());
    }
    let source = handler_event.source.and_then(|id| world.actor(id).ok());
    let of_ability = handler_event.ability.iter().flat_map(|&(id, _)| &*content.abilities[id].tags);
    event.instigator_tags.extend(source.into_iter().flat_map(|source| source.tags().iter()));
    event.instigator_tags.extend(of_ability.chain(handler_event.tags).copied());
    event.targets.extend_from_slice(handler_event.targets);
    (event.instigator, event.target, event.context.ability) =
        (handler_event.instigator, handler_event.target, handler_event.ability);
    (event.magnitude, event.amounts) =
        (handler_event.numbers.magnitude, Some(handler_event.numbers.amounts));
}

/// Follows an attribute running out, by `amount` and through `spec`.
pub(crate) fn emptied(
    sim: &mut Sim<'_>,
    slot: Slot,
    attribute: AttributeId,
    amount: f64,
    spec: Option<&Spec>,
) {
    let mut handler_event = HandlerEvent::of_spec(On::Death, sim.id(slot), spec);
    (handler_event.attribute, handler_event.numbers.magnitude) = (Some(attribute), amount);
    raise(sim, slot, &handler_event);
    for killer in dealers(sim, slot, spec).into_iter().flatten() {
        raise(sim, killer, &HandlerEvent { on: On::Kill, ..handler_event });
    }
}

/// Offers one of the actor's events to the handlers of its effects up to `newest`.
pub(crate) fn on_event(sim: &mut Sim<'_>, slot: Slot, event: EventKind, newest: Serial) {
    let raise = |sim: &mut Sim<'_>, slot, event: &HandlerEvent<'_>| {
        for found in find(sim, slot, event).into_iter().filter(|it| it.effect <= newest) {
            raise_found(sim, slot, found, event);
        }
    };
    let about = HandlerEvent::of_spec(On::Event, sim.id(slot), None);
    match event {
        EventKind::Gameplay { tag, detail } => {
            let mut read = sim.rt.scratch.runs.spare();
            let payload = read.event.edit();
            sim.rt.events.read_gameplay_event(detail, payload);
            let (ability, spec) = (payload.context.ability, payload.effect.map(Spec::new));
            sim.rt.scratch.runs.give_back(read);
            raise(
                sim,
                slot,
                &HandlerEvent { event: Some((tag, detail)), ability, spec: spec.as_ref(), ..about },
            );
        }
        EventKind::AttributeChanged { attribute, old, new } => {
            let magnitude = (new - old).clamp(f64::MIN, f64::MAX);
            let numbers = EventNumbers { magnitude, ..EventNumbers::default() };
            raise(
                sim,
                slot,
                &HandlerEvent { on: On::Change, attribute: Some(attribute), numbers, ..about },
            );
        }
        _ => {}
    }
}
