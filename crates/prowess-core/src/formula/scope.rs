use std::collections::BTreeSet;

use super::{Kind, List, ListSource, Party, Probe, Read, Selector, Term};
use crate::abilities::handlers::On;
use crate::actors::History;
use crate::content::{Spanned, Vocabulary};
use crate::ids::AbilityId;
use crate::source::{Node, Span};
use crate::tags::Tag;

/// The kind of definition that a formula stands in, which decides the words that it may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    #[default]
    Attribute,
    Effect,
    /// The values of an execution, which may also read temporaries.
    Execution,
    /// A reaction, whose holder is this party to the hit.
    Reaction(Party),
    /// A modifier's condition, whose bare names are this party's.
    Pair(Party),
    Affix,
    /// An ability's cost, cooldown and checks, which are evaluated before it runs.
    Activation,
    Steps,
    /// The tests and steps of an effect's handler.
    Handler(On),
}

/// What the argument of a named formula or a routine stands for.
#[derive(Clone)]
pub(crate) enum Alias {
    /// With its size in operators.
    Term(Term, usize),
    /// The name of a definition or a tag, with where it is written.
    Name(String, crate::source::index::Origin),
}

/// What the formulas of one definition share, gathered while they are parsed.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) kind: ScopeKind,
    /// Every read so far, in order.
    pub(crate) reads: Vec<Read>,
    /// The distinct reads whose values are kept.
    pub(crate) captures: Vec<Read>,
    pub(crate) required_callers: Vec<Tag>,
    /// An effect reads the numbers of the event that it is applied for.
    pub(crate) reads_event: bool,
    /// The names of an ability's locals. Those that the compiler adds have none.
    pub(crate) locals: Vec<String>,
    /// The locals that are lists.
    pub(crate) lists: Vec<(String, Kind)>,
    /// An effect's own, each with its kind unless it is a number.
    pub(crate) variables: Vec<(String, Option<Kind>)>,
    /// As they are written, unless that was a mistake.
    pub(crate) params: Vec<(String, Option<Node>)>,
    /// The parameters that are read but not declared, and so must be passed on to it.
    pub(crate) inherited: Vec<String>,
    /// Where each of those is read.
    pub(crate) inherited_at: Vec<Span>,
    /// Innermost last.
    pub(crate) arguments: Vec<(String, Alias)>,
    /// The parameters, formulas and routines whose text is being read.
    pub(crate) expanding: Vec<String>,
    /// The kind of each `it`, outermost first.
    pub(crate) elements: Vec<Kind>,
    /// The `it` that `target` means, in a search.
    pub(super) candidate: Option<usize>,
    /// Whose attributes bare names are, if not the holder's.
    pub(super) subject: Option<List>,
    /// A bare tag is one of those that the key is about.
    pub(super) tests_tags: bool,
    /// A formula has called `only`, which reads the tags that effects were applied with.
    pub(crate) picks_by_tags: bool,
    pub(crate) is_adjusting: bool,
    pub(crate) is_in_step: bool,
    /// How often `random` has been called.
    pub(crate) draws: u32,
    pub(crate) histories: Vec<History>,
    /// What `last_cast` asks about other actors.
    pub(crate) last_casts: Vec<Selector<AbilityId>>,
}

