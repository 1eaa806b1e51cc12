use super::{Magnitude, Rule};
use crate::{ModifierFilter, Visibility};

definition! {
    /// Attributes that are granted together.
    AttributeSet in "attribute_sets" {}
}

impl AttributeSet {
    /// Adds an attribute, given as its base or as an [`Attribute`].
    #[track_caller]
    pub fn attribute(self, name: &str, attribute: impl Into<Attribute>) -> Self {
        Self { fields: self.fields.define(name, attribute.into()), ..self }
    }
}

builder! {
    /// One attribute of an [`AttributeSet`].
    Attribute
    new {
        /// An attribute that starts at `base`.
        new(base: [into Magnitude]);
        /// An attribute whose base follows `formula`.
        derived(formula: [into Magnitude]);
        /// An attribute that passes each change on, and goes back to zero.
        meta() with "meta" = true;
    }
    keys {
        /// The lower bound of its base and current values.
        set min(into Magnitude);
        /// The upper bound of its base and current values.
        set max(into Magnitude);
        /// What formulas read on an actor that lacks it.
        set if_absent(into f64);
        /// Whether changes are measured on its current value. The default follows from its use.
        set resource(bool);
        /// Which of its lasting modifiers count.
        set filter(ModifierFilter);
        /// How much its base changes each second.
        set regen(into Magnitude);
        /// The attributes that a meta attribute takes from, in order.
        extend drains(list of String);
        /// The attributes that a meta attribute adds to, in order.
        extend fills(list of String);
        /// The gameplay event that a meta attribute sends.
        set event(into String);
        /// The gameplay event that a meta attribute sends to the source of the amount.
        set dealt_event(into String);
        /// The gameplay event sent when the attribute runs out.
        set on_empty(into String);
        /// Which clients may see it.
        set visible(Visibility);
        /// Registered hooks that see its changes.
        extend hooks(list of Rule);
    }
}
values!(Attribute: Magnitude short for "base");
