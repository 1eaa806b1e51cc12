//! The `prowess` crate, with no engine.

use anyhow::{Context, Result};
use prowess::{EventKind, Events};

use super::{BLESSINGS, Change, Crowd, Feedback, Stat};
use crate::scene::Scene;

pub struct Library(pub Scene);

impl Library {
    pub fn new(actors: usize) -> Result<Self> {
        Scene::new(actors).map(Self)
    }
}

pub fn changes(events: &Events) -> impl Iterator<Item = Change> {
    events.iter().filter_map(|event| match event.kind {
        EventKind::AttributeChanged { old, new, .. } => Some(Change { old, new }),
        _ => None,
    })
}

pub fn feedback(events: &Events) -> Feedback {
    let mut feedback = Feedback::default();
    for event in events.iter() {
        match event.kind {
            EventKind::Cue { .. } => feedback.cues += 1,
            EventKind::Gameplay { detail, .. } => {
                feedback.amounts.extend(events.gameplay_event(detail).map(|hurt| hurt.magnitude));
            }
            _ => {}
        }
    }
    feedback
}

impl Crowd for Library {
    fn hit_all(&mut self) -> Result<()> {
        self.0.hit_all("Damage")
    }

    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>> {
        self.hit_all()?;
        Ok(changes(self.0.world.events()).collect())
    }

    fn strike_all(&mut self) -> Result<()> {
        self.0.attack_all("Strike")
    }

    fn add_shields(&mut self) -> Result<()> {
        self.0.grant_to_all("Defences")
    }

    fn slash_all(&mut self) -> Result<()> {
        self.0.attack_all("Slash")
    }

    fn slash_all_and_listen(&mut self) -> Result<Feedback> {
        self.slash_all()?;
        Ok(feedback(self.0.world.events()))
    }

    fn add_effects(&mut self) -> Result<()> {
        let mut effects = ["Blessing"; BLESSINGS].into_iter().chain(["Poison", "Meditation"]);
        effects.try_for_each(|effect| self.0.apply_to_all(effect))
    }

    fn step(&mut self) {
        self.0.world.clear_events();
        self.0.world.step();
    }

    fn cycle_haste(&mut self) -> Result<[f64; 2]> {
        let (haste, speed) = (self.0.spec("Haste")?, self.0.find("Speed")?);
        let (Scene { world, actors }, mut with, mut after) = (&mut self.0, 0.0, 0.0);
        world.clear_events();
        for &actor in actors.iter() {
            let mut actor = world.actor_mut(actor)?;
            let handle = actor.apply(&haste)?.handle().context("Haste did not last")?;
            with += actor.read()?.attribute(speed).unwrap_or_default();
            actor.remove_effect(handle)?;
            after += actor.read()?.attribute(speed).unwrap_or_default();
        }
        Ok([with, after])
    }

    fn get(&self, actor: usize, stat: Stat) -> Result<f64> {
        let actor = self.0.world.actor(self.0.actors[actor])?;
        actor.attribute(self.0.find(stat.name())?).context(stat.name())
    }

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()> {
        let attribute = self.0.find(stat.name())?;
        self.0.world.actor_mut(self.0.actors[actor])?.set_base(attribute, base)?;
        Ok(())
    }
}
