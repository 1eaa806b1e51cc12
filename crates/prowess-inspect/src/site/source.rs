//! Excerpts of content files.

use prowess::Location;
use serde_json::{Value, json};

const CONTEXT_LINES: usize = 2;
/// Of each of the three parts, since a whole file may be one line.
const MAX_BYTES: usize = 600;

/// The place, and the text `before`, at and `after` it, of which the first line is `line`.
pub(super) fn excerpt(place: &Location) -> Value {
    let mut json = json!({ "place": place.to_string() });
    // The text of a workbook is only a rendering of its cells.
    let is_workbook = place.cell.as_ref().is_some_and(|cell| cell.sheet.is_some());
    let Some(text) = &place.text else { return json };
    let (before, rest) = text.split_at(place.bytes.start);
    let (marked, after) = rest.split_at(place.bytes.len());

    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_BYTES))..];
    let start = before.rmatch_indices('\n').nth(CONTEXT_LINES).map_or(0, |(at, _)| at + 1);
    let after = &after[..after.floor_char_boundary(MAX_BYTES)];
    let end = after.match_indices('\n').nth(CONTEXT_LINES).map_or(after.len(), |(at, _)| at);
    let shown = &marked[..marked.floor_char_boundary(MAX_BYTES)];
    let after = if shown.len() < marked.len() { "…" } else { after[..end].trim_end() };

    let clean = |part: &str| Value::from(part.replace('\r', ""));
    json["marked"] = clean(shown);
    if !is_workbook {
        (json["before"], json["after"]) = (clean(&before[start..]), clean(after));
        json["line"] = place.line.saturating_sub(before[start..].matches('\n').count()).into();
    }
    json
}
