use std::sync::Arc;

use super::problem::{drop_follow_ons, group_by_cause};
use super::{Diagnostic, FileId, Location, Problem, Severity, SheetCell, Span};

const MOST_DIAGNOSTICS: usize = 1_000;
const MOST_OTHER_PLACES: usize = 10_000;

/// Where a cell starts in a file's text, with its row and column, from 1.
#[derive(Clone, Copy)]
pub struct CellStart {
    pub byte: usize,
    pub row: usize,
    pub column: usize,
}

#[derive(Clone)]
struct SourceFile {
    name: String,
    text: Arc<str>,
    line_starts: Vec<usize>,
    is_lenient: bool,
    worksheet: Option<String>,
    /// In the order of the text.
    cells: Vec<CellStart>,
}

impl SourceFile {
    fn locate(&self, start: usize, end: usize) -> Location {
        let start = self.text.floor_char_boundary(start);
        let cell = self.cells[..self.cells.partition_point(|cell| cell.byte <= start)].last();
        let (line, column) = match cell {
            Some(cell) if self.worksheet.is_some() => (cell.row, cell.column),
            _ => {
                let line = self.line_starts.partition_point(|&at| at <= start);
                (line, self.text[self.line_starts[line - 1]..start].chars().count() + 1)
            }
        };
        let sheet = self.worksheet.clone();
        Location {
            file: self.name.clone(),
            line,
            column,
            text: Some(self.text.clone()),
            bytes: start..self.text.ceil_char_boundary(end).max(start),
            cell: cell.map(|&CellStart { row, column, .. }| SheetCell { sheet, row, column }),
        }
    }
}

/// The text of every file that was read, kept to say where mistakes are.
#[derive(Clone, Default)]
pub struct SourceFiles(Vec<SourceFile>);

impl SourceFiles {
    pub fn add(&mut self, name: &str, text: Arc<str>) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let (is_lenient, worksheet, cells) = Default::default();
        let name = name.into();
        self.0.push(SourceFile { name, text, line_starts, is_lenient, worksheet, cells });
        FileId(self.0.len() - 1)
    }

    /// Makes places in `file` name their cells. `worksheet` is its name in a workbook.
    pub fn set_cells(
        &mut self,
        FileId(file): FileId,
        worksheet: Option<&str>,
        cells: Vec<CellStart>,
    ) {
        (self.0[file].worksheet, self.0[file].cells) = (worksheet.map(String::from), cells);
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
                Some(self.0.get(file)?.locate(start, end))
            }
            Span::Code(call) => Some(Location {
                file: call.file().into(),
                line: call.line() as usize,
                column: call.column() as usize,
                text: None,
                bytes: 0..0,
                cell: None,
            }),
            Span::Nowhere => None,
        }
    }

    /// Sorts and locates `problems`. Those with one cause, and one that several definitions
    /// inherit, are reported once.
    pub fn diagnose(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        drop_follow_ons(&mut problems);
        for problem in &mut problems {
            if problem.is_unknown_name() && self.is_lenient(problem.span) {
                problem.severity = Severity::Warning;
            }
        }
        problems.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        let mut groups = group_by_cause(problems);
        if groups.len() > MOST_DIAGNOSTICS {
            // Errors go first, so that warnings cannot crowd them out.
            groups.sort_by_key(|(problem, _)| problem.severity != Severity::Error);
            let message = format!("{} more are left out", groups.len() - MOST_DIAGNOSTICS);
            let severity = groups[MOST_DIAGNOSTICS].0.severity;
            groups.truncate(MOST_DIAGNOSTICS);
            let last = Problem { severity, ..Problem::error(Span::Nowhere, message) };
            groups.push((last, Vec::new()));
        }
        let mut room = MOST_OTHER_PLACES;
        let diagnose = |(problem, spans): (Problem, Vec<Span>)| {
            let Problem { severity, span, key, mut message, help, .. } = problem;
            let count = 1 + spans.len();
            if count > 1 {
                message += &format!(" (in {count} places)");
            }
            let others = Vec::from_iter(spans.iter().filter_map(|&it| self.locate(it)).take(room));
            room -= others.len();
            Diagnostic { severity, location: self.locate(span), key, message, help, count, others }
        };
        groups.into_iter().map(diagnose).collect()
    }
}
