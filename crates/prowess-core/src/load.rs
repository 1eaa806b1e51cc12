//! Reading content from files.

use std::path::Path;
use std::sync::Arc;

use prowess_import::sheets::{self, ExportedRow, Format};
use prowess_import::{Destination, DiskFiles, Files, Include, Walk, is_embedded_name, to_toml};

use crate::abilities::AbilityDef;
use crate::content::{
    FromContent, Keyword, Note, OTHER_KEYS, Reader, SECTIONS, Spanned, Survey, TAG_LISTS,
    Vocabulary,
};
use crate::effects::EffectDef;
use crate::source::{Node, Problem, Span, Value, nearest, with_search_budget};
use crate::{Content, ContentBuilder, ContentError, Diagnostic, Interpolation, Severity};

impl ContentBuilder {
    /// Adds the content in a file or folder, with all that it includes.
    ///
    /// A folder gives its `.toml`, `.ini`, `.csv`, `.tsv`, `.json`, `.xlsx`, `.xlsm` and `.ods` files
    /// at any depth, except hidden ones, a Rust package's `Cargo.toml`, and the `target` folder and
    /// tool settings beside it. A file that is reached twice counts once.
    pub fn load(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.load_from(&DiskFiles, path)
    }

    /// Like [`load`](Self::load), with `files` in place of the disk.
    pub fn load_from(&mut self, files: &dyn Files, path: impl AsRef<Path>) -> &mut Self {
        self.walk(files).start_at(path.as_ref());
        self
    }

    /// Adds the content in `text`, which may be any kind of file that [`load`](Self::load) reads.
    ///
    /// Diagnostics call it `name`, and what it includes is looked for on disk beside `name`.
    pub fn load_str(&mut self, name: &str, text: &str) -> &mut Self {
        self.walk(&DiskFiles).start_with(Path::new(name), text);
        self
    }

    /// The files and folders that were read or looked for so far, in sorted order.
    ///
    /// Watch these to learn when to load again. Ask before [`build`](Self::build), which forgets them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.loaded.paths()
    }

    /// Adds [registered files](crate::Registry::files), as `include = ["namespace:name"]` does.
    pub fn include(&mut self, name: &str) -> &mut Self {
        self.loaded.embedded.push((name.into(), Span::Nowhere));
        self
    }

    /// [Includes](Self::include) a name such as `game:stock`, and [loads](Self::load) any other path.
    pub fn load_or_include(&mut self, source: impl AsRef<Path>) -> &mut Self {
        let source = source.as_ref();
        match source.to_str().filter(|name| is_embedded_name(name)) {
            Some(name) => self.include(name),
            None => self.load(source),
        }
    }

    /// Makes the build also warn of what is legal but is seldom meant, as `prowess check` does.
    ///
    /// Call it once the whole of a game's content is loaded, with its scenarios.
    pub fn lint(&mut self) -> &mut Self {
        self.linted = Some(self.loaded.scenarios.iter().map(|table| table.node.clone()).collect());
        self
    }

    /// Like [`build`](Self::build), but also gives a sheet's row for each ability and effect.
    #[doc(hidden)]
    pub fn export(&mut self) -> Result<(Arc<Content>, Vec<ExportedRow>), ContentError> {
        self.finish_loading();
        let rows = sheets::export(&self.documents, &self.files);
        Ok((self.build()?, rows))
    }

    /// Does what had to wait until every file and definition was given.
    pub(crate) fn finish_loading(&mut self) {
        self.finish_loading_with(Self::drop_clashing_tests);
    }

    /// The same, with another way to take out the tests that cannot be loaded together.
    pub(crate) fn finish_loading_with<T>(&mut self, take_tests: fn(&mut Self) -> T) -> T {
        self.load_embedded();
        let tests = take_tests(self);
        let Self { files, documents, problems, loaded, .. } = self;
        let sheets = std::mem::take(&mut loaded.sheets);
        if !sheets.is_empty() {
            let keys = [keys_of::<AbilityDef>(), keys_of::<EffectDef>()];
            let format = Format { keys, tag_lists: &TAG_LISTS };
            with_search_budget(|| sheets::merge(&sheets, &format, files, documents, problems));
        }
        tests
    }

    /// This waits for the build, since the files may be registered after they were included.
    fn load_embedded(&mut self) {
        while let Some((name, span)) = self.loaded.embedded.pop() {
            if let Some(files) = self.registry.files.get(&name).cloned() {
                self.load_from(&files, &name);
                continue;
            }
            let spelling = nearest(&name, self.registry.files.keys().map(String::as_str));
            let problem = Problem::error(span, format!("no files are registered as `{name}`"))
                .help("the game's Rust code must register them");
            self.problems.push(problem.suggest(spelling).under("include").hiding_anything());
        }
    }

    /// Like [`build`](Self::build), but gives the text of one TOML file that can take the place of
    /// all the Unreal files that were loaded, comments included, and then the warnings.
    ///
    /// `interpolation` is for the curves whose `include` gave none. A redirect to an unknown tag,
    /// which only an `.ini` file may hold, becomes a comment.
    pub fn import(
        &mut self,
        interpolation: Option<Interpolation>,
    ) -> Result<(String, Vec<Diagnostic>), ContentError> {
        let files = std::mem::take(&mut self.loaded.imported);
        if files.is_empty() && self.problems.iter().all(|it| it.severity != Severity::Error) {
            let message = "none of these files is one of Unreal's tag, curve or attribute files";
            self.problems.push(Problem::error(Span::Nowhere, message));
        }
        let documents = self.documents.clone();
        let content = self.build()?;
        let text = to_toml(files, &documents, content.tags(), interpolation.map(word));
        Ok((text, content.warnings().to_vec()))
    }

    fn walk<'a>(&'a mut self, from: &'a dyn Files) -> Walk<'a> {
        let Self { files, documents, problems, loaded, .. } = self;
        let is_known_key =
            |key: &str| SECTIONS.names.contains(&key) || OTHER_KEYS.names.contains(&key);
        Walk::new(
            Destination { files, documents, problems, loaded, is_known_key, read_includes },
            from,
        )
    }
}

