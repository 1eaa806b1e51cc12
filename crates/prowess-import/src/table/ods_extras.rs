//! Finds what `calamine` does not report of an `.ods` workbook.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// A cell that covers those below it. Rows and columns count from 0.
pub(super) struct Merge {
    pub(super) top: usize,
    pub(super) bottom: usize,
    pub(super) column: usize,
}

#[derive(Default)]
pub(super) struct Extras {
    pub(super) merges: Vec<Merge>,
    /// The rows and columns of formulas that show nothing. One whose result is empty text has a paragraph.
    pub(super) bare_formulas: Vec<(usize, usize)>,
}

/// Those of each worksheet in turn, from the workbook's `content.xml`.
pub(super) fn read(content: impl BufRead) -> quick_xml::Result<Vec<Extras>> {
    let (mut reader, mut buffer) = (Reader::from_reader(content), Vec::new());
    let (mut sheets, mut top, mut next_row, mut column) = (Vec::<Extras>::new(), 0, 0_usize, 0);
    loop {
        buffer.clear();
        let (tag, is_empty) = match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => (tag, false),
            Event::Empty(tag) => (tag, true),
            Event::Eof => return Ok(sheets),
            _ => continue,
        };
        match tag.name().0 {
            "table:table" => {
                sheets.push(Extras::default());
                next_row = 0;
            }
            "table:table-row" => {
                (top, column) = (next_row, 0_usize);
                next_row = top.saturating_add(count(&tag, "table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let Some(Extras { merges, bare_formulas }) = sheets.last_mut() else { continue };
                if let rows @ 2.. = count(&tag, "table:number-rows-spanned") {
                    merges.push(Merge { top, bottom: top.saturating_add(rows - 1), column });
                }
                if is_empty && matches!(tag.try_get_attribute("table:formula"), Ok(Some(_))) {
                    bare_formulas.push((top, column));
                }
                column = column.saturating_add(count(&tag, "table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn count(tag: &BytesStart<'_>, name: &str) -> usize {
    tag.try_get_attribute(name).ok().flatten().and_then(|it| it.value.parse().ok()).unwrap_or(1)
}
