use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::rules::{Check, Phase, System};
use super::{GameState, StateKind};
use crate::abilities::{AnyStep, Cost, Step};
use crate::attributes::AttributeHook;
use crate::content::{AnyDefinition, Definition, FromContent, Keys, Leaf, Note, Reader, words};
use crate::effects::{EffectRule, Execution};
use crate::formula::Magnitude;
use crate::source::{Node, Problem, Span, Value, nearest};
use crate::targeting::Space;
use crate::{Error, Sim, Visibility};

/// Makes a rule from its settings in content. It runs once for each place that uses the rule.
#[derive(educe::Educe)]
#[educe(Clone(bound(false)))]
pub(crate) struct Factory<T: ?Sized> {
    #[expect(clippy::type_complexity, reason = "this is the type's only name")]
    make: Arc<dyn Fn(&mut Keys<'_, '_>) -> Option<Arc<T>> + Send + Sync>,
    span: Span,
    /// In a merge, it gives way to a table of the same name.
    pub(crate) is_fallback: bool,
}

type Factories<T> = BTreeMap<String, Factory<T>>;

impl<T: ?Sized> Factory<T> {
    #[track_caller]
    fn new(make: impl Fn(&mut Keys<'_, '_>) -> Option<Arc<T>> + Send + Sync + 'static) -> Self {
        Self { make: Arc::new(make), span: Span::caller(), is_fallback: false }
    }

    pub(crate) fn make(&self, keys: &mut Keys<'_, '_>) -> Option<Arc<T>> {
        let problems_before = keys.reader().problems.len();
        let made = (self.make)(keys);
        if made.is_none() {
            keys.accept_all();
            if keys.reader().problems.len() == problems_before {
                let span = keys.node().span;
                keys.reader().error(span, "the registered rule refused these settings");
            }
        }
        made
    }

    /// For a rule that has no table in content.
    pub(super) fn make_alone(&self, reader: &mut Reader<'_>) -> Option<Arc<T>> {
        reader.table(&Node::new(Value::Table(Vec::new()), self.span), |keys| self.make(keys))
    }
}

/// Reads a use of a registered rule: its name, or a table with `use` and the rule's own keys.
fn read_registered<T: ?Sized>(
    node: &Node,
    reader: &mut Reader<'_>,
    noun: &str,
    factories: &Factories<T>,
) -> Option<Arc<T>> {
    let find = |node: &Node, reader: &mut Reader<'_>| {
        reader.note(node, || Leaf::Words(words(factories.keys())));
        let name = reader.text(node, &format!("the name of a registered {noun}"))?;
        if !factories.contains_key(name) {
            let problem = Problem::error(node.span, format!("unknown {noun} `{name}`"))
                .help("the game's Rust code must register it");
            reader.report(problem.suggest(nearest(name, factories.keys().map(String::as_str))));
        }
        factories.get(name)
    };
    if node.table().is_none() {
        return Factory { span: node.span, ..find(node, reader)?.clone() }.make_alone(reader);
    }
    reader.table(node, |keys| {
        keys.note(|| Note::Choices("use", words(factories.keys())));
        keys.require("use");
        let factory = keys.with("use", find);
        if factory.is_none() {
            keys.accept_all();
        }
        factory?.make(keys)
    })
}

macro_rules! from_registry {
    ($($rule:ident $noun:literal in $table:ident;)*) => {$(
        impl FromContent for Arc<dyn $rule> {
            fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
                read_registered(node, reader, $noun, &reader.vocabulary.registry.$table)
            }
        }
    )*};
}

from_registry! {
    Execution "execution" in executions;
    Cost "cost" in costs;
    Check "check" in checks;
    AttributeHook "attribute hook" in hooks;
}

/// A game's own Rust rules, state and systems, under the names that content knows them by.
///
/// A name needs a namespace, as in `shooter.trace`, so that it never collides with a built-in. A
/// bad or repeated name is reported when the content is built.
///
/// Most methods take a `setup` function, which runs while content is compiled: it reads the rule's
/// settings and looks up names through [`Keys`], and returns `None` if one is wrong.
///
/// Rules must be deterministic, and keep all that changes in registered [state](Self::state).
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) magnitudes: BTreeMap<String, (usize, Magnitude)>,
    pub(crate) steps: Factories<dyn AnyStep>,
    pub(crate) executions: Factories<dyn Execution>,
    pub(crate) costs: Factories<dyn Cost>,
    pub(crate) checks: Factories<dyn Check>,
    pub(crate) hooks: Factories<dyn AttributeHook>,
    pub(super) effect_rules: Factories<dyn EffectRule>,
    pub(crate) tables: BTreeMap<String, (TypeId, Factory<AnyDefinition>)>,
    /// What the rows of each table are called.
    pub(crate) table_nouns: BTreeMap<String, &'static str>,
    pub(super) states: BTreeMap<String, StateKind>,
    pub(super) systems: Vec<(Phase, String, Factory<System>)>,
    pub(super) space: Option<(String, Factory<dyn Space>)>,
    #[cfg(feature = "load")]
    pub(crate) scenario_actions: Factories<dyn std::any::Any + Send + Sync>,
    /// By the name that content includes them under.
    #[cfg(feature = "load")]
    pub(crate) files: BTreeMap<String, crate::MemoryFiles>,
    #[cfg(feature = "load")]
    pub(crate) glossaries: Vec<&'static str>,
    pub(crate) problems: Vec<Problem>,
    /// Each name with its kind, in the order of registration.
    names: Vec<(&'static str, String, Span)>,
}
brief_debug!(Registry, |it| names: Vec::from_iter(it.names.iter().map(|(_, name, _)| name)));

