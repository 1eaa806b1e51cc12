//! The functions, members and words that read actors, points, effects and abilities.

use glam::Vec3;

use super::Kind::{self, Abilities, Actors, Effects, Points};
use super::Watch::{self, Always, Holdings, Never};
use super::list::{Argument, Arguments, Body};
use super::{EffectItem, Item, Items, Selector};
use crate::effects::Spec;
use crate::targeting::{self, Attitude};
use crate::{AbilityRef, ActorId, ActorRef, EffectRef, Target, Time};

/// How far away that which has no place is, in metres.
const NOWHERE: f64 = 1e9;

/// What a function takes as one argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ArgumentType {
    Number,
    /// A number that is worked out for each item of the first argument, which is `it`.
    Each,
    /// The same, for a test.
    Test,
    List(Kind),
    EffectSelector,
    AbilitySelector,
}

pub(super) struct Function {
    pub(super) name: &'static str,
    pub(super) takes: &'static [ArgumentType],
    /// How many of the last arguments may be left out.
    pub(super) optional: usize,
    pub(super) watch: Watch,
    pub(super) body: Body,
}

const fn number(
    name: &'static str,
    takes: &'static [ArgumentType],
    watch: Watch,
    body: fn(Arguments<'_>) -> Option<f64>,
) -> Function {
    Function { name, takes, optional: 0, watch, body: Body::Number(body) }
}

const fn list(
    name: &'static str,
    takes: &'static [ArgumentType],
    kind: Option<Kind>,
    watch: Watch,
    body: fn(Arguments<'_>) -> Option<Items>,
) -> Function {
    Function { name, takes, optional: 0, watch, body: Body::List(kind, body) }
}

impl Function {
    const fn optional(self, optional: usize) -> Self {
        Self { optional, ..self }
    }
}

const NUMBER: ArgumentType = ArgumentType::Number;
const ANY: ArgumentType = ArgumentType::List(Kind::Empty);
const ACTOR: ArgumentType = ArgumentType::List(Actors);
const PLACE: ArgumentType = ArgumentType::List(Points);
const EFFECT: ArgumentType = ArgumentType::List(Effects);
const ABILITY: ArgumentType = ArgumentType::List(Abilities);
/// The holder, which effects, and from whom.
const HELD: &[ArgumentType] = &[ACTOR, ArgumentType::EffectSelector, ACTOR];
const GRANTED: &[ArgumentType] = &[ACTOR, ArgumentType::AbilitySelector];

pub(super) const FUNCTIONS: &[Function] = &[
    list("first", &[ANY, NUMBER], None, Never, |a| {
        let mut items = a.list(0)?;
        items.truncate(a.number_or(1, 1.0)? as usize);
        Some(items)
    })
    .optional(1),
    list("last", &[ANY, NUMBER], None, Never, |a| {
        Some(a.list(0)?.iter().rev().take(a.number_or(1, 1.0)? as usize).cloned().collect())
    })
    .optional(1),
    list("filter", &[ANY, ArgumentType::Test], None, Never, |a| {
        let mut items = a.list(0)?;
        items.keep(|item| a.number_for(1, item).map(|test| test != 0.0)).ok().and(Some(items))
    }),
    list("sort", &[ANY, ArgumentType::Each], None, Never, |a| sorted(a, 1.0, usize::MAX)),
    list("lowest", &[ANY, ArgumentType::Each], None, Never, |a| sorted(a, 1.0, 1)),
    list("highest", &[ANY, ArgumentType::Each], None, Never, |a| sorted(a, -1.0, 1)),
    number("sum", &[ANY, ArgumentType::Each], Never, |a| {
        a.list(0)?.iter().map(|item| a.number_for(1, item).ok()).sum()
    }),
    number("contains", &[ANY, ANY], Never, |a| {
        let all = a.list(0)?;
        Some(a.list(1)?.iter().any(|item| all.has(item, a.world())).into())
    }),
    list("within", &[PLACE, NUMBER], Some(Actors), Always, |a| {
        findable(a, targeting::within(a.world(), &a.list(0)?, a.number(1)? as f32))
    }),
    list("enemies", &[ACTOR], None, Always, |a| of_attitude(a, Attitude::Enemy)),
    list("allies", &[ACTOR], None, Always, |a| of_attitude(a, Attitude::Ally)),
    list("position", &[PLACE], Some(Points), Always, |a| {
        points(a.list(0)?.iter().filter_map(|item| item.place(a.world())))
    }),
    list("point", &[NUMBER; 3], Some(Points), Never, |a| {
        points([Vec3::new(a.number(0)? as f32, a.number(1)? as f32, a.number(2)? as f32)])
    }),
    list("ahead", &[ACTOR, NUMBER, NUMBER], Some(Points), Always, |a| {
        let (metres, degrees) = (a.number(1)? as f32, a.number_or(2, 0.0)? as f32);
        let ahead = |actor: ActorRef<'_>| {
            Some(actor.position()? + targeting::turned(actor.aim(), degrees) * metres)
        };
        points(a.actor(0)?.and_then(ahead))
    })
    .optional(1),
    list("toward", &[PLACE, PLACE, NUMBER], Some(Points), Always, |a| {
        let (ends, metres) = (a.place(0)?.zip(a.place(1)?), a.number(2)? as f32);
        points(ends.map(|(from, to)| from + (to - from).normalize_or_zero() * metres))
    }),
    number("distance", &[PLACE, PLACE], Always, |a| {
        Some(a.place(0)?.zip(a.place(1)?).map_or(NOWHERE, |(from, to)| from.distance(to).into()))
    }),
    number("in_sight", &[PLACE, PLACE], Always, |a| {
        let is_clear = |(from, to)| targeting::is_in_sight(a.inputs.world(), from, to);
        Some(a.place(0)?.zip(a.place(1)?).is_some_and(is_clear).into())
    }),
    number("angle", &[ACTOR, PLACE], Always, |a| {
        let angle = |(actor, to): (ActorRef<'_>, Vec3)| {
            Some(targeting::degrees_between(actor.aim(), to - actor.position()?))
        };
        Some(a.actor(0)?.zip(a.place(1)?).and_then(angle).unwrap_or_default().into())
    }),
    list("effects", HELD, Some(Effects), Holdings, |a| {
        Some(held(a)?.map(|held| Item::Effect(held.item())).collect())
    })
    .optional(2),
    number("stacks", HELD, Holdings, |a| Some(held(a)?.map(|it| f64::from(it.stacks())).sum()))
        .optional(1),
    number("level", HELD, Holdings, |a| Some(greatest(held(a)?.map(|it| it.spec().level))))
        .optional(1),
    number("remaining", HELD, Always, |a| Some(greatest(held(a)?.map(EffectRef::left))))
        .optional(1),
    list("abilities", GRANTED, Some(Abilities), Always, |a| {
        Some(granted(a)?.filter(|it| !it.is_leaving()).map(ability_item).collect())
    })
    .optional(1),
    list("running", GRANTED, Some(Abilities), Always, |a| {
        Some(granted(a)?.filter(|it| it.is_active()).map(ability_item).collect())
    })
    .optional(1),
    list("last_cast", GRANTED, Some(Abilities), Always, |a| {
        let cast = granted(a)?.filter_map(|ability| Some((ability.last_cast()?, ability)));
        Some(cast.max_by_key(|(at, _)| *at).map(|(_, it)| ability_item(it)).into_iter().collect())
    })
    .optional(1),
    number("cooldown", GRANTED, Always, |a| {
        Some(greatest(granted(a)?.map(AbilityRef::cooldown_left)))
    }),
    number("charges", GRANTED, Always, |a| {
        Some(greatest(granted(a)?.filter_map(AbilityRef::charges).map(f64::from)))
    }),
];

/// What can follow a value and a dot. Each reads the first item of a list.
pub(super) const MEMBERS: &[Function] = &[
    number("x", &[PLACE], Always, |a| Some(a.place(0)?.unwrap_or_default().x.into())),
    number("y", &[PLACE], Always, |a| Some(a.place(0)?.unwrap_or_default().y.into())),
    number("z", &[PLACE], Always, |a| Some(a.place(0)?.unwrap_or_default().z.into())),
    list("summoner", &[ACTOR], Some(Actors), Always, |a| {
        actors(a.actor(0)?.and_then(ActorRef::summoner))
    }),
    list("summons", &[ACTOR], Some(Actors), Always, |a| {
        actors(a.actor(0)?.into_iter().flat_map(ActorRef::summons).map(ActorRef::id))
    }),
    list("targets", &[ACTOR], Some(Actors), Always, |a| {
        let chosen = a.actor(0)?.into_iter().flat_map(ActorRef::chosen_targets);
        Some(chosen.cloned().map(Item::Target).collect())
    }),
    number("level", &[EFFECT], Holdings, |a| Some(effect(a)?.map_or(0.0, |it| it.level))),
    number("stacks", &[EFFECT], Holdings, |a| Some(effect(a)?.map_or(0, |it| it.stacks).into())),
    number("remaining", &[EFFECT], Always, |a| of_held(a, |held| held.left())),
    number("duration", &[EFFECT], Holdings, |a| of_held(a, |held| held.whole())),
    number("pool", &[EFFECT], Always, |a| of_held(a, |held| held.pool().unwrap_or_default())),
    list("source", &[EFFECT], Some(Actors), Never, |a| actors(effect(a)?.and_then(|it| it.source))),
    list("holder", &[EFFECT], Some(Actors), Never, |a| {
        actors(effect(a)?.map(|it| it.handle.actor))
    }),
    number("level", &[ABILITY], Never, |a| {
        let level = a.first(0, Item::ability)?.and_then(|(_, level)| level);
        Some(level.or(own_grant(a)?.map(AbilityRef::level)).unwrap_or_default())
    }),
    number("cooldown", &[ABILITY], Always, |a| {
        Some(own_grant(a)?.map_or(0.0, AbilityRef::cooldown_left))
    }),
];

/// The words that any formula may use. A member of actors is a word too, about `self`.
pub(super) const WORDS: &[Function] = &[
    number("now", &[], Always, |a| Some(a.world().now().seconds())),
    list("everyone", &[], Some(Actors), Always, |a| {
        let all = a.world().rt.actors.unordered().map(|(_, slot)| a.world().at(slot));
        let is_listed = |it: &ActorRef<'_>| {
            it.id() != ActorId::WORLD && it.is_targetable() && it.owner_or_self().id() == it.id()
        };
        let mut found = actors(all.filter(is_listed).map(ActorRef::id))?;
        found.sort_unstable_by_key(|item| item.target().and_then(Target::actor));
        findable(a, found)
    }),
    list("this", &[], Some(Effects), Never, |a| {
        Some(a.inputs.own_effect().map(Item::Effect).into_iter().collect())
    }),
];

