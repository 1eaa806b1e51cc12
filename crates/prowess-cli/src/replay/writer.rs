//! Writes a recording to its file. It holds the seed, so only its owner may read it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use prowess::atomic_file::{self, Access, Draft};

use super::file::{self, Encoder};
use super::frames::{Frame, Header, Setup};
use crate::output::{FileKind, WriteError};

const RECORDING: FileKind = FileKind { noun: "a recording", recognises: file::is_recording };

enum Mode {
    /// A server's recording grows in its place, so that it outlasts a crash.
    InPlace,
    /// A match's grows in a file with no name, and replaces this path once it is complete.
    Spooled(PathBuf),
    /// A pipe or a device, which is written to and not replaced.
    Stream,
}

pub(super) struct Writer {
    file: File,
    mode: Mode,
    /// The frames that are not in the file yet.
    pending: Encoder,
    /// The file's length after each of the last two flushes, newest first, with the checksum there.
    flushed: [(u64, u64); 2],
}

impl Writer {
    pub(super) fn create(path: &Path, header: &Header, first: &Frame) -> Result<Self, WriteError> {
        let is_stream = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        if !is_stream {
            RECORDING.check(path)?;
        }
        Self::open(path, is_stream, header, first).map_err(WriteError::at(path))
    }

    fn open(path: &Path, is_stream: bool, header: &Header, first: &Frame) -> io::Result<Self> {
        let mut pending = Encoder::new();
        pending.push(header)?;
        pending.push(first)?;
        let start = pending.take();
        let begin = |mut file: File| file.write_all(&start).and(Ok(file));
        let target = atomic_file::follow_links(path)?;
        let (file, mode) = if is_stream {
            (begin(File::options().write(true).open(path)?)?, Mode::Stream)
        } else if let Setup::Server(_) = header.setup {
            let draft = Draft::new(&target, Access::Private, &*start)?;
            keep_earlier(&target)?;
            (draft.create()?, Mode::InPlace)
        } else {
            let spool = tempfile::tempfile_in(atomic_file::folder_of(&target))?;
            (begin(spool)?, Mode::Spooled(target))
        };
        let flushed = [(start.len() as u64, pending.checksum()); 2];
        Ok(Self { file, mode, pending, flushed })
    }

    pub(super) fn write(&mut self, frame: &Frame) -> io::Result<()> {
        self.pending.push(frame).inspect_err(|_| self.end_early())
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        let (bytes, [last, _]) = (self.pending.take(), self.flushed);
        self.file.write_all(&bytes).inspect_err(|_| self.end_early())?;
        self.flushed = [(last.0 + bytes.len() as u64, self.pending.checksum()), last];
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.write(&Frame::End)?;
        self.flush()?;
        match &self.mode {
            Mode::InPlace => self.file.sync_all(),
            Mode::Spooled(path) => {
                self.file.rewind()?;
                Draft::new(path, Access::Private, &self.file)?.replace().map(drop)
            }
            Mode::Stream => Ok(()),
        }
    }

    /// Makes a server's file a complete recording of the ticks that reached it. If a full disk has
    /// no room even for the last frame, that takes the room of the newest second.
    fn end_early(&mut self) {
        let mut end_at = |(length, checksum)| {
            let mut end = Encoder::resume(checksum);
            end.push(&Frame::End)?;
            self.file.set_len(length)?;
            self.file.seek(SeekFrom::Start(length))?;
            self.file.write_all(&end.take())
        };
        if let Mode::InPlace = self.mode {
            let _is_playable_anyway = end_at(self.flushed[0]).or_else(|_| end_at(self.flushed[1]));
        }
    }
}

/// Renames a recording that is in the way to `FILE.1`, or the first such name that is free. A server
/// that is restarted after a crash must not overwrite the record of that crash.
fn keep_earlier(path: &Path) -> io::Result<()> {
    let mut names = (1u64..).map(|number| path.with_added_extension(number.to_string()));
    match path.exists().then(|| names.find(|name| name.symlink_metadata().is_err())).flatten() {
        Some(free) => fs::rename(path, free),
        None => Ok(()),
    }
}
