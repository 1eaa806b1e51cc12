//! `prowess schema`.

use std::path::PathBuf;

use prowess::Registry;

use crate::console::Console;
use crate::{Status, output};

#[derive(clap::Args)]
pub(crate) struct SchemaArgs {
    /// Write it to this file instead of printing it. Among content, give it a hidden name such as
    /// .schema.json, or it is taken for a curve table
    #[arg(long, value_name = "FILE.json", value_parser = |text: &str| output::replaceable(text, "json"))]
    out: Option<PathBuf>,
}

pub(crate) fn schema(args: &SchemaArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let schema = registry.json_schema();
    let Some(path) = &args.out else {
        console.field("schema", serde_json::from_str::<serde_json::Value>(&schema).ok());
        console.text(schema);
        return Status::Success;
    };
    console.wrote("file", path, output::replace(path, &(schema + "\n")))
}
