//! The answer to each request.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Request, Response};
use prowess_base::source::index::{Reference, Role, SymbolId, TAGS};
use serde_json::{Map, Value, from_value, json};

use super::protocol::{
    AboutDocument, AtCursor, Document, KEYWORD_ITEM, OBJECT_SYMBOL, Query, VARIABLE_ITEM,
};
use super::workspace::Workspace;
use crate::analysis::Occurrence;
use crate::completion::complete;
use crate::hover::hover;
use crate::overlay::canonical;
use crate::rename::Writer;
use crate::text::Extent;
use crate::{Analysis, RenameError};

/// How many symbols a search gives. The editor asks again as the query grows.
const MOST_SYMBOLS: usize = 256;

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("unknown method `{0}`")]
    Method(String),
    #[error(transparent)]
    Params(#[from] serde_json::Error),
    #[error(transparent)]
    Rename(#[from] RenameError),
}

/// `note` takes what the user should be told besides.
pub(super) fn answer(
    workspace: &mut Workspace,
    Request { id, method, params }: Request,
    note: &mut Option<String>,
) -> Response {
    let refusal = match dispatch(workspace, method, params, note) {
        Ok(result) => return Response::new_ok(id, result),
        Err(refusal) => refusal,
    };
    let code = match refusal {
        Refusal::Method(_) => ErrorCode::MethodNotFound,
        Refusal::Params(_) => ErrorCode::InvalidParams,
        Refusal::Rename(_) => ErrorCode::RequestFailed,
    };
    Response::new_err(id, code as i32, refusal.to_string())
}

/// It is `None` where the protocol has `null`, as when there is no name at the cursor.
fn dispatch(
    workspace: &mut Workspace,
    method: String,
    params: Value,
    note: &mut Option<String>,
) -> Result<Option<Value>, Refusal> {
    let about_name: fn(&mut Cursor<'_>) -> Result<Option<Value>, RenameError> = match &*method {
        "textDocument/completion" => return Ok(completions(workspace, &from_value(params)?)),
        "textDocument/documentSymbol" => return Ok(file_symbols(workspace, &from_value(params)?)),
        "workspace/symbol" => return Ok(Some(search(workspace, &from_value(params)?))),
        "textDocument/hover" => |cursor| Ok(Some(cursor.hover())),
        "textDocument/definition" => |cursor| Ok(Some(cursor.definitions())),
        "textDocument/references" => |cursor| Ok(Some(cursor.references())),
        "textDocument/documentHighlight" => |cursor| Ok(cursor.highlights()),
        "textDocument/prepareRename" => |cursor| cursor.prepare_rename().map(Some),
        "textDocument/rename" => |cursor| cursor.rename().map(Some),
        _ => return Err(Refusal::Method(method)),
    };
    let (request, analysis): (AtCursor, _) = (from_value(params)?, workspace.analysis());
    let found =
        path_of(&request.text_document).and_then(|path| analysis.at(&path, request.position));
    let Some((name, at)) = found else { return Ok(None) };
    Ok(about_name(&mut Cursor { workspace, analysis: &analysis, request, name, at, note })?)
}

fn path_of(document: &Document) -> Option<PathBuf> {
    document.uri.path().as_deref().map(canonical)
}

fn extent(Occurrence { source, bytes, .. }: &Occurrence<'_>) -> Extent {
    source.shown().map(|shown| shown.extent(bytes.clone())).unwrap_or_default()
}

fn location(workspace: &Workspace, occurrence: &Occurrence<'_>) -> Option<Value> {
    Some(
        json!({ "uri": workspace.uri(&occurrence.source.file.path)?, "range": extent(occurrence) }),
    )
}

fn completions(workspace: &Workspace, request: &AtCursor) -> Option<Value> {
    let path = path_of(&request.text_document)?;
    let text = workspace.project.buffers.get(&path)?;
    let found = complete(&workspace.project, &path, text.as_str(), text.offset(request.position));
    let items = found.into_iter().map(|it| {
        let kind = if it.noun.is_some() { VARIABLE_ITEM } else { KEYWORD_ITEM };
        let edit = json!({ "range": text.extent(it.typed), "newText": it.word });
        let mut item = json!({ "label": it.word, "kind": kind, "textEdit": edit });
        it.noun.into_iter().for_each(|noun| item["detail"] = noun.into());
        item
    });
    Some(items.collect())
}

fn symbols<'a>(
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    references: impl Iterator<Item = &'a Reference>,
) -> impl Iterator<Item = Value> {
    references.filter(|it| it.role == Role::Definition).filter_map(|it| {
        Some(json!({
            "name": analysis.symbol(it.symbol).name,
            "kind": OBJECT_SYMBOL,
            "containerName": analysis.noun(it.symbol),
            "location": location(workspace, analysis.occurrences(it).first()?)?,
        }))
    })
}

