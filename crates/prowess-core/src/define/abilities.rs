use super::{Instancing, Magnitude, NetPolicy, OnRevoke, Rule, Security, Side, TargetKind};
use crate::{Activation, Group, Reason};

definition! {
    /// A program of steps, with the checks that let it start.
    Ability in "abilities" {
        /// Inherits the keys of another ability.
        set extends(into String);
        /// Tags that describe it.
        extend tags(list of String);
        /// A condition on the owner's tags.
        set requires(into String);
        /// A condition on the tags of the triggering event's instigator.
        set source_requires(into String);
        /// A condition on the tags of the triggering event's target.
        set target_requires(into String);
        /// What input may aim it at.
        set targeting(Targeting);
        /// A formula that must hold for it to start.
        set only_if(into Magnitude);
        /// Registered checks that must pass for it to start.
        extend checks(list of Rule);
        /// It is cancelled when the owner's tags meet this condition.
        set cancel_if(into String);
        /// Tags that the owner holds while it runs.
        extend owned_tags(list of String);
        /// Cues that last while it runs.
        extend cues(list of String);
        /// Abilities with these tags cannot start while it runs.
        extend blocks(list of String);
        /// Starting it cancels the abilities with these tags.
        extend cancels(list of String);
        /// Registered costs.
        extend custom_costs(list of Rule);
        /// Its cooldown, as seconds or as a [`Cooldown`].
        set cooldown(into Cooldown);
        /// What starts it.
        set activation(Activation);
        /// What happens if it is started while it runs.
        set instancing(Instancing);
        /// Which other abilities it can run beside.
        set group(Group);
        /// Whether it can be cancelled, as it can by default.
        set cancellable(bool);
        /// Which machines run it.
        set net(NetPolicy);
        /// What a client may ask of it.
        set security(Security);
        /// Adds something that starts it.
        push trigger(Trigger) = "triggers";
        /// What it does.
        extend steps(steps);
        /// What it does as it ends, for any reason.
        extend on_end(steps);
    }
}

impl Ability {
    /// Adds an amount of an attribute to what a commit pays.
    #[track_caller]
    pub fn cost(self, attribute: &str, amount: impl Into<Magnitude>) -> Self {
        Self { fields: self.fields.pair("cost", attribute, amount.into()), ..self }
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
    keys {
        /// Tags that the owner holds meanwhile. Abilities that share one share the cooldown.
        extend tags(list of String);
        /// What its duration counts: a [`Clock`](super::Clock)'s turns, or `"own"` or `"world"` seconds.
        set clock(into String);
        /// How many uses can be saved up.
        set charges(u32);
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
    keys {
        /// How many it needs.
        set least(u32);
        /// How far away they may be, in metres.
        set range(into Magnitude);
        /// Whether they are actors or points.
        set kind(TargetKind);
        /// Whose side an actor must be on.
        set side(Side);
        /// A condition on an actor's tags.
        set filter(into String);
        /// Whether a hit that input names keeps its point, normal and surface.
        set trust_hits(bool);
    }
}

definition! {
    /// Attributes, abilities and effects that are granted and revoked together.
    AbilitySet in "ability_sets" {
        /// Its attribute sets.
        extend attribute_sets(list of String);
        /// Its abilities.
        extend abilities(list of AbilityGrant);
        /// Its effects.
        extend effects(list of SetEffect);
        /// The table of [`Relationships`] that it brings.
        set relationships(into String);
    }
}

builder! {
    /// An ability that a set or an effect grants. A bare name converts to one.
    AbilityGrant
    new {
        /// Grants `ability`.
        new(ability: [into String]);
    }
    keys {
        /// Its level. Only an effect may give a formula.
        set level(into Magnitude);
        /// The input tag that it is bound to.
        set input(into String);
        /// What becomes of it when the effect that granted it ends.
        set on_revoke(OnRevoke);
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
    keys {
        /// Its level.
        set level(into f64);
    }
}
values!(SetEffect: String short for "effect");

definition! {
    /// Rules that an actor adds to its abilities, by their tags.
    Relationships in "relationships" listing "rows" {
        /// Adds a row.
        push row(Relationship) = "rows";
    }
}

builder! {
    /// A row of [`Relationships`].
    Relationship
    new {
        /// Rules for the abilities that have `ability_tag`.
        new(ability_tag: [into String]);
    }
    keys {
        /// A further condition on the owner's tags.
        set requires(into String);
        /// Further ability tags that they block.
        extend blocks(list of String);
        /// Further ability tags that they cancel.
        extend cancels(list of String);
    }
}
