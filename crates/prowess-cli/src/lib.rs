//! The `prowess` command, as a library.
//!
//! Content that uses a game's own steps, executions or costs loads only where those are
//! registered, so a game builds its own copy of the command, with every subcommand in it.
//!
//! # A game's own command
//!
//! ```
//! use prowess::{AttributeId, Error, Flow, Op, Registry, Step, StepContext};
//! use prowess_cli::{Cli, Status};
//!
//! struct Double(AttributeId);
//!
//! impl Step for Double {
//!     type State = ();
//!
//!     fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
//!         context.owner_mut().modify(self.0, Op::Multiply, 2.0)?;
//!         Ok(Flow::Next)
//!     }
//! }
//!
//! let mut registry = Registry::new();
//! registry.step("rogue.double", |keys| keys.required("attribute").map(Double));
//! let cli = Cli::new().with_name("rogue").with_registry(registry);
//!
//! // A binary's `main` returns `cli.main()`. A test gives the arguments, and keeps the output.
//! const SCENARIO: &str = r#"
//! attribute_sets.Vitals.Power = 4
//! abilities.Rage.steps = [{ do = "rogue.double", attribute = "Power" }]
//!
//! [scenario]
//! actors.rogue = { attribute_sets = ["Vitals"], abilities = ["Rage"] }
//! timeline = [
//!   { at = 0, do = "activate", actor = "rogue", ability = "Rage" },
//!   { at = 0, do = "expect", actor = "rogue", attribute = "Power", equals = 8 },
//! ]
//! "#;
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("rage.toml");
//! std::fs::write(&file, SCENARIO)?;
//!
//! let (mut out, mut err) = (Vec::new(), Vec::new());
//! let status = cli.run(["rogue".into(), "run".into(), file], &mut out, &mut err);
//! assert_eq!(status, Status::Success);
//! assert!(String::from_utf8(out)?.contains("Power 4 -> 8"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/tools.md` and `docs/scenarios.md` in the repository describe the subcommands.
//!
//! # Troubleshooting
//!
//! | Symptom | Cause |
//! |---|---|
//! | The game's step is unknown | That is the stock `prowess`. Run the game's copy. |
//! | `--version` is not the game's | Give [`Cli::with_version`] the game's `env!("CARGO_PKG_VERSION")`. |
//! | A `shooter.*` name is registered twice | The kit's rules are there already. Give a changed kit to [`Cli::with_shooter`]. |
//! | `match` plays the stock content | Pass `--content`, or set [`Cli::with_content`]. |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

mod args;
mod bot_match;
mod check;
mod completions;
mod console;
mod content;
mod diagnostics;
mod explain;
mod export;
mod html_report;
mod import;
mod inspect;
mod list;
mod lsp;
mod new;
mod online;
mod output;
mod refs;
mod rename;
mod replay;
mod run;
mod schema;
mod setup;
mod sim;
mod watch;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use prowess::{Printable, Registry};
use prowess_shooter::Shooter;

use args::{Args, Command};
use console::Console;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tools.md")]
struct ToolsPage;

/// How a command went, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[must_use]
#[non_exhaustive]
pub enum Status {
    /// All is well.
    Success,
    /// An expectation, a connection or a replay failed.
    Failed,
    /// The content or the arguments are wrong.
    BadInput,
}

impl Status {
    /// The exit status: 0, 1 or 2.
    pub fn code(self) -> u8 {
        self as u8
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.code().into()
    }
}

/// The command, with the rules that content may use.
#[derive(Clone, Default)]
#[must_use]
pub struct Cli {
    shooter: Shooter,
    game_rules: Registry,
    name: Option<&'static str>,
    version: Option<&'static str>,
    content: Option<&'static str>,
}

impl Cli {
    /// With only the built-in rules and the shooter kit's.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets content use the rules in `registry`, which must not repeat the shooter kit's, but for
    /// experiences and rewinding. Each call adds to the earlier ones.
    pub fn with_registry(mut self, registry: Registry) -> Self {
        self.game_rules.merge(&registry);
        self
    }

    /// Replaces the shooter kit by one with a game's own scenery or item fragments.
    pub fn with_shooter(self, shooter: Shooter) -> Self {
        Self { shooter, ..self }
    }

