//! Polls for what the asset server's watcher misses: files that come and go, and any change once
//! the asset folder, or one above it, has been replaced.

use std::time::Duration;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};

use super::ContentAsset;
use super::asset::Followed;
use super::fetch::{Survey, look_again};

const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Watch {
    looking: Option<Task<Survey>>,
    next_look: Duration,
    /// A change must be seen twice, which leaves the asset server time to act on its own.
    seen: Option<Survey>,
    /// What it last reloaded for, so that a file that cannot load is not tried for ever.
    reloaded_for: Option<Survey>,
}

pub(super) fn watch_folders(
    followed: Res<Followed>,
    assets: Res<Assets<ContentAsset>>,
    server: Res<AssetServer>,
    time: Res<Time<Real>>,
    mut watch: Local<Watch>,
) {
    let (Some(asset), Some(root)) = (assets.get(&followed.0), followed.0.path()) else { return };
    if let Some(found) = watch.looking.as_mut().and_then(check_ready) {
        (watch.looking, watch.next_look) = (None, time.elapsed() + INTERVAL);
        let is_steady = watch.seen.replace(found.clone()).as_ref() == Some(&found);
        if found == asset.survey {
            watch.reloaded_for = None;
        } else if is_steady && watch.reloaded_for.as_ref() != Some(&found) {
            server.reload(root.clone());
            watch.reloaded_for = Some(found);
        }
    }
    if watch.looking.is_none() && time.elapsed() >= watch.next_look {
        let (server, source) = (server.clone(), root.source().clone_owned());
        let mut survey = asset.survey.clone();
        watch.looking = Some(IoTaskPool::get().spawn(async move {
            for (path, entry) in &mut survey {
                *entry = look_again(&server, &source, path, entry).await;
            }
            survey
        }));
    }
}
