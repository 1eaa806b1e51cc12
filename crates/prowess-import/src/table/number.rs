//! Numbers as spreadsheets write them.

/// What separates the whole part of a number from its fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Nothing settles whether `1,250` and `1.250` are near one or above a thousand.
    Unsettled,
}

/// Why a cell is not a usable number.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadNumber {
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
    pub(crate) fn infer<'a>(delimiter: u8, cells: impl Iterator<Item = &'a str>) -> Self {
        // Semicolons hint at decimal commas, but some programs use them with points too.
        Self::shown(cells).unwrap_or(if delimiter == b';' { Self::Unsettled } else { Self::Point })
    }

    /// The mark in `cells`, if any has one beyond doubt.
    pub(crate) fn shown<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (mut has_point, mut has_comma) = (false, false);
        for cell in cells.filter(|cell| parse(cell, Self::Unsettled).is_ok()) {
            let mark = cell.chars().rfind(|&c| ".,".contains(c));
            has_point |= mark == Some('.');
            has_comma |= mark == Some(',');
        }
        match (has_point, has_comma) {
            (true, true) => Some(Self::Unsettled),
            (true, false) => Some(Self::Point),
            (false, true) => Some(Self::Comma),
            (false, false) => None,
        }
    }
}

pub(crate) fn parse(cell: &str, mark: DecimalMark) -> Result<f64, BadNumber> {
    let plain = cell.replace('−', "-");
    let plain = without_groups(&plain).unwrap_or(plain);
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
    } else if own_mark != mark && may_be_thousands(&cell.replace('−', "-")) {
        Err(BadNumber::Ambiguous(cell.into()))
    } else {
        Ok(number)
    }
}

/// Like [`parse`], but `7%` is 0.07.
pub(crate) fn parse_with_percent(cell: &str, mark: DecimalMark) -> Result<f64, BadNumber> {
    let Some(digits) = cell.strip_suffix('%').or(cell.strip_prefix('%')) else {
        return parse(cell, mark);
    };
    let percent = parse(digits.trim(), mark)?;
    // Dividing would round twice, and miss the number that `0.07` is in a file.
    Ok(format!("{percent}e-2").parse().unwrap_or(percent / 100.0))
}

/// `number` without its thousands separators, if they cannot be a decimal mark or part a list.
fn without_groups(number: &str) -> Option<String> {
    let digits = number.trim_start_matches(['+', '-']);
    let separator = digits.chars().find(|c| !c.is_ascii_digit())?;
    let decimal_mark = digits.rfind(|c| c != separator && ".,".contains(c));
    let is_certain = match separator {
        '\'' | '’' | '\u{A0}' | '\u{202F}' => true,
        '.' | ',' | ' ' => decimal_mark.is_some(),
        _ => false,
    };
    let (whole, fraction) = digits.split_at(decimal_mark.unwrap_or(digits.len()));
    let mut groups = whole.split(separator).map(str::len);
    let is_grouped = (1..=3).contains(&groups.next()?) && groups.all(|length| length == 3);
    (is_certain && is_grouped && !fraction.contains(separator))
        .then(|| number.replace(separator, ""))
}

/// Whether `cell` was meant as a number, even if it cannot be used as one.
pub(crate) fn is_numeric(cell: &str) -> bool {
    matches!(
        parse(cell, DecimalMark::Point),
        Ok(_) | Err(BadNumber::Ambiguous(_) | BadNumber::Grouped(_))
    )
}

pub(crate) fn may_be_thousands(number: &str) -> bool {
    number.trim_start_matches(['+', '-']).split_once(['.', ',']).is_some_and(|(whole, rest)| {
        let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
    })
}
