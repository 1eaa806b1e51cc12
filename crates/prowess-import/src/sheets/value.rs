//! From a cell to the value that it would be in a file.

use prowess_base::source::{Node, Span, Value};

use super::column::Holds;
use crate::table::number::{self, BadNumber, DecimalMark};
use crate::table::{Cell, CellKind};

/// How spreadsheets in other languages save true and false in CSV.
const FLAGS: [(&str, &str); 10] = [
    ("WAHR", "FALSCH"),
    ("VRAI", "FAUX"),
    ("VERDADERO", "FALSO"),
    ("VERDADEIRO", "FALSO"),
    ("VERO", "FALSO"),
    ("WAAR", "ONWAAR"),
    ("SANT", "FALSKT"),
    ("PRAWDA", "FAŁSZ"),
    ("ИСТИНА", "ЛОЖЬ"),
    ("DOĞRU", "YANLIŞ"),
];

/// Why a cell has no value.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadCell {
    #[error(transparent)]
    Number(#[from] BadNumber),
    #[error(
        "this is a date or a time; if the spreadsheet made it of ranks, write those as `[10, 9, 8]`"
    )]
    Date,
    #[error(
        "the spreadsheet shows the error `{0:.60}` here; to start text with `-`, `+` or `=`, type `'` first"
    )]
    Error(String),
    #[error(
        "this formula was saved without its result; open the workbook in a spreadsheet, and save it"
    )]
    Uncalculated,
    #[error("`{0}/{1}` may be two ranks or a division; write `[{0}, {1}]` or `({0}/{1})`")]
    RanksOrDivision(String, String),
    #[error(
        "the commas in `{0:.60}` may part ranks, decimals or thousands; write ranks as `[1.5, 2]` and a number as `1.5`"
    )]
    Commas(String),
    #[error(
        "`{0:.60}` may be two ranks or a number with a decimal comma, and the sheet does not settle which"
    )]
    UnsettledComma(String),
}

/// How one sheet writes its numbers.
#[derive(Clone, Copy)]
pub(super) struct Locale {
    mark: DecimalMark,
    /// `1,5` is a number, even where it could be two ranks.
    has_decimal_commas: bool,
    /// What parts thousands, if other cells leave it nothing else to mean.
    thousands: Option<char>,
}

impl Locale {
    pub(super) const EXPORT: Self =
        Self { mark: DecimalMark::Point, has_decimal_commas: false, thousands: None };

    /// A worksheet has no `delimiter`, and its numbers are not text. Each cell comes with whether
    /// its column is for one rank.
    pub(super) fn infer(delimiter: Option<u8>, cells: &[(&str, bool)]) -> Self {
        let Some(delimiter) = delimiter else {
            return Self { mark: DecimalMark::Unsettled, ..Self::EXPORT };
        };
        let shows_commas = cells
            .iter()
            .any(|&(cell, is_rank)| is_rank && is_pair(cell) || has_decimal_comma(cell));
        // Where decimals have commas, a spreadsheet puts semicolons between cells.
        let hints = usize::from(shows_commas) + usize::from(delimiter == b';');
        let cells = cells.iter().map(|&(cell, _)| cell);
        let numbers = cells.clone().filter(|cell| hints > 0 || !is_pair(cell));
        let numbers = numbers.map(|cell| cell.trim_matches('%').trim());
        let (mark, shown) =
            (DecimalMark::infer(delimiter, numbers.clone()), DecimalMark::shown(numbers));
        let is_bare_list = |cell: &str| {
            cell.matches(',').count() > 1
                && !is_thousands(cell, ',')
                && cell.split(',').all(|it| it.parse::<f64>().is_ok())
        };
        let has_bare_lists = cells.into_iter().any(is_bare_list);
        let has_points = shown.is_some_and(|shown| shown != DecimalMark::Comma);
        let has_decimal_commas = hints > usize::from(has_points) && !has_bare_lists;
        let thousands = match shown {
            Some(DecimalMark::Point) if !has_bare_lists => Some(','),
            // Between commas, the only evidence may be two ranks.
            Some(DecimalMark::Comma) if delimiter != b',' => Some('.'),
            _ => None,
        };
        Self { mark, has_decimal_commas, thousands }
    }

    /// The whole number in `1,200` or `12,500`. Where ranks may stand, `50,100` may well be two.
    fn ungroup(self, text: &str, holds: Holds) -> Option<f64> {
        let separator = self.thousands.filter(|&it| is_thousands(text, it))?;
        let mut groups = text.split(',').map(|group| group.parse().map_or(0, i32::abs));
        // No rank is over ten times the one before it.
        let is_gradual = groups.next().zip(groups.next()).is_some_and(|(a, b)| b <= 10 * a);
        let may_be_ranks =
            matches!(holds, Holds::Param | Holds::Value) && is_gradual && !text.contains(",0");
        text.replace(separator, "").parse().ok().filter(|_| !may_be_ranks)
    }
}

/// A dash is how people write that a cell is empty.
pub(super) fn is_blank(cell: &Cell) -> bool {
    ["", "-", "–", "—"].contains(&&*cell.text)
}

/// The rest of a text that an apostrophe marks as only that. One before a letter is the text's own.
pub(super) fn unescape(text: &str) -> Option<&str> {
    text.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic))
}

