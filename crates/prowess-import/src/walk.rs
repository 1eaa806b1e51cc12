//! Follows folders and `include` lists, taking each file once.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::document::{self, Kind};
use super::files::MAX_FILE_BYTES;
use super::import::Imported;
use super::sheets::Sheet;
use super::table::{is_workbook, workbook};
use super::{Files, decode, is_embedded_name};
use prowess_base::source::{
    Entry, FileId, Node, Problem, SourceFiles, Span, Spanned, Value, nearest,
};

/// Files and folders on the way from the caller's path to a file.
const MAX_DEPTH: usize = 256;

/// What one path and all that it leads to may hold.
const MAX_TOTAL_BYTES: usize = 4 * MAX_FILE_BYTES;

/// What a folder gives. A file named outright may have any extension.
const EXTENSIONS: [&str; 8] = ["toml", "ini", "csv", "tsv", "json", "xlsx", "xlsm", "ods"];

const MANIFEST: &str = "Cargo.toml";

/// What belongs to Rust's tools, in a folder with a [`MANIFEST`].
const TOOLING: [&str; 6] =
    [MANIFEST, "target", "clippy.toml", "deny.toml", "rust-toolchain.toml", "rustfmt.toml"];

/// The parts of a content builder that a [`Walk`] adds to, and what it must know of the format.
pub struct Destination<'a> {
    /// The text of every file.
    pub files: &'a mut SourceFiles,
    /// The tree of each file that could be parsed.
    pub documents: &'a mut Vec<Node>,
    /// The mistakes so far.
    pub problems: &'a mut Vec<Problem>,
    /// What earlier walks found.
    pub loaded: &'a mut Loaded,
    /// Whether content may have this key at the top level.
    pub is_known_key: fn(&str) -> bool,
    /// Reads an `include` list.
    pub read_includes: fn(&Node, &mut Vec<Problem>) -> Vec<Include>,
}

/// An item of an `include` list.
pub struct Include {
    /// A file, a folder, or the name of registered files.
    pub path: Spanned<String>,
    /// The keyword for the curves of a curve table.
    pub interpolation: Option<Spanned<&'static str>>,
}

/// A `[scenario]` table, set aside for the scenario reader.
pub struct ScenarioTable {
    /// The table.
    pub node: Node,
    /// Its file was reached through `include` or a folder, rather than named by the caller.
    pub is_included: bool,
}

/// What a builder remembers from one call to the next.
#[derive(Default)]
pub struct Loaded {
    /// By canonical name and a hash of the bytes, since two [`Files`] may use the same name.
    files: BTreeMap<(PathBuf, u64), Option<LoadedFile>>,
    paths: BTreeSet<PathBuf>,
    /// The names of the registered files that are still to be loaded.
    pub embedded: Vec<(String, Span)>,
    /// Unreal's files.
    pub imported: Vec<Imported>,
    /// The sheets of abilities and effects, which complete the documents once all are known.
    pub sheets: Vec<Sheet>,
    /// The `[scenario]` tables, which are not content.
    pub scenarios: Vec<ScenarioTable>,
    /// The files that each file includes by their own names, and not by a folder's.
    includes: BTreeMap<FileId, Vec<FileId>>,
}

impl Loaded {
    /// The files and folders that were read or looked for, in sorted order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// `file`, and all that it leads to by includes that name a file.
    pub fn named_from(&self, file: FileId) -> BTreeSet<FileId> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![file]);
        while let Some(file) = pending.pop() {
            if reached.insert(file) {
                pending.extend(self.includes.get(&file).into_iter().flatten());
            }
        }
        reached
    }
}

#[derive(Clone, Copy)]
struct LoadedFile {
    id: FileId,
    kind: Kind,
    /// Its place in the builder's documents. A sheet has none.
    document: Option<usize>,
    interpolation: Option<&'static str>,
}

impl LoadedFile {
    fn sheet(id: FileId) -> Self {
        Self { id, kind: Kind::Sheet, document: None, interpolation: None }
    }
}

/// A file or folder to load.
struct Request {
    path: PathBuf,
    /// The item of an `include` list that led here.
    span: Span,
    /// The file whose `include` names this very path.
    named_by: Option<FileId>,
    interpolation: Option<Spanned<&'static str>>,
    depth: usize,
}

impl Request {
    fn first(path: &Path) -> Self {
        Self {
            path: path.into(),
            span: Span::Nowhere,
            named_by: None,
            interpolation: None,
            depth: 0,
        }
    }

    fn refuse(&self, cause: impl Display) -> Problem {
        let message = format!("cannot read `{}`: {cause}", self.path.display());
        let key = if self.span == Span::Nowhere { "" } else { "include" };
        Problem::error(self.span, message).under(key).hiding_anything()
    }
}

/// Loads one path. It goes breadth first, so a file's depth is that of the shortest way to it.
pub struct Walk<'a> {
    builder: Destination<'a>,
    files: &'a dyn Files,
    waiting: VecDeque<Request>,
    folders: BTreeSet<PathBuf>,
    /// The hash of each file so far, so that none is read twice however often it is included.
    hashes: BTreeMap<PathBuf, u64>,
    total_bytes: usize,
}

