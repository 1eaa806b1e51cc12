//! The Prowess world that the suites share: a crowd of actors with nine attributes each.

use std::sync::Arc;

use anyhow::{Result, ensure};
use prowess::{ActorId, Content, Named, Spec, World};

pub fn content() -> Result<Arc<Content>> {
    let source = include_str!("../../crates/prowess/tests/crowd.toml");
    Ok(Content::builder().load_str("crowd.toml", source).build()?)
}

pub struct Scene {
    pub world: World,
    pub actors: Vec<ActorId>,
}

impl Scene {
    pub fn new(actors: usize) -> Result<Self> {
        let mut scene = Self { world: World::new(content()?), actors: Vec::with_capacity(actors) };
        let character = scene.find("Character")?;
        for _ in 0..actors {
            let mut actor = scene.world.spawn();
            actor.grant_attributes(character)?;
            scene.actors.push(actor.id());
            scene.world.clear_events();
        }
        Ok(scene)
    }

    pub fn find<T: Named>(&self, name: &str) -> Result<T> {
        Ok(self.world.content().find(name)?)
    }

    pub fn spec(&self, effect: &str) -> Result<Spec> {
        self.find(effect).map(Spec::new)
    }

    pub fn apply_to_all(&mut self, effect: &str) -> Result<()> {
        let spec = self.spec(effect)?;
        for &actor in &self.actors {
            self.world.actor_mut(actor)?.apply(&spec)?;
            self.world.clear_events();
        }
        Ok(())
    }

    /// The last actor applies the effect to the first, and so on inwards.
    pub fn attack_all(&mut self, effect: &str) -> Result<()> {
        let effect = self.find(effect)?;
        self.world.clear_events();
        for (&attacker, &victim) in self.actors.iter().rev().zip(&self.actors) {
            self.world.actor_mut(victim)?.apply(&Spec::new(effect).with_source(attacker))?;
        }
        Ok(())
    }

    /// Fails unless every actor has this current value.
    pub fn expect(&self, attribute: &str, expected: f64) -> Result<()> {
        let id = self.find(attribute)?;
        for &actor in &self.actors {
            let found = self.world.actor(actor)?.attribute(id);
            ensure!(found == Some(expected), "{attribute} is {found:?}, not {expected}");
        }
        Ok(())
    }
}
