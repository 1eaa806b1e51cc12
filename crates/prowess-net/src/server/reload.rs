//! Changing the content of a running server.

use std::sync::Arc;

use prowess::Content;
use prowess::save::{Migration, SaveError};

use super::{Server, Views};
use crate::Disconnect;
use crate::history::StateHistory;

impl Server {
    /// Like [`World::reload`](prowess::World::reload), which must not be called on a server's world.
    ///
    /// Every client is disconnected with [`Disconnect::Reloaded`], and may come back with the
    /// new content. Earlier events are cleared. If it fails, nothing has changed.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<Migration, SaveError> {
        let migration = self.world.reload(content)?;
        for id in Vec::from_iter(self.clients.keys().copied()) {
            self.disconnect(id, Disconnect::Reloaded);
        }
        // All of these hold ids of the old content.
        self.events.clear();
        self.unsent_events.clear();
        self.views = Views::default();
        if let Some(history) = self.world.attached_mut::<StateHistory>() {
            *history = StateHistory::default();
        }
        Ok(migration)
    }
}
