//! Loading scenarios together with their content.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::read::read_script;
use super::script::Script;
use crate::source::{Node, Problem, Span};
use crate::{Content, ContentBuilder, ContentError, Registry, Severity, TickRate};

/// Actors, a timeline and expectations, with the content that they run on. It is cheap to clone.
#[derive(Clone)]
pub struct Scenario {
    name: String,
    content: Arc<Content>,
    pub(super) script: Arc<Script>,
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

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("name", &self.name).finish_non_exhaustive()
    }
}

/// # Scenarios
impl ContentBuilder {
    /// Like [`build`](Self::build), but gives the scenario of the one loaded file that has one.
    /// Those of included files are ignored.
    pub fn build_scenario(&mut self) -> Result<Scenario, ContentError> {
        self.build_one_scenario("the content")
    }

    /// Like [`build`](Self::build), but also reads every scenario, those of included files too.
    pub fn build_with_scenarios(&mut self) -> Result<(Arc<Content>, Vec<Scenario>), ContentError> {
        let tables = std::mem::take(&mut self.loaded.scenarios);
        let places = tables.iter().flat_map(|table| entry_nodes(&table.node));
        let places: BTreeMap<_, _> =
            places.filter_map(|node| Some((node.span, self.files.locate(node.span)?))).collect();
        let names = Vec::from_iter(tables.iter().map(|table| self.file_name(&table.node)));
        let (content, scripts) = self.build_with(|content, problems| {
            let read = |node| read_script(node, content, &places, problems);
            Vec::from_iter(tables.iter().map(|table| &table.node).map(read))
        })?;
        let scenario =
            |(name, script)| Scenario { name, content: content.clone(), script: Arc::new(script) };
        let scenarios = names.into_iter().zip(scripts).map(scenario).collect();
        Ok((content, scenarios))
    }

    fn build_one_scenario(&mut self, what: &str) -> Result<Scenario, ContentError> {
        self.loaded.scenarios.retain(|table| !table.is_included);
        if let Some(second) = self.loaded.scenarios.get(1) {
            let message = "only one of the files that are loaded together may hold a scenario";
            self.problems.push(Problem::error(second.node.span, message));
        }
        // A file that could not be read may well have a scenario.
        let is_readable = self.problems.iter().all(|found| found.severity != Severity::Error);
        if self.loaded.scenarios.is_empty() && is_readable {
            let message = format!("{what} has no `[scenario]` table");
            self.problems.push(Problem::error(Span::Nowhere, message));
        }
        let (_, mut scenarios) = self.build_with_scenarios()?;
        // With no scenario, the build has failed above.
        Ok(scenarios.swap_remove(0))
    }

    fn file_name(&self, node: &Node) -> String {
        self.files.locate(node.span).map(|place| place.file).unwrap_or_default()
    }
}

fn entry_nodes(scenario: &Node) -> &[Node] {
    scenario.get("timeline").and_then(Node::list).unwrap_or_default()
}
