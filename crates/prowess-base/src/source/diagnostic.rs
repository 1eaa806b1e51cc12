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
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Printable(&self.file), self.line, self.column)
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