macro_rules! rule_methods {
    ($($(#[$doc:meta])* $method:ident: $rule:ident in $table:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $method<R: $rule>(
            &mut self,
            name: &str,
            setup: impl Fn(&mut Keys<'_, '_>) -> Option<R> + Send + Sync + 'static,
        ) -> &mut Self {
            let factory = Factory::new(move |keys| Some(Arc::new(setup(keys)?) as _));
            self.$table.insert(name.into(), factory);
            self.claim(stringify!($method), name, Span::caller())
        }
    )*};
}

impl Registry {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    rule_methods! {
        /// Adds a step, which abilities use as `{ do = "name", ... }`.
        step: Step in steps;
        /// Adds an execution, which effects use as `execution = "name"`.
        execution: Execution in executions;
        /// Adds a cost, which abilities list in `custom_costs`.
        cost: Cost in costs;
        /// Adds a condition, which abilities and effects list in `checks`.
        check: Check in checks;
        /// Adds a hook, which attributes list in `hooks`.
        attribute_hook: AttributeHook in hooks;
        /// Adds a rule that sees every effect. Several run in the order of their names.
        effect_rule: EffectRule in effect_rules;
    }

    /// Adds a function of `N` values, which formulas call as `name(a, b)`.
    ///
    /// All that it knows comes in through its arguments, so live modifiers stay up to date.
    #[track_caller]
    pub fn magnitude<const N: usize>(
        &mut self,
        name: &str,
        function: impl Fn([f64; N]) -> f64 + Send + Sync + 'static,
    ) -> &mut Self {
        let call = move |values: &[f64]| values.try_into().map_or(f64::NAN, &function);
        self.magnitudes.insert(name.into(), (N, Arc::new(call)));
        self.claim("magnitude", name, Span::caller())
    }

    /// Adds a table of definitions, which content writes as `[namespace.table.Name]` and may derive
    /// from each other with `extends`. Other definitions name one as a [`Def<T>`](crate::Def), and
    /// [`Content::get`](crate::Content::get) gives it.
    #[track_caller]
    pub fn table<T: Definition>(
        &mut self,
        name: &str,
        setup: impl Fn(&mut Keys<'_, '_>) -> Option<T> + Send + Sync + 'static,
    ) -> &mut Self {
        let factory = Factory::new(move |keys| Some(Arc::new(setup(keys)?) as _));
        self.tables.insert(name.into(), (TypeId::of::<T>(), factory));
        self.table_nouns.insert(name.into(), T::NOUN);
        self.claim("table", name, Span::caller())
    }

    /// Lets actors hold a `T`, which is then part of every snapshot and checksum.
    #[track_caller]
    pub fn state<T: GameState>(&mut self, name: &str) -> &mut Self {
        self.state_visible_to::<T>(name, Visibility::Owner)
    }

    /// Like [`state`](Self::state), which only the actor's own client may see, for a value that
    /// more or fewer clients may see.
    #[track_caller]
    pub fn state_visible_to<T: GameState>(
        &mut self,
        name: &str,
        visibility: Visibility,
    ) -> &mut Self {
        self.states.insert(name.into(), StateKind::of::<T>(false, visibility));
        self.claim("state", name, Span::caller())
    }

    /// Like [`state`](Self::state), for a value that the actor's controller sets through
    /// [`ActorMut::submit_typed`](crate::ActorMut::submit_typed). It stays until the next one comes,
    /// or the controller [goes](crate::ActorMut::clear_input).
    #[track_caller]
    pub fn input<T: GameState>(&mut self, name: &str) -> &mut Self {
        self.states.insert(name.into(), StateKind::of::<T>(true, Visibility::Owner));
        self.claim("state", name, Span::caller())
    }

