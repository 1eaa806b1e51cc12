//! What a preview notes of each amount that goes through a meta attribute.

use crate::{ActorId, Amounts, AttributeId, EffectId};

/// One amount that went through a meta attribute, such as a hit's damage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitRecord {
    /// Who took it.
    pub target: ActorId,
    /// Who dealt it.
    pub source: Option<ActorId>,
    /// The effect that dealt it.
    pub effect: Option<EffectId>,
    /// The meta attribute.
    pub attribute: AttributeId,
    /// The reactions that changed it, in order.
    pub interceptions: Vec<Interception>,
    /// Whether the last of those vetoed it.
    pub is_vetoed: bool,
    /// What became of it.
    pub amounts: Amounts,
}

/// What one reaction did to a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interception {
    /// Who holds the effect.
    pub holder: ActorId,
    /// The effect that has the reaction.
    pub effect: EffectId,
    /// The amount that reached it.
    pub before: f64,
    /// The amount that it let through.
    pub after: f64,
}
