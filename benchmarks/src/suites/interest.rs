//! A server's tick in large worlds, how soon a joiner plays, and how a crowd shares a budget.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use prowess::{ActorId, Content, Vec3, World};
use prowess_net::{ClientId, Server, ServerOptions, Session};

use crate::report::{Figure, Unit};

const TICKS_PER_SECOND: usize = 60;
/// In metres, between the actors of a large world.
const SPACING: f32 = 20.0;

struct Game {
    session: Session,
    moving: Vec<ActorId>,
    /// From one tick's place to the next.
    path: fn(Vec3, u64) -> Vec3,
}

fn to_and_fro(place: Vec3, tick: u64) -> Vec3 {
    place + Vec3::new(0.031, 0.0, 0.031) * if tick % 240 < 120 { 1.0 } else { -1.0 }
}

/// As fast, around the origin, so that the nearest to it stay the nearest.
fn in_circles(place: Vec3, _: u64) -> Vec3 {
    place.rotate_y(0.044 / place.length())
}

impl Game {
    fn new(path: fn(Vec3, u64) -> Vec3) -> Result<Self> {
        let content =
            Content::from_toml("attribute_sets.Unit = { Health = 100, Mana = 50, Power = 10 }")?;
        let server = Server::new(World::new(content), ServerOptions::new());
        Ok(Self { session: Session::new(server), moving: Vec::new(), path })
    }

    fn spawn(&mut self, x: f32, z: f32) -> Result<ActorId> {
        let unit = self.session.server().world().content().find("Unit")?;
        let mut actor = self.session.server_mut().world_mut().spawn();
        actor.grant_attributes(unit)?;
        actor.set_position(Vec3::new(x, 0.0, z))?;
        Ok(actor.id())
    }

    fn join(&mut self, x: f32, z: f32, link: &str) -> Result<(ClientId, ActorId)> {
        let (client, actor) = (self.session.join(link.parse()?), self.spawn(x, z)?);
        self.session.server_mut().set_controller(actor, client)?;
        Ok((client, actor))
    }

    /// Returns how long the server worked.
    fn step(&mut self) -> Result<Duration> {
        let world = self.session.server_mut().world_mut();
        let (tick, path) = (world.tick(), self.path);
        for &id in &self.moving {
            let place = world.actor(id)?.position().context("it has no place")?;
            world.actor_mut(id)?.set_position(path(place, tick))?;
        }
        self.session.step_clients(|_, client| {
            while client.step_with(|_| ()).is_some() {}
            client.clear_events();
        });
        let start = Instant::now();
        self.session.step_server(|_| ());
        self.session.server_mut().clear_events();
        Ok(start.elapsed())
    }

    fn run(&mut self, seconds: usize) -> Result<Duration> {
        (0..seconds * TICKS_PER_SECOND).map(|_| self.step()).sum()
    }
}

/// The mean tick with 100 clients in one corner of a square world, where 500 actors move, and the
/// seconds until another client plays there.
fn world_of(actors: usize) -> Result<(f64, f64)> {
    let (mut game, side) = (Game::new(to_and_fro)?, actors.isqrt());
    for (x, z) in (0..actors).map(|number| (number % side, number / side)) {
        let actor = game.spawn(x as f32 * SPACING, z as f32 * SPACING)?;
        game.moving.extend((x < 50 && z < 50 && (x + z) % 5 == 0).then_some(actor));
    }
    for number in 0..100_u8 {
        game.join(f32::from(number % 10) * 100.0, f32::from(number / 10) * 100.0, "rtt=100")?;
    }
    game.run(3)?;
    let mean = game.run(5)?.as_secs_f64() * 1e9 / (5 * TICKS_PER_SECOND) as f64;

    let (start, (joiner, hero)) = (game.session.now(), game.join(500.0, 500.0, "rtt=100")?);
    while !game.session.client(joiner).is_some_and(|client| client.controls(hero)) {
        game.step()?;
        ensure!(game.session.now() - start < Duration::from_secs(20), "the joiner never played");
    }
    Ok((mean, (game.session.now() - start).as_secs_f64()))
}

/// Updates a second among 2,000 that move in a disc of 140 m: of the worst of the nearest 50, and of all.
fn crowd() -> Result<[f64; 2]> {
    const SECONDS: usize = 20;
    let mut game = Game::new(in_circles)?;
    for number in 1..=2000_u16 {
        let (sin, cos) = (f32::from(number) * 2.399).sin_cos();
        let radius = 140.0 * (f32::from(number) / 2000.0).sqrt();
        let actor = game.spawn(sin * radius, cos * radius)?;
        game.moving.push(actor);
    }
    let (id, _) = game.join(0.0, 0.0, "rtt=100,loss=5")?;
    game.run(10)?;
    let (mut updates, mut changed) = (BTreeMap::new(), Vec::new());
    for tick in 0..=SECONDS * TICKS_PER_SECOND {
        game.step()?;
        game.session.client_mut(id).context("the client is gone")?.take_changed(&mut changed);
        changed.iter().for_each(|&actor| *updates.entry(actor).or_insert(0) += u32::from(tick > 0));
    }
    let least =
        |some: &[ActorId]| some.iter().map(|it| updates.get(it).copied().unwrap_or(0)).min();
    Ok([&game.moving[..50], &game.moving]
        .map(|some| f64::from(least(some).unwrap_or(0)) / SECONDS as f64))
}

pub fn run() -> Result<Vec<Figure>> {
    let ((small, _), (large, joining), [near, any]) =
        (world_of(5_000)?, world_of(50_000)?, crowd()?);
    Ok(vec![
        Figure::time("large", "Mean server tick with 100 clients among 50,000 actors", large),
        Figure::ratio("ratio", "That over the same among 5,000", large / small).at_most(1.5),
        Figure::time("join", "Until a joiner plays there, at a 100 ms round trip", joining * 1e9)
            .at_most(1e9),
        Figure::new(
            "near",
            "Fewest updates a second, of the nearest 50 of 2,000 that move",
            near,
            Unit::Count,
        )
        .at_least(15.0),
        Figure::new("any", "The same in a minute, of all 2,000", 60.0 * any, Unit::Count)
            .at_least(1.0),
    ])
}
