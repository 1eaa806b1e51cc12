use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::store::Blob;
use crate::{ActorId, Content, Error, Tag, View};

/// Where a trace struck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that was struck, unless it was scenery.
    pub actor: Option<ActorId>,
    /// The place.
    pub point: Vec3,
    /// The direction away from the surface.
    pub normal: Vec3,
    /// The kind of surface.
    pub surface: Option<Tag>,
}

impl Hit {
    /// A hit on no particular kind of surface.
    pub fn new(actor: Option<ActorId>, point: Vec3, normal: Vec3) -> Self {
        Self { actor, point, normal, surface: None }
    }
}

/// One entry of target data: something that an ability is aimed at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// An actor.
    Actor(ActorId),
    /// A place.
    Point(Vec3),
    /// A direction.
    Direction(Vec3),
    /// The result of a trace.
    Hit(Hit),
    /// Something of the game's own.
    Game(Blob),
}

impl Target {
    /// The actor that it names or struck.
    pub fn actor(&self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(*actor),
            Self::Hit(hit) => hit.actor,
            _ => None,
        }
    }

    /// The place that it names or struck.
    pub fn point(&self) -> Option<Vec3> {
        match self {
            Self::Point(point) | Self::Hit(Hit { point, .. }) => Some(*point),
            _ => None,
        }
    }

    /// Its point, or else where its actor is.
    pub(crate) fn place(&self, world: View<'_>) -> Option<Vec3> {
        self.point().or_else(|| world.actor(self.actor()?).ok()?.position())
    }

    pub(crate) fn hit(&self) -> Option<Hit> {
        match self {
            Self::Hit(hit) => Some(*hit),
            _ => None,
        }
    }

    /// Also checks that the tags in them belong to `content`.
    pub(crate) fn validate_all<'a>(
        targets: impl IntoIterator<Item = &'a Self>,
        content: &Content,
    ) -> Result<(), Error> {
        targets.into_iter().try_for_each(|target| {
            target.validate()?;
            content.check_all(target.hit().and_then(|hit| hit.surface))
        })
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_finite = match self {
            Self::Point(vector) | Self::Direction(vector) => vector.is_finite(),
            Self::Hit(hit) => hit.point.is_finite() && hit.normal.is_finite(),
            Self::Actor(_) | Self::Game(_) => true,
        };
        if is_finite { Ok(()) } else { Err(Error::NotFinite) }
    }
}

impl From<ActorId> for Target {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}