    /// Adds a system, which runs once a tick. Those of one phase run in the order of registration.
    ///
    /// An error that it returns becomes a [`Fault`](crate::Fault).
    #[track_caller]
    pub fn system<S>(
        &mut self,
        name: &str,
        phase: Phase,
        setup: impl Fn(&mut Keys<'_, '_>) -> Option<S> + Send + Sync + 'static,
    ) -> &mut Self
    where
        S: Fn(&mut Sim<'_>) -> Result<(), Error> + Send + Sync + 'static,
    {
        let factory = Factory::new(move |keys| Some(Arc::new(setup(keys)?) as _));
        self.systems.push((phase, name.into(), factory));
        self.claim("system", name, Span::caller())
    }

    /// Adds an entry for scenarios, which they use as `{ do = "name", ... }`. `A` is always
    /// `scenario::Action`.
    #[cfg(feature = "load")]
    #[track_caller]
    pub fn scenario_action<S, A: Send + Sync + 'static>(
        &mut self,
        name: &str,
        setup: impl Fn(&mut Keys<'_, '_>) -> Option<A> + Send + Sync + 'static,
    ) -> &mut Self
    where
        Self: crate::internal::ScenarioFormat<S, Action = A>,
    {
        let factory = Factory::new(move |keys| Some(Arc::new(setup(keys)?) as _));
        self.scenario_actions.insert(name.into(), factory);
        self.claim("scenario action", name, Span::caller())
    }

    /// Adds content that is embedded in the program, as the name and text of each file. If `name`
    /// is `game.stock`, content gets it with `include = ["game:stock"]`.
    #[cfg(feature = "load")]
    #[track_caller]
    pub fn files(
        &mut self,
        name: &str,
        files: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> &mut Self {
        let folder = name.replacen('.', ":", 1);
        self.files.insert(folder.clone(), prowess_import::embedded_files(&folder, files));
        self.claim("set of files", name, Span::caller())
    }

    /// Replaces [`OpenSpace`](crate::OpenSpace) as the answer to spatial and team queries.
    #[track_caller]
    pub fn space<S: Space>(
        &mut self,
        name: &str,
        setup: impl Fn(&mut Keys<'_, '_>) -> Option<S> + Send + Sync + 'static,
    ) -> &mut Self {
        let factory = Factory::new(move |keys| Some(Arc::new(setup(keys)?) as _));
        self.space = Some((name.into(), factory));
        self.claim("space", name, Span::caller())
    }

    /// Adds all that `other` holds. Its systems run after these, and its space replaces this one's.
    pub fn merge(&mut self, other: &Self) {
        let mut other = other.clone();
        other.tables.retain(|name, (_, it)| !(it.is_fallback && self.tables.contains_key(name)));
        self.magnitudes.extend(other.magnitudes);
        self.steps.extend(other.steps);
        self.executions.extend(other.executions);
        self.costs.extend(other.costs);
        self.checks.extend(other.checks);
        self.hooks.extend(other.hooks);
        self.effect_rules.extend(other.effect_rules);
        self.tables.extend(other.tables);
        self.table_nouns.extend(other.table_nouns);
        self.states.extend(other.states);
        self.systems.extend(other.systems);
        #[cfg(feature = "load")]
        {
            self.scenario_actions.extend(other.scenario_actions);
            self.files.extend(other.files);
            self.glossaries.extend(other.glossaries);
        }
        self.space = other.space.or(self.space.take());
        for (kind, name, span) in other.names {
            self.claim(kind, &name, span);
        }
    }

    pub(crate) fn add_host_states(&mut self) {
        self.states.extend(crate::host::state_kinds().map(|(name, kind)| (name.into(), kind)));
    }

    /// In the order of [`Rules::states`](super::Rules::states).
    pub(crate) fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.keys().map(String::as_str)
    }

    /// What two builds must agree on. The order of registration matters only for systems.
    pub(crate) fn signatures(&self) -> impl Iterator<Item = String> {
        let mut names: Vec<_> =
            self.names.iter().map(|(kind, name, _)| format!("{kind} {name}")).collect();
        names.sort();
        let states = self.states.values();
        names.extend(states.map(|kind| format!("{} {}", kind.visibility, kind.is_input)));
        let mut systems: Vec<_> = self.systems.iter().collect();
        systems.sort_by_key(|(phase, ..)| *phase);
        names
            .into_iter()
            .chain(systems.into_iter().map(|(phase, name, _)| format!("{phase:?} {name}")))
    }

    fn claim(&mut self, kind: &'static str, name: &str, span: Span) -> &mut Self {
        // Several parts of a game may each ask for one of Prowess's optional registrations.
        let is_own = name.starts_with("prowess.") || name.starts_with("prowess_net.");
        if is_own && self.names.contains(&(kind, name.into(), span)) {
            return self;
        }
        let is_word = |part: &str| {
            part.starts_with(char::is_alphabetic)
                && part.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        if !name.contains('.') || !name.split('.').all(is_word) {
            let message = format!("the {kind} `{name}` needs a name of the form `namespace.name`");
            self.problems.push(Problem::error(span, message));
        }
        if self.names.iter().any(|known| (known.0, known.1.as_str()) == (kind, name)) {
            let message = format!("the {kind} `{name}` is registered twice");
            self.problems.push(Problem::error(span, message));
        }
        self.names.push((kind, name.into(), span));
        self
    }
}
