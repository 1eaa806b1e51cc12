//! Completion: the compiler reads the file with a made-up word at the cursor, and says what it
//! would have taken in its place.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use prowess_base::source::index::PROBE;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::text::line_around;
use crate::{Project, syntax};

pub(crate) struct Completion {
    pub(crate) word: String,
    /// The bytes before the cursor that it replaces.
    pub(crate) typed: Range<usize>,
    /// What it is, if content defines it.
    pub(crate) noun: Option<String>,
}

pub(crate) fn complete(project: &Project, path: &Path, text: &str, at: usize) -> Vec<Completion> {
    let Some(probed) = with_probe(text, at) else { return Vec::new() };
    let analysis = project.analyse_with([(path, probed.as_bytes())]);
    let mut found = BTreeMap::new();
    for (word, candidates) in &analysis.index.offers {
        let typed = word.split(PROBE).next().filter(|typed| text[..at].ends_with(typed));
        let Some(typed) = typed else { continue };
        // The editor matches the last part loosely, but what comes before it must fit.
        let head = typed.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').to_lowercase();
        let fitting = candidates.iter().filter(|it| it.to_lowercase().starts_with(&head));
        found.extend(fitting.map(|word| (word, at - typed.len()..at)));
    }
    let completion = |(word, typed): (&String, _)| {
        let nouns = Vec::from_iter(analysis.index.named(word).map(|id| analysis.noun(id)));
        let noun = (!nouns.is_empty()).then(|| nouns.join(", "));
        Completion { word: word.clone(), typed, noun }
    };
    found.into_iter().map(completion).collect()
}

/// Puts the probe at `at`, and finishes a half-typed line so that the text is TOML.
fn with_probe(text: &str, at: usize) -> Option<String> {
    let token = Source::new(text).lex().find(|token| at <= token.span().end())?;
    let unfinished = match token.kind() {
        TokenKind::Comment => return None,
        TokenKind::BasicString | TokenKind::MlBasicString => "\"",
        TokenKind::LiteralString | TokenKind::MlLiteralString => "'",
        _ => " = 0",
    };
    let line = line_around(text, at);
    let attempts = ["", unfinished].into_iter().flat_map(|ending| {
        let probed = format!("{}{PROBE}{ending}{}", &text[line.start..at], &text[at..line.end]);
        let closers = closers(&probed);
        let mut endings = vec![String::new(), closers.clone(), ",".into(), closers + ","];
        endings.dedup();
        endings.into_iter().map(move |ending| format!("{probed}{ending}"))
    });
    let mut texts = attempts.map(|new| [&text[..line.start], &new, &text[line.end..]].concat());
    texts.find(|text| syntax::events(text).is_some())
}

/// The brackets that close what `line` leaves open.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    for token in Source::new(line).lex() {
        match token.kind() {
            TokenKind::LeftCurlyBracket => open.push('}'),
            TokenKind::LeftSquareBracket => open.push(']'),
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}
