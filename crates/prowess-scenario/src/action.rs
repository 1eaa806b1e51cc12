//! The entries that a game adds to scenarios.

use std::sync::Arc;

use prowess_core::{ActorId, ActorMut, ActorRef, Error, GameState, Input};

pub(crate) type MakeInput = dyn Fn(&InputContext<'_>) -> Result<Input, Error> + Send + Sync;
pub(crate) type Command = dyn Fn(&mut ActorMut<'_>) -> Result<(), Error> + Send + Sync;
pub(crate) type Inspect = dyn Fn(ActorRef<'_>) -> Vec<Verdict> + Send + Sync;

/// What an entry does whose `do` was [registered](prowess_core::Registry::scenario_action) by a game.
///
/// An error that it returns fails the scenario at that entry.
pub struct Action(pub(crate) Kind);
brief_debug!(Action);

#[derive(Clone)]
pub(crate) enum Kind {
    Input(Arc<MakeInput>),
    Command(Arc<Command>),
    Expect(Arc<Inspect>),
}

impl Action {
    /// The actor's input, which over a network its own client makes and sends. The entry may name
    /// a `target`.
    pub fn input(
        make: impl Fn(&InputContext<'_>) -> Result<Input, Error> + Send + Sync + 'static,
    ) -> Self {
        Self(Kind::Input(Arc::new(make)))
    }

    /// Something that the authority does to the actor. It may also be listed in an actor's `setup`.
    pub fn command(
        run: impl Fn(&mut ActorMut<'_>) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Self {
        Self(Kind::Command(Arc::new(run)))
    }

    /// Claims about the actor, which must all hold.
    pub fn expect(inspect: impl Fn(ActorRef<'_>) -> Vec<Verdict> + Send + Sync + 'static) -> Self {
        Self(Kind::Expect(Arc::new(inspect)))
    }
}

/// What an [`Action::input`] is made from: the world as its controller knows it before the tick.
pub struct InputContext<'a> {
    pub(crate) actor: ActorRef<'a>,
    pub(crate) target: Option<ActorId>,
    pub(crate) earlier: &'a [Input],
}
brief_debug!(InputContext<'_>, |it| actor: it.actor.id(), target: it.target);

impl<'a> InputContext<'a> {
    /// The actor whose input it is.
    pub fn actor(&self) -> ActorRef<'a> {
        self.actor
    }

    /// The entry's `target`.
    pub fn target(&self) -> Option<ActorId> {
        self.target
    }

    /// The actor's typed input, as the earlier entries of this tick will leave it.
    pub fn typed<T: GameState>(&self) -> Option<T> {
        let content = self.actor.world().content();
        let newest = self.earlier.iter().rev().find_map(|input| input.as_typed(content));
        newest.or_else(|| self.actor.get().cloned())
    }
}

/// The result of one check, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub(crate) expected: String,
    pub(crate) actual: String,
    pub(crate) passed: bool,
}

impl Verdict {
    /// A report tells a failure as "expected `expected`, found `actual`".
    pub fn new(expected: impl Into<String>, actual: impl Into<String>, passed: bool) -> Self {
        Self { expected: expected.into(), actual: actual.into(), passed }
    }

    /// Tells of those that failed, or of all if none did.
    pub(crate) fn all(mut verdicts: Vec<Self>) -> Self {
        let passed = verdicts.iter().all(|verdict| verdict.passed);
        verdicts.retain(|verdict| verdict.passed == passed);
        let (expected, actual): (Vec<_>, Vec<_>) =
            verdicts.into_iter().map(|verdict| (verdict.expected, verdict.actual)).unzip();
        Self { expected: expected.join(" and "), actual: actual.join(" and "), passed }
    }
}
