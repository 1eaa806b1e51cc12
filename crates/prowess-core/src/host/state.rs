use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::HostTypes;
use crate::registry::{GameStates, StateKind};
use crate::sim::{Origin, Sim, Slot};
use crate::store::Packed;
use crate::{ActorId, ActorMut, ActorRef, ActorSnapshot, Blob, Cause, Content, Error, GameState};
use crate::{Input, View, Visibility, World};

/// Names one value of a host's on each actor. A world that is saved must [declare](HostTypes) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct HostKey(u32);

impl HostKey {
    /// What motions have asked of a body that moves itself.
    pub(super) const DISPLACEMENT: Self = Self(0);
    /// The values of a save whose types have yet to be declared.
    pub(super) const WAITING: Self = Self(2);

    /// For a value that only the server and the actor's own client have.
    pub fn private(name: &str) -> Self {
        Self(Self::shown(name).0 & !1)
    }

    /// For a value that is sent to every client that has the actor.
    pub fn shown(name: &str) -> Self {
        // The lowest keys are reserved.
        Self((xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32).max(4) | 1)
    }

    /// The private and the shown key of its name.
    pub(super) fn either(self) -> [Self; 2] {
        [Self(self.0 & !1), Self(self.0 | 1)]
    }

    pub(super) fn kind(self) -> usize {
        (self.0 & 1) as usize
    }
}

pub(super) const PRIVATE: usize = 0;
pub(super) const SHOWN: usize = 1;
const INPUT: usize = 2;
pub(crate) const STATE_KINDS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Values<const KIND: usize>(pub(super) Vec<(HostKey, Blob)>);