/// The words of formulas that have an event.
pub(super) const EVENT_WORDS: &[Function] = &[
    list("event.source", &[], Some(Actors), Never, |a| actors(a.inputs.event().source)),
    list("event.instigator", &[], Some(Actors), Never, |a| actors(a.inputs.event().instigator)),
    list("event.causer", &[], Some(Actors), Never, |a| {
        actors(a.inputs.event().context.and_then(|context| context.causer))
    }),
    list("event.target", &[], Some(Actors), Never, |a| actors(a.inputs.event().target)),
    list("event.targets", &[], Some(Actors), Never, |a| {
        Some(a.inputs.event().targets.iter().cloned().map(Item::Target).collect())
    }),
    list("event.point", &[], Some(Points), Never, |a| {
        points(a.inputs.event().context.and_then(|context| Some(context.hit?.point)))
    }),
    list("event.ability", &[], Some(Abilities), Never, |a| {
        let ability = a.inputs.event().context.and_then(|context| context.ability);
        Some(
            ability
                .map(|(id, level)| Item::Ability(id, Some(level), a.inputs.event().source))
                .into_iter()
                .collect(),
        )
    }),
    list("event.effect", &[], Some(Effects), Never, |a| {
        Some(a.inputs.event().effect.map(Item::Effect).into_iter().collect())
    }),
    number("event.duration", &[], Never, |a| Some(a.inputs.event().duration)),
    number("event.triggered", &[], Never, |a| Some(a.inputs.event().is_triggered.into())),
];

