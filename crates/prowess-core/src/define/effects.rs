use super::{
    AbilityGrant, AffixDraw, Magnitude, OnExpiry, OnOverflow, OnResume, Overlap, Party, Reaction,
    RestackDuration, RestackPeriod, Rule, Shape, Side,
};
use crate::{Op, Visibility};

definition! {
    /// A change to attributes and tags. It is instant unless it has a duration.
    Effect in "effects" {
        /// Inherits the keys of another effect.
        set extends(into String);
        /// How many seconds it lasts. See also [`infinite`](Self::infinite).
        set duration(into Magnitude);
        /// The seconds between its ticks.
        set period(into Magnitude);
        /// What its duration and period count: a [`Clock`](super::Clock)'s turns, or `"own"` or
        /// `"world"` seconds.
        set clock(into String);
        /// Whether a periodic effect ticks when it is applied, as it does by default.
        set execute_on_apply(bool);
        /// What a periodic effect does when it stops being inhibited.
        set on_resume(OnResume);
        /// The chance that it applies, from 0 to 1.
        set chance(into Magnitude);
        /// Adds a modifier.
        push modifier(Modifier) = "modifiers";
        /// Runs a registered execution.
        set execution(into Rule);
        /// Adds a modifier to an execution whose values are all computed before any is applied.
        push execute(Modifier) = "execution";
        /// Adds a modifier that only the execution sees.
        push scoped(Scoped);
        /// Makes applications merge into a stack.
        set stacking(Stacking);
        /// Whether modifiers grow with stacks, as they do by default.
        set scale_with_stacks(bool);
        /// The tables that it draws further modifiers from.
        extend affixes(list of AffixDraw);
        /// Whether its target remembers the roll, as it does by default for an infinite effect.
        set keep_roll(bool);
        /// Adds a reaction to the hits that its holder takes or deals.
        push reaction(Reaction) = "reactions";
        /// How much its reactions may absorb or spend before it ends.
        set pool(into Magnitude);
        /// Whether its own hits pass every reaction by.
        set skips_reactions(bool);
        /// Which clients may see it.
        set visible(Visibility);
        /// Tags that describe it.
        extend tags(list of String);
        /// Tags that the target holds while it is active.
        extend grant_tags(list of String);
        /// Abilities that the target has while it is active.
        extend grant_abilities(list of AbilityGrant);
        /// Gives another effect to the actors around its target while it is active.
        set aura(Aura);
        /// Abilities with these tags cannot start while it is active.
        extend blocks(list of String);
        /// Cancels the abilities with these tags.
        extend cancels(list of String);
        /// The cues that it sends.
        extend cues(list of EffectCue);
        /// Whether an execution that changes nothing stays silent.
        set cues_need_change(bool);
        /// Whether a restack repeats its cues, as it does by default.
        set cues_on_restack(bool);
        /// It applies only if the target's tags meet this condition.
        set apply_if(into String);
        /// It is inhibited unless the target's tags meet this condition.
        set active_while(into String);
        /// It ends when the target's tags meet this condition.
        set remove_if(into String);
        /// Registered checks that must pass for it to apply.
        extend checks(list of Rule);
        /// Adds a kind of effect that the target refuses while this one is active.
        also immune_to(into Query);
        /// Adds a kind of effect that applying this one removes.
        also removes(into Query);
        /// Effects that follow its application.
        extend on_apply(list of FollowUp);
        /// Effects that follow when its time runs out.
        extend on_expire(list of FollowUp);
        /// Effects that follow when it is removed early.
        extend on_remove(list of FollowUp);
        /// Effects that follow its end, either way.
        extend on_end(list of FollowUp);
        /// Effects that follow when its pool runs out.
        extend on_empty(list of FollowUp);
    }
}

impl Effect {
    /// Makes it last until it is removed.
    #[track_caller]
    pub fn infinite(self) -> Self {
        self.duration("infinite")
    }
}

builder! {
    /// What an [`Effect`] gives to the actors around its holder.
    Aura
    new {
        /// Gives an infinite effect to those within `range` metres.
        new(effect: [into String], range: [into Magnitude]);
    }
    keys {
        /// A radius, a cone or a beam.
        set shape(Shape);
        /// A cone's whole angle, in degrees.
        set angle(into Magnitude);
        /// A beam's whole width, in metres.
        set width(into Magnitude);
        /// Which actors it reaches.
        set side(Side);
        /// A condition on the tags of the actors that it reaches.
        set filter(into String);
        /// How many of the nearest it reaches.
        set most(u32);
        /// What an actor gets from several auras that give this effect.
        set overlap(Overlap);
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
    keys {
        /// Its channel. Each channel starts from the result of the one before.
        set channel(u32);
        /// It counts only if the source's tags meet this condition.
        set source_if(into String);
        /// It counts only if the target's tags meet this condition.
        set target_if(into String);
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
    keys {
        /// Its channel.
        set channel(u32);
    }
}

builder! {
    /// How applications of one [`Effect`] merge.
    Stacking
    new {
        /// One stack for each source, or one for the target.
        by(by: [Party]);
    }
    keys {
        /// The most stacks that it can have.
        set limit(u32);
        /// What a restack does to the time that is left.
        set duration(RestackDuration);
        /// What a restack does to the period.
        set period(RestackPeriod);
        /// What a restack does to the pool.
        set pool(RestackDuration);
        /// What happens when its duration runs out.
        set expire(OnExpiry);
        /// What an application does at the limit.
        set overflow(OnOverflow);
        /// Effects that follow an application at the limit.
        extend on_overflow(list of FollowUp);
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
    keys {
        /// Who gets it.
        set to(Party);
        /// It follows only if the source's tags meet this condition.
        set source_if(into String);
        /// Whether it keeps the values that the caller set.
        set copy_caller(bool);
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
    keys {
        /// Adds an attribute whose change is the cue's magnitude. The first that changed is used.
        also magnitude(into String);
        /// The level at which the normalised magnitude is 0.
        set min_level(into f64);
        /// The level at which the normalised magnitude is 1.
        set max_level(into f64);
    }
}
values!(EffectCue: String short for "tag");

builder! {
    /// Picks the effects that pass all its tests. A bare condition converts to `any_tags`.
    Query
    new {
        /// A query with no test yet. It needs at least one.
        new();
    }
    keys {
        /// The effect's name.
        set effect(into String);
        /// A condition on its `tags` and `grant_tags` together.
        set any_tags(into String);
        /// A condition on its `tags`.
        set tags(into String);
        /// A condition on its `grant_tags`.
        set grant_tags(into String);
        /// A condition on its source's tags.
        set source_tags(into String);
        /// An attribute that it modifies.
        set modifies(into String);
    }
}
values!(Query: String short for "any_tags");

impl Default for Query {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

definition! {
    /// A row of the response table: two opposed tags, and the effects that the stronger brings.
    Response in "responses" {
        /// One side.
        set positive(ResponseSide);
        /// The other side.
        set negative(ResponseSide);
    }
}

builder! {
    /// One side of a [`Response`].
    ResponseSide
    new {
        /// Counts the stacks of the effects that carry `tag`.
        new(tag: [into String]);
    }
    keys {
        /// The effects to apply while this side leads, with the lead as their level.
        extend effects(list of String);
        /// The most stacks that count.
        set cap(u32);
    }
}
