//! Replicon's visibility follows Prowess's interest.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy_prowess::{BoundActor, Simulation};
use bevy_replicon::prelude::{AuthorizedClient, ScopeLifetime, ServerSystems};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::{filters_mask::FilterBit, registry::FilterRegistry};
use bevy_replicon::shared::replication::registry::ReplicationRegistry;

use crate::client_id;

#[derive(Resource)]
struct InterestBit(FilterBit);

/// The bound entities that a client is sent. It is `None` until all others have been hidden.
#[derive(Component, Default)]
struct Shown(Option<EntityHashSet>);

pub(crate) fn plugin(app: &mut App) {
    // A client may be built without Replicon's server.
    let bit = app.world_mut().try_resource_scope(|ecs, mut filters: Mut<FilterRegistry>| {
        ecs.resource_scope(|ecs, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(ecs, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    if let Some(bit) = bit {
        app.insert_resource(InterestBit(bit))
            .register_required_components::<AuthorizedClient, Shown>()
            .add_systems(PostUpdate, follow_interest.before(ServerSystems::Send));
    }
}

fn follow_interest(
    (simulation, bit): (If<Res<Simulation>>, Res<InterestBit>),
    bound: Query<(Entity, Ref<BoundActor>)>,
    (mut removed, unbound): (RemovedComponents<BoundActor>, Query<(), Without<BoundActor>>),
    mut clients: Query<(Entity, &mut Shown, &mut ClientVisibility)>,
) {
    let Some(server) = simulation.as_server() else { return };
    let new =
        Vec::from_iter(bound.iter().filter(|(_, it)| it.is_added()).map(|(entity, _)| entity));
    let corpses = Vec::from_iter(removed.read().filter(|&entity| unbound.contains(entity)));
    for (connection, mut shown, mut visibility) in &mut clients {
        corpses.iter().for_each(|&entity| visibility.set(entity, bit.0, true));
        let entities =
            server.shown_to(client_id(connection)).filter_map(|id| simulation.entity(id));
        let now = EntityHashSet::from_iter(entities.filter(|&entity| bound.contains(entity)));
        let before =
            shown.0.take().unwrap_or_else(|| bound.iter().map(|(entity, _)| entity).collect());
        for &entity in before.symmetric_difference(&now).chain(&new) {
            if bound.contains(entity) {
                visibility.set(entity, bit.0, now.contains(&entity));
            }
        }
        shown.0 = Some(now);
    }
}
