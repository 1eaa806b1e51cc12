//! Reading a description: text, with quotes in braces.

use crate::Content;
use crate::content::{FromContent, Reader};
use crate::formula::Expr;
use crate::ids::{AttributeId, EffectId};
use crate::source::index::{self, Origin};
use crate::source::{Node, Problem, Span, Value};

const OF_ABILITIES: [(&str, Quote); 4] = [
    ("cooldown", Quote::Cooldown),
    ("charges", Quote::Charges),
    ("cost", Quote::Cost(None)),
    ("range", Quote::Range),
];
/// The decimals that a number has at most, unless its quote says.
const DECIMALS: usize = 2;

pub(super) struct Template {
    pub(super) text: String,
    /// Each quote with the text before it.
    pub(super) quotes: Vec<(String, Placeholder)>,
    pub(super) rest: String,
    span: Span,
}

pub(super) struct Placeholder {
    /// What stands between the braces, without its format.
    pub(super) key: String,
    pub(super) quote: Quote,
    is_percent: bool,
    decimals: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Quote {
    Formula(Expr),
    Cooldown,
    Charges,
    /// With no attribute, the first.
    Cost(Option<AttributeId>),
    Range,
    /// The duration, period or a parameter of the effect itself, or of one that it or the ability applies.
    OfEffect(Option<EffectId>, String),
}

impl Placeholder {
    pub(super) fn format(&self, value: f64) -> String {
        let (value, sign) = if self.is_percent { (value * 100.0, "%") } else { (value, "") };
        let text = format!("{value:.*}", self.decimals.unwrap_or(DECIMALS));
        let text = if self.decimals.is_some() {
            &text
        } else {
            text.trim_end_matches('0').trim_end_matches('.')
        };
        format!("{}{sign}", if text == "-0" { "0" } else { text })
    }

    fn read(inside: &str, origin: Origin, reader: &mut Reader<'_>) -> Option<Self> {
        let (span, origin) = (origin.span, origin.after(inside.len() - inside.trim_start().len()));
        let (key, style) = inside.split_once(':').unwrap_or((inside, ""));
        let (key, digits) =
            (key.trim(), style.trim().trim_end_matches('%').trim_start_matches('.'));
        let decimals = digits.parse().ok().filter(|decimals| *decimals < 10);
        if decimals.is_none() && !digits.is_empty() {
            reader.error(span, format!("unknown format `{style}`: write `%`, `.1` or `.1%`"));
        }
        let quote = Quote::built_in(key, origin, reader).or_else(|| {
            reader.offset = origin.offset;
            let formula = reader.read(&Node::new(Value::Text(key.into()), span));
            reader.offset = 0;
            formula.map(Quote::Formula)
        })?;
        Some(Self { key: key.into(), quote, is_percent: style.trim().ends_with('%'), decimals })
    }
}

impl Quote {
    fn built_in(key: &str, origin: Origin, reader: &Reader<'_>) -> Option<Self> {
        let (scope, vocabulary) = (&reader.scope, reader.vocabulary);
        if scope.params.iter().any(|(name, _)| name == key) {
            return None;
        }
        match key.rsplit_once('.') {
            Some(("cost", paid)) if scope.is_ability() => {
                Some(Self::Cost(Some(vocabulary.resolve(paid, origin.after("cost.".len()))?)))
            }
            Some((effect, name)) if scope.is_ability() || scope.is_effect() => {
                let (followed, written_at) = scope.follow(effect, origin, vocabulary);
                let id = vocabulary.resolve(followed, written_at)?;
                if vocabulary.shared.params.contains(name) {
                    index::used(index::PARAMS, name, origin.after(effect.len() + 1));
                }
                Some(Self::OfEffect(Some(id), name.into()))
            }
            None if scope.is_ability() => {
                OF_ABILITIES.into_iter().find(|it| it.0 == key).map(|it| it.1)
            }
            None if scope.is_effect() && ["duration", "period"].contains(&key) => {
                Some(Self::OfEffect(None, key.into()))
            }
            _ => None,
        }
    }
}

impl FromContent for Template {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let text = reader.text(node, "text in quotes")?;
        let (mut left, mut before, mut quotes, reads) =
            (text, String::new(), Vec::new(), reader.scope.reads.len());
        let (callers, reads_event) =
            (reader.scope.required_callers.clone(), reader.scope.reads_event);
        while let Some(at) = left.find(['{', '}']) {
            let (brace, after) = left[at..].split_at(1);
            before += &left[..at];
            left = match (after.strip_prefix(brace), after.split_once('}')) {
                (Some(after), _) => {
                    before += brace;
                    after
                }
                (None, Some((inside, after))) if brace == "{" => {
                    let offset = text.len() - left.len() + at + 1;
                    quotes.push((
                        std::mem::take(&mut before),
                        Placeholder::read(inside, Origin { span: node.span, offset }, reader)?,
                    ));
                    after
                }
                _ => {
                    reader.error(node.span, format!("this `{brace}` has no partner: write `{brace}{brace}` for the sign itself"));
                    return None;
                }
            };
        }
        // What only a description reads is nothing to follow, or to refuse an effect for.
        reader.scope.reads.truncate(reads);
        (reader.scope.required_callers, reader.scope.reads_event) = (callers, reads_event);
        Some(Self { text: text.into(), quotes, rest: before + left, span: node.span })
    }
}

/// Reports the quotes of a parameter that the effect lacks.
pub(crate) fn check(content: &Content, problems: &mut Vec<Problem>) {
    let abilities =
        content.abilities.iter().map(|(id, it)| ("abilities", content.label(id), &it.display));
    let effects =
        content.effects.iter().map(|(id, it)| ("effects", content.label(id), &it.display));
    for (section, owner, Template { quotes, span, .. }) in abilities
        .chain(effects)
        .filter_map(|(section, owner, it)| Some((section, owner, it.description.as_ref()?)))
    {
        for (_, placeholder) in quotes {
            let Quote::OfEffect(Some(effect), name) = &placeholder.quote else { continue };
            let known = || content.effects[*effect].params.labels().chain(["duration", "period"]);
            if known().all(|known| known != name) {
                let problem = Problem::unknown(
                    *span,
                    &format!("number of `{}`", content.label(*effect)),
                    name,
                    known(),
                );
                problems.push(problem.under(format!("{section}.{owner}.description")));
            }
        }
    }
}
