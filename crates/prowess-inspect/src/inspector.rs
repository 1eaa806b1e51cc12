//! The game's side of the inspector.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use prowess::trace::Observer;
use prowess::{ActorId, Events, World};
use prowess_net::{Client, ClientId, Connection};

use crate::InspectorOptions;
use crate::control::{Access, Control};
use crate::http::HttpServer;
use crate::recording::{History, Recorder};
use crate::shared::{Shared, lock};
use crate::site::Site;

/// Why an inspector could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The port is taken, or the system gave no socket or thread.
    #[error("the inspector cannot listen on port {0}: {1}")]
    Listen(u16, io::Error),
    /// There is no secret for its URL.
    #[error("the system gave the inspector no random number: {0}")]
    Random(io::Error),
}

/// Records a game's recent history, and serves the page that shows it.
///
/// [Attach](Self::attach) it to a world that the game steps itself. With a server, call
/// [`begin_tick`](Self::begin_tick) before each tick and [`watch`](Self::watch) after it. With a
/// client, call [`watch_client`](Self::watch_client). None of them waits for a browser.
///
/// Clones are handles to one inspector, which stops when the last is dropped.
#[derive(Clone)]
pub struct Inspector(Arc<Running>);

struct Running {
    url: String,
    game: Mutex<GameSide>,
    _server: HttpServer,
}

/// Only the game's threads touch it.
struct GameSide {
    shared: Arc<Shared>,
    recorder: Recorder,
    control: Control,
    /// The game has been told that it may run the tick after this one, and an attached world must
    /// not be told otherwise.
    allowed_after: Option<u64>,
}

impl Inspector {
    /// Listens on `127.0.0.1`.
    pub fn start(options: InspectorOptions) -> Result<Self, StartError> {
        let failed = |error| StartError::Listen(options.port, error);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(failed)?;
        let shared = Arc::new(Shared::new(History::new(&options)));
        let port = listener.local_addr().map_err(failed)?.port();
        let site = Site::new(shared.clone(), options.title.clone(), port);
        let site = site.map_err(|error| StartError::Random(error.into()))?;
        let url = site.url();
        let server = HttpServer::start("inspector", listener, move |request| site.answer(&request));
        let _server = server.map_err(failed)?;
        let game = GameSide {
            shared,
            recorder: Recorder::new(options),
            control: Control::default(),
            allowed_after: None,
        };
        Ok(Self(Arc::new(Running { url, game: Mutex::new(game), _server })))
    }

    /// The page's address. Whoever has it, on this machine, can read and command the game.
    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// Has `world` call [`begin_tick`](Self::begin_tick) as it steps, and [`watch`](Self::watch) as
    /// its events are cleared or taken. While the page has paused it, [`World::step`] does nothing.
    pub fn attach(&self, world: &mut World) {
        world.set_tracing(world.tracing().with_refusals(true));
        world.set_observer(Some(self.0.clone()));
    }

    /// Undoes [`attach`](Self::attach).
    pub fn detach(world: &mut World) {
        world.set_tracing(world.tracing().with_refusals(false));
        world.set_observer(None);
    }

    /// Says what the page calls an actor.
    pub fn name(&self, actor: ActorId, name: impl AsRef<str>) {
        lock(&self.0.game).recorder.name(actor, name.as_ref());
    }

    /// Carries out the page's commands, and returns whether the game should run its next tick. Keep
    /// calling it while it says no.
    #[must_use]
    pub fn begin_tick(&self, world: &mut World) -> bool {
        let game = &mut *lock(&self.0.game);
        let may_tick = game.begin_own_tick(world);
        game.allowed_after = may_tick.then(|| world.tick());
        may_tick
    }

    /// Like [`begin_tick`](Self::begin_tick), for a world that the page may pause but not change. The
    /// page gives `why`, as in `this is a recording`.
    #[must_use]
    pub fn begin_read_only_tick(&self, world: &World, why: &str) -> bool {
        lock(&self.0.game).begin_tick(Access::ReadOnly(world, why))
    }

    /// Records the world as it is now. Give it each event once, just before that is cleared.
    pub fn watch(&self, world: &World, events: &Events) {
        lock(&self.0.game).watch(world, events);
    }

    /// Records a client, with its corrections. Call it just before the client's events are cleared.
    /// `id` tells apart the clients of one process, which the page sets against their server.
    pub fn watch_client(&self, id: ClientId, client: &Client) {
        let game = &mut *lock(&self.0.game);
        if client.connection() == Connection::Playing {
            game.recorder.record_client(id, client, game.shared.focus());
        }
        game.refuse_unless_driven();
    }

    /// Pauses as the page's button does. The page gives `why`, as in `the scenario has ended`.
    pub fn pause(&self, why: impl Into<String>) {
        lock(&self.0.game).control.pause(why.into());
    }

    /// Whether it is paused, which a game may show, or follow with its sound and animation.
    pub fn is_paused(&self) -> bool {
        lock(&self.0.game).control.is_paused()
    }
}

impl Observer for Running {
    fn before_tick(&self, world: &mut World) -> bool {
        let game = &mut *lock(&self.game);
        game.allowed_after.take() == Some(world.tick()) || game.begin_own_tick(world)
    }

    fn before_clearing(&self, world: &World) {
        lock(&self.game).watch(world, world.events());
    }
}

impl GameSide {
    fn begin_own_tick(&mut self, world: &mut World) -> bool {
        world.set_tracing(world.tracing().with_refusals(true));
        self.begin_tick(Access::Authority(world))
    }

    fn begin_tick(&mut self, mut access: Access<'_>) -> bool {
        self.control.note_access(&access);
        let orders = self.shared.try_board().map(|mut board| std::mem::take(&mut board.orders));
        let mut replies = Vec::new();
        for order in orders.unwrap_or_default() {
            let outcome = self.control.obey(&order.command, &mut access, &mut self.recorder);
            replies.push((order, outcome));
        }
        let may_tick = self.control.may_tick(access.world());
        // With no tick to come, nothing else would show a command, a reload or another actor.
        if !may_tick {
            self.recorder.record_paused(access.world(), self.shared.focus());
        }
        self.publish();
        replies.into_iter().for_each(|(order, outcome)| order.reply(outcome));
        may_tick
    }

    fn watch(&mut self, world: &World, events: &Events) {
        self.recorder.record(world, events, self.shared.focus());
        self.control.check_breakpoints(world, events, &self.recorder);
        self.refuse_unless_driven();
    }

    fn refuse_unless_driven(&mut self) {
        if let Some(why) = self.control.why_undriven()
            && let Some(mut board) = self.shared.try_board()
        {
            board.orders.drain(..).for_each(|order| order.reply(Err(why.into())));
        }
        self.publish();
    }

    fn publish(&mut self) {
        let Some(mut board) = self.shared.try_board() else { return };
        for frame in self.recorder.take_frames() {
            board.history.add(frame);
            board.revision += 1;
        }
        if board.status != *self.control.status() {
            board.status = self.control.status().clone();
            board.revision += 1;
        }
    }
}

/// It leaves out the URL, which is a secret.
impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").finish_non_exhaustive()
    }
}
