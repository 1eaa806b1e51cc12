//! What is loaded together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use prowess::{Content, Registry};
use prowess_base::source::index;

use crate::Analysis;
use crate::overlay::{Overlay, Unsaved};
use crate::text::Text;

/// Files and folders that are loaded together, and the rules that they may use.
pub struct Project {
    pub(crate) paths: Vec<PathBuf>,
    registry: Registry,
    /// The editor's text of each open file, by canonical path.
    pub(crate) buffers: BTreeMap<PathBuf, Text>,
}

impl Project {
    /// A path may also name embedded content, such as `shooter:stock`.
    pub fn new(paths: &[PathBuf], registry: &Registry) -> Self {
        Self { paths: paths.into(), registry: registry.clone(), buffers: BTreeMap::new() }
    }

    /// Builds the content and its scenarios as they are now.
    pub fn analyse(&self) -> Analysis {
        self.analyse_with([])
    }

    /// The same, as if some files held other bytes.
    pub(crate) fn analyse_with<'a>(
        &'a self,
        changed: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Analysis {
        self.analyse_part(&self.paths, changed)
    }

    /// The same, of what `paths` lead to.
    pub(crate) fn analyse_part<'a>(
        &'a self,
        paths: &[PathBuf],
        changed: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Analysis {
        let buffers = self.buffers.iter().map(|(path, text)| (&**path, text.as_str().as_bytes()));
        let unsaved = Unsaved::from_iter(buffers.chain(changed));
        let overlay = Overlay { unsaved, seen: Default::default() };
        let (built, index) = index::record(|| {
            let mut builder = Content::builder();
            builder.register(&self.registry);
            for path in paths {
                match path.to_str().filter(|name| prowess_import::is_embedded_name(name)) {
                    Some(name) => builder.include(name),
                    None => builder.load_from(&overlay, path),
                };
            }
            builder.lint().build_with_scenarios()
        });
        Analysis::new(built, index, overlay.seen.into_inner())
    }
}
