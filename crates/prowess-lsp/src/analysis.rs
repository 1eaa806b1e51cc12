//! One build of a project, and where its names stand in the files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prowess::scenario::Scenario;
use prowess::{Content, ContentError, Diagnostic, Location};
use prowess_base::source::index::{Index, Reference, Role, SymbolId, TAGS};
use prowess_base::source::{FileId, Span};

use crate::cells::find_name;
use crate::overlay::Seen;
use crate::source::Source;
use crate::text::Position;

/// What one build of a [`Project`](crate::Project) found.
pub struct Analysis {
    pub(crate) built: Result<Arc<Content>, ContentError>,
    pub(crate) index: Index,
    pub(crate) seen: Seen,
    /// The files that hold scenarios.
    pub(crate) scenarios: Vec<PathBuf>,
    /// The files that name anything, except embedded ones.
    sources: BTreeMap<FileId, Source>,
}

/// One place that names a symbol.
#[derive(Clone, Debug)]
pub struct Place {
    /// Where it is.
    pub location: Location,
    /// What it does there.
    pub role: Role,
    /// What it names.
    pub symbol: SymbolId,
}

/// A reference, at one of the places where it is written.
pub(crate) struct Occurrence<'a> {
    pub(crate) reference: &'a Reference,
    pub(crate) source: &'a Source,
    /// Of the tidy text.
    pub(crate) bytes: Range<usize>,
}

impl Analysis {
    pub(crate) fn new(
        built: Result<(Arc<Content>, Vec<Scenario>), ContentError>,
        index: Index,
        seen: Seen,
    ) -> Self {
        let scenarios = built.iter().flat_map(|(_, all)| all).map(|it| it.name().into()).collect();
        let by_file =
            index.references.chunk_by(|a, b| a.origin.span.file() == b.origin.span.file());
        let source = |references: &[Reference]| {
            let span = references[0].origin.span;
            let Location { file, text, .. } = index.files.locate(span)?;
            Some((span.file()?, Source::new(seen.files.get(&file)?.clone(), text?)))
        };
        let sources = by_file.filter_map(source).collect();
        Self { built: built.map(|(content, _)| content), index, seen, scenarios, sources }
    }

    /// The errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.built.as_ref().map_or_else(ContentError::diagnostics, |content| content.warnings())
    }

    /// Whether the content has no error.
    pub fn loads(&self) -> bool {
        self.built.is_ok()
    }

    /// Every place that names `symbol`, a tag below it, or an affix in it.
    pub fn places(&self, symbol: SymbolId) -> Vec<Place> {
        let places = |reference @ &Reference { role, symbol, .. }: &Reference| {
            self.locations(reference).into_iter().map(move |location| Place {
                location,
                role,
                symbol,
            })
        };
        let mut all = Vec::from_iter(self.references_to(symbol).flat_map(places));
        all.sort_by(|Place { location: a, .. }, Place { location: b, .. }| {
            (&a.file, a.bytes.start).cmp(&(&b.file, b.bytes.start))
        });
        all
    }

    /// The file that holds `reference`, and the key or value that it is in.
    pub(crate) fn source_of(&self, reference: &Reference) -> Option<(&Source, Range<usize>)> {
        let Span::File { file, start, end } = reference.origin.span else { return None };
        Some((self.sources.get(&file)?, start..end))
    }

    pub(crate) fn is_in_sheet(&self, reference: &Reference) -> bool {
        self.index.files.locate(reference.origin.span).is_some_and(|place| place.cell.is_some())
    }

    /// Where `name` stands in the cell that holds `reference`.
    pub(crate) fn in_cell(&self, reference: &Reference, name: &str) -> Option<Range<usize>> {
        let (source, span) = self.source_of(reference)?;
        let is_tag = self.symbol(reference.symbol).kind == TAGS;
        let own = find_name(source.tidy.get(span.clone())?, reference.origin.offset, name, is_tag)?;
        Some(span.start + own.start..span.start + own.end)
    }

    /// Where exactly the name is written, which is only known in TOML and in sheets.
    pub(crate) fn exact_bytes(&self, reference: &Reference) -> Option<Vec<Range<usize>>> {
        let (source, span) = self.source_of(reference)?;
        let written = self.index.written(reference);
        let Some(syntax) = source.syntax() else {
            let bytes = self.in_cell(reference, written).filter(|_| self.is_in_sheet(reference));
            return Some(vec![bytes?]);
        };
        Some(match syntax.key_named(&span, written) {
            Some(path) => syntax.key_places(path, written).map(|place| place.bytes).collect(),
            None => {
                vec![syntax.in_string(&source.tidy, &span, reference.origin.offset, written)?]
            }
        })
    }

    pub(crate) fn occurrences<'a>(&'a self, reference: &'a Reference) -> Vec<Occurrence<'a>> {
        let Some((source, span)) = self.source_of(reference) else { return Vec::new() };
        let all = self.exact_bytes(reference).unwrap_or(vec![span]);
        all.into_iter().map(|bytes| Occurrence { reference, source, bytes }).collect()
    }

    pub(crate) fn locations(&self, reference: &Reference) -> Vec<Location> {
        let span = reference.origin.span;
        let spans = match span.file().zip(self.exact_bytes(reference)) {
            Some((file, all)) => all.into_iter().map(|bytes| Span::of(file, bytes)).collect(),
            None => vec![span],
        };
        spans.into_iter().filter_map(|span| self.index.files.locate(span)).collect()
    }

    /// The keys that lead to `reference`.
    pub(crate) fn keys_to(&self, reference: &Reference) -> Option<Vec<&str>> {
        let (source, span) = self.source_of(reference)?;
        source.syntax().and_then(|syntax| Some(syntax.names(syntax.path_of(&span)?)))
    }

    pub(crate) fn in_file(&self, path: &Path) -> Option<(&Source, &[Reference])> {
        let (&file, source) = self.sources.iter().find(|(_, source)| source.file.path == path)?;
        let all = &self.index.references;
        let rest = &all[all.partition_point(|it| it.origin.span < Span::of(file, 0..0))..];
        Some((source, &rest[..rest.partition_point(|it| it.origin.span.file() == Some(file))]))
    }

    /// The narrowest name at the cursor or just before it, and the cursor's place in the tidy text.
    pub(crate) fn at(&self, path: &Path, position: Position) -> Option<(Occurrence<'_>, usize)> {
        let (source, references) = self.in_file(path)?;
        let at = source.shown()?.offset(position);
        let touches = |bytes: &Range<usize>| (bytes.start..=bytes.end).contains(&at);
        // A key may be written again far from its span.
        let may_touch = |reference: &&Reference| {
            self.source_of(reference).is_some_and(|(_, span)| {
                let written = self.index.written(reference);
                touches(&span)
                    || source.syntax().is_some_and(|it| it.key_named(&span, written).is_some())
            })
        };
        let near = references.iter().filter(may_touch).flat_map(|it| self.occurrences(it));
        Some((near.filter(|it| touches(&it.bytes)).min_by_key(|it| it.bytes.len())?, at))
    }
}
