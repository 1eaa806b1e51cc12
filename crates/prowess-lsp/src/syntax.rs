//! Where each key and string of a TOML file stands.
//!
//! The compiler's tree has one span for a key that many lines repeat, and counts a string's bytes
//! after its escapes. An edit needs all of those lines, and the bytes as they are written.

use std::collections::HashMap;
use std::ops::Range;

use toml_parser::decoder::{Encoding, StringBuilder};
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Raw, Source};

/// Deeper than content may be.
const MAX_DEPTH: u32 = 512;

/// A table, list or value, however many times its key is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PathId(usize);

#[derive(Default)]
struct Path {
    /// Empty for the root, and for an item of a list.
    name: String,
    parent: Option<PathId>,
    /// Its places among the tokens.
    keys: Vec<usize>,
    /// The table that the last `[[heading]]` of this name began.
    last_item: Option<PathId>,
}

/// One part of a key, or a string.
struct Token {
    bytes: Range<usize>,
    quotes: Option<Encoding>,
    path: PathId,
    /// For a key, how many parts of the same dotted key come before it.
    parts_before: Option<usize>,
}

/// A place after which a key can be added to `table`.
pub(crate) struct Gap {
    pub(crate) table: PathId,
    /// The key whose value ends there, unless the table starts there.
    pub(crate) after: Option<PathId>,
    pub(crate) at: usize,
    pub(crate) is_inline: bool,
}

/// Where a name that is a key is written.
pub(crate) struct KeyPlace {
    pub(crate) bytes: Range<usize>,
    /// The length of the start of the name that stands elsewhere, as in a heading.
    pub(crate) outside: usize,
    pub(crate) is_dotted: bool,
    pub(crate) is_quoted: bool,
}

#[derive(Default)]
pub(crate) struct Syntax {
    tokens: Vec<Token>,
    paths: Vec<Path>,
    pub(crate) gaps: Vec<Gap>,
}

/// It is `None` unless `text` is TOML.
pub(crate) fn events(text: &str) -> Option<Vec<Event>> {
    let (source, mut events, mut error) = (Source::new(text), Vec::new(), None::<ParseError>);
    let mut guard = RecursionGuard::new(&mut events, MAX_DEPTH);
    parse_document(&source.lex().into_vec(), &mut guard, &mut error);
    for event in &events {
        match event.kind() {
            EventKind::SimpleKey => source.get(event)?.decode_key(&mut (), &mut error),
            EventKind::Scalar => _ = source.get(event)?.decode_scalar(&mut (), &mut error),
            _ => {}
        }
    }
    error.is_none().then_some(events)
}

