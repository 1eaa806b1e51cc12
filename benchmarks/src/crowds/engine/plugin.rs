//! `bevy_prowess` with its defaults: stepping in `FixedUpdate`, and mirrors on. Values are read
//! from the mirrors.

use anyhow::{Context, Result};
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{AttributeId, AttributeSetId, EffectHandle, EffectId, Events};

use super::{Outcome, Roster, Stage};
use crate::crowds::library::{changes, feedback};
use crate::crowds::{BLESSINGS, Change, Crowd, Feedback, Stat};
use crate::scene;

pub struct Plugged(Stage);

#[derive(Resource)]
struct Ids {
    damage: EffectId,
    strike: EffectId,
    slash: EffectId,
    blessing: EffectId,
    periodic: [EffectId; 2],
    haste: EffectId,
    speed: AttributeId,
    defences: AttributeSetId,
}

#[derive(Resource, Default)]
struct Hastes(Vec<EffectHandle>);

#[derive(Resource, Default)]
struct Heard(Events);

impl Plugged {
    pub fn new(actors: usize) -> Result<Self> {
        let content = scene::content()?;
        let ids = Ids {
            damage: content.find("Damage")?,
            strike: content.find("Strike")?,
            slash: content.find("Slash")?,
            blessing: content.find("Blessing")?,
            periodic: [content.find("Poison")?, content.find("Meditation")?],
            haste: content.find("Haste")?,
            speed: content.find("Speed")?,
            defences: content.find("Defences")?,
        };
        let mut stage = Stage::new(|app| {
            app.add_plugins(ProwessPlugin::new().with_content(content))
                .insert_resource(ids)
                .init_resource::<Hastes>();
        });
        stage.spawn(actors, || Actor::new().with_attributes("Character"));
        Ok(Self(stage))
    }

    /// The events that the plugin delivers during `work`.
    fn listen(&mut self, work: fn(&mut Self) -> Result<()>) -> Result<Events> {
        // Earlier commands' events are delivered first.
        self.step();
        let world = self.0.0.init_resource::<Heard>().world_mut();
        let listen = |batch: On<EventBatch>, mut heard: ResMut<Heard>| {
            heard.0.extend_from(batch.event());
        };
        let observer = world.add_observer(listen).id();
        work(self)?;
        let world = self.0.0.world_mut();
        world.despawn(observer);
        Ok(world.remove_resource::<Heard>().unwrap_or_default().0)
    }
}

impl Crowd for Plugged {
    fn hit_all(&mut self) -> Result<()> {
        self.0.frame_after(hit_all)
    }

    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>> {
        Ok(changes(&self.listen(Self::hit_all)?).collect())
    }

    fn strike_all(&mut self) -> Result<()> {
        self.0.frame_after(strike_all)
    }

    fn add_shields(&mut self) -> Result<()> {
        self.0.frame_after(add_shields)
    }

    fn slash_all(&mut self) -> Result<()> {
        self.0.frame_after(slash_all)
    }

    fn slash_all_and_listen(&mut self) -> Result<Feedback> {
        Ok(feedback(&self.listen(Self::slash_all)?))
    }

    fn add_effects(&mut self) -> Result<()> {
        (0..BLESSINGS).try_for_each(|_| self.0.frame_after(bless_all))?;
        self.0.run(start_periods)
    }

    fn step(&mut self) {
        self.0.0.update();
    }

    fn cycle_haste(&mut self) -> Result<[f64; 2]> {
        self.0.frame_after(add_haste)?;
        let with = self.0.run(sum_speeds)?;
        self.0.frame_after(remove_haste)?;
        Ok([with, self.0.run(sum_speeds)?])
    }

    fn get(&self, actor: usize, stat: Stat) -> Result<f64> {
        let mirror = self.0.0.world().get::<Attributes>(self.0.entity(actor));
        mirror.and_then(|mirror| mirror.get(stat.name())).context(stat.name())
    }

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()> {
        let entity = self.0.entity(actor);
        let mut simulation = self.0.0.world_mut().resource_mut::<Simulation>();
        let attribute = simulation.content().find(stat.name())?;
        simulation.actor_mut(entity)?.set_base(attribute, base)?;
        Ok(())
    }
}

fn apply_to_all(actors: &mut Actors, roster: &Roster, effect: EffectId) -> Outcome {
    for &entity in &roster.0 {
        actors.apply(entity, effect, None)?;
    }
    Ok(())
}

fn hit_all(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    apply_to_all(&mut actors, &roster, ids.damage)
}

fn attack_all(actors: &mut Actors, roster: &Roster, effect: EffectId) -> Outcome {
    for (attacker, victim) in roster.duels() {
        actors.apply(victim, effect, attacker)?;
    }
    Ok(())
}

fn strike_all(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    attack_all(&mut actors, &roster, ids.strike)
}

fn slash_all(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    attack_all(&mut actors, &roster, ids.slash)
}

fn add_shields(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    for &entity in &roster.0 {
        actors.actor_mut(entity)?.grant_attributes(ids.defences)?;
    }
    Ok(())
}

fn bless_all(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    apply_to_all(&mut actors, &roster, ids.blessing)
}

fn start_periods(mut actors: Actors, roster: Res<Roster>, ids: Res<Ids>) -> Outcome {
    ids.periodic.iter().try_for_each(|&effect| apply_to_all(&mut actors, &roster, effect))
}

fn add_haste(
    mut actors: Actors,
    roster: Res<Roster>,
    ids: Res<Ids>,
    mut hastes: ResMut<Hastes>,
) -> Outcome {
    for &entity in &roster.0 {
        hastes.0.push(actors.apply(entity, ids.haste, None)?.handle().ok_or("Haste did not last")?);
    }
    Ok(())
}

fn remove_haste(mut actors: Actors, roster: Res<Roster>, mut hastes: ResMut<Hastes>) -> Outcome {
    for (&entity, handle) in roster.0.iter().zip(hastes.0.drain(..)) {
        actors.actor_mut(entity)?.remove_effect(handle)?;
    }
    Ok(())
}

fn sum_speeds(mirrors: Query<&Attributes>, ids: Res<Ids>) -> f64 {
    mirrors.iter().filter_map(|mirror| mirror.get(ids.speed)).sum()
}
