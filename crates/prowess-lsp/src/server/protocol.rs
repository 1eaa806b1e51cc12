//! The parts of the Language Server Protocol's messages that are read, and what is announced.

use std::path::PathBuf;

use lsp_server::Notification;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::text::{Extent, Position};

#[derive(Clone, Deserialize)]
pub(super) struct Uri(pub(super) String);

impl Uri {
    pub(super) fn path(&self) -> Option<PathBuf> {
        Url::parse(&self.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Initialize {
    pub(super) root_uri: Option<Uri>,
    pub(super) workspace_folders: Option<Vec<Document>>,
}

#[derive(Deserialize)]
pub(super) struct Document {
    pub(super) uri: Uri,
    pub(super) version: Option<i64>,
    pub(super) text: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AboutDocument {
    pub(super) text_document: Document,
    #[serde(default)]
    pub(super) content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub(super) struct Change {
    pub(super) range: Option<Extent>,
    pub(super) text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AtCursor {
    pub(super) text_document: Document,
    pub(super) position: Position,
    #[serde(default)]
    pub(super) new_name: String,
    #[serde(default)]
    pub(super) context: Context,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Context {
    pub(super) include_declaration: bool,
}

#[derive(Deserialize)]
pub(super) struct Query {
    pub(super) query: String,
}

pub(super) const ERROR: u8 = 1;
pub(super) const WARNING: u8 = 2;
pub(super) const INFO: u8 = 3;
pub(super) const VARIABLE_ITEM: u8 = 6;
pub(super) const KEYWORD_ITEM: u8 = 14;
pub(super) const OBJECT_SYMBOL: u8 = 19;
const INCREMENTAL_SYNC: u8 = 2;

pub(super) fn pop_up(severity: u8, text: &str) -> Notification {
    Notification::new("window/showMessage".into(), json!({ "type": severity, "message": text }))
}

pub(super) fn announcement() -> Value {
    json!({
        "serverInfo": { "name": "prowess", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL_SYNC },
            "completionProvider": { "triggerCharacters": ["\"", "'", ".", "("] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "renameProvider": { "prepareProvider": true },
        },
    })
}
