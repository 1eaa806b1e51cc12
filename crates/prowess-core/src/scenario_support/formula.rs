//! The formulas of a scenario, which belong to no definition and may name its actors.

use crate::content::Reader;
use crate::formula::{
    Alias, Inputs, Item, Kind, List, ListSource, Party, Scope, ScopeKind, Site, Term, list_of,
    read_test,
};
use crate::source::Node;
use crate::{ActorId, ActorRef, Error, View};

/// What a [`ScenarioFormula`] must give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "it is internal")]
pub enum ResultType {
    /// A number.
    Number,
    /// A number or a list, of which zero and the empty list fail.
    Test,
    /// Actors.
    Actors,
}

/// A compiled formula.
#[derive(Clone)]
pub struct ScenarioFormula {
    term: Term,
    /// The positions of the actors that it names. Each is bound as an outer `it` would be.
    named: Vec<usize>,
}
brief_debug!(ScenarioFormula);

/// Who a [`ScenarioFormula`] is about.
#[derive(Clone, Copy)]
#[expect(clippy::exhaustive_structs, missing_debug_implementations, reason = "it is internal")]
pub struct Parties<'a> {
    /// The world.
    pub world: View<'a>,
    /// `self`, whose attributes and tags bare names are.
    pub subject: ActorId,
    /// `target`.
    pub target: Option<ActorId>,
    /// The actor at each position among the names.
    pub named: &'a dyn Fn(usize) -> ActorId,
}

impl ScenarioFormula {
    /// Reads one in which each of `names` stands for an actor.
    pub fn read<'n>(
        node: &Node,
        reader: &mut Reader<'_>,
        result_type: ResultType,
        names: impl Iterator<Item = &'n str>,
    ) -> Option<Self> {
        let text = node.text().unwrap_or_default();
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let (mut scope, mut named) = (Scope::new(ScopeKind::Pair(Party::Source)), Vec::new());
        for (at, name) in names.enumerate().filter(|(_, it)| words.clone().any(|word| word == *it))
        {
            let actor = List { kind: Kind::Actors, source: ListSource::Element(named.len()) };
            scope.arguments.push((name.into(), Alias::Term(Term::List(actor), 1)));
            scope.elements.push(Kind::Actors);
            named.push(at);
        }
        let outer = std::mem::replace(&mut reader.scope, scope);
        let term = match result_type {
            ResultType::Number => reader.read(node).map(Term::Number),
            ResultType::Test => read_test(node, reader).map(Term::Number),
            ResultType::Actors => list_of(Kind::Actors)(node, reader).map(Term::List),
        };
        reader.scope = outer;
        Some(Self { term: term?, named })
    }

    /// Its value, unless it gives actors.
    pub fn number(&self, parties: Parties<'_>) -> Result<f64, Error> {
        self.evaluate(parties, &|inputs| self.term.number().ok_or(Error::NotFinite)?.value(inputs))
    }

    /// The first actor that it gives and that is in the world.
    pub fn actor(&self, parties: Parties<'_>) -> Result<Option<ActorId>, Error> {
        self.evaluate(parties, &|inputs| {
            let items = self.term.items(inputs)?;
            Ok(items.iter().find_map(|item| item.actor(inputs.world())).map(ActorRef::id))
        })
    }

    fn evaluate<T>(&self, parties: Parties<'_>, work: Work<'_, T>) -> Result<T, Error> {
        let Parties { world, subject, target, named } = parties;
        let (source, target) = (world.actor(subject), target.and_then(|id| world.actor(id).ok()));
        // A formula about others still has a value once its subject has left the world.
        let holder = source.or_else(|error| world.actors().next().ok_or(error))?;
        let target = target.map(|body| body.owner_or_self().state());
        let site = Site::Pair { target, source: source.ok().map(ActorRef::state) };
        bind(&Inputs::new(holder, site), &self.named, named, work)
    }
}

type Work<'a, T> = &'a dyn Fn(&Inputs<'_>) -> Result<T, Error>;

fn bind<T>(
    inputs: &Inputs<'_>,
    positions: &[usize],
    named: &dyn Fn(usize) -> ActorId,
    work: Work<'_, T>,
) -> Result<T, Error> {
    let [first, rest @ ..] = positions else { return work(inputs) };
    inputs.with_element(&Item::from(named(*first)), |inputs| bind(inputs, rest, named, work))
}
