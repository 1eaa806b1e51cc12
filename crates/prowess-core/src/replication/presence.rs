//! What the game has been told exists: actors, and the lasting cues on them.

use std::collections::BTreeMap;

use crate::events::{Event, EventKind, Events};
use crate::{ActorId, Cause, Cue, CueKind, CueParams, Tag, Time, View};

#[derive(Clone, Copy, PartialEq)]
struct Playing {
    tag: Tag,
    avatar: ActorId,
}

/// Lasting things are reported from state rather than from events, so that no replay, loss or late
/// arrival can leave one behind or start one twice.
#[derive(Clone, Default)]
pub(super) struct Presence(BTreeMap<ActorId, Vec<Playing>>);

pub(super) fn push(events: &mut Events, time: Time, actor: ActorId, kind: EventKind) {
    events.push(Event {
        time,
        actor,
        cause: Cause::default(),
        predictor: None,
        kind,
        is_local: false,
    });
}

/// Keeps a tick with very many events from taking quadratic time.
const RESTART_WINDOW: usize = 256;

/// Whether the event at `at` starts a lasting cue that stopped so lately that state never shows the gap.
pub(super) fn is_restart(events: &Events, at: usize) -> bool {
    let Some(Event { actor, kind: EventKind::Cue { tag, kind: CueKind::Added, .. }, .. }) =
        events.iter().nth(at)
    else {
        return false;
    };
    let mut earlier = events.before(at).take(RESTART_WINDOW);
    let last_stage = earlier.find_map(|before| match before.kind {
        EventKind::Cue { tag: other, kind, detail }
            if before.actor == actor && other == tag && kind != CueKind::Executed =>
        {
            events.cue(detail)
        }
        _ => None,
    });
    last_stage.is_some_and(|cue| cue.kind == CueKind::Removed && !cue.is_held)
}

fn push_cue(
    events: &mut Events,
    time: Time,
    actor: ActorId,
    playing: Playing,
    kind: CueKind,
    params: CueParams,
) {
    let Playing { tag, avatar } = playing;
    let detail = events.store_cue(&Cue { avatar, params, ..Cue::new(tag, kind, actor) });
    push(events, time, actor, EventKind::Cue { tag, kind, detail });
}

impl Presence {
    pub(super) fn knows(&self, actor: ActorId) -> bool {
        self.0.contains_key(&actor)
    }

    pub(super) fn known(&self) -> impl Iterator<Item = ActorId> {
        self.0.keys().copied()
    }

    pub(super) fn introduce(&mut self, events: &mut Events, time: Time, actor: ActorId) {
        if !self.knows(actor) {
            self.0.insert(actor, Vec::new());
            push(events, time, actor, EventKind::Spawned);
        }
    }

    /// Passes on the event at position `at` of `from`, which is being reported for the first time.
    pub(super) fn pass(&mut self, events: &mut Events, from: &Events, at: usize, event: Event) {
        let Event { time, actor, .. } = event;
        match event.kind {
            EventKind::Spawned if self.knows(actor) => {}
            EventKind::Spawned => {
                self.0.insert(actor, Vec::new());
                events.push_from(from, event);
            }
            EventKind::Despawned if !self.knows(actor) => {}
            EventKind::Despawned => {
                self.dismiss(events, time, actor);
                events.push_from(from, event);
            }
            EventKind::Cue { kind: CueKind::Added, tag, detail } => {
                let Some(cue) = from.cue(detail) else { return };
                self.introduce(events, time, actor);
                let known = self.0.entry(actor).or_default();
                if is_restart(from, at) {
                    for stopped in known.extract_if(.., |playing| playing.tag == tag) {
                        push_cue(
                            events,
                            time,
                            actor,
                            stopped,
                            CueKind::Removed,
                            CueParams::default(),
                        );
                    }
                }
                events.push_from(from, event);
                let playing = Playing { tag, avatar: cue.avatar };
                push_cue(events, time, actor, playing, CueKind::Present, cue.params.clone());
                if !known.contains(&playing) {
                    known.push(playing);
                }
            }
            _ => events.push_from(from, event),
        }
    }

    fn dismiss(&mut self, events: &mut Events, time: Time, actor: ActorId) {
        for playing in self.0.remove(&actor).unwrap_or_default() {
            push_cue(events, time, actor, playing, CueKind::Removed, CueParams::default());
        }
    }

    pub(super) fn reconcile(&mut self, events: &mut Events, world: View<'_>, actor: ActorId) {
        let now = world.now();
        let Ok(state) = world.actor(actor).map(crate::ActorRef::state) else {
            if self.knows(actor) {
                self.dismiss(events, now, actor);
                push(events, now, actor, EventKind::Despawned);
            }
            return;
        };
        self.introduce(events, now, actor);
        let avatar = state.avatar().filter(|_| !state.extras.cues_muted);
        let held = || {
            state
                .extras
                .cues
                .iter()
                .filter_map(|cue| Some((Playing { tag: cue.tag, avatar: avatar? }, cue)))
        };
        let known = self.0.entry(actor).or_default();
        for stopped in known.extract_if(.., |playing| held().all(|(own, _)| own != *playing)) {
            push_cue(events, now, actor, stopped, CueKind::Removed, CueParams::default());
        }
        for (playing, cue) in held() {
            if !known.contains(&playing) {
                known.push(playing);
                push_cue(events, now, actor, playing, CueKind::Present, cue.params());
            }
        }
    }
}
