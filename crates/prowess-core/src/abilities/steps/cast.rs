//! The steps that take abilities as values: casting, granting, revoking and changing cooldowns.

use super::interpret::Frame;
use super::recipients::Who;
use crate::abilities::{self, Grant, cooldown};
use crate::content::{Keys, Reader};
use crate::formula::{
    Expr, Given, Inputs, Item, Items, Kind, List, ListSource, Name, Selector, list_of,
};
use crate::ids::{AbilityId, Serial};
use crate::sim::{Sim, Slot};
use crate::source::Node;
use crate::{AbilityRef, ActorRef, Content, Error, Tag, Time, limits};

/// Reads an ability's name, or a formula that gives abilities.
pub(super) fn ability_value(node: &Node, reader: &mut Reader<'_>) -> Option<List> {
    let named = |id| List { kind: Kind::Abilities, source: ListSource::Ability(id) };
    Some(reader.name_or_list(node, Kind::Abilities)?.map_or_else(|list| list, named))
}

table! {
    pub(super) struct Cast for Step.0 {
        /// The ability: a name, or a formula such as `event.ability`. It need not be granted.
        pub(super) ability: List [required, read = ability_value];
        /// What it is aimed at. The default is the run's targets.
        at: List [default = List::TARGETS, read = list_of(Kind::Points)];
        /// Who casts it. The default is the owner.
        pub(super) by: Who;
        /// Its level. The default is the one that it was cast at or is granted at, or else the run's.
        level: Option<Expr>;
        /// With true, it needs no cost and no cooldown, and starts none.
        free: bool => set(bool);
        /// Values in place of its parameters.
        pub(super) params: Vec<Given> [read = Given::read_all];
    }
}

impl Cast {
    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let (inputs, run) = (frame.view()?.inputs(None), frame.run()?);
        let (own_level, source_object) = (run.level, run.source_object);
        let (abilities, aim, level) =
            (self.ability.items(&inputs)?, self.at.items(&inputs)?, frame.optional(&self.level)?);
        let mut given = frame.sim.rt.scratch.bindings.spare();
        given.clear();
        self.params
            .iter()
            .try_for_each(|param| param.bind(&frame.view()?.inputs(None), &mut given))?;
        let mut targets = frame.sim.rt.scratch.targets.empty();
        targets.extend(aim.targets());
        let result = frame.each_simulated(&self.by, None, |frame, caster, _, _| {
            for (ability, cast_at) in abilities.iter().filter_map(Item::ability) {
                let (level, own) =
                    (level.or(cast_at), frame.sim.view().at(caster).ability(ability));
                let mut grant = Grant::new(ability)
                    .with_level(level.or(own.map(AbilityRef::level)).unwrap_or(own_level));
                grant.source_object = own.map_or(source_object, AbilityRef::source_object);
                abilities::cast(frame.sim, caster, grant, &targets, |run| {
                    (run.level, run.is_free) = (level.unwrap_or(run.level), self.free);
                    run.bindings.clone_from(&given);
                });
            }
            Ok(())
        });
        frame.sim.rt.scratch.targets.give_back(targets);
        frame.sim.rt.scratch.bindings.give_back(given);
        result
    }
}

/// The grants that steps have made, as their serials.
const GRANTED: Name = Name::of("#granted");

table! {
    pub(super) struct GrantStep for Step.0 {
        /// The ability: a name, or a formula such as `last_cast(target)`.
        ability: List [required, read = ability_value];
        pub(super) to: Who;
        /// Its level. The default is the one that it was cast at, or else the run's.
        level: Option<Expr>;
        /// The input tag that starts it.
        input: Option<Tag> => set(into String);
        /// Whether it takes back what the same ability or effect granted earlier.
        replace: bool => set(bool);
        // What this definition's grants are kept under.
        own: Name [from = |keys| Name::of(keys.reader().definition())];
    }
}

impl GrantStep {
    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let (abilities, own_level) =
            (self.ability.items(&frame.view()?.inputs(None))?, frame.run()?.level);
        frame.each_simulated(&self.to, self.level.as_ref(), |frame, holder, _, level| {
            if self.replace && !abilities.is_empty() {
                revoke(frame.sim, holder, self.own, |_| true);
            }
            for (ability, cast_at) in abilities.iter().filter_map(Item::ability) {
                if frame.sim.state(holder).abilities.grants.len() >= limits::LIST_ITEMS {
                    return Err(Error::TooManyItems);
                }
                let level = level.or(cast_at).unwrap_or(own_level);
                let serial = abilities::grant(
                    frame.sim,
                    holder,
                    Grant { level, input: self.input, ..ability.into() },
                );
                let variables = &mut frame.sim.edit(holder).extras.edit().memory.edit().variables;
                [GRANTED, self.own]
                    .into_iter()
                    .for_each(|name| variables.push(name, Item::Number(serial.0 as f64)));
            }
            Ok(())
        })
    }
}

