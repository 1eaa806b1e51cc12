//! One file in its three forms: the bytes, the text that an editor shows, and the tidied text that
//! the compiler's spans count in.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use crate::encoding::Encoding;
use crate::overlay::Snapshot;
use crate::syntax::Syntax;
use crate::text::{Extent, Position, Text};

pub(crate) struct Source {
    pub(crate) file: Rc<Snapshot>,
    pub(crate) tidy: Arc<str>,
    shown: OnceCell<Option<Shown>>,
    syntax: OnceCell<Option<Syntax>>,
}

impl Source {
    pub(crate) fn new(file: Rc<Snapshot>, tidy: Arc<str>) -> Self {
        Self { file, tidy, shown: OnceCell::new(), syntax: OnceCell::new() }
    }

    /// It is `None` unless the file is text.
    pub(crate) fn shown(&self) -> Option<&Shown> {
        self.shown.get_or_init(|| Shown::new(&self.file, &self.tidy)).as_ref()
    }

    /// It is `None` unless the file is TOML.
    pub(crate) fn syntax(&self) -> Option<&Syntax> {
        self.syntax.get_or_init(|| self.shown().and_then(|_| Syntax::parse(&self.tidy))).as_ref()
    }
}

pub(crate) struct Shown {
    pub(crate) text: Text,
    pub(crate) encoding: Encoding,
    /// After each character that tidying dropped: an offset of the tidy text, and the same here.
    shifts: Vec<(usize, usize)>,
}

impl Shown {
    fn new(file: &Snapshot, tidy: &str) -> Option<Self> {
        let (encoding, mut text) = Encoding::decode(&file.bytes);
        // An editor that sends its byte order mark also counts it.
        if file.is_unsaved && file.bytes.starts_with("\u{FEFF}".as_bytes()) {
            text.insert(0, '\u{FEFF}');
        }
        let (mut shifts, mut tidy_at) = (vec![(0, 0)], 0);
        for (at, c) in text.char_indices() {
            let (after, left) = (at + c.len_utf8(), &tidy[tidy_at..]);
            match c {
                '\r' if text[after..].starts_with('\n') || text[after..].starts_with("\r\n") => {}
                '\r' | '\n' if left.starts_with('\n') => {
                    tidy_at += 1;
                    if text[..at].ends_with('\r') {
                        shifts.push((tidy_at, after));
                    }
                }
                _ if left.starts_with(c) => tidy_at += c.len_utf8(),
                '\u{FEFF}' => shifts.push((tidy_at, after)),
                '\x1A' => {}
                _ => return None,
            }
        }
        (tidy_at == tidy.len()).then(|| Self { text: Text::new(text), encoding, shifts })
    }

    /// Where bytes of the tidy text are in this one.
    pub(crate) fn bytes(&self, tidy: Range<usize>) -> Range<usize> {
        let shift = |at| {
            let (from, to) = self.shifts[self.shifts.partition_point(|it| it.0 <= at) - 1];
            to + (at - from)
        };
        shift(tidy.start)..shift(tidy.end)
    }

    pub(crate) fn extent(&self, tidy: Range<usize>) -> Extent {
        self.text.extent(self.bytes(tidy))
    }

    /// Where a position is in the tidy text.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let at = self.text.offset(position);
        let (to, from) = self.shifts[self.shifts.partition_point(|it| it.1 <= at) - 1];
        to + (at - from)
    }
}
