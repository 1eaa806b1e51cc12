use super::Magnitude;
use crate::Reason;

definition! {
    /// A program of steps, with the checks that let it start.
    Ability in "abilities" {
        /// Inherits the keys of another ability.
        set extends(into String);
    }
}

impl Ability {
    /// Adds an amount of an attribute to what a commit pays.
    #[track_caller]
    pub fn cost(self, attribute: &str, amount: impl Into<Magnitude>) -> Self {
        Self { fields: self.fields.pair("cost", attribute, amount.into()), ..self }
    }

    /// Declares a parameter: a number, a formula, or a list of numbers by rank.
    #[track_caller]
    pub fn param(self, name: &str, value: impl Into<super::Value>) -> Self {
        Self { fields: self.fields.pair("params", name, value), ..self }
    }

    /// Sends `cue` when it is refused for `reason`.
    #[track_caller]
    pub fn failure_cue(self, reason: Reason, cue: impl Into<String>) -> Self {
        Self { fields: self.fields.pair("failure_cues", &reason.to_string(), cue.into()), ..self }
    }
}

builder! {
    /// How long an [`Ability`] must rest. A bare duration converts to one.
    Cooldown
    new {
        /// A cooldown of `duration` seconds.
        new(duration: [into Magnitude]);
    }
}
values!(Cooldown: Magnitude short for "duration");

builder! {
    /// Something that starts an [`Ability`].
    Trigger
    new {
        /// The owner gets this gameplay event.
        event(event: [into String]);
        /// The owner gains this tag.
        tag_added(tag_added: [into String]);
        /// The owner gains this tag. Losing it cancels the ability.
        tag_present(tag_present: [into String]);
    }
}
values!(Trigger, Relationship, Targeting);

builder! {
    /// What input may aim an [`Ability`] at.
    Targeting
    new {
        /// Up to `most` targets.
        new(most: [u32]);
    }
}

definition! {
    /// Attributes, abilities and effects that are granted and revoked together.
    AbilitySet in "ability_sets" {}
}

builder! {
    /// An ability that a set or an effect grants. A bare name converts to one.
    AbilityGrant
    new {
        /// Grants `ability`.
        new(ability: [into String]);
    }
}
values!(AbilityGrant: String short for "ability");

builder! {
    /// An effect that an [`AbilitySet`] applies. A bare name converts to one.
    SetEffect
    new {
        /// Applies `effect`.
        new(effect: [into String]);
    }
}
values!(SetEffect: String short for "effect");

definition! {
    /// Rules that an actor adds to its abilities, by their tags.
    Relationships in "relationships" listing "rows" {}
}

builder! {
    /// A row of [`Relationships`].
    Relationship
    new {
        /// Rules for the abilities that have `ability_tag`.
        new(ability_tag: [into String]);
    }
}