impl<'a> Walk<'a> {
    /// A walk that reads from `files`.
    pub fn new(builder: Destination<'a>, files: &'a dyn Files) -> Self {
        let (waiting, folders, hashes) = Default::default();
        Self { builder, files, waiting, folders, hashes, total_bytes: 0 }
    }

    /// Loads a file or folder, with all that it includes.
    pub fn start_at(mut self, path: &Path) {
        self.waiting.push_back(Request::first(path));
        self.finish();
    }

    /// Loads `text` as the file `name`, with all that it includes.
    pub fn start_with(mut self, name: &Path, text: &str) {
        let request = Request::first(name);
        match check_size(&request, text.as_bytes()) {
            Ok(()) => drop(self.add(&request, text)),
            Err(problem) => self.builder.problems.push(problem),
        }
        self.finish();
    }

    fn finish(mut self) {
        while let Some(request) = self.waiting.pop_front() {
            if let Err(problem) = self.visit(&request) {
                self.builder.problems.push(problem);
            }
        }
    }

    fn visit(&mut self, request: &Request) -> Result<(), Problem> {
        let canonical = self.files.canonical(&request.path);
        let watched = canonical.as_ref().unwrap_or(&request.path);
        self.builder.loaded.paths.insert(watched.clone());
        let canonical = canonical.map_err(|error| self.explain(request, &error))?;
        if request.depth > MAX_DEPTH {
            Err(request.refuse(format!("includes are nested more than {MAX_DEPTH} levels deep")))
        } else if self.files.is_folder(&request.path) {
            self.visit_folder(request, canonical)
        } else {
            self.visit_file(request, canonical)
        }
    }

    fn explain(&self, request: &Request, error: &io::Error) -> Problem {
        if error.kind() != io::ErrorKind::NotFound {
            return request.refuse(error);
        }
        let spelling = self.respell(&request.path);
        request.refuse("no such file or folder").suggest(spelling.as_deref().and_then(Path::to_str))
    }

