//! The keys of an effect. [`instruction`](super::instruction) lowers them.

use std::sync::Arc;

use super::def::{
    CueDef, ExecutionDef, FollowUp, GrantDef, Lifetime, LiveExpr, ModifierDef, Scoped,
};
use super::instruction::Lowered;
use super::reactions::ReactionDef;
use super::read::read_period;
use super::review::StrongestOf;
use super::rolls::AffixDraw;
use super::stacking::Stacking;
use super::{OnResume, Query};
use crate::abilities::handlers::HandlerDef;
use crate::actors::History;
use crate::auras::AuraDef;
use crate::clocks::ClockChoice;
use crate::content::{Keys, Prerequisite, Reader, one_or_many};
use crate::display::Display;
use crate::effects::AdjustDef;
use crate::formula::{Expr, Given, Kind, Params, Read, Test};
use crate::source::Node;
use crate::{AbilityId, Check, Tag, TagSet, Visibility};

const DURATION: Prerequisite = Prerequisite {
    is_met: |keys| keys.has("duration"),
    text: "a `duration`: an instant effect is gone at once",
};
const EXECUTING: Prerequisite = Prerequisite {
    is_met: |keys| !keys.has("duration") || keys.has("period"),
    text: "an instant effect, or a `period`",
};
const PERIOD: Prerequisite = Prerequisite { is_met: |keys| keys.has("period"), text: "a `period`" };
const EXECUTION: Prerequisite =
    Prerequisite { is_met: |keys| keys.has("execution"), text: "an `execution`" };
const STACKING: Prerequisite =
    Prerequisite { is_met: |keys| keys.has("stacking"), text: "`stacking`" };
const AFFIXES: Prerequisite =
    Prerequisite { is_met: |keys| keys.has("affixes"), text: "`affixes`" };
const POOL: Prerequisite = Prerequisite { is_met: |keys| keys.has("pool"), text: "a `pool`" };

fn clock(keys: &mut Keys<'_, '_>) -> ClockChoice {
    keys.check_prerequisite("clock", DURATION);
    ClockChoice::read_for(keys, &["duration", "period"])
}

fn about_other(node: &Node, reader: &mut Reader<'_>) -> Option<Test> {
    reader.about_each(Kind::Actors, |reader| reader.read(node))
}

/// Lets the formulas that follow read them.
fn read_variables(keys: &mut Keys<'_, '_>) -> Vec<Given> {
    let variables = keys.with("variables", Given::read_all).unwrap_or_default();
    if variables.len() > u64::BITS as usize {
        keys.reject("variables", format!("an effect can have at most {} variables", u64::BITS));
    }
    let kind = |given: &Given| given.value.kind().map(|kind| kind.stored());
    keys.reader()
        .scope
        .variables
        .extend(variables.iter().map(|it| (it.label.value.clone(), kind(it))));
    variables
}

