//! One instant effect on each actor, beside the least that a game could write by hand.

use std::hint::black_box;

use anyhow::{Result, ensure};
use prowess::{EventKind, Spec};

use crate::report::{Figure, Unit};
use crate::scene::{ACTORS, FULL, Scene};
use crate::timing::{ROUNDS, medians, time};

const DAMAGE: f64 = 7.0;
/// Twice the attacker's Power of 10, plus 5.
const STRIKE: f64 = 25.0;
const SHIELD: f64 = 100.0;

pub fn run() -> Result<Vec<Figure>> {
    let (mut scene, mut floor) = (Scene::new(ACTORS)?, Floor::new());
    let damage = scene.spec("Damage")?;
    let [by_hand, by_effect] = medians(|| {
        // Each side runs twice, so that neither is timed on a cache that the other has filled.
        floor.hit_all(DAMAGE);
        let by_hand = time(|| {
            black_box(&mut floor).hit_all(black_box(DAMAGE));
            Ok(())
        })?;
        hit_all(&mut scene, &damage)?;
        Ok([by_hand, time(|| hit_all(&mut scene, &damage))?])
    })?;
    scene.expect("Health", FULL - DAMAGE * 2.0 * ROUNDS as f64)?;
    expect_same_events(&scene, &floor)?;
    expect_clamp(&mut scene, &damage)?;

    let by_formula = attack(Scene::new(ACTORS)?, "Strike", 0.0)?;
    let by_meta = attack(shielded()?, "Blow", SHIELD)?;
    let each =
        |key, label, total| Figure::new(key, label, total / ACTORS as f64, Unit::Nanoseconds);
    Ok(vec![
        each("by_hand", "hand-written subtract, clamp and event, per actor", by_hand),
        each("by_effect", "instant damage effect, per actor", by_effect),
        Figure::new("ratio", "effect over hand-written", by_effect / by_hand, Unit::Ratio)
            .at_most(20.0),
        each("by_formula", "damage from the attacker's attribute, per actor", by_formula),
        each("by_meta", "the same through a shield, with a cue and a gameplay event", by_meta),
    ])
}

#[inline(never)]
fn hit_all(Scene { world, actors }: &mut Scene, spec: &Spec) -> Result<()> {
    world.clear_events();
    for &actor in actors.iter() {
        world.actor_mut(actor)?.apply(spec)?;
    }
    Ok(())
}

fn shielded() -> Result<Scene> {
    let mut scene = Scene::new(ACTORS)?;
    let defences = scene.find("Defences")?;
    for &actor in &scene.actors {
        scene.world.actor_mut(actor)?.grant_attributes(defences)?;
    }
    Ok(scene)
}

/// Each actor is hit by another.
fn attack(mut scene: Scene, effect: &str, absorbed: f64) -> Result<f64> {
    let strike = scene.find(effect)?;
    let [total] = medians(|| {
        let Scene { world, actors } = &mut scene;
        Ok([time(|| {
            world.clear_events();
            for (&attacker, &victim) in actors.iter().rev().zip(actors.iter()) {
                world.actor_mut(victim)?.apply(&Spec::new(strike).with_source(attacker))?;
            }
            Ok(())
        })?])
    })?;
    scene.expect("Health", FULL + absorbed - STRIKE * ROUNDS as f64)?;
    Ok(total)
}

fn expect_same_events(scene: &Scene, floor: &Floor) -> Result<()> {
    let reported = scene.world.events().iter().filter_map(|event| match event.kind {
        EventKind::AttributeChanged { old, new, .. } => Some((event.actor, old, new)),
        _ => None,
    });
    let expected = floor.events.iter().map(|hit| (scene.actors[hit.actor], hit.old, hit.new));
    ensure!(floor.events.len() == ACTORS && reported.eq(expected), "the events differ");
    Ok(())
}

fn expect_clamp(scene: &mut Scene, damage: &Spec) -> Result<()> {
    let health = scene.find("Health")?;
    for &actor in &scene.actors {
        scene.world.actor_mut(actor)?.set_base(health, DAMAGE / 2.0)?;
    }
    hit_all(scene, damage)?;
    scene.expect("Health", 0.0)
}

#[derive(Clone)]
struct Character {
    health: f64,
    max_health: f64,
    _others: [f64; 8],
}

struct HealthChanged {
    actor: usize,
    old: f64,
    new: f64,
}

/// A plain array, walked in order, with no ids to look up.
struct Floor {
    characters: Vec<Character>,
    events: Vec<HealthChanged>,
}

impl Floor {
    fn new() -> Self {
        let character = Character { health: FULL, max_health: FULL, _others: [10.0; 8] };
        Self { characters: vec![character; ACTORS], events: Vec::new() }
    }

    #[inline(never)]
    fn hit_all(&mut self, damage: f64) {
        self.events.clear();
        for (actor, character) in self.characters.iter_mut().enumerate() {
            let old = character.health;
            character.health = (old - damage).clamp(0.0, character.max_health);
            self.events.push(HealthChanged { actor, old, new: character.health });
        }
    }
}
