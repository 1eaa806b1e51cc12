//! Formulas that give actors, points, abilities or effects. One of those is a list of one.

use glam::Vec3;

use super::{Bindings, Expr, Inputs, Item, Items, Name, Party, Selector};
use crate::effects::Spec;
use crate::ids::{AbilityId, EffectId};
use crate::tags::Condition;
use crate::{ActorRef, Error, Target, View};

/// What the items of a list are. It is checked at load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A run's targets count as these, though they may be points.
    Actors,
    Points,
    Abilities,
    Effects,
    /// That of `[]`, which fits anywhere.
    Empty,
}

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Actors => "an actor",
            Self::Points => "a point",
            Self::Abilities => "an ability",
            Self::Effects => "an effect",
            Self::Empty => "a list",
        }
    }

    /// Whether it can stand where `wanted` is asked for. An actor is also a place.
    pub(crate) fn fits(self, wanted: Self) -> bool {
        self == wanted
            || [self, wanted].contains(&Self::Empty)
            || (self, wanted) == (Self::Actors, Self::Points)
    }

    /// The kind of a variable that is first set to a list of this kind.
    pub(crate) fn stored(self) -> Self {
        if self == Self::Empty { Self::Actors } else { self }
    }

    /// The kind of a list that holds both.
    pub(crate) fn joined(self, other: Self) -> Option<Self> {
        match (self, other) {
            (kind, Self::Empty) | (Self::Empty, kind) => Some(kind),
            _ if self.fits(other) => Some(other),
            _ => other.fits(self).then_some(self),
        }
    }
}

/// A formula of any type.
#[derive(Clone)]
pub(crate) enum Term {
    Number(Expr),
    List(List),
}

#[derive(Clone)]
pub(crate) struct List {
    pub(crate) kind: Kind,
    pub(crate) source: ListSource,
}

#[derive(Clone)]
pub(crate) enum ListSource {
    Party(Party),
    /// The run's targets. Where a number is wanted, it is their count.
    Targets,
    /// What `it` is, counted from the outermost.
    Element(usize),
    Ability(AbilityId),
    Variable(Box<Access>),
    Call(Box<Call>),
}

/// A variable that is kept in [`Bindings`].
#[derive(Clone)]
pub(crate) struct Access {
    pub(crate) store: Store,
    pub(crate) name: Name,
    /// Picks a row of a table.
    pub(crate) key: Option<List>,
}

#[derive(Clone)]
pub(crate) enum Store {
    Run,
    /// The effect that the formula is in.
    Effect,
    /// An actor, or another effect.
    Of(List),
}

/// A function with its arguments.
#[derive(Clone)]
pub(crate) struct Call {
    pub(super) body: Body,
    pub(super) arguments: Vec<Argument>,
}

#[derive(Clone)]
pub(super) enum Argument {
    Term(Term),
    Effects(Selector<EffectId>),
    Abilities(Selector<AbilityId>),
    Tags(Condition),
    Name(Name),
}

/// `None` is a failure, as NaN is in a number.
#[derive(Clone, Copy)]
pub(super) enum Body {
    Number(fn(Arguments<'_>) -> Option<f64>),
    /// With no kind of its own, it gives that of its first argument.
    List(Option<Kind>, fn(Arguments<'_>) -> Option<Items>),
}

impl Term {
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::List(list) => list.kind.noun(),
        }
    }

    pub(crate) fn number(&self) -> Option<&Expr> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// `None` for a number.
    pub(crate) fn kind(&self) -> Option<Kind> {
        if let Self::List(list) = self { Some(list.kind) } else { None }
    }

    /// A number is a list of one.
    pub(crate) fn items(&self, inputs: &Inputs<'_>) -> Result<Items, Error> {
        match self {
            Self::Number(formula) => Ok(Items::from_iter([Item::Number(formula.value(inputs)?)])),
            Self::List(list) => list.items(inputs),
        }
    }
}

impl List {
    pub(crate) const TARGETS: Self = Self { kind: Kind::Actors, source: ListSource::Targets };

    pub(crate) fn party(party: Party) -> Self {
        Self { kind: Kind::Actors, source: ListSource::Party(party) }
    }

    pub(crate) fn variable(kind: Kind, store: Store, name: Name) -> Self {
        Self { kind, source: ListSource::Variable(Box::new(Access { store, name, key: None })) }
    }

    pub(crate) fn items(&self, inputs: &Inputs<'_>) -> Result<Items, Error> {
        self.raw(inputs).ok_or_else(|| inputs.explain_failure(|inputs| drop(self.raw(inputs))))
    }

    /// The first place that it gives.
    pub(crate) fn place(&self, inputs: &Inputs<'_>) -> Result<Option<Vec3>, Error> {
        Ok(self.items(inputs)?.iter().find_map(|item| item.place(inputs.world())))
    }

    /// The first actor that it gives and that is still there.
    pub(crate) fn actor<'w>(&self, inputs: &Inputs<'w>) -> Result<Option<ActorRef<'w>>, Error> {
        Ok(self.items(inputs)?.iter().find_map(|item| item.actor(inputs.world())))
    }

