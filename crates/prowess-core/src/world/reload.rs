//! Changing the content of a live world.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::World;
use super::saving::{Arrival, Loaded};

use crate::save::{Migration, Outcome, SaveError, format};
use crate::{ActorId, Content, Role};

/// # Saves
impl World {
    /// Goes on under other content, migrating all state as [`load`](Self::load) does.
    ///
    /// Actors, handles, input, roles, attachments and the clock stay. Ids from the old content may
    /// be [foreign](crate::Error::ForeignId) to the new, so earlier events are cleared, and each
    /// lasting cue is reported as present.
    ///
    /// What a reload drops or clamps is set aside, and comes back with a later one whose content can
    /// hold it. So an emptied or half-written file does no lasting harm.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<Migration, SaveError> {
        let (now, mut history) = (self.save_in_full()?, self.reloads.clone());
        let undone = history.undo(&now, &self.content, |body| self.try_out(body, &content));
        let undone = undone.and_then(|(body, reported)| {
            Some((
                Loaded::world(&body, &content, self.host_types()).ok()?.inexact(),
                body,
                reported,
            ))
        });
        let (loaded, before, reported) = match undone {
            Some(undone) => {
                self.reloads = history;
                undone
            }
            None => (Loaded::world(&now, &content, self.host_types())?, now, Vec::new()),
        };
        let actors = self.view().actors_and_world();
        let roles = BTreeMap::from_iter(actors.map(|actor| (actor.id(), actor.role())));
        self.remove_all(|id| before.actors.binary_search_by_key(&id, |it| it.id.into()).is_ok());
        self.content = content.clone();
        let migration = self.take_in_reloaded(loaded, &roles);
        if let Ok(body) = self.save_in_full() {
            self.reloads.record(before, Outcome { body, migration: migration.clone(), content });
        }
        Ok(migration.without(&reported))
    }

    /// What migrating `body` to `content` would lead to.
    fn try_out(&self, body: &format::Body, content: &Arc<Content>) -> Option<Outcome> {
        let (mut trial, content) = (Self::new(content.clone()), content.clone());
        trial.rt.attachments = self.rt.attachments.clone();
        let loaded = Loaded::world(body, &content, self.host_types()).ok()?;
        trial.remove_all(|_| true);
        let migration = trial.take_in_reloaded(loaded, &BTreeMap::new());
        Some(Outcome { body: trial.save_in_full().ok()?, migration, content })
    }

    fn take_in_reloaded(&mut self, loaded: Loaded, roles: &BTreeMap<ActorId, Role>) -> Migration {
        self.rt.is_reloading = true;
        let migration = self.take_in(loaded, Arrival::Whole, roles);
        self.rt.is_reloading = false;
        migration
    }

    fn save_in_full(&self) -> Result<format::Body, SaveError> {
        self.save_with(self.saver().keeping_blanks())
    }
}
