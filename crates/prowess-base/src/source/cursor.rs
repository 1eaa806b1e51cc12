use std::ops::Range;

use super::SyntaxError;
use super::index::Origin;
use crate::limits;

/// A position in a formula or a condition that is being parsed.
#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    origin: Origin,
    at: usize,
    depth: usize,
}

/// A name, with the bytes that it came from.
pub struct Word<'a> {
    pub text: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, origin: Origin) -> Self {
        Self { text, origin, at: 0, depth: 0 }
    }

    /// For a text that stands in for a word of this one, and so is as deeply nested.
    pub fn nested<'b>(&self, text: &'b str, origin: Origin) -> Cursor<'b> {
        Cursor { text, origin, at: 0, depth: self.depth }
    }

    pub fn origin_of(&self, word: &Word<'_>) -> Origin {
        self.origin.after(word.bytes.start)
    }

    /// What is left, from the next character that is not a space.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    pub fn take(&mut self, bytes: usize) -> Word<'a> {
        let bytes = self.at..self.at + bytes;
        self.at = bytes.end;
        Word { text: &self.text[bytes.clone()], bytes }
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        if found {
            self.at += symbol.len();
        }
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub fn expect_end(&mut self) -> Result<(), SyntaxError> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("an operator or the end")) }
    }

    pub fn expected(&mut self, wanted: &str) -> SyntaxError {
        let (length, found) = match self.rest().chars().next() {
            Some(found) => (found.len_utf8(), format!("`{found}`")),
            None => (0, "the end".into()),
        };
        SyntaxError::new(self.at..self.at + length, format!("expected {wanted}, found {found}"))
    }

    /// A name in quotes, or else the characters for which `belongs` holds.
    pub fn word(
        &mut self,
        wanted: &str,
        belongs: impl Fn(char) -> bool,
    ) -> Result<Word<'a>, SyntaxError> {
        if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) {
            let rest = &self.text[self.at..];
            let word = self.take(rest.find(quote).unwrap_or(rest.len()));
            return self.expect(quote).and(Ok(word));
        }
        let rest = self.rest();
        match rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())].trim_end().len() {
            0 => Err(self.expected(wanted)),
            length => Ok(self.take(length)),
        }
    }

    /// Guards the recursion of a parser. Pair it with [`leave`](Self::leave).
    pub fn enter(&mut self) -> Result<(), SyntaxError> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            let message = format!("this is nested more than {} levels deep", limits::NESTING);
            return Err(SyntaxError::new(self.at..self.at, message));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}
