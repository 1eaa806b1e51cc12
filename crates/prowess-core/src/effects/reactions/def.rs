use crate::content::{FromContent, Keys, Leaf, Reader, Spanned, keywords};
use crate::effects::def::FollowUp;
use crate::formula::{Expr, Party, ScopeKind, Test, Variable, read_test};
use crate::ids::AttributeId;
use crate::source::{Node, Value};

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
pub(super) enum ReactionAction {
    /// Stops it, unless the formula gives zero.
    Veto(Expr),
    Scale(Expr),
    /// Takes up to this much off it.
    Absorb(Expr),
    /// Nothing. It only answers once the hit has landed.
    Watch,
}

table! {
    pub(crate) struct ReactionDef for Reaction.0 {
        /// Which hits it sees. The default is `taken`.
        pub(super) on: OnHit [from = enter_scope] => set(OnHit);
        /// The meta attribute that the hits go through.
        pub(crate) attribute: Spanned<AttributeId> [required];
        pub(super) action: ReactionAction [from = read_action];
        /// The probability that it acts, from 0 to 1.
        pub(super) chance: Option<Expr> [within = 0.0..=1.0] => set(into Magnitude);
        /// Reactions with a lower order act first.
        pub(super) order: f64 => set(into f64);
        /// A condition on the tags of the attacker, its ability and the hit's effect, or a formula.
        pub(super) source_if: Test [read = Test::about(Party::Source)] => set(into String);
        /// A condition on the victim's tags, or a formula.
        pub(super) target_if: Test [read = Test::about(Party::Target)] => set(into String);
        /// It acts only if this formula is not zero.
        pub(super) only_if: Option<Expr> [read = read_test] => set(into Magnitude);
        /// What it takes from the pool each time that it acts.
        pub(super) spend: Option<Expr> => set(into Magnitude);
        /// Effects that follow a hit that it acted on.
        pub(crate) then: Vec<FollowUp> => extend(list of FollowUp);
    }
    indirect {
        /// Stops the hit, unless it is false or a formula that gives zero.
        veto;
        /// Multiplies the hit.
        scale;
        /// Takes up to this much off the hit, and off the pool. With true, as much as it can.
        absorb;
    }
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
        self.spends() || matches!(self.action, ReactionAction::Absorb(_))
    }
}

impl FromContent for ReactionDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        // Undoes `enter_scope` at the end.
        reader.in_scope(reader.scope.kind, |reader| reader.table(node, Self::read_keys))
    }
}

/// Reads `on`, which says whose attributes bare names mean in the keys after it.
fn enter_scope(keys: &mut Keys<'_, '_>) -> OnHit {
    let on: OnHit = keys.or_default("on");
    keys.reader().scope.kind = ScopeKind::Reaction(on.holder());
    on
}

fn read_action(keys: &mut Keys<'_, '_>) -> ReactionAction {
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
    keys.check_constant("scale", &scale, 0.0..=f64::INFINITY);
    let absorb = flag_or_formula(keys, "absorb", Expr::Variable(Variable::EventMagnitude));
    let actions = [
        veto.map(ReactionAction::Veto),
        scale.map(ReactionAction::Scale),
        absorb.map(ReactionAction::Absorb),
    ];
    actions.into_iter().flatten().next().unwrap_or(ReactionAction::Watch)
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
