//! The report's charts for one actor, worked out from its versions. Each is read only once.

use std::collections::BTreeMap;
use std::sync::Arc;

use prowess::{ActorId, Content, Time, World};
use serde_json::{Value, json};

use crate::recording::{Machine, Marked, Recording, Serial, Version};
use crate::report::{Lane, Log};

/// A lane's place on the page, its kind and its name. Unlike an id, it outlives a reload.
type Row = (u8, &'static str, String);

fn row(lane: Lane, content: &Content) -> Row {
    let (kind, name) = lane.kind_and_name(content);
    (lane.rank(), kind, name.into())
}

#[derive(Default)]
struct Follower {
    /// The last frame that it has read.
    read: Serial,
    log: Log<Row>,
    world: Option<World>,
}

/// The charts that were last asked for.
#[derive(Default)]
pub(super) struct Cache {
    /// The actor, and each machine with the frame that its history runs on from.
    key: Option<(ActorId, Vec<(Machine, Serial)>)>,
    followers: Vec<Follower>,
}

/// What one machine has recorded of the actor since it was last read.
pub(super) struct Update {
    actor: ActorId,
    versions: Vec<Arc<Version>>,
    marks: Vec<Marked>,
}

impl Cache {
    /// It only copies, since the history is locked meanwhile. Give the result to [`rows`].
    pub(super) fn fetch<'a>(
        &mut self,
        actor: ActorId,
        machines: impl Iterator<Item = (Machine, &'a Recording)> + Clone,
    ) -> Vec<Update> {
        let key =
            (actor, Vec::from_iter(machines.clone().map(|(machine, it)| (machine, it.since))));
        if self.key.as_ref() != Some(&key) {
            self.followers = key.1.iter().map(|_| Follower::default()).collect();
            self.key = Some(key);
        }
        let fetch = |((_, recording), follower): ((_, &Recording), &mut Follower)| {
            let latest = recording.moment_at(None).map_or(follower.read, |moment| moment.serial);
            let (read, track) =
                (std::mem::replace(&mut follower.read, latest), recording.tracks.get(&actor));
            let versions = track.iter().flat_map(|it| &it.versions).filter(|(own, _)| *own > read);
            let marks = track.iter().flat_map(|it| &it.marks).filter(|(own, _)| *own > read);
            Update {
                actor,
                versions: versions.map(|(_, version)| version.clone()).collect(),
                marks: marks.map(|(_, marked)| marked.clone()).collect(),
            }
        };
        machines.zip(&mut self.followers).map(fetch).collect()
    }
}

impl Follower {
    fn read(&mut self, Update { actor, versions, marks }: Update) {
        for version in versions {
            if !self.world.as_mut().is_some_and(|world| version.put(world)) {
                self.world = version.empty_world();
                self.world.iter_mut().for_each(|world| _ = version.put(world));
            }
            let mut levels = BTreeMap::new();
            if let Some(actor) = self.world.as_ref().and_then(|world| world.actor(actor).ok()) {
                let content = actor.world().content();
                Lane::levels(actor, |lane, level| level.add_to(&mut levels, row(lane, content)));
            }
            self.log.record_levels(version.time, levels);
        }
        for marked in marks {
            let Some((lane, mark)) = marked.mark() else { continue };
            self.log.record_mark(row(lane, &marked.content), mark);
        }
    }
}

/// As a report has them, from `start` on.
pub(super) fn rows(cache: &mut Cache, updates: Vec<Update>, start: Time) -> Value {
    for (follower, updates) in cache.followers.iter_mut().zip(updates) {
        follower.read(updates);
        follower.log.forget_before(start);
    }
    let rows = Log::side_by_side(cache.followers.iter().map(|follower| &follower.log));
    let row = |((_, kind, name), tracks): (&Row, _)| json!({ "part": 0, "kind": kind, "name": name, "tracks": tracks });
    rows.into_iter().map(row).collect()
}
