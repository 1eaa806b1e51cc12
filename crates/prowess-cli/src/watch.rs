//! `--watch`: runs a command again whenever the files that it read have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use prowess::{DiskFiles, Files, Registry};

use crate::Status;
use crate::console::Console;

/// The debounce time. An editor's save is several events, and the file is only whole after the
/// last.
const QUIET: Duration = Duration::from_millis(100);
/// The longest debounce, so that a folder that never stops changing cannot delay the command for
/// ever.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// No event comes when a folder or a link above the watched ones is replaced, nor from some network
/// drives, so the files are also read this often.
const POLL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct WatchArgs {
    /// Keep going, and do it again whenever one of the files, or of those they include, changes
    #[arg(long)]
    watch: bool,
}

impl WatchArgs {
    /// Runs `command` once or, if asked to, until nobody reads its results.
    pub(crate) fn repeat(
        &self,
        paths: &[PathBuf],
        console: &mut Console<'_>,
        mut command: impl FnMut(&mut Console<'_>) -> Status,
    ) -> Status {
        if !self.watch {
            return command(console);
        }
        watch(paths, console, command).unwrap_or_else(|error| {
            console.error(format_args!("cannot watch the files: {error}"));
            Status::BadInput
        })
    }
}

fn watch(
    paths: &[PathBuf],
    console: &mut Console<'_>,
    mut command: impl FnMut(&mut Console<'_>) -> Status,
) -> notify::Result<Status> {
    let (mut watcher, mut last_run) = (FolderWatcher::new()?, None);
    let start = std::env::current_dir().ok();
    let read_sources = || {
        start.iter().for_each(|folder| return_to(folder));
        Sources::read(paths)
    };
    loop {
        let sources = read_sources();
        watcher.watch_only(sources.folders())?;
        // A change in between would have gone unseen.
        if sources != read_sources() {
            continue;
        }
        if last_run.as_ref() != Some(&sources) {
            let status = command(console);
            if !console.end_round(status) {
                return Ok(status);
            }
            console.hint("-- watching for changes; press Ctrl-C to stop --");
            last_run = Some(sources);
        }
        while !watcher.wait()? && last_run == Some(read_sources()) {}
    }
}

/// A process stays in its working folder when that is moved or deleted, but relative paths should
/// mean the folder that has taken its name.
fn return_to(folder: &Path) {
    if std::env::current_dir().ok().as_deref() != Some(folder) {
        let _may_be_gone = std::env::set_current_dir(folder);
    }
}

#[derive(PartialEq)]
enum Found {
    Nothing,
    Folder,
    File { hash: u64 },
}

impl Found {
    fn at(path: &Path) -> Self {
        match path.is_file().then(|| DiskFiles.read(path)) {
            Some(Ok(bytes)) => {
                Self::File { hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes) }
            }
            _ if path.is_dir() => Self::Folder,
            _ => Self::Nothing,
        }
    }
}

/// Every path that loading reads or looks for.
#[derive(PartialEq)]
struct Sources(BTreeMap<PathBuf, Found>);

impl Sources {
    fn read(paths: &[PathBuf]) -> Self {
        let builder = crate::content::builder_for(paths, &Registry::new());
        let source = |path: &Path| Some((std::path::absolute(path).ok()?, Found::at(path)));
        Self(builder.paths().chain(paths.iter().map(PathBuf::as_path)).filter_map(source).collect())
    }

    /// Folders are watched instead of files, which an editor may replace by renaming another. For a
    /// path that is not there, it is the nearest folder that is.
    fn folders(&self) -> BTreeSet<PathBuf> {
        let folder = |path: &PathBuf| path.ancestors().find(|it| it.is_dir())?.canonicalize().ok();
        self.0.keys().filter_map(folder).collect()
    }
}

struct FolderWatcher {
    watcher: RecommendedWatcher,
    changes: Receiver<()>,
    folders: BTreeSet<PathBuf>,
}

impl FolderWatcher {
    fn new() -> notify::Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading the files is an event too. An error may stand for any number of changes.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _nobody_may_listen = sender.send(());
            }
        })?;
        Ok(Self { watcher, changes, folders: BTreeSet::new() })
    }

    fn watch_only(&mut self, folders: BTreeSet<PathBuf>) -> notify::Result<()> {
        // All are watched again, since a folder that was replaced keeps its name but not its watch.
        for folder in &self.folders {
            let _may_be_gone = self.watcher.unwatch(folder);
        }
        for folder in &folders {
            let result = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            result.or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;
        }
        self.folders = folders;
        Ok(())
    }

    /// Returns whether there were events, or else that it is time to poll.
    fn wait(&self) -> notify::Result<bool> {
        match self.changes.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            event => event.or(Err(mpsc::RecvError))?,
        }
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT && self.changes.recv_timeout(QUIET).is_ok() {}
        Ok(true)
    }
}
