use std::sync::Arc;

use super::problem::drop_follow_ons;
use super::{Diagnostic, FileId, Location, Problem, Severity, Span};

const MOST_DIAGNOSTICS: usize = 1_000;

struct SourceFile {
    name: String,
    text: Arc<str>,
    line_starts: Vec<usize>,
    is_lenient: bool,
}

/// The text of every file that was read, kept to say where mistakes are.
#[derive(Default)]
pub struct SourceFiles(Vec<SourceFile>);

impl SourceFiles {
    pub fn add(&mut self, name: &str, text: Arc<str>) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.0.push(SourceFile { name: name.into(), text, line_starts, is_lenient: false });
        FileId(self.0.len() - 1)
    }

    /// Makes unknown names in `file` warnings instead of errors.
    pub fn make_lenient(&mut self, FileId(file): FileId) {
        self.0[file].is_lenient = true;
    }

    fn is_lenient(&self, span: Span) -> bool {
        matches!(span, Span::File { file, .. } if self.0.get(file.0).is_some_and(|f| f.is_lenient))
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        match span {
            Span::File { file: FileId(file), start, end } => {
                let file = self.0.get(file)?;
                let start = file.text.floor_char_boundary(start);
                let line = file.line_starts.partition_point(|&at| at <= start);
                Some(Location {
                    file: file.name.clone(),
                    line,
                    column: file.text[file.line_starts[line - 1]..start].chars().count() + 1,
                    text: Some(file.text.clone()),
                    bytes: start..file.text.ceil_char_boundary(end).max(start),
                })
            }
            Span::Code(call) => Some(Location {
                file: call.file().into(),
                line: call.line() as usize,
                column: call.column() as usize,
                text: None,
                bytes: 0..0,
            }),
            Span::Nowhere => None,
        }
    }

    /// Sorts and locates `problems`. One that several definitions inherit is reported once.
    pub fn diagnose(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        drop_follow_ons(&mut problems);
        for problem in &mut problems {
            if problem.is_unknown_name() && self.is_lenient(problem.span) {
                problem.severity = Severity::Warning;
            }
        }
        problems.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        if problems.len() > MOST_DIAGNOSTICS {
            // Errors go first, so that warnings cannot crowd them out.
            problems.sort_by_key(|problem| problem.severity != Severity::Error);
            let message = format!("{} more are left out", problems.len() - MOST_DIAGNOSTICS);
            let severity = problems[MOST_DIAGNOSTICS].severity;
            problems.truncate(MOST_DIAGNOSTICS);
            problems.push(Problem { severity, ..Problem::error(Span::Nowhere, message) });
        }
        let diagnose = |Problem { severity, span, key, message, help, .. }| Diagnostic {
            severity,
            location: self.locate(span),
            key,
            message,
            help,
        };
        problems.into_iter().map(diagnose).collect()
    }
}
