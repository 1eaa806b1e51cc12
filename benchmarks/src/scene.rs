//! The Prowess world that the suites share: a crowd of actors with nine attributes each.

use std::sync::Arc;

use anyhow::{Result, ensure};
use prowess::{
    ActorId, Content, CueKind, Event, EventKind, Named, Spec, Vec3, World, WorldOptions,
};

/// Has the log build every cue and gameplay event, with its context and tags, and counts them.
pub fn read_details(world: &World) -> usize {
    let events = world.events();
    let is_read = |event: &Event| match event.kind {
        EventKind::Cue { detail, .. } => events.cue(detail).is_some(),
        EventKind::Gameplay { detail, .. } => events.gameplay_event(detail).is_some(),
        _ => false,
    };
    events.iter().filter(is_read).count()
}

pub fn content() -> Result<Arc<Content>> {
    let content = Content::builder()
        .load_str("crowd.toml", include_str!("../../crates/prowess/tests/crowd.toml"))
        .load_str("combat.toml", include_str!("../content/combat.toml"))
        .build()?;
    Ok(content)
}

/// Places on a square of ground, with 9 m² for each. They follow a low-discrepancy sequence, so
/// they are spread evenly, and neighbours in the list are far apart.
pub fn scatter(actors: usize) -> impl Iterator<Item = Vec3> {
    const PLASTIC_RATIO: f64 = 1.324_717_957_244_746;
    let side = 3.0 * (actors as f64).sqrt();
    (0..actors).map(move |actor| {
        let along = |power| ((actor as f64 / PLASTIC_RATIO.powi(power)).fract() * side) as f32;
        Vec3::new(along(1), 0.0, along(2))
    })
}

pub struct Scene {
    pub world: World,
    pub actors: Vec<ActorId>,
}

impl Scene {
    pub fn new(actors: usize) -> Result<Self> {
        Self::with_content(content()?, actors)
    }

    /// Each actor gets the attribute set `Character`.
    pub fn with_content(content: Arc<Content>, actors: usize) -> Result<Self> {
        let world = World::with_options(content, WorldOptions::new().with_seed(1));
        let mut scene = Self { world, actors: Vec::with_capacity(actors) };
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

    pub fn grant_to_all(&mut self, attribute_set: &str) -> Result<()> {
        let set = self.find(attribute_set)?;
        for &actor in &self.actors {
            self.world.actor_mut(actor)?.grant_attributes(set)?;
        }
        Ok(())
    }

    /// For setting up: it keeps no events, so their buffers stay small.
    pub fn apply_to_all(&mut self, effect: &str) -> Result<()> {
        let spec = self.spec(effect)?;
        for &actor in &self.actors {
            self.world.actor_mut(actor)?.apply(&spec)?;
            self.world.clear_events();
        }
        Ok(())
    }

    /// Applies the effect to everyone, with no source.
    pub fn hit_all(&mut self, effect: &str) -> Result<()> {
        let spec = self.spec(effect)?;
        self.world.clear_events();
        for &actor in &self.actors {
            self.world.actor_mut(actor)?.apply(&spec)?;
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

    /// Reads the one cue or gameplay event that each actor has had.
    pub fn read_details(&self) -> Result<()> {
        ensure!(read_details(&self.world) == self.actors.len(), "not one an actor");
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

    /// Fails unless the uncleared events have no fault, and one match for each actor, in any order.
    pub fn expect_event(&self, what: &str, is_match: impl Fn(EventKind) -> bool) -> Result<()> {
        let events = self.world.events();
        ensure!(events.faults().is_empty(), "{:?}", events.faults());
        let matches = events.iter().filter(|event| is_match(event.kind));
        let (mut found, mut expected) =
            (Vec::from_iter(matches.map(|event| event.actor)), self.actors.clone());
        found.sort();
        expected.sort();
        ensure!(found == expected, "{what} came {} times, not once an actor", found.len());
        Ok(())
    }

    pub fn expect_cue(&self, name: &str, expected: CueKind) -> Result<()> {
        let cue = (self.find(name)?, expected);
        self.expect_event(
            name,
            |it| matches!(it, EventKind::Cue { tag, kind, .. } if (tag, kind) == cue),
        )
    }

    pub fn expect_gameplay_event(&self, name: &str) -> Result<()> {
        let sent = self.find(name)?;
        self.expect_event(
            name,
            |kind| matches!(kind, EventKind::Gameplay { tag, .. } if tag == sent),
        )
    }
}