table! {
    pub(crate) struct EffectDef for Effect.fields with Default {
        pub(crate) params: Params [from = Params::read];
        pub(crate) variables: Vec<Given> [from = read_variables];
        /// How long it lasts, in seconds, or "infinite".
        pub(crate) duration: Lifetime [from = Lifetime::read_key] => set(into Magnitude);
        /// The time between ticks, each of which changes bases.
        pub(crate) period: Option<LiveExpr> [read = read_period, needs = DURATION] => set(into Magnitude);
        /// Whether a periodic effect also ticks at once. The default is true.
        pub(super) execute_on_apply: bool [default = true, needs = PERIOD] => set(bool);
        /// Whether it also ticks as it expires, for the part of a period that has passed.
        pub(super) partial_tick: bool [needs = PERIOD] => set(bool);
        /// What a periodic effect does with its schedule when `active_while` holds again.
        pub(super) on_resume: OnResume [needs = PERIOD] => set(OnResume);
        /// The probability that it is applied, from 0 to 1.
        pub(super) chance: Option<Expr> [within = 0.0..=1.0] => set(into Magnitude);
        /// Whether its target remembers the roll, as it does by default for an infinite effect.
        pub(super) keep_roll: Option<bool> [needs = AFFIXES] => set(bool);
        /// Makes repeated applications one effect with a count.
        pub(crate) stacking: Option<Stacking> [from = Stacking::read_key] => set(Stacking);
        /// Of its applications on one actor only the strongest is active. With a tag, of all the
        /// effects that name that tag here.
        pub(super) strongest: Option<StrongestOf> [read = StrongestOf::read, needs = DURATION] => set(into Value);
        /// What `strongest` and `stacking.weaker` compare. The default is its level.
        pub(super) strength: Option<LiveExpr> [needs = DURATION] => set(into Magnitude);
        /// What `duration` and `period` count: a clock's turns, or "own" or "world" seconds.
        pub(crate) clock: ClockChoice [from = clock] => set(into String);
        /// What it does to attributes.
        pub(super) modifiers: Vec<ModifierDef> => push modifier(Modifier);
        /// Modifiers that are all worked out before any is applied, or a registered execution.
        pub(super) execution: Option<ExecutionDef> [needs = EXECUTING] => set(into Rule);
        /// Modifiers that exist only while the execution reads its values.
        pub(crate) scoped: Vec<Scoped> [needs = EXECUTION] => push(Scoped);
        /// Whether modifiers count once for each stack. The default is true.
        pub(super) scale_with_stacks: bool [default = true] => set(bool);
        /// The tables that it draws further modifiers from.
        pub(crate) affixes: Vec<AffixDraw> [read = one_or_many] => extend(list of AffixDraw);
        /// What it does to the hits that its holder takes or deals.
        pub(crate) reactions: Vec<ReactionDef> [needs = DURATION] => push reaction(Reaction);
        /// What it changes about its holder's abilities, or about the effects that it gives or gets.
        pub(crate) adjusts: Vec<AdjustDef> [read = one_or_many, needs = DURATION] => push adjust(Adjust);
        /// Steps that it runs at the moments of its life, and on what its holder does or meets.
        pub(crate) handlers: Vec<HandlerDef> [read = one_or_many] => push handler(Handler);
        /// How much its reactions may absorb or spend before it ends.
        pub(crate) pool: Option<Expr> [needs = DURATION] => set(into Magnitude);
        /// Whether its own hits pass every reaction by.
        pub(super) skips_reactions: bool => set(bool);
        /// Which clients may learn of it.
        pub(crate) visible: Visibility => set(Visibility);
        /// Describe the effect to queries. The target does not get them.
        pub(crate) tags: TagSet => extend(list of String);
        /// Tags that the target holds while it lasts.
        pub(crate) grant_tags: TagSet [needs = DURATION] => extend(list of String);
        /// Abilities that the target has while it lasts.
        pub(crate) grant_abilities: Vec<GrantDef> [needs = DURATION]
            => extend(list of AbilityGrant);
        /// Gives another effect to the actors around its holder.
        pub(crate) aura: Option<AuraDef> [needs = DURATION] => set(Aura);
        /// A condition or formula about another actor, `it`. While it fails, that actor and the
        /// holder, with their summons, do not find each other with searches, auras or projectiles.
        pub(crate) interacts_if: Test [read = about_other, needs = DURATION] => set(into String);
        /// The same one way: while it fails, the other actor does not find the holder.
        pub(crate) found_if: Test [read = about_other, needs = DURATION] => set(into String);
        /// The target's abilities with one of these tags are refused while it lasts.
        pub(crate) blocks: TagSet [needs = DURATION] => extend(list of String);
        /// The target's abilities with one of these tags are cancelled when it takes hold.
        pub(crate) cancels: TagSet => extend(list of String);
        /// Cosmetic notifications that go with it.
        pub(super) cues: Vec<CueDef> => extend(list of EffectCue);
        /// Send no cue when no modifier was executed.
        pub(super) cues_need_change: bool [needs = EXECUTING] => set(bool);
        /// Whether a restack announces its cues again. The default is true.
        pub(super) cues_on_restack: bool [default = true, needs = STACKING] => set(bool);
        /// A condition or formula that must hold for the target when it is applied.
        pub(super) apply_if: Test => set(into String);
        /// A condition or formula. While it fails the effect does nothing, but its time runs on.
        pub(super) active_while: Test [needs = DURATION] => set(into String);
        /// A condition or formula that removes the effect, and refuses it while it holds.
        pub(super) remove_if: Test [needs = DURATION] => set(into String);
        /// Registered checks that must pass for it to be applied.
        pub(super) checks: Vec<Arc<dyn Check>> => extend(list of Rule);
        /// Queries. Effects that match are refused while it lasts.
        pub(crate) immune_to: Vec<Query> [read = one_or_many, needs = DURATION]
            => also(into Query);
        /// Queries. The target's other effects that match are removed.
        pub(crate) removes: Vec<Query> [read = one_or_many] => also(into Query);
        /// Effects that follow each successful application.
        pub(crate) on_apply: Vec<FollowUp> => extend(list of FollowUp);
        /// Effects that follow when its time runs out.
        pub(super) on_expire: Vec<FollowUp> [needs = DURATION] => extend(list of FollowUp);
        /// Effects that follow when it is removed early.
        pub(super) on_remove: Vec<FollowUp> [needs = DURATION] => extend(list of FollowUp);
        /// Effects that follow when it expires or is removed.
        pub(super) on_end: Vec<FollowUp> [needs = DURATION] => extend(list of FollowUp);
        /// Effects that follow when its pool runs out.
        pub(super) on_empty: Vec<FollowUp> [needs = POOL] => extend(list of FollowUp);
        /// Keeps it out of the effects that a HUD lists.
        pub(crate) hidden: bool [needs = DURATION] => set(bool);
        pub(crate) display: Display [inline = Display::read_keys];
    }
    indirect {
        /// Numbers that its formulas read by name. Each is a number, a list by rank or a formula.
        params;
        /// What it remembers, with the first values. Its handlers `set` them.
        variables;
    }
    derived {
        /// The events that its handlers and the abilities that it grants can react to.
        pub(crate) interests: crate::abilities::Interests,
        pub(super) code: Lowered,
        /// It, or what it leads to, may read parameters that are passed on to it.
        pub(crate) takes_params: bool,
        /// Whether it is active depends on more than its holder's tags.
        pub(crate) is_reviewed: bool,
        /// It has work on every tick while it is held.
        pub(crate) is_watching: bool,
        pub(crate) histories: Vec<History>,
        pub(crate) last_casts: Vec<crate::formula::Selector<crate::AbilityId>>,
        pub(crate) reads: Vec<Read>,
        /// The reads whose values a spec keeps: all of the source, and snapshots of the target.
        pub(crate) captures: Vec<Read>,
        /// Of `captures`. It tells a spec that was captured under other formulas.
        pub(crate) capture_digest: [u8; 2],
        pub(crate) has_snapshots: bool,
        /// A cue depends on what its modifiers changed.
        pub(super) has_cue_of_change: bool,
        /// Applying it may write to its spec.
        pub(super) needs_capture: bool,
        pub(crate) required_callers: Vec<Tag>,
        /// It or one of its follow-ups reads `event.*`.
        pub(crate) needs_event: bool,
        /// Something reads the source's or the target's tags from the spec.
        pub(crate) keeps_tags: bool,
        /// Another actor may take it with `transfer`, so its viewers are sent enough to predict that.
        pub(crate) is_transferable: bool,
        pub(crate) cooldown_of: Option<AbilityId>,
        /// A cooldown with charges grants its tags only when it has this many stacks.
        pub(super) stacks_to_grant: u32,
    }
}
