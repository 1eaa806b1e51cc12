//! A whole fight: 1,000 actors in two teams that cast, burn, buff, die and respawn, all in content.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use prowess::{ActorId, Content, EventKind, Team, Time, World};

use crate::crowds::{TICKS_PER_SECOND, slash_damage};
use crate::report::{Figure, Unit};
use crate::scene::{Scene, read_details, scatter};
use crate::timing::{Rounds, Stopwatch};

const FIGHTERS: usize = 1_000;
/// Long enough for deaths and respawns to be under way.
const OPENING_SECONDS: usize = 10;
const SECONDS: usize = 10;

// These repeat the content.
const POWER: f64 = 30.0;
const RALLIED_POWER: f64 = 1.5 * POWER;
const ARMOR: f64 = 25.0;
const BURN_PER_STACK: f64 = 4.0;
const RESPAWN_SECONDS: f64 = 3.0;

/// Every round replays the same ticks, so each tick has a median of its own. The worst of those is
/// the fight's doing, and not the machine's.
pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut scene = set_up()?;
    let mut tally = Tally::default();
    tally.play(&mut scene, OPENING_SECONDS - 1)?;
    let start = scene.world.snapshot();
    tally.play(&mut scene, 1)?;
    tally.counts = Counts::default();
    tally.play(&mut scene, SECONDS)?;
    tally.check(&scene)?;
    let end = scene.world.checksum();

    let ticks = rounds.medians(|watch| {
        scene.world.restore(&start)?;
        // What a restore leaves for later is no part of a tick.
        time_ticks(Stopwatch::Off, &mut scene.world, 1)?;
        let ticks = time_ticks(watch, &mut scene.world, SECONDS)?;
        ensure!(scene.world.checksum() == end, "the fight went differently");
        Ok(ticks)
    })?;
    let mean = ticks.iter().sum::<f64>() / ticks.len() as f64;
    let rate =
        |key, label, count| Figure::new(key, label, count as f64 / SECONDS as f64, Unit::Count);
    let Counts { casts, hits, burn_ticks, deaths, .. } = tally.counts;
    Ok(vec![
        Figure::time("mean", "Mean tick of a fight between 1,000 actors, at 60 Hz", mean),
        Figure::time("worst", "Its worst tick", ticks.into_iter().fold(0.0, f64::max)),
        rate("casts", "Casts a second", casts),
        rate("hits", "Hits a second", hits),
        rate("burn_ticks", "Burn ticks a second", burn_ticks),
        rate("deaths", "Deaths a second", deaths),
    ])
}

fn set_up() -> Result<Scene> {
    let text = include_str!("../../content/fight.toml");
    let content = Content::builder().load_str("fight.toml", text).build()?;
    let mut scene = Scene::with_content(content, FIGHTERS)?;
    let (fighter, teams) = (scene.find("Fighter")?, [Team(0), Team(1)].into_iter().cycle());
    for ((&actor, place), team) in scene.actors.iter().zip(scatter(FIGHTERS)).zip(teams) {
        let mut actor = scene.world.actor_mut(actor)?;
        actor.set_position(place)?;
        actor.set_team(team)?;
        actor.grant_set(fighter)?;
    }
    Ok(scene)
}

fn time_ticks(watch: Stopwatch, world: &mut World, seconds: usize) -> Result<Vec<f64>> {
    let mut tick = || {
        world.clear_events();
        world.step();
        std::hint::black_box(read_details(world));
        Ok(())
    };
    (0..seconds * TICKS_PER_SECOND).map(|_| watch.time(&mut tick)).collect()
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    casts: usize,
    hits: usize,
    /// Those of the hits that were a Fireball's, and those by a buffed attacker.
    blasts: usize,
    buffed_hits: usize,
    burn_ticks: usize,
    deaths: usize,
    respawns: usize,
}

/// Counts what happens, and holds it to the rules.
#[derive(Default)]
struct Tally {
    counts: Counts,
    dead_since: BTreeMap<ActorId, Time>,
}

impl Tally {
    fn play(&mut self, scene: &mut Scene, seconds: usize) -> Result<()> {
        let (hurt, dead) = (scene.find("Event.Hurt")?, scene.find("State.Dead")?);
        for _ in 0..seconds * TICKS_PER_SECOND {
            scene.world.clear_events();
            scene.world.step();
            let events = scene.world.events();
            ensure!(events.faults().is_empty(), "{:?}", events.faults());
            for event in events.iter() {
                match event.kind {
                    EventKind::AbilityCommitted { .. } => self.counts.casts += 1,
                    EventKind::Gameplay { tag, detail, .. } if tag == hurt => {
                        self.count_damage(
                            events.gameplay_event(detail).context("no payload")?.magnitude,
                        )?;
                    }
                    kind if kind.tag_toggled() == Some((dead, true)) => {
                        self.dead_since.insert(event.actor, event.time);
                        self.counts.deaths += 1;
                    }
                    kind if kind.tag_toggled() == Some((dead, false)) => {
                        let since = self.dead_since.remove(&event.actor);
                        let due = since.map(|since| since + Time::from_seconds(RESPAWN_SECONDS));
                        ensure!(due == Some(event.time), "a respawn came at the wrong time");
                        self.counts.respawns += 1;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Each kind of damage has an amount of its own.
    fn count_damage(&mut self, amount: f64) -> Result<()> {
        if [1.0, 2.0, 3.0].contains(&(amount / BURN_PER_STACK)) {
            self.counts.burn_ticks += 1;
            return Ok(());
        }
        let [plain, buffed] = [POWER, RALLIED_POWER].map(|power| slash_damage(power, ARMOR));
        let (slashes, blasts) = ([plain, buffed], [2.0 * plain, 2.0 * buffed]);
        if !slashes.contains(&amount) && !blasts.contains(&amount) {
            bail!("no rule deals {amount} damage");
        }
        self.counts.hits += 1;
        self.counts.blasts += usize::from(blasts.contains(&amount));
        self.counts.buffed_hits += usize::from([buffed, 2.0 * buffed].contains(&amount));
        Ok(())
    }

    fn check(&self, scene: &Scene) -> Result<()> {
        let Counts { casts, hits, blasts, buffed_hits, burn_ticks, deaths, respawns } = self.counts;
        let counts = [casts, hits - blasts, blasts, buffed_hits, burn_ticks, deaths, respawns];
        let is_lively = counts.iter().all(|&count| count >= FIGHTERS / 4);
        ensure!(is_lively, "too little happened: {:?}", self.counts);
        let health = scene.find("Health")?;
        for &actor in &scene.actors {
            let is_empty = scene.world.actor(actor)?.attribute(health) == Some(0.0);
            let is_dead = self.dead_since.contains_key(&actor);
            ensure!(is_empty == is_dead, "the dead are not those without Health");
        }
        Ok(())
    }
}
