//! `prowess list`.

use std::path::PathBuf;

use prowess::{
    AbilityId, AttributeId, Content, CurveId, EffectId, Named, Printable, Registry, Tag,
};

use crate::Status;
use crate::console::Console;
use crate::content::builder_for;

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    /// What to list
    kind: Kind,
    /// Files, folders and embedded content such as shooter:stock, which are loaded together
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Tags,
    Curves,
    Attributes,
    Effects,
    Abilities,
}

fn names<T: Named>(content: &Content) -> Vec<&str> {
    content.all::<T>().map(|(_, name)| name).collect()
}

pub(crate) fn list(args: &ListArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let content = match builder_for(&args.paths, registry).build() {
        Ok(content) => content,
        Err(error) => {
            console.diagnose(error.diagnostics());
            return Status::BadInput;
        }
    };
    console.diagnose(content.warnings());
    let mut names = match args.kind {
        Kind::Tags => names::<Tag>(&content),
        Kind::Curves => names::<CurveId>(&content),
        Kind::Attributes => names::<AttributeId>(&content),
        Kind::Effects => names::<EffectId>(&content),
        Kind::Abilities => names::<AbilityId>(&content),
    };
    names.sort_unstable();
    names.iter().for_each(|name| console.text(Printable(name)));
    console.field("names", names);
    Status::Success
}
