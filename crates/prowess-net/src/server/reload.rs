//! Changing the content or the state of a running server.

use std::sync::Arc;

use prowess::Content;
use prowess::save::{Migration, Save, SaveError};

use super::Server;
use super::cohort::Cohort;
use super::index::Index;
use super::rates::Rates;
use super::views::Views;
use crate::Disconnect;
use crate::rewind::Screens;

impl Server {
    /// Like [`World::reload`](prowess::World::reload), which must not be called on a server's world.
    ///
    /// Clients stay if the content has the [fingerprint](Content::fingerprint) of theirs, as after
    /// [`load`](Self::load). Otherwise they are disconnected with [`Disconnect::Reloaded`], and may
    /// come back with the new content. Earlier events are cleared. If it fails, nothing has changed.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<Migration, SaveError> {
        let is_same = content.fingerprint() == self.world.content().fingerprint();
        let migration = self.world.reload(content)?;
        for id in Vec::from_iter(self.clients.keys().copied().filter(|_| !is_same)) {
            self.disconnect(id, Disconnect::Reloaded);
        }
        self.start_over();
        Ok(migration)
    }

    /// Like [`World::load`](prowess::World::load), which must not be called while there are clients.
    ///
    /// They stay connected, keep those of their actors that the save has, and are sent the world
    /// anew. Their input that has not run is dropped, and earlier events are cleared. If it fails,
    /// nothing has changed.
    pub fn load(&mut self, save: &Save) -> Result<Migration, SaveError> {
        let migration = self.world.load(save)?;
        self.start_over();
        Ok(migration)
    }

    fn start_over(&mut self) {
        let assigned = self.clients.keys().flat_map(|&client| self.control.actors_of(client));
        for actor in Vec::from_iter(assigned.copied()) {
            let is_there = self.world.set_role(actor, prowess::Role::Remote).is_ok();
            let _may_be_gone =
                self.world.actor_mut(actor).and_then(|mut actor| actor.clear_input());
            self.control.reassigned.push(actor);
            if is_there {
                self.control.assign_avatar(actor, &mut self.world);
            }
        }
        self.rates = Rates::new(self.world.options().tick_rate(), self.options.frames_per_second);
        self.cohorts = self.rates.cadences().map(Cohort::new).collect();
        for (client, at) in self.clients.values_mut().zip((0..self.cohorts.len()).cycle()) {
            client.cadence = self.cohorts[at].cadence;
            self.cohorts[at].clients += 1;
            client.restart(self.world.tick(), self.options.kbit, self.rates);
        }
        self.events.clear();
        self.shown_changes.extend(self.index.listings().map(|(_, listing)| listing.actor));
        self.retired.clear();
        self.shown_changes.extend(self.world.view().actors_and_world().map(|actor| actor.id()));
        (self.views, self.index) = (Views::default(), Index::new(self.index.range));
        Screens::attach(&mut self.world, self.options.rewinds_places);
    }
}
