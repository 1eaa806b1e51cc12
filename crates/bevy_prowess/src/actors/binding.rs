//! Giving an actor an entity that exists already, such as one that another library replicates.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use prowess::host::HostKey;
use prowess::{ActorId, ActorRef};
use serde::{Deserialize, Serialize};

/// Makes its entity stand for an actor that exists, or will, in place of one that the plugin spawns.
///
/// The entity gets its [`Actor`](crate::Actor) at the first writeback that has both. On a client the
/// plugin never despawns it, and only takes that away while the actor is absent.
/// [`Actor::with_binding`](crate::Actor::with_binding) inserts this on a server, to be replicated.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable, on_insert = bind, on_discard = unbind)]
#[expect(clippy::exhaustive_structs, reason = "it is only the actor")]
pub struct BoundActor(pub ActorId);

#[derive(Resource, Default)]
pub(crate) struct Bindings {
    pub(crate) entities: HashMap<ActorId, Entity>,
    /// Since the last writeback.
    pub(crate) new: Vec<ActorId>,
}

/// Says that a client is to wait for the actor's entity.
const BOUND: &str = "bevy.bound";

pub(super) fn key() -> HostKey {
    HostKey::shown(BOUND)
}

pub(crate) fn declare_binding(app: &mut App) {
    crate::tick::declare(app, |types| types.optional::<()>(BOUND));
}

pub(crate) fn awaits_binding(actor: ActorRef<'_>) -> bool {
    actor.host_state::<()>(key()).is_some()
}

fn bind(mut ecs: DeferredWorld, context: HookContext) {
    if let Some(&BoundActor(id)) = ecs.get(context.entity)
        && let Some(mut bindings) = ecs.get_resource_mut::<Bindings>()
    {
        bindings.entities.insert(id, context.entity);
        bindings.new.push(id);
    }
}

fn unbind(mut ecs: DeferredWorld, context: HookContext) {
    if let Some(&BoundActor(id)) = ecs.get(context.entity)
        && let Some(mut bindings) = ecs.get_resource_mut::<Bindings>()
        && bindings.entities.get(&id) == Some(&context.entity)
    {
        bindings.entities.remove(&id);
    }
}
