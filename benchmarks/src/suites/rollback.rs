//! A client's correction: put one shooter pawn back, and replay its last ticks among replicas.

use anyhow::{Context, Result, ensure};
use prowess::{ActorId, ActorSnapshot, Role, Spec, Tag, Time, World};
use prowess_shooter::game::{self, MatchOptions};
use prowess_shooter::movement::{Angle, Controls, Motion};
use prowess_shooter::pawns::Controller;
use prowess_shooter::{Kit, Shooter};

use crate::report::Figure;
use crate::timing::{Rounds, Stopwatch};

const TICKS: u32 = 15;
const REPLAYS_PER_ROUND: u32 = 50;
const TARGET: f64 = 20.0;
const PROPS: &str = "
    attribute_sets.Prop.Sturdiness = 10
    effects.Weathered = { duration = 3600, modifiers = [{ attribute = 'Sturdiness', value = -1 }] }";

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut clients = [Client::new(0, 0)?, Client::new(0, 10_000)?, Client::new(63, 0)?];
    let medians = rounds.medians(|watch| {
        let times = clients.iter_mut().map(|client| client.round(watch));
        Ok(times.collect::<Result<Vec<_>>>()?.into_flattened())
    })?;
    let settings =
        [("alone", "alone"), ("actors", "among 10,000 actors"), ("pawns", "among 63 pawns")];
    let mut figures = Vec::new();
    for ((key, place), &[tick, replay]) in settings.into_iter().zip(medians.as_chunks().0) {
        figures.extend([
            Figure::time(format!("{key}_tick"), format!("A pawn's plain tick, {place}"), tick),
            Figure::ratio(
                format!("{key}_ratio"),
                "Restore and replay 15 ticks, over that",
                replay / tick,
            )
            .at_most(TARGET),
        ]);
    }
    Ok(figures)
}

/// A world as a client holds it: one player and its pawn are predicted, and the rest are replicas.
struct Client {
    world: World,
    own: [ActorId; 2],
    fire: Tag,
    /// The tick that every replay starts from, and the own actors then.
    start: (u64, [ActorSnapshot; 2]),
    before_replay: [ActorSnapshot; 2],
}

impl Client {
    fn new(other_players: usize, props: usize) -> Result<Self> {
        let content = Shooter::new().stock_builder().load_str("props.toml", PROPS).build()?;
        let mut world = World::new(content.clone());
        let options = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(None, None);
        game::start(&mut world.sim(), content.find("TeamDeathmatch")?, options)?;
        let player = game::join(&mut world.sim(), Controller::Human)?;
        for _ in 0..other_players {
            game::join(&mut world.sim(), Controller::Bot)?;
        }
        for _ in 0..props {
            let mut prop = world.spawn();
            prop.grant_attributes(content.find("Prop")?)?;
            prop.apply(&Spec::new(content.find("Weathered")?))?;
        }
        // By then every pawn has spawned, and may move and shoot.
        while world.now() < Time::from_seconds(10.0) {
            world.step();
        }
        world.clear_events();

        let own = [player, world.actor(player)?.avatar().context("the player has no pawn")?];
        for id in Vec::from_iter(world.view().actors().map(|actor| actor.id())) {
            world.set_role(id, if own.contains(&id) { Role::Predicted } else { Role::Replica })?;
        }
        let states = [world.actor(own[0])?.snapshot(), world.actor(own[1])?.snapshot()];
        let (fire, start) = (content.find("Input.Fire")?, (world.tick(), states.clone()));
        Ok(Self { world, own, fire, start, before_replay: states })
    }

    /// The mean times of a plain tick and of a whole replay.
    fn round(&mut self, watch: Stopwatch) -> Result<[f64; 2]> {
        let (mut plain, mut replay) = (0.0, 0.0);
        for _ in 0..REPLAYS_PER_ROUND {
            self.world.adopt_predicted(self.start.0, &self.start.1)?;
            self.world.end_replay(self.own, &self.start.1)?;
            let from = self.motion()?;
            plain += watch.time(|| self.play())?;
            ensure!(self.motion()? != from, "the pawn stood still");
            let predicted = self.checksums()?;
            replay += watch.time(|| self.replay())?;
            ensure!(self.checksums()? == predicted, "the replay ended elsewhere");
        }
        Ok([plain / f64::from(TICKS), replay].map(|total| total / f64::from(REPLAYS_PER_ROUND)))
    }

    /// Runs and turns, and fires one shot.
    fn play(&mut self) -> Result<()> {
        let (channel, mut shots) = (Kit::of(self.world.content())?.shot_channel, 0);
        for tick in 0..TICKS {
            let mut player = self.world.actor_mut(self.own[0])?;
            let yaw = Angle::from_degrees(tick as f32);
            let controls = Controls::new().with_aim(yaw, Angle::default()).with_stick(0.0, 1.0);
            player.submit_typed(&controls)?;
            if tick == TICKS / 2 {
                player.press(self.fire)?;
                player.release(self.fire)?;
            }
            self.world.step();
            let events = self.world.events();
            ensure!(events.faults().is_empty(), "{:?}", events.faults());
            shots += events.messages().iter().filter(|sent| sent.channel() == channel).count();
            self.world.clear_events();
        }
        ensure!(shots == 1, "the pawn fired {shots} shots");
        Ok(())
    }

    fn replay(&mut self) -> Result<()> {
        for (&id, state) in self.own.iter().zip(&mut self.before_replay) {
            self.world.actor(id)?.snapshot_into(state);
        }
        self.world.adopt_predicted(self.start.0, &self.start.1)?;
        self.play()?;
        Ok(self.world.end_replay(self.own, &self.before_replay)?)
    }

    fn motion(&self) -> Result<Motion> {
        Motion::of(self.world.actor(self.own[0])?).copied().context("the pawn is gone")
    }

    fn checksums(&self) -> Result<[u64; 2]> {
        Ok([self.world.actor(self.own[0])?.checksum(), self.world.actor(self.own[1])?.checksum()])
    }
}
