//! The page's side of the inspector, which answers requests on the HTTP server's threads.

mod charts;
mod details;
mod guard;
mod moment;
mod past;
mod source;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use guard::Guard;
use hyper::header::{self, HeaderValue};
use prowess::{AbilityId, ActorId, AttributeId, Content, EffectId, Named, Time};
use prowess_net::ClientId;
use serde_json::{Value, json};

use crate::control::{ActorKey, Order, Outcome};
use crate::http::{Method, Request, Response, StatusCode, respond, text};
use crate::page::Page;
use crate::recording::{History, Machine, Recording};
use crate::report::seconds;
use crate::shared::Shared;

/// How long a command waits for the game's next call.
const PATIENCE: Duration = Duration::from_secs(5);

/// Which client to set against the server.
#[derive(Clone, Copy, Default)]
enum Against {
    /// The actor's own, or else the first.
    #[default]
    Own,
    Client(ClientId),
    Nobody,
}

/// What the page has chosen.
#[derive(Default)]
struct Query {
    actor: Option<ActorId>,
    /// `None` for the latest moment.
    at: Option<Time>,
    against: Against,
    /// Text that the names of listed actors hold, in lower case.
    find: String,
}

impl Query {
    fn parse(query: &str) -> Option<Self> {
        let mut parsed = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            match (&*key, &*value) {
                ("actor", id) => parsed.actor = Some(id.parse::<ActorKey>().ok()?.0),
                // The page has times rounded to the shortest tick.
                ("at", at) => parsed.at = Some(Time::from_seconds(at.parse::<f64>().ok()? + 6e-5)),
                ("client", "own") => parsed.against = Against::Own,
                ("client", "none") => parsed.against = Against::Nobody,
                ("client", id) => parsed.against = Against::Client(ClientId(id.parse().ok()?)),
                ("find", text) => parsed.find = text.trim().to_lowercase(),
                _ => return None,
            }
        }
        Some(parsed)
    }

    fn client<'a>(&self, history: &'a History) -> Option<(Machine, &'a Recording)> {
        let mut clients = history.machines.iter().skip(1).map(|(&machine, it)| (machine, it));
        match self.against {
            Against::Own => clients.min_by_key(|(_, client)| client.player != self.actor),
            Against::Client(id) => clients.find(|&(machine, _)| machine == Machine::Client(id)),
            Against::Nobody => None,
        }
    }
}

pub(crate) struct Site {
    shared: Arc<Shared>,
    guard: Guard,
    title: String,
    charts: Mutex<charts::Cache>,
    next_order: AtomicU64,
}

impl Site {
    pub(crate) fn new(
        shared: Arc<Shared>,
        title: String,
        port: u16,
    ) -> Result<Self, getrandom::Error> {
        let (charts, next_order) = Default::default();
        Ok(Self { shared, guard: Guard::new(port)?, title, charts, next_order })
    }

    pub(crate) fn url(&self) -> String {
        self.guard.url()
    }

    pub(crate) fn answer(&self, request: &Request) -> Response {
        let mut response = match self.guard.admit(request) {
            Ok(path) => self.route(request, path),
            Err(why) => text(StatusCode::FORBIDDEN, why),
        };
        let headers = [
            (header::CACHE_CONTROL, "no-store"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        ];
        response
            .headers_mut()
            .extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
        response
    }

    fn route(&self, request: &Request, path: &str) -> Response {
        let page = |page: Page| {
            respond(StatusCode::OK, "text/html; charset=utf-8", page.html(Value::Null))
        };
        let data = |data: Value| respond(StatusCode::OK, "application/json", data.to_string());
        let Some(query) = Query::parse(request.uri().query().unwrap_or_default()) else {
            return text(StatusCode::BAD_REQUEST, "The query is not understood.\n");
        };
        query.actor.into_iter().for_each(|actor| self.shared.set_focus(actor));
        match (request.method(), path) {
            (&Method::GET, "" | "/") => page(Page::INSPECTOR),
            (&Method::GET, "/export") => page(Page::EXPORT),
            (&Method::GET, "/status") => data(self.status()),
            (&Method::GET, "/names") => data(self.names()),
            (&Method::GET, "/moment") => data(moment::describe(&self.shared, &query)),
            (&Method::GET, "/past") => data(past::describe(&self.shared, &self.charts, &query)),
            (&Method::POST, "/command") => match self.command(request.body()) {
                Ok(done) => text(StatusCode::OK, done),
                Err(why) => text(StatusCode::UNPROCESSABLE_ENTITY, why),
            },
            _ => text(StatusCode::NOT_FOUND, "There is no such page.\n"),
        }
    }

    fn status(&self) -> Value {
        let board = self.shared.board();
        let (history, main) = (&board.history, board.history.main());
        let clients = history.machines.iter().skip(1).filter_map(|(machine, client)| {
            let Machine::Client(ClientId(id)) = machine else { return None };
            Some((id.to_string(), past::client_name(history, client)))
        });
        json!({
            "title": self.title,
            "revision": board.revision,
            "control": board.status,
            "span": main.map(|main| main.span().map(seconds)),
            "bytes": history.bytes(),
            "content": main.map(|main| main.content.fingerprint().to_string()),
            "clients": Vec::from_iter(clients),
        })
    }

    fn names(&self) -> Value {
        fn all<T: Named>(content: &Content) -> Value {
            content.all::<T>().map(|(_, name)| name).collect()
        }
        let content = self.shared.board().history.main().map(|main| main.content.clone());
        content.map_or(Value::Null, |content| {
            json!({
                "ability": all::<AbilityId>(&content),
                "effect": all::<EffectId>(&content),
                "attribute": all::<AttributeId>(&content),
            })
        })
    }

    fn command(&self, body: &[u8]) -> Outcome {
        let command = serde_json::from_slice(body).map_err(|error| error.to_string())?;
        let (number, (replies, reply)) =
            (self.next_order.fetch_add(1, Ordering::Relaxed), mpsc::channel());
        self.shared.board().orders.push(Order { number, command, replies });
        reply.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            // Taking it back ends the wait below, unless the game has it by now and will answer.
            self.shared.board().orders.retain(|order| order.number != number);
            reply
                .recv()
                .unwrap_or(Err("the game is not running its loop, so nothing was done".into()))
        })
    }
}
