//! Files that a game has registered under a name, which content includes as `namespace:name`.

use std::path::Path;

use super::MemoryFiles;
use crate::ContentBuilder;
use crate::source::{Problem, Span, nearest};

/// Whether an `include` names registered files. One letter before the colon is a drive.
pub(super) fn is_name(path: &str) -> bool {
    let is_word = |part: &str| part.chars().all(|c| c.is_alphanumeric() || c == '_');
    path.split_once(':').is_some_and(|(space, name)| {
        space.len() > 1 && !name.is_empty() && is_word(space) && is_word(name)
    })
}

impl MemoryFiles {
    /// Puts the files in a folder called `name`, which is what diagnostics then show.
    pub(crate) fn embedded(
        name: &str,
        files: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Self {
        let mut folder = Self::new();
        for (path, text) in files {
            folder.insert(format!("{name}/{path}"), text.as_bytes());
        }
        folder
    }
}

impl ContentBuilder {
    /// Adds [registered files](crate::Registry::files), as `include = ["namespace:name"]` does.
    pub fn include(&mut self, name: &str) -> &mut Self {
        self.loaded.embedded.push((name.into(), Span::Nowhere));
        self
    }

    /// [Includes](Self::include) a name such as `game:stock`, and [loads](Self::load) any other path.
    pub fn load_or_include(&mut self, source: impl AsRef<Path>) -> &mut Self {
        let source = source.as_ref();
        match source.to_str().filter(|name| is_name(name)) {
            Some(name) => self.include(name),
            None => self.load(source),
        }
    }

    /// This waits for the build, since the files may be registered after they were included.
    pub(crate) fn load_embedded(&mut self) {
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
}
