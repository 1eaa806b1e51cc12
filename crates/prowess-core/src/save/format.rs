//! The body of a version 1 save, which is these types as JSON.
//!
//! Saves that players hold depend on them: never rename, remove or reinterpret a field, and give
//! a new one `#[serde(default)]`. A new variant or word, or a field that an older build must not
//! skip, also raises `Save::VERSION`. They share no type with the simulation, which is free to change.
//!
//! Definitions go by name. Times are in the units of [`Time`](crate::Time), and moments count from
//! the moment of saving, so the past is negative. Those of runs and montages are in their actor's own
//! time, and a timer says what it counts. Words, such as an `op`, are those of content.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::tree::Tree;

pub(crate) type Id = NonZeroU64;
pub(crate) type Vector = [f32; 3];
/// Counted from the moment of saving. The largest means never.
pub(crate) type Moment = i64;
/// An untyped value: runs of bytes, with the ids between them as trees.
pub(crate) type Blob = Vec<Tree>;

/// Parameters and variables, each by the FNV-1a digest of its name. A list has an entry for each item.
pub(crate) type Bindings = Vec<(u64, Value)>;
/// The digest of what is adjusted, what that is multiplied by, and what is then added.
pub(crate) type Adjustments = Vec<(u64, f64, f64)>;

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

