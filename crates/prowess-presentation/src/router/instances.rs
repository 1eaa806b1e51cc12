//! The instances that are on targets.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::handler::{self, Body, Handler, InstanceOptions, Kinds};
use super::{Call, Hooks};
use prowess_core::{ActorId, Cue, CueKind, Tag, Time};

/// A lasting cue that has reached an instance.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub(super) actor: ActorId,
    pub(super) original: Tag,
    pub(super) translated: Tag,
}

impl Holder {
    fn sent(self, cue: &Cue) -> bool {
        (self.actor, self.original) == (cue.actor, cue.tag)
    }
}

pub(super) struct Instance<H: ?Sized> {
    pub(super) matched: Tag,
    hooks: Box<dyn Hooks<H>>,
    /// Counted here and not for the whole target, since an override may keep a cue from it.
    holders: SmallVec<[Holder; 1]>,
    heard: Kinds,
    expires: Option<Time>,
}

impl<H: ?Sized + 'static> Instance<H> {
    fn hear(&mut self, host: &mut H, call: Call<'_>, handler: &Handler<H>, now: Time) {
        let options = &handler.options;
        if !self.admits(call, options) {
            return;
        }
        self.expires = None;
        if handler.kinds.has(call.kind) {
            handler::run(&mut *self.hooks, host, call);
        }
        match call.kind {
            CueKind::Added | CueKind::Present => self.heard = self.heard.with(call.kind),
            CueKind::Executed if self.holders.is_empty() && !options.is_kept => {
                self.hear(host, call.with_kind(CueKind::Removed), handler, now);
            }
            CueKind::Removed => {
                self.heard = Kinds::default();
                self.holders.clear();
                let delay = options.delay.max(options.shortest_delay);
                self.expires = (!options.is_kept).then(|| now + delay);
            }
            _ => {}
        }
    }

    /// Notes who holds the instance, and says whether its hooks should hear of this.
    fn admits(&mut self, call: Call<'_>, options: &InstanceOptions) -> bool {
        let cue = call.cue;
        // The kind as sent, so that the removal which follows an execution is always heard.
        match cue.kind {
            CueKind::Added | CueKind::Present => {
                if self.holder(cue).is_none() {
                    let (actor, original, translated) = (cue.actor, cue.tag, call.tag);
                    self.holders.push(Holder { actor, original, translated });
                }
                !self.heard.has(cue.kind) || options.repeats.has(cue.kind)
            }
            CueKind::Removed => {
                self.holders.retain(|holder| cue.is_held || !holder.sent(cue));
                options.hears_every_removal || !cue.is_held && self.holders.is_empty()
            }
            _ => true,
        }
    }

    fn holder(&self, cue: &Cue) -> Option<Holder> {
        self.holders.iter().copied().find(|holder| holder.sent(cue))
    }

    fn has_expired(&self, now: Time) -> bool {
        self.expires.is_some_and(|expiry| expiry <= now)
    }

    pub(super) fn recycle(self, host: &mut H, handler: &mut Handler<H>) {
        if let Body::Instanced(pool) = &mut handler.body {
            pool.give_back(host, self.hooks);
        }
    }
}

pub(super) struct Instances<H: ?Sized> {
    by_avatar: BTreeMap<ActorId, Vec<Instance<H>>>,
    pub(super) now: Time,
}

impl<H: ?Sized + 'static> Instances<H> {
    pub(super) fn new() -> Self {
        Self { by_avatar: BTreeMap::new(), now: Time::ZERO }
    }

    /// Runs `handler`, or its instance on the call's avatar.
    pub(super) fn deliver(&mut self, host: &mut H, call: Call<'_>, handler: &mut Handler<H>) {
        let pool = match &mut handler.body {
            Body::Shared(hooks) => return handler::run(&mut **hooks, host, call),
            Body::Instanced(pool) => pool,
        };
        let placed = self.by_avatar.entry(call.avatar()).or_default();
        let at = match placed.iter().position(|instance| instance.matched == call.matched) {
            Some(at) => at,
            // A new instance would drop it, and then have nothing to end it.
            None if call.kind == CueKind::Removed
                && call.cue.is_held
                && !handler.options.hears_every_removal =>
            {
                return;
            }
            None => {
                let (matched, hooks) = (call.matched, pool.take(host));
                let (holders, heard, expires) = Default::default();
                placed.push(Instance { matched, hooks, holders, heard, expires });
                placed.len() - 1
            }
        };
        placed[at].hear(host, call, handler, self.now);
        if placed[at].has_expired(self.now) {
            placed.remove(at).recycle(host, handler);
        }
    }

    /// The tag of an instance that `cue` has started, with how the cue reached it.
    pub(super) fn started_by(&self, cue: &Cue) -> Option<(Tag, Holder)> {
        self.on(cue.avatar).find_map(|instance| Some((instance.matched, instance.holder(cue)?)))
    }

    pub(super) fn any_holder(&self, avatar: ActorId) -> Option<Holder> {
        self.on(avatar).find_map(|instance| instance.holders.first().copied())
    }

    pub(super) fn take_expired(&mut self) -> impl Iterator<Item = Instance<H>> {
        let now = self.now;
        let placed = self.by_avatar.values_mut();
        placed.flat_map(move |list| list.extract_if(.., move |instance| instance.has_expired(now)))
    }

    pub(super) fn take_all(&mut self, avatar: ActorId) -> Vec<Instance<H>> {
        self.by_avatar.remove(&avatar).unwrap_or_default()
    }

    fn on(&self, avatar: ActorId) -> impl Iterator<Item = &Instance<H>> {
        self.by_avatar.get(&avatar).into_iter().flatten()
    }
}
