use crate::content::{FromContent, Keys, Leaf, Reader, Spanned, keywords};
use crate::effects::def::FollowUp;
use crate::formula::{Expr, Party, ScopeKind, Variable};
use crate::ids::AttributeId;
use crate::source::{Node, Value};
use crate::tags::Condition;

keywords! {
    /// Which hits a reaction sees.
    pub enum OnHit {
        /// Those that its holder takes.
        Taken = "taken",
        /// Those that its holder deals to another actor.
        Dealt = "dealt",
    }
}

/// What a reaction does to a hit.
pub(super) enum Deed {
    /// Stops it, unless the formula gives zero.
    Veto(Expr),
    Scale(Expr),
    /// Takes up to this much off it.
    Absorb(Expr),
    /// Nothing. It only answers once the hit has landed.
    Watch,
}

pub(crate) struct ReactionDef {
    pub(crate) attribute: Spanned<AttributeId>,
    pub(super) on: OnHit,
    pub(super) order: f64,
    pub(super) source_if: Condition,
    pub(super) target_if: Condition,
    pub(super) only_if: Option<Expr>,
    pub(super) chance: Option<Expr>,
    pub(super) deed: Deed,
    pub(super) spend: Option<Expr>,
    pub(crate) then: Vec<FollowUp>,
}

impl OnHit {
    /// The holder's part in the hit.
    pub(super) fn holder(self) -> Party {
        match self {
            Self::Taken => Party::Target,
            Self::Dealt => Party::Source,
        }
    }
}

impl ReactionDef {
    pub(crate) fn spends(&self) -> bool {
        self.spend.is_some()
    }

    pub(crate) fn draws_on_pool(&self) -> bool {
        self.spends() || matches!(self.deed, Deed::Absorb(_))
    }
}

impl FromContent for ReactionDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.table(node, |keys| {
            let on: OnHit = keys.or_default("on");
            let scope = &mut keys.reader().scope;
            let outer = std::mem::replace(&mut scope.kind, ScopeKind::Reaction(on.holder()));
            let reaction = read_keys(keys, on);
            keys.reader().scope.kind = outer;
            reaction
        })
    }
}

fn read_keys(keys: &mut Keys<'_, '_>, on: OnHit) -> Option<ReactionDef> {
    let (attribute, deed) = (keys.required("attribute"), read_deed(keys));
    let chance: Option<Expr> = keys.optional("chance");
    if let Some(chance) = chance.as_ref().and_then(Expr::constant) {
        keys.check_range("chance", chance, 0.0..=1.0);
    }
    Some(ReactionDef {
        on,
        order: keys.or_default("order"),
        source_if: keys.or_default("source_if"),
        target_if: keys.or_default("target_if"),
        only_if: keys.optional("only_if"),
        chance,
        deed,
        spend: keys.optional("spend"),
        then: keys.or_default("then"),
        attribute: attribute?,
    })
}

fn read_deed(keys: &mut Keys<'_, '_>) -> Deed {
    let mut given = ["veto", "scale", "absorb"].into_iter().filter(|key| keys.has(key));
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => keys.reject(
            second,
            format!("a reaction does one thing, so `{first}` and `{second}` need one each"),
        ),
        (None, _) if !keys.has("spend") => keys.require("then"),
        _ => {}
    }
    let veto = flag_or_formula(keys, "veto", Expr::Number(1.0));
    let scale: Option<Expr> = keys.optional("scale");
    if let Some(factor) = scale.as_ref().and_then(Expr::constant) {
        keys.check_range("scale", factor, 0.0..=f64::INFINITY);
    }
    let absorb = flag_or_formula(keys, "absorb", Expr::Variable(Variable::EventMagnitude));
    let deeds = [veto.map(Deed::Veto), scale.map(Deed::Scale), absorb.map(Deed::Absorb)];
    deeds.into_iter().flatten().next().unwrap_or(Deed::Watch)
}

fn flag_or_formula(keys: &mut Keys<'_, '_>, key: &'static str, if_true: Expr) -> Option<Expr> {
    keys.with(key, |node, reader| match node.value {
        Value::Flag(true) => Some(if_true),
        Value::Flag(false) => Some(Expr::Number(0.0)),
        _ => {
            reader.note(node, || Leaf::Flag);
            reader.read(node)
        }
    })
}
