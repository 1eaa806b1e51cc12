//! Bursts and loops as data: names of things for a [`Stage`](super::Stage) to play.

use super::SpawnCondition;
use prowess_core::Vec3;

/// A kind of thing to play. A burst plays its items in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Medium {
    /// A particle system.
    Particles,
    /// A sound.
    Sound,
    /// A shake of the camera.
    CameraShake,
    /// Something on the camera's lens.
    LensEffect,
    /// A controller's rumble.
    ForceFeedback,
    /// Another property of an input device, such as its light.
    DeviceProperty,
    /// A mark on a surface.
    Decal,
}

/// Where on the avatar an item goes, when the cue has no location of its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Placement {
    /// A named point on the avatar, or else its origin.
    pub socket: Option<String>,
    /// How far from there, in metres.
    pub offset: Vec3,
    /// Whether the item follows the avatar afterwards.
    pub is_attached: bool,
}

impl Placement {
    /// At a named point on the avatar.
    pub fn at_socket(socket: impl Into<String>) -> Self {
        Self { socket: Some(socket.into()), ..Self::default() }
    }

    /// Moves it by `offset`.
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// Makes the item follow the avatar.
    pub fn attached(self) -> Self {
        Self { is_attached: true, ..self }
    }
}

/// One thing that a [`Burst`] plays.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Item {
    pub(super) medium: Medium,
    pub(super) name: String,
    pub(super) condition: SpawnCondition,
    pub(super) placement: Option<Placement>,
    pub(super) is_in_world: bool,
}

impl Item {
    /// The game's `medium` called `name`.
    pub fn new(medium: Medium, name: impl Into<String>) -> Self {
        let (condition, placement, is_in_world) = Default::default();
        Self { medium, name: name.into(), condition, placement, is_in_world }
    }

    /// Plays only if this passes too, besides the burst's condition.
    pub fn when(self, condition: SpawnCondition) -> Self {
        Self { condition, ..self }
    }

    /// Replaces the burst's placement.
    pub fn placed(self, placement: Placement) -> Self {
        Self { placement: Some(placement), ..self }
    }

    /// Makes it something that anyone nearby may feel. A camera shake or a lens effect then plays
    /// once for each local player.
    pub fn in_world(self) -> Self {
        Self { is_in_world: true, ..self }
    }

    pub(super) fn is_per_player(&self) -> bool {
        self.is_in_world && matches!(self.medium, Medium::CameraShake | Medium::LensEffect)
    }
}

/// Items that play together.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Burst {
    /// In the order of playing, each with its position in the order given.
    pub(super) items: Vec<(usize, Item)>,
    pub(super) condition: SpawnCondition,
    pub(super) placement: Placement,
}

impl Burst {
    /// A burst of `items`.
    pub fn new(items: impl IntoIterator<Item = Item>) -> Self {
        let mut items: Vec<_> = items.into_iter().enumerate().collect();
        items.sort_by_key(|(_, item)| item.medium);
        Self { items, ..Self::default() }
    }

    /// Plays only if `condition` passes.
    pub fn when(self, condition: SpawnCondition) -> Self {
        Self { condition, ..self }
    }

    /// The placement of the items that have none of their own.
    pub fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }
}

/// What a lasting cue plays.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Loop {
    pub(super) lasting: Burst,
    pub(super) added: Option<Burst>,
    pub(super) executed: Option<Burst>,
    pub(super) removed: Option<Burst>,
}

impl Loop {
    /// Starts the items of `lasting` on `Present`, and stops them on `Removed`.
    pub fn new(lasting: Burst) -> Self {
        Self { lasting, added: None, executed: None, removed: None }
    }

    /// Also plays `burst` as the cue begins. Someone who arrives later does not get it.
    pub fn on_added(self, burst: Burst) -> Self {
        Self { added: Some(burst), ..self }
    }

    /// Also plays `burst` on each `Executed`, such as each tick of a periodic effect.
    pub fn on_executed(self, burst: Burst) -> Self {
        Self { executed: Some(burst), ..self }
    }

    /// Also plays `burst` as the loop stops.
    pub fn on_removed(self, burst: Burst) -> Self {
        Self { removed: Some(burst), ..self }
    }
}
