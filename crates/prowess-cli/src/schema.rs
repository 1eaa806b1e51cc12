//! `prowess schema`.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use prowess::Registry;
use serde_json::Value;

use crate::Status;
use crate::console::Console;
use crate::output::FileKind;

const SCHEMA: FileKind = FileKind { noun: "a schema of Prowess content", recognises: is_schema };

fn is_schema(file: File) -> bool {
    serde_json::from_reader(BufReader::new(file))
        .is_ok_and(|json: Value| json["title"] == "Prowess content" && json["$schema"].is_string())
}

#[derive(clap::Args)]
pub(crate) struct SchemaArgs {
    /// Write it to this file instead of printing it. Among content, give it a hidden name such as
    /// .schema.json, or it is taken for a table
    #[arg(long, value_name = "FILE.json", value_parser = |text: &str| SCHEMA.parse_path(text, "json"))]
    out: Option<PathBuf>,
}

pub(crate) fn schema(args: &SchemaArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let schema = registry.json_schema();
    let Some(path) = &args.out else {
        console.field("schema", serde_json::from_str::<Value>(&schema).ok());
        console.document(schema);
        return Status::Success;
    };
    console.wrote("file", path, SCHEMA.replace(path, &(schema + "\n")))
}
