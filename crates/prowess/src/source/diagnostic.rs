use std::fmt;
use std::sync::Arc;

use super::{FileId, Span};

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
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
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
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

/// Everything that is wrong with some content. At least one diagnostic is an error.
#[derive(Clone, PartialEq, Eq)]
pub struct ContentError(Vec<Diagnostic>);

impl ContentError {
    /// Passes on `diagnostics` if they are all warnings.
    pub(crate) fn check(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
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

/// A [`Diagnostic`] whose span has not been turned into a line and column yet.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) key: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Problem {
    pub(crate) fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, span, key: String::new(), message, help: None }
    }

    pub(crate) fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn suggest(self, spelling: Option<&str>) -> Self {
        match spelling {
            Some(spelling) => self.help(format!("did you mean `{spelling}`?")),
            None => self,
        }
    }
}

struct SourceFile {
    name: String,
    text: Arc<str>,
    line_starts: Vec<usize>,
}

/// The text of every file that was read, kept to say where mistakes are.
#[derive(Default)]
pub(crate) struct SourceFiles(Vec<SourceFile>);

impl SourceFiles {
    #[cfg(feature = "load")]
    pub(crate) fn add(&mut self, name: &str, text: Arc<str>) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.0.push(SourceFile { name: name.into(), text, line_starts });
        FileId(self.0.len() - 1)
    }

    pub(crate) fn locate(&self, span: Span) -> Option<Location> {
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
    pub(crate) fn diagnose(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        problems.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        let diagnose = |Problem { severity, span, key, message, help }| Diagnostic {
            severity,
            location: self.locate(span),
            key,
            message,
            help,
        };
        problems.into_iter().map(diagnose).collect()
    }
}
