//! Work on several threads, with its results in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;

/// How many results a thread may be ahead by, which bounds the memory.
const AHEAD: usize = 32;
/// As much as a program's first thread gets, so that deeply nested content runs on any.
const STACK_BYTES: usize = 8 << 20;

/// Gives `take` the result of `work` for each number below `count`, in order, until it breaks.
/// The default is a thread for each core.
pub fn map_in_order<T: Send, B>(
    count: usize,
    threads: Option<NonZeroUsize>,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let threads = threads.or_else(|| thread::available_parallelism().ok());
    let (lanes, work) = (threads.map_or(1, NonZeroUsize::get).min(count), &work);
    thread::scope(|scope| {
        let start = |lane: usize| {
            let (sender, results) = mpsc::sync_channel(AHEAD);
            let run =
                move || (lane..count).step_by(lanes).try_for_each(|at| sender.send(work(at)).ok());
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            (lanes > 1 && builder.spawn_scoped(scope, run).is_ok()).then_some(results)
        };
        let lanes = Vec::from_iter((0..lanes).map(start));
        // A lane that has no thread is worked here.
        let result = |at: usize| match &lanes[at % lanes.len()] {
            Some(results) => results.recv().ok(),
            None => Some(work(at)),
        };
        // A thread that panics ends the results, and the scope passes its panic on.
        (0..count).map_while(result).try_for_each(&mut take)
    })
}