pub(super) fn read(
    cell: &Cell,
    span: Span,
    holds: Holds,
    locale: Locale,
) -> Result<Value, BadCell> {
    let text = &*cell.text;
    let node = |value| Node::new(value, span);
    match (cell.kind, holds) {
        (CellKind::Date, _) => Err(BadCell::Date),
        (CellKind::Uncalculated, _) => Err(BadCell::Uncalculated),
        (kind, _) if kind == CellKind::Error || is_error(text) => Err(BadCell::Error(text.into())),
        _ if let Some(text) = unescape(text) => Ok(Value::Text(text.into())),
        (_, Holds::Text) => Ok(Value::Text(text.into())),
        (_, Holds::Tags) => {
            let tags = text
                .split([',', ';', '\n'])
                .map(|tag| tag.trim_matches([' ', '[', ']', '"', '\'']));
            Ok(Value::List(
                tags.filter(|tag| !tag.is_empty())
                    .map(|tag| node(Value::Text(tag.into())))
                    .collect(),
            ))
        }
        (CellKind::Number(number), _) => Ok(Value::Number(number)),
        (CellKind::Flag(flag), _) => Ok(Value::Flag(flag)),
        (_, Holds::Data | Holds::Value) if let Some(flag) = flag(text) => Ok(Value::Flag(flag)),
        _ if let Some(number) = locale.ungroup(text, holds) => Ok(Value::Number(number)),
        _ => match number::parse_with_percent(text, locale.mark) {
            Ok(_) if holds != Holds::Rank && is_pair(text) && !locale.has_decimal_commas => {
                Err(BadCell::UnsettledComma(text.into()))
            }
            Ok(number) => Ok(Value::Number(number)),
            Err(why @ BadNumber::Ambiguous(_)) => Err(why.into()),
            Err(_) if holds == Holds::Data || is_formula(text) => Ok(Value::Text(text.into())),
            Err(why) => {
                let ranks = ranks(text, locale).ok_or(why)??;
                Ok(Value::List(ranks.into_iter().map(|rank| node(Value::Number(rank))).collect()))
            }
        },
    }
}

/// As CSV keeps `#REF!`, `#NAME?`, `#N/A` or `Err:502`.
fn is_error(text: &str) -> bool {
    let is_shouted =
        text.starts_with('#') && !text.contains(|c: char| c.is_lowercase() || c == ' ');
    is_shouted && text.ends_with(['!', '?'])
        || text == "#N/A"
        || text.strip_prefix("Err:").is_some_and(number::is_numeric)
}

fn flag(text: &str) -> Option<bool> {
    let foreign =
        || FLAGS.iter().find(|(yes, no)| text == *yes || text == *no).map(|(yes, _)| text == *yes);
    text.to_ascii_lowercase().parse().ok().or_else(foreign)
}

fn is_pair(text: &str) -> bool {
    text.split_once(',').is_some_and(|(left, right)| {
        [left, right].iter().all(|it| it.parse::<f64>().is_ok() && !it.contains('.'))
    })
}

/// Whether `cell` has a comma that nobody would put between two ranks, as in `0,5`, `1,05`, `7,5%`,
/// `1.250,5` or `1,5 | 2`.
fn has_decimal_comma(cell: &str) -> bool {
    let separators = [';', '|', '/', '\n'];
    let may_be_ranks = |item: &str| {
        let has_zero = item.trim_start_matches('-').starts_with("0,") || item.contains(",0");
        let is_decimal = has_zero && !item.ends_with(",0") && !cell.starts_with('[');
        is_pair(item) && !is_decimal && !cell.contains(separators)
    };
    let items = cell.split(separators).flat_map(|item| item.split(", "));
    let items = items.map(|item| item.trim_matches([' ', '[', ']'])).filter(|it| !may_be_ranks(it));
    DecimalMark::shown(items.map(|item| item.trim_matches('%').trim())) == Some(DecimalMark::Comma)
}

/// Figures such as `10-20`, `(5)` or `2026-03-01` would pass as formulas, but are not meant as those.
fn is_formula(text: &str) -> bool {
    text.contains(|c: char| c.is_alphabetic() || "*<>=&".contains(c))
        || text.trim_start_matches('+').contains('+')
        || text.starts_with('(') && text.contains('/')
}

/// The numbers in a list, if that is what `text` is.
fn ranks(text: &str, locale: Locale) -> Option<Result<Vec<f64>, BadCell>> {
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let list = inside.unwrap_or(text).trim().trim_end_matches([',', ';']);
    let (spaced, commas) = (list.matches(", ").count(), list.matches(',').count());
    let (separator, mark) = match [";", "|", "/", "\n"].into_iter().find(|it| list.contains(it)) {
        Some(separator) => (separator, locale.mark),
        None if spaced == 0 && inside.is_none() && is_thousands(list, ',') => {
            return Some(Err(BadCell::Commas(text.into())));
        }
        None if spaced == 0 || spaced == commas => (",", DecimalMark::Point),
        None if locale.has_decimal_commas => (", ", locale.mark),
        None => return Some(Err(BadCell::Commas(text.into()))),
    };
    let items = Vec::from_iter(list.split(separator).map(str::trim));
    match items[..] {
        [_] if inside.is_none() => None,
        [a, b] if separator == "/" && inside.is_none() => {
            Some(Err(BadCell::RanksOrDivision(a.into(), b.into())))
        }
        [_, _, _] if separator == "/" && is_date(&items) => Some(Err(BadCell::Date)),
        _ => Some(items.iter().map(|item| Ok(number::parse_with_percent(item, mark)?)).collect()),
    }
}

fn is_thousands(text: &str, separator: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches('-').split_once(separator).is_some_and(|(first, rest)| {
        let is_first =
            (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
        is_first && rest.split(separator).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// A spreadsheet saves `10/9/8` as `10/09/08` or `10/9/2008`.
fn is_date(parts: &[&str]) -> bool {
    let count = |range: std::ops::Range<u32>| {
        parts.iter().filter(|part| part.parse().is_ok_and(|number| range.contains(&number))).count()
    };
    parts.iter().any(|part| part.len() == 2 && part.starts_with('0'))
        || count(1900..2100) == 1 && count(1..32) == 2
}
