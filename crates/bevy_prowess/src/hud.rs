//! What a HUD shows, as components. Insert them on the entities that need them.
//!
//! They are refreshed once a frame, and count as changed only when what they hold has.

use bevy::prelude::*;
use prowess::{AbilityId, ActorRef, EffectId, Tag};

use crate::Simulation;

/// An actor's abilities, in the order in which they were granted.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct AbilityBar(Vec<AbilitySlot>);

/// One ability of an [`AbilityBar`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilitySlot {
    /// [`Content::ability_display`](prowess::Content::ability_display) gives its name and icon.
    pub ability: AbilityId,
    /// The button that it is bound to.
    pub input: Option<Tag>,
    /// Whether it is running.
    pub is_active: bool,
    /// Whether it could start now, with its cost, cooldown and requirements.
    pub is_ready: bool,
    /// Seconds until it is off cooldown.
    pub cooldown: f32,
    /// What is left of the wait for its next charge, from 1 to 0.
    pub cooldown_share: f32,
    /// The charges that it has, if it has a cooldown.
    pub charges: Option<u32>,
    /// The most that it can have.
    pub max_charges: Option<u32>,
}

/// An actor's lasting effects, without cooldowns and hidden ones, oldest first.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref)]
pub struct BuffBar(Vec<Buff>);

/// One effect of a [`BuffBar`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buff {
    /// [`Content::effect_display`](prowess::Content::effect_display) gives its name and icon.
    pub effect: EffectId,
    /// Its stacks.
    pub stacks: u32,
    /// Seconds, unless it has no end or counts turns.
    pub remaining: Option<f32>,
    /// What is left of its duration, from 1 to 0.
    pub share_left: f32,
}

/// The ability that an actor is casting, with how far that has come, from 0 to 1. A client knows this
/// only of its own actors.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref)]
pub struct CastBar(Option<(AbilityId, f32)>);

impl AbilityBar {
    fn slots(actor: ActorRef<'_>) -> impl Iterator<Item = AbilitySlot> {
        actor.abilities().map(|held| AbilitySlot {
            ability: held.id(),
            input: held.input(),
            is_active: held.is_active(),
            is_ready: held.can_activate().is_ok(),
            cooldown: held.cooldown_remaining().seconds() as f32,
            cooldown_share: held.cooldown_share() as f32,
            charges: held.charges(),
            max_charges: held.max_charges(),
        })
    }
}

impl BuffBar {
    fn buffs(actor: ActorRef<'_>) -> impl Iterator<Item = Buff> {
        actor.visible_effects().map(|held| Buff {
            effect: held.id(),
            stacks: held.stacks(),
            remaining: held.remaining().map(|left| left.seconds() as f32),
            share_left: held.share_left() as f32,
        })
    }
}

type Bars<'a> = AnyOf<(&'a mut AbilityBar, &'a mut BuffBar, &'a mut CastBar)>;

/// `scratch` keeps its memory from frame to frame, as does the list.
fn refill<T: Copy + PartialEq>(
    mut list: Mut<Vec<T>>,
    new: impl Iterator<Item = T>,
    scratch: &mut Vec<T>,
) {
    scratch.clear();
    scratch.extend(new);
    if *list != *scratch {
        list.clone_from(scratch);
    }
}

pub(crate) fn refresh(
    simulation: If<Res<Simulation>>,
    mut holders: Query<(Entity, Bars)>,
    mut scratch: Local<(Vec<AbilitySlot>, Vec<Buff>)>,
) {
    for (entity, (abilities, buffs, cast)) in &mut holders {
        let Ok(actor) = simulation.actor(entity) else { continue };
        if let Some(bar) = abilities {
            refill(bar.map_unchanged(|bar| &mut bar.0), AbilityBar::slots(actor), &mut scratch.0);
        }
        if let Some(bar) = buffs {
            refill(bar.map_unchanged(|bar| &mut bar.0), BuffBar::buffs(actor), &mut scratch.1);
        }
        let progress = || actor.cast_progress().map(|(held, share)| (held.id(), share as f32));
        cast.map(|mut bar| bar.set_if_neq(CastBar(progress())));
    }
}
