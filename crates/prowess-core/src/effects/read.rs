//! Reading an effect's definition.

use super::EffectDef;
use super::def::*;
use super::reactions::ReactionDef;
use crate::abilities::handlers::On;
use crate::content::{FromContent, Keys, Reader};
use crate::formula::{Expr, Scope, ScopeKind, Watch};
use crate::limits;
use crate::source::{Node, Problem, nearest};
use crate::time::Time;

impl FromContent for EffectDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.scope = Scope::new(ScopeKind::Effect);
        let mut def = reader.table(node, |keys| {
            keys.allow_extends();
            let def = Self::read_keys(keys)?;
            check(keys, &def);
            Some(def)
        })?;
        let params = std::mem::take(&mut def.params).finish(&mut reader.scope);
        def.stacking
            .iter_mut()
            .for_each(|it| it.is_limit_fixed = params.reads(crate::formula::Name::LIMIT));
        let Scope {
            reads,
            captures,
            required_callers,
            reads_event: needs_event,
            histories,
            last_casts,
            ..
        } = std::mem::take(&mut reader.scope);
        let is_watching = !histories.is_empty()
            || def.hears_moves()
            || def.polled_attributes().next().is_some()
            || def.live_reads().any(|it| it.watches(Watch::Always));
        let is_reviewed = def.strongest.is_some()
            || def.active_while.formula.is_some()
            || def.remove_if.formula.is_some();
        let keeps_tags = !def.cues.is_empty()
            || !def.handlers.is_empty()
            || !def.checks.is_empty()
            || matches!(def.execution, Some(ExecutionDef::Registered(_)))
            || def.all_modifiers().any(ModifierDef::is_qualified)
            || def.follow_ups().any(|next| !next.source_if.is_empty());
        let has_cue_of_change =
            def.cues_need_change || def.cues.iter().any(|cue| !cue.magnitude.is_empty());
        let has_snapshots = captures.iter().any(|read| read.snapshot);
        Some(Self {
            params,
            histories,
            last_casts,
            is_watching,
            is_reviewed,
            reads,
            captures,
            has_snapshots,
            has_cue_of_change,
            required_callers,
            needs_event,
            keeps_tags,
            ..def
        })
    }
}

/// What involves more than one key.
fn check(keys: &mut Keys<'_, '_>, def: &EffectDef) {
    if !def.is_lasting() {
        keys.forbid(&["keep_roll", "stacking"], "a `duration`: an instant effect is gone at once");
    }
    if keys.node().get("duration").and_then(Node::text) == Some("infinite") {
        keys.warn("on_expire", "an infinite effect never expires, so `on_expire` does nothing");
    }
    if keys.has("period") && !keys.has("active_while") && !keys.has("strongest") {
        keys.forbid(&["on_resume"], "`active_while`");
    }
    check_pool(keys, def);
    check_handlers(keys, def);
    if def.executes() && def.all_modifiers().any(|modifier| modifier.channel != 0) {
        keys.warn("modifiers", "executed modifiers run in listed order, so `channel` does nothing");
    }
}

fn check_handlers(keys: &mut Keys<'_, '_>, def: &EffectDef) {
    for on in def.handlers.iter().map(|handler| handler.on) {
        let needed = match on {
            On::Apply => continue,
            _ if !def.is_lasting() => "a `duration`",
            On::Tick if !keys.has("period") => "a `period`",
            On::Restack if !def.is_stacking() => "`stacking`, with one timer for all stacks",
            _ => continue,
        };
        if !keys.reader().has_heirs {
            keys.reject(
                "handlers",
                format!("a handler on `{on}` needs the effect to have {needed}"),
            );
        }
    }
}