impl Content {
    /// Compiles a file or folder, with all that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Arc<Self>, ContentError> {
        Self::builder().load(path).build()
    }

    /// Compiles the text of one TOML file.
    pub fn from_toml(text: &str) -> Result<Arc<Self>, ContentError> {
        Self::builder().load_str("content.toml", text).build()
    }
}

keys! {
    const INCLUDE {
        /// The file or folder.
        path;
        /// For a curve table in CSV or JSON, how its curves run between their keys.
        interpolation;
    }
}

from_table!(Include short for "path", |keys| {
    keys.describe(&INCLUDE);
    let path: Option<Spanned<String>> = keys.required("path");
    let interpolation = keys
        .optional("interpolation")
        .map(|Spanned { value, span }| Spanned { value: word(value), span });
    if path.as_ref()?.value.trim().is_empty() {
        keys.reject("path", "the path is empty");
        return None;
    }
    Some(Self { path: path?, interpolation })
});

fn read_includes(list: &Node, problems: &mut Vec<Problem>) -> Vec<Include> {
    let no_names = Vocabulary::default();
    let mut reader = Reader::new(&no_names);
    let includes = reader.under("include", |reader| reader.read(list));
    problems.extend(reader.problems.into_iter().map(Problem::hiding_anything));
    includes.unwrap_or_default()
}

/// The keys that the reader of `T` asks for.
fn keys_of<T: FromContent>() -> Vec<String> {
    let (no_names, subject) = (Vocabulary::default(), Span::caller());
    let mut reader = Reader::new(&no_names);
    reader.survey = Some(Survey { subject, notes: Default::default() });
    reader.read::<T>(&Node::new(Value::Table(Vec::new()), subject));
    let notes = reader.survey.into_iter().flat_map(|survey| survey.notes.into_inner());
    notes.filter_map(|note| if let Note::Asked(key) = note { Some(key) } else { None }).collect()
}

fn word(interpolation: Interpolation) -> &'static str {
    Interpolation::ALL[interpolation as usize].0
}
