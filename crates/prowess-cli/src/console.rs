//! Where a command's results and diagnostics go.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use prowess::{Diagnostic, Printable};
use serde_json::{Map, Value, json};

use crate::output::WriteError;
use crate::{Status, diagnostics};

/// Commands give their results both as text and as fields, and the console prints one of the two.
///
/// Names and paths come from users, so control characters in them are printed as escapes.
pub(crate) struct Console<'a> {
    out: &'a mut dyn Write,
    err: &'a mut dyn Write,
    colour: bool,
    is_json: bool,
    is_on_terminal: bool,
    fields: Map<String, Value>,
    diagnostics: Vec<Value>,
    write_error: Option<io::Error>,
}

impl<'a> Console<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, err: &'a mut dyn Write, colour: bool) -> Self {
        let (fields, diagnostics) = Default::default();
        Self {
            out,
            err,
            colour,
            is_json: false,
            is_on_terminal: false,
            fields,
            diagnostics,
            write_error: None,
        }
    }

    pub(crate) fn set_json(&mut self, is_json: bool) {
        self.is_json = is_json;
    }

    pub(crate) fn set_on_terminal(&mut self, is_on_terminal: bool) {
        self.is_on_terminal = is_on_terminal;
    }

    /// Whether diagnostics go to this process's standard error, and that is a terminal.
    pub(crate) fn is_on_terminal(&self) -> bool {
        self.is_on_terminal
    }

    /// Prints one line of results, unless JSON was asked for. Line breaks before and after it are
    /// spacing, and those inside it are escaped.
    pub(crate) fn text(&mut self, text: impl Display) {
        let text = text.to_string();
        let rest = text.trim_start_matches('\n');
        let line = rest.trim_end_matches('\n');
        let (before, after) = (&text[..text.len() - rest.len()], &rest[line.len()..]);
        self.document(format_args!("{before}{}{after}", Printable(line)));
    }

    /// Like [`text`](Self::text), for many lines in which the caller has already escaped any user
    /// text.
    pub(crate) fn document(&mut self, text: impl Display) {
        if !self.is_json {
            self.print(text);
        }
    }

    /// Prints a line that cannot wait for the end. If JSON was asked for, it goes to standard error.
    pub(crate) fn notice(&mut self, text: impl Display) {
        if self.is_json { self.print_err(Printable(text)) } else { self.text(text) }
    }

    /// Adds a result to the JSON object.
    pub(crate) fn field(&mut self, name: &str, value: impl Into<Value>) {
        self.fields.insert(name.into(), value.into());
    }

    pub(crate) fn diagnose(&mut self, found: &[Diagnostic]) {
        for diagnostic in found {
            self.print_err(diagnostics::render(diagnostic, self.colour));
            self.diagnostics.push(diagnostics::to_json(diagnostic));
        }
    }

    /// Reports an error that has no source location.
    pub(crate) fn error(&mut self, message: impl Display) {
        self.note("error", &message.to_string());
    }

    /// Reports a problem that does not stop the command.
    pub(crate) fn warning(&mut self, message: impl Display) {
        self.note("warning", &message.to_string());
    }

    fn note(&mut self, severity: &str, message: &str) {
        self.print_err(format_args!("{severity}: {}", Printable(message)));
        self.diagnostics.push(json!({ "severity": severity, "message": message }));
    }

    pub(crate) fn usage_error(&mut self, text: &str) {
        let text = text.trim_end();
        text.lines().for_each(|line| self.print_err(Printable(line)));
        let message = text.strip_prefix("error: ").unwrap_or(text);
        self.diagnostics.push(json!({ "severity": "error", "message": message }));
    }

    /// Says that a file was written, as the field `name` in JSON, or why it was not.
    pub(crate) fn wrote(
        &mut self,
        name: &str,
        path: &Path,
        result: Result<(), WriteError>,
    ) -> Status {
        if let Err(error) = result {
            self.error(error);
            return Status::BadInput;
        }
        self.text(format_args!("wrote {}", path.display()));
        self.field(name, path.display().to_string());
        Status::Success
    }

    /// Prints a hint, which is neither a result nor a diagnostic, to standard error.
    pub(crate) fn hint(&mut self, text: &str) {
        if !self.is_json {
            self.print_err(format_args!("\n{text}\n"));
        }
    }

    /// Passes on a line of a server's log.
    pub(crate) fn log(&mut self, line: &str) {
        self.print_err(Printable(line));
    }

    /// Ends one run of a command that may run again, and returns whether standard output is still
    /// writable.
    pub(crate) fn end_round(&mut self, status: Status) -> bool {
        let mut object = std::mem::take(&mut self.fields);
        object.insert("ok".into(), (status == Status::Success).into());
        object.insert("diagnostics".into(), std::mem::take(&mut self.diagnostics).into());
        if self.is_json {
            self.print(Printable(Value::Object(object)));
        }
        self.write_error.is_none()
    }

    pub(crate) fn finish(mut self, status: Status) -> Status {
        self.end_round(status);
        match self.write_error.take() {
            // A reader that closes the pipe early, such as `head`, does not change the exit status.
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.print_err(format_args!("error: the results could not be written: {error}"));
                Status::BadInput
            }
            _ => status,
        }
    }

    fn print(&mut self, text: impl Display) {
        if self.write_error.is_none() {
            self.write_error = writeln!(self.out, "{text}").and_then(|()| self.out.flush()).err();
        }
    }

    fn print_err(&mut self, text: impl Display) {
        // There is nowhere left to report a failure to.
        let _ = writeln!(self.err, "{text}");
    }
}
