//! The router itself: the stages that a cue passes before and after the registered handlers.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::call::CosmeticRng;
use super::instances::Instances;
use super::library::{Entry, Library};
use super::{Call, Handler, Load, RegisterError};
use prowess_core::{ActorId, Content, Cue, CueKind, EventKind, Events, Tag, Time};

/// Which handlers a cue may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paths {
    /// The registered handlers, then the target's own.
    #[default]
    Both,
    /// Only the registered handlers.
    Registered,
    /// Only the target's own.
    Target,
}

type CueHook<H, T> = Box<dyn FnMut(&mut H, &Cue) -> T + Send + Sync>;
type CallHook<H, T> = Box<dyn FnMut(&mut H, Call<'_>) -> T + Send + Sync>;
type TargetHandlers<H> = BTreeMap<Tag, CallHook<H, ControlFlow<()>>>;

/// Hands cues to handlers. See the [module](super) for the path that a cue takes.
///
/// Once a frame, call [`dispatch`](Self::dispatch) and [`advance`](Self::advance).
pub struct Router<H: ?Sized = ()> {
    content: Arc<Content>,
    library: Library<H>,
    instances: Instances<H>,
    on_targets: BTreeMap<ActorId, TargetHandlers<H>>,
    veto: CueHook<H, bool>,
    translator: CueHook<H, Tag>,
    filter: CallHook<H, bool>,
    rng: CosmeticRng,
    is_suppressed: bool,
    is_dedicated_server: bool,
    batch: Option<Batch>,
    /// The memory that `dispatch` reads each cue into.
    spare: Option<Cue>,
}

#[derive(Default)]
struct Batch {
    executions: Vec<(Cue, Paths)>,
    /// These wait too, or an execution would put a new instance on an avatar that has gone.
    departures: Vec<ActorId>,
}

/// # Setting up
impl<H: ?Sized + 'static> Router<H> {
    /// A router with no handlers, for the cues of `content`.
    pub fn new(content: Arc<Content>) -> Self {
        Self {
            content,
            library: Library::new(),
            instances: Instances::new(),
            on_targets: BTreeMap::new(),
            veto: Box::new(|_, _| false),
            translator: Box::new(|_, cue| cue.tag),
            filter: Box::new(|_, _| true),
            rng: CosmeticRng::default(),
            is_suppressed: false,
            is_dedicated_server: false,
            batch: None,
            spare: None,
        }
    }

    /// Seeds the generator behind [`Call::random`] and the chances of spawn conditions.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { rng: CosmeticRng { seed, drawn: 0 }, ..self }
    }

    /// Makes the router play, load and preallocate nothing, since nobody is watching.
    #[must_use]
    pub fn on_dedicated_server(self) -> Self {
        Self { is_dedicated_server: true, ..self }
    }

    /// Handles `tag` and its descendants.
    pub fn register(&mut self, tag: Tag, handler: Handler<H>) -> Result<(), RegisterError> {
        self.library.insert(self.own(tag)?, Entry::Ready(handler))
    }

    /// Like [`register`](Self::register), for a handler that is loaded when a cue first needs it.
    ///
    /// Cues that come while it is loading wait for it. A lasting cue starts if it is still held by
    /// then; `Added` and `Executed` are dropped once they are more than a second old.
    pub fn register_lazy(
        &mut self,
        tag: Tag,
        loader: impl FnMut(&mut H) -> Load<H> + Send + Sync + 'static,
    ) -> Result<(), RegisterError> {
        let entry = Entry::Lazy { loader: Box::new(loader), is_requested: false };
        self.library.insert(self.own(tag)?, entry)
    }

    /// Gives one avatar a handler of its own for `tag` and its descendants, until it is despawned.
    /// `Break` keeps the cue from the avatar's handlers for the tag's ancestors.
    pub fn register_on(
        &mut self,
        avatar: ActorId,
        tag: Tag,
        handler: impl FnMut(&mut H, Call<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<(), RegisterError> {
        let tag = self.own(tag)?;
        let handlers = self.on_targets.entry(avatar).or_default();
        if handlers.contains_key(&tag) {
            return Err(RegisterError::Taken(tag));
        }
        handlers.insert(tag, Box::new(handler));
        Ok(())
    }

    /// Drops each `Executed` cue for which `veto` is true.
    pub fn set_veto(&mut self, veto: impl FnMut(&mut H, &Cue) -> bool + Send + Sync + 'static) {
        self.veto = Box::new(veto);
    }

    /// Chooses the tag that a cue is routed by, say to give each skin its own effects.
    pub fn set_translator(
        &mut self,
        translator: impl FnMut(&mut H, &Cue) -> Tag + Send + Sync + 'static,
    ) {
        self.translator = Box::new(translator);
    }

    /// Lets targets refuse cues: only those for which `accepts` is true reach any handler.
    pub fn set_filter(
        &mut self,
        accepts: impl FnMut(&mut H, Call<'_>) -> bool + Send + Sync + 'static,
    ) {
        self.filter = Box::new(accepts);
    }

    /// Switches all cues off or on. Loops that are playing still stop when their cues end.
    pub fn set_suppressed(&mut self, suppressed: bool) {
        self.is_suppressed = suppressed;
    }

    fn own(&self, tag: Tag) -> Result<Tag, RegisterError> {
        self.content.tags().contains(tag).then_some(tag).ok_or(RegisterError::ForeignTag)
    }
}

/// # Running
impl<H: ?Sized + 'static> Router<H> {
    /// Routes the cues in `events`, and cleans up after the actors that were despawned.
    ///
    /// Call it once before each [`World::clear_events`](prowess_core::World::clear_events).
    pub fn dispatch(&mut self, host: &mut H, events: &Events) {
        for event in events {
            match event.kind {
                EventKind::Cue { tag, kind, detail, .. } => {
                    let mut cue =
                        self.spare.take().unwrap_or_else(|| Cue::new(tag, kind, event.actor));
                    if events.read_cue(detail, &mut cue) {
                        self.route(host, &cue);
                    }
                    self.spare = Some(cue);
                }
                EventKind::Despawned => self.forget(host, event.actor),
                _ => {}
            }
        }
    }

    /// Routes one cue. One made with [`Cue::new`] is local: no world or other machine hears of it.
    pub fn route(&mut self, host: &mut H, cue: &Cue) {
        self.route_via(host, cue, Paths::Both);
    }

    /// Routes one cue to some of the handlers.
    pub fn route_via(&mut self, host: &mut H, cue: &Cue, paths: Paths) {
        if cue.kind == CueKind::Executed {
            if (self.veto)(host, cue) {
                return;
            }
            if let Some(batch) = &mut self.batch {
                return batch.executions.push((cue.clone(), paths));
            }
        }
        self.play(host, cue, paths);
        if cue.kind == CueKind::Removed && !cue.is_held && paths != Paths::Target {
            self.let_go(host, cue);
        }
    }

    /// Holds back the `Executed` cues routed by `work`, until the outermost batch closes.
    pub fn batch<T>(&mut self, host: &mut H, work: impl FnOnce(&mut Self, &mut H) -> T) -> T {
        if self.batch.is_some() {
            return work(self, host);
        }
        self.batch = Some(Batch::default());
        let result = work(self, host);
        let Batch { executions, departures } = self.batch.take().unwrap_or_default();
        executions.iter().for_each(|(cue, paths)| self.play(host, cue, *paths));
        departures.into_iter().for_each(|avatar| self.forget(host, avatar));
        result
    }

    /// Lets `elapsed` pass: recycles the instances whose delay is over, preallocates, and plays
    /// the cues whose handlers have loaded.
    pub fn advance(&mut self, host: &mut H, elapsed: Time) {
        self.instances.now = self.instances.now + elapsed.max(Time::ZERO);
        self.instances.take_expired().for_each(|instance| self.library.recycle(host, instance));
        self.library.drop_stale(self.instances.now);
        if self.is_silent() {
            return;
        }
        for waiting in self.library.prepare_all(host) {
            let call = Call::new(&waiting.cue, waiting.translated, &mut self.rng);
            let call = call.matching(waiting.stopped_at);
            self.library.climb(host, call, self.content.tags(), &mut self.instances);
        }
    }

    /// Stops and recycles the instances on `avatar`, and drops its own handlers and waiting cues.
    /// [`dispatch`](Self::dispatch) does this for each actor that is despawned.
    pub fn forget(&mut self, host: &mut H, avatar: ActorId) {
        if let Some(batch) = &mut self.batch {
            return batch.departures.push(avatar);
        }
        while let Some(holder) = self.instances.any_holder(avatar) {
            let mut removal = Cue::new(holder.original, CueKind::Removed, holder.actor);
            removal.avatar = avatar;
            self.let_go(host, &removal);
        }
        for instance in self.instances.take_all(avatar) {
            self.library.recycle(host, instance);
        }
        self.library.waiting.retain(|waiting| waiting.cue.avatar != avatar);
        self.on_targets.remove(&avatar);
    }

    /// The tags whose handlers have failed to load since the last call, and those of cues from other
    /// content than the router's. A game should log these. Cues that reach such a tag go no further.
    pub fn take_missing(&mut self) -> Vec<Tag> {
        std::mem::take(&mut self.library.missing)
    }

    fn is_silent(&self) -> bool {
        self.is_suppressed || self.is_dedicated_server
    }

    fn play(&mut self, host: &mut H, cue: &Cue, paths: Paths) {
        if self.is_silent() {
            return;
        }
        if self.own(cue.tag).is_err() {
            let missing = &mut self.library.missing;
            return missing.extend((!missing.contains(&cue.tag)).then_some(cue.tag));
        }
        // A lasting cue keeps the translation that it started with, so that its end finds its loop.
        let tag = match self.instances.started_by(cue) {
            Some((_, holder)) => holder.translated,
            None => (self.translator)(host, cue),
        };
        let (call, tags) = (Call::new(cue, tag, &mut self.rng), self.content.tags());
        if !(self.filter)(host, call) {
            return;
        }
        if paths != Paths::Target {
            self.library.climb(host, call, tags, &mut self.instances);
        }
        if paths != Paths::Registered
            && let Some(handlers) = self.on_targets.get_mut(&cue.avatar)
        {
            _ = tags.lineage(tag).try_for_each(|tag| match handlers.get_mut(&tag) {
                Some(handler) => handler(host, call.matching(tag)),
                None => ControlFlow::Continue(()),
            });
        }
    }

    /// Gives a last removal to the instances that its cue started and that routing did not reach.
    fn let_go(&mut self, host: &mut H, removal: &Cue) {
        self.library.stop_waiting(removal);
        while let Some((matched, holder)) = self.instances.started_by(removal)
            && let Some(handler) = self.library.handler(matched)
        {
            let call = Call::new(removal, holder.translated, &mut self.rng);
            self.instances.deliver(host, call.matching(matched), handler);
        }
    }
}

brief_debug!(Router<H> where [H: ?Sized], |it| now: it.instances.now);