pub(super) fn revoke_step(
    frame: &mut Frame<'_, '_>,
    which: &Choice,
    from: &Who,
) -> Result<(), Error> {
    let (content, named) = (frame.sim.content, which.named(frame)?);
    frame.each_simulated(from, None, |frame, holder, _, _| {
        revoke(frame.sim, holder, GRANTED, |id| which.picks(content, &named, id));
        Ok(())
    })
}

/// Takes back the wanted grants of those that are kept under `name`.
fn revoke(sim: &mut Sim<'_>, slot: Slot, name: Name, is_wanted: impl Fn(AbilityId) -> bool) {
    let serial_of = |item: &Item| Serial(item.number().unwrap_or_default() as u64);
    let kept: Items = sim.state(slot).extras.memory.variables.items(name).cloned().collect();
    for serial in kept.iter().map(serial_of) {
        if sim.state(slot).abilities.grant(serial).is_none_or(|grant| is_wanted(grant.ability)) {
            abilities::revoke(sim, slot, serial);
            let variables = &mut sim.edit(slot).extras.edit().memory.edit().variables;
            [name, GRANTED]
                .into_iter()
                .for_each(|name| variables.retain(name, |item| serial_of(item) != serial));
        }
    }
}

table! {
    /// The abilities that a step is about.
    pub(super) struct Choice for Step.0 {
        /// An ability's name, or a formula that gives abilities. The default is this ability.
        ability: Option<List> [read = ability_value];
        /// A condition on abilities' tags, a list of those and of names, or "*".
        abilities: Option<Selector<AbilityId>> => also(into String);
    }
}

impl Choice {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        if keys.reader().scope.handled().is_some() && !keys.has("abilities") {
            keys.require("ability");
        }
        Self::read_keys(keys)
    }

    fn named(&self, frame: &Frame<'_, '_>) -> Result<Items, Error> {
        let own =
            self.abilities.is_none().then_some(Item::Ability(frame.run()?.ability, None, None));
        self.ability
            .as_ref()
            .map_or(Ok(own.into_iter().collect()), |it| it.items(&frame.view()?.inputs(None)))
    }

    fn picks(&self, content: &Content, named: &Items, id: AbilityId) -> bool {
        named.iter().filter_map(Item::ability).any(|(own, _)| own == id)
            || self.abilities.as_ref().is_some_and(|wanted| wanted.picks_ability(content, id))
    }
}

/// Reads a formula in which `it` is each ability that the step is about.
pub(super) fn about_ability(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    reader.about_each(Kind::Abilities, |reader| reader.read(node))
}

/// Moves the cooldowns `by` some time or, with none, gives all their charges back.
pub(super) fn change_cooldowns(
    frame: &mut Frame<'_, '_>,
    which: &Choice,
    on: &Who,
    by: Option<&Expr>,
) -> Result<(), Error> {
    let (content, named) = (frame.sim.content, which.named(frame)?);
    // Each ability is followed by its `by`.
    let plan = |holder: ActorRef<'_>, inputs: &Inputs<'_>, plan: &mut Items| {
        let granted = holder.abilities().map(AbilityRef::id);
        for id in named.iter().filter_map(Item::ability).map(|it| it.0).chain(granted) {
            // Abilities that share a cooldown move it once.
            let tags = |id: AbilityId| {
                content.abilities[id].cooldown.as_ref().map_or(&[][..], |own| &own.tags)
            };
            let effect =
                |id: AbilityId| content.abilities[id].cooldown.as_ref().map(|own| own.effect);
            let is_done = plan.iter().filter_map(Item::ability).any(|it| {
                effect(it.0) == effect(id) || tags(it.0).iter().any(|tag| tags(id).contains(tag))
            });
            if !is_done && which.picks(content, &named, id) {
                let ability = Item::Ability(id, None, Some(holder.id()));
                let by =
                    by.map_or(Ok(0.0), |by| inputs.with_element(&ability, |it| by.value(it)))?;
                plan.extend([ability, Item::Number(by)]);
            }
        }
        Ok(())
    };
    frame.each_planned(on, plan, |frame, holder, plan| {
        for pair in plan.chunks(2) {
            let [Item::Ability(id, ..), Item::Number(seconds)] = *pair else { continue };
            let Some(own) = &content.abilities[id].cooldown else { continue };
            match by {
                Some(_) => cooldown::change(frame.sim, holder, own, Time::from_seconds(seconds)),
                None => cooldown::reset(frame.sim, holder, own),
            }
        }
        Ok(())
    })
}
