use crate::attributes::Op;
use crate::content::Keyword;
use crate::content::{FromContent, Keys, Note, Reader};
use crate::effects::OnHit;
use crate::formula::{Expr, Name, Read, Selector, Test};
use crate::ids::{AbilityId, EffectId};
use crate::source::{Entry, Node, Problem};

macro_rules! built_in {
    ($($constant:ident = $word:literal,)*) => {
        impl Name {
            $(pub(crate) const $constant: Self = Self::of($word);)*
        }

        /// What can be adjusted in a definition that has no such parameter.
        const BUILT_IN: &[&str] = &[$($word),*];
    };
}

built_in! {
    COST = "cost",
    COOLDOWN = "cooldown",
    COOLDOWN_RATE = "cooldown_rate",
    CHARGES = "charges",
    LEVEL = "level",
    RANGE = "range",
    AREA = "area",
    DURATION = "duration",
    PERIOD = "period",
    MAGNITUDE = "magnitude",
    LIMIT = "limit",
    SPEED = "speed",
}

impl Name {
    /// Whether only an ability has it.
    fn is_of_price(self) -> bool {
        [Self::COST, Self::COOLDOWN, Self::COOLDOWN_RATE, Self::CHARGES, Self::SPEED]
            .contains(&self)
    }

    /// Whether an ability's adjustment of it goes on to the effects and summons that it makes.
    pub(crate) fn is_handed_on(self) -> bool {
        !self.is_of_price() && self != Self::LEVEL && self != Self::RANGE
    }
}

pub(crate) struct AdjustChange {
    pub(crate) label: String,
    pub(crate) name: Name,
    pub(crate) op: Op,
    pub(crate) value: Expr,
}

table! {
    pub(crate) struct AdjustDef for Adjust.0 {
        /// The abilities that it changes: a name, a condition on their tags, a list of those, or "*".
        pub(super) abilities: Option<Selector<AbilityId>> => also(into String);
        /// The effects that it changes, in the same way. With `abilities`, only those that they make.
        pub(super) effects: Option<Selector<EffectId>> => also(into String);
        /// Whether it changes effects that its holder has `dealt`, which is the default, or `taken`.
        pub(super) on: OnHit [default = OnHit::Dealt] => set(OnHit);
        /// It counts only while this condition or formula holds.
        pub(super) only_if: Test => set(into String);
        pub(crate) changes: Vec<AdjustChange> [from = read_changes];
    }
    indirect {
        /// What to add to each number before multiplying, as in { charges = 1 }.
        add;
        /// What to multiply each number by, as in { cost = 1.5 }. Several pool their bonuses.
        multiply;
        /// What to divide each number by. Several pool as for `multiply`.
        divide;
        /// What to multiply each number by. Several multiply each other.
        compound;
        /// What to add to each number after multiplying.
        add_final;
    }
    derived {
        pub(crate) live_reads: Vec<Read>,
    }
}

impl AdjustDef {
    /// Whether it is worked out for an ability as a whole, rather than for each effect that is applied.
    pub(super) fn is_of_abilities(&self) -> bool {
        self.effects.is_none() && self.on == OnHit::Dealt
    }
}

fn read_changes(keys: &mut Keys<'_, '_>) -> Vec<AdjustChange> {
    let mut changes = Vec::new();
    let is_of_effects =
        keys.has("effects") || keys.node().get("on").and_then(Node::text) == Some("taken");
    keys.help("override", "What to replace each number with. Of several, the newest wins.");
    for &(word, op) in Op::ALL {
        keys.with(word, |node, reader| {
            reader.note(node, || Note::Map { dotted: false });
            let Some(entries) = node.table() else { return reader.mismatch(node, "a table") };
            for Entry { key, key_span, node } in entries {
                let (name, params) = (Name::of(key), &reader.vocabulary.shared.params);
                if params.contains(key) {
                    crate::source::index::used(crate::source::index::PARAMS, key, *key_span);
                }
                if is_of_effects && name.is_of_price() && !params.contains(key) {
                    reader.error(
                        *key_span,
                        format!("an effect has no `{key}`: adjust it with `abilities` alone"),
                    );
                } else if !BUILT_IN.contains(&key.as_str()) && !params.contains(key) {
                    let known = BUILT_IN.iter().copied().chain(params.iter().map(String::as_str));
                    reader.report(Problem::unknown(*key_span, "parameter", key, known));
                }
                let value = reader.under(key, |reader| reader.read(node));
                changes.extend(value.map(|value| AdjustChange {
                    label: key.clone(),
                    name,
                    op,
                    value,
                }));
            }
            Some(())
        });
    }
    if !keys.has("effects") {
        keys.require("abilities");
    }
    if Op::ALL.iter().all(|(word, _)| !keys.has(word)) {
        keys.require("multiply");
    }
    changes
}

impl FromContent for AdjustDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let first_read = reader.scope.reads.len();
        reader.scope.is_adjusting = true;
        let def = reader.table(node, Self::read_keys);
        reader.scope.is_adjusting = false;
        let def = def?;
        if !def.only_if.tags.is_empty() {
            reader.scope.note_condition(&def.only_if.tags);
        }
        Some(Self { live_reads: reader.scope.live_reads_since(first_read), ..def })
    }
}
