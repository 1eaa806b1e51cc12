//! Following the world's changes in the index, the views and the cohorts.

use prowess::{ActorId, ActorRef, World};

use super::Server;
use super::cohort::{Change, Cohort};
use super::index::{Index, Listing};
use super::views::{Edit, Encoding, Views};
use crate::rewind::Screens;
use crate::sent::{Sent, Slots};

struct Follower<'a> {
    world: &'a World,
    index: &'a mut Index,
    views: &'a mut Views,
    cohorts: &'a mut [Cohort],
    slots: &'a mut Slots,
    retired: &'a mut Vec<ActorId>,
    encoding: Encoding<'a>,
}

impl Server {
    /// Brings the views and the index up to date, and tells the cohorts what has changed for others.
    pub(super) fn follow_changes(&mut self) {
        self.follow_viewers();
        let Self { world, changed, control, index, views, options, cohorts, retired, .. } = self;
        let shown = &mut self.shown_changes;
        world.take_changed_and_shown(changed, shown);
        self.changed_for_game.record(changed);
        shown.append(&mut control.reassigned);
        shown.sort_unstable();
        changed.append(&mut self.unsent_changes);
        changed.extend_from_slice(shown);
        changed.sort_unstable();
        changed.dedup();

        Screens::with_sent(world, |world, Sent { slots, versions, .. }| {
            versions.collect();
            let encoding = Encoding { control, options, versions };
            let mut follower = Follower { world, index, views, cohorts, slots, retired, encoding };
            let is_missed = |other: &ActorId| changed.binary_search(other).is_err();
            for &id in changed.iter() {
                let is_shown = shown.binary_search(&id).is_ok();
                follower.follow(id, Some(if is_shown { Edit::Shown } else { Edit::Private }));
                // An owner is where its body is, and a body with no team of its own is on its owner's.
                let Ok(actor) = world.actor(id) else { continue };
                let (body, owner) = (actor.avatar(), Some(actor.owner_or_self().id()));
                for (partner, edit) in [(body, Some(Edit::Private)), (owner, None)] {
                    let missed = partner.filter(|other| *other != id && is_missed(other));
                    missed.into_iter().for_each(|other| follower.follow(other, edit));
                }
            }
        });
        shown.clear();
        changed.iter().filter(|&&id| world.actor(id).is_err()).for_each(|&id| control.forget(id));
    }

    /// Frees the slots of despawned actors that no client has anything of any more.
    pub(super) fn free_slots(&mut self) {
        Screens::edit(&mut self.world, |Screens { sent: Sent { slots, .. }, .. }| {
            self.retired.retain(|&actor| {
                let is_vacant = |&slot: &_| self.index.get(slot).is_none();
                let Some(slot) = slots.get(actor).filter(is_vacant) else { return false };
                let is_in_use = self.cohorts.iter().any(|it| it.despawned.contains_key(&slot))
                    || self.clients.values().any(|client| client.tracks(slot));
                if !is_in_use {
                    slots.remove(actor);
                }
                is_in_use
            });
        });
    }
}

/// The first in a summon's line of summoners, unless the line is a ring.
fn carrier(summon: ActorRef<'_>) -> Option<ActorId> {
    let first = summon.world().actor(summon.credited()).ok()?;
    Some(first.id()).filter(|&id| id != summon.id() && id == first.credited())
}

impl Follower<'_> {
    /// Without an `edit`, only the actor's place can have changed.
    fn follow(&mut self, id: ActorId, edit: Option<Edit>) {
        let Ok(actor) = self.world.actor(id) else { return self.follow_despawn(id) };
        let Encoding { control, options, .. } = self.encoding;
        let slot = self.slots.get_or_insert(id);
        let body = actor.avatar().filter(|&body| body != id);
        let place = actor.position();
        let listing = Listing {
            actor: id,
            place,
            carrier: (place.is_none() && options.perception.is_some())
                .then(|| carrier(actor))
                .flatten(),
            is_kept_as_last_seen: options.last_seen.iter().any(|picks| picks(actor)),
            team: actor.team(),
            client: control.client_of(id),
            body: body.map_or(slot, |body| self.slots.get_or_insert(body)),
            is_always_relevant: control.is_always_relevant(actor, options),
        };
        let moved = self.index.put(slot, Some(listing));
        let has_moved = moved.is_some() && body.is_none();
        let looks_different = edit.is_some_and(|edit| {
            let edit = if has_moved { Edit::Moved } else { edit };
            self.views.refresh((slot, actor), listing.ownership(), edit, &mut self.encoding)
        });
        let in_place = || looks_different.then(|| [self.index.groups_of(Some(&listing)); 2]);
        if let Some(groups) = moved.or_else(in_place) {
            let listening = self.cohorts.iter_mut().filter(|it| it.clients > 0);
            listening.for_each(|it| it.add_change(Change { slot, looks_different }, groups));
        }
    }

    fn follow_despawn(&mut self, id: ActorId) {
        let Some(slot) = self.slots.get(id) else { return };
        let Some(&last) = self.index.get(slot) else { return };
        let groups = self.index.put(slot, None).unwrap_or_default();
        self.views.remove(slot, self.encoding.versions);
        self.retired.push(id);
        for cohort in self.cohorts.iter_mut().filter(|it| it.clients > 0) {
            cohort.add_change(Change { slot, looks_different: true }, groups);
            cohort.despawned.insert(slot, last);
        }
    }
}
