//! Rendering content diagnostics as text or JSON.

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use prowess::{Diagnostic, Location, Printable, Severity};
use serde_json::{Value, json};

/// How many bytes of a line may be shown on each side of a mistake.
const CONTEXT_BYTES: usize = 1_000;

fn severity(diagnostic: &Diagnostic) -> (&'static str, Level<'static>, AnsiColor) {
    match diagnostic.severity {
        Severity::Error => ("error", Level::ERROR, AnsiColor::BrightRed),
        _ => ("warning", Level::WARNING, AnsiColor::Yellow),
    }
}

/// The first line is never wrapped, so that editors and `grep` can follow it.
pub(crate) fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let (word, level, hue) = severity(diagnostic);
    let style = if colour { hue.on_default().bold() } else { Style::new() };
    let Diagnostic { location, key, message, help, .. } = diagnostic;
    let place = location.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
    let key = if key.is_empty() { String::new() } else { format!("{}: ", Printable(key)) };
    let mut lines = vec![format!("{place}{style}{word}{style:#}: {key}{}", Printable(message))];
    lines.extend(location.as_ref().and_then(|place| excerpt(place, level, colour)));
    lines.extend(diagnostic.describe_others().map(|others| format!("  {others}")));
    lines.extend(help.as_ref().map(|help| format!("  help: {}", Printable(help))));
    lines.join("\n")
}

/// Shows only the line on which the mistake begins, since its span may be a whole table.
fn excerpt(place: &Location, level: Level<'_>, colour: bool) -> Option<String> {
    let (before, after) = place.text.as_deref()?.split_at_checked(place.bytes.start)?;
    // Laying out a generated line of megabytes for each of its mistakes would take minutes.
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..];
    let before = before.rsplit('\n').next()?;
    let after =
        after[..after.floor_char_boundary(CONTEXT_BYTES)].lines().next().unwrap_or_default();
    let (spanned, after) = after.split_at(after.floor_char_boundary(place.bytes.len()));
    let [before, spanned, after] =
        [before, spanned, after].map(|part| Printable(part.replace('\t', "    ")).to_string());
    let line = format!("{before}{spanned}{after}");
    let marked = before.len()..before.len() + spanned.len();
    let snippet = Snippet::source(&line).line_start(place.line);
    let group =
        Group::with_level(level).element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    (!line.is_empty()).then(|| renderer.render(&[group]))
}

pub(crate) fn to_json(diagnostic: &Diagnostic) -> Value {
    let mut object = place_to_json(diagnostic.location.as_ref());
    object["severity"] = severity(diagnostic).0.into();
    object["key"] = json!(diagnostic.key);
    object["message"] = json!(diagnostic.message);
    object["help"] = json!(diagnostic.help);
    object["count"] = diagnostic.count.into();
    object["others"] = diagnostic.others.iter().map(Some).map(place_to_json).collect();
    object
}

pub(crate) fn place_to_json(place: Option<&Location>) -> Value {
    json!({
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "cell": place.and_then(|place| place.cell.as_ref()).map(ToString::to_string),
    })
}
