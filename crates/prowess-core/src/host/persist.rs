//! A host's values in a save.
//!
//! A game may load a save before its engine has declared the types. Until then an actor holds its values
//! as the trees that they were read as, with the ids of this world.

use super::state::{self, PRIVATE, SHOWN, Values};
use super::{HostKey, HostTypes};
use crate::registry::GameStates;
use crate::save::{Loader, Lost, Migration, Saver, Tree};
use crate::{ActorId, Blob, World};

/// Sets their names apart from those of registered state, which cannot hold a colon.
pub(crate) const SAVED_PREFIX: &str = "host:";

/// Each value's name, and its tree as JSON.
type Waiting = Vec<(String, String)>;

/// Whether [`save`] covers the registered state of this type.
pub(crate) fn is_saved_by_name(kind: std::any::TypeId) -> bool {
    use std::any::TypeId;
    [TypeId::of::<Values<PRIVATE>>(), TypeId::of::<Values<SHOWN>>()].contains(&kind)
}

/// Each value with its name. One that was never declared has none, which fails the save.
pub(crate) fn save(states: &GameStates, saver: &Saver<'_>) -> Vec<(String, Tree)> {
    // In a world that has types, those that still wait have been reported as dropped.
    let is_kept = |(key, _): &&(HostKey, Blob)| *key != HostKey::WAITING || saver.host.is_none();
    name_all(state::all(states).filter(is_kept), saver)
}

fn name_all<'v>(
    values: impl Iterator<Item = &'v (HostKey, Blob)>,
    saver: &Saver<'_>,
) -> Vec<(String, Tree)> {
    let built_in = std::cell::LazyCell::new(HostTypes::new);
    let mut saved = Vec::new();
    for (key, blob) in values {
        if *key == HostKey::WAITING {
            for (name, raw) in blob.read::<Waiting>().unwrap_or_default() {
                let raw = serde_json::from_str(&raw).map_err(|error| error.to_string());
                saved.push((name, saver.tree("host value", raw)));
            }
        } else if let Some(declared) = saver.host.unwrap_or_else(|| &built_in).value(*key) {
            let packed = (declared.to_packed)(blob).unwrap_or_default();
            saved.push((declared.name.clone(), saver.value(declared.shape, &packed)));
        } else {
            saver.refuse("host value", "its key is not declared in the world's `HostTypes`".into());
        }
    }
    saved
}

/// The keys and values that the actor gets.
fn restore<'s>(
    saved: impl Iterator<Item = (&'s str, &'s Tree)>,
    loader: &mut Loader<'_>,
) -> Vec<(HostKey, Blob)> {
    let (built_in, host) = (std::cell::LazyCell::new(HostTypes::new), loader.host);
    let (mut values, mut waiting) = (Vec::new(), Waiting::new());
    for (name, tree) in saved {
        let restored = match host.unwrap_or_else(|| &built_in).find(name) {
            Some((key, declared)) => loader.packed(declared.shape, tree).and_then(|packed| {
                let blob = (declared.to_blob)(&packed).ok_or("it cannot be serialised")?;
                values.push((key, blob));
                Ok(())
            }),
            // An adapter may yet declare it, beside the game's own.
            None => loader.tree(tree).and_then(|raw| {
                waiting.push((name.into(), raw.to_string()));
                host.map_or(Ok(()), |_| {
                    Err("nothing is declared under that name, or redirected from it".into())
                })
            }),
        };
        if let Err(reason) = restored {
            loader.lose(Lost::HostValue { name: name.into(), reason });
        }
    }
    if !waiting.is_empty() {
        values.extend(loader.require(Blob::of(&waiting).ok()).map(|all| (HostKey::WAITING, all)));
    }
    values
}

pub(crate) fn load<'s>(
    saved: impl Iterator<Item = (&'s str, &'s Tree)>,
    loader: &mut Loader<'_>,
) -> GameStates {
    let mut states = GameStates::default();
    for (key, value) in restore(saved, loader) {
        match key.kind() {
            PRIVATE => Values::<PRIVATE>::add(&mut states, loader.content, key, value),
            _ => Values::<SHOWN>::add(&mut states, loader.content, key, value),
        }
    }
    states
}

/// # A host's state
impl World {
    /// Says what the [host](crate::host) keeps in actors. Like an attachment, that is not state. Names
    /// from an earlier call stay, unless `types` declares or redirects them.
    ///
    /// From then on, [`load`](Self::load) reports the host's values that it cannot restore. Those that
    /// were loaded earlier have waited for this call, which reports them instead, as it does those that
    /// no longer fit. One that is reported for want of a name is left out of saves, but a later call
    /// that declares it still restores it.
    pub fn set_host_types(&mut self, mut types: HostTypes) -> Migration {
        let (content, now) = (self.content().clone(), self.now());
        let earlier = self.view().attached::<HostTypes>().unwrap_or(&types).clone();
        let _are_replaced = types.merge(&earlier);
        let ids = Vec::<ActorId>::from_iter(self.view().actors_and_world().map(|it| it.id()));
        let saver = Saver::new(&content, Some(&earlier), now);
        let mut loader = Loader::new(&content, Some(&types), now, ids.iter().copied(), None);
        for id in ids {
            let Some(actor) = self.rt.actors.state_of(id) else { continue };
            saver.pace.set(*actor.pace());
            (loader.holder, loader.pace) = (Some(id), *actor.pace());
            let saved = name_all(state::all(&actor.extras.game), &saver);
            let new = restore(saved.iter().map(|(name, tree)| (&**name, tree)), &mut loader);
            let is_saved =
                |key: &HostKey| *key == HostKey::WAITING || earlier.value(*key).is_some();
            let old = state::all(&actor.extras.game).map(|(key, _)| *key).filter(is_saved);
            let gone = old.filter(|key| new.iter().all(|(kept, _)| kept != key));
            let gone = Vec::from_iter(gone.map(|key| (key, None)));
            for (key, value) in gone.into_iter().chain(new.into_iter().map(|it| (it.0, Some(it.1))))
            {
                let _a_replica_is_left_alone =
                    self.actor_mut(id).and_then(|mut actor| state::set(&mut actor, key, value));
            }
        }
        let migration = loader.into_migration();
        self.attach(types);
        migration
    }
}