pub(super) const COUNT: Body = Body::Number(|a| Some(a.list(0)?.len() as f64));

/// `==`, which holds for the same items in the same order.
pub(super) const SAME: Body = Body::Number(|a| {
    let (left, right) = (a.list(0)?, a.list(1)?);
    let mut pairs = left.iter().zip(right.iter());
    Some((left.len() == right.len() && pairs.all(|(one, other)| one.is(other, a.world()))).into())
});

/// `+` and `[a, b]`, which leave repeats out.
pub(super) fn union(a: Arguments<'_>) -> Option<Items> {
    let mut all = Items::new();
    for at in 0..a.all.len() {
        for item in a.list(at)?.drain(..) {
            if !all.has(&item, a.world()) {
                all.push(item);
            }
        }
    }
    Some(all)
}

pub(super) fn difference(a: Arguments<'_>) -> Option<Items> {
    let (mut all, unwanted) = (a.list(0)?, a.list(1)?);
    all.retain(|item| !unwanted.has(item, a.world()));
    Some(all)
}

pub(super) fn either(a: Arguments<'_>) -> Option<Items> {
    a.list(if a.number(0)? != 0.0 { 1 } else { 2 })
}

/// A handler's `target`, which is the recipient of a step or else the first of its targets.
pub(super) fn run_target(a: Arguments<'_>) -> Option<Items> {
    Some(a.inputs.run_target().cloned().map(Item::Target).into_iter().collect())
}

