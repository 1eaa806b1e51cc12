//! Renaming: working the edits out, and proving them before anything is written.

mod edits;
mod redirects;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use prowess::{Diagnostic, Location, Severity};
use prowess_base::source::index::{PARAMS, Reference, Role, Symbol, SymbolId, TAGS};

use crate::overlay::Snapshot;
use crate::symbols::is_same_name;
use crate::text::Extent;
use crate::{Analysis, Project};
use edits::Edits;
pub use write::WriteError;

/// How many places a message names.
const MOST_PLACES: usize = 10;

/// Why a rename is refused. Nothing has been changed.
#[derive(Debug, thiserror::Error)]
pub enum RenameError {
    /// The content has this error, which may hide uses.
    #[error("the content must load before anything in it is renamed: {}", one_line(.0))]
    DoesNotLoad(Box<Diagnostic>),
    /// Parameters and variables have no redirects.
    #[error(
        "the {0} `{1}` cannot be renamed: saves hold its values by name, and it has no redirects"
    )]
    NoRedirects(String, String),
    /// Content could not write the new name.
    #[error(
        "a name may not be empty, have a space at either end, or hold quotes, `\\` or control characters"
    )]
    BadName,
    /// A tag's old name would have to be both a redirect and a parent.
    #[error("`{0}` cannot become a tag below itself")]
    BelowItself(String),
    /// Another has the name, or had it.
    #[error("`{0}` already means the {1} `{2}`")]
    Taken(String, String, String),
    /// These places cannot be edited.
    #[error(
        "it is also named where a rename cannot edit it (in a workbook, one of Unreal's files, \
         embedded content, or a key that is split over lines): {}", list(.0)
    )]
    OutOfReach(Vec<Location>),
    /// A sheet holds no redirects, and no file that could is always loaded with this one.
    #[error(
        "only a sheet defines it, and no file that is always loaded with that can hold its \
         redirect; write `[{0}.{1}]` in one that is"
    )]
    OnlyInSheet(String, String),
    /// A file could not be saved as it was.
    #[error("`{}` cannot hold the change in its encoding; save it as UTF-8", .0.display())]
    Encoding(PathBuf),
    /// An editor would save only the other files.
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    /// The renamed content has this error.
    #[error("the content would no longer load: {}", one_line(.0))]
    WouldNotLoad(Box<Diagnostic>),
    /// A name would resolve differently here.
    #[error("a name would change its meaning near {}", list(.0))]
    ChangesMeaning(Vec<Location>),
}

fn one_line(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.iter().map(|place| format!("{place}: "));
    place.chain([diagnostic.message.clone()]).collect()
}

fn list(places: &[Location]) -> String {
    let more = places.len().saturating_sub(MOST_PLACES);
    let named = places.iter().take(MOST_PLACES).map(Location::to_string);
    Vec::from_iter(named.chain((more > 0).then(|| format!("and {more} more")))).join(", ")
}

/// Edits that leave the content loading, and meaning what it did.
#[derive(Default)]
pub struct Rename {
    pub(crate) files: Vec<ChangedFile>,
    redirected: Vec<Location>,
}

/// What puts a rename's edits into the files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    Command,
    Editor,
}

pub(crate) struct ChangedFile {
    pub(crate) old: Rc<Snapshot>,
    pub(crate) edits: Vec<(Extent, String)>,
    name: String,
    bytes: Vec<u8>,
}

impl Rename {
    /// Each file that changes, as diagnostics name it, with its number of edits.
    pub fn files(&self) -> impl Iterator<Item = (&str, usize)> {
        self.files.iter().map(|file| (&*file.name, file.edits.len()))
    }

    /// The cells that are not edited, and work through the redirect.
    pub fn redirected_cells(&self) -> &[Location] {
        &self.redirected
    }

    /// A sentence about those cells, if there are any.
    pub fn note(&self) -> Option<String> {
        let cells = match &self.redirected[..] {
            [] => return None,
            [only] => only.to_string(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        };
        Some(format!(
            "the redirect keeps the old name working in cells that are not edited: {cells}"
        ))
    }
}

/// The new name of each symbol that changes.
type NewNames = BTreeMap<SymbolId, String>;

impl Project {
    /// Works out how to give `symbol` the name `new`. `analysis` must be of the files as they are.
    pub fn rename(
        &self,
        analysis: &Analysis,
        symbol: SymbolId,
        new: &str,
    ) -> Result<Rename, RenameError> {
        self.rename_by(Writer::Command, analysis, symbol, new)
    }

