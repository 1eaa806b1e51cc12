//! Noticing Ctrl-C and SIGTERM.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{SigId, flag, low_level};

/// A handler cannot be taken off again, so this makes it end the process once nothing listens.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// While it lives, these signals do not end the process.
pub(super) struct StopRequest {
    is_made: Arc<AtomicBool>,
    actions: Vec<SigId>,
}

impl StopRequest {
    pub(super) fn listen() -> io::Result<Self> {
        IS_FATAL.store(false, Ordering::SeqCst);
        let mut request = Self { is_made: Arc::default(), actions: Vec::new() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, IS_FATAL.clone())?;
            request.actions.push(flag::register(signal, request.is_made.clone())?);
        }
        Ok(request)
    }

    pub(super) fn is_made(&self) -> bool {
        self.is_made.load(Ordering::SeqCst)
    }
}

impl Drop for StopRequest {
    fn drop(&mut self) {
        IS_FATAL.store(true, Ordering::SeqCst);
        self.actions.drain(..).for_each(|action| _ = low_level::unregister(action));
    }
}
