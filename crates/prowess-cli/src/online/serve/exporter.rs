//! `GET /metrics`.

use std::net::{SocketAddr, TcpListener};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::registry::Registry;
use prowess_inspect::http::{HttpServer, Method, StatusCode, respond, text};

use crate::online::Failure;

const METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Reading the metrics takes locks that a tick needs too, so scrapers cannot have it done more often.
const READING_INTERVAL: Duration = Duration::from_millis(25);

pub(super) fn start(address: SocketAddr, registry: Registry) -> Result<HttpServer, Failure> {
    let listener = TcpListener::bind(address).map_err(|cause| Failure::Metrics(address, cause))?;
    let latest = Mutex::new((Instant::now(), String::new()));
    let server = HttpServer::start("metrics", listener, move |request| {
        if (request.method(), request.uri().path()) != (&Method::GET, "/metrics") {
            return text(StatusCode::NOT_FOUND, "There is only GET /metrics.\n");
        }
        let asked_at = Instant::now();
        let (read_at, page) = &mut *latest.lock().unwrap_or_else(PoisonError::into_inner);
        if *read_at <= asked_at {
            std::thread::sleep(READING_INTERVAL.saturating_sub(read_at.elapsed()));
            (*read_at, *page) = (Instant::now(), String::new());
            let _a_string_takes_everything =
                prometheus_client::encoding::text::encode(page, &registry);
        }
        respond(StatusCode::OK, METRICS, page.clone())
    });
    server.map_err(Failure::Thread)
}
