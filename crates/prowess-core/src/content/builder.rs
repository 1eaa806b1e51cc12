use std::sync::Arc;

use super::{Content, compile};
use crate::registry::Registry;
use crate::source::{ContentError, Node, Problem, SourceFiles, index, with_search_budget};

/// Gathers content from files and from Rust, then compiles it all at once.
///
/// The order of the calls does not matter. Mistakes are kept until [`build`](Self::build), which
/// reports them together.
#[derive(Default)]
pub struct ContentBuilder {
    pub(crate) files: SourceFiles,
    /// Each is a table with the top-level keys of a content file.
    pub(crate) documents: Vec<Node>,
    pub(crate) problems: Vec<Problem>,
    #[cfg(feature = "load")]
    pub(crate) loaded: prowess_import::Loaded,
    pub(crate) registry: Registry,
    /// The scenarios to lint with the content, if it is to be linted.
    #[cfg(feature = "load")]
    pub(crate) linted: Option<Vec<Node>>,
}
brief_debug!(ContentBuilder, |it| registry: it.registry);

impl ContentBuilder {
    /// Lets content use the rules in `registry`, besides any registered before.
    pub fn register(&mut self, registry: &Registry) -> &mut Self {
        self.registry.merge(registry);
        self
    }

    /// Compiles everything gathered, and leaves the builder empty.
    pub fn build(&mut self) -> Result<Arc<Content>, ContentError> {
        self.build_with(|_, _, _| ()).map(|(content, ())| content)
    }

    /// Also reads something else against the content, so that its mistakes join the same report.
    pub(crate) fn build_with<T>(
        &mut self,
        read_more: impl FnOnce(&Content, &SourceFiles, &mut Vec<Problem>) -> T,
    ) -> Result<(Arc<Content>, T), ContentError> {
        #[cfg(feature = "load")]
        let linted = {
            self.finish_loading();
            self.linted.take().map(|scenarios| (self.documents.clone(), scenarios))
        };
        let Self { files, documents, mut problems, registry, .. } = std::mem::take(self);
        let (mut content, more) = with_search_budget(|| {
            let content = compile::compile(documents, registry, &mut problems);
            let more = read_more(&content, &files, &mut problems);
            #[cfg(feature = "load")]
            if let Some((documents, scenarios)) = linted {
                index::unrecorded(|| {
                    super::lints::run(&content, documents, &scenarios, &mut problems)
                });
            }
            (content, more)
        });
        let diagnostics = files.diagnose(problems);
        index::with(|index| index.files = files.clone());
        (content.sources.files, content.conditions) = (files, Vec::new());
        content.warnings = ContentError::check(diagnostics)?;
        Ok((Arc::new(content), more))
    }
}
