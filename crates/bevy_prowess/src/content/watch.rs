//! Polls for what the asset server's watcher misses: files that are added or removed, and any
//! change once the asset folder, or one above it, has been replaced.

use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::ContentAsset;
use super::asset::ContentHandle;
use super::fetch::{PathIndex, rescan};

const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Watch {
    scan_task: Option<Task<PathIndex>>,
    next_scan: Duration,
    /// A change must be seen twice, which leaves the asset server time to act on its own.
    seen: Option<PathIndex>,
    /// What it last reloaded for, so that a file that cannot load is not tried for ever.
    reloaded_for: Option<PathIndex>,
}

pub(super) fn watch_folders(
    handle: Res<ContentHandle>,
    assets: Res<Assets<ContentAsset>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
    mut watch: Local<Watch>,
) {
    let (Some(asset), Some(root)) = (assets.get(&handle.0), handle.0.path()) else { return };
    if let Some(found) = watch.scan_task.as_mut().and_then(check_ready) {
        (watch.scan_task, watch.next_scan) = (None, time.elapsed() + INTERVAL);
        let is_steady = watch.seen.replace(found.clone()).as_ref() == Some(&found);
        if found == asset.index {
            watch.reloaded_for = None;
        } else if is_steady && watch.reloaded_for.as_ref() != Some(&found) {
            server.reload(root.clone());
            watch.reloaded_for = Some(found);
        }
    }
    if watch.scan_task.is_none() && time.elapsed() >= watch.next_scan {
        let (server, source) = (server.clone(), root.source().clone_owned());
        let mut index = asset.index.clone();
        watch.scan_task = Some(IoTaskPool::get().spawn(async move {
            for (path, entry) in &mut index {
                *entry = rescan(&server, &source, path, entry).await;
            }
            index
        }));
    }
}
