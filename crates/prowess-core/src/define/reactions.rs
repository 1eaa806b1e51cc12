use super::Magnitude;

builder! {
    /// What an [`Effect`](super::Effect) does to the amounts that go through a meta attribute.
    Reaction
    new {
        /// Only follows them up: see [`then`](Self::then).
        watch(attribute: [into String]);
        /// Stops them.
        veto(attribute: [into String]) with "veto" = true;
        /// Stops them, unless the formula gives zero.
        veto_if(attribute: [into String], veto: [into Magnitude]);
        /// Multiplies them.
        scale(attribute: [into String], scale: [into Magnitude]);
        /// Takes all of them that the effect's pool has room for.
        absorb(attribute: [into String]) with "absorb" = true;
        /// The same, but no more than this from each.
        absorb_up_to(attribute: [into String], absorb: [into Magnitude]);
    }
}

definition! {
    /// Modifiers to draw from at random.
    AffixTable in "affixes" {}
}

impl AffixTable {
    /// Adds an entry.
    #[track_caller]
    pub fn affix(self, name: &str, affix: Affix) -> Self {
        Self { fields: self.fields.define(name, affix), ..self }
    }
}

builder! {
    /// One entry of an [`AffixTable`].
    Affix
    new {
        /// A modifier whose value is rolled from `min` to `max`.
        new(attribute: [into String], min: [into Magnitude], max: [into Magnitude]);
    }
}
values!(Reaction, Affix);

builder! {
    /// An effect's draw from an [`AffixTable`]. A bare name converts to one.
    AffixDraw
    new {
        /// Draws one entry of `table`.
        new(table: [into String]);
    }
}
values!(AffixDraw: String short for "table");

impl AffixDraw {
    /// Draws from `fewest` to `most` different entries, each number being as likely.
    #[track_caller]
    pub fn count_between(self, fewest: u32, most: u32) -> Self {
        Self(self.0.set("count", super::Value::list([fewest, most])))
    }
}
