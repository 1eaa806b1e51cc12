use super::Magnitude;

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
}
values!(Attribute: Magnitude short for "base");