/// `has`, about an effect, an ability or the event.
pub(super) const HAS: Body = Body::Number(|a| {
    let content = a.world().content;
    let picks = match a.all.last()? {
        Argument::Tags(condition) => a.inputs.event_has(condition),
        Argument::Abilities(wanted) => {
            a.first(0, Item::ability)?.is_some_and(|(id, _)| wanted.picks_ability(content, id))
        }
        Argument::Effects(wanted) => effect(a)?.is_some_and(|item| {
            let bare = Spec::new(item.effect);
            wanted.picks_effect(content, item.held(a.world()).map_or(&bare, EffectRef::spec))
        }),
        Argument::Term(_) | Argument::Name(_) => return None,
    };
    Some(picks.into())
});

/// A parameter of an ability, as its owner would cast it.
pub(super) const PARAM: Body = Body::Number(|a| {
    let Argument::Name(name) = a.all.last()? else { return None };
    let parts = |item: &Item| match *item {
        Item::Ability(id, level, owner) => Some((id, level, owner)),
        _ => None,
    };
    let Some((id, level, owner)) = a.first(0, parts)? else { return Some(0.0) };
    let owner = owner.and_then(|owner| a.world().actor(owner).ok()).unwrap_or(a.inputs.holder());
    owner.ability_param(id, level, *name).map_err(|error| a.inputs.fail(error)).ok()
});

/// What `past` recorded, or else the present value.
pub(super) fn past(a: Arguments<'_>) -> Option<Items> {
    let [Argument::Term(value), _, Argument::Name(name)] = a.all else { return None };
    match a.inputs.holder().recorded(*name, Time::from_seconds(a.number(1)?)) {
        Some(sample) => Some(sample.cloned().into_iter().collect()),
        None => value.items(a.inputs).ok(),
    }
}

