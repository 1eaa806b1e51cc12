use std::sync::Arc;

use super::StateKind;
use crate::content::Reader;
use crate::effects::EffectRule;
use crate::formula::{Formula, Inputs, Scope};
use crate::ids::ObjectId;
use crate::source::Span;
use crate::tags::Tag;
use crate::targeting::{OpenSpace, Space};
use crate::{ActorRef, Error, Sim};

/// When a system runs. The phases of a tick come after its timers and input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// For what must come before everything else.
    First,
    /// For moving things.
    Movement,
    /// For rules that look at where things are.
    Update,
    /// For what must come after everything else.
    Last,
    /// Not in a tick, but once a [save](crate::save) or a reload has been migrated to other content,
    /// and after [`load_actors`](crate::World::load_actors). It is for mending a game's own state.
    Migration,
}

pub(crate) type System = dyn Fn(&mut Sim<'_>) -> Result<(), Error> + Send + Sync;

/// What a [`Check`] or a [`Cost`](crate::Cost) is asked about.
pub struct Subject<'a> {
    pub(crate) actor: ActorRef<'a>,
    pub(crate) source_object: Option<ObjectId>,
    pub(crate) inputs: Inputs<'a>,
}
brief_debug!(Subject<'_>, |it| actor: it.actor.id());

impl<'a> Subject<'a> {
    /// The owner of the ability, or the target of the effect.
    pub fn actor(&self) -> ActorRef<'a> {
        self.actor
    }

    /// What the ability was granted by, or the effect was made with.
    pub fn source_object(&self) -> Option<ObjectId> {
        self.source_object
    }

    /// Evaluates a formula that the rule read from content.
    pub fn value(&self, formula: &Formula) -> Result<f64, Error> {
        formula.0.value(&self.inputs)
    }
}

/// A game's own condition for starting an ability or applying an effect.
pub trait Check: Send + Sync + 'static {
    /// Whether to go ahead.
    fn passes(&self, subject: &Subject<'_>) -> bool;

    /// The tag that a [`Refusal`](crate::Refusal) by this check carries, such as one for "is dead".
    fn failure_tag(&self) -> Option<Tag> {
        None
    }
}

pub(crate) struct NamedSystem {
    name: String,
    /// Of the name.
    pub(crate) digest: u64,
    pub(crate) system: Arc<System>,
}

/// The registered rules that apply everywhere, rather than where content names them.
pub(crate) struct Rules {
    pub(crate) effects: Vec<Arc<dyn EffectRule>>,
    /// In the order in which they run.
    pub(crate) systems: Vec<NamedSystem>,
    pub(crate) migrations: Vec<NamedSystem>,
    /// In the order of their names.
    pub(crate) states: Vec<StateKind>,
    pub(crate) space: Arc<dyn Space>,
}

impl Rules {
    pub(crate) fn prepare(reader: &mut Reader<'_>) -> Self {
        reader.scope = Scope::default();
        let registry = &reader.vocabulary.registry;
        let mut systems: Vec<_> = registry.systems.iter().collect();
        systems.sort_by_key(|(phase, ..)| *phase);
        let lists =
            systems.split_at(systems.partition_point(|(phase, ..)| *phase < Phase::Migration));
        let [systems, migrations] = <[_; 2]>::from(lists).map(|list| {
            Vec::from_iter(list.iter().filter_map(|(_, name, system)| {
                let system = reader.under(name, |reader| system.make_alone(reader))?;
                let digest = xxhash_rust::xxh3::xxh3_64(name.as_bytes());
                Some(NamedSystem { name: name.clone(), digest, system })
            }))
        });
        let effects = registry.effect_rules.iter();
        let effects = effects.filter_map(|(name, rule)| reader.under(name, |r| rule.make_alone(r)));
        let effects = effects.collect();
        let space = registry.space.as_ref();
        let space = space.and_then(|(name, space)| reader.under(name, |r| space.make_alone(r)));
        let states: Vec<StateKind> = registry.states.values().copied().collect();
        for (at, state) in states.iter().enumerate() {
            if states[..at].iter().any(|other| other.type_id == state.type_id) {
                let message = format!("`{}` is registered under two names", state.type_name);
                reader.error(Span::Nowhere, message);
            }
        }
        Self {
            effects,
            systems,
            migrations,
            states,
            space: space.unwrap_or_else(|| Arc::new(OpenSpace)),
        }
    }

    pub(crate) fn system_name(&self, digest: u64) -> Option<&str> {
        let mut all = self.systems.iter().chain(&self.migrations);
        all.find(|system| system.digest == digest).map(|system| &*system.name)
    }

    pub(crate) fn state_kind<T: 'static>(&self) -> Result<usize, Error> {
        let wanted = std::any::TypeId::of::<T>();
        let kind = self.states.iter().position(|state| state.type_id == wanted);
        kind.ok_or(Error::Unregistered(std::any::type_name::<T>()))
    }
}
