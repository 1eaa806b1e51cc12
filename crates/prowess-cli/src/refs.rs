//! `prowess refs`.

use std::path::PathBuf;

use prowess::{Location, Registry};
use prowess_lsp::{Analysis, Place, Project, Role, SymbolId};
use serde_json::json;

use crate::Status;
use crate::console::Console;
use crate::diagnostics::place_to_json;

/// How many bytes of a line are shown on each side of a name.
const CONTEXT_BYTES: usize = 120;

#[derive(clap::Args)]
pub(crate) struct RefsArgs {
    /// A tag, or the name of a definition, constant, formula, routine, variable or parameter
    name: String,
    #[command(flatten)]
    scope: ScopeArgs,
}

/// Where a name is looked for.
#[derive(clap::Args)]
pub(crate) struct ScopeArgs {
    /// Files, folders and embedded content such as shooter:stock, which are loaded together
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which is meant, if several kinds have the name: tags, attributes, effects, shooter.items and so on
    #[arg(long)]
    kind: Option<String>,
}

impl ScopeArgs {
    /// Gives nothing if the content has errors, which may hide uses, or lacks the name. It says why.
    pub(crate) fn find(
        &self,
        name: &str,
        registry: &Registry,
        console: &mut Console<'_>,
    ) -> Option<(Project, Analysis, SymbolId)> {
        let project = Project::new(&self.paths, registry);
        let analysis = project.analyse();
        if !analysis.loads() {
            console.diagnose(analysis.diagnostics());
            return None;
        }
        let symbol =
            analysis.find(name, self.kind.as_deref()).map_err(|error| console.error(error)).ok()?;
        console.field("kind", &*analysis.symbol(symbol).kind);
        Some((project, analysis, symbol))
    }
}

pub(crate) fn refs(args: &RefsArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let Some((_, analysis, symbol)) = args.scope.find(&args.name, registry, console) else {
        return Status::BadInput;
    };
    let mut all = Vec::new();
    for Place { location, role, symbol } in analysis.places(symbol) {
        let role = match role {
            Role::Definition => "definition",
            Role::Use => "use",
            Role::RedirectFrom | Role::RedirectTo => "redirect",
        };
        console
            .text(format_args!("{location}: {role}: {}", line_of(&location).unwrap_or_default()));
        let mut place = place_to_json(Some(&location));
        (place["name"], place["role"]) = (json!(analysis.symbol(symbol).name), json!(role));
        all.push(place);
    }
    console.field("references", all);
    Status::Success
}

fn line_of(place: &Location) -> Option<&str> {
    let (text, at) = (place.text.as_deref()?, place.bytes.start);
    let near = text.ceil_char_boundary(at.saturating_sub(CONTEXT_BYTES))
        ..text.floor_char_boundary(at + CONTEXT_BYTES);
    let start =
        text.get(near.start..at)?.rfind('\n').map_or(near.start, |end| near.start + end + 1);
    text[start..near.end].lines().next().map(str::trim)
}
