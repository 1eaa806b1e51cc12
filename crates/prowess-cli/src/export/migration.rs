//! `--move`: the edits that leave the exported values in the sheet alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use prowess::Registry;
use prowess::sheets::ExportedRow;

use super::ExportError;
use super::draft::DraftFiles;
use super::edit::TomlFile;
use super::grid::Notes;

pub(super) struct Migration {
    /// By canonical path.
    files: BTreeMap<PathBuf, TomlFile>,
    pub(super) notes: Notes,
}

impl Migration {
    /// Drops from `rows` the values that stay where they are: in other sheets, in embedded files,
    /// and in tests that are not among `paths` themselves.
    pub(super) fn plan(
        rows: &mut Vec<ExportedRow>,
        paths: &[PathBuf],
        sheet: &Path,
    ) -> Result<Self, ExportError> {
        let named = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let places =
            rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.location.as_ref());
        let names =
            BTreeSet::from_iter(places.filter(|it| it.cell.is_none()).map(|it| it.file.clone()));
        let (mut files, mut canonical, mut notes) =
            (BTreeMap::new(), BTreeMap::new(), Notes::new());
        for name in names {
            let Ok(path) = Path::new(&name).canonicalize() else { continue };
            let mut file = TomlFile::read(&path)?;
            if !file.has_scenario() || named.contains(&path) {
                // Whatever loads this file must still get its values.
                file.include(sheet);
                files.insert(path.clone(), file);
                canonical.insert(name, path);
            }
        }
        for row in rows.iter_mut() {
            for cell in std::mem::take(&mut row.cells) {
                let path = cell.location.as_ref().and_then(|place| canonical.get(&place.file));
                let Some(file) = path.and_then(|path| files.get_mut(path)) else { continue };
                let comments = file.take(row.section.key(), &row.name, &cell.path);
                let labelled =
                    comments.iter().map(|comment| format!("{}: {comment}", cell.heading));
                notes.entry((row.section, row.name.clone())).or_default().extend(labelled);
                row.cells.push(cell);
            }
        }
        rows.retain(|row| !row.cells.is_empty());
        notes.retain(|_, comments| !comments.is_empty());
        if rows.is_empty() { Err(ExportError::NothingToMove) } else { Ok(Self { files, notes }) }
    }

    /// Makes the edits in `draft`, and checks that `paths` still give the content with `fingerprint`.
    pub(super) fn rehearse(
        self,
        draft: &mut DraftFiles,
        paths: &[PathBuf],
        registry: &Registry,
        fingerprint: u64,
    ) -> Result<(), ExportError> {
        self.files.iter().for_each(|(path, file)| draft.edit(path.clone(), file.text()));
        let changed = |error: prowess::ContentError| {
            ExportError::Changed(String::from_iter(
                error.diagnostics().first().map(|it| format!(": {}", it.message)),
            ))
        };
        let (_, scenarios) = draft.load(paths, registry).build_with_scenarios().map_err(changed)?;
        for scenario in scenarios {
            self.complete(draft, Path::new(scenario.name()), paths, registry)?;
        }
        let content = draft.load(paths, registry).build().map_err(changed)?;
        if content.fingerprint() == fingerprint {
            Ok(())
        } else {
            Err(ExportError::Changed(String::new()))
        }
    }

    /// The sheet has rows for all the edited files, so a scenario that loads some of them now needs
    /// the whole content.
    fn complete(
        &self,
        draft: &mut DraftFiles,
        scenario: &Path,
        paths: &[PathBuf],
        registry: &Registry,
    ) -> Result<(), ExportError> {
        let Ok(path) = scenario.canonicalize() else { return Ok(()) };
        let builder = draft.load(std::slice::from_ref(&path), registry);
        let reached = builder.paths().filter(|&it| self.files.contains_key(it)).count();
        if reached == 0 || reached == self.files.len() {
            return Ok(());
        }
        let mut file = match self.files.get(&path) {
            Some(edited) => edited.clone(),
            None => TomlFile::read(&path)?,
        };
        let whole = paths.iter().filter_map(|it| it.canonicalize().ok()).filter(|it| *it != path);
        whole.for_each(|other| file.include(&other));
        draft.edit(path, file.text());
        Ok(())
    }
}
