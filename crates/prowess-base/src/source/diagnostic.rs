use std::fmt;
use std::sync::Arc;

use super::Printable;

/// Whether a [`Diagnostic`] stops content from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The content is refused.
    Error,
    /// The content loads, but probably not as its author meant.
    Warning,
}

/// A place in a content file, or in the Rust code that built the content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, as it was given or included.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The whole decoded text of the file, unless the place is in Rust code.
    pub text: Option<Arc<str>>,
    /// The bytes of `text` that are meant.
    pub bytes: std::ops::Range<usize>,
    /// The cell, if the place is in a sheet of abilities or effects.
    pub cell: Option<SheetCell>,
}

/// A cell of a spreadsheet. It is displayed as `C4`, or as `Spells!C4` in a workbook.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetCell {
    /// The worksheet, if the file is a workbook. A [`Location`]'s line and column are then the
    /// cell's row and column, and its text is a rendering of the cells, not the file's own.
    pub sheet: Option<String>,
    /// The row, from 1.
    pub row: usize,
    /// The column, from 1.
    pub column: usize,
}

impl fmt::Display for SheetCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut letters, mut rest) = (String::new(), self.column);
        while let Some(index) = rest.checked_sub(1) {
            letters.insert(0, char::from(b'A' + (index % 26) as u8));
            rest = index / 26;
        }
        self.sheet.iter().try_for_each(|sheet| write!(f, "{}!", Printable(sheet)))?;
        write!(f, "{letters}{}", self.row)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, cell, .. } = self;
        let file = Printable(file);
        match cell {
            None => write!(f, "{file}:{line}:{column}"),
            Some(cell) if cell.sheet.is_some() => write!(f, "{file}:{cell}"),
            Some(cell) => write!(f, "{file}:{line}:{column}: cell {cell}"),
        }
    }
}

/// One thing that is wrong with content.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the load.
    pub severity: Severity,
    /// Where it is. A file that cannot be opened has no location.
    pub location: Option<Location>,
    /// The key that holds the mistake, such as `effects.Burn.period`. It may be empty.
    pub key: String,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// How many places have this one cause, such as a name that nothing has.
    pub count: usize,
    /// Those places, after `location`. One load lists 10,000 in all.
    pub others: Vec<Location>,
}

impl Diagnostic {
    /// The first few of its other places, on one line.
    #[doc(hidden)]
    pub fn describe_others(&self) -> Option<String> {
        let shown = Vec::from_iter(self.others.iter().take(3).map(Location::to_string));
        let more = match self.count.saturating_sub(1 + shown.len()) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!shown.is_empty()).then(|| format!("also at: {}{more}", shown.join(", ")))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(if self.severity == Severity::Error { "error: " } else { "warning: " })?;
        if !self.key.is_empty() {
            write!(f, "{}: ", Printable(&self.key))?;
        }
        Printable(&self.message).fmt(f)?;
        self.describe_others().iter().try_for_each(|others| write!(f, "\n  {others}"))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {}", Printable(help)))
    }
}

/// Everything that is wrong with some content. At least one diagnostic is an error.
#[derive(Clone, PartialEq, Eq)]
pub struct ContentError(Vec<Diagnostic>);

impl ContentError {
    /// Passes on `diagnostics` if they are all warnings.
    #[doc(hidden)]
    pub fn check(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
        if diagnostics.iter().any(|found| found.severity == Severity::Error) {
            Err(Self(diagnostics))
        } else {
            Ok(diagnostics)
        }
    }

    /// The errors and warnings, in file order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ContentError {}
