//! Noticing Ctrl-C, SIGTERM and a terminal that hangs up.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag, low_level};

/// A signal handler cannot be uninstalled, so this flag makes it end the process once no
/// `StopRequest` exists.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// While it lives, these signals do not end the process.
pub(crate) struct StopRequest {
    is_requested: Arc<AtomicBool>,
    actions: Vec<SigId>,
}

impl StopRequest {
    pub(crate) fn listen() -> io::Result<Self> {
        IS_FATAL.store(false, Ordering::SeqCst);
        let mut request = Self { is_requested: Arc::default(), actions: Vec::new() };
        for signal in [SIGINT, SIGTERM].into_iter().chain(sighup()) {
            flag::register_conditional_default(signal, IS_FATAL.clone())?;
            request.actions.push(flag::register(signal, request.is_requested.clone())?);
        }
        Ok(request)
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::SeqCst)
    }

    /// Runs `work`, which may block for long. If it is still running after a signal, it is
    /// abandoned.
    pub(super) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Option<T>> {
        let (sender, result) = mpsc::channel();
        std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
        loop {
            match result.recv_timeout(Duration::from_millis(250)) {
                Ok(value) => return Ok(Some(value)),
                Err(RecvTimeoutError::Timeout) if self.is_requested() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }
}

/// SIGHUP, unless the process was started with it ignored, as by `nohup`.
#[cfg(target_os = "linux")]
fn sighup() -> Option<i32> {
    use signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(ignored.trim(), 16).ok()?;
    (ignored & 1 << (SIGHUP - 1) == 0).then_some(SIGHUP)
}

/// Only unsafe code could tell whether `nohup` started the process, so SIGHUP is left as it is.
#[cfg(not(target_os = "linux"))]
fn sighup() -> Option<i32> {
    None
}

impl Drop for StopRequest {
    fn drop(&mut self) {
        IS_FATAL.store(true, Ordering::SeqCst);
        self.actions.drain(..).for_each(|action| _ = low_level::unregister(action));
    }
}
