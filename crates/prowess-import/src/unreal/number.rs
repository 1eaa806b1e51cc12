//! Numbers as spreadsheets write them.

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
    /// Nothing settles whether `1,250` and `1.250` are near one or above a thousand.
    Unsettled,
}

/// Why a cell is not a usable number.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadNumber {
    #[error("expected a number, found an empty cell")]
    Empty,
    #[error("expected a number, found `{0:.60}`")]
    Other(String),
    #[error("expected a finite number, found `{0:.60}`")]
    NotFinite(String),
    #[error("`{0:.60}` has a thousands separator; write the number without one")]
    Grouped(String),
    #[error(
        "`{0:.60}` is ambiguous, since its mark may separate decimals or thousands; \
         add a 0 after decimals, or write thousands without a separator"
    )]
    Ambiguous(String),
}

impl DecimalMark {
    /// The mark that `cells` show beyond doubt, or else the one that goes with `delimiter`.
    pub(super) fn infer<'a>(delimiter: u8, cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut has_point, mut has_comma) = (false, false);
        for cell in cells.filter(|cell| parse(cell, Self::Unsettled).is_ok()) {
            has_point |= cell.contains('.');
            has_comma |= cell.contains(',');
        }
        match (has_point, has_comma) {
            (true, true) => Self::Unsettled,
            (true, false) => Self::Point,
            (false, true) => Self::Comma,
            // Semicolons hint at decimal commas, but some programs use them with points too.
            (false, false) if delimiter == b';' => Self::Unsettled,
            (false, false) => Self::Point,
        }
    }
}

pub(super) fn parse(cell: &str, mark: DecimalMark) -> Result<f64, BadNumber> {
    let plain = cell.replace('−', "-");
    let Ok(number) = plain.replace(',', ".").parse::<f64>() else {
        let digits = plain.replace(|c: char| ".,'’".contains(c) || c.is_whitespace(), "");
        let mut groups = plain.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let is_grouped =
            digits.parse::<i128>().is_ok() && groups.nth(1).is_some_and(|g| g.len() == 3);
        return Err(match cell {
            "" => BadNumber::Empty,
            _ if is_grouped => BadNumber::Grouped(cell.into()),
            _ => BadNumber::Other(cell.into()),
        });
    };
    let own_mark = if plain.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
    if !number.is_finite() {
        Err(BadNumber::NotFinite(cell.into()))
    } else if own_mark != mark && may_be_thousands(&plain) {
        Err(BadNumber::Ambiguous(cell.into()))
    } else {
        Ok(number)
    }
}

/// Whether `cell` was meant as a number, even if it cannot be used as one.
pub(super) fn is_numeric(cell: &str) -> bool {
    matches!(
        parse(cell, DecimalMark::Point),
        Ok(_) | Err(BadNumber::Ambiguous(_) | BadNumber::Grouped(_))
    )
}

fn may_be_thousands(number: &str) -> bool {
    number.trim_start_matches(['+', '-']).split_once(['.', ',']).is_some_and(|(whole, rest)| {
        let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    })
}
