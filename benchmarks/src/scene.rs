//! The world that the suites share: a crowd of actors with ten attributes each.

use anyhow::{Result, ensure};
use prowess::{ActorId, Content, Named, Spec, World};

pub const ACTORS: usize = 10_000;
pub const TICKS_PER_SECOND: usize = 60;
/// What Health and Mana start at.
pub const FULL: f64 = 1_000_000.0;

pub struct Scene {
    pub world: World,
    pub actors: Vec<ActorId>,
}

impl Scene {
    pub fn new(actors: usize) -> Result<Self> {
        let source = include_str!("content.toml");
        let content = Content::builder().load_str("content.toml", source).build()?;
        let mut scene = Self { world: World::new(content), actors: Vec::new() };
        scene.spawn(actors)?;
        Ok(scene)
    }

    pub fn spawn(&mut self, actors: usize) -> Result<()> {
        let character = self.find("Character")?;
        for _ in 0..actors {
            let mut actor = self.world.spawn();
            actor.grant_attributes(character)?;
            self.actors.push(actor.id());
            self.world.clear_events();
        }
        Ok(())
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