impl Syntax {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut syntax = Self { paths: vec![Path::default()], ..Self::default() };
        let (mut children, root) = (HashMap::new(), PathId::default());
        // The open tables in braces, and with `true` the open lists.
        let mut open: Vec<(PathId, bool)> = Vec::new();
        let (mut heading, mut path, mut parts) = (root, root, 0);
        for event in events(text)? {
            let (bytes, quotes) = (event.span().start()..event.span().end(), event.encoding());
            let list = open.last().filter(|it| it.1).map(|it| it.0);
            let at = bytes.end;
            match event.kind() {
                EventKind::StdTableOpen | EventKind::ArrayTableOpen => heading = root,
                EventKind::SimpleKey => {
                    let mut name = String::new();
                    Source::new(text).get(event)?.decode_key(&mut name, &mut ());
                    let parent = match parts {
                        0 => open.last().map_or(heading, |it| it.0),
                        _ => syntax.paths[path.0].last_item.unwrap_or(path),
                    };
                    let child = children.entry((parent, name));
                    path = *child.or_insert_with_key(|(_, name)| syntax.add_path(parent, name));
                    syntax.paths[path.0].keys.push(syntax.tokens.len());
                    syntax.tokens.push(Token { bytes, quotes, path, parts_before: Some(parts) });
                    parts += 1;
                }
                EventKind::KeyValSep => parts = 0,
                EventKind::StdTableClose => {
                    (heading, parts) = (path, 0);
                    syntax.gaps.push(Gap { table: path, after: None, at, is_inline: false });
                }
                EventKind::ArrayTableClose => {
                    (heading, parts) = (syntax.add_path(path, ""), 0);
                    syntax.paths[path.0].last_item = Some(heading);
                }
                EventKind::ArrayOpen => open.push((list.unwrap_or(path), true)),
                EventKind::InlineTableOpen => {
                    let table = list.map_or(path, |list| syntax.add_path(list, ""));
                    open.push((table, false));
                    syntax.gaps.push(Gap { table, after: None, at, is_inline: true });
                }
                kind
                @ (EventKind::Scalar | EventKind::ArrayClose | EventKind::InlineTableClose) => {
                    let path = if kind == EventKind::Scalar {
                        list.unwrap_or(path)
                    } else {
                        open.pop()?.0
                    };
                    if quotes.is_some() {
                        syntax.tokens.push(Token { bytes, quotes, path, parts_before: None });
                    }
                    if let (table, false) = open.last().copied().unwrap_or((heading, false)) {
                        let is_inline = !open.is_empty();
                        syntax.gaps.push(Gap { table, after: Some(path), at, is_inline });
                    }
                }
                _ => {}
            }
        }
        Some(syntax)
    }

    fn add_path(&mut self, parent: PathId, name: &str) -> PathId {
        self.paths.push(Path { name: name.into(), parent: Some(parent), ..Path::default() });
        PathId(self.paths.len() - 1)
    }

    fn token(&self, span: &Range<usize>) -> Option<&Token> {
        let at = self.tokens.binary_search_by_key(&span.start, |token| token.bytes.start).ok()?;
        Some(&self.tokens[at]).filter(|token| token.bytes == *span)
    }

    /// The keys that lead to `path`.
    pub(crate) fn names(&self, path: PathId) -> Vec<&str> {
        let lineage = std::iter::successors(Some(path), |path| self.paths[path.0].parent);
        let mut names = Vec::from_iter(lineage.map(|path| &*self.paths[path.0].name));
        names.pop();
        names.reverse();
        names
    }

    /// What the key or string at `span` belongs to.
    pub(crate) fn path_of(&self, span: &Range<usize>) -> Option<PathId> {
        self.token(span).map(|token| token.path)
    }

    /// The path of the key at `span`, if that and the keys above it spell `name`.
    pub(crate) fn key_named(&self, span: &Range<usize>, name: &str) -> Option<PathId> {
        let key = self.token(span).filter(|token| token.parts_before.is_some())?.path;
        let (mut path, mut name) = (key, name);
        while self.paths[path.0].name != name {
            (path, name) = self.step_up(path, name)?;
        }
        Some(key)
    }

    /// The table above `path`, and `name` without the part that `path` gives it.
    pub(crate) fn step_up<'n>(&self, path: PathId, name: &'n str) -> Option<(PathId, &'n str)> {
        let path = &self.paths[path.0];
        Some((path.parent?, name.strip_suffix(&*path.name)?.strip_suffix('.')?))
    }

    /// Every place where the key that [spells](Self::key_named) `name` is written.
    pub(crate) fn key_places(&self, path: PathId, name: &str) -> impl Iterator<Item = KeyPlace> {
        self.paths[path.0].keys.iter().map(move |&last| {
            let (mut first, mut head) = (last, self.step_up(path, name));
            while let Some((path, name)) =
                head.filter(|_| self.tokens[first].parts_before > Some(0))
            {
                (first, head) = (first - 1, self.step_up(path, name));
            }
            KeyPlace {
                bytes: self.tokens[first].bytes.start..self.tokens[last].bytes.end,
                outside: head.map_or(0, |(_, name)| name.len() + 1),
                is_dotted: first != last,
                is_quoted: self.tokens[last].quotes.is_some(),
            }
        })
    }

    /// The bytes of `text` that write `word`, if it is at `offset` in the string at `span`.
    pub(crate) fn in_string(
        &self,
        text: &str,
        span: &Range<usize>,
        offset: usize,
        word: &str,
    ) -> Option<Range<usize>> {
        let quotes = Some(self.token(span)?.quotes?);
        let bytes = toml_parser::Span::new_unchecked(span.start, span.end);
        let mut decoded = Decoded { file: text, text: String::new(), runs: Vec::new() };
        _ = Raw::new_unchecked(&text[span.clone()], quotes, bytes)
            .decode_scalar(&mut decoded, &mut ());
        let end = offset + word.len();
        let run = |at| decoded.runs.iter().find(|(run, _)| run.contains(&at));
        let place = |at| run(at).map(|(run, start)| start + (at - run.start));
        // An escape at either end of the word has no place.
        let bytes = place(offset)?..place(end.checked_sub(1)?)? + 1;
        (decoded.text.get(offset..end)? == word).then_some(bytes)
    }
}

/// A string's text, with where in the file each run of it that has no escape starts.
struct Decoded<'a> {
    file: &'a str,
    text: String,
    runs: Vec<(Range<usize>, usize)>,
}

impl<'a> StringBuilder<'a> for Decoded<'a> {
    fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
    }

    fn push_str(&mut self, run: &'a str) -> bool {
        let start = run.as_ptr().addr().wrapping_sub(self.file.as_ptr().addr());
        if start < self.file.len() {
            self.runs.push((self.text.len()..self.text.len() + run.len(), start));
        }
        self.text.push_str(run);
        true
    }

    fn push_char(&mut self, escaped: char) -> bool {
        self.text.push(escaped);
        true
    }
}
