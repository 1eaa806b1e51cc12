//! Commands, which act at once.

use godot::prelude::*;
use prowess::{
    AbilityId, ActorMut, Content, CueParams, EffectQuery, GameplayEvent, Grant, Spec, Team,
};

use super::ProwessSimulation;
use crate::error::{Error, Result};
use crate::game::{bits_of, find, id_of, read_params};

#[godot_api(secondary)]
impl ProwessSimulation {
    /// Spawns an actor with nothing, and gives its id.
    #[func]
    fn spawn(&self) -> i64 {
        self.with(|game| Ok(bits_of(game.mode.authority()?.spawn().id())))
    }

    /// See `ProwessActor.despawn`.
    #[func]
    fn despawn(&self, id: i64) {
        self.command(id, |actor, _| Ok(actor.despawn()?))
    }

    /// See `ProwessActor.team`.
    #[func]
    fn set_team(&self, id: i64, team: i64) {
        self.command(id, |actor, _| Ok(actor.set_team(team.try_into().ok().map(Team))?))
    }

    /// See `ProwessActor.grant_attributes`.
    #[func]
    fn grant_attributes(&self, id: i64, set: StringName) {
        self.command(id, |actor, content| Ok(actor.grant_attributes(find(content, &set)?)?))
    }

    /// See `ProwessActor.grant_ability_set`.
    #[func]
    fn grant_ability_set(&self, id: i64, set: StringName) {
        self.command(id, |actor, content| Ok(actor.grant_set(find(content, &set)?).map(drop)?))
    }

    /// See `ProwessActor.grant_ability`.
    #[func]
    fn grant_ability(&self, id: i64, ability: StringName, input: StringName, level: f64) {
        self.command(id, |actor, content| {
            let grant = Grant::new(find(content, &ability)?).with_level(level);
            let input = (!input.is_empty()).then(|| find(content, &input)).transpose()?;
            Ok(actor.grant(input.into_iter().fold(grant, Grant::with_input)).map(drop)?)
        })
    }

    /// See `ProwessActor.revoke_ability`.
    #[func]
    fn revoke_ability(&self, id: i64, ability: StringName) -> bool {
        self.command(id, |actor, content| {
            let held =
                actor.read()?.ability(find::<AbilityId>(content, &ability)?).map(|it| it.handle());
            Ok(held.map(|handle| actor.revoke(handle)).transpose()?.is_some())
        })
    }

    /// See `ProwessActor.activate`.
    #[func]
    fn activate(&self, id: i64, ability: StringName, target: Variant) -> bool {
        self.with(|game| {
            let (ability, target) = (game.find::<AbilityId>(&ability)?, game.target(&target)?);
            game.actor_mut(id)?.activate_on(ability, target.as_slice())?;
            Ok(true)
        })
    }

    /// See `ProwessActor.cancel_ability`.
    #[func]
    fn cancel_ability(&self, id: i64, ability: StringName) -> bool {
        self.command(id, |actor, content| {
            Ok(actor.cancel(find::<AbilityId>(content, &ability)?)? > 0)
        })
    }

    /// See `ProwessActor.apply_effect`. A source of 0 is the actor itself.
    #[func]
    fn apply_effect(
        &self,
        id: i64,
        effect: StringName,
        source: i64,
        params: VarDictionary,
        level: f64,
    ) -> bool {
        self.command(id, |actor, content| {
            let effect = find(content, &effect)?;
            let spec = id_of(source)
                .into_iter()
                .fold(Spec::new(effect).with_level(level), Spec::with_source);
            let params = read_params(content, effect, &params)?;
            actor.apply(
                &params.iter().fold(spec, |spec, (name, value)| spec.with_param(name, *value)),
            )?;
            Ok(true)
        })
    }

    /// See `ProwessActor.remove_effect`.
    #[func]
    fn remove_effect(&self, id: i64, effect: StringName) -> bool {
        self.command(id, |actor, content| {
            Ok(actor.remove_effects(&EffectQuery::new().effect(find(content, &effect)?), None)? > 0)
        })
    }

    /// See `ProwessActor.set_base`.
    #[func]
    fn set_base(&self, id: i64, attribute: StringName, base: f64) {
        self.command(id, |actor, content| match actor.set_base(find(content, &attribute)?, base) {
            Err(prowess::Error::MissingAttribute(_)) => Err(Error::NoAttribute(attribute)),
            result => Ok(result?),
        })
    }

    /// See `ProwessActor.add_tag`.
    #[func]
    fn add_tag(&self, id: i64, tag: StringName) {
        self.command(id, |actor, content| Ok(actor.add_tag(find(content, &tag)?)?))
    }

    /// See `ProwessActor.remove_tag`.
    #[func]
    fn remove_tag(&self, id: i64, tag: StringName) -> bool {
        self.command(id, |actor, content| Ok(actor.remove_tag(find(content, &tag)?)?))
    }

    /// See `ProwessActor.send_event`.
    #[func]
    fn send_event(&self, id: i64, tag: StringName, magnitude: f64, instigator: i64) {
        self.command(id, |actor, content| {
            let mut event = GameplayEvent::default();
            (event.magnitude, event.instigator) = (magnitude, id_of(instigator).ok());
            Ok(actor.send_event(find(content, &tag)?, &event)?)
        })
    }

    /// See `ProwessActor.execute_cue`.
    #[func]
    fn execute_cue(&self, id: i64, tag: StringName, magnitude: f64) {
        self.command(id, |actor, content| {
            let mut params = CueParams::default();
            params.magnitude = magnitude;
            Ok(actor.execute_cue(find(content, &tag)?, &params)?)
        })
    }

    /// See `ProwessActor.advance_clock`.
    #[func]
    fn advance_clock(&self, id: i64, clock: StringName) {
        self.command(id, |actor, content| Ok(actor.advance_clock(find(content, &clock)?)?))
    }

    pub(super) fn command<T: Default>(
        &self,
        id: i64,
        work: impl FnOnce(&mut ActorMut<'_>, &Content) -> Result<T>,
    ) -> T {
        self.with(|game| {
            let mut actor = game.actor_mut(id)?;
            let content = actor.content();
            work(&mut actor, content)
        })
    }
}
