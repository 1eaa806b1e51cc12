//! `prowess completions`.

use clap_complete::Shell;

use crate::Status;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct CompletionsArgs {
    /// The shell to write the script for
    shell: Shell,
}

pub(crate) fn print(
    args: &CompletionsArgs,
    mut clap_command: clap::Command,
    console: &mut Console<'_>,
) -> Status {
    let (name, mut script) = (clap_command.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut clap_command, name, &mut script);
    let script = String::from_utf8_lossy(&script);
    console.document(script.trim_end());
    console.field("script", script);
    Status::Success
}