    pub(super) fn raw(&self, inputs: &Inputs<'_>) -> Option<Items> {
        Some(match &self.source {
            ListSource::Party(party) => inputs.party(*party).into_iter().collect(),
            ListSource::Targets => {
                let targets = inputs.run().into_iter().flat_map(|run| &run.targets);
                targets.cloned().map(Item::Target).collect()
            }
            ListSource::Element(depth) => inputs.element(*depth).cloned().into_iter().collect(),
            ListSource::Ability(id) => Items::from_iter([Item::Ability(*id, None, None)]),
            ListSource::Variable(access) => {
                let world = inputs.world();
                let listed = |item: &Item| match (item, self.kind) {
                    (
                        &(Item::Row(actor, _) | Item::Target(Target::Actor(actor))),
                        Kind::Actors | Kind::Points,
                    ) => world.actor(actor).is_ok().then(|| actor.into()),
                    (Item::Target(_), Kind::Actors | Kind::Points)
                    | (Item::Ability(..), Kind::Abilities)
                    | (Item::Effect(_), Kind::Effects) => Some(item.clone()),
                    // It was kept before a patch gave the variable another type.
                    _ => None,
                };
                let kept = access.bindings(inputs)?.into_iter();
                kept.flat_map(|kept| kept.items(access.name)).filter_map(listed).collect()
            }
            ListSource::Call(call) => match call.body {
                Body::List(_, body) => body(Arguments { all: &call.arguments, inputs })?,
                Body::Number(_) => return None,
            },
        })
    }
}

impl Access {
    /// The inner `None` is for an actor or effect that is not there.
    fn bindings<'w>(&self, inputs: &Inputs<'w>) -> Option<Option<&'w Bindings>> {
        Some(match &self.store {
            Store::Run => inputs.run().map(|run| &run.bindings),
            Store::Effect => inputs.spec().map(Spec::bindings),
            Store::Of(list) => list.raw(inputs)?.iter().find_map(|item| match item.effect() {
                Some(effect) => Some(effect.held(inputs.world())?.spec().bindings()),
                None => Some(&item.actor(inputs.world())?.state().extras.memory.variables),
            }),
        })
    }

    /// One that was never set is 0.
    pub(super) fn number(&self, inputs: &Inputs<'_>) -> Option<f64> {
        let number = match (self.bindings(inputs)?, &self.key) {
            (None, _) => None,
            (Some(kept), None) => kept.number(self.name),
            (Some(kept), Some(key)) => {
                let actor = key.raw(inputs)?.iter().find_map(|item| item.actor(inputs.world()));
                actor.and_then(|actor| kept.row(self.name, actor.id()))
            }
        };
        Some(number.unwrap_or_default())
    }
}

impl Call {
    pub(super) fn number(&self, inputs: &Inputs<'_>) -> Option<f64> {
        let Body::Number(body) = self.body else { return None };
        body(Arguments { all: &self.arguments, inputs })
    }
}

/// What a function's body works with. An argument is worked out when it is asked for.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a> {
    pub(super) all: &'a [Argument],
    pub(super) inputs: &'a Inputs<'a>,
}

impl<'a> Arguments<'a> {
    pub(super) fn world(self) -> View<'a> {
        self.inputs.world()
    }

    /// `absent` stands in for one that was left out.
    pub(super) fn number_or(self, at: usize, absent: f64) -> Option<f64> {
        let number = match self.all.get(at) {
            Some(Argument::Term(Term::Number(formula))) => formula.raw(self.inputs),
            _ => absent,
        };
        number.is_finite().then_some(number + 0.0)
    }

    pub(super) fn number(self, at: usize) -> Option<f64> {
        self.number_or(at, f64::NAN)
    }

    /// The number at `at`, with `item` as its `it`.
    pub(super) fn number_for(self, at: usize, item: &Item) -> Result<f64, ()> {
        let number = |inputs: &Inputs<'_>| Arguments { all: self.all, inputs }.number(at);
        self.inputs.with_element(item, number).ok_or(())
    }

    pub(super) fn list(self, at: usize) -> Option<Items> {
        let Argument::Term(Term::List(list)) = self.all.get(at)? else { return None };
        list.raw(self.inputs)
    }

    /// What `find` makes of the first item of a list that it has a use for.
    pub(super) fn first<T>(
        self,
        at: usize,
        find: impl Fn(&Item) -> Option<T>,
    ) -> Option<Option<T>> {
        Some(self.list(at)?.iter().find_map(find))
    }

    pub(super) fn actor(self, at: usize) -> Option<Option<ActorRef<'a>>> {
        self.first(at, |item| item.actor(self.world()))
    }

    pub(super) fn place(self, at: usize) -> Option<Option<Vec3>> {
        self.first(at, |item| item.place(self.world()))
    }
}
