use super::{Magnitude, Party};
use super::{On, Value};
use crate::Op;

definition! {
    /// A change to attributes and tags. It is instant unless it has a duration.
    Effect in "effects" {
        /// Inherits the keys of another effect.
        set extends(into String);
        /// Adds a modifier to an execution whose values are all computed before any is applied.
        push execute(Modifier) = "execution";
    }
}

impl Effect {
    /// Makes it last until it is removed.
    #[track_caller]
    pub fn infinite(self) -> Self {
        self.duration("infinite")
    }

    /// Declares a parameter: a number, a formula, or a list of numbers by rank.
    #[track_caller]
    pub fn param(self, name: &str, value: impl Into<Value>) -> Self {
        Self { fields: self.fields.pair("params", name, value), ..self }
    }

    /// Declares a variable, with its first value.
    #[track_caller]
    pub fn variable(self, name: &str, value: impl Into<Magnitude>) -> Self {
        Self { fields: self.fields.pair("variables", name, value.into()), ..self }
    }
}

builder! {
    /// Steps that an [`Effect`] runs when something happens.
    Handler
    new {
        /// Runs `steps` on each such occasion.
        new(on: [On], steps: [steps]);
    }
}

builder! {
    /// What an [`Effect`] changes about other abilities or effects.
    Adjust with Default
    new {
        /// It needs `abilities` or `effects`, and at least one change.
        new();
    }
}

impl Adjust {
    /// Changes a parameter, or a number such as `cost`.
    #[track_caller]
    pub fn change(self, name: &str, op: Op, value: impl Into<Magnitude>) -> Self {
        Self(self.0.pair(&op.to_string(), name, value.into()))
    }
}

values!(Handler, Adjust);

builder! {
    /// What an [`Effect`] gives to the actors around its holder.
    Aura
    new {
        /// Gives an infinite effect to those within `range` metres.
        new(effect: [into String], range: [into Magnitude]);
    }
}
values!(Aura);

builder! {
    /// One change to one attribute.
    Modifier
    new {
        /// A modifier with any operation.
        new(attribute: [into String], op: [Op], value: [into Magnitude]);
        /// See [`Op::Add`].
        add(attribute: [into String], value: [into Magnitude]) with "op" = Op::Add;
        /// See [`Op::Multiply`].
        multiply(attribute: [into String], value: [into Magnitude]) with "op" = Op::Multiply;
        /// See [`Op::Divide`].
        divide(attribute: [into String], value: [into Magnitude]) with "op" = Op::Divide;
        /// See [`Op::Compound`].
        compound(attribute: [into String], value: [into Magnitude]) with "op" = Op::Compound;
        /// See [`Op::AddFinal`].
        add_final(attribute: [into String], value: [into Magnitude]) with "op" = Op::AddFinal;
        /// See [`Op::Override`].
        override_with(attribute: [into String], value: [into Magnitude]) with "op" = Op::Override;
    }
}

builder! {
    /// A modifier that changes only what an execution reads.
    Scoped
    new {
        /// Changes a captured attribute, such as `"target.Armor"`.
        capture(capture: [into String], op: [Op], value: [into Magnitude]);
        /// Changes the temporary value that a tag names.
        temp(temp: [into String], op: [Op], value: [into Magnitude]);
    }
}

builder! {
    /// How applications of one [`Effect`] merge.
    Stacking
    new {
        /// One stack for each source, or one for the target.
        by(by: [Party]);
    }
}
values!(Modifier, Scoped, Stacking, ResponseSide);

builder! {
    /// An effect that another one leads to. A bare name converts to one.
    FollowUp
    new {
        /// Applies `effect`.
        new(effect: [into String]);
    }
}
values!(FollowUp: String short for "effect");

builder! {
    /// A cue that an effect sends. A bare tag converts to one.
    EffectCue
    new {
        /// Sends the cue `tag`.
        new(tag: [into String]);
    }
}
values!(EffectCue: String short for "tag");

builder! {
    /// Picks the effects that pass all its tests. A bare condition converts to `any_tags`.
    Query with Default
    new {
        /// A query with no test yet. It needs at least one.
        new();
    }
}
values!(Query: String short for "any_tags");

definition! {
    /// A row of the response table: two opposed tags, and the effects that the stronger brings.
    Response in "responses" {}
}

builder! {
    /// One side of a [`Response`].
    ResponseSide
    new {
        /// Counts the stacks of the effects that carry `tag`.
        new(tag: [into String]);
    }
}
