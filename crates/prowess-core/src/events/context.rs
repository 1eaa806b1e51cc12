use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::finite;
use crate::store::Blob;
use crate::{AbilityId, ActorId, Content, Error, Hit, ObjectId, Target};

/// Where an effect came from. It travels with the effect into its cues, events and follow-ups.
///
/// Start from the default, and set what applies.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectContext {
    /// Who gets the credit, if not the effect's source.
    pub instigator: Option<ActorId>,
    /// What physically did it, such as a body or a projectile.
    pub causer: Option<ActorId>,
    /// The item or other thing that it was done with.
    pub source_object: Option<ObjectId>,
    /// With its level.
    pub(crate) ability: Option<(AbilityId, f64)>,
    /// Where it started from.
    pub origin: Option<Vec3>,
    /// Where it struck.
    pub hit: Option<Hit>,
    /// Anything else that the game wants to pass along.
    pub data: Blob,
}

impl Clone for EffectContext {
    fn clone(&self) -> Self {
        Self { data: self.data.clone(), ..*self }
    }

    /// Copies whole fields, where a derived one would branch on each option.
    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        let Self { instigator, causer, source_object, ability, origin, hit, ref data } = *source;
        (self.instigator, self.causer, self.source_object) = (instigator, causer, source_object);
        (self.ability, self.origin, self.hit) = (ability, origin, hit);
        self.data.clone_from(data);
    }
}

impl EffectContext {
    /// Like `==`, but quick to pass over the parts that are mostly empty.
    #[inline]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let ids = |it: &Self| (it.instigator, it.causer, it.source_object, it.ability);
        let is_bare =
            |it: &Self| it.origin.is_none() && it.hit.is_none() && it.data.bytes().is_empty();
        ids(self) == ids(other) && (is_bare(self) && is_bare(other) || self == other)
    }

    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        matches!(
            self,
            Self { instigator: None, causer: None, source_object: None, ability: None, origin: None, hit: None, data }
                if data.bytes().is_empty()
        )
    }

    /// The ability that made it.
    pub fn ability(&self) -> Option<AbilityId> {
        self.ability.map(|(ability, _)| ability)
    }

    /// The level of the ability that made it.
    pub fn ability_level(&self) -> Option<f64> {
        self.ability.map(|(_, level)| level)
    }

    /// Says which ability made it, and at what level.
    pub fn set_ability(&mut self, ability: AbilityId, level: f64) {
        self.ability = Some((ability, level));
    }

    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        if let Some((ability, level)) = self.ability {
            content.check(ability)?;
            finite(level)?;
        }
        self.origin.iter().try_for_each(|&point| Target::Point(point).validate())?;
        self.hit.iter().try_for_each(|&hit| Target::validate_all([&Target::Hit(hit)], content))
    }
}
