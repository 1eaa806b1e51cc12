//! Finding the files that hold scenarios, and keeping their helpers apart.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::content::SECTIONS;
use crate::source::{Entry, FileId, Node, Problem, Span, Value};
use crate::{ContentBuilder, ContentError, Severity};

/// The folders whose scenarios are only tests.
const TEST_FOLDERS: [&str; 2] = ["tests", "scenarios"];

/// A file with a scenario, which defines a name that another such file does too, or includes one
/// that does.
struct Clashing {
    /// Its position among the scenario tables.
    scenario: usize,
    file: FileId,
    document: usize,
    /// Where it defines that name, if it does so itself.
    definition: Option<Span>,
    /// Itself, and the files that it includes by name.
    needs: BTreeSet<FileId>,
    is_in_test_folder: bool,
}

impl ContentBuilder {
    /// A game that loads a folder does not want the tests in it, which cannot all be loaded. Those
    /// that the caller named stay, with those that they include by name.
    pub(crate) fn drop_clashing_tests(&mut self) {
        let tests = self.clashing_tests();
        let named = tests.iter().filter(|test| !self.loaded.scenarios[test.scenario].is_included);
        let wanted = BTreeSet::from_iter(named.flat_map(|test| &test.needs));
        for test in tests.iter().filter(|it| it.is_in_test_folder && !wanted.contains(&it.file)) {
            self.take_document(test);
        }
    }

    /// Takes the documents of the clashing tests. Gives those that each needs, by the position of
    /// its scenario table.
    pub(super) fn set_tests_aside(&mut self) -> BTreeMap<usize, Vec<Node>> {
        let mut tests = self.clashing_tests();
        tests.retain(|test| test.is_in_test_folder);
        let mut taken =
            BTreeMap::from_iter(tests.iter().map(|it| (it.file, self.take_document(it))));
        let others = self.clashing_tests();
        let reached_by_games =
            others.iter().filter(|it| self.loaded.scenarios[it.scenario].is_included);
        let warn = |definition| {
            let message = "another scenario's file defines this too, so a game cannot load this \
                           folder whole";
            Problem::warning(definition, message)
                .help("rename one of them, or move the tests into a folder called `tests`")
        };
        self.problems.extend(reached_by_games.filter_map(|test| test.definition).map(warn));
        taken.extend(others.iter().map(|test| (test.file, self.take_document(test))));
        let needed = |test: &Clashing| {
            (test.scenario, test.needs.iter().filter_map(|file| taken.get(file)).cloned().collect())
        };
        tests.iter().chain(&others).map(needed).collect()
    }

    fn take_document(&mut self, test: &Clashing) -> Node {
        let empty = Node::new(Value::Table(Vec::new()), Span::Nowhere);
        std::mem::replace(&mut self.documents[test.document], empty)
    }

    fn clashing_tests(&self) -> Vec<Clashing> {
        let documents = self.documents.iter().enumerate();
        let documents =
            BTreeMap::from_iter(documents.filter_map(|(at, root)| Some((root.span.file()?, at))));
        let tests = self.loaded.scenarios.iter().enumerate().filter_map(|(at, table)| {
            let file = table.node.span.file()?;
            Some((at, file, definitions(&self.documents[*documents.get(&file)?])))
        });
        let (tests, mut definers) = (Vec::from_iter(tests), BTreeMap::<&str, usize>::new());
        for name in tests.iter().flat_map(|(.., defined)| defined.keys()) {
            *definers.entry(name).or_default() += 1;
        }
        let clashes = BTreeMap::from_iter(tests.iter().filter_map(|(_, file, defined)| {
            Some((*file, *defined.iter().find(|(name, _)| definers[name.as_str()] > 1)?.1))
        }));
        let clashing = tests.iter().filter_map(|&(scenario, file, _)| {
            let needs = self.loaded.named_from(file);
            needs.iter().find(|file| clashes.contains_key(file))?;
            let place = self.files.locate(self.loaded.scenarios[scenario].node.span)?;
            let (document, definition) = (documents[&file], clashes.get(&file).copied());
            let is_in_test_folder = is_in_test_folder(place.file.as_ref());
            Some(Clashing { scenario, file, document, definition, needs, is_in_test_folder })
        });
        clashing.collect()
    }
}

fn is_in_test_folder(file: &Path) -> bool {
    let whole = std::path::absolute(file).unwrap_or_default();
    let own = whole.parent().and_then(Path::file_name);
    let mut folders = file.parent().into_iter().flatten().chain(own);
    folders.any(|folder| TEST_FOLDERS.iter().any(|known| folder.eq_ignore_ascii_case(known)))
}

/// Each name that a document defines, after its kind.
fn definitions(root: &Node) -> BTreeMap<String, Span> {
    fn inside(entry: &Entry) -> &[Entry] {
        entry.node.table().unwrap_or_default()
    }
    let mut found = BTreeMap::new();
    for section in root.table().unwrap_or_default().iter().filter(|it| it.key != "redirects") {
        for entry in inside(section) {
            let (name, members) = (format!("{}.{}", section.key, entry.key), inside(entry).iter());
            let is_dotted_curve =
                section.key == "curves" && members.clone().all(|it| it.node.table().is_some());
            // A game's own tables have a namespace, so their names lie one level deeper.
            if is_dotted_curve || !SECTIONS.names.contains(&section.key.as_str()) {
                found.extend(members.map(|it| (format!("{name}.{}", it.key), it.key_span)));
                continue;
            }
            if section.key == "attribute_sets" {
                found.extend(members.map(|it| (format!("attributes.{}", it.key), it.key_span)));
            }
            found.insert(name, entry.key_span);
        }
    }
    found
}

/// The files in `folder` that hold a scenario, or are too broken to tell, sorted.
pub fn scenario_files(folder: &Path) -> Result<Vec<PathBuf>, ContentError> {
    let mut builder = ContentBuilder::default();
    builder.load(folder);
    let ContentBuilder { files, mut problems, loaded, .. } = builder;
    problems.retain(|problem| problem.severity == Severity::Error);
    let (located, unread): (Vec<_>, _) =
        problems.into_iter().partition(|it| it.span != Span::Nowhere);
    ContentError::check(files.diagnose(unread))?;
    let spans = loaded.scenarios.iter().map(|table| table.node.span);
    let spans = spans.chain(located.iter().map(|problem| problem.span));
    let root = folder.canonicalize().unwrap_or_default();
    // Another file may have reached it first, by a path with `..` in it.
    let in_folder = |file: String| {
        let inside = Path::new(&file).canonicalize().ok()?;
        match inside.strip_prefix(&root) {
            Ok(rest) => Some(folder.join(rest)),
            Err(_) => is_linked_from(folder, file.as_ref()).then(|| file.into()),
        }
    };
    let mut found = Vec::from_iter(spans.filter_map(|span| in_folder(files.locate(span)?.file)));
    found.sort();
    found.dedup();
    Ok(found)
}

fn is_linked_from(folder: &Path, file: &Path) -> bool {
    file.strip_prefix(folder).is_ok_and(|rest| rest.iter().all(|part| part != ".."))
}
