//! What a `[scenario]` table says, with its names resolved.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::action::{Command, MakeInput};
use super::expect::Expectation;
use super::fails::{ActivateFails, ApplyFails};
use super::summons::SummonName;
use crate::*;

/// The longest run, so that a slip in `at` is an error instead of a hang.
pub(super) const MAX_TICKS: u64 = 10_000_000;

/// An actor's position among the scenario's actors, which its summons follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Part(pub(super) usize);

impl Part {
    /// The subject of an entry about one of the world's clocks.
    pub(super) const WORLD: Self = Self(usize::MAX);
}

/// What an ability is aimed at.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Actor(Part),
    Point(Vec3),
}

#[derive(Default)]
pub(super) struct Script {
    pub(super) tick_rate: TickRate,
    pub(super) seed: u64,
    pub(super) actors: Vec<ActorSetup>,
    pub(super) summons: Vec<SummonName>,
    /// Sorted by time, then in file order.
    pub(super) entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct ActorSetup {
    pub(super) name: String,
    pub(super) is_player: bool,
    /// Its own, and those of its ability sets.
    pub(super) attribute_sets: Vec<AttributeSetId>,
    pub(super) bases: Vec<(AttributeId, f64)>,
    pub(super) tags: Vec<Tag>,
    pub(super) ability_sets: Vec<AbilitySetId>,
    pub(super) abilities: Vec<Grant>,
    pub(super) position: Option<Vec3>,
    pub(super) aim: Option<Vec3>,
    pub(super) team: Option<Team>,
    pub(super) target: Option<Part>,
    pub(super) relationships: Option<RelationshipsId>,
    pub(super) commands: Vec<Arc<Command>>,
}

pub(super) struct Entry {
    pub(super) at: Time,
    pub(super) location: Option<Location>,
    /// The player whose client judges it, instead of the server.
    pub(super) on: Option<Part>,
    pub(super) deed: Deed,
}

pub(super) enum Deed {
    /// Goes through the actor's input queue.
    Input(Part, Request),
    /// A direct call on the authority.
    Call(Part, Call),
    Expect(Part, Expectation),
    /// How many faults there have been, on one actor or on all.
    ExpectFaults(Option<Part>, u32),
}

pub(super) struct Activate {
    pub(super) ability: AbilityId,
    pub(super) target: Option<Mark>,
    pub(super) fails: Option<ActivateFails>,
}

pub(super) enum Request {
    Activate(Activate),
    CancelAbility(AbilityId),
    Press { input: Tag, target: Option<Mark>, fails: Option<ActivateFails> },
    Release(Tag),
    Aim(Vec3),
    Confirm,
    Cancel,
    Registered { name: String, make: Arc<MakeInput>, target: Option<Part> },
}

pub(super) enum Call {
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
