//! An HTTP server on threads of its own, for the inspector and for metrics.
//!
//! Whatever its peers do, it holds a bounded number of sockets, bytes and threads, and none of them
//! can keep another from being answered.

use std::collections::VecDeque;
use std::error::Error;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
pub use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::{Semaphore, oneshot};
use tokio::task;

const MAX_CONNECTIONS: usize = 64;
const MAX_HANDLERS: usize = 8;
/// Of a request's head, and of its body.
const MAX_REQUEST_BYTES: usize = 8 * 1024;
const HEAD_TIMEOUT: Duration = Duration::from_secs(5);
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(30);
/// After a failure to accept, as when the process has no files left.
const ACCEPT_PAUSE: Duration = Duration::from_millis(25);

/// With all of its body.
pub type Request = hyper::Request<Bytes>;
/// Likewise.
pub type Response = hyper::Response<String>;

/// A response whose body is of the media type `kind`.
pub fn respond(status: StatusCode, kind: &'static str, body: impl Into<String>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

/// A response in plain text.
pub fn text(status: StatusCode, body: impl Into<String>) -> Response {
    respond(status, "text/plain; charset=utf-8", body)
}

/// It listens until it is dropped.
#[derive(Debug)]
pub struct HttpServer {
    address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Handler {
    answer: Box<dyn Fn(Request) -> Response + Send + Sync>,
    turns: Arc<Semaphore>,
}

impl HttpServer {
    /// `answer` may block. `name` is that of the threads.
    pub fn start(
        name: &str,
        listener: TcpListener,
        answer: impl Fn(Request) -> Response + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let handler =
            Handler { answer: Box::new(answer), turns: Semaphore::new(MAX_HANDLERS).into() };
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().thread_name(name).build()?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(accept(listener, Arc::new(handler)));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            let _sender_is_dropped = runtime.block_on(stopped);
            // Whoever stops it must not wait for an answer that is being worked out.
            runtime.shutdown_background();
        })?;
        Ok(Self { address, running: Some((stop, thread)) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: tokio::net::TcpListener, handler: Arc<Handler>) {
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
    builder.max_header_size(MAX_REQUEST_BYTES).keep_alive(false).half_close(true);
    let mut connections = VecDeque::<task::JoinHandle<_>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        // The oldest is dropped, so that idle sockets cannot keep a real request out.
        if connections.len() == MAX_CONNECTIONS {
            connections.pop_front().inspect(|oldest| oldest.abort());
        }
        let handler = handler.clone();
        let service = service_fn(move |request| handler.clone().handle(request));
        let connection = builder.serve_connection(TokioIo::new(stream), service);
        connections.push_back(task::spawn(tokio::time::timeout(CONNECTION_TIMEOUT, connection)));
        task::yield_now().await;
    }
}

impl Handler {
    async fn handle(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
    ) -> Result<Response, Box<dyn Error + Send + Sync>> {
        let (head, body) = request.into_parts();
        let Ok(body) = Limited::new(body, MAX_REQUEST_BYTES).collect().await else {
            return Ok(text(StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.\n"));
        };
        // Requests wait here, where they are dropped with their connections.
        let turn = self.turns.clone().acquire_owned().await?;
        let answer = task::spawn_blocking(move || {
            let _turn = turn;
            (self.answer)(Request::from_parts(head, body.to_bytes()))
        });
        Ok(answer.await?)
    }
}