fn check_pool(keys: &mut Keys<'_, '_>, def: &EffectDef) {
    if !keys.has("pool") {
        if def.reactions.iter().any(ReactionDef::spends) {
            keys.reject("reactions", "`spend` needs the effect to have a `pool`");
        }
        if keys.node().get("stacking").is_some_and(|own| own.get("pool").is_some()) {
            keys.reject("stacking", "`pool` needs the effect to have a `pool`");
        }
    } else if def.pool.as_ref().and_then(Expr::constant).is_some_and(|size| size <= 0.0) {
        keys.reject("pool", "`pool` must be positive");
    } else if !def.reactions.iter().any(ReactionDef::draws_on_pool) && !keys.reader().has_heirs {
        keys.warn("pool", "no reaction has `absorb` or `spend`, so `pool` does nothing");
    }
}

fn positive_seconds(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    let seconds: Expr = reader.read(node)?;
    match seconds.constant() {
        Some(..=0.0) => reader.mismatch(node, "a positive number of seconds"),
        Some(tiny) if Time::from_seconds(tiny) < Time::SHORTEST => {
            reader.mismatch(node, &format!("at least {} seconds", Time::SHORTEST.seconds()))
        }
        _ => Some(seconds),
    }
}

impl LiveExpr {
    fn read_with(
        node: &Node,
        reader: &mut Reader<'_>,
        read: fn(&Node, &mut Reader<'_>) -> Option<Expr>,
    ) -> Option<Self> {
        let first_read = reader.scope.reads.len();
        let value = read(node, reader)?;
        Some(Self { value, live_reads: reader.scope.live_reads_since(first_read) })
    }
}

impl FromContent for LiveExpr {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        Self::read_with(node, reader, Expr::read)
    }
}

pub(super) fn read_period(node: &Node, reader: &mut Reader<'_>) -> Option<LiveExpr> {
    LiveExpr::read_with(node, reader, positive_seconds)
}

impl Lifetime {
    /// A duration that is there but wrong still makes the effect lasting, for the other checks.
    pub(super) fn read_key(keys: &mut Keys<'_, '_>) -> Self {
        let fallback = if keys.has("duration") { Self::Infinite } else { Self::Instant };
        keys.optional("duration").unwrap_or(fallback)
    }
}

impl FromContent for Lifetime {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let is_misspelt = |text: &str| {
            text.chars().all(char::is_alphabetic)
                && nearest(text, ["infinite"]).is_some()
                && reader.vocabulary.attributes.find(text).is_none()
                && !reader.vocabulary.shared.params.contains(text)
        };
        match node.text() {
            Some("infinite") => Some(Self::Infinite),
            Some(text) if is_misspelt(text) => {
                let problem = Problem::error(node.span, format!("unknown duration `{text}`"));
                reader.report(problem.suggest(Some("infinite")));
                None
            }
            _ => positive_seconds(node, reader).map(Self::Timed),
        }
    }
}

pub(super) fn channel(keys: &mut Keys<'_, '_>) -> u8 {
    let channel: u32 = keys.or_default("channel");
    let is_known = keys.check_range("channel", channel.into(), 0.0..=(limits::CHANNELS - 1).into());
    if is_known { channel as u8 } else { 0 }
}

impl FromContent for ModifierDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let first_read = reader.scope.reads.len();
        let def = reader.table(node, Self::read_keys)?;
        Some(Self { live_reads: reader.scope.live_reads_since(first_read), ..def })
    }
}

impl FromContent for ExecutionDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.in_scope(ScopeKind::Execution, |reader| match node.list() {
            Some(_) => reader.read(node).map(Self::Modifiers),
            None => reader.read(node).map(Self::Registered),
        })
    }
}

pub(super) fn scoped_subject(keys: &mut Keys<'_, '_>) -> Option<ScopedSubject> {
    let capture = keys.with("capture", |node, reader| match reader.read(node)? {
        Expr::Stored(id, read) => Some(ScopedSubject::Capture(read.party, id)),
        _ => reader.mismatch(node, "one attribute, such as \"target.Armor\""),
    });
    let temporary = keys.optional("temp").map(ScopedSubject::Temporary);
    if keys.has("capture") == keys.has("temp") {
        keys.reject("capture", "a scoped modifier needs one of `capture` and `temp`");
    }
    capture.or(temporary)
}