    pub(crate) fn rename_by(
        &self,
        writer: Writer,
        analysis: &Analysis,
        symbol: SymbolId,
        new: &str,
    ) -> Result<Rename, RenameError> {
        analysis.check_renamable(symbol)?;
        if new == analysis.symbol(symbol).name {
            return Ok(Rename::default());
        }
        let family = analysis.family(symbol);
        let names =
            NewNames::from_iter(family.iter().map(|(&id, rest)| (id, format!("{new}{rest}"))));
        check_names(analysis, symbol, &names)?;
        let mut edits = Edits::new(analysis, writer);
        redirects::add(&mut edits, symbol, &names)?;
        for reference in analysis.references_to(symbol).filter(|it| it.role != Role::RedirectFrom) {
            edits.rename(reference, &names[&reference.symbol], family[&reference.symbol]);
        }
        let rename = edits.finish()?;
        let changed =
            rename.files.iter().map(|file| -> (&Path, &[u8]) { (&file.old.path, &file.bytes) });
        check_meaning(analysis, &self.analyse_with(changed.clone()), &names)?;
        // A test may load the file that was given a row's redirect, and not the sheet.
        let breaks = |test: &[PathBuf]| {
            !self.analyse_part(test, changed.clone()).loads() && self.analyse_part(test, []).loads()
        };
        let is_row = analysis.definitions(symbol).iter().any(|it| analysis.is_in_sheet(it));
        if is_row && analysis.scenarios.chunks(1).any(breaks) {
            return Err(analysis.only_in_sheet(symbol));
        }
        Ok(rename)
    }
}

impl Analysis {
    pub(crate) fn check_renamable(&self, id: SymbolId) -> Result<(), RenameError> {
        let Symbol { kind, name } = self.symbol(id);
        if [PARAMS, "variables"].contains(&&**kind) {
            return Err(RenameError::NoRedirects(self.noun(id).into(), name.clone()));
        }
        self.first_error().map_or(Ok(()), |error| Err(RenameError::DoesNotLoad(error)))
    }

    fn only_in_sheet(&self, id: SymbolId) -> RenameError {
        let Symbol { kind, name } = self.symbol(id);
        RenameError::OnlyInSheet(kind.clone(), edits::key(name))
    }

    fn first_error(&self) -> Option<Box<Diagnostic>> {
        self.diagnostics().iter().find(|it| it.severity == Severity::Error).cloned().map(Box::new)
    }
}

fn check_names(analysis: &Analysis, root: SymbolId, names: &NewNames) -> Result<(), RenameError> {
    let (Symbol { kind, name: old }, new, index) =
        (analysis.symbol(root), &names[&root], &analysis.index);
    if new.is_empty()
        || new.trim() != new
        || new.contains(|c: char| "\"'\\".contains(c) || c.is_control())
    {
        return Err(RenameError::BadName);
    }
    if kind == TAGS && new.match_indices('.').any(|(at, _)| is_same_name(kind, &new[..at], old)) {
        return Err(RenameError::BelowItself(old.clone()));
    }
    let present = index.symbols().map(|(id, symbol)| (id, &*symbol.name));
    let redirects = index.references.iter().filter(|it| it.role == Role::RedirectFrom);
    let known = present.chain(redirects.map(|it| (it.symbol, index.written(it))));
    let fold = |name: &str| if kind == TAGS { name.to_lowercase() } else { name.into() };
    let wanted = BTreeMap::from_iter(names.iter().map(|(&id, new)| (fold(new), id)));
    for (other, name) in known.filter(|(id, _)| index.symbol(*id).kind == *kind) {
        if wanted.get(&fold(name)).is_some_and(|&id| id != other) {
            let (noun, meant) = (analysis.noun(other).into(), index.symbol(other).name.clone());
            return Err(RenameError::Taken(name.into(), noun, meant));
        }
    }
    Ok(())
}

/// Checks that every name resolves as it did, so that the new one hides nothing and nothing hides it.
fn check_meaning(before: &Analysis, after: &Analysis, names: &NewNames) -> Result<(), RenameError> {
    if let Some(error) = after.first_error() {
        return Err(RenameError::WouldNotLoad(error));
    }
    let (olds, news) = (meanings(before, names), meanings(after, &NewNames::new()));
    let key =
        |all: &[Meaning<'_>], at: usize| all.get(at).map(|it| (it.0.to_owned(), it.1.clone()));
    let Some(at) = (0..olds.len().max(news.len())).find(|&at| key(&olds, at) != key(&news, at))
    else {
        return Ok(());
    };
    // A use that was lost has a place only before, and one that was gained only after.
    let (analysis, all) = if news.len() > olds.len() { (after, news) } else { (before, olds) };
    Err(RenameError::ChangesMeaning(analysis.locations(all[at].2)))
}

/// A kind, a name, and a reference to that.
type Meaning<'a> = (&'a str, String, &'a Reference);

fn meanings<'a>(analysis: &'a Analysis, names: &NewNames) -> Vec<Meaning<'a>> {
    let all = analysis.index.references.iter();
    let mut all = Vec::from_iter(all.filter(|it| it.role <= Role::Use).map(|it| {
        let Symbol { kind, name } = analysis.symbol(it.symbol);
        let name = names.get(&it.symbol).unwrap_or(name);
        (&**kind, if kind == TAGS { name.to_lowercase() } else { name.clone() }, it)
    }));
    // The tags in one cell share their origin.
    all.sort_by(|a, b| (a.2.origin, a.0, &a.1).cmp(&(b.2.origin, b.0, &b.1)));
    all
}
