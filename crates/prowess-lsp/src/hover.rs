//! What an editor shows of a name, in Markdown: its numbers by rank, and its definition.

use std::sync::Arc;

use prowess::{AttributeSetId, Content, Location, Printable, World};
use prowess_base::source::index::{PARAMS, Reference, Symbol};

use crate::Analysis;
use crate::text::line_around;

/// Numbers that still change at this rank are taken to change for ever.
const RANKS_TRIED: usize = 31;
/// How many ranks of those are shown.
const ENDLESS_RANKS: usize = 5;
const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 160;

type Numbers = Vec<(String, Option<f64>)>;

/// `content` is the last that loaded.
pub(crate) fn hover(analysis: &Analysis, content: Option<&Arc<Content>>, at: &Reference) -> String {
    let Symbol { kind, name } = analysis.symbol(at.symbol);
    let mut parts = vec![format!("{} **{}**", escape(analysis.noun(at.symbol)), escape(name))];
    let (subject, only) = match &**kind {
        PARAMS => (analysis.owner_of(at), Some(&**name)),
        _ => (Some([&**kind, name]), None),
    };
    let mut ranks = content.zip(subject).and_then(|(it, of)| by_rank(it, of)).unwrap_or_default();
    ranks.iter_mut().for_each(|all| all.retain(|it| only.is_none_or(|only| it.0 == only)));
    if let Some(table) = table(&ranks) {
        parts.push(table);
        parts.extend((!analysis.loads()).then(|| "These are from before the errors.".into()));
    }
    match analysis.definitions_for(at)[..] {
        [only] if only.symbol == at.symbol => {
            parts.extend(analysis.locations(only).first().map(excerpt));
        }
        [] | [_] => {}
        ref all => parts.push(format!("Declared in {} places.", all.len())),
    }
    parts.join("\n\n")
}

/// The numbers at each rank, for an actor that has every attribute at its initial value.
fn by_rank(content: &Arc<Content>, [kind, name]: [&str; 2]) -> Option<Vec<Numbers>> {
    let mut world = World::new(content.clone());
    let mut actor = world.spawn();
    for (set, _) in content.all::<AttributeSetId>() {
        actor.grant_attributes(set).ok()?;
    }
    let actor = actor.read().ok()?;
    let at = |rank: usize| {
        let (level, only) = (rank as f64, |value| vec![(name.into(), value)]);
        Some(match kind {
            "abilities" => actor.ability_numbers(content.find(name).ok()?, level),
            "effects" => actor.effect_numbers(content.find(name).ok()?, level),
            "curves" => only(Some(content.curve(content.find(name).ok()?)?.sample(level))),
            "attributes" => only(actor.attribute(content.find(name).ok()?)),
            _ => return None,
        })
    };
    (1..=RANKS_TRIED).map(at).collect()
}

fn table(ranks: &[Numbers]) -> Option<String> {
    let labels = ranks.first().filter(|first| !first.is_empty())?.iter().map(|it| &it.0);
    let value = |rank: usize, row: usize| ranks[rank].get(row).and_then(|it| it.1);
    let last_change =
        |row| (1..ranks.len()).rfind(|&rank| value(rank, row) != value(rank - 1, row));
    let needed = |row| match last_change(row).map_or(1, |rank| rank + 1) {
        RANKS_TRIED => ENDLESS_RANKS,
        count => count,
    };
    let shown = (0..labels.len()).map(needed).max()?;
    let line = |first: &str, cell: &dyn Fn(usize) -> String| {
        format!("| {first} | {} |", Vec::from_iter((0..shown).map(cell)).join(" | "))
    };
    let heading = match shown {
        1 => line("", &|_| "Value".into()),
        _ => line("Rank", &|rank| (rank + 1).to_string()),
    };
    let rows = labels.enumerate().map(|(row, label)| {
        line(&escape(label), &|rank| value(rank, row).map_or("?".into(), number))
    });
    Some(
        Vec::from_iter([heading, line(":--", &|_| "--:".into())].into_iter().chain(rows))
            .join("\n"),
    )
}

fn number(value: f64) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

/// The lines of a definition, with the comment above it, and where they are.
fn excerpt(place: &Location) -> String {
    let text = place.text.as_deref().unwrap_or_default();
    let (above, own) = text.split_at(line_around(text, place.bytes.start).start);
    let is_comment = |line: &&str| line.trim_start().starts_with('#') && !line.starts_with("#:");
    let mut lines = Vec::from_iter(above.lines().rev().take_while(is_comment).take(MOST_LINES));
    lines.reverse();
    let (first, indent) =
        (own.lines().next().unwrap_or_default(), |it: &str| it.len() - it.trim_start().len());
    let belongs = |line: &&str| {
        let is_below_heading = first.starts_with('[') && !line.starts_with('[');
        let closes = indent(line) == indent(first) && line.trim_start().starts_with([']', '}']);
        !line.trim().is_empty() && (is_below_heading || closes || indent(line) > indent(first))
    };
    lines.extend(
        [first].into_iter().chain(own.lines().skip(1).take_while(belongs)).take(MOST_LINES),
    );
    let code = Vec::from_iter(lines.iter().map(|it| &it[..it.floor_char_boundary(LONGEST_LINE)]))
        .join("\n");
    // No run of backticks in the text may end the block.
    let fence = "`".repeat(3 + code.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    format!("{fence}toml\n{code}\n{fence}\n\n{}", escape(&place.to_string()))
}

/// Keeps a name from being read as Markdown or HTML.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in Printable(text).to_string().chars() {
        escaped.extend("\\`*_[]<>|~&$".contains(c).then_some('\\').into_iter().chain([c]));
    }
    escaped
}
