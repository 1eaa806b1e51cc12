use std::borrow::Cow;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use prowess::{ActorId, ActorMut, Grant, Team};

use super::{BoundActor, binding};
use crate::{ProwessError, Simulation, TransformBridge};

/// Makes its entity an actor.
///
/// Inserting it spawns the actor, or waits for a [`Simulation`] if there is none yet. Actors that
/// rules spawn, or that a server sends, get entities of their own. Entity and actor are despawned
/// together. Removing the component despawns only the actor.
///
/// A client cannot spawn or despawn actors.
#[derive(Component, Clone, Debug, Default)]
#[component(on_insert = on_actor_inserted, on_discard = on_actor_removed)]
#[must_use]
pub struct Actor {
    id: Option<ActorId>,
    grants: Vec<StartingGrant>,
    /// The entity is another library's, which will despawn it.
    pub(crate) is_borrowed: bool,
}

type Text = Cow<'static, str>;

/// Something that an actor starts with. It holds names, since the content may not have loaded yet.
#[derive(Clone, Debug)]
enum StartingGrant {
    Attributes(Text),
    Ability { name: Text, input: Option<Text> },
    Set(Text),
    Team(Team),
    Tag(Text),
    Binding,
}

impl Actor {
    /// An actor with nothing on it. What it is given is granted in order, and mistakes are logged.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts with a set of attributes.
    pub fn with_attributes(self, set: impl Into<Text>) -> Self {
        self.with(StartingGrant::Attributes(set.into()))
    }

    /// Starts with an ability.
    pub fn with_ability(self, ability: impl Into<Text>) -> Self {
        self.with(StartingGrant::Ability { name: ability.into(), input: None })
    }

    /// Starts with an ability that is bound to an input tag.
    pub fn with_ability_on(self, ability: impl Into<Text>, input: impl Into<Text>) -> Self {
        self.with(StartingGrant::Ability { name: ability.into(), input: Some(input.into()) })
    }

    /// Starts with an ability set.
    pub fn with_set(self, set: impl Into<Text>) -> Self {
        self.with(StartingGrant::Set(set.into()))
    }

    /// Starts with a tag. Clients get it too, so it can say what kind of thing the actor is.
    pub fn with_tag(self, tag: impl Into<Text>) -> Self {
        self.with(StartingGrant::Tag(tag.into()))
    }

    /// Starts on a team.
    pub fn with_team(self, team: Team) -> Self {
        self.with(StartingGrant::Team(team))
    }

    /// For an entity that another library replicates. It gets a [`BoundActor`], which that library must
    /// send too. Clients then use its entity, and spawn none of their own.
    pub fn with_binding(self) -> Self {
        self.with(StartingGrant::Binding)
    }

    /// The actor, once it has been spawned.
    pub fn id(&self) -> Option<ActorId> {
        self.id
    }

    pub(crate) fn from_id(id: ActorId, is_borrowed: bool) -> Self {
        Self { id: Some(id), grants: Vec::new(), is_borrowed }
    }

    /// Despawns the entity of an actor that is gone, unless it is borrowed.
    pub(crate) fn dismiss(ecs: &mut World, entity: Entity) {
        match ecs.get::<Self>(entity).is_some_and(|actor| actor.is_borrowed) {
            true => _ = ecs.entity_mut(entity).remove::<(Self, crate::Simulated)>(),
            false => _ = ecs.despawn(entity),
        }
    }

    fn with(mut self, start: StartingGrant) -> Self {
        self.grants.push(start);
        self
    }
}

impl StartingGrant {
    fn apply(&self, actor: &mut ActorMut<'_>) -> Result<(), ProwessError> {
        let content = actor.content();
        match self {
            Self::Attributes(set) => actor.grant_attributes(content.find(set)?)?,
            Self::Ability { name, input } => {
                let grant = Grant::new(content.find(name)?);
                let input = input.as_ref().map(|input| content.tag(input)).transpose()?;
                actor.grant(input.into_iter().fold(grant, Grant::with_input))?;
            }
            Self::Set(set) => _ = actor.grant_set(content.find(set)?)?,
            Self::Team(team) => actor.set_team(*team)?,
            Self::Tag(tag) => actor.add_tag(content.tag(tag)?)?,
            Self::Binding => actor.set_host_state(binding::key(), Some(&()))?,
        }
        Ok(())
    }
}

/// The entities that were made actors before there was a simulation, in order.
#[derive(Resource, Default)]
pub(crate) struct Waiting(Vec<Entity>);

pub(crate) fn spawn_waiting(ecs: &mut World) {
    for entity in std::mem::take(&mut ecs.resource_mut::<Waiting>().0) {
        spawn_actor(&mut ecs.into(), entity);
    }
}

fn on_actor_inserted(mut ecs: DeferredWorld, context: HookContext) {
    spawn_actor(&mut ecs, context.entity);
}

fn spawn_actor(ecs: &mut DeferredWorld, entity: Entity) {
    if ecs.get_resource::<Simulation>().is_some_and(|simulation| simulation.id(entity).is_some()) {
        return;
    }
    let Some(grants) = ecs.get::<Actor>(entity).map(|actor| actor.grants.clone()) else { return };
    let place = TransformBridge::start(ecs, entity);
    let id = match ecs.get_resource_mut::<Simulation>() {
        Some(mut simulation) => create(&mut simulation, entity, place, &grants),
        None => {
            ecs.get_resource_mut::<Waiting>().into_iter().for_each(|mut all| all.0.push(entity));
            None
        }
    };
    // A copy of another entity's component holds that one's id.
    ecs.get_mut::<Actor>(entity).into_iter().for_each(|mut actor| actor.id = id);
    if let Some(id) = id.filter(|_| grants.iter().any(|it| matches!(it, StartingGrant::Binding))) {
        ecs.commands().entity(entity).try_insert(BoundActor(id));
    }
}

fn create(
    simulation: &mut Simulation,
    entity: Entity,
    place: Option<impl FnOnce(&mut ActorMut<'_>) -> Result<(), prowess::Error>>,
    grants: &[StartingGrant],
) -> Option<ActorId> {
    let Some(world) = simulation.world_mut() else {
        warn!("entity {entity} did not become an actor: only the server spawns those");
        return None;
    };
    let mut actor = world.spawn();
    let placed = place.and_then(|place| place(&mut actor).err()).map(ProwessError::from);
    for error in
        placed.into_iter().chain(grants.iter().filter_map(|start| start.apply(&mut actor).err()))
    {
        error!("the actor of entity {entity} starts without something: {error}");
    }
    let id = actor.id();
    simulation.entities.link(id, entity);
    Some(id)
}

fn on_actor_removed(mut ecs: DeferredWorld, context: HookContext) {
    let Some(mut simulation) = ecs.get_resource_mut::<Simulation>() else { return };
    let Some(id) = simulation.entities.unlink(context.entity) else { return };
    let is_shown = simulation.world().actor(id).is_ok();
    let despawned = simulation.world_mut().map(|world| world.actor_mut(id)?.despawn());
    if is_shown || despawned == Some(Ok(())) {
        simulation.entities.abandoned.insert(id);
    }
    // A corpse is an ordinary entity to the library that replicates it.
    if despawned.is_some() {
        ecs.commands().entity(context.entity).try_remove::<BoundActor>();
    }
}
