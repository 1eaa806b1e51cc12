//! Loading scenarios together with their content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use prowess_base::source::{Node, SourceFiles};
use prowess_core::internal::{self, Reader, ScenarioFormat};
use prowess_core::{Content, ContentError, Registry, TickRate};

use crate::Action;
use crate::read::Context;
use crate::script::Script;

/// Actors, a timeline and expectations, with the content that they run on. It is cheap to clone.
#[derive(Clone)]
pub struct Scenario {
    name: String,
    content: Arc<Content>,
    pub(crate) script: Arc<Script>,
}

impl Scenario {
    /// Reads the scenario in a file, with the content that the file holds or includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ContentError> {
        Self::load_with(path, &Registry::new())
    }

    /// Like [`load`](Self::load), for content that uses a game's own rules.
    pub fn load_with(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, ContentError> {
        let name = path.as_ref().display().to_string();
        Content::builder().register(registry).load(path).build_one_scenario(&name)
    }

    /// Reads the text of one TOML file.
    pub fn from_toml(text: &str) -> Result<Self, ContentError> {
        Content::builder().load_str("scenario.toml", text).build_scenario()
    }

    /// The files at any depth in `folder` that hold a scenario, sorted. Those that are too broken to
    /// tell are among them, so that loading them says what is wrong.
    pub fn find_in(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, ContentError> {
        internal::scenario_files(folder.as_ref())
    }

    /// The path of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The definitions that it runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The tick rate that its file asks for.
    pub fn tick_rate(&self) -> TickRate {
        self.script.tick_rate
    }
}

brief_debug!(Scenario, |it| name: it.name);

impl ScenarioFormat<Scenario> for Registry {
    type Action = Action;
    type Script = Script;
    const GLOSSARY: &'static str = include_str!("glossary.txt");

    fn read(
        node: &Node,
        content: &Content,
        files: Option<&SourceFiles>,
        reader: &mut Reader<'_>,
    ) -> Option<Script> {
        reader.table(node, |keys| Some(Context::new(node, content, files).script(keys)))
    }

    fn scenario(name: String, content: Arc<Content>, script: Script) -> Scenario {
        Scenario { name, content, script: Arc::new(script) }
    }
}