    /// Replaces `prowess` in help, shell completions and new projects. Give the binary's name.
    pub fn with_name(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Replaces what `--version` prints.
    pub fn with_version(self, version: &'static str) -> Self {
        Self { version: Some(version), ..self }
    }

    /// What matches play when there is no `--content`, in place of the shooter's stock content: a
    /// folder, or [embedded files](Registry::files) such as `game:stock`.
    pub fn with_content(self, content: &'static str) -> Self {
        Self { content: Some(content), ..self }
    }

    /// Runs with this process's arguments and standard streams.
    pub fn main(&self) -> ExitCode {
        let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let colour = io::stderr().is_terminal() && !is_declined;
        let (mut out, mut err) = (io::BufWriter::new(io::stdout()), io::stderr());
        let mut console = Console::new(&mut out, &mut err, colour);
        console.set_on_terminal(io::stderr().is_terminal());
        self.dispatch(std::env::args_os().collect(), console).into()
    }

    /// Runs with `args`, of which the first is the program's name. Results go to `out`, and
    /// diagnostics to `err`.
    pub fn run(
        &self,
        args: impl IntoIterator<Item = impl Into<OsString>>,
        out: &mut dyn Write,
        err: &mut dyn Write,
    ) -> Status {
        self.dispatch(args.into_iter().map(Into::into).collect(), Console::new(out, err, false))
    }

    fn name(&self) -> &'static str {
        self.name.unwrap_or("prowess")
    }

    fn clap_command(&self) -> clap::Command {
        let mut clap_command = Args::command().name(self.name()).bin_name(self.name());
        if let Some(version) = self.version {
            clap_command = clap_command.version(version);
        }
        let Some(content) = self.content else { return clap_command };
        let prefill = |arg: clap::Arg| match arg.get_long() {
            Some("content") => arg.default_value(content),
            _ => arg,
        };
        // A recording names its own content.
        clap_command.mut_subcommands(|command| match command.get_name() {
            "replay" | "inspect" => command,
            _ => command.mut_args(prefill),
        })
    }

    /// `clap` quotes arguments in its errors, line breaks and all.
    fn with_printable_args(&self, error: clap::Error, args: &[OsString]) -> clap::Error {
        let escape = |arg: &OsString| OsString::from(Printable(arg.display()).to_string());
        let escaped = Vec::from_iter(args.iter().map(escape));
        let again =
            (escaped != args).then(|| self.clap_command().try_get_matches_from(escaped).err());
        again.flatten().unwrap_or(error)
    }

    fn dispatch(&self, args: Vec<OsString>, mut console: Console<'_>) -> Status {
        let matches = self.clap_command().try_get_matches_from(&args);
        let status = match matches.and_then(|matches| Args::from_arg_matches(&matches)) {
            Ok(Args { json, command }) => {
                console.set_json(json);
                let mut registry = self.shooter.registry();
                registry.merge(&self.game_rules);
                match command {
                    Command::Check(args) => check::check(&args, &registry, &mut console),
                    Command::Completions(args) => {
                        completions::print(&args, self.clap_command(), &mut console)
                    }
                    Command::Import(args) => import::import(&args, &registry, &mut console),
                    Command::Export(args) => export::export(&args, &registry, &mut console),
                    Command::New(args) => new::new(&args, self.name(), &registry, &mut console),
                    Command::Schema(args) => schema::schema(&args, &registry, &mut console),
                    Command::Explain(args) => explain::explain(&args, &registry, &mut console),
                    Command::Inspect(args) => inspect::inspect(&args, &registry, &mut console),
                    Command::List(args) => list::list(&args, &registry, &mut console),
                    Command::Lsp(args) => lsp::lsp(&args, &registry, &mut console),
                    Command::Refs(args) => refs::refs(&args, &registry, &mut console),
                    Command::Rename(args) => rename::rename(&args, &registry, &mut console),
                    Command::Match(args) => bot_match::play(&args, &registry, &mut console),
                    Command::Serve(args) => online::serve(&args, &registry, &mut console),
                    Command::Token(args) => online::token(&args, &mut console),
                    Command::Bot(args) => online::bot(&args, &registry, &mut console),
                    Command::Replay(args) => replay::replay(&args, &registry, &mut console),
                    Command::Run(args) => run::run(&args, &registry, &mut console),
                    Command::Sim(args) => sim::sim(&args, &registry, &mut console),
                }
            }
            Err(error) if error.use_stderr() => {
                console.set_json(args.iter().any(|arg| arg == "--json"));
                console.usage_error(&self.with_printable_args(error, &args).to_string());
                Status::BadInput
            }
            Err(help) => {
                console.document(help.to_string().trim_end());
                Status::Success
            }
        };
        console.finish(status)
    }
}

impl std::fmt::Debug for Cli {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cli")
            .field("name", &self.name)
            .field("version", &self.version)
            .field("content", &self.content)
            .finish_non_exhaustive()
    }
}
