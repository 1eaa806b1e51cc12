//! `prowess rename`.

use prowess::Registry;
use serde_json::json;

use crate::Status;
use crate::console::Console;
use crate::diagnostics::place_to_json;
use crate::refs::ScopeArgs;

#[derive(clap::Args)]
pub(crate) struct RenameArgs {
    /// A tag, or the name of a definition, constant, formula or routine
    old: String,
    /// What to call it
    new: String,
    #[command(flatten)]
    scope: ScopeArgs,
    /// Check the rename and list the files, but write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn rename(args: &RenameArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    try_rename(args, registry, console).map_or(Status::BadInput, |()| Status::Success)
}

fn try_rename(args: &RenameArgs, registry: &Registry, console: &mut Console<'_>) -> Option<()> {
    let RenameArgs { old, new, scope, dry_run } = args;
    let (project, analysis, symbol) = scope.find(old, registry, console)?;
    let refuse = |error| console.error(format_args!("`{old}` is not renamed: {error}"));
    let rename = project.rename(&analysis, symbol, new).map_err(refuse).ok()?;
    if !dry_run {
        rename.write().map_err(|error| console.error(error)).ok()?;
    }
    let mut files = Vec::new();
    for (file, edits) in rename.files() {
        console.text(format_args!("{file}: {edits} {}", if edits == 1 { "edit" } else { "edits" }));
        files.push(json!({ "file": file, "edits": edits }));
    }
    let verb = if *dry_run { "would rename" } else { "renamed" };
    console.text(format_args!("{verb} the {} `{old}` to `{new}`", analysis.noun(symbol)));
    rename.note().into_iter().for_each(|note| console.text(note));
    console.field("files", files);
    let cells = rename.redirected_cells().iter().map(|cell| place_to_json(Some(cell)));
    console.field("redirected_cells", Vec::from_iter(cells));
    Some(())
}
