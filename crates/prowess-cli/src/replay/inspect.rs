//! Playing a recording under the inspector.

use std::fs::File;
use std::path::Path;

use prowess::Registry;
use prowess::trace::Tracing;
use prowess_net::ClientId;

use super::file::{self, ReadError, Reader};
use super::playback::Playback;
use super::{Ending, open, play};
use crate::console::Console;
use crate::inspect::Driver;

const READ_ONLY: &str = "this is a recording, which plays only as it was recorded";

pub(crate) fn is_recording(path: &Path) -> bool {
    File::open(path).is_ok_and(file::is_recording)
}

/// Why a recording stopped before its end.
enum Stop {
    Signal,
    Unreadable(ReadError),
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error)
    }
}

/// A recording that is ready to play.
pub(crate) struct Recorded(Reader, Playback);

impl Recorded {
    /// Gives nothing if the input is bad, and says why.
    pub(crate) fn open(
        file: &Path,
        moved_content: Option<&Path>,
        registry: &Registry,
        console: &mut Console<'_>,
    ) -> Option<Self> {
        open(file, moved_content, registry, console)
            .map(|(reader, playback)| Self(reader, playback))
    }

    /// Returns after a signal.
    pub(crate) fn play(self, driver: &mut Driver<'_, '_>) {
        let (Self(mut reader, mut playback), inspector) = (self, driver.inspector().clone());
        playback.set_tracing(Tracing::new().with_refusals(true));
        playback.names().into_iter().for_each(|(player, name)| inspector.name(player, name));
        let ending = play(&mut reader, &mut playback, |playback, arrivals| {
            let world = playback.world();
            driver.pause_if_due(world, false);
            if !driver
                .wait(world.view().tick_rate(), || inspector.begin_read_only_tick(world, READ_ONLY))
            {
                return Err(Stop::Signal);
            }
            let played = playback.step(arrivals, |player, client| {
                inspector.watch_client(ClientId(player.to_bits()), client);
            });
            inspector.watch(playback.world(), playback.events());
            played.or(Err(ReadError::Damaged.into()))
        });
        let why = match ending {
            Ok(Ending::Reproduced) => "the recording has ended".into(),
            Ok(Ending::Diverged(..)) => {
                "the match differs from the recording here, and `replay` says how".into()
            }
            Ok(Ending::Unreadable(error)) | Err(Stop::Unreadable(error)) => {
                format!("the recording {error}")
            }
            Err(Stop::Signal) => return,
        };
        let world = playback.world();
        let stay = || {
            inspector.pause(why.clone());
            inspector.begin_read_only_tick(world, READ_ONLY)
        };
        while driver.wait(world.view().tick_rate(), stay) {}
    }
}
