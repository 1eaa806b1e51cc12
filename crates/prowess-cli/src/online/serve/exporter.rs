//! `GET /metrics`, on one thread whose sockets never block.
//!
//! Whatever scrapers do, it holds a bounded number of sockets and bytes, and reads the metrics at
//! most once a poll.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use prometheus_client::registry::Registry;

use crate::online::Failure;

const POLL_INTERVAL: Duration = Duration::from_millis(25);
const MAX_SCRAPERS: usize = 64;
const MAX_REQUEST_BYTES: usize = 8 * 1024;
const SCRAPE_TIMEOUT: Duration = Duration::from_secs(5);

/// It listens until it is dropped.
pub(super) struct Exporter {
    address: SocketAddr,
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Exporter {
    pub(super) fn start(address: SocketAddr, registry: Registry) -> Result<Self, Failure> {
        let bind = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        };
        let (address, listener) = bind().map_err(|cause| Failure::Metrics(address, cause))?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("metrics".into()).spawn(move || {
            let mut scrapers = VecDeque::new();
            while stopped.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                round(&listener, &mut scrapers, &registry);
            }
        });
        Ok(Self { address, stop, thread: Some(thread.map_err(Failure::Thread)?) })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn round(listener: &TcpListener, scrapers: &mut VecDeque<Scraper>, registry: &Registry) {
    for stream in listener.incoming().take(MAX_SCRAPERS).map_while(Result::ok) {
        // The oldest is dropped, so that idle sockets cannot keep a real scraper out.
        if scrapers.len() == MAX_SCRAPERS {
            scrapers.pop_front();
        }
        scrapers.extend(Scraper::new(stream));
    }
    let page = LazyCell::new(|| {
        let mut page = String::new();
        let _a_string_takes_everything =
            prometheus_client::encoding::text::encode(&mut page, registry);
        page
    });
    scrapers.retain_mut(|scraper| {
        let is_unfinished = |error: io::Error| error.kind() == ErrorKind::WouldBlock;
        scraper.since.elapsed() < SCRAPE_TIMEOUT
            && scraper.advance(|| &page).is_err_and(is_unfinished)
    });
}

struct Scraper {
    stream: TcpStream,
    since: Instant,
    request: Vec<u8>,
    /// What is left to write, once the request is whole.
    response: Option<Vec<u8>>,
}

impl Scraper {
    fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        Ok(Self { stream, since: Instant::now(), request: Vec::new(), response: None })
    }

    /// Reads the request and writes the response until the socket would block.
    fn advance<'a>(&mut self, page: impl Fn() -> &'a str) -> io::Result<()> {
        if self.response.is_none() {
            let room = (MAX_REQUEST_BYTES - self.request.len()) as u64;
            let read = (&self.stream).take(room).read_to_end(&mut self.request);
            self.response = respond(&self.request, page);
            if self.response.is_none() {
                return read.map(drop);
            }
        }
        while let Some(rest) = self.response.as_mut().filter(|rest| !rest.is_empty()) {
            match self.stream.write(rest)? {
                0 => break,
                written => drop(rest.drain(..written)),
            }
        }
        Ok(())
    }
}

/// Gives nothing while the request is incomplete.
fn respond<'a>(bytes: &[u8], page: impl Fn() -> &'a str) -> Option<Vec<u8>> {
    const METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let parsed = request.parse(bytes);
    let path = request.path.and_then(|path| path.split('?').next());
    let (status, kind, body) = match (parsed, request.method, path) {
        (Ok(httparse::Status::Partial), ..) => return None,
        (Ok(_), Some("GET"), Some("/metrics")) => ("200 OK", METRICS, page()),
        (Ok(_), ..) => ("404 Not Found", "text/plain", "There is only GET /metrics.\n"),
        (Err(_), ..) => ("400 Bad Request", "text/plain", ""),
    };
    let length = body.len();
    let head = format!("Content-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close");
    Some(format!("HTTP/1.1 {status}\r\n{head}\r\n\r\n{body}").into())
}
