//! The events that a simulation reports at each writeback.

use std::ops::Deref;

use bevy::prelude::*;
use prowess::replication::Notification;
use prowess::{Content, Events, FaultLimiter};

/// All the events and faults of one writeback, including those of actors that have no entity.
///
/// It suits whatever takes [`Events`] whole, such as a [`MessageBus`](prowess::bus::MessageBus).
#[derive(Event, Debug, Default)]
pub struct EventBatch {
    pub(crate) events: Events,
    notifications: Vec<Notification>,
}

impl EventBatch {
    /// What was predicted, confirmed and cancelled.
    pub fn notifications(&self) -> &[Notification] {
        &self.notifications
    }

    pub(crate) fn needs_delivery(&self) -> bool {
        !(self.is_empty() && self.faults().is_empty() && self.notifications.is_empty())
    }

    pub(crate) fn add(&mut self, events: &Events, notifications: &[Notification]) {
        self.events.extend_from(events);
        self.notifications.extend_from_slice(notifications);
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.notifications.clear();
    }
}

impl Deref for EventBatch {
    type Target = Events;

    fn deref(&self) -> &Events {
        &self.events
    }
}

pub(crate) fn log_faults(events: &Events, content: &Content, limiter: &mut FaultLimiter) {
    for report in events.faults() {
        if let Some(skipped) = limiter.admit(report) {
            let actor = report.actor.map(prowess::ActorId::to_bits);
            warn!(actor, skipped, "at {}, {}", report.time, report.describe(content));
        }
    }
}
