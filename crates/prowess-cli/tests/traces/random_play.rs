//! Seeded commands that suit any content. Many are refused, which is part of the play.

use std::sync::Arc;

use prowess::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::trace::Trace;

const COMMANDS: usize = 1_500;
const ACTORS: usize = 8;

struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.rolls += 1;
        (xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) % sides.max(1) as u64) as usize
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let at = self.below(items.len());
        items.into_iter().nth(at)
    }

    fn named<T: Named>(&mut self, content: &Content, prefix: &str) -> Option<T> {
        let mut all = Vec::from_iter(content.all().filter(|(_, name)| name.starts_with(prefix)));
        all.sort_by_key(|&(_, name)| name);
        self.pick(all).map(|(id, _)| id)
    }

    fn point(&mut self) -> Vec3 {
        let [x, z] = [(); 2].map(|()| self.below(49) as f32 / 4.0 - 6.0);
        Vec3::new(x, 0.0, z)
    }
}

pub fn play(content: &Arc<Content>, seed: u64) -> String {
    let mut world = World::with_options(content.clone(), WorldOptions::new().with_seed(seed));
    let (mut trace, mut dice) = (Trace::new(content), Dice { seed, rolls: 0 });
    let mut snapshot = None;
    for _ in 0..COMMANDS {
        match dice.below(100) {
            _ if world.view().actor_count() < ACTORS => _ = spawn(&mut world, &mut dice),
            0..25 => (0..=dice.below(12)).for_each(|_| world.step()),
            25 => match snapshot.take() {
                Some(snapshot) => world.restore(&snapshot).unwrap(),
                None => snapshot = Some(world.snapshot()),
            },
            _ => _ = command(&mut world, &mut dice),
        }
        trace.add(world.events());
        world.clear_events();
    }
    for actor in world.actors() {
        let values =
            actor.attributes().map(|(id, value)| (content.name(id), value, actor.base(id)));
        let mut values = Vec::from_iter(values);
        values.sort_by_key(|&(name, ..)| name);
        trace.line(format!("{:?} ends at {:?} with {values:?}", actor.id(), actor.position()));
    }
    trace.text
}

/// Most have an ability set. The others have attributes alone, as the plainest effects want.
fn spawn(world: &mut World, dice: &mut Dice) -> Result<(), Error> {
    let (content, mut actor) = (&world.content().clone(), world.spawn());
    actor.set_position(dice.point())?;
    actor.set_team(Team(dice.below(2) as u32))?;
    if let Some(set) = dice.named(content, "").filter(|_| dice.below(3) > 0) {
        _ = actor.grant_set(set);
    }
    let sets = Vec::from_iter(content.all().map(|(set, _)| set));
    actor.grant_attributes_with(&sets, &[])
}

fn command(world: &mut World, dice: &mut Dice) -> Option<()> {
    let content = &world.content().clone();
    let (id, other) = (dice.pick(world.actors())?.id(), dice.pick(world.actors())?.id());
    let held = dice.pick(world.actor(id).ok()?.effects()).map(EffectRef::handle);
    let ability = dice.pick(world.actor(id).ok()?.abilities()).map(AbilityRef::id);
    let mut actor = world.actor_mut(id).ok()?;
    let result = match dice.below(60) {
        0..18 => {
            let spec = Spec::new(dice.named(content, "")?).with_source(other);
            let (level, stacks) = (dice.below(3) + 1, dice.below(2) + 1);
            actor.apply(&spec.with_level(level as f64).with_stacks(stacks as u32)).map(drop)
        }
        18..22 => actor.remove_effect(held?),
        22 => actor.remove_stacks(held?, 1),
        23 => actor.set_effect_level(held?, dice.below(4) as f64 + 1.0),
        24 => actor.change_duration(held?, Time::from_seconds(dice.below(9) as f64 / 4.0 - 1.0)),
        25..33 => actor.activate_on(ability?, &[other.into()]).map(drop),
        33 => actor.cancel(ability?).map(drop),
        34 => actor.grant(dice.named::<AbilityId>(content, "")?).map(drop),
        35..39 => actor.press(dice.named(content, "Input.")?),
        39..42 => actor.release(dice.named(content, "Input.")?),
        42..44 => actor.submit(Input::Choose(Some(other.into()))),
        44 => actor.submit(dice.pick([Input::Confirm, Input::Cancel])?),
        45..47 => actor.submit(Input::Aim(dice.point().try_normalize()?)),
        47..52 => actor.set_position(dice.point()),
        52 => actor.set_team(Team(dice.below(2) as u32)),
        53 => actor.set_base(dice.named(content, "")?, dice.below(120) as f64),
        54 => actor.add_tag(dice.named(content, "State.")?),
        55..57 => actor.remove_tag(dice.named(content, "State.")?).map(drop),
        57 => {
            let clock = dice.named(content, "")?;
            actor.advance_clock(clock).or_else(|_| actor.world().advance_clock(clock))
        }
        58 => match dice.below(4) {
            0 => actor.set_avatar(other),
            1 => actor.set_targetable(dice.below(2) == 0),
            2 => actor.set_position(None),
            _ => actor.set_avatar(id),
        },
        _ => actor.despawn(),
    };
    result.ok()
}
