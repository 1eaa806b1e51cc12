//! Running `prowess`, and reading what it prints.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a broken run waits this long. Every child that plays also stops by itself after it.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const KEY: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

pub fn prowess(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prowess"));
    command.args(args.split_whitespace());
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PROWESS_") {
            command.env_remove(name);
        }
    }
    if (args.starts_with("serve") || args.starts_with("bot")) && !args.contains("--seconds") {
        command.args(["--seconds", &PATIENCE.as_secs().to_string()]);
    }
    command
}

pub fn serve(args: &str) -> Command {
    prowess(&format!("serve --bind 127.0.0.1:0 --tick-rate 20 --log-format json {args}"))
}

#[track_caller]
pub fn assert_fails(command: &mut Command, code: i32, words: &str) {
    let exit = Process::start(command).finish();
    assert_eq!((exit.code, exit.out.as_str()), (Some(code), ""), "{}", exit.err);
    assert_eq!(exit.err.matches("error:").count(), 1, "{}", exit.err);
    assert!(exit.err.contains(words), "{}", exit.err);
}

#[track_caller]
pub fn assert_succeeds(command: &mut Command) -> Exit {
    Process::start(command).succeed()
}

/// Waits for something that gives no notice.
#[track_caller]
pub fn until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "the awaited thing never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[derive(Clone, Copy)]
enum Stream {
    Out,
    Err,
}

/// A running `prowess`, which does not outlive its handle.
pub struct Process {
    pub child: Child,
    output: Receiver<(Stream, String)>,
    lines: [Vec<String>; 2],
    deadline: Instant,
}

pub struct Exit {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

fn forward(pipe: impl Read + Send + 'static, stream: Stream, to: Sender<(Stream, String)>) {
    let mut lines = BufReader::new(pipe).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| to.send((stream, line))));
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::start_with_log(command, Stdio::piped())
    }

    pub fn start_with_log(command: &mut Command, log: Stdio) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        forward(child.stdout.take().unwrap(), Stream::Out, sender.clone());
        if let Some(pipe) = child.stderr.take() {
            forward(pipe, Stream::Err, sender);
        }
        Self { child, output, lines: Default::default(), deadline: Instant::now() + PATIENCE }
    }

    /// Takes in a line, unless the process has ended.
    #[track_caller]
    fn read_more(&mut self) -> bool {
        match self.output.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok((stream, line)) => self.lines[stream as usize].push(line),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("gave up after {:#?}", self.lines),
        }
        true
    }

    /// What `read` makes of the first line that it wants, which may have come already.
    #[track_caller]
    fn find<T>(&mut self, stream: Stream, mut read: impl FnMut(&str) -> Option<T>) -> T {
        let mut seen = 0;
        loop {
            let lines = &self.lines[stream as usize];
            if let Some(found) = lines[seen..].iter().find_map(|line| read(line)) {
                return found;
            }
            seen = lines.len();
            assert!(self.read_more(), "it ended after {:#?}", self.lines);
        }
    }

    /// The word after `start`, in a result.
    #[track_caller]
    pub fn word_after(&mut self, start: &str) -> String {
        self.find(Stream::Out, |line| Some(line.strip_prefix(start)?.split(' ').next()?.into()))
    }

    #[track_caller]
    pub fn address(&mut self) -> String {
        self.word_after("listening on ")
    }

    /// The first line of a JSON log that is of this kind, and is wanted.
    #[track_caller]
    pub fn event_where(&mut self, kind: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.find(Stream::Err, |line| {
            let event: Value = serde_json::from_str(line).ok()?;
            (event["message"] == kind && is_wanted(&event)).then_some(event)
        })
    }

    #[track_caller]
    pub fn event(&mut self, kind: &str) -> Value {
        self.event_where(kind, |_| true)
    }

    #[cfg(unix)]
    #[track_caller]
    pub fn await_diagnostic(&mut self, words: &str) {
        self.find(Stream::Err, |line| line.contains(words).then_some(()));
    }

    pub fn has_logged(&self, kind: &str) -> bool {
        let field = format!(r#""message":"{kind}""#);
        self.lines[Stream::Err as usize].iter().any(|line| line.contains(&field))
    }

    /// The ids of the first clients of a bot process to get a player.
    #[track_caller]
    pub fn clients(&mut self, count: usize) -> Vec<String> {
        let mut ids = Vec::new();
        self.find(Stream::Out, |line| {
            ids.push(line.strip_prefix("client ")?.split_once(" plays as ")?.0.into());
            (ids.len() == count).then_some(())
        });
        ids
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    pub fn finish(&mut self) -> Exit {
        while self.read_more() {}
        let [out, err] = self.lines.each_ref().map(|lines| lines.join("\n"));
        Exit { code: self.child.wait().unwrap().code(), out, err }
    }

    #[track_caller]
    pub fn succeed(&mut self) -> Exit {
        let exit = self.finish();
        assert_eq!(exit.code, Some(0), "{}\n{}", exit.out, exit.err);
        exit
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
