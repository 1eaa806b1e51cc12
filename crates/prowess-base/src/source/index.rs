//! A record of where names are defined and used, for editors.
//!
//! The compiler notes each name at the place where it resolves it, so the record cannot disagree
//! with what content means. Outside [`record`], a note does nothing.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Entry, SourceFiles, Span};

/// The kind of tags. Other kinds are named as their tables in content or in `[redirects]` are.
pub const TAGS: &str = "tags";
/// The kind of parameters, and of the variables of effects, which are passed on by name.
pub const PARAMS: &str = "params";

/// A word that no content has. An editor puts it where the cursor is, and gets as [`Index::offers`]
/// all that the compiler would have accepted in its place.
pub const PROBE: &str = "zqprobeqz";

thread_local! {
    static INDEX: RefCell<Option<Index>> = const { RefCell::new(None) };
}

/// Where a text starts: in which key or value, and how many bytes into its decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub span: Span,
    pub offset: usize,
}

impl Origin {
    pub fn after(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { span, offset: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Definition,
    Use,
    /// The old name in a redirect.
    RedirectFrom,
    /// The new name in a redirect.
    RedirectTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SymbolId(usize);

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub kind: String,
    pub name: String,
}

/// One place that names a symbol. The span of a dotted key is that of its last part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub origin: Origin,
    pub role: Role,
    pub symbol: SymbolId,
    /// What stands there, if that is an old name or in another case.
    respelt: Option<Box<str>>,
}

/// What one build of content resolved.
#[derive(Default)]
pub struct Index {
    pub files: SourceFiles,
    /// In order of place.
    pub references: Vec<Reference>,
    /// What one is called in messages, for each kind that `[redirects]` knows.
    pub redirectable: BTreeMap<String, String>,
    /// What each word with the [`PROBE`] in it could have been.
    pub offers: BTreeMap<String, BTreeSet<String>>,
    symbols: Vec<Symbol>,
    ids: BTreeMap<String, FxHashMap<String, SymbolId>>,
}

impl Index {
    pub fn symbol(&self, SymbolId(at): SymbolId) -> &Symbol {
        &self.symbols[at]
    }

    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).map(SymbolId).zip(&self.symbols)
    }

    /// The symbols of any kind that have exactly this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = SymbolId> {
        self.ids.values().filter_map(move |ids| ids.get(name).copied())
    }

    /// The name as it stands at `reference`.
    pub fn written<'a>(&'a self, reference: &'a Reference) -> &'a str {
        reference.respelt.as_deref().unwrap_or(&self.symbol(reference.symbol).name)
    }

    pub fn intern(&mut self, kind: &str, name: &str) -> SymbolId {
        if let Some(&id) = self.ids.get(kind).and_then(|ids| ids.get(name)) {
            return id;
        }
        let id = SymbolId(self.symbols.len());
        self.symbols.push(Symbol { kind: kind.into(), name: name.into() });
        self.ids.entry(kind.into()).or_default().insert(name.into(), id);
        id
    }

    /// Notes that `written`, at `origin`, means the `kind` called `name`.
    pub fn add(&mut self, role: Role, kind: &str, name: &str, written: &str, origin: Origin) {
        let (symbol, respelt) =
            (self.intern(kind, name), (written != name).then(|| written.into()));
        if origin.span != Span::Nowhere {
            self.references.push(Reference { origin, role, symbol, respelt });
        }
    }
}

/// Runs `build`, which builds content once on this thread.
pub fn record<T>(build: impl FnOnce() -> T) -> (T, Index) {
    let outer = INDEX.replace(Some(Index::default()));
    let built = build();
    let mut index = INDEX.replace(outer).unwrap_or_default();
    // What is inherited, called or expanded is resolved once for each user.
    index.references.sort_unstable();
    index.references.dedup();
    (built, index)
}

/// Runs `read` on a text that stands in no file.
pub fn unrecorded<T>(read: impl FnOnce() -> T) -> T {
    let outer = INDEX.take();
    let value = read();
    INDEX.set(outer);
    value
}

/// Calls `note` if a record is being made. It must resolve no names.
pub fn with<T>(note: impl FnOnce(&mut Index) -> T) -> Option<T> {
    INDEX.with_borrow_mut(|index| index.as_mut().map(note))
}

/// Notes a use of a name that has only one spelling.
pub fn used(kind: &str, name: &str, origin: impl Into<Origin>) {
    with(|index| index.add(Role::Use, kind, name, name, origin.into()));
}

/// Notes that the key of each entry defines a name.
pub fn defined<'a>(kind: &str, entries: impl IntoIterator<Item = &'a Entry>) {
    with(|index| {
        for Entry { key, key_span, .. } in entries {
            index.add(Role::Definition, kind, key, key, (*key_span).into());
        }
    });
}

/// Notes what `word` could have been, if it holds the [`PROBE`].
pub fn offer<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) {
    if word.contains(PROBE) {
        let names = candidates.into_iter().filter(|name| !name.contains(PROBE)).map(String::from);
        with(|index| index.offers.entry(word.into()).or_default().extend(names));
    }
}
