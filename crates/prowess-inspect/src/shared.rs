//! What the game's thread and the page's threads share.
//!
//! The game only ever tries the lock, and comes back on its next call if it is taken.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use prowess::ActorId;

use crate::control::{Order, Status};
use crate::recording::History;

pub(crate) struct Board {
    pub(crate) history: History,
    pub(crate) status: Status,
    /// Each has a thread of the page's waiting for it, so there are few.
    pub(crate) orders: Vec<Order>,
    /// It changes whenever the history or the status does.
    pub(crate) revision: u64,
}

pub(crate) struct Shared {
    board: Mutex<Board>,
    focus: AtomicU64,
}

/// A panic on one thread leaves nothing that another cannot read.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub(crate) fn new(history: History) -> Self {
        let board = Board { history, status: Status::default(), orders: Vec::new(), revision: 0 };
        Self { board: Mutex::new(board), focus: AtomicU64::new(0) }
    }

    /// For the page's threads, which hold it only to copy.
    pub(crate) fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    pub(crate) fn try_board(&self) -> Option<MutexGuard<'_, Board>> {
        match self.board.try_lock() {
            Ok(board) => Some(board),
            Err(TryLockError::Poisoned(error)) => Some(error.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// The actor that the page shows.
    pub(crate) fn focus(&self) -> Option<ActorId> {
        ActorId::from_bits(self.focus.load(Ordering::Relaxed))
    }

    pub(crate) fn set_focus(&self, actor: ActorId) {
        self.focus.store(actor.to_bits(), Ordering::Relaxed);
    }
}
