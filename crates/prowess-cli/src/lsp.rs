//! `prowess lsp`.

use std::path::PathBuf;

use prowess::Registry;

use crate::Status;
use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct LspArgs {
    /// Files, folders and embedded content, which are loaded together. The default is the editor's folder
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Some editors pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn lsp(args: &LspArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let Err(error) = prowess_lsp::serve_stdio(&args.paths, registry) else {
        return Status::Success;
    };
    console.error(error);
    Status::Failed
}
