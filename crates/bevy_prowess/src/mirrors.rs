//! Read-only copies of an actor's attributes and tags, for queries and inspectors.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::query::QueryItem;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use prowess::{ActorRef, AttributeId, Tag};
use smallvec::SmallVec;

use crate::simulation::Changed;
use crate::{Actor, Lookup, Simulation};

/// The current values of an actor's attributes, as of the last writeback.
///
/// It counts as changed only when a value has. To change one, use [`Actors`](crate::Actors).
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Debug, Default, no_auto_register)]
#[component(on_insert = fill_soon)]
pub struct Attributes {
    values: Vec<Attribute>,
    /// The same values, packed, since each change to the actor has them all compared. As many
    /// as most actors have lie in the component itself, which avoids a cache miss.
    #[reflect(ignore, clone)]
    by_id: SmallVec<[(AttributeId, f64); 12]>,
}

#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(no_auto_register)]
struct Attribute {
    name: String,
    value: f64,
}

impl Attributes {
    /// An attribute's value, if the actor has it.
    pub fn get<'a>(&self, attribute: impl Into<Lookup<'a, AttributeId>>) -> Option<f64> {
        match attribute.into() {
            Lookup::Name(name) => self.iter().find(|held| held.0 == name).map(|held| held.1),
            Lookup::Id(id) => self.by_id.iter().find(|held| held.0 == id).map(|held| held.1),
        }
    }

    /// Each attribute's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.values.iter().map(|held| (held.name.as_str(), held.value))
    }

    /// Returns whether anything differed.
    #[inline]
    fn copy(&mut self, actor: ActorRef<'_>) -> bool {
        if actor.attributes().count() != self.by_id.len() {
            *self = Self::of(actor);
            return true;
        }
        let mut differs = false;
        for (at, ((id, value), held)) in actor.attributes().zip(&mut *self.by_id).enumerate() {
            if id != held.0 {
                *self = Self::of(actor);
                return true;
            } else if value != held.1 {
                held.1 = value;
                self.values.get_mut(at).into_iter().for_each(|named| named.value = value);
                differs = true;
            }
        }
        differs
    }

    #[cold]
    fn of(actor: ActorRef<'_>) -> Self {
        let name = |id| actor.world().content().name(id).unwrap_or_default().into();
        let values = actor.attributes().map(|(id, value)| Attribute { name: name(id), value });
        Self { values: values.collect(), by_id: actor.attributes().collect() }
    }
}

/// The tags that an actor holds, as of the last writeback.
///
/// It counts as changed only when a tag or its count has.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Debug, Default, no_auto_register)]
#[component(on_insert = fill_soon)]
pub struct Tags {
    held: Vec<HeldTag>,
    /// Kept for their memory, since tags come and go all the time.
    #[reflect(ignore, clone)]
    spare_names: Vec<String>,
}

#[derive(Reflect, Clone, Debug)]
#[reflect(no_auto_register)]
struct HeldTag {
    #[reflect(ignore, clone)]
    tag: Option<Tag>,
    name: String,
    count: u32,
}

impl Tags {
    /// Whether the actor holds a tag or one of its descendants.
    pub fn has<'a>(&self, tag: impl Into<Lookup<'a, Tag>>) -> bool {
        self.count(tag) > 0
    }

    /// The grants of a tag and of all its descendants.
    pub fn count<'a>(&self, tag: impl Into<Lookup<'a, Tag>>) -> u32 {
        let wanted = tag.into();
        let matches = |held: &&HeldTag| match wanted {
            Lookup::Name(name) => {
                let (head, rest) = held.name.split_at_checked(name.len()).unwrap_or_default();
                head.eq_ignore_ascii_case(name) && (rest.is_empty() || rest.starts_with('.'))
            }
            Lookup::Id(wanted) => held.tag.is_some_and(|tag| tag.matches(wanted)),
        };
        self.held.iter().filter(matches).fold(0, |sum, held| sum.saturating_add(held.count))
    }

    /// The name and count of each tag that was granted, without the ancestors that they imply.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.held.iter().map(|held| (held.name.as_str(), held.count))
    }

    /// Returns whether anything differed.
    #[inline]
    fn copy(&mut self, actor: ActorRef<'_>) -> bool {
        if self.held.is_empty() && actor.tags().is_empty() {
            return false;
        }
        let known = self.held.iter().map(|held| (held.tag, held.count));
        let differs = known.ne(granted(actor).map(|(tag, count)| (Some(tag), count)));
        if differs {
            self.fill(actor);
        }
        differs
    }

    fn fill(&mut self, actor: ActorRef<'_>) {
        self.spare_names.extend(self.held.drain(..).rev().map(|held| held.name));
        for (tag, count) in granted(actor) {
            let mut name = self.spare_names.pop().unwrap_or_default();
            actor.world().content().name(tag).unwrap_or_default().clone_into(&mut name);
            self.held.push(HeldTag { tag: Some(tag), name, count });
        }
    }
}

fn granted(actor: ActorRef<'_>) -> impl Iterator<Item = (Tag, u32)> {
    let tags = actor.tags();
    tags.iter().map(|tag| (tag, tags.exact_count(tag)))
}

fn fill_soon(mut ecs: DeferredWorld, context: HookContext) {
    if let Some(mut simulation) = ecs.get_resource_mut::<Simulation>()
        && let Some(id) = simulation.id(context.entity)
    {
        simulation.unmirrored.push(id);
    }
}

type Mirrors = AnyOf<(&'static mut Attributes, &'static mut Tags)>;

pub(crate) fn refresh(
    simulation: Res<Simulation>,
    changed: Res<Changed>,
    mut mirrors: Query<(&Actor, Mirrors)>,
) {
    let world = simulation.world();
    // Finding an actor's entity costs about as much as comparing its mirrors.
    if mirrors.iter().len() <= 2 * changed.0.len() {
        mirrors.iter_mut().for_each(|(actor, mirrors)| {
            if let Some(actor) = actor.id().and_then(|id| world.actor(id).ok()) {
                update(mirrors, actor);
            }
        });
        return;
    }
    for &id in &changed.0 {
        let (Some(entity), Ok(actor)) = (simulation.entity(id), world.actor(id)) else { continue };
        mirrors.get_mut(entity).into_iter().for_each(|(_, mirrors)| update(mirrors, actor));
    }
}

#[inline(always)]
fn update((attributes, tags): QueryItem<Mirrors>, actor: ActorRef<'_>) {
    if let Some(mut attributes) = attributes
        && attributes.bypass_change_detection().copy(actor)
    {
        attributes.set_changed();
    }
    if let Some(mut tags) = tags
        && tags.bypass_change_detection().copy(actor)
    {
        tags.set_changed();
    }
}

/// Under new content, an id that looks the same may stand for another name.
pub(crate) fn rebuild(ecs: &mut World) {
    let mut mirrors = ecs.query::<(Entity, Mirrors)>();
    ecs.try_resource_scope(|ecs, simulation: Mut<Simulation>| {
        for (entity, (attributes, tags)) in mirrors.iter_mut(ecs) {
            let Ok(actor) = simulation.actor(entity) else { continue };
            attributes.into_iter().for_each(|mut mirror| *mirror = Attributes::of(actor));
            tags.into_iter().for_each(|mut mirror| mirror.fill(actor));
        }
    });
}
