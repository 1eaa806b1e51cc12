//! `--record`.

use std::io;
use std::path::PathBuf;

use prowess::{Def, World};
use prowess_net::ClientId;
use prowess_net::udp::Arrival;
use prowess_shooter::game::Mode;

use super::frames::{Frame, Header, Setup};
use super::states::States;
use super::writer::Writer;
use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;
use crate::output::WriteError;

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
        let mut states = States::default();
        let first = tick_frame(world, &mut states, Vec::new());
        let writer = Ok(Writer::create(path, &header, &first)?);
        Ok(Some(Recorder { path: path.clone(), writer, states, arrivals: Vec::new() }))
    }
}

fn tick_frame(world: &World, states: &mut States, arrivals: Vec<u8>) -> Frame {
    Frame::Tick { arrivals, checksum: world.checksum(), changes: states.follow(world) }
}

pub(crate) struct Recorder {
    path: PathBuf,
    /// After an error, such as a full disk, the match goes on unrecorded.
    writer: io::Result<Writer>,
    states: States,
    arrivals: Vec<u8>,
}

impl Recorder {
    pub(crate) fn record_arrival(&mut self, client: ClientId, arrival: Arrival<'_>) {
        if self.writer.is_ok() {
            // It is plain data, so this cannot fail.
            self.arrivals.extend(postcard::to_allocvec(&(client.0, arrival)).unwrap_or_default());
        }
    }

    /// Returns the error, if this tick is the one that could not be written.
    pub(crate) fn end_tick(&mut self, world: &World) -> Option<&io::Error> {
        let writer = self.writer.as_mut().ok()?;
        let frame = tick_frame(world, &mut self.states, std::mem::take(&mut self.arrivals));
        // A crash then loses at most a second.
        let is_new_second =
            world.tick().is_multiple_of(world.view().tick_rate().per_second().into());
        let written =
            writer.write(&frame).and_then(|()| if is_new_second { writer.flush() } else { Ok(()) });
        self.writer = Err(written.err()?);
        self.writer.as_ref().err()
    }

    pub(crate) fn finish(self, console: &mut Console<'_>) -> Status {
        let (path, ended) = self.end();
        console.wrote("recording", &path, ended)
    }

    /// Returns the file's path, and whether all of it was written.
    pub(crate) fn end(self) -> (PathBuf, Result<(), WriteError>) {
        let ended = self.writer.and_then(Writer::finish).map_err(WriteError::at(&self.path));
        (self.path, ended)
    }
}
