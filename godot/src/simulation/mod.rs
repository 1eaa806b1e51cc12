//! The class that the addon's nodes call.

mod commands;
mod input;
mod inspector;
mod network;
mod nodes;
mod reading;

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use godot::prelude::*;
use prowess::save::Save;
use prowess::{ActorRef, TickRate, World, WorldOptions};

use crate::content::ProwessContent;
use crate::error::{Error, Result, or_report};
use crate::game::{Game, Mode, PhysicsSpace};
use crate::units::Units;

/// The simulation behind a `ProwessWorld`, which takes actors by id.
///
/// It is for the addon's own nodes, and may change in any release. Use `ProwessWorld` and `ProwessActor`.
#[derive(GodotClass)]
#[class(tool, init)]
pub(crate) struct ProwessSimulation {
    /// A game's rules are called while it is borrowed.
    game: RefCell<Option<Game>>,
}

#[godot_api]
impl ProwessSimulation {
    /// Starts an offline world. With a seed of 0 it draws a secret one, and with 0 pixels to the metre it is 3D.
    #[func]
    fn start(
        &self,
        content: Gd<ProwessContent>,
        tick_rate: u32,
        seed: i64,
        pixels_per_metre: f32,
        caster: Gd<RefCounted>,
    ) -> bool {
        let seed = if seed == 0 { RandomState::new().hash_one(()) } else { seed as u64 };
        let units =
            if pixels_per_metre > 0.0 { Units::Pixels(pixels_per_metre) } else { Units::Metres };
        or_report(content.bind().compiled().and_then(|compiled| {
            let options =
                WorldOptions::new().with_tick_rate(TickRate::new(tick_rate)?).with_seed(seed);
            let world = World::with_options(compiled.content.clone(), options);
            let space = PhysicsSpace { caster: caster.instance_id(), units };
            let game = Game::new(compiled, world, space)?;
            *self.game.try_borrow_mut().or(Err(Error::InsideRule))? = Some(game);
            Ok(true)
        }))
    }

    /// Runs a tick's rules, offline or on a server. The sync test runs them twice, if it is offline.
    #[func]
    fn begin_tick(&self, sync_test: bool) {
        self.with(|game| {
            game.submit_pending();
            match &mut game.mode {
                Mode::Offline(world) if sync_test => world.step_twice(|_| ())?,
                Mode::Offline(world) => world.step(),
                Mode::Server(server) => server.begin_step(),
                Mode::Client(..) => return Err(Error::NotAuthority),
            }
            Ok(())
        })
    }

    /// Ends the tick, once the bodies have moved.
    #[func]
    fn end_tick(&self) {
        self.with(|game| {
            game.mode.authority()?;
            game.mode.server().into_iter().for_each(|server| server.end_step());
            Ok(())
        })
    }

    /// The ticks in a second.
    #[func]
    fn get_tick_rate(&self) -> u32 {
        self.with(|game| Ok(game.mode.world().options().tick_rate().per_second()))
    }

    /// Passes a turn on one of the world's clocks.
    #[func]
    fn advance_world_clock(&self, clock: StringName) {
        self.with(|game| {
            let clock = game.find(&clock)?;
            Ok(game.mode.authority()?.sim().advance_clock(clock)?)
        })
    }

    /// The whole world, or nothing if it cannot be saved.
    #[func]
    fn save(&self) -> PackedByteArray {
        self.with(|game| Ok(game.mode.authority()?.save()?.to_bytes().into()))
    }

    /// Whether these are a save, and this is a world that may load one.
    #[func]
    fn can_load(&self, bytes: PackedByteArray) -> bool {
        self.with(|game| {
            game.mode.authority().and(Ok(Save::from_bytes(bytes.as_slice()).map(|_| true)?))
        })
    }

    /// Replaces the world with a saved one. If that fails, nothing has changed.
    #[func]
    fn load(&self, bytes: PackedByteArray) -> bool {
        self.with(|game| {
            let migration = game.mode.load(&Save::from_bytes(bytes.as_slice())?)?;
            game.links.clear();
            game.start_over(Some(migration));
            Ok(true)
        })
    }

    /// Migrates the world to the newest that `content` has compiled.
    #[func]
    fn reload(&self, content: Gd<ProwessContent>) -> bool {
        self.with(|game| {
            let compiled = content.bind().compiled()?;
            // It holds ids of the old content.
            game.submit_pending();
            let migration = game.mode.reload(compiled.content.clone())?;
            game.compiled = compiled;
            game.start_over(Some(migration));
            Ok(true)
        })
    }

    /// Whether a step, check or function of the game's is running.
    #[func]
    fn is_inside_rule(&self) -> bool {
        self.game.try_borrow().is_err()
    }

    fn with<T: Default>(&self, work: impl FnOnce(&mut Game) -> Result<T>) -> T {
        let game = self.game.try_borrow_mut().or(Err(Error::InsideRule));
        or_report(game.and_then(|mut game| work(game.as_mut().ok_or(Error::NoActor)?)))
    }

    /// A HUD may outlast its actor, so one that has gone reads as empty.
    fn read<T: Default>(&self, id: i64, work: impl FnOnce(ActorRef<'_>, &Game) -> Result<T>) -> T {
        or_report(self.game.try_borrow().or(Err(Error::InsideRule)).and_then(|game| {
            let found = game.as_ref().and_then(|game| Some((game.actor(id).ok()?, game)));
            found.map_or(Ok(T::default()), |(actor, game)| work(actor, game))
        }))
    }
}