    /// The existing path that is nearest to `path`, part by part.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for part in path {
            if self.files.canonical(&found.join(part)).is_ok() {
                found.push(part);
            } else {
                let names = self.files.list(&Path::new(".").join(&found)).ok()?;
                found.push(nearest(part.to_str()?, names.iter().filter_map(|name| name.to_str()))?);
            }
        }
        Some(found)
    }

    fn visit_folder(&mut self, request: &Request, canonical: PathBuf) -> Result<(), Problem> {
        if let Some(interpolation) = request.interpolation {
            self.builder.problems.push(not_a_curve_table(request, interpolation.span));
        }
        if !self.folders.insert(canonical) {
            return Ok(());
        }
        let mut names = self.files.list(&request.path).map_err(|error| request.refuse(error))?;
        names.sort();
        if names.iter().any(|name| name.as_os_str() == MANIFEST) {
            names.retain(|name| !TOOLING.iter().any(|&tool| name.as_os_str() == tool));
        }
        let (span, depth) = (request.span, request.depth + 1);
        for name in names.into_iter().filter(|name| !is_hidden(name)) {
            let path = request.path.join(name);
            if has_content_extension(&path) || self.files.is_folder(&path) {
                self.waiting.push_back(Request { span, depth, ..Request::first(&path) });
            }
        }
        Ok(())
    }

    fn visit_file(&mut self, request: &Request, canonical: PathBuf) -> Result<(), Problem> {
        let hash = self.hashes.get(&canonical).copied();
        let bytes = if hash.is_some() { Cow::default() } else { self.read(request)? };
        let hash = hash.unwrap_or_else(|| xxhash_rust::xxh3::xxh3_64(&bytes));
        let identity = (canonical.clone(), hash);
        let mut file = match self.builder.loaded.files.get(&identity) {
            Some(&known) => known,
            None if is_workbook(&bytes) => self.add_workbook(request, &bytes)?,
            None => self.add(request, &decode::decode(&bytes).map_err(|why| request.refuse(why))?),
        };
        if let Some(file) = &mut file {
            if request.depth == 0 {
                let scenarios = self.builder.loaded.scenarios.iter_mut();
                let own = scenarios.filter(|table| table.node.span.file() == Some(file.id));
                own.for_each(|table| table.is_included = false);
            }
            if let Some(includer) = request.named_by {
                self.builder.loaded.includes.entry(includer).or_default().push(file.id);
            }
            self.interpolate(request, file);
        }
        self.builder.loaded.files.insert(identity, file);
        self.hashes.insert(canonical, hash);
        Ok(())
    }

    fn read(&mut self, request: &Request) -> Result<Cow<'a, [u8]>, Problem> {
        let bytes = self.files.read(&request.path).map_err(|error| request.refuse(error))?;
        self.total_bytes += bytes.len();
        if self.total_bytes > MAX_TOTAL_BYTES {
            self.waiting.clear();
            let most = MAX_TOTAL_BYTES >> 20;
            return Err(request.refuse(format!("the files hold more than {most} MiB in all")));
        }
        check_size(request, &bytes).and(Ok(bytes))
    }

    fn add_workbook(
        &mut self,
        request: &Request,
        bytes: &[u8],
    ) -> Result<Option<LoadedFile>, Problem> {
        let Destination { files, problems, loaded, .. } = &mut self.builder;
        let worksheets = workbook::read(bytes).map_err(|why| request.refuse(why))?;
        let (name, mut last) = (request.path.display().to_string(), None);
        for worksheet in worksheets {
            let id = files.add(&name, worksheet.text.as_str().into());
            loaded.sheets.extend(Sheet::in_workbook(id, worksheet, files, problems));
            last = Some(LoadedFile::sheet(id));
        }
        Ok(last)
    }

    fn add(&mut self, request: &Request, text: &str) -> Option<LoadedFile> {
        let Destination { files, documents, problems, loaded, is_known_key, read_includes } =
            &mut self.builder;
        let text = decode::tidy(text);
        let id = files.add(&request.path.display().to_string(), text.as_str().into());
        if let Some(sheet) =
            Sheet::in_csv(id, &text, document::is_named_table(&request.path), files)
        {
            loaded.sheets.push(sheet);
            return Some(LoadedFile::sheet(id));
        }
        let Some(mut document) = document::parse(id, &request.path, &text, *is_known_key, problems)
        else {
            let reason = problems.pop()?;
            let includes_more = text.lines().any(|line| line.trim_start().starts_with("include"));
            if includes_more {
                // The two copies are reported as one.
                problems.push(reason.clone().hiding_anything());
            }
            problems.push(reason.hiding(&text));
            return None;
        };
        if document.kind == Kind::TagIni {
            // Unreal accepts a redirect to a tag that only its C++ code declares.
            files.make_lenient(id);
        }
        let is_included = request.depth > 0;
        loaded
            .scenarios
            .extend(document.root.take("scenario").map(|node| ScenarioTable { node, is_included }));
        let includes = document.root.take("include").map(|list| read_includes(&list, problems));
        let (named, includes): (Vec<_>, Vec<_>) =
            includes.into_iter().flatten().partition(|it| is_embedded_name(&it.path.value));
        for Include { path, interpolation } in named {
            let refuse =
                |key: Spanned<_>| not_a_curve_table(&Request::first(path.value.as_ref()), key.span);
            problems.extend(interpolation.map(refuse));
            loaded.embedded.push((path.value, path.span));
        }
        let folder = request.path.parent().unwrap_or(Path::new(""));
        self.waiting.extend(includes.into_iter().map(|include| Request {
            path: folder.join(include.path.value.trim().replace('\\', "/")).components().collect(),
            span: include.path.span,
            named_by: Some(id),
            interpolation: include.interpolation,
            depth: request.depth + 1,
        }));
        if document.kind != Kind::Toml {
            loaded
                .imported
                .push(Imported { document: documents.len(), comments: document.comments });
        }
        documents.push(document.root);
        Some(LoadedFile {
            id,
            kind: document.kind,
            document: Some(documents.len() - 1),
            interpolation: None,
        })
    }

    /// An include that names an interpolation beats one that does not, whichever comes first.
    fn interpolate(&mut self, request: &Request, file: &mut LoadedFile) {
        let Some(Spanned { value: wanted, span }) = request.interpolation else { return };
        let Destination { documents, problems, .. } = &mut self.builder;
        match file.interpolation.replace(wanted) {
            _ if file.kind != Kind::CurveTable => problems.push(not_a_curve_table(request, span)),
            Some(other) if other != wanted => {
                let name = request.path.display();
                let message = format!("`{name}` is included as both `{other}` and `{wanted}`");
                problems.push(Problem::error(span, message).under("include.interpolation"));
            }
            Some(_) => {}
            None => {
                let word = Node::new(Value::Text(wanted.to_string()), span);
                let sections =
                    file.document.map(|at| entries(&mut documents[at])).unwrap_or_default();
                for curve in sections.flat_map(|curves| entries(&mut curves.node)) {
                    if let Value::Table(keys) = &mut curve.node.value {
                        keys.push(Entry::new("interpolation", span, word.clone()));
                    }
                }
            }
        }
    }
}

fn entries(table: &mut Node) -> std::slice::IterMut<'_, Entry> {
    table.table_mut().map(|entries| entries.iter_mut()).unwrap_or_default()
}

fn check_size(request: &Request, bytes: &[u8]) -> Result<(), Problem> {
    if bytes.len() <= MAX_FILE_BYTES {
        return Ok(());
    }
    let problem = request.refuse(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    Err(problem.help("split it into several files"))
}

fn not_a_curve_table(request: &Request, span: Span) -> Problem {
    let name = request.path.display();
    let message =
        format!("`interpolation` needs a curve table in CSV or JSON; `{name}` is not one");
    Problem::error(span, message).under("include.interpolation")
}

/// Spreadsheets mark an open file with a lock file whose name starts with `~$`.
fn is_hidden(name: &Path) -> bool {
    let name = name.as_os_str().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

fn has_content_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