fn file_symbols(workspace: &mut Workspace, request: &AboutDocument) -> Option<Value> {
    let analysis = workspace.analysis();
    let (_, references) = analysis.in_file(&path_of(&request.text_document)?)?;
    Some(symbols(workspace, &analysis, references.iter()).collect())
}

fn search(workspace: &mut Workspace, Query { query }: &Query) -> Value {
    let (analysis, query) = (workspace.analysis(), query.to_lowercase());
    let name = |reference: &Reference| &analysis.symbol(reference.symbol).name;
    let all = analysis.index.references.iter().filter(|it| it.role == Role::Definition);
    let mut found = Vec::from_iter(all.filter(|it| name(it).to_lowercase().contains(&query)));
    found.sort_by_key(|it| name(it).len());
    symbols(workspace, &analysis, found.into_iter()).take(MOST_SYMBOLS).collect()
}

/// A request about the name at the cursor.
struct Cursor<'a> {
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    request: AtCursor,
    name: Occurrence<'a>,
    /// In the tidy text.
    at: usize,
    note: &'a mut Option<String>,
}

impl Cursor<'_> {
    fn hover(&self) -> Value {
        let text = hover(self.analysis, self.workspace.last_loaded.as_ref(), self.name.reference);
        json!({ "contents": { "kind": "markdown", "value": text }, "range": extent(&self.name) })
    }

    fn definitions(&self) -> Value {
        let all = self.analysis.definitions_for(self.name.reference).into_iter();
        all.filter_map(|it| location(self.workspace, self.analysis.occurrences(it).first()?))
            .collect()
    }

    fn references(&self) -> Value {
        let all = self.analysis.references_to(self.name.reference.symbol);
        let wanted = all
            .filter(|it| it.role != Role::Definition || self.request.context.include_declaration);
        let occurrences = wanted.flat_map(|it| self.analysis.occurrences(it));
        occurrences.filter_map(|it| location(self.workspace, &it)).collect()
    }

    fn highlights(&self) -> Option<Value> {
        let (_, all) = self.analysis.in_file(&self.name.source.file.path)?;
        let same = all.iter().filter(|it| it.symbol == self.name.reference.symbol);
        let occurrences = same.flat_map(|it| self.analysis.occurrences(it));
        Some(occurrences.map(|it| json!({ "range": extent(&it) })).collect())
    }

    /// What a rename here is of: in `State.Wet`, the tag that ends with the part at the cursor.
    fn subject(&self) -> (SymbolId, Occurrence<'_>) {
        let Occurrence { reference, source, ref bytes } = self.name;
        let parent = || {
            let end = self.at + source.tidy.get(self.at..bytes.end)?.find('.')?;
            let parent = self.analysis.find(&source.tidy[bytes.start..end], Some(TAGS)).ok()?;
            self.analysis.family(parent).contains_key(&reference.symbol).then_some((parent, end))
        };
        let (symbol, end) = parent().unwrap_or((reference.symbol, bytes.end));
        (symbol, Occurrence { reference, source, bytes: bytes.start..end })
    }

    fn prepare_rename(&self) -> Result<Value, RenameError> {
        let (symbol, occurrence) = self.subject();
        self.analysis.check_renamable(symbol)?;
        Ok(
            json!({ "range": extent(&occurrence), "placeholder": self.analysis.symbol(symbol).name }),
        )
    }

    fn rename(&mut self) -> Result<Value, RenameError> {
        let (project, new) = (&self.workspace.project, self.request.new_name.trim());
        let mut changes = Map::new();
        let rename = project.rename_by(Writer::Editor, self.analysis, self.subject().0, new)?;
        rename.check_writable()?;
        *self.note = rename.note();
        for file in rename.files {
            let edits =
                file.edits.iter().map(|(range, new)| json!({ "range": range, "newText": new }));
            changes.extend(self.workspace.uri(&file.old.path).map(|uri| (uri, edits.collect())));
        }
        Ok(json!({ "changes": changes }))
    }
}
