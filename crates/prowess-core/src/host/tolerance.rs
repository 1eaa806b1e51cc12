use std::collections::BTreeMap;
use std::sync::Arc;

use super::HostKey;
use super::state::{PRIVATE, SHOWN, Values, find};
use crate::actors::ActorState;
use crate::{ActorSnapshot, Blob, GameState};

type IsClose = dyn Fn(&Blob, &Blob) -> bool + Send + Sync;

/// How far a client's prediction of a host's state may be from the server's without a replay.
///
/// An engine's physics rarely gives the same bits on two machines. All other state must be equal.
#[derive(Clone, Default)]
#[must_use]
pub struct Tolerance {
    metres: f32,
    by_key: BTreeMap<HostKey, Arc<IsClose>>,
    carried: Option<HostKey>,
}
brief_debug!(Tolerance, |it| metres: it.metres);

impl Tolerance {
    /// It allows no difference.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets [stored positions](crate::ActorMut::set_position) be this far apart.
    pub fn with_position(self, metres: f32) -> Self {
        Self { metres, ..self }
    }

    /// Lets the position of an actor that holds a value under `key` differ by any distance. It is for one
    /// that another carries, whose place follows from an animation.
    pub fn with_any_position_under(self, key: HostKey) -> Self {
        Self { carried: Some(key), ..self }
    }

    /// Lets the values under `key` differ while `is_close` holds.
    pub fn with<T: GameState>(
        mut self,
        key: HostKey,
        is_close: impl Fn(&T, &T) -> bool + Send + Sync + 'static,
    ) -> Self {
        let is_close =
            move |a: &Blob, b: &Blob| a.read().zip(b.read()).is_some_and(|(a, b)| is_close(&a, &b));
        self.by_key.insert(key, Arc::new(is_close));
        self
    }

    /// Whether the two differ in nothing but what this allows.
    pub fn allows(&self, predicted: &ActorSnapshot, actual: &ActorSnapshot) -> bool {
        let (mut predicted, actual) = (predicted.state.clone(), &actual.state);
        let places = predicted.extras.position.zip(actual.extras.position);
        let is_carried = self.carried.is_some_and(|key| find(&actual.extras.game, key).is_some());
        if places.is_some_and(|(own, other)| is_carried || own.distance(other) <= self.metres) {
            predicted.extras.edit().position = actual.extras.position;
        }
        self.take_close::<PRIVATE>(&mut predicted, actual);
        self.take_close::<SHOWN>(&mut predicted, actual);
        predicted == *actual
    }

    fn take_close<const KIND: usize>(&self, predicted: &mut ActorState, actual: &ActorState) {
        let own = predicted.extras.edit().game.get_mut::<Values<KIND>>();
        let Some((own, other)) = own.zip(actual.extras.game.get::<Values<KIND>>()) else { return };
        for ((key, own), (_, other)) in own.0.iter_mut().zip(&other.0) {
            if self.by_key.get(key).is_some_and(|is_close| is_close(own, other)) {
                own.clone_from(other);
            }
        }
    }
}
