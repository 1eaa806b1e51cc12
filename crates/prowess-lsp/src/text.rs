//! Text as an editor counts it: in lines, and in UTF-16 units along them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Position {
    line: usize,
    character: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Extent {
    start: Position,
    end: Position,
}

pub(crate) struct Text {
    text: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub(crate) fn new(text: String) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| {
            bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        let line_starts =
            [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1));
        Self { line_starts: line_starts.collect(), text }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// What its first line ends with.
    pub(crate) fn line_ending(&self) -> &'static str {
        match &self.text[..self.line_starts.get(1).copied().unwrap_or(0)] {
            line if line.ends_with("\r\n") => "\r\n",
            line if line.ends_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// A position past the end of a line means that end, as the protocol says.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line) else { return self.text.len() };
        let mut units = 0;
        let is_reached = |c: char| {
            units += c.len_utf16();
            units > position.character || c == '\r' || c == '\n'
        };
        self.text[start..].find(is_reached).map_or(self.text.len(), |at| start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.text[self.line_starts[line]..self.text.floor_char_boundary(offset)];
        Position { line, character: before.encode_utf16().count() }
    }

    pub(crate) fn extent(&self, bytes: Range<usize>) -> Extent {
        Extent { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub(crate) fn replace(&mut self, extent: Extent, new: &str) {
        let (start, end) = (self.offset(extent.start), self.offset(extent.end));
        self.text.replace_range(start..end.max(start), new);
        *self = Self::new(std::mem::take(&mut self.text));
    }
}

/// The line that holds `at`, without its ending.
pub(crate) fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1);
    start..text[at..].find(['\r', '\n']).map_or(text.len(), |end| at + end)
}
