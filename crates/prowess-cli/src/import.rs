//! `prowess import`.

use std::path::PathBuf;

use prowess::{Interpolation, Registry};

use crate::console::Console;
use crate::{Status, output};

#[derive(clap::Args)]
pub(crate) struct ImportArgs {
    /// Tag .ini files, and tag, curve and attribute tables, or folders of them. TOML files among
    /// them are not copied, but may declare the tags that redirects lead to
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the TOML to this new file instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How the curves run between their keys, which Unreal's tables do not say
    #[arg(long, value_name = "KIND")]
    interpolation: Option<InterpolationArg>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum InterpolationArg {
    Linear,
    Constant,
    Cubic,
}

pub(crate) fn import(args: &ImportArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let interpolation = args.interpolation.map(|kind| match kind {
        InterpolationArg::Linear => Interpolation::Linear,
        InterpolationArg::Constant => Interpolation::Constant,
        InterpolationArg::Cubic => Interpolation::Cubic,
    });
    let (toml, warnings) =
        match crate::content::builder_for(&args.paths, registry).import(interpolation) {
            Ok(imported) => imported,
            Err(error) => {
                console.diagnose(error.diagnostics());
                return Status::BadInput;
            }
        };
    console.diagnose(&warnings);
    let Some(path) = &args.out else {
        console.document(toml.trim_end());
        console.field("toml", toml);
        return Status::Success;
    };
    console.wrote("file", path, output::create(&[(path.clone(), toml)]))
}
