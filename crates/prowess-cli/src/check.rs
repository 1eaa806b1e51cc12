//! `prowess check`.

use std::path::PathBuf;

use prowess::{AbilityId, AttributeId, CurveId, EffectId, Registry, Tag};
use serde_json::{Map, Value};

use crate::Status;
use crate::console::Console;
use crate::content::builder_for;
use crate::watch::WatchArgs;

#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    /// Files, folders and embedded content such as shooter:stock, which are loaded together
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Exit with status 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    watch: WatchArgs,
}

pub(crate) fn check(args: &CheckArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    args.watch.repeat(&args.paths, console, |console| check_once(args, registry, console))
}

fn check_once(args: &CheckArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let (content, scenarios) =
        match builder_for(&args.paths, registry).lint().build_with_scenarios() {
            Ok(loaded) => loaded,
            Err(error) => {
                console.diagnose(error.diagnostics());
                return Status::BadInput;
            }
        };
    console.diagnose(content.warnings());
    let counts = [
        ("tags", content.all::<Tag>().count()),
        ("curves", content.all::<CurveId>().count()),
        ("attributes", content.all::<AttributeId>().count()),
        ("effects", content.all::<EffectId>().count()),
        ("abilities", content.all::<AbilityId>().count()),
        ("scenarios", scenarios.len()),
    ];
    let summary = counts.map(|(kind, count)| format!("{kind} {count}")).join(", ");
    let is_denied = args.deny_warnings && !content.warnings().is_empty();
    let verdict = if is_denied { "failed on warnings" } else { "ok" };
    console.text(format_args!("{verdict}: {summary}"));
    let counts = counts.map(|(kind, count)| (kind.to_owned(), Value::from(count)));
    console.field("counts", Map::from_iter(counts));
    if is_denied { Status::Failed } else { Status::Success }
}
