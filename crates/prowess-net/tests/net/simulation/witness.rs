//! What a game on one client has been told.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use prowess::replication::Status;
use prowess::router::{Call, Handler, Hooks, Router};
use prowess::*;
use prowess_net::Client;

type Loops = BTreeSet<(ActorId, Tag)>;

struct Looping;

impl Hooks<Loops> for Looping {
    fn present(&mut self, loops: &mut Loops, call: Call<'_>) {
        assert!(loops.insert((call.actor(), call.tag())), "a loop started twice");
    }

    fn removed(&mut self, loops: &mut Loops, call: Call<'_>) {
        loops.remove(&(call.actor(), call.tag()));
    }
}

/// Counts of one-off cues, opening bursts and messages.
#[derive(Default)]
pub struct Tally {
    by_tag: BTreeMap<(ActorId, Tag, bool), i64>,
    /// An event that no client could foresee travels without its cause, and so has no identity.
    by_identity: BTreeMap<EventId, i64>,
}

impl Tally {
    pub fn add(&mut self, event: Event, times: i64) {
        let (tag, is_opening) = match event.kind {
            EventKind::Cue { tag, kind: CueKind::Added, .. } => (tag, true),
            EventKind::Cue { tag, kind: CueKind::Executed, .. }
            | EventKind::Message { channel: tag, .. } => (tag, false),
            _ => return,
        };
        *self.by_tag.entry((event.actor, tag, is_opening)).or_default() += times;
        if event.predictor.is_some() {
            *self.by_identity.entry(event.id()).or_default() += times;
        }
    }
}

pub struct Witness {
    router: Router<Loops>,
    loops: Loops,
    actors: BTreeSet<ActorId>,
    /// Plays, less cancellations.
    played: Tally,
    awaiting_verdict: BTreeMap<EventId, u32>,
}

impl Witness {
    pub fn new(content: &Arc<Content>) -> Self {
        let mut router = Router::new(content.clone());
        for name in ["Burn", "Aura", "Draw", "Wave", "Judge", "Rage"] {
            let tag = content.tag(&format!("Loop.{name}")).unwrap();
            router.register(tag, Handler::instanced(|_| Looping)).unwrap();
        }
        let (loops, actors, played, awaiting_verdict) = Default::default();
        Self { router, loops, actors, played, awaiting_verdict }
    }

    pub fn watch(&mut self, client: &mut Client) {
        assert_eq!(client.events().faults(), []);
        self.router.dispatch(&mut self.loops, client.events());
        for event in client.events() {
            self.played.add(event, 1);
            match event.kind {
                EventKind::Spawned => assert!(self.actors.insert(event.actor), "spawned twice"),
                EventKind::Despawned => assert!(self.actors.remove(&event.actor), "gone twice"),
                _ => {}
            }
        }
        for note in client.notifications().iter().filter(|note| note.status != Status::Unforeseen) {
            let open = self.awaiting_verdict.entry(note.event.id()).or_default();
            match note.status {
                Status::Predicted => *open += 1,
                _ => *open = open.checked_sub(1).expect("a verdict follows a prediction"),
            }
            if note.status == Status::Cancelled {
                self.played.add(note.event, -1);
            }
        }
        client.clear_events();
        let actors = || client.world().view().actors();
        let held = actors().flat_map(|actor| actor.lasting_cues().map(move |c| (actor.id(), c)));
        assert_eq!(self.loops, held.collect(), "the loops that play are those that are held");
        assert_eq!(self.actors, actors().map(ActorRef::id).collect());
    }

    pub fn assert_nothing_is_pending(&self, client: &Client) {
        assert_eq!(self.awaiting_verdict.values().sum::<u32>(), 0, "{client:?}");
    }

    pub fn plays_of(&self, cue: Tag) -> usize {
        let plays = self.played.by_tag.iter().filter(|((_, tag, _), _)| *tag == cue);
        plays.map(|(_, &times)| times as usize).sum()
    }

    /// The cues in `local` are never the server's.
    pub fn assert_played_once(&self, served: &Tally, own: &[ActorId], local: [Tag; 2]) {
        for (id, times) in &self.played.by_identity {
            let most = served.by_identity.get(id).unwrap_or(&0);
            assert!(times <= most, "{id:?} played {times} times, and {most} on the server");
        }
        for key @ (actor, tag, _) in self.played.by_tag.keys().chain(served.by_tag.keys()) {
            let [times, most] = [&self.played, served].map(|t| t.by_tag.get(key).unwrap_or(&0));
            let is_right = if own.contains(actor) { times == most } else { times <= most };
            assert!(is_right || local.contains(tag), "{key:?}: {times}, and {most} on the server");
        }
    }
}