/// Leaves out those that the holder cannot find.
fn findable(a: Arguments<'_>, mut found: Items) -> Option<Items> {
    if a.world().content.uses.interactions {
        let may_find = |other| targeting::may_find(a.inputs.holder(), other);
        let kept = found.keep(|item| item.actor(a.world()).map_or(Ok(false), may_find));
        kept.map_err(|error| a.inputs.fail(error)).ok()?;
    }
    Some(found)
}

fn greatest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.reduce(f64::max).unwrap_or_default()
}

fn actors(ids: impl IntoIterator<Item = ActorId>) -> Option<Items> {
    Some(ids.into_iter().map(Item::from).collect())
}

fn points(places: impl IntoIterator<Item = Vec3>) -> Option<Items> {
    let item = |place: Vec3| place.is_finite().then_some(Item::Target(Target::Point(place)));
    places.into_iter().map(item).collect()
}

fn sorted(a: Arguments<'_>, sign: f64, most: usize) -> Option<Items> {
    let mut items = a.list(0)?;
    items.sort(|item| a.number_for(1, item).map(|key| sign * key)).ok()?;
    items.truncate(most);
    Some(items)
}

fn of_attitude(a: Arguments<'_>, wanted: Attitude) -> Option<Items> {
    let (mut items, holder) = (a.list(0)?, a.inputs.holder());
    items.retain(|item| item.actor(a.world()).is_some_and(|it| holder.attitude_to(it) == wanted));
    Some(items)
}

fn held(a: Arguments<'_>) -> Option<impl Iterator<Item = EffectRef<'_>>> {
    let sources = if a.all.len() > 2 { Some(a.list(2)?) } else { None };
    let is_wanted = move |held: &EffectRef<'_>| {
        let (content, spec) = (a.world().content, held.spec());
        let is_picked = match a.all.get(1) {
            Some(Argument::Effects(wanted)) => wanted.picks_effect(content, spec),
            _ => Selector::default().picks_effect(content, spec),
        };
        is_picked && sources.as_ref().is_none_or(|sources| spec.is_from(sources, a.world()))
    };
    Some(a.actor(0)?.into_iter().flat_map(ActorRef::effects).filter(is_wanted))
}

fn granted(a: Arguments<'_>) -> Option<impl Iterator<Item = AbilityRef<'_>>> {
    let is_wanted = move |ability: &AbilityRef<'_>| match a.all.get(1) {
        Some(Argument::Abilities(wanted)) => wanted.picks_ability(a.world().content, ability.id()),
        _ => true,
    };
    Some(a.actor(0)?.into_iter().flat_map(ActorRef::abilities).filter(is_wanted))
}

fn ability_item(ability: AbilityRef<'_>) -> Item {
    Item::Ability(ability.id(), Some(ability.level()), Some(ability.owner.id()))
}

fn own_grant(a: Arguments<'_>) -> Option<Option<AbilityRef<'_>>> {
    a.first(0, |item| match *item {
        Item::Ability(id, _, Some(owner)) => {
            Some(a.world().actor(owner).ok().and_then(|it| it.ability(id)))
        }
        _ => Some(a.inputs.holder().ability(item.ability()?.0)),
    })
    .map(Option::flatten)
}

/// As it is now or, if it has ended, as it was.
fn effect(a: Arguments<'_>) -> Option<Option<EffectItem>> {
    Some(a.first(0, Item::effect)?.map(|item| item.held(a.world()).map_or(item, EffectRef::item)))
}

fn of_held(a: Arguments<'_>, read: fn(EffectRef<'_>) -> f64) -> Option<f64> {
    Some(a.first(0, |item| item.effect()?.held(a.world()))?.map_or(0.0, read))
}
