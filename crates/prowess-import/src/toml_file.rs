//! Reading TOML, and checking its `format`.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use prowess_base::limits;
use prowess_base::source::{Entry, FileId, Node, Problem, Span, Value};

/// The newest version of the content format that this build reads.
const FORMAT: f64 = 1.0;

/// Tables and lists inside each other. A step inside a step takes up to three of these levels.
const MAX_DEPTH: usize = 4 * limits::NESTING;

/// Gives no document if the syntax is wrong, since what could be recovered would only add noise.
pub(super) fn parse(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Option<Node> {
    let (table, errors) = DeTable::parse_recoverable(text);
    let root = convert(file, table.span(), &DeValue::Table(table.into_inner()), 0);
    let mut root = root.map_err(|problem| problems.push(problem)).ok()?;
    if let Some(problem) = root.take("format").and_then(|format| unreadable_format(&format)) {
        problems.push(problem.under("format"));
        return None;
    }
    let (duplicates, mut mistakes): (Vec<_>, Vec<_>) =
        errors.iter().partition(|error| error.message() == "duplicate key");
    for error in duplicates {
        problems.push(duplicate(file, text, error.span().unwrap_or_default()));
    }
    // What the parser says after losing its footing is rarely a second mistake.
    mistakes.sort_by_key(|error| error.span().map_or(usize::MAX, |bytes| bytes.start));
    let mut quiet_until = 0;
    for error in &mistakes {
        let bytes = error.span().unwrap_or_default();
        if bytes.start >= quiet_until {
            let is_lost = is_at_heading(text, bytes.start);
            quiet_until = if is_lost { usize::MAX } else { next_table(text, bytes.start) };
            problems.push(syntax_error(file, text, bytes, error.message()));
        }
    }
    mistakes.is_empty().then_some(root)
}

/// Where the next `[table]` heading after `at` starts.
fn next_table(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    text[at..].find("\n[").map_or(usize::MAX, |offset| at + offset + 1)
}

/// The parser only trips at the start of a heading if something before it was left open.
fn is_at_heading(text: &str, at: usize) -> bool {
    let (before, after) = line_around(text, at);
    before.trim().is_empty() && after.starts_with('[')
}

/// The line that holds `at`, split there.
fn line_around(text: &str, at: usize) -> (&str, &str) {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    (before.rsplit('\n').next().unwrap_or(before), after.split('\n').next().unwrap_or(after))
}

fn duplicate(file: FileId, text: &str, bytes: Range<usize>) -> Problem {
    let name = text.get(bytes.clone()).unwrap_or_default();
    let message = format!("duplicate definition: `{name}` is defined more than once");
    let (before, _) = line_around(text, bytes.start);
    let table = before.trim_start().strip_prefix('[').unwrap_or_default();
    Problem::error(Span::of(file, bytes), message).under(format!("{table}{name}"))
}

fn syntax_error(file: FileId, text: &str, bytes: Range<usize>, message: &str) -> Problem {
    let (before, after) = line_around(text, bytes.start);
    let has = |wanted: &[char]| before.contains(wanted) || after.contains(wanted);
    let ends_in_digit = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
    let has_decimal_comma =
        format!("{before}{after}").split_once(',').is_some_and(|(left, right)| {
            let is_plain = !left.contains('[') && right.starts_with(|c: char| c.is_ascii_digit());
            is_plain && ends_in_digit(left)
        });
    let problem = Problem::error(Span::of(file, bytes.clone()), message);
    if has(&['“', '”', '‘', '’', '„']) {
        problem.help("this line has curly quotes; use straight ones: \" or '")
    } else if has(&['\u{A0}', '\u{202F}', '\u{200B}', '\u{3000}']) {
        problem.help("this line has a no-break or invisible space; use a plain space")
    } else if has(&['−', '–']) {
        problem.help("this line has a typographic dash; use `-` for a minus sign")
    } else if is_at_heading(text, bytes.start) {
        problem.help("a list above this line may lack a comma or its closing `]`")
    } else if has_decimal_comma {
        problem.help("write decimals with a point, not a comma, and no thousands separator")
    } else if has(&['\\']) {
        problem.help("a backslash in \"double quotes\" starts an escape; use `/` in paths")
    } else {
        problem
    }
}

fn unreadable_format(node: &Node) -> Option<Problem> {
    match node.number() {
        Some(FORMAT) => None,
        Some(newer) if newer > FORMAT => {
            let message = format!(
                "this file has format {newer}, which is newer than format {FORMAT}, the highest \
                 that this version of Prowess supports"
            );
            Some(Problem::error(node.span, message).help("upgrade Prowess to read it"))
        }
        _ => Some(Problem::error(node.span, format!("expected 1, found {}", node.describe()))),
    }
}

fn convert(
    file: FileId,
    bytes: Range<usize>,
    value: &DeValue<'_>,
    depth: usize,
) -> Result<Node, Problem> {
    let span = Span::of(file, bytes);
    if depth > MAX_DEPTH {
        return Err(Problem::error(
            span,
            format!("this is nested more than {MAX_DEPTH} levels deep"),
        ));
    }
    let inner = |value: &toml::Spanned<_>| convert(file, value.span(), value.get_ref(), depth + 1);
    let converted = match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Value::Integer(number),
            Err(_) if number.radix() == 10 => real(number.as_str()),
            Err(_) => Value::Number(f64::INFINITY),
        },
        DeValue::Float(number) => real(number.as_str()),
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(inner).collect::<Result<_, _>>()?),
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                let key_span = Span::of(file, key.span());
                entries.push(Entry::new(key.get_ref().as_ref(), key_span, inner(value)?));
            }
            Value::Table(entries)
        }
    };
    Ok(Node::new(converted, span))
}

/// Whatever reads the number refuses one that is not finite, and can name its key.
fn real(digits: &str) -> Value {
    Value::Number(digits.parse().unwrap_or(f64::NAN))
}