impl Scope {
    pub(crate) fn new(kind: ScopeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn is_effect(&self) -> bool {
        use ScopeKind::{Effect, Execution, Handler, Reaction};
        matches!(self.kind, Effect | Execution | Reaction(_) | Handler(_))
    }

    pub(crate) fn is_ability(&self) -> bool {
        matches!(self.kind, ScopeKind::Activation | ScopeKind::Steps)
    }

    pub(super) fn has_steps(&self) -> bool {
        matches!(self.kind, ScopeKind::Steps | ScopeKind::Handler(_))
    }

    pub(super) fn has_level(&self) -> bool {
        !matches!(self.kind, ScopeKind::Attribute | ScopeKind::Pair(_))
    }

    /// Whether it knows the parties to an event, and not only its numbers.
    pub(super) fn has_event(&self) -> bool {
        self.is_ability() || matches!(self.kind, ScopeKind::Reaction(_) | ScopeKind::Handler(_))
    }

    /// What the handler that is being read answers.
    pub(crate) fn handled(&self) -> Option<On> {
        if let ScopeKind::Handler(on) = self.kind { Some(on) } else { None }
    }

    pub(crate) fn argument(&self, name: &str) -> Option<&Alias> {
        self.arguments.iter().rfind(|(own, _)| own == name).map(|(_, alias)| alias)
    }

    /// The name of a definition or tag that the parameter or argument `name` stands for.
    pub(crate) fn alias(&self, name: &str, vocabulary: &Vocabulary) -> Option<&str> {
        match self.argument(name) {
            Some(Alias::Name(text, _)) => Some(text),
            Some(Alias::Term(..)) => None,
            None => {
                let (_, node) = self.params.iter().find(|(own, _)| own == name)?;
                node.as_ref()?.text().filter(|text| vocabulary.is_definition(text))
            }
        }
    }

    pub(crate) fn list_local(&self, name: &str) -> Option<Kind> {
        self.lists.iter().rfind(|(own, _)| own == name).map(|&(_, kind)| kind)
    }

    pub(crate) fn effect_variable(&self, name: &str) -> Option<Option<Kind>> {
        let found = self.variables.iter().find(|(own, _)| own == name && self.is_effect());
        found.map(|&(_, kind)| kind)
    }

    pub(super) fn element(&self, depth: usize) -> List {
        List { kind: self.elements[depth], source: ListSource::Element(depth) }
    }

    /// The local that holds a step's draw for `random`. No formula can name it.
    pub(crate) fn draw_local(&mut self) -> usize {
        self.locals.iter().position(|name| name == "#draw").unwrap_or_else(|| {
            self.locals.push("#draw".into());
            self.locals.len() - 1
        })
    }

    /// Its own names other than those of numeric locals, for suggestions.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.lists.iter().map(|it| &it.0).chain(self.variables.iter().map(|it| &it.0));
        let names = names.chain(self.params.iter().map(|it| &it.0));
        names.chain(self.arguments.iter().map(|it| &it.0)).map(String::as_str)
    }

    /// Takes the parameters that must be passed on to the definition, with where each is read.
    pub(crate) fn take_inherited(&mut self) -> Vec<Spanned<String>> {
        let places = self.inherited.drain(..).zip(self.inherited_at.drain(..));
        Vec::from_iter(BTreeSet::from_iter(places.map(|(value, span)| Spanned { value, span })))
    }

    pub(super) fn sees_holder_alone(&self) -> bool {
        matches!(self.kind, ScopeKind::Attribute | ScopeKind::Affix | ScopeKind::Pair(_))
    }

    /// The party that a bare attribute name means.
    pub(crate) fn holder(&self) -> Party {
        match self.kind {
            ScopeKind::Activation | ScopeKind::Steps => Party::Source,
            ScopeKind::Reaction(holder) | ScopeKind::Pair(holder) => holder,
            _ => Party::Target,
        }
    }

    /// The reads from number `first` on that are not snapshots.
    pub(crate) fn live_reads_since(&self, first: usize) -> Vec<Read> {
        self.reads[first..].iter().filter(|read| !read.snapshot).cloned().collect()
    }

    /// Notes a condition on the holder's tags that must be followed, although it is no formula.
    pub(crate) fn note_condition(&mut self, condition: &crate::tags::Condition) {
        let (party, probe, formula) =
            (self.holder(), Probe::Has(condition.clone()), crate::error::FormulaId(0));
        self.note(Read { party, probe, snapshot: false, capture: None, formula });
    }

    pub(super) fn note(&mut self, mut read: Read) -> Read {
        let Read { party, snapshot, .. } = read;
        let is_kept = match self.kind {
            _ if matches!(read.probe, Probe::Watch(_)) => false,
            ScopeKind::Effect | ScopeKind::Execution | ScopeKind::Handler(_) => {
                snapshot || party == Party::Source
            }
            ScopeKind::Steps => snapshot,
            ScopeKind::Attribute
            | ScopeKind::Reaction(_)
            | ScopeKind::Pair(_)
            | ScopeKind::Affix
            | ScopeKind::Activation => false,
        };
        if is_kept {
            let same = |kept: &Read| {
                (kept.party, &kept.probe, kept.snapshot) == (party, &read.probe, snapshot)
            };
            let known = self.captures.iter().position(same);
            read.capture = Some(known.unwrap_or(self.captures.len()));
            if known.is_none() {
                self.captures.push(read.clone());
            }
        }
        self.reads.push(read.clone());
        read
    }
}
