//! What a heading says of the cells under it.

use prowess_base::source::{Problem, Span, nearest};

use super::names::{Names, Spellings, fold};

/// The keys whose cells are taken as they are, even if they look like numbers.
pub(super) const TEXT_KEYS: [&str; 4] = ["extends", "name", "description", "icon"];

/// The keys whose entries each have a column.
const MAP_KEYS: [&str; 4] = ["cost", "params", "data", "variables"];

/// How the cells of a column are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Text,
    Tags,
    /// A number, a number for each rank, a formula or a name.
    Param,
    /// A number, a flag or any text.
    Data,
    /// The same as a parameter, or a flag.
    Value,
    /// The number for one rank.
    Rank,
}

impl Holds {
    pub(super) fn at(path: &[String], tag_lists: &[&str]) -> Self {
        match path.first().map_or("", String::as_str) {
            "params" => Self::Param,
            "data" => Self::Data,
            key if TEXT_KEYS.contains(&key) => Self::Text,
            _ if path.last().is_some_and(|key| tag_lists.contains(&&**key)) => Self::Tags,
            _ => Self::Value,
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Column {
    /// The keys from the definition down to the value.
    pub(super) path: Vec<String>,
    /// It holds the value for one rank, from 1.
    pub(super) rank: Option<usize>,
    pub(super) heading: Span,
}

impl Column {
    /// `keys` are those that the rows' kind of definition may have.
    pub(super) fn read(heading: &str, span: Span, keys: &Spellings, names: &Names) -> Option<Self> {
        let (heading, rank) = split_rank(heading);
        let parts = Vec::from_iter(heading.split('.').map(str::trim));
        let (first, rest) = (parts[0], &parts[1..]);
        let path = match (keys.find(first), names.param(first)) {
            (Some(key), _) if rest.is_empty() && MAP_KEYS.contains(&key) => return None,
            (Some(key), _) if !rest.contains(&"") => {
                let respell = |&part: &&str| match key {
                    "params" => names.param(part).unwrap_or(part).into(),
                    "cost" => names.attribute(part).unwrap_or(part).into(),
                    "data" | "variables" => part.into(),
                    _ => part.to_lowercase().replace(' ', "_"),
                };
                std::iter::once(key.into()).chain(rest.iter().map(respell)).collect()
            }
            (None, Some(param)) if rest.is_empty() => vec!["params".into(), param.into()],
            _ => return None,
        };
        Some(Self { path, rank, heading: span })
    }

    /// The attribute that its heading names.
    pub(super) fn cost(&self) -> Option<&str> {
        match &self.path[..] {
            [key, attribute] if key == "cost" => Some(attribute),
            _ => None,
        }
    }
}

/// Whether the column under `heading` is for one rank.
pub(super) fn is_rank(heading: &str) -> bool {
    split_rank(heading).1.is_some()
}

/// Splits `damage 2`, `damage (rank 2)` or `damage[2]`. In `damage2` the digit is part of the name.
fn split_rank(heading: &str) -> (&str, Option<usize>) {
    let is_gap = |c: char| c.is_whitespace() || "([.".contains(c);
    let split =
        heading.trim_end_matches([')', ']']).rsplit_once(is_gap).and_then(|(name, rank)| {
            let name = name.trim_end_matches(is_gap);
            let is_label = |(_, word): &(&str, &str)| ["rank", "level"].contains(&&*fold(word));
            let name = name.rsplit_once(is_gap).filter(is_label).map_or(name, |(name, _)| name);
            Some((name.trim_end_matches(is_gap), Some(rank.parse().ok().filter(|&rank| rank > 0)?)))
        });
    split.unwrap_or((heading, None))
}

/// A column of words that resembles no key is most likely notes, and only gets a warning.
pub(super) fn unknown(
    heading: &str,
    span: Span,
    has_figures: bool,
    keys: &Spellings,
    names: &Names,
) -> Problem {
    if keys.find(heading).is_some() {
        let message = format!("the column `{heading}` needs a name after it, as in `cost.Mana`");
        return Problem::error(span, message);
    }
    let message =
        format!("the column `{heading}` is not a key, nor a parameter that anything reads");
    let help = "write `params.` before a new parameter, `data.` before the game's own data, or `#` before notes";
    let cost = heading.split([' ', '_']).find_map(|word| names.attributes.find(word));
    let cost =
        cost.filter(|_| has_figures && keys.find("cost").is_some()).map(|it| format!("cost.{it}"));
    let spelling = cost.as_deref().or_else(|| nearest(heading, keys.iter().chain(names.params())));
    let help = spelling.map_or(help.into(), |it| format!("did you mean `{it}`? If not, {help}"));
    if has_figures || nearest(heading, keys.iter()).is_some() {
        Problem::error(span, message)
            .help(help)
            .hiding(&format!("{heading} {}", spelling.unwrap_or_default()))
    } else {
        Problem::warning(span, format!("{message}, so it is not read")).help(help)
    }
}
