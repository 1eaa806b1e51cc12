//! Replicon's visibility follows Prowess's interest.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_prowess::prowess::ActorId;
use bevy_prowess::{BoundActor, Simulation, prelude::ControlledBy};
use bevy_replicon::prelude::{AuthorizedClient, ScopeLifetime, ServerSystems};
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::{filters_mask::FilterBit, registry::FilterRegistry};
use bevy_replicon::shared::replication::registry::ReplicationRegistry;

use crate::client_id;

#[derive(Resource)]
struct InterestBit(FilterBit);

/// An entity that is bound to an actor, or was, with that actor's last place.
#[derive(Component, Default)]
struct Followed(Option<Vec3>);

/// The entities that a client is sent, each with the actor that it was shown for. It is `None` until all
/// others have been hidden.
#[derive(Component, Default)]
struct Shown(Option<EntityHashMap<Option<ActorId>>>);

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
            .register_required_components::<BoundActor, Followed>()
            .add_observer(note_first_place)
            .add_systems(PostUpdate, follow_interest.before(ServerSystems::Send));
    }
}

/// An actor may die before the end of its first frame.
fn note_first_place(
    new: On<Insert, BoundActor>,
    simulation: If<Res<Simulation>>,
    mut followed: Query<(&mut Followed, &BoundActor)>,
) {
    if let Some((server, (mut place, bound))) =
        simulation.as_server().zip(followed.get_mut(new.entity).ok())
    {
        place.0 = server.world().actor(bound.0).ok().and_then(|actor| actor.position());
    }
}

fn follow_interest(
    (simulation, bit): (If<Res<Simulation>>, Res<InterestBit>),
    mut followed: Query<(Entity, &mut Followed, Option<&BoundActor>)>,
    controlled: Query<&ControlledBy>,
    mut clients: Query<(Entity, &mut Shown, &mut ClientVisibility)>,
) {
    let Some(server) = simulation.as_server() else { return };
    let (mut new, mut corpses) = (Vec::new(), Vec::new());
    for (entity, mut place, bound) in &mut followed {
        new.extend(place.is_added().then_some(entity));
        match bound.map(|bound| server.world().actor(bound.0)) {
            Some(Ok(actor)) => place.0 = actor.position(),
            Some(Err(_)) => {}
            None => corpses.push((entity, place.0)),
        }
    }
    for (connection, mut shown, mut visibility) in &mut clients {
        let client = client_id(connection);
        let is_near = |place: Option<Vec3>| place.is_none_or(|at| server.is_in_range(client, at));
        let corpses = corpses.iter().filter(|it| is_near(it.1)).map(|it| (it.0, None));
        let actors =
            server.shown_to(client).filter_map(|id| Some((simulation.entity(id)?, Some(id))));
        let mut now = EntityHashMap::from_iter(actors.chain(corpses));
        let all =
            || followed.iter().map(|(entity, _, bound)| (entity, bound.map(|it| it.0))).collect();
        let before = shown.0.take().unwrap_or_else(all);
        for (&entity, &old) in &before {
            let Ok((.., bound)) = followed.get(entity) else { continue };
            // A new actor is not shown until the client's next update, and control passes on the next
            // tick. Its entity would be despawned meanwhile.
            let is_due = |actor| {
                server.is_due_to(client, actor)
                    || controlled.get(entity) == Ok(&ControlledBy(client))
            };
            if bound.is_some_and(|bound| Some(bound.0) != old && is_due(bound.0)) {
                now.entry(entity).or_insert(old);
            } else if !now.contains_key(&entity) {
                visibility.set(entity, bit.0, false);
            }
        }
        for &entity in now.keys().filter(|&it| !before.contains_key(it)).chain(&new) {
            if followed.contains(entity) {
                visibility.set(entity, bit.0, now.contains_key(&entity));
            }
        }
        shown.0 = Some(now);
    }
}
