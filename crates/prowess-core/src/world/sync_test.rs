//! Finding state that snapshots miss, by doing each tick twice.

use super::{Snapshot, World};
use crate::actors::ActorState;
use crate::{ActorId, Sim};

/// A tick gave another result when it was restored and done again.
///
/// The usual causes are a registered rule that keeps state of its own, reads a clock or iterates a
/// hash map, and registered state with a field that is not serialised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The tick.
    pub tick: u64,
    /// The first actor that differs, unless only the world as a whole does.
    pub actor: Option<ActorId>,
    /// The first part of its state that differs, such as `attributes`.
    pub part: &'static str,
}

impl std::fmt::Display for Desync {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "tick {} went differently when it was restored and redone: the {}",
            self.tick, self.part
        )?;
        self.actor.iter().try_for_each(|actor| write!(f, " of actor {actor}"))?;
        f.write_str(" did not match")
    }
}

impl std::error::Error for Desync {}

/// # Checking determinism
impl World {
    /// Like [`step_with`](Self::step_with), but restores the world from bytes and runs the tick a
    /// second time, comparing state and events. The second run's results are the ones that stay.
    pub fn step_twice<T>(
        &mut self,
        mut commands: impl FnMut(&mut Sim<'_>) -> T,
    ) -> Result<T, Desync> {
        let (before, earlier_events) = (self.snapshot().to_bytes(), self.rt.events.clone());
        let roles: Vec<_> =
            self.view().actors_and_world().map(|actor| (actor.id(), actor.role())).collect();
        self.step_with(&mut commands);
        let (first, tick) = (self.snapshot(), self.tick());
        let first_events = std::mem::replace(&mut self.rt.events, earlier_events);
        let restored =
            Snapshot::from_bytes(&before, &self.content).and_then(|before| self.restore(&before));
        if restored.is_err() || roles.into_iter().any(|(id, role)| self.set_role(id, role).is_err())
        {
            return Err(Desync { tick, actor: None, part: "serialised state" });
        }
        let result = self.step_with(commands);
        let events_differ = (first_events != self.rt.events).then_some((None, "events"));
        match first_difference(&first, &self.snapshot()).or(events_differ) {
            Some((actor, part)) => Err(Desync { tick, actor, part }),
            None => Ok(result),
        }
    }
}

fn first_difference(a: &Snapshot, b: &Snapshot) -> Option<(Option<ActorId>, &'static str)> {
    if !a.actors.iter().map(|state| state.id).eq(b.actors.iter().map(|state| state.id)) {
        return Some((None, "list of actors"));
    }
    let mut pairs = a.actors.iter().zip(b.actors.iter());
    let in_actor = pairs.find_map(|(a, b)| Some((Some(a.id), differing_part(a, b)?)));
    in_actor.or((a.shared != b.shared).then_some((None, "shared state")))
}

fn differing_part(a: &ActorState, b: &ActorState) -> Option<&'static str> {
    let parts = [
        ("attributes", a.attributes == b.attributes),
        ("tags", a.tags == b.tags),
        ("effects", a.effects == b.effects),
        ("abilities", a.abilities == b.abilities),
        ("registered state", a.extras.game == b.extras.game),
        ("clocks", a.extras.clocks == b.extras.clocks),
        ("random streams", a.random == b.random),
        ("relations, cues or grants", a == b),
    ];
    parts.into_iter().find(|(_, is_same)| !is_same).map(|(part, _)| part)
}
