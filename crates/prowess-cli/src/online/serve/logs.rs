//! Sends `tracing`'s lines to the console through a queue, so that a tick never blocks on it.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use tracing::Dispatch;
use tracing::level_filters::LevelFilter;

use crate::console::Console;
use crate::online::Failure;

#[derive(clap::Args)]
pub(super) struct LogArgs {
    /// The least that a line must matter to be logged
    #[arg(long, value_name = "LEVEL", value_enum, ignore_case = true, default_value = "info")]
    log_level: Level,
    /// How lines are written to standard error
    #[arg(long, value_name = "FORMAT", value_enum, ignore_case = true, default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Off,
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogArgs {
    const MAX_QUEUED_LINES: usize = 4096;
    /// What a main thread usually has, which the limits on nesting assume.
    const STACK_BYTES: usize = 8 << 20;

    /// Runs `work` on another thread, while this one prints what it logs.
    pub(super) fn relay<T: Send>(
        &self,
        console: &mut Console<'_>,
        dropped: &Counter,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, Failure> {
        let (lines, waiting) = mpsc::sync_channel(Self::MAX_QUEUED_LINES);
        let dispatch = self.subscriber(Queue { lines, dropped: dropped.clone() });
        thread::scope(|scope| {
            let worker = thread::Builder::new().name("tick".into()).stack_size(Self::STACK_BYTES);
            let worker = worker
                .spawn_scoped(scope, || tracing::dispatcher::with_default(&dispatch, work))
                .map_err(Failure::Thread)?;
            let mut print = |line: String| console.log(line.trim_end());
            while !worker.is_finished() {
                waiting.recv_timeout(Duration::from_millis(50)).into_iter().for_each(&mut print);
            }
            waiting.try_iter().for_each(print);
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn subscriber(&self, queue: Queue) -> Dispatch {
        let level = match self.log_level {
            Level::Off => LevelFilter::OFF,
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
            Level::Debug => LevelFilter::DEBUG,
            Level::Trace => LevelFilter::TRACE,
        };
        let builder = tracing_subscriber::fmt().with_max_level(level).with_target(false);
        let builder = builder.with_ansi(false).with_writer(Arc::new(queue));
        match self.log_format {
            Format::Text => builder.finish().into(),
            Format::Json => builder.json().flatten_event(true).finish().into(),
        }
    }
}

/// Takes one line in each write, and drops it if too many are waiting.
struct Queue {
    lines: SyncSender<String>,
    dropped: Counter,
}

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.lines.try_send(String::from_utf8_lossy(line).into_owned()).is_err() {
            self.dropped.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
