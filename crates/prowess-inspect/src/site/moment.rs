//! The world at one moment: who is in it, and one of them in detail.

use std::collections::BTreeMap;
use std::sync::Arc;

use prowess::{ActorId, ActorRef, Target, Time, World};
use serde_json::{Value, json};

use super::{Query, details};
use crate::control::ActorKey;
use crate::explain::Names;
use crate::recording::{NoteKind, Recording, Version};
use crate::report::seconds;
use crate::shared::Shared;

const MAX_LISTED: usize = 200;

/// A copy of a machine's actors at one moment, to work on without the lock.
struct Scene {
    tick: u64,
    seconds: f64,
    tick_length: Time,
    /// Whether the chosen actor's version is known to hold at that tick.
    is_exact: bool,
    actors: BTreeMap<ActorId, Listed>,
}

/// An actor of the history, which need not be in the world at that moment.
struct Listed {
    name: Arc<str>,
    version: Option<Arc<Version>>,
    /// In the whole history.
    refusals: usize,
}

pub(super) fn describe(shared: &Shared, query: &Query) -> Value {
    let (main, client) = {
        let history = &shared.board().history;
        let scene = |recording| Scene::new(recording, query);
        (history.main().and_then(scene), query.client(history).map(|(_, client)| scene(client)))
    };
    let Some(main) = main else { return Value::Null };
    let details = |scene: &Scene| scene.details(query.actor?);
    let (actors, matches) = main.list(query);
    json!({
        "tick": main.tick,
        "time": main.seconds,
        "tickLength": main.tick_length.seconds(),
        "actors": actors,
        "unlisted": matches.saturating_sub(MAX_LISTED),
        "details": details(&main),
        "hasClient": client.is_some(),
        "client": client.flatten().as_ref().and_then(details),
    })
}

impl Scene {
    fn new(recording: &Recording, query: &Query) -> Option<Self> {
        let moment = recording.moment_at(query.at)?;
        let actors = recording.tracks.iter().filter_map(|(&id, track)| {
            let version = track.version_at(moment.serial).filter(|it| it.is_present()).cloned();
            let refusals =
                track.notes.iter().filter(|(_, it)| it.kind == NoteKind::Refusal).count();
            Some((id, Listed { name: recording.name(id)?.clone(), version, refusals }))
        });
        Some(Self {
            tick: moment.tick,
            seconds: seconds(moment.time),
            tick_length: recording.tick_length,
            is_exact: query.actor.is_some_and(|actor| moment.is_exact_for(actor)),
            actors: actors.collect(),
        })
    }

    /// With how many match. Of too many, it keeps those with refusals.
    fn list(&self, query: &Query) -> (Value, usize) {
        let is_wanted = |&(&id, it): &(&ActorId, &Listed)| {
            (it.version.is_some() || it.refusals > 0 || query.actor == Some(id))
                && (query.find.is_empty() || it.name.to_lowercase().contains(&query.find))
        };
        let mut listed = Vec::from_iter(self.actors.iter().filter(is_wanted));
        let matches = listed.len();
        listed.sort_by_key(|&(&id, it)| (query.actor != Some(id), it.refusals == 0));
        listed.truncate(MAX_LISTED);
        listed.sort_by_key(|&(id, _)| id);
        let item = |(&id, it): (&ActorId, &Listed)| json!({ "id": ActorKey(id), "name": &*it.name, "refusals": it.refusals, "isPresent": it.version.is_some() });
        (listed.into_iter().map(item).collect(), matches)
    }

    fn version(&self, id: ActorId) -> Option<&Version> {
        self.actors.get(&id)?.version.as_deref()
    }

    fn details(&self, id: ActorId) -> Option<Value> {
        let version = self.version(id)?;
        let world = self.rebuild(id, version)?;
        let label =
            |id| self.actors.get(&id).map_or_else(|| id.to_string(), |it| it.name.to_string());
        let names = Names {
            content: world.content(),
            world: world.view(),
            label: &label,
            shows_lines: false,
        };
        let mut json = details::describe(world.actor(id).ok()?, names);
        json["asOf"] = (world.tick() != self.tick).then(|| seconds(version.time)).into();
        Some(json)
    }

    /// A world with the actor, and those that explaining it may read.
    fn rebuild(&self, id: ActorId, version: &Version) -> Option<World> {
        let mut world = version.empty_world()?;
        world.set_tick(if self.is_exact { self.tick } else { version.tick });
        version.put(&mut world);
        // The second round finds the owners of the bodies that it aims at.
        for _ in 0..2 {
            let mut wanted =
                Vec::from_iter(world.actors().flat_map(|it| related(it, it.id() == id)));
            wanted.push(ActorId::WORLD);
            for other in wanted {
                if let (Err(_), Some(version)) = (world.actor(other), self.version(other)) {
                    version.put(&mut world);
                }
            }
        }
        Some(world)
    }
}

fn related(actor: ActorRef<'_>, is_chosen: bool) -> Vec<ActorId> {
    let mut all = vec![actor.owner(), actor.avatar()];
    if is_chosen {
        all.push(actor.summoner());
        all.extend(actor.chosen_targets().iter().map(Target::actor));
        for held in actor.effects() {
            all.extend([held.spec().source(), held.aura().map(|aura| aura.actor())]);
        }
    }
    all.into_iter().flatten().collect()
}
