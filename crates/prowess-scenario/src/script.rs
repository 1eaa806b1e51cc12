//! What a `[scenario]` table says, with its names resolved.

use std::num::NonZeroU32;
use std::sync::Arc;

use prowess_core::internal::ApplyFails;
use prowess_core::*;

use crate::action::{Command, MakeInput};
use crate::expect::Expectation;
use crate::fails::ActivateFails;
use crate::fight::Fight;
use crate::formula::Formula;
use crate::priorities::Priority;
use crate::summons::SummonName;

/// The longest run, so that a slip in `at` is an error instead of a hang.
pub(crate) const MAX_TICKS: u64 = 10_000_000;

/// An actor's position among the scenario's actors, which its summons follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part(pub(crate) usize);

impl Part {
    /// The subject of an entry about one of the world's clocks.
    pub(crate) const WORLD: Self = Self(usize::MAX);
}

/// What an ability is aimed at.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Actor(Part),
    Point(Vec3),
}

#[derive(Default)]
#[expect(
    unnameable_types,
    missing_debug_implementations,
    reason = "only the core's loader holds one"
)]
pub struct Script {
    pub(crate) tick_rate: TickRate,
    pub(crate) seed: u64,
    pub(crate) actors: Vec<ActorSetup>,
    pub(crate) summons: Vec<SummonName>,
    /// Sorted by time, then in file order.
    pub(crate) entries: Vec<Entry>,
    pub(crate) fight: Option<Fight>,
    /// The attribute that an actor falls without.
    pub(crate) health: Option<AttributeId>,
}

#[derive(Default)]
pub(crate) struct ActorSetup {
    pub(crate) name: String,
    pub(crate) is_player: bool,
    /// Its own, and those of its ability sets.
    pub(crate) attribute_sets: Vec<AttributeSetId>,
    pub(crate) bases: Vec<(AttributeId, f64)>,
    pub(crate) tags: Vec<Tag>,
    pub(crate) ability_sets: Vec<AbilitySetId>,
    pub(crate) abilities: Vec<Grant>,
    pub(crate) position: Option<Vec3>,
    pub(crate) aim: Option<Vec3>,
    pub(crate) team: Option<Team>,
    pub(crate) target: Option<Part>,
    pub(crate) relationships: Option<RelationshipsId>,
    pub(crate) commands: Vec<Arc<Command>>,
    pub(crate) priorities: Vec<Priority>,
    pub(crate) wins_if: Option<Formula>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) at: Time,
    pub(crate) location: Option<Location>,
    /// The player whose client judges it, instead of the server.
    pub(crate) on: Option<Part>,
    pub(crate) directive: Arc<Directive>,
    /// It is a later time of an entry with `repeat`.
    pub(crate) is_repeat: bool,
}

pub(crate) enum Directive {
    /// Goes through the actor's input queue.
    Input(Part, Request),
    /// A direct call on the authority.
    Call(Part, Call),
    Expect(Part, Expectation),
    /// How many faults there have been, on one actor or on all.
    ExpectFaults(Option<Part>, u32),
}

impl Directive {
    pub(crate) fn is_expectation(&self) -> bool {
        matches!(self, Self::Expect(..) | Self::ExpectFaults(..))
    }
}

pub(crate) struct Activate {
    pub(crate) ability: AbilityId,
    pub(crate) target: Option<Mark>,
    pub(crate) fails: Option<ActivateFails>,
}

pub(crate) enum Request {
    Activate(Activate),
    CancelAbility(AbilityId),
    Press { input: Tag, target: Option<Mark>, fails: Option<ActivateFails> },
    Release(Tag),
    Aim(Vec3),
    Confirm,
    Cancel,
    Registered { name: String, make: Arc<MakeInput>, target: Option<Part> },
}

pub(crate) enum Call {
    Apply { spec: Spec, source: Option<Part>, fails: Option<ApplyFails> },
    Remove { effect: EffectId, stacks: Option<NonZeroU32> },
    AddTag(Tag),
    RemoveTag(Tag),
    Activate(Activate),
    Cancel(AbilityId),
    SendEvent { tag: Tag, magnitude: f64, source: Option<Part> },
    Despawn,
    Grant(Grant),
    Revoke(AbilityId),
    ChangeCooldown { ability: AbilityId, by: Time },
    ChangeDuration { effect: EffectId, by: Time },
    AdvanceClock { clock: ClockId, turns: u32 },
    SetTimeScale(f64),
    Move(Vec3),
    SetTeam(Team),
    Registered { name: String, run: Arc<Command> },
}
