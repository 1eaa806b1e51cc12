//! A router whose handlers write to a log, beside a world with two actors.

use prowess::router::{Call, Handler, Hooks, Router};
use prowess::{ActorId, Cue, CueKind, CueParams, Tag, Time};

use crate::support::Game;

#[derive(Default)]
pub struct Log {
    pub lines: Vec<String>,
    pub spawned: usize,
    pub is_loaded: bool,
    pub local: Option<ActorId>,
    pub players: usize,
}

pub struct Rig {
    pub game: Game,
    pub router: Router<Log>,
    pub log: Log,
    pub hero: ActorId,
    pub ogre: ActorId,
}

pub const NOTHING: [&str; 0] = [];

const TAGS: &str = r#"tags = [
    "Cue.Fire.Big.Blue", "Cue.Fire.Small", "Cue.Ice", "Surface.Metal.Rusty", "Surface.Wood",
]"#;

impl Rig {
    pub fn new() -> Self {
        Self::with(|router| router)
    }

    pub fn with(configure: impl FnOnce(Router<Log>) -> Router<Log>) -> Self {
        let mut game = Game::new(TAGS);
        let router = configure(Router::new(game.world.content().clone()));
        Self { hero: game.spawn(), ogre: game.spawn(), game, router, log: Log::default() }
    }

    pub fn tag(&self, name: &str) -> Tag {
        self.game.id(name)
    }

    pub fn register(&mut self, tag: &str, handler: Handler<Log>) {
        self.router.register(self.tag(tag), handler).unwrap();
    }

    pub fn cue(&self, tag: &str, kind: CueKind) -> Cue {
        Cue::new(self.tag(tag), kind, self.hero)
    }

    /// What the handlers have logged since the last look.
    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log.lines)
    }

    pub fn route(&mut self, cue: &Cue) -> Vec<String> {
        self.router.route(&mut self.log, cue);
        self.take()
    }

    pub fn local(&mut self, tag: &str, kind: CueKind) -> Vec<String> {
        self.route(&self.cue(tag, kind))
    }

    pub fn dispatch(&mut self) -> Vec<String> {
        self.router.dispatch(&mut self.log, self.game.world.events());
        self.game.world.clear_events();
        self.take()
    }

    pub fn advance(&mut self, seconds: f64) -> Vec<String> {
        self.router.advance(&mut self.log, Time::from_seconds(seconds));
        self.take()
    }

    pub fn add(&mut self, actor: ActorId, tag: &str) -> Vec<String> {
        let tag = self.tag(tag);
        self.game.edit(actor).add_cue(tag, &CueParams::default()).unwrap();
        self.dispatch()
    }

    pub fn remove(&mut self, actor: ActorId, tag: &str) -> Vec<String> {
        let tag = self.tag(tag);
        assert!(self.game.edit(actor).remove_cue(tag).unwrap());
        self.dispatch()
    }

    pub fn despawn(&mut self, actor: ActorId) -> Vec<String> {
        self.game.edit(actor).despawn().unwrap();
        self.dispatch()
    }
}

/// A static handler that logs its name.
pub fn named(name: &'static str) -> Handler<Log> {
    Handler::from_fn(move |log: &mut Log, _| log.lines.push(name.into()))
}

/// An instanced handler. Each instance logs its number, from 1, and the kind that it hears.
pub fn numbered() -> Handler<Log> {
    Handler::instanced(|log: &mut Log| {
        log.spawned += 1;
        Numbered(log.spawned)
    })
}

struct Numbered(usize);

impl Hooks<Log> for Numbered {
    fn any(&mut self, log: &mut Log, call: Call<'_>) {
        log.lines.push(format!("{} {:?}", self.0, call.kind()));
    }

    fn recycled(&mut self, log: &mut Log) {
        log.lines.push(format!("{} recycled", self.0));
    }
}
