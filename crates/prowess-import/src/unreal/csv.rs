//! Finds the one table in a CSV file, or says why there is none.

use super::header::{self, Layout};
use super::sheet::Sheet;
use super::{Source, no_known_kind, table};
use crate::document::Document;
use crate::table::{Cell, Row, number};
use prowess_base::source::{Problem, Span, nearest};

pub(crate) fn read(source: &mut Source<'_>, sheet: &Sheet) -> Option<Document> {
    let layout = layout(source, sheet).map_err(|problem| source.report(problem)).ok()?;
    let rows = body(source, sheet, layout).map_err(|problem| source.report(problem)).ok()?;
    if rows.is_empty() {
        let at = span(source, &sheet.header.cells[0]);
        source.report(Problem::warning(at, "this table has a header but no rows"));
    }
    table::read(source, sheet, layout, rows)
}

fn span(source: &Source<'_>, cell: &Cell) -> Span {
    source.span(cell.bytes.clone())
}

fn layout(source: &Source<'_>, sheet: &Sheet) -> Result<Layout, Problem> {
    let Sheet { header, rows, .. } = sheet;
    std::iter::once(header).chain(rows).try_for_each(|row| row.check_quotes(source.file))?;
    if sheet.is_header_doubtful {
        let message = "this row of numbers may be the header, a title or a curve";
        let help = "write `---` in the first cell of the header, which is the row of x values";
        return Err(Problem::error(span(source, &header.cells[0]), message).help(help));
    }
    let repeated = |heading| header.cells[1..].iter().filter(|cell| cell.is(heading)).nth(1);
    if let Some(cell) = ["Tag", "BaseValue"].into_iter().find_map(repeated) {
        let message = format!("there is more than one `{}` column", cell.text);
        return Err(Problem::error(span(source, cell), message));
    }
    sheet.layout.ok_or_else(|| unknown_header(source, header))
}

fn unknown_header(source: &Source<'_>, header: &Row) -> Problem {
    let headings = header.filled().get(1..).unwrap_or_default();
    let misspelt = headings.iter().find_map(|cell| {
        let spelling = nearest(&cell.text, ["Tag", "BaseValue"]).filter(|_| cell.text.len() > 2);
        Some((cell, spelling?))
    });
    let (numbers, words): (Vec<_>, Vec<_>) =
        headings.iter().partition(|cell| number::is_numeric(&cell.text));
    let (cell, spelling) = match misspelt.filter(|_| numbers.is_empty()) {
        Some((cell, spelling)) => (cell, Some(spelling)),
        None => (words.first().copied().unwrap_or(&header.cells[0]), None),
    };
    let why = match numbers.len() {
        0 => format!("`{}` is not a heading of one", cell.text),
        _ if cell.text.is_empty() => "this column has no x value".into(),
        _ => format!("the headings of a curve table are x values, not `{}`", cell.text),
    };
    no_known_kind(span(source, cell), why).suggest(spelling)
}

/// The rows under the header, without its repeats.
fn body<'s>(
    source: &mut Source<'_>,
    sheet: &'s Sheet,
    layout: Layout,
) -> Result<Vec<&'s Row>, Problem> {
    let Sheet { header, rows, .. } = sheet;
    let repeats_header = |row: &Row| {
        let is_same = |(own, heading): (&Cell, &Cell)| own.is(&heading.text);
        row.width() == header.width() && row.cells.iter().zip(header.filled()).all(is_same)
    };
    let mut body = Vec::new();
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| !repeats_header(row)) {
        let (place, rest) = (span(source, &row.cells[0]), &rows[at..]);
        let help = "keep one table in each file; if this row is not a header, rename it or \
                    remove the gap above it";
        if (at > 0 || row.cells[0].is("---")) && header::starts_table(header, layout, rest) {
            return Err(Problem::error(place, "a second table starts at this header").help(help));
        }
        if at > 0 && matches!(layout, Layout::Curves) && header::may_start_table(rest) {
            let message = "this row is read as a curve, but looks like a second table's header";
            source.report(Problem::warning(place, message).help("keep one table in each file"));
        }
        body.push(row);
    }
    Ok(body)
}
