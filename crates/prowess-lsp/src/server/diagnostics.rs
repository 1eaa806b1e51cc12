//! Telling the editor of errors and warnings, in every file of the project.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use lsp_server::Notification;
use prowess::{Diagnostic, Location, Severity};
use serde_json::{Value, json};

use super::protocol::{ERROR, WARNING, pop_up};
use super::workspace::Workspace;
use crate::Analysis;
use crate::source::Source;
use crate::text::{Extent, line_around};

/// What the editor has been told, so that only changes are sent.
#[derive(Default)]
pub(super) struct Published {
    of: Weak<Analysis>,
    /// The version and the diagnostics of each file, by address.
    files: BTreeMap<String, (Option<i64>, Vec<Value>)>,
    /// The errors that are in no file that the editor could open.
    elsewhere: BTreeSet<String>,
}

impl Published {
    pub(super) fn update(&mut self, workspace: &mut Workspace) -> Vec<Notification> {
        let analysis = workspace.analysis();
        if self.of.ptr_eq(&Rc::downgrade(&analysis)) {
            return Vec::new();
        }
        let new = Self::of(workspace, &analysis);
        let old = std::mem::replace(self, new);
        let cleared = old.files.keys().filter(|uri| !self.files.contains_key(*uri));
        let nothing = (None, Vec::new());
        let changed = self.files.iter().filter(|(uri, new)| old.files.get(*uri) != Some(new));
        let publish = |(uri, (version, all)): (&String, &(Option<i64>, Vec<Value>))| {
            let mut params = json!({ "uri": uri, "diagnostics": all });
            version.iter().for_each(|&version| params["version"] = version.into());
            Notification::new("textDocument/publishDiagnostics".into(), params)
        };
        // Each message is a pop-up, so there is only one.
        let message =
            self.elsewhere.difference(&old.elsewhere).next().map(|text| pop_up(ERROR, text));
        message
            .into_iter()
            .chain(cleared.map(|uri| (uri, &nothing)).chain(changed).map(publish))
            .collect()
    }

    fn of(workspace: &Workspace, analysis: &Rc<Analysis>) -> Self {
        let open = workspace.open.values().map(|it| (it.uri.0.clone(), (it.version, Vec::new())));
        let mut all =
            Self { of: Rc::downgrade(analysis), files: open.collect(), ..Self::default() };
        let mut sources = BTreeMap::new();
        for diagnostic in analysis.diagnostics() {
            let mut is_placed = false;
            for place in diagnostic.location.iter().chain(&diagnostic.others) {
                let file = analysis.seen.files.get(&place.file);
                let Some((file, tidy)) = file.zip(place.text.as_ref()) else { continue };
                let Some(uri) = workspace.uri(&file.path) else { continue };
                let source = sources
                    .entry(&place.file)
                    .or_insert_with(|| Source::new(file.clone(), tidy.clone()));
                all.files.entry(uri).or_default().1.push(convert(diagnostic, place, source));
                is_placed = true;
            }
            if !is_placed && diagnostic.severity == Severity::Error {
                all.elsewhere.insert(diagnostic.to_string());
            }
        }
        all
    }
}

fn convert(diagnostic: &Diagnostic, place: &Location, source: &Source) -> Value {
    let Diagnostic { severity, message, help, .. } = diagnostic;
    let help = String::from_iter(help.iter().map(|help| format!("\nhelp: {help}")));
    let (range, message) = match source.shown() {
        Some(shown) => {
            // A span may be a whole table.
            let end = place.bytes.end.min(line_around(&source.tidy, place.bytes.start).end);
            (shown.extent(place.bytes.start..end), format!("{message}{help}"))
        }
        None => (Extent::default(), format!("{place}: {message}{help}")),
    };
    let severity = if *severity == Severity::Error { ERROR } else { WARNING };
    json!({ "range": range, "severity": severity, "source": "prowess", "message": message })
}
