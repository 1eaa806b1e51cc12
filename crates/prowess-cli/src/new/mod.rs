//! `prowess new`.

use std::path::{Path, PathBuf};

use prowess::Registry;

use crate::Status;
use crate::console::Console;
use crate::output::{self, WriteError};

const SCENARIO: &str = "tests/firebolt.toml";
/// Hidden, since a `.json` file among content is read as a table.
const SCHEMA: &str = ".schema.json";
const TEMPLATES: [(&str, &str); 4] = [
    ("attributes.toml", include_str!("template/attributes.toml")),
    ("firebolt.toml", include_str!("template/firebolt.toml")),
    (SCENARIO, include_str!("template/tests/firebolt.toml")),
    (".taplo.toml", include_str!("template/.taplo.toml")),
];

#[derive(clap::Args)]
pub(crate) struct NewArgs {
    /// The folder to fill, which is made if need be. No file in it is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(crate) fn new(
    args: &NewArgs,
    program: &str,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Status {
    let files = match scaffold(&args.folder, program, registry) {
        Ok(paths) => Vec::from_iter(paths.iter().map(|path| path.display().to_string())),
        Err(error) => {
            console.error(error);
            return Status::BadInput;
        }
    };
    files.iter().for_each(|file| console.text(format_args!("wrote {file}")));
    console.document(format_args!("\nIn that folder, try:\n  {program} run {SCENARIO} --watch"));
    console.field("files", files);
    Status::Success
}

fn scaffold(folder: &Path, program: &str, registry: &Registry) -> Result<Vec<PathBuf>, WriteError> {
    let rename = |text: &str| text.replace("`prowess ", &format!("`{program} "));
    let mut files = Vec::from(TEMPLATES.map(|(name, text)| (folder.join(name), rename(text))));
    files.push((folder.join(SCHEMA), registry.json_schema() + "\n"));
    output::create(&files)?;
    Ok(files.into_iter().map(|(path, _)| path).collect())
}
