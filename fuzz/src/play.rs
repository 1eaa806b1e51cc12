//! Playing any content, with no knowledge of its names. A refusal is part of the play.

use std::sync::Arc;

use prowess::*;
use prowess_shooter::movement::Controls;

use crate::dice::Dice;

/// Bounds the time for one input.
const MOST_OF_A_KIND: usize = 40;

pub fn all<T: Named>(content: &Content) -> Vec<T> {
    content.all().map(|(id, _)| id).take(MOST_OF_A_KIND).collect()
}

pub fn actors(world: &World) -> Vec<ActorId> {
    world.actors().map(ActorRef::id).collect()
}

/// At its low rate, few ticks cover much time.
pub fn new_world(content: &Arc<Content>) -> World {
    let rate = TickRate::new(10).unwrap();
    World::with_options(content.clone(), WorldOptions::new().with_tick_rate(rate).with_seed(0))
}

/// An actor with every attribute and `set`, or else every ability that waits to be started.
pub fn spawn(world: &mut World, set: Option<AbilitySetId>) -> ActorId {
    let (content, place) = (world.content().clone(), world.view().actor_count() as f32);
    let mut actor = world.spawn();
    _ = actor.set_position(Vec3::NEG_Z * place);
    _ = actor.grant_attributes_with(&all(&content), &[]);
    if let Some(set) = set {
        _ = actor.grant_set(set);
        return actor.id();
    }
    // With no avatar, the passive abilities of projectiles cannot start and despawn it.
    _ = actor.set_avatar(None);
    for ability in all::<AbilityId>(&content) {
        let Ok(handle) = actor.grant(ability) else { continue };
        let held = actor.read().ok().and_then(|actor| actor.ability(handle));
        if held.is_some_and(|held| held.activation() == Activation::Spawn) {
            _ = actor.revoke(handle);
        }
    }
    _ = actor.set_avatar(actor.id());
    actor.id()
}

pub fn spec(content: &Content, effect: EffectId, source: ActorId) -> Spec {
    let spec = Spec::new(effect).with_source(source);
    all(content).into_iter().fold(spec, |spec, tag| spec.with_caller(tag, 2.0))
}

/// Something that a player of `actor` might ask for.
pub fn input(world: &World, actor: ActorId, dice: &mut Dice<'_>) -> Option<Input> {
    let abilities = world.actor(actor).ok()?.abilities();
    let target = match dice.below(4) {
        0 => Target::Point(Vec3::splat(dice.float() as f32)),
        _ => dice.pick(actors(world))?.into(),
    };
    Some(match dice.below(12) {
        0..3 => Input::Activate(dice.pick(abilities)?.id(), Some(target)),
        3..6 => Input::Press(dice.pick(abilities.filter_map(AbilityRef::input))?),
        6 => Input::Release(dice.pick(abilities.filter_map(AbilityRef::input))?),
        7 => Input::CancelAbility(dice.pick(abilities)?.id()),
        8 => Input::ChooseAlso(target),
        9 => dice.pick([Input::Confirm, Input::Cancel, Input::Barrier, Input::Choose(None)])?,
        10 => Input::Aim(Vec3::new(dice.float() as f32, 0.0, -1.0)),
        _ => {
            let [x, z] = dice.any::<[i8; 2]>().map(f32::from);
            let controls = Controls::new().with_stick(x, z).looking(Vec3::new(z, 0.0, x));
            Input::typed(world.content(), &controls).ok()?
        }
    })
}

/// Something that a game might do to one of its actors.
pub fn command(world: &mut World, dice: &mut Dice<'_>) -> Option<()> {
    let content = world.content().clone();
    let (id, other) = (dice.pick(actors(world))?, dice.pick(actors(world))?);
    let (input, held) = (input(world, id, dice), world.actor(id).ok()?);
    let effect = dice.pick(held.effects().map(EffectRef::handle));
    let ability = dice.pick(held.abilities().map(AbilityRef::handle));
    let mut actor = world.actor_mut(id).ok()?;
    let result = match dice.below(32) {
        0..12 => actor.submit(input?),
        12..20 => actor.apply(&spec(&content, dice.pick(all(&content))?, other)).map(drop),
        20 | 21 => actor.advance_clock(dice.pick(all(&content))?),
        22 => actor.world().advance_clock(dice.pick(all(&content))?),
        23 => actor.remove_effect(effect?),
        24 => actor.remove_stacks(effect?, 1),
        25 => actor.revoke(ability?),
        26 => actor.send_event(dice.pick(all(&content))?, &GameplayEvent::default()),
        27 => actor.add_tag(dice.pick(all(&content))?),
        28 => actor.set_base(dice.pick(all(&content))?, dice.float()),
        29 => actor.set_time_scale(dice.below(4) as f64 / 2.0),
        30 => actor.grant_set(dice.pick(all(&content))?).map(drop),
        _ => actor.despawn(),
    };
    result.ok()
}

/// Whether a limit has been met, or nearly. Meeting it again and again would only take time.
pub fn is_overworked(world: &World) -> bool {
    world.events().len() > 20_000 || world.view().actor_count() > 200
}

/// Applies each effect and activates each ability once, over a few ticks.
pub fn use_everything(world: &mut World) {
    let content = world.content().clone();
    let [hero, foe] = [(); 2].map(|()| spawn(world, None));
    let (effects, abilities) = (all::<EffectId>(&content), all::<AbilityId>(&content));
    for turn in 0..effects.len().max(abilities.len()) {
        if let (Some(&ability), Ok(mut hero)) = (abilities.get(turn), world.actor_mut(hero)) {
            _ = hero.activate_on(ability, &[foe.into()]);
        }
        if let (Some(&effect), Ok(mut foe)) = (effects.get(turn), world.actor_mut(foe)) {
            _ = foe.apply(&spec(&content, effect, hero));
        }
        if is_overworked(world) {
            return;
        }
        if turn % 4 == 3 {
            world.step();
        }
    }
}

pub fn play(world: &mut World, ticks: u32, dice: &mut Dice<'_>) {
    for _ in 0..ticks {
        if is_overworked(world) {
            return;
        }
        (0..3).for_each(|_| _ = command(world, dice));
        world.step();
    }
}
