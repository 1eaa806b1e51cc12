//! The Agones SDK, on a thread of its own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use agones::{Sdk, Status};
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc::Sender;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tracing::instrument::WithSubscriber;
use tracing::{info, warn};

use super::fleet::{Fleet, FleetError};
use crate::online::signals::StopRequest;

const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// As long as the SDK itself waits for the sidecar to start.
const START_TIMEOUT: Duration = Duration::from_secs(30);
/// Well within the time that Kubernetes gives a process after SIGTERM.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Sidecar {
    sdk: Sdk,
    public_addresses: Vec<SocketAddr>,
    health: Option<Sender<()>>,
    last_heartbeat: Option<Instant>,
    is_allocated: Arc<AtomicBool>,
    tasks: Vec<JoinHandle<()>>,
    runtime: Runtime,
}

impl Sidecar {
    /// Waits for the sidecar, and for the host port that Agones gives this server.
    pub(super) fn connect(port: Option<u16>) -> Result<Self, FleetError> {
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| FleetError::Sidecar("answer", error.to_string()))?;
        let sdk = runtime.block_on(Sdk::new_with_host(Some("http://127.0.0.1".into()), port, None));
        let sdk = sdk.map_err(|error| FleetError::Sidecar("answer", explain(&error)))?;
        let status = wait(&runtime, "give an address", START_TIMEOUT, placement(sdk.clone()))?;
        Ok(Self {
            sdk,
            public_addresses: public_addresses(&status),
            health: None,
            last_heartbeat: None,
            is_allocated: Arc::default(),
            tasks: Vec::new(),
            runtime,
        })
    }

    fn spawn(&mut self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.push(self.runtime.spawn(task.with_current_subscriber()));
    }
}

impl Fleet for Sidecar {
    fn public_addresses(&self) -> &[SocketAddr] {
        &self.public_addresses
    }

    fn ready(&mut self, stop: &StopRequest) -> Result<(), FleetError> {
        let mut call = std::pin::pin!(report(self.sdk.clone(), Report::Ready));
        let until_stopped = async {
            while !stop.is_requested() && timeout(RETRY_INTERVAL, &mut call).await.is_err() {}
        };
        wait(&self.runtime, "take Ready", START_TIMEOUT, until_stopped)?;
        if stop.is_requested() {
            return Ok(());
        }
        info!(public_addresses = ?self.public_addresses, "ready");
        self.spawn(await_allocation(self.sdk.clone(), self.is_allocated.clone()));
        Ok(())
    }

    fn heartbeat(&mut self) {
        if self.last_heartbeat.is_some_and(|last| last.elapsed() < HEALTH_INTERVAL) {
            return;
        }
        self.last_heartbeat = Some(Instant::now());
        let _in_runtime = self.runtime.enter();
        // The SDK does not reopen a stream that has broken.
        self.health.take_if(|stream| stream.is_closed());
        let _full_if_unread =
            self.health.get_or_insert_with(|| self.sdk.health_check()).try_send(());
    }

    fn is_allocated(&self) -> bool {
        self.is_allocated.load(Ordering::Relaxed)
    }

    /// Agones may remove a server that is only Ready, whoever is playing on it.
    fn allocate(&mut self) {
        if !self.is_allocated.swap(true, Ordering::Relaxed) {
            info!(by = "client", "allocated");
            self.spawn(report(self.sdk.clone(), Report::Allocated));
        }
    }

    fn shut_down(&mut self) -> Result<(), FleetError> {
        self.tasks.iter().for_each(JoinHandle::abort);
        let call = report(self.sdk.clone(), Report::Shutdown);
        wait(&self.runtime, "take Shutdown", SHUTDOWN_TIMEOUT, call)
    }
}

#[derive(Clone, Copy, Debug)]
enum Report {
    Ready,
    Allocated,
    Shutdown,
}

/// Reports `state`, and retries until the sidecar accepts it.
async fn report(mut sdk: Sdk, state: Report) {
    loop {
        let result = match state {
            Report::Ready => sdk.ready().await,
            Report::Allocated => sdk.allocate().await,
            Report::Shutdown => sdk.shutdown().await,
        };
        let Err(error) = result else { return };
        warn!(call = ?state, error = explain(&error), "sidecar");
        sleep(RETRY_INTERVAL).await;
    }
}

/// The status, once the pod has a node.
async fn placement(mut sdk: Sdk) -> Status {
    loop {
        let status = sdk.get_gameserver().await.ok().and_then(|server| server.status);
        if let Some(status) = status.filter(|it| !it.address.is_empty() && !it.ports.is_empty()) {
            return status;
        }
        sleep(RETRY_INTERVAL).await;
    }
}

/// Each of the node's IP addresses, with the first host port. A token may name whichever of them
/// its issuer took from the allocation.
fn public_addresses(status: &Status) -> Vec<SocketAddr> {
    let port = status.ports.first().and_then(|port| u16::try_from(port.port).ok());
    let of_node = status.addresses.iter().filter(|address| address.r#type != "PodIP");
    let names = of_node.map(|address| &address.address).chain([&status.address]);
    let mut addresses =
        Vec::from_iter(names.filter_map(|name| Some(SocketAddr::new(name.parse().ok()?, port?))));
    addresses.sort_unstable();
    addresses.dedup();
    addresses
}

async fn await_allocation(mut sdk: Sdk, is_allocated: Arc<AtomicBool>) {
    while let Err(error) = watch_until_allocated(&mut sdk).await {
        warn!(call = "Watch", error = explain(&error), "sidecar");
        sleep(RETRY_INTERVAL).await;
    }
    if !is_allocated.swap(true, Ordering::Relaxed) {
        info!(by = "agones", "allocated");
    }
}

async fn watch_until_allocated(sdk: &mut Sdk) -> agones::errors::Result<()> {
    let mut changes = sdk.watch_gameserver().await?;
    // It may have been allocated before the stream opened.
    let mut server = sdk.get_gameserver().await?;
    while server.status.is_none_or(|status| status.state != "Allocated") {
        let next = changes.message().await?;
        server = next.ok_or_else(|| tonic::Status::unavailable("the stream ended"))?;
    }
    Ok(())
}

fn wait<T>(
    runtime: &Runtime,
    what: &'static str,
    limit: Duration,
    call: impl Future<Output = T>,
) -> Result<T, FleetError> {
    let result = runtime.block_on(async { timeout(limit, call).await });
    result.map_err(|_| FleetError::Sidecar(what, format!("gave up after {limit:?}")))
}

/// The SDK's own text for a call that failed leaves out why.
fn explain(error: &agones::errors::Error) -> String {
    match error {
        agones::errors::Error::Rpc(status) => format!("{:?}: {}", status.code(), status.message()),
        _ => error.to_string(),
    }
}
