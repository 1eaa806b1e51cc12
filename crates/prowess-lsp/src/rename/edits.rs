//! The changes to each file's text. Only the bytes of names change, so comments and layout stay.

use std::collections::BTreeMap;
use std::ops::Range;

use prowess::Location;
use prowess_base::source::index::{Reference, Role};
use toml_writer::{ToTomlKey, TomlKeyBuilder};

use super::{ChangedFile, Rename, RenameError, Writer};
use crate::Analysis;
use crate::source::{Shown, Source};
use crate::symbols::is_same_name;

/// The new text for a start and an end in the tidy text, and the reference that asked for it.
type Replacements<'a> = BTreeMap<(usize, usize), (String, &'a Reference)>;

pub(super) struct Edits<'a> {
    pub(super) analysis: &'a Analysis,
    writer: Writer,
    /// Those that are given a redirect come first, so that writing them first keeps old names known.
    files: Vec<(&'a Source, Replacements<'a>)>,
    out_of_reach: Vec<&'a Reference>,
    /// The cells that go on saying an old name.
    redirected: Vec<&'a Reference>,
}

/// A name as one part of a key, in quotes if it needs them.
pub(super) fn key(name: &str) -> String {
    TomlKeyBuilder::new(name).as_default().to_toml_key()
}

impl<'a> Edits<'a> {
    pub(super) fn new(analysis: &'a Analysis, writer: Writer) -> Self {
        let (files, out_of_reach, redirected) = Default::default();
        Self { analysis, writer, files, out_of_reach, redirected }
    }

    /// Replaces bytes of the file that holds `cause`.
    pub(super) fn replace(&mut self, cause: &'a Reference, bytes: Range<usize>, new: String) {
        let Some((source, _)) = self.analysis.source_of(cause) else { return self.refuse(cause) };
        let known = self.files.iter().position(|(own, _)| std::ptr::eq(*own, source));
        let at = known.unwrap_or_else(|| {
            self.files.push((source, Replacements::new()));
            self.files.len() - 1
        });
        let old = self.files[at].1.insert((bytes.start, bytes.end), (new.clone(), cause));
        if old.is_some_and(|(old, _)| old != new) {
            self.refuse(cause);
        }
    }

    pub(super) fn refuse(&mut self, reference: &'a Reference) {
        self.out_of_reach.push(reference);
    }

    /// Makes `reference` say `new`, whose end `kept` is that of its old name too.
    pub(super) fn rename(&mut self, reference: &'a Reference, new: &str, kept: &str) {
        if self.analysis.is_in_sheet(reference) {
            return self.rename_in_cell(reference, new);
        }
        match self.replacements(reference, new, kept) {
            Some(all) => {
                all.into_iter().for_each(|(bytes, new)| self.replace(reference, bytes, new))
            }
            // Redirects form chains.
            None if reference.role == Role::RedirectTo => {}
            None => self.refuse(reference),
        }
    }

    /// A workbook is never rewritten, since it holds much besides its cells and may be open.
    fn rename_in_cell(&mut self, reference: &'a Reference, new: &str) {
        let analysis = self.analysis;
        let (kind, written) =
            (&analysis.symbol(reference.symbol).kind, analysis.index.written(reference));
        let is_writable = |source: &Source| {
            // An editor that guesses a closed file's encoding wrongly damages it on saving.
            let is_safe = |it: &Shown| self.writer == Writer::Command || it.encoding.is_unicode();
            source.shown().is_some_and(|it| is_safe(it) && it.encoding.encode(new).is_some())
        };
        let can_hold = analysis.source_of(reference).is_some_and(|(source, _)| is_writable(source))
            && !new.contains([',', ';', '|']);
        match analysis.in_cell(reference, written) {
            Some(bytes) if can_hold => self.replace(reference, bytes, new.into()),
            // It was left by an earlier rename, which this one undoes.
            Some(_) if is_same_name(kind, written, new) => {}
            None if analysis.in_cell(reference, new).is_some() => {}
            _ if analysis.index.redirectable.contains_key(kind) => self.redirected.push(reference),
            _ => self.refuse(reference),
        }
    }

    fn replacements(
        &self,
        reference: &Reference,
        mut new: &str,
        kept: &str,
    ) -> Option<Vec<(Range<usize>, String)>> {
        let (source, span) = self.analysis.source_of(reference)?;
        let (syntax, written) = (source.syntax()?, self.analysis.index.written(reference));
        let Some(mut path) = syntax.key_named(&span, written) else {
            let bytes = syntax.in_string(&source.tidy, &span, reference.origin.offset, written)?;
            return Some(vec![(bytes, new.into())]);
        };
        // For a child of what is renamed, the part that changes may be in a heading above it.
        let mut old = written;
        while let Some((above, head)) = syntax.step_up(path, old)
            && written.len() - head.len() <= kept.len()
            && let Some(new_head) = new.strip_suffix(&old[head.len()..])
        {
            (path, old, new) = (above, head, new_head);
        }
        let replace = |place: crate::syntax::KeyPlace| {
            let own = new.strip_prefix(&old[..place.outside])?;
            let Range { start, end } = place.bytes;
            Some(match (place.is_dotted, place.is_quoted) {
                (true, _) => (start..end, Vec::from_iter(own.split('.').map(key)).join(".")),
                (false, true) => (start + 1..end - 1, own.into()),
                (false, false) => (start..end, key(own)),
            })
        };
        syntax.key_places(path, old).map(replace).collect()
    }

    pub(super) fn finish(mut self) -> Result<Rename, RenameError> {
        for (_, replacements) in &self.files {
            let pairs = replacements.keys().zip(replacements.iter().skip(1));
            let overlaps = pairs.filter(|((_, end), ((start, _), _))| start < end);
            self.out_of_reach.extend(overlaps.map(|(_, (_, (_, cause)))| cause));
        }
        if !self.out_of_reach.is_empty() {
            return Err(RenameError::OutOfReach(self.places(&self.out_of_reach)));
        }
        let apply = |(source, replacements): &(&Source, _)| {
            self.apply(source, replacements)
                .ok_or_else(|| RenameError::Encoding(source.file.path.clone()))
        };
        let files = self.files.iter().map(apply).collect::<Result<_, _>>()?;
        Ok(Rename { files, redirected: self.places(&self.redirected) })
    }

    fn places(&self, references: &[&Reference]) -> Vec<Location> {
        let by_span = BTreeMap::from_iter(references.iter().map(|it| (it.origin.span, it)));
        by_span.into_values().flat_map(|it| self.analysis.locations(it)).collect()
    }

    fn apply(&self, source: &Source, replacements: &Replacements<'_>) -> Option<ChangedFile> {
        let shown = source.shown()?;
        let (old, mut text, mut edits, mut done) =
            (shown.text.as_str(), String::new(), Vec::new(), 0);
        for (&(start, end), (new, _)) in replacements {
            let (bytes, new) =
                (shown.bytes(start..end), new.replace('\n', shown.text.line_ending()));
            text.extend([&old[done..bytes.start], &new]);
            done = bytes.end;
            edits.push((shown.text.extent(bytes), new));
        }
        text += &old[done..];
        // Some old encodings have two codes for one character, and only one would be written back.
        let is_exact = source.file.is_unsaved || shown.encoding.encode(old)? == source.file.bytes;
        let mut names = self.analysis.seen.files.iter();
        let (name, _) = names.find(|(_, file)| file.path == source.file.path)?;
        let bytes = shown.encoding.encode(&text).filter(|_| is_exact)?;
        Some(ChangedFile { old: source.file.clone(), edits, name: name.clone(), bytes })
    }
}
