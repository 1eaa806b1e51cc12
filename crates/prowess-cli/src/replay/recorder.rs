//! `--record`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use prowess::{Def, World};
use prowess_net::udp::Arrival;
use prowess_net::{ClientId, Server};
use prowess_shooter::game::Mode;

use super::frames::{Frame, Header, Sender, Setup};
use super::states::{Change, States};
use super::writer::Writer;
use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;
use crate::output::WriteError;

/// The bytes that checks may take in a second. A small world is checked on every tick.
const CHECK_BYTES_PER_SECOND: usize = 8000;
/// Looking at an actor counts as this many bytes at least, which bounds the work too.
const LEAST_PER_ACTOR: usize = 32;

#[derive(clap::Args)]
pub(crate) struct RecordArgs {
    /// Write a recording, for the `replay` command
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl RecordArgs {
    /// Starts a recording of a world that has just been set up, if one was asked for.
    pub(crate) fn start(
        &self,
        content: &ContentArgs,
        mode: Def<Mode>,
        setup: Setup,
        world: &World,
    ) -> Result<Option<Recorder>, WriteError> {
        let Some(path) = &self.record else { return Ok(None) };
        let header = Header {
            version: env!("CARGO_PKG_VERSION").into(),
            fingerprint: world.content().fingerprint(),
            content: content.source().display().to_string(),
            mode: world.content().name(mode).unwrap_or_default().into(),
            setup,
        };
        let mut checks = Checks::default();
        let writer = Ok(Writer::create(path, &header, &checks.make(world))?);
        Ok(Some(Recorder {
            path: path.clone(),
            writer,
            checks,
            arrivals: Vec::new(),
            clients: BTreeMap::new(),
        }))
    }
}

#[derive(Default)]
struct Checks {
    states: States,
    last_tick: u64,
    next_tick: u64,
}

impl Checks {
    fn make(&mut self, world: &World) -> Frame {
        let (changes, view) = (self.states.follow(world), world.view());
        // The first check holds every actor whole, and is paid for once.
        let stored = changes.iter().filter(|_| self.next_tick > 0).map(Change::size).sum::<usize>();
        let bytes = stored.max(LEAST_PER_ACTOR * view.actor_count());
        let ticks = bytes * view.tick_rate().per_second() as usize / CHECK_BYTES_PER_SECOND;
        (self.last_tick, self.next_tick) = (world.tick(), world.tick() + ticks.max(1) as u64);
        Frame::Check { checksum: world.checksum(), changes }
    }
}

pub(crate) struct Recorder {
    path: PathBuf,
    /// After an error, such as a full disk, the match goes on unrecorded.
    writer: io::Result<Writer>,
    checks: Checks,
    arrivals: Vec<u8>,
    /// Ids are mostly random, and would take a fifth of the file.
    clients: BTreeMap<ClientId, usize>,
}

impl Recorder {
    /// Gives `server` the arrival, and records it.
    pub(crate) fn deliver(&mut self, client: ClientId, arrival: Arrival<'_>, server: &mut Server) {
        let trimmed;
        let arrival = match arrival {
            Arrival::Packet(packet) => {
                trimmed = server.handle_and_trim(client, packet);
                Arrival::Packet(&trimmed)
            }
            _ => {
                arrival.deliver(client, server);
                arrival
            }
        };
        if self.writer.is_ok() {
            let next = self.clients.len();
            let number = *self.clients.entry(client).or_insert(next);
            let sender = if number == next { Sender::New(client.0) } else { Sender::Known(number) };
            // It is plain data, so this cannot fail.
            self.arrivals.extend(postcard::to_allocvec(&(sender, arrival)).unwrap_or_default());
        }
    }

    /// Returns the error, if this tick is the one that could not be written.
    pub(crate) fn end_tick(&mut self, world: &World) -> Option<&io::Error> {
        let writer = self.writer.as_mut().ok()?;
        let tick = Frame::Tick { arrivals: std::mem::take(&mut self.arrivals) };
        let check = (world.tick() >= self.checks.next_tick).then(|| self.checks.make(world));
        // A crash then loses at most a second.
        let is_new_second =
            world.tick().is_multiple_of(world.view().tick_rate().per_second().into());
        let written = [tick]
            .iter()
            .chain(&check)
            .try_for_each(|frame| writer.write(frame))
            .and_then(|()| if is_new_second { writer.flush() } else { Ok(()) });
        self.writer = Err(written.err()?);
        self.writer.as_ref().err()
    }

    pub(crate) fn finish(self, world: &World, console: &mut Console<'_>) -> Status {
        let (path, ended) = self.end(world);
        console.wrote("recording", &path, ended)
    }

    /// Returns the file's path, and whether all of it was written.
    pub(crate) fn end(mut self, world: &World) -> (PathBuf, Result<(), WriteError>) {
        // What arrived after the last tick has changed the world, but is not recorded.
        let is_due = world.tick() > self.checks.last_tick && self.arrivals.is_empty();
        let check = is_due.then(|| self.checks.make(world));
        let ended = self.writer.and_then(|mut writer| {
            check.iter().try_for_each(|check| writer.write(check))?;
            writer.finish()
        });
        let ended = ended.map_err(WriteError::at(&self.path));
        (self.path, ended)
    }
}
