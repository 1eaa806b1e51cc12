//! Auras in a crowd that moves or stands still, with the default `Space`.

use anyhow::{Result, ensure};
use prowess::{EventKind, Vec3};

use crate::combat::UnitLoop;
use crate::crowds::{ACTORS, TICKS_PER_SECOND, USUAL};
use crate::report::Figure;
use crate::scene::{Scene, scatter};
use crate::timing::{Rounds, Stopwatch};

const FEW: usize = ACTORS / 10;
const ACTORS_PER_AURA: usize = 10;
const RANGE: f32 = 5.0;
/// The Armor that an aura gives.
const BONUS: f64 = 3.0;
/// Each actor runs round a circle of this radius, at `SPEED` metres a second.
const ORBIT: f32 = 2.0;
const SPEED: f32 = 5.0;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let (mut small, mut large) = (Field::new(FEW)?, Field::new(ACTORS)?);
    let mut unit_loop = UnitLoop::new()?;
    let [few, many, one_moves, still, unit] = rounds.medians(|watch| {
        Ok([
            mean_tick(watch, |watch| small.tick(watch, FEW))? / FEW as f64,
            mean_tick(watch, |watch| large.tick(watch, ACTORS))? / ACTORS as f64,
            mean_tick(watch, |watch| large.tick(watch, 1))?,
            mean_tick(watch, |watch| large.tick(watch, 0))?,
            unit_loop.time(watch)?,
        ])
    })?;
    unit_loop.check(rounds)?;
    small.check()?;
    large.check()?;

    let per_aura = |tick: f64| tick / (ACTORS / ACTORS_PER_AURA) as f64 / unit;
    let mut figures = vec![
        Figure::time("few", "An actor's tick among 1,000 that move, one in ten with an aura", few),
        Figure::time("many", "The same among 10,000", many),
        Figure::ratio("ratio", "10,000 over 1,000", many / few).at_most(1.5),
        Figure::units("still", "An aura's tick among 10,000 that stand still", per_aura(still)),
        Figure::units("one_moves", "The same, while one actor moves", per_aura(one_moves)),
    ];
    figures.extend(overlapping(rounds, Overlap::Strongest)?);
    figures.extend(overlapping(rounds, Overlap::Stack)?);
    Ok(figures)
}

/// The first tick is not timed, and takes the caches back from other work.
fn mean_tick(watch: Stopwatch, mut tick: impl FnMut(Stopwatch) -> Result<f64>) -> Result<f64> {
    const TICKS: u32 = 3;
    tick(Stopwatch::Off)?;
    Ok((0..TICKS).map(|_| tick(watch)).sum::<Result<f64>>()? / f64::from(TICKS))
}

/// Puts the actors in their places, and gives the aura to every `nth` of them.
fn populate(places: &[Vec3], aura: &str, nth: usize) -> Result<Scene> {
    let mut scene = Scene::new(places.len())?;
    for (&actor, &place) in scene.actors.iter().zip(places) {
        scene.world.actor_mut(actor)?.set_position(place)?;
    }
    let aura = scene.spec(aura)?;
    for &holder in scene.actors.iter().step_by(nth) {
        scene.world.actor_mut(holder)?.apply(&aura)?;
    }
    Ok(scene)
}

/// Moves the first actors to `places`, and steps.
fn move_and_step(watch: Stopwatch, scene: &mut Scene, places: &[Vec3]) -> Result<f64> {
    watch.time(|| {
        scene.world.clear_events();
        for (&actor, &place) in scene.actors.iter().zip(places) {
            scene.world.actor_mut(actor)?.set_position(place)?;
        }
        scene.world.step();
        Ok(())
    })
}

/// A crowd at a fixed density, in which one in ten has an aura.
struct Field {
    scene: Scene,
    places: Vec<Vec3>,
    /// In radians.
    headings: Vec<f32>,
    /// How often an actor has come under an aura or left the last one.
    crossings: usize,
}

impl Field {
    fn new(actors: usize) -> Result<Self> {
        let places = Vec::from_iter(scatter(actors));
        let scene = populate(&places, "Devotion", ACTORS_PER_AURA)?;
        let headings = (0..actors).map(|actor| actor as f32).collect();
        Ok(Self { scene, places, headings, crossings: 0 })
    }

    fn tick(&mut self, watch: Stopwatch, movers: usize) -> Result<f64> {
        let stride = SPEED / TICKS_PER_SECOND as f32;
        for (place, heading) in self.places.iter_mut().zip(&mut self.headings).take(movers) {
            *heading += stride / ORBIT;
            *place += stride * Vec3::new(heading.cos(), 0.0, heading.sin());
        }
        let time = move_and_step(watch, &mut self.scene, &self.places[..movers])?;
        let kinds = self.scene.world.events().iter().map(|event| event.kind);
        self.crossings +=
            kinds.filter(|kind| matches!(kind, EventKind::AttributeChanged { .. })).count();
        Ok(time)
    }

    /// Compares each actor's Armor with its distance from the nearest aura.
    fn check(&self) -> Result<()> {
        ensure!(self.crossings > 0, "nobody entered or left an aura");
        let armor = self.scene.find("Armor")?;
        for (&actor, place) in self.scene.actors.iter().zip(&self.places) {
            let auras = self.places.iter().step_by(ACTORS_PER_AURA);
            let nearest = auras.map(|aura| aura.distance(*place)).fold(f32::MAX, f32::min);
            let expected = if nearest < RANGE { USUAL + BONUS } else { USUAL };
            let found = self.scene.world.actor(actor)?.attribute(armor);
            // On the very edge, rounding decides.
            let is_right = found == Some(expected) || (nearest - RANGE).abs() < 1e-3;
            ensure!(is_right, "Armor is {found:?} at {nearest} m from an aura");
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Overlap {
    Strongest,
    Stack,
}

/// Every actor has an aura, and stands still within the range of all the others.
fn overlapping(rounds: Rounds, overlap: Overlap) -> Result<[Figure; 2]> {
    let (key, aura, which) = match overlap {
        Overlap::Strongest => ("strongest", "Devotion", "of which the strongest counts"),
        Overlap::Stack => ("stack", "StackingDevotion", "which stack"),
    };
    let huddle = |actors| {
        let places = Vec::from_iter(scatter(actors).map(|place| place / 20.0));
        populate(&places, aura, 1)
    };
    let (mut small, mut large) = (huddle(100)?, huddle(200)?);
    let [few, many] = rounds.medians(|watch| {
        Ok([
            mean_tick(watch, |watch| move_and_step(watch, &mut small, &[]))?,
            mean_tick(watch, |watch| move_and_step(watch, &mut large, &[]))?,
        ])
    })?;
    for scene in [small, large] {
        let counted = match overlap {
            Overlap::Strongest => 1,
            Overlap::Stack => scene.actors.len(),
        };
        scene.expect("Armor", USUAL + BONUS * counted as f64)?;
    }
    Ok([
        Figure::time(key, format!("A tick with 200 overlapping auras, {which}"), many),
        Figure::ratio(format!("{key}_ratio"), "200 over 100", many / few).at_most(4.5),
    ])
}
