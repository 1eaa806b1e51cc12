//! What the editor has open, and the newest analysis of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use lsp_server::Notification;
use prowess::{Content, Registry};
use url::Url;

use super::protocol::{AboutDocument, Document, Initialize, Uri};
use crate::overlay::canonical;
use crate::text::Text;
use crate::{Analysis, Project};

pub(super) struct Workspace {
    pub(super) project: Project,
    /// The editor has no folder, so the files that it has open are what is loaded.
    loads_open_files: bool,
    /// Its folders, in their canonical spelling and in the editor's.
    folders: Vec<(PathBuf, PathBuf)>,
    /// By canonical path.
    pub(super) open: BTreeMap<PathBuf, Document>,
    /// It is dropped when a file changes.
    analysis: Option<Rc<Analysis>>,
    pub(super) last_loaded: Option<Arc<Content>>,
}

impl Workspace {
    pub(super) fn new(paths: &[PathBuf], editor: Initialize, registry: &Registry) -> Self {
        let listed = editor.workspace_folders.filter(|all| !all.is_empty());
        let uris = listed.map_or(Vec::from_iter(editor.root_uri), |all| {
            all.into_iter().map(|it| it.uri).collect()
        });
        let folders = Vec::from_iter(uris.iter().filter_map(Uri::path));
        Self {
            project: Project::new(if paths.is_empty() { &folders } else { paths }, registry),
            loads_open_files: paths.is_empty() && folders.is_empty(),
            folders: folders.into_iter().map(|folder| (canonical(&folder), folder)).collect(),
            open: BTreeMap::new(),
            analysis: None,
            last_loaded: None,
        }
    }

    pub(super) fn analysis(&mut self) -> Rc<Analysis> {
        let analysis = self.analysis.get_or_insert_with(|| Rc::new(self.project.analyse()));
        self.last_loaded = analysis.built.as_ref().ok().cloned().or(self.last_loaded.take());
        analysis.clone()
    }

    pub(super) fn look_at_disk(&mut self) {
        self.analysis.take_if(|analysis| analysis.seen.has_changed());
    }

    /// A notification has no answer, so one that is unknown or malformed is passed over.
    pub(super) fn notify(&mut self, Notification { method, params }: Notification) {
        let Ok(AboutDocument { text_document: mut document, content_changes }) =
            serde_json::from_value(params)
        else {
            return;
        };
        let Some(path) = document.uri.path().as_deref().map(canonical) else { return };
        let buffers = &mut self.project.buffers;
        match (&*method, buffers.get_mut(&path)) {
            ("textDocument/didOpen", _) => {
                buffers.insert(path.clone(), Text::new(document.text.take().unwrap_or_default()));
                self.open.insert(path, document);
            }
            ("textDocument/didChange", Some(text)) => {
                for change in content_changes {
                    match change.range {
                        Some(extent) => text.replace(extent, &change.text),
                        None => *text = Text::new(change.text),
                    }
                }
                self.open.insert(path, document);
            }
            ("textDocument/didClose", _) => {
                buffers.remove(&path);
                self.open.remove(&path);
            }
            _ => return,
        }
        if self.loads_open_files {
            self.project.paths = self.open.keys().cloned().collect();
        }
        self.analysis = None;
    }

    /// A file's address as the editor spells it, which may be through a symbolic link.
    pub(super) fn uri(&self, path: &Path) -> Option<String> {
        if let Some(document) = self.open.get(path) {
            return Some(document.uri.0.clone());
        }
        let respell =
            |(real, spelt): &(PathBuf, PathBuf)| Some(spelt.join(path.strip_prefix(real).ok()?));
        let path = self.folders.iter().find_map(respell).unwrap_or_else(|| path.into());
        Url::from_file_path(path).ok().map(String::from)
    }
}
