//! Reading an actor, and what a HUD shows of it.

use godot::prelude::*;
use prowess::{AbilityId, Display, EffectId, Spec, Tooltip};

use super::ProwessSimulation;
use crate::error::Error;
use crate::value::{name, record};

#[godot_api(secondary)]
impl ProwessSimulation {
    /// Whether there is such an actor.
    #[func]
    fn has_actor(&self, id: i64) -> bool {
        self.read(id, |_, _| Ok(true))
    }

    /// See `ProwessActor.get_attribute`.
    #[func]
    fn get_attribute(&self, id: i64, attribute: StringName) -> f64 {
        self.read(id, |actor, game| {
            actor.attribute(game.find(&attribute)?).ok_or(Error::NoAttribute(attribute))
        })
    }

    /// See `ProwessActor.has_attribute`.
    #[func]
    fn has_attribute(&self, id: i64, attribute: StringName) -> bool {
        self.read(id, |actor, game| Ok(actor.attribute(game.find(&attribute)?).is_some()))
    }

    /// See `ProwessActor.has_tag`.
    #[func]
    fn has_tag(&self, id: i64, tag: StringName) -> bool {
        self.read(id, |actor, game| Ok(actor.has_tag(game.find(&tag)?)))
    }

    /// See `ProwessActor.get_stacks`.
    #[func]
    fn get_stacks(&self, id: i64, effect: StringName) -> u32 {
        self.read(id, |actor, game| Ok(actor.stacks(game.find(&effect)?)))
    }

    /// See `ProwessActor.is_active`.
    #[func]
    fn is_active(&self, id: i64, ability: StringName) -> bool {
        self.read(id, |actor, game| Ok(actor.is_active(game.find::<AbilityId>(&ability)?)))
    }

    /// See `ProwessActor.is_in_motion`.
    #[func]
    fn is_in_motion(&self, id: i64) -> bool {
        self.read(id, |actor, _| Ok(actor.motion().is_some()))
    }

    /// See `ProwessActor.team`.
    #[func]
    fn get_team(&self, id: i64) -> i64 {
        self.read(id, |actor, _| Ok(actor.team())).map_or(-1, |team| team.0.into())
    }

    /// See `ProwessActor.get_aim`.
    #[func]
    fn get_aim(&self, id: i64) -> Variant {
        self.read(id, |actor, game| Ok(game.units.unscaled().to_game(actor.aim())))
    }

    /// See `ProwessActor.get_summoner`.
    #[func]
    fn get_summoner(&self, id: i64) -> Variant {
        self.read(id, |actor, game| Ok(game.node_of(actor.summoner())))
    }

    /// See `ProwessActor.get_abilities`.
    #[func]
    fn get_abilities(&self, id: i64) -> VarArray {
        self.read(id, |actor, game| {
            let slots = actor.abilities().map(|held| {
                let (id, display) =
                    (game.content().name(held.id()), game.content().ability_display(held.id()));
                let slot = record([
                    ("ability", name(id)),
                    ("name", title(display, id)),
                    ("icon", icon(display)),
                    ("input", name(held.input().and_then(|tag| game.content().name(tag)))),
                    ("level", held.level().to_variant()),
                    ("is_active", held.is_active().to_variant()),
                    ("is_ready", held.can_activate().is_ok().to_variant()),
                    ("cooldown", held.cooldown_remaining().seconds().to_variant()),
                    ("cooldown_share", held.cooldown_share().to_variant()),
                    ("charges", held.charges().unwrap_or(1).to_variant()),
                    ("max_charges", held.max_charges().unwrap_or(1).to_variant()),
                ]);
                slot.to_variant()
            });
            Ok(VarArray::from_iter(slots))
        })
    }

    /// See `ProwessActor.get_effects`.
    #[func]
    fn get_effects(&self, id: i64) -> VarArray {
        self.read(id, |actor, game| {
            let buffs = actor.visible_effects().map(|held| {
                let (id, display) =
                    (game.content().name(held.id()), game.content().effect_display(held.id()));
                let buff = record([
                    ("effect", name(id)),
                    ("name", title(display, id)),
                    ("icon", icon(display)),
                    ("stacks", held.stacks().to_variant()),
                    (
                        "remaining",
                        held.remaining().map_or(f64::INFINITY, |it| it.seconds()).to_variant(),
                    ),
                    ("share_left", held.share_left().to_variant()),
                ]);
                buff.to_variant()
            });
            Ok(VarArray::from_iter(buffs))
        })
    }

    /// See `ProwessActor.get_cast`.
    #[func]
    fn get_cast(&self, id: i64) -> VarDictionary {
        self.read(id, |actor, game| {
            let cast = actor.cast_progress().map(|(held, progress)| {
                record([
                    ("ability", name(game.content().name(held.id()))),
                    ("progress", progress.to_variant()),
                ])
            });
            Ok(cast.unwrap_or_default())
        })
    }

    /// See `ProwessActor.get_ability_tooltip`.
    #[func]
    fn get_ability_tooltip(&self, id: i64, ability: StringName) -> VarDictionary {
        self.read(id, |actor, game| {
            let ability: AbilityId = game.find(&ability)?;
            let held = actor.ability(ability).map(|held| held.tooltip());
            Ok(describe(held.unwrap_or_else(|| actor.ability_tooltip(ability))?))
        })
    }

    /// See `ProwessActor.get_effect_tooltip`.
    #[func]
    fn get_effect_tooltip(&self, id: i64, effect: StringName) -> VarDictionary {
        self.read(id, |actor, game| {
            let effect: EffectId = game.find(&effect)?;
            let held = actor.effects().find(|held| held.id() == effect).map(|held| held.tooltip());
            Ok(describe(held.unwrap_or_else(|| actor.effect_tooltip(&Spec::new(effect)))?))
        })
    }

    /// See `ProwessActor.get_attribute_tooltip`.
    #[func]
    fn get_attribute_tooltip(&self, id: i64, attribute: StringName) -> VarDictionary {
        self.read(id, |actor, game| Ok(describe(actor.attribute_tooltip(game.find(&attribute)?)?)))
    }
}

fn title(display: Option<&Display>, id: Option<&str>) -> Variant {
    display.and_then(Display::name).or(id).unwrap_or_default().to_variant()
}

fn icon(display: Option<&Display>) -> Variant {
    display.and_then(Display::icon).unwrap_or_default().to_variant()
}

fn describe(tooltip: Tooltip<'_>) -> VarDictionary {
    let mut values = VarDictionary::new();
    for quoted in &tooltip.values {
        values.set(&quoted.key.to_variant(), &quoted.value.to_variant());
    }
    record([
        ("name", tooltip.name.to_variant()),
        ("text", tooltip.text.as_str().to_variant()),
        ("icon", icon(Some(tooltip.display))),
        ("values", values.to_variant()),
    ])
}
