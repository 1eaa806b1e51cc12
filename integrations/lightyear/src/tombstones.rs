//! Keeping the last events of an actor that is gone, for the clients that were sent it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::events::SimulationStarted;
use bevy_prowess::{Actor, Simulation, is_authority};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use lightyear::prelude::*;

use crate::protocol::{Owner, PublicView, RecentEvents, Tombstone};
use crate::server::{Written, oldest_kept, write_views};

/// The links that are sent an entity. They are noted on each tick, since a despawn clears some filters.
#[derive(Component, Default)]
pub(crate) struct Witnesses(Vec<Entity>);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (note_witnesses, expire).after(write_views).run_if(is_authority))
        .add_observer(leave_tombstone)
        .add_observer(clear.run_if(is_authority));
}

#[derive(SystemParam)]
struct Links<'w, 's> {
    filters: If<Res<'w, FilterRegistry>>,
    links: Query<'w, 's, (Entity, &'static ClientVisibility)>,
}

impl Links<'_, '_> {
    fn seeing(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // Replicon does not tell what a filter hides. These hide only components, and any other may hide all.
        let partial = [
            self.filters.get_bit::<Owner>(),
            self.filters.get_bit::<ControlledBy>(),
            self.filters.get_bit::<PredictionTarget>(),
            self.filters.get_bit::<InterpolationTarget>(),
        ];
        self.links.iter().filter_map(move |(link, hidden)| {
            hidden.get(entity).iter().all(|it| partial.contains(&Some(it))).then_some(link)
        })
    }
}

fn note_witnesses(links: Links, mut sent: Query<(Entity, &mut Witnesses)>) {
    for (entity, mut witnesses) in &mut sent {
        witnesses.0.clear();
        witnesses.0.extend(links.seeing(entity));
    }
}

type Public<'a> = (&'a PublicView, &'a RecentEvents<false>, &'a Witnesses);
type Private<'a> = (&'a Owner, &'a RecentEvents<true>);

fn leave_tombstone(
    gone: On<Discard, Actor>,
    (simulation, timeline, written): (If<Res<Simulation>>, Res<LocalTimeline>, Res<Written>),
    (links, sent): (Links, Query<(Public, Option<Private>)>),
    mut commands: Commands,
) {
    let Ok(((view, events, witnesses), private)) = sent.get(gone.entity) else { return };
    if !simulation.is_authority() {
        return;
    }
    let (&PublicView { actor, root, .. }, tick) = (view, written.next_sent(timeline.tick()));
    let public = (Tombstone { actor, root, tick }, events.clone());
    let still_seeing = links.seeing(gone.entity).filter(|link| witnesses.0.contains(link));
    let mut tombstone = commands.spawn((public, Replicate::manual(still_seeing.collect())));
    if let Some((&Owner(link), events)) = private {
        tombstone.insert((Owner(link), events.clone()));
    }
}

fn expire(
    (simulation, timeline): (If<Res<Simulation>>, Res<LocalTimeline>),
    tombstones: Query<(Entity, &Tombstone)>,
    mut commands: Commands,
) {
    let oldest = oldest_kept(&simulation, timeline.tick());
    for (entity, _) in tombstones.iter().filter(|(_, tombstone)| tombstone.tick < oldest) {
        commands.entity(entity).despawn();
    }
}

/// A new world gives their ids to other actors.
fn clear(
    _: On<SimulationStarted>,
    tombstones: Query<Entity, With<Tombstone>>,
    mut commands: Commands,
) {
    tombstones.iter().for_each(|entity| commands.entity(entity).despawn());
}
