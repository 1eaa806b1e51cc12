//! Handlers, and the options that say how the router treats them.

use super::Call;
use prowess_core::{CueKind, Time};

/// What a [`Handler`] does. For each cue, [`any`](Self::any) runs and then the hook for its kind.
#[expect(unused_variables, reason = "the names document the defaults' arguments")]
pub trait Hooks<H: ?Sized>: Send + Sync + 'static {
    /// Runs first, for every kind.
    fn any(&mut self, host: &mut H, call: Call<'_>) {}

    /// See [`CueKind::Added`].
    fn added(&mut self, host: &mut H, call: Call<'_>) {}

    /// See [`CueKind::Present`]. Start a loop here.
    fn present(&mut self, host: &mut H, call: Call<'_>) {}

    /// See [`CueKind::Executed`].
    fn executed(&mut self, host: &mut H, call: Call<'_>) {}

    /// See [`CueKind::Removed`]. Stop a loop here.
    fn removed(&mut self, host: &mut H, call: Call<'_>) {}

    /// An instance is going back to its pool, and must forget its target.
    fn recycled(&mut self, host: &mut H) {}
}

pub(super) fn run<H: ?Sized + 'static>(hooks: &mut dyn Hooks<H>, host: &mut H, call: Call<'_>) {
    hooks.any(host, call);
    match call.kind {
        CueKind::Added => hooks.added(host, call),
        CueKind::Present => hooks.present(host, call),
        CueKind::Executed => hooks.executed(host, call),
        CueKind::Removed => hooks.removed(host, call),
        _ => {}
    }
}

struct Function<F>(F);

impl<H: ?Sized, F: FnMut(&mut H, Call<'_>) + Send + Sync + 'static> Hooks<H> for Function<F> {
    fn any(&mut self, host: &mut H, call: Call<'_>) {
        (self.0)(host, call);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Kinds(u8);

impl Kinds {
    const ALL: Self = Self(u8::MAX);

    fn of(kinds: impl IntoIterator<Item = CueKind>) -> Self {
        kinds.into_iter().fold(Self::default(), Self::with)
    }

    pub(super) fn with(self, kind: CueKind) -> Self {
        Self(self.0 | 1 << kind as u8)
    }

    pub(super) fn has(self, kind: CueKind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InstanceOptions {
    pub(super) repeats: Kinds,
    pub(super) hears_every_removal: bool,
    pub(super) is_kept: bool,
    pub(super) delay: Time,
    pub(super) shortest_delay: Time,
}

type Spawn<H> = dyn FnMut(&mut H) -> Box<dyn Hooks<H>> + Send + Sync;

pub(super) struct Pool<H: ?Sized> {
    spawn: Box<Spawn<H>>,
    idle: Vec<Box<dyn Hooks<H>>>,
    /// How many instances are still to be made ahead of need.
    owed: usize,
}

impl<H: ?Sized + 'static> Pool<H> {
    pub(super) fn stock(&mut self, host: &mut H) {
        let owed = std::mem::take(&mut self.owed);
        self.idle.extend((0..owed).map(|_| (self.spawn)(host)));
    }

    pub(super) fn take(&mut self, host: &mut H) -> Box<dyn Hooks<H>> {
        self.stock(host);
        self.idle.pop().unwrap_or_else(|| (self.spawn)(host))
    }

    pub(super) fn give_back(&mut self, host: &mut H, mut hooks: Box<dyn Hooks<H>>) {
        hooks.recycled(host);
        self.idle.push(hooks);
    }
}

pub(super) enum Body<H: ?Sized> {
    Shared(Box<dyn Hooks<H>>),
    Instanced(Pool<H>),
}

/// What plays the cues under one tag. The options that speak of instances do nothing to a handler
/// that has none.
#[must_use]
pub struct Handler<H: ?Sized> {
    pub(super) body: Body<H>,
    pub(super) kinds: Kinds,
    pub(super) overrides: bool,
    pub(super) options: InstanceOptions,
}

impl<H: ?Sized + 'static> Handler<H> {
    fn new(body: Body<H>) -> Self {
        Self { body, kinds: Kinds::ALL, overrides: false, options: InstanceOptions::default() }
    }

    /// A static handler: one value serves all targets, and hears every cue, repeats included.
    pub fn shared(hooks: impl Hooks<H>) -> Self {
        Self::new(Body::Shared(Box::new(hooks)))
    }

    /// A static handler that calls `function` for every kind of cue.
    pub fn from_fn(function: impl FnMut(&mut H, Call<'_>) + Send + Sync + 'static) -> Self {
        Self::shared(Function(function))
    }

    /// A handler with one instance for each target, taken from a pool or else made by `spawn`.
    ///
    /// An instance hears `Added` and `Present` once, and `Removed` when the last cue that reached
    /// it has gone. It then goes back to the pool. An `Executed` with no lasting cue behind it is
    /// followed by `Removed` at once.
    pub fn instanced<I: Hooks<H>>(
        mut spawn: impl FnMut(&mut H) -> I + Send + Sync + 'static,
    ) -> Self {
        let spawn = Box::new(move |host: &mut H| Box::new(spawn(host)) as _);
        Self::new(Body::Instanced(Pool { spawn, idle: Vec::new(), owed: 0 }))
    }

    /// Keeps the cues that it handles from the handlers of its tag's ancestors.
    pub fn overriding(self) -> Self {
        Self { overrides: true, ..self }
    }

    /// Ignores other kinds of cue. Those climb on, even past an overriding handler.
    pub fn only(self, kinds: impl IntoIterator<Item = CueKind>) -> Self {
        Self { kinds: Kinds::of(kinds), ..self }
    }

    /// Makes this many instances ahead of need, on the next [`advance`](super::Router::advance).
    pub fn preallocate(mut self, instances: usize) -> Self {
        if let Body::Instanced(pool) = &mut self.body {
            pool.owed = instances;
        }
        self
    }

    /// Lets an instance hear these kinds again while it is playing, as when an effect restacks.
    pub fn allow_repeats(mut self, kinds: impl IntoIterator<Item = CueKind>) -> Self {
        self.options.repeats = Kinds::of(kinds);
        self
    }

    /// Lets an instance hear `Removed` even while its target still holds the cue.
    pub fn hear_every_removal(mut self) -> Self {
        self.options.hears_every_removal = true;
        self
    }

    /// Leaves an instance on its target for `delay` after `Removed`, say to fade out. A cue that
    /// reaches it meanwhile keeps it there.
    pub fn recycle_after(mut self, delay: Time) -> Self {
        (self.options.is_kept, self.options.delay) = (false, delay);
        self
    }

    /// Leaves an instance on its target until the target is despawned.
    pub fn keep_instances(mut self) -> Self {
        self.options.is_kept = true;
        self
    }
}

brief_debug!(Handler<H> where [H: ?Sized],
    |it| is_instanced: matches!(it.body, Body::Instanced(_)), overrides: it.overrides);
