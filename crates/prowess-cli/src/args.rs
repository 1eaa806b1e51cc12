//! The command's arguments.

use clap::{Parser, Subcommand};

use crate::bot_match::MatchArgs;
use crate::check::CheckArgs;
use crate::completions::CompletionsArgs;
use crate::explain::ExplainArgs;
use crate::export::ExportArgs;
use crate::import::ImportArgs;
use crate::inspect::InspectArgs;
use crate::list::ListArgs;
use crate::lsp::LspArgs;
use crate::new::NewArgs;
use crate::online::{BotArgs, ServeArgs, TokenArgs};
use crate::refs::RefsArgs;
use crate::rename::RenameArgs;
use crate::replay::ReplayArgs;
use crate::run::RunArgs;
use crate::schema::SchemaArgs;
use crate::sim::SimArgs;

/// Checks gameplay content, runs scenarios, and plays and serves shooter matches.
#[derive(Parser)]
#[command(name = "prowess", version)]
#[command(after_help = "Exit status: 0 fine, 1 an expectation failed, 2 bad input or usage.")]
pub(crate) struct Args {
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Start a folder of content, with a passing scenario and completion for editors
    New(NewArgs),
    /// Load content and report every mistake in it
    Check(CheckArgs),
    /// Print the names of one kind of definition, sorted
    List(ListArgs),
    /// Print every place that defines or uses a name
    Refs(RefsArgs),
    /// Rename a tag or definition everywhere, and add the redirect that saves need
    Rename(RenameArgs),
    /// Run scenarios, and print each one's timeline and verdict
    Run(RunArgs),
    /// Play a scenario under many seeds, and measure damage, time to kill, win rate and more
    Sim(SimArgs),
    /// Stop a scenario at some time, and ask why an actor is as it is, or what would happen
    Explain(ExplainArgs),
    /// Open a scenario or a recording in the inspector, a web page that pauses, scrubs and explains
    Inspect(InspectArgs),
    /// Play a match between bots, faster than real time
    Match(MatchArgs),
    /// Run a dedicated server for the shooter, over UDP
    Serve(ServeArgs),
    /// Print a connect token, which lets one client into a server that has a key
    Token(TokenArgs),
    /// Connect bots to a server, each as a client of its own
    Bot(BotArgs),
    /// Play a recorded match again, and check that every tick comes out the same
    Replay(ReplayArgs),
    /// Turn Unreal's tag, curve and attribute files into one TOML file
    Import(ImportArgs),
    /// Write the numbers and text of abilities and effects to a spreadsheet
    Export(ExportArgs),
    /// Print a JSON schema of content files, which gives editors completion
    Schema(SchemaArgs),
    /// Run a language server on standard input and output, for an editor
    Lsp(LspArgs),
    /// Print a script that completes this command in a shell
    Completions(CompletionsArgs),
}
