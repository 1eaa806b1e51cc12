//! What commands load and play: content, a mode and a tick rate.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use prowess::{Content, ContentBuilder, Def, Registry};
use prowess_shooter::game::Mode;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct ContentArgs {
    /// A folder of content, or embedded content such as game:stock, to play instead of the stock content
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// The mode to play, instead of the content's first
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
}

impl ContentArgs {
    pub(crate) fn new(content: PathBuf, mode: String) -> Self {
        Self { content: Some(content), mode: Some(mode) }
    }

    pub(crate) fn source(&self) -> &Path {
        self.content.as_deref().unwrap_or(Path::new("shooter:stock"))
    }

    /// Gives nothing if the input is bad, and says why.
    pub(crate) fn load(
        &self,
        registry: &Registry,
        console: &mut Console<'_>,
    ) -> Option<(Arc<Content>, Def<Mode>)> {
        let mut builder = Content::builder();
        builder.register(registry).load_or_include(self.source());
        let content =
            builder.build().map_err(|error| console.diagnose(error.diagnostics())).ok()?;
        console.diagnose(content.warnings());
        let mode = match &self.mode {
            Some(name) => content.find(name).map_err(|error| error.to_string()),
            None => (content.all().next().map(|(mode, _)| mode))
                .ok_or_else(|| "the content has no `[shooter.modes.Name]` table to play".into()),
        };
        let mode = mode.map_err(|message| console.error(message)).ok()?;
        Some((content, mode))
    }
}

pub(crate) fn tick_rate(text: &str) -> Result<prowess::TickRate, String> {
    let per_second = text.parse().or(Err("expected a whole number of ticks a second"))?;
    prowess::TickRate::new(per_second).map_err(|error| error.to_string())
}

pub(crate) fn builder_for(paths: &[PathBuf], registry: &Registry) -> ContentBuilder {
    let mut builder = Content::builder();
    builder.register(registry);
    for path in paths {
        builder.load_or_include(path);
    }
    builder
}
