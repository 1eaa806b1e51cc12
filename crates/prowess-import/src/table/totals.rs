//! Rows in which a spreadsheet adds up the others.

use super::number::{self, DecimalMark};
use super::{Cell, Row};

/// In lower case, without spaces or punctuation.
const LABELS: [&str; 21] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "grandtotal",
    "sum",
    "sums",
    "totale",
    "totales",
    "totaal",
    "summe",
    "gesamt",
    "somme",
    "suma",
    "razem",
    "итого",
    "всего",
    "合計",
    "合计",
    "总计",
    "합계",
];

/// Whether the whole of `name` is a word for a total. `TotalDamage` is not.
pub(crate) fn is_label(name: &str) -> bool {
    let letters = name.replace(|c: char| !c.is_alphanumeric(), "");
    LABELS.contains(&&*letters.to_lowercase())
}

/// The sum of each column of some rows.
pub(crate) struct Sums {
    columns: Vec<f64>,
    mark: DecimalMark,
}

impl Sums {
    pub(crate) fn of(rows: &[&Row], mark: DecimalMark) -> Self {
        let mut columns = vec![0.0; rows.iter().map(|row| row.width()).max().unwrap_or(0)];
        for row in rows {
            for (sum, cell) in columns.iter_mut().zip(&row.cells) {
                *sum += number::parse(&cell.text, mark).unwrap_or(0.0);
            }
        }
        Self { columns, mark }
    }

    /// Whether each number in `row` is its column's sum, rounded to the decimals that it shows.
    pub(crate) fn are_in(&self, row: &Row) -> bool {
        let is_sum = |(column, cell): (usize, &Cell)| {
            let decimals = cell.text.rsplit_once(['.', ',']).map_or(0, |(_, it)| it.len().min(9));
            let half_digit = 0.5 / f64::from(10_u32.pow(decimals as u32));
            let sum = self.columns.get(column).unwrap_or(&0.0);
            let own = number::parse(&cell.text, self.mark);
            cell.text.is_empty() || own.is_ok_and(|own| (own - sum).abs() <= half_digit)
        };
        !self.columns.is_empty() && row.cells.iter().enumerate().skip(1).all(is_sum)
    }
}