pub(crate) fn state_kinds() -> [(&'static str, StateKind); STATE_KINDS] {
    let input = StateKind {
        decode: merge_input,
        ..StateKind::of::<Values<INPUT>>(true, Visibility::Owner)
    };
    [
        ("prowess.host", StateKind::of::<Values<PRIVATE>>(false, Visibility::Owner)),
        ("prowess.host_shown", StateKind::of::<Values<SHOWN>>(false, Visibility::All)),
        ("prowess.host_input", input),
    ]
}

/// Each key's input stands until there is more for that key.
fn merge_input(bytes: &Packed, kind: usize, states: &mut GameStates) -> bool {
    let Some(Values::<INPUT>(new)) = bytes.read() else { return false };
    let mut all = states.get::<Values<INPUT>>().cloned().unwrap_or_default();
    new.into_iter().for_each(|(key, value)| all.put(key, Some(value)));
    states.insert(kind, all);
    true
}

/// A modified client can send any keys, and must not fill the server's memory with them.
pub(crate) fn drop_undeclared_input(sim: &mut Sim<'_>, slot: Slot) {
    let Some(all) = sim.state(slot).extras.game.get::<Values<INPUT>>() else { return };
    let types = sim.view().attached::<HostTypes>();
    let is_declared = |(key, _): &&(_, _)| types.is_some_and(|it| it.input_type(*key).is_some());
    if all.0.iter().any(|input| !is_declared(&input)) {
        let kept = Values::<INPUT>(all.0.iter().filter(is_declared).cloned().collect());
        sim.edit(slot)
            .extras
            .edit()
            .game
            .get_mut()
            .into_iter()
            .for_each(|all| kept.clone_into(all));
    }
}

impl<const KIND: usize> Values<KIND> {
    fn all(states: &GameStates) -> &[(HostKey, Blob)] {
        states.get::<Self>().map_or(&[], |values| &values.0)
    }

    /// For an actor that is not in a world yet.
    pub(super) fn add(states: &mut GameStates, content: &Content, key: HostKey, value: Blob) {
        match (states.get_mut::<Self>(), content.rules.state_kind::<Self>()) {
            (Some(values), _) => values.put(key, Some(value)),
            (None, kind) => _ = kind.map(|kind| states.insert(kind, Self(vec![(key, value)]))),
        }
    }

    fn find(states: &GameStates, key: HostKey) -> Option<&Blob> {
        Self::all(states).iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    fn put(&mut self, key: HostKey, value: Option<Blob>) {
        match (self.0.binary_search_by_key(&key, |(own, _)| *own), value) {
            (Ok(at), Some(value)) => self.0[at].1 = value,
            (Ok(at), None) => _ = self.0.remove(at),
            (Err(at), value) => self.0.splice(at..at, value.map(|it| (key, it))).for_each(drop),
        }
    }

    fn store(actor: &mut ActorMut<'_>, key: HostKey, value: Option<Blob>) -> Result<(), Error> {
        let Some(values) = actor.get_mut::<Self>() else {
            return actor.insert(Self(Vec::from_iter(value.map(|value| (key, value)))));
        };
        values.put(key, value);
        if values.0.is_empty() { actor.remove::<Self>().map(drop) } else { Ok(()) }
    }
}

pub(super) fn all(states: &GameStates) -> impl Iterator<Item = &(HostKey, Blob)> {
    Values::<PRIVATE>::all(states).iter().chain(Values::<SHOWN>::all(states))
}

pub(super) fn set(
    actor: &mut ActorMut<'_>,
    key: HostKey,
    value: Option<Blob>,
) -> Result<(), Error> {
    if actor.command(|sim, slot| find(&sim.state(slot).extras.game, key) == value.as_ref())? {
        return Ok(());
    }
    match key.kind() {
        PRIVATE => Values::<PRIVATE>::store(actor, key, value),
        _ => Values::<SHOWN>::store(actor, key, value),
    }
}

pub(super) fn find(states: &GameStates, key: HostKey) -> Option<&Blob> {
    match key.kind() {
        PRIVATE => Values::<PRIVATE>::find(states, key),
        _ => Values::<SHOWN>::find(states, key),
    }
}

/// # A host's state
impl ActorRef<'_> {
    /// What the [host](crate::host) has saved under `key`, if it is a `T`.
    pub fn host_state<T: Serialize + DeserializeOwned>(self, key: HostKey) -> Option<T> {
        find(&self.state().extras.game, key)?.read()
    }

    /// Whether anything is saved under `key`, of whatever type.
    pub fn has_host_state(self, key: HostKey) -> bool {
        find(&self.state().extras.game, key).is_some()
    }

    /// The newest [input](Input::host) under `key`, if it is a `T` whose floats are finite. Any other
    /// limit is the game's to enforce.
    pub fn host_input<T: Serialize + DeserializeOwned>(self, key: HostKey) -> Option<T> {
        Values::<INPUT>::find(&self.state().extras.game, key)?.read()
    }
}

impl ActorSnapshot {
    /// What [`ActorRef::host_state`] gave.
    pub fn host_state<T: Serialize + DeserializeOwned>(&self, key: HostKey) -> Option<T> {
        find(&self.state.extras.game, key)?.read()
    }
}

/// # A host's state
impl ActorMut<'_> {
    /// Saves a value of the [host's](crate::host), or takes it away.
    pub fn set_host_state<T: GameState>(
        &mut self,
        key: HostKey,
        value: Option<&T>,
    ) -> Result<(), Error> {
        set(self, key, value.map(encode).transpose()?)
    }
}

fn encode<T: GameState>(value: &T) -> Result<Blob, Error> {
    crate::store::check_round_trip(value)?;
    Ok(Blob::of(value)?)
}

impl Input {
    /// Sets what [`ActorRef::host_input`] gives. The world must have [declared](HostTypes::input) it.
    pub fn host<T: GameState>(world: View<'_>, key: HostKey, value: &T) -> Result<Self, Error> {
        let declared = world.attached::<HostTypes>().and_then(|types| types.input_type(key));
        if declared != Some(std::any::TypeId::of::<T>()) {
            return Err(Error::Unregistered(std::any::type_name::<T>()));
        }
        Self::typed(world.content, &Values::<INPUT>(vec![(key, encode(value)?)]))
    }
}

impl World {
    /// Makes the commands that follow count as part of the last tick, and as predicted by the client of
    /// `actor`, as those of [`Sim::for_each`](crate::Sim::for_each) do. `None` ends that, and so does the next step.
    pub fn set_predictor(&mut self, actor: Option<ActorId>) {
        self.rt.rest();
        if actor.is_some() {
            let cause = Cause::SYSTEM.then(self.rt.shared.clock.moving_ticks());
            self.rt.origin = Origin::root(cause, actor);
        }
    }
}
