//! A stand-in for the Agones sidecar: its gRPC service on a loopback port that the system picks.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use agones::{GameServer, Port, Status};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, UnboundedSender};
use tonic::body::BoxBody;
use tonic::codec::ProstCodec;
use tonic::codegen::tokio_stream::wrappers::{TcpListenerStream, UnboundedReceiverStream};
use tonic::codegen::{BoxFuture, Service, http};
use tonic::server::{Grpc, NamedService};
use tonic::{Request, Response, Streaming};

type Reply<T> = Result<T, tonic::Status>;

#[derive(Default)]
pub struct State {
    /// Each of `Ready`, `Allocate` and `Shutdown` that it took.
    pub calls: Vec<String>,
    pub beats: usize,
    /// So many of the next of those calls fail.
    pub refusals: usize,
    /// Ends the stream of beats at the next one.
    pub hangs_up: bool,
    pub watchers: Vec<UnboundedSender<Reply<GameServer>>>,
    server: GameServer,
}

impl State {
    pub fn enter(&mut self, state: &str) {
        self.server.status.get_or_insert_default().state = state.into();
        self.watchers.retain(|watcher| watcher.send(Ok(self.server.clone())).is_ok());
    }
}

pub struct Sidecar {
    pub port: u16,
    state: Arc<Mutex<State>>,
    _runtime: Runtime,
}

impl Sidecar {
    /// For a server that clients reach at `public`, on a node that goes by a name.
    pub fn start(public: SocketAddr) -> Self {
        let mut status = Status {
            state: "Scheduled".into(),
            address: "node.invalid".into(),
            addresses: vec![Default::default()],
            ports: vec![Port { name: "game".into(), port: public.port().into() }],
            ..Status::default()
        };
        status.addresses[0].r#type = "ExternalIP".into();
        status.addresses[0].address = public.ip().to_string();
        let server = GameServer { status: Some(status), ..GameServer::default() };
        let state = Arc::new(Mutex::new(State { server, ..State::default() }));

        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        let router = tonic::transport::Server::builder().add_service(Sdk(state.clone()));
        runtime.spawn(router.serve_with_incoming(TcpListenerStream::new(listener)));
        Self { port, state, _runtime: runtime }
    }

    pub fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

#[derive(Clone)]
struct Sdk(Arc<Mutex<State>>);

impl NamedService for Sdk {
    const NAME: &str = "agones.dev.sdk.SDK";
}

impl Sdk {
    /// The service's `Empty` is encoded as `()` is.
    async fn answer(self, request: http::Request<BoxBody>) -> http::Response<BoxBody> {
        let method = request.uri().path().rsplit('/').next().unwrap().to_owned();
        let state = || self.0.lock().unwrap();
        match method.as_str() {
            "GetGameServer" => {
                let get =
                    Call(|_: Request<()>| async { Ok(Response::new(state().server.clone())) });
                Grpc::new(ProstCodec::default()).unary(get, request).await
            }
            "WatchGameServer" => {
                let watch = Call(|_: Request<()>| async {
                    let (watcher, changes) = mpsc::unbounded_channel();
                    state().watchers.push(watcher);
                    Ok(Response::new(UnboundedReceiverStream::new(changes)))
                });
                Grpc::new(ProstCodec::default()).server_streaming(watch, request).await
            }
            "Health" => {
                let health = Call(|beats: Request<Streaming<()>>| async {
                    let mut beats = beats.into_inner();
                    while beats.message().await?.is_some() {
                        if std::mem::take(&mut state().hangs_up) {
                            return Err(tonic::Status::unavailable("hanging up"));
                        }
                        state().beats += 1;
                    }
                    Ok(Response::new(()))
                });
                Grpc::new(ProstCodec::default()).client_streaming(health, request).await
            }
            "Ready" | "Allocate" | "Shutdown" => {
                let change = Call(|_: Request<()>| async {
                    let mut state = state();
                    if let Some(fewer) = state.refusals.checked_sub(1) {
                        state.refusals = fewer;
                        return Err(tonic::Status::unavailable("not now"));
                    }
                    state.calls.push(method.clone());
                    state.enter(if method == "Allocate" { "Allocated" } else { &method });
                    Ok(Response::new(()))
                });
                Grpc::new(ProstCodec::default()).unary(change, request).await
            }
            _ => tonic::Status::unimplemented(method).into_http(),
        }
    }
}

impl Service<http::Request<BoxBody>> for Sdk {
    type Response = http::Response<BoxBody>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<BoxBody>) -> Self::Future {
        let answer = self.clone().answer(request);
        Box::pin(async { Ok(answer.await) })
    }
}

/// A closure as a method's handler.
struct Call<F>(F);

impl<F: FnMut(In) -> Work, In, Work: Future<Output = Reply<Out>>, Out> Service<In> for Call<F> {
    type Response = Out;
    type Error = tonic::Status;
    type Future = Work;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Reply<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: In) -> Work {
        self.0(request)
    }
}
