//! `--record`.

use std::io;
use std::path::PathBuf;

use prowess::{Def, World};
use prowess_net::ClientId;
use prowess_net::udp::Arrival;
use prowess_shooter::game::Mode;

use super::file::{Writer, is_other_file};
use super::frames::{Frame, Header, Setup};
use super::states::States;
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
    /// Renames a recording that is in the way to `FILE.1`, or the first such name that is free. A
    /// server that is restarted after a crash must not overwrite the record of that crash.
    pub(crate) fn keep_earlier(&self) -> Result<(), WriteError> {
        let is_taken = |path: &&PathBuf| {
            path.symlink_metadata().is_ok_and(|it| it.is_file()) && !is_other_file(path)
        };
        let Some(path) = self.record.as_ref().filter(is_taken) else { return Ok(()) };
        let mut names = (1u64..).map(|number| path.with_added_extension(number.to_string()));
        let free = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        std::fs::rename(path, free).map_err(|error| WriteError::Io(path.clone(), error))
    }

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
        let open = || {
            let mut writer = Writer::create(path)?;
            writer.write(&header).and_then(|()| writer.flush()).and(Ok(writer))
        };
        let writer = Ok(open().map_err(|error| WriteError::Io(path.clone(), error))?);
        let (states, arrivals) = Default::default();
        let mut recorder = Recorder { path: path.clone(), writer, states, arrivals };
        recorder.end_tick(world);
        Ok(Some(recorder))
    }
}

pub(crate) struct Recorder {
    path: PathBuf,
    /// After an error, such as a full disk, the match goes on unrecorded.
    writer: io::Result<Writer>,
    states: States,
    arrivals: Vec<u8>,
}

impl Recorder {
    pub(crate) fn note(&mut self, client: ClientId, arrival: Arrival<'_>) {
        if self.writer.is_ok() {
            // It is plain data, so this cannot fail.
            self.arrivals.extend(postcard::to_allocvec(&(client.0, arrival)).unwrap_or_default());
        }
    }

    /// Returns the error, if this tick is the one that could not be written.
    pub(crate) fn end_tick(&mut self, world: &World) -> Option<&io::Error> {
        let writer = self.writer.as_mut().ok()?;
        let (arrivals, changes) = (std::mem::take(&mut self.arrivals), self.states.follow(world));
        let frame = Frame::Tick { arrivals, checksum: world.checksum(), changes };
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
        let ended = self
            .writer
            .and_then(|mut writer| writer.write(&Frame::End).and_then(|()| writer.flush()));
        let ended = ended.map_err(|error| WriteError::Io(self.path.clone(), error));
        (self.path, ended)
    }
}
