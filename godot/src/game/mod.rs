//! A running game: its world, and the nodes that stand for the actors.

mod bodies;
mod cues;
mod input;
mod mode;
mod signals;
mod space;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use bodies::{Keys, Link};
use cues::Cues;
use godot::prelude::*;
pub(crate) use mode::{BadLink, Mode};
use prowess::save::Migration;
use prowess::{ActorId, ActorMut, ActorRef, Content, EffectId, Events, FaultLimiter, Named};
use prowess::{Target, Time, World};
pub(crate) use space::PhysicsSpace;

use crate::content::Compiled;
use crate::error::{Error, Result, warn};
use crate::units::Units;

pub(crate) struct Game {
    pub(crate) mode: Mode,
    pub(crate) compiled: Compiled,
    pub(crate) units: Units,
    pub(crate) space: PhysicsSpace,
    /// What a client last asked for.
    pub(crate) request: Option<prowess_net::Request>,
    pub(crate) links: BTreeMap<ActorId, Link>,
    /// The actor whose body is running its tick. Commands to it are predicted.
    pub(crate) ticking: Option<ActorId>,
    pending: BTreeMap<ActorId, input::Pending>,
    pub(crate) cues: Cues,
    pub(crate) inspector: Option<prowess_inspect::Inspector>,
    /// The events that are being reported.
    batch: Events,
    /// Events may have been lost, so every actor is compared with its node.
    needs_census: bool,
    /// The actors whose nodes may be behind.
    unloaded: Vec<ActorId>,
    animated: BTreeSet<ActorId>,
    faults: FaultLimiter,
    signal_names: Vec<StringName>,
}

pub(crate) fn id_of(bits: i64) -> Result<ActorId> {
    ActorId::from_bits(bits as u64).ok_or(Error::NoActor)
}

pub(crate) fn bits_of(id: ActorId) -> i64 {
    id.to_bits() as i64
}

pub(crate) fn find<T: Named>(content: &Content, name: &StringName) -> Result<T> {
    Ok(content.find(&name.to_string())?)
}

pub(crate) fn read_params(
    content: &Content,
    effect: EffectId,
    params: &VarDictionary,
) -> Result<Vec<(String, f64)>> {
    let params = params.iter_shared().map(|(name, value)| {
        content.check_param(effect, &name.to_string())?;
        let number = value.try_to_relaxed().map_err(|_| Error::wrong_type("a number", &value))?;
        Ok((name.to_string(), number))
    });
    params.collect()
}

impl Game {
    pub(crate) fn new(compiled: Compiled, mut world: World, space: PhysicsSpace) -> Result<Self> {
        world.set_host_types(Keys::types()?);
        world.set_space(Arc::new(space));
        Ok(Self {
            mode: Mode::Offline(world),
            cues: Cues::new(&compiled.content),
            compiled,
            units: space.units,
            space,
            request: None,
            signal_names: signals::names(),
            links: BTreeMap::new(),
            ticking: None,
            inspector: None,
            pending: BTreeMap::new(),
            batch: Events::default(),
            needs_census: false,
            unloaded: Vec::new(),
            animated: BTreeSet::new(),
            faults: FaultLimiter::new(Time::from_seconds(10.0)),
        })
    }

    pub(crate) fn content(&self) -> &Content {
        &self.compiled.content
    }

    pub(crate) fn find<T: Named>(&self, name: &StringName) -> Result<T> {
        find(self.content(), name)
    }

    pub(crate) fn actor(&self, id: i64) -> Result<ActorRef<'_>> {
        self.mode.world().actor(id_of(id)?).or(Err(Error::NoActor))
    }

    pub(crate) fn actor_mut(&mut self, id: i64) -> Result<ActorMut<'_>> {
        let id = self.actor(id)?.id();
        self.mode.actor_mut(id, self.ticking == Some(id))
    }

    /// The actor's node, or null.
    pub(crate) fn node_of(&self, actor: Option<ActorId>) -> Variant {
        let node = actor.and_then(|id| self.links.get(&id)?.node());
        node.map(Variant::from).unwrap_or_default()
    }

    /// An actor's id or a point, or null.
    pub(crate) fn target(&self, target: &Variant) -> Result<Option<Target>> {
        match target.get_type() {
            VariantType::NIL => Ok(None),
            VariantType::INT => Ok(Some(Target::Actor(self.actor(target.to())?.id()))),
            VariantType::OBJECT => Err(Error::wrong_type("an actor, its body or a point", target)),
            _ => Ok(Some(Target::Point(self.units.to_metres(target)?))),
        }
    }

    /// After a load, a reload or a join.
    pub(crate) fn start_over(&mut self, migration: Option<Migration>) {
        migration.iter().flat_map(Migration::losses).for_each(warn);
        self.cues.start_over(&self.compiled.content);
        self.pending.clear();
        self.needs_census = true;
    }
}

pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
