//! Where a name stands in a cell of a sheet.

use std::ops::Range;

/// The bytes of `cell`, as it was saved, that write `name` in any letter case.
///
/// `offset` counts in the cell's value. That of a heading or of a tag in a list is always 0, so the
/// name may stand elsewhere.
pub(crate) fn find_name(
    cell: &str,
    offset: usize,
    name: &str,
    is_tag: bool,
) -> Option<Range<usize>> {
    let (wanted, expected) = (name.to_lowercase(), saved_offset(cell, offset));
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let stands_at = |&at: &usize| {
        let Some((own, after)) = cell[at..].split_at_checked(name.len()) else { return false };
        let goes_on = after.starts_with(is_in_word) || is_tag && after.starts_with('.');
        !goes_on && !cell[..at].ends_with(is_in_word) && own.to_lowercase() == wanted
    };
    let places = cell.char_indices().map(|(at, _)| at).filter(stands_at);
    let at = places.min_by_key(|&at| (at != expected, cell[..at].ends_with('.')))?;
    Some(at..at + name.len())
}

/// Counts the quotes, spaces and apostrophe that are no part of the value.
fn saved_offset(cell: &str, offset: usize) -> usize {
    let quoted = cell.strip_prefix('"');
    let text = quoted.unwrap_or(cell).trim_start();
    let value = text.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic));
    let start = cell.len() - value.unwrap_or(text).len();
    let is_doubled = |at: usize| quoted.is_some() && cell.as_bytes().get(at) == Some(&b'"');
    (0..offset).fold(start, |at, _| at + 1 + usize::from(is_doubled(at)))
}
