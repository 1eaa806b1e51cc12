use std::fmt::{self, Display, Write};

/// Displays a value on one line, with each character that a terminal would obey as an escape.
///
/// The escapes are those of JSON and TOML, so a line of either keeps its meaning.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "it only wraps")]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '\n' | '\r' | '\t' => c.escape_default().fmt(f),
            _ if c.is_control() || is_layout_control(c) => write!(f, "\\u{:04x}", u32::from(c)),
            _ => f.write_char(c),
        })
    }
}

/// Unicode's line and paragraph separators, and its controls of text direction.
fn is_layout_control(c: char) -> bool {
    matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