saved! {
    pub(crate) struct Body {
        /// The content's fingerprint. If it still holds, nothing needs to be worked out again.
        pub(crate) content: u64,
        /// A save of chosen actors has none, so it does not give the seed away.
        pub(crate) world: Option<World>,
        /// In the order of their ids.
        pub(crate) actors: Vec<Actor>,
        /// Stacks that last only while an ability runs on an actor that was left out.
        pub(crate) loans: Vec<Stacks>,
    }

    pub(crate) struct World {
        pub(crate) ticks_per_second: u32,
        pub(crate) still_ticks: u64,
        pub(crate) tick: u64,
        pub(crate) seed: u64,
        pub(crate) next_actor: Id,
        pub(crate) globals: Globals,
    }

    pub(crate) struct Globals {
        pub(crate) entries: Vec<(u64, Global)>,
        pub(crate) last: u64,
    }

    pub(crate) enum Global {
        Ability(String),
        Effect(EffectName),
    }

    pub(crate) struct Actor {
        pub(crate) id: Id,
        pub(crate) attributes: Attributes,
        pub(crate) tags: BTreeMap<String, u32>,
        pub(crate) effects: Effects,
        pub(crate) abilities: Option<Abilities>,
        pub(crate) extras: Option<Extras>,
        /// Registered state and input, and as `host:NAME` the values of a host.
        pub(crate) state: BTreeMap<String, Tree>,
        pub(crate) random: Random,
    }

    pub(crate) struct Random {
        pub(crate) key: u64,
        pub(crate) drawn: u64,
        pub(crate) drawn_by_server: u64,
    }

    pub(crate) struct Extras {
        pub(crate) position: Option<Vector>,
        pub(crate) team: Option<u32>,
        pub(crate) avatar: Option<Id>,
        pub(crate) owner: Option<Id>,
        pub(crate) summoner: Option<Id>,
        #[serde(default)]
        pub(crate) next_in_line: Option<Id>,
        /// What summoners that have gone left it.
        #[serde(default)]
        pub(crate) inherited: BTreeMap<String, Attribute>,
        pub(crate) unpredicted_summons: u64,
        pub(crate) predicted_summons: u64,
        pub(crate) carried: Vec<Spec>,
        /// In its own time.
        pub(crate) despawn_at: Option<Moment>,
        pub(crate) loose_tags: BTreeMap<String, u32>,
        pub(crate) cues: BTreeMap<String, Cue>,
        pub(crate) cues_muted: bool,
        pub(crate) receipts: Vec<Receipt>,
        pub(crate) rolls: Vec<KeptRoll>,
        pub(crate) last_set: u64,
        pub(crate) is_global: bool,
        pub(crate) clocks: Option<Clocks>,
        /// The auras that it stands in, in the order in which it entered them.
        pub(crate) covers: Vec<Cover>,
        /// Oldest first.
        pub(crate) pets: Vec<SummonRecord>,
        pub(crate) is_untargetable: bool,
        #[serde(default)]
        pub(crate) memory: Option<Memory>,
        #[serde(default)]
        pub(crate) motion: Option<Motion>,
    }

    pub(crate) enum Value {
        Number(f64),
        Target(Target),
        Ability(String, Option<f64>, #[serde(default)] Option<Id>),
        Effect { name: EffectName, held: Stacks, level: f64, source: Option<Id> },
        Row(Id, f64),
    }

    /// Its moments are in the actor's own time.
    pub(crate) struct Memory {
        pub(crate) variables: Bindings,
        pub(crate) params: Bindings,
        pub(crate) adjustments: Adjustments,
        pub(crate) samples: Vec<(u64, Moment, Option<Value>)>,
        pub(crate) cooldowns: Vec<(u64, Moment)>,
    }

    pub(crate) struct Motion {
        pub(crate) velocity: Vector,
        /// In the actor's own time, as is `until`.
        pub(crate) since: Moment,
        pub(crate) until: Moment,
        pub(crate) stops_at: Option<String>,
        pub(crate) on_impact: Vec<Spec>,
        pub(crate) spec: MotionSpec,
    }

    pub(crate) struct MotionSpec {
        pub(crate) path: MotionPath,
        pub(crate) length: i64,
        pub(crate) collision: MotionCollision,
        pub(crate) falls: bool,
        pub(crate) end_speed: f32,
    }

    pub(crate) enum MotionPath {
        Line(Vector),
        Arc(Vector, f32),
        To(Vector),
        Follow(Id, Vector),
        Radial(Vector, f32),
    }

    pub(crate) enum MotionCollision {
        Stop,
        Slide,
        Through,
    }

    pub(crate) struct Clocks {
        /// An actor that was never scaled has none.
        pub(crate) pace: Option<Pace>,
        pub(crate) factor: Option<f64>,
        pub(crate) turns: BTreeMap<String, u64>,
    }

    pub(crate) struct Pace {
        /// The own time that passes in one of the world's seconds.
        pub(crate) rate: i64,
        /// When the rate last changed.
        pub(crate) since: Moment,
        /// What the actor's own time read then.
        pub(crate) own_since: i64,
        /// The own time that had passed in that tick by then.
        pub(crate) lead: i64,
    }

    #[derive(Copy)]
    pub(crate) enum Counts {
        OwnTime,
        WorldTime,
        /// A turn is written as one second.
        Turns,
    }

    pub(crate) struct Cover {
        pub(crate) holder: Id,
        /// The serial of the aura on its holder.
        pub(crate) aura: u64,
        pub(crate) effect: EffectName,
        pub(crate) level: f64,
        pub(crate) overlap: String,
        pub(crate) gift: AuraGrant,
    }

    pub(crate) enum AuraGrant {
        Waiting,
        Held(u64),
        Refused,
    }

    pub(crate) struct SummonRecord {
        pub(crate) id: Id,
        pub(crate) ends_with_summoner: bool,
    }

    pub(crate) struct Cue {
        pub(crate) holders: u32,
        pub(crate) by_hand: u32,
        pub(crate) instigator: Option<Id>,
        pub(crate) magnitude: f64,
        pub(crate) normalized: f64,
        pub(crate) effect: Option<EffectName>,
        pub(crate) level: f64,
    }

    pub(crate) struct Receipt {
        pub(crate) grantor: Grantor,
        pub(crate) item: Item,
        /// Goes with the `Presence` of a grant of an ability set.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub(crate) set: Option<AbilitySet>,
    }

    /// With what it listed, which new content is compared with.
    pub(crate) struct AbilitySet {
        pub(crate) name: String,
        pub(crate) source_object: Option<u64>,
        pub(crate) attribute_sets: Vec<String>,
        /// With their levels and inputs.
        pub(crate) abilities: Vec<(String, f64, Option<String>)>,
        /// The lasting ones, with their levels.
        pub(crate) effects: Vec<(String, f64)>,
        pub(crate) relationships: Option<String>,
    }

    pub(crate) enum Grantor {
        Set(u64),
        Effect(u64),
        Global(u64),
        Response { name: String, is_negative: bool },
    }

    pub(crate) enum Item {
        Ability { grant: u64, on_revoke: String },
        Stacks { effect: u64, count: u32 },
        Attributes(String),
        Relationships(String),
        Presence,
    }

    pub(crate) struct Attributes {
        /// With how often each was granted.
        pub(crate) sets: BTreeMap<String, u32>,
        pub(crate) values: BTreeMap<String, Attribute>,
        pub(crate) modifiers: Vec<Modifier>,
    }

    pub(crate) struct Attribute {
        pub(crate) base: f64,
        /// What new content is compared with, to report what it changed.
        pub(crate) current: f64,
    }

    pub(crate) struct Modifier {
        pub(crate) attribute: String,
        pub(crate) effect: EffectName,
        /// The serial of the effect.
        pub(crate) owner: u64,
        /// Its place among those that the effect lists.
        pub(crate) index: u32,
        pub(crate) op: String,
        pub(crate) channel: u8,
        pub(crate) is_qualified: bool,
        pub(crate) value: f64,
        /// What losses have taken off `value`.
        #[serde(default)]
        pub(crate) spent: f64,
    }

    pub(crate) enum EffectName {
        Named(String),
        CooldownOf(String),
        DynamicTag,
    }

    pub(crate) struct Effects {
        /// Oldest first.
        pub(crate) list: Vec<Effect>,
        pub(crate) last: u64,
    }

    pub(crate) struct Effect {
        pub(crate) serial: u64,
        pub(crate) spec: Spec,
        pub(crate) expiry: Option<Countdown>,
        pub(crate) period: Option<Countdown>,
        pub(crate) counts: Counts,
        pub(crate) cause: u64,
        pub(crate) is_inhibited: bool,
        pub(crate) is_cut: bool,
    }

    pub(crate) struct Countdown {
        pub(crate) remaining: Moment,
        pub(crate) length: i64,
    }

    pub(crate) struct Spec {
        pub(crate) effect: EffectName,
        pub(crate) stacks: u32,
        pub(crate) level: f64,
        pub(crate) source: Option<Id>,
        pub(crate) details: Option<Box<SpecDetails>>,
    }

    pub(crate) struct SpecDetails {
        pub(crate) context: Context,
        pub(crate) caller: BTreeMap<String, f64>,
        pub(crate) duration: Option<i64>,
        pub(crate) tags: Vec<String>,
        pub(crate) granted_tags: Vec<String>,
        pub(crate) source_tags: Vec<String>,
        pub(crate) source_team: Option<u32>,
        pub(crate) target_tags: Vec<String>,
        pub(crate) captures: Vec<Capture>,
        pub(crate) is_captured: bool,
        pub(crate) added: Vec<AddedModifier>,
        /// The magnitude and amounts of the event that it was applied for.
        pub(crate) event: Option<(f64, Amounts)>,
        pub(crate) pool: Option<f64>,
        #[serde(default)]
        pub(crate) bindings: Bindings,
        #[serde(default)]
        pub(crate) adjustments: Adjustments,
        #[serde(default)]
        pub(crate) from_ability: Adjustments,
    }

    pub(crate) struct AddedModifier {
        pub(crate) attribute: String,
        pub(crate) op: String,
        pub(crate) value: f64,
        pub(crate) channel: u8,
        pub(crate) affix: Option<String>,
    }

    pub(crate) struct KeptRoll {
        pub(crate) effect: EffectName,
        pub(crate) source_object: Option<u64>,
        pub(crate) modifiers: Vec<AddedModifier>,
    }

    pub(crate) struct Amounts {
        pub(crate) requested: f64,
        pub(crate) absorbed: f64,
        pub(crate) applied: f64,
    }

    pub(crate) struct Capture {
        /// What was read, and from whom.
        pub(crate) of: String,
        pub(crate) value: f64,
        /// The actor lacked the attribute.
        #[serde(default)]
        pub(crate) is_missing: bool,
        pub(crate) min: Option<f64>,
        pub(crate) max: Option<f64>,
        pub(crate) modifiers: Vec<Modifier>,
    }

    pub(crate) struct Context {
        pub(crate) instigator: Option<Id>,
        pub(crate) causer: Option<Id>,
        pub(crate) source_object: Option<u64>,
        /// With its level.
        pub(crate) ability: Option<(String, f64)>,
        pub(crate) origin: Option<Vector>,
        pub(crate) hit: Option<Hit>,
        pub(crate) data: Blob,
    }

    pub(crate) struct Hit {
        pub(crate) actor: Option<Id>,
        pub(crate) point: Vector,
        pub(crate) normal: Vector,
        pub(crate) surface: Option<String>,
    }

    pub(crate) enum Target {
        Actor(Id),
        Point(Vector),
        Direction(Vector),
        Hit(Hit),
        Game(Blob),
    }

    pub(crate) struct Abilities {
        /// Oldest first, as are the runs.
        pub(crate) grants: Vec<Grant>,
        pub(crate) last_grant: u64,
        pub(crate) runs: Vec<Run>,
        pub(crate) input: Inputs,
        pub(crate) montage: Option<Montage>,
        pub(crate) montage_plays: u32,
        pub(crate) relationships: Option<String>,
        pub(crate) is_inhibited: bool,
    }

    pub(crate) struct Grant {
        pub(crate) serial: u64,
        pub(crate) ability: String,
        pub(crate) level: f64,
        pub(crate) input: Option<String>,
        pub(crate) source_object: Option<u64>,
        pub(crate) starts: u64,
        /// In the world's time.
        pub(crate) last_start: Option<Moment>,
        pub(crate) owes_start: bool,
        pub(crate) is_leaving: bool,
    }

    pub(crate) struct Run {
        pub(crate) ability: String,
        /// Its steps as they were written.
        pub(crate) script: String,
        pub(crate) grant: u64,
        pub(crate) number: u64,
        pub(crate) cause: u64,
        pub(crate) level: f64,
        pub(crate) source_object: Option<u64>,
        pub(crate) group: String,
        pub(crate) is_cancellable: bool,
        pub(crate) started_at: Moment,
        pub(crate) pressed_at: Moment,
        pub(crate) unseen_press: Option<Moment>,
        pub(crate) unseen_release: Option<Moment>,
        pub(crate) laps: u32,
        /// In the order in which they are written, starting with the ability's own steps.
        pub(crate) branches: Vec<Branch>,
        /// Those that count the laps of a `repeat` have no name, and go by their order.
        pub(crate) locals: Vec<(String, f64)>,
        /// What was read, and its value.
        pub(crate) captures: Vec<(String, f64)>,
        /// The same for each target that it began with. Where a save lacks them, `captures` has
        /// those of its first target.
        #[serde(default)]
        pub(crate) target_captures: Option<Vec<(Id, String, f64)>>,
        pub(crate) targets: Vec<Target>,
        pub(crate) event: Option<Box<Event>>,
        pub(crate) held_effects: Vec<Stacks>,
        #[serde(default)]
        pub(crate) bindings: Bindings,
        #[serde(default)]
        pub(crate) adjustments: Adjustments,
        #[serde(default)]
        pub(crate) is_free: bool,
    }

    pub(crate) struct Branch {
        pub(crate) cause: u64,
        /// A branch that is not running has none.
        pub(crate) wait: Option<Wait>,
    }

    pub(crate) struct Wait {
        /// Counts the ability's steps that can wait, in the order in which they are written.
        pub(crate) step: usize,
        pub(crate) until: Until,
        pub(crate) since: Option<Moment>,
        pub(crate) due: Option<Moment>,
        pub(crate) counts: Counts,
        /// That of a registered step.
        pub(crate) state: Tree,
    }

    pub(crate) enum Until {
        StepSays,
        BranchesFinish,
        MontagePlay(u32),
        Event(String),
        /// In the world's time.
        TickAfter(Moment),
    }

    pub(crate) struct Stacks {
        pub(crate) actor: Id,
        pub(crate) effect: u64,
        pub(crate) count: u32,
    }

    pub(crate) struct Event {
        pub(crate) tag: Option<String>,
        pub(crate) instigator: Option<Id>,
        pub(crate) target: Option<Id>,
        pub(crate) instigator_tags: Vec<String>,
        pub(crate) target_tags: Vec<String>,
        pub(crate) objects: [Option<u64>; 2],
        pub(crate) effect: Option<EffectName>,
        pub(crate) context: Context,
        pub(crate) magnitude: f64,
        pub(crate) amounts: Option<Amounts>,
        pub(crate) targets: Vec<Target>,
    }

    pub(crate) struct Inputs {
        pub(crate) pending: Vec<Input>,
        /// Serials of grants, as are the next two.
        pub(crate) held: Vec<u64>,
        pub(crate) pressed: Vec<u64>,
        pub(crate) released: Vec<u64>,
        pub(crate) requests: u64,
        pub(crate) chosen: Vec<Target>,
        /// They came from a `spawn` step. Where a save does not say, that holds for a summon.
        #[serde(default)]
        pub(crate) is_choice_given: Option<bool>,
        pub(crate) aim: Option<Vector>,
        /// A press that waits: its grant, its last moment in own time, why it waits, and its targets.
        #[serde(default)]
        pub(crate) queued: Option<(u64, Moment, String, Vec<Target>)>,
    }

    pub(crate) enum Input {
        Press(String),
        Release(String),
        Activate(String, Option<Target>),
        CancelAbility(String),
        Confirm,
        Cancel,
        Choose(Option<Target>),
        ChooseAlso(Target),
        Aim(Vector),
        Typed(TypedInput),
        Barrier,
    }

    pub(crate) struct TypedInput {
        pub(crate) name: String,
        pub(crate) value: Tree,
    }

    pub(crate) struct Montage {
        pub(crate) name: String,
        /// Its definition as it was written.
        pub(crate) script: String,
        pub(crate) rate: f64,
        /// In order of time, as are the markers.
        pub(crate) section: usize,
        pub(crate) since: Moment,
        pub(crate) next_marker: usize,
        pub(crate) is_blending_out: bool,
        pub(crate) owner: Option<MontageOwner>,
        pub(crate) cause: u64,
    }

    pub(crate) struct MontageOwner {
        pub(crate) grant: u64,
        pub(crate) number: u64,
        pub(crate) stops_it_on_end: bool,
    }
}
