use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::events::EffectContext;
use crate::ids::{ActorId, EffectId};
use crate::store::blank;
use crate::tags::{Tag, TagSet};

/// What a [`Cue`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CueKind {
    /// A lasting cue has just begun, or been restacked. Someone who arrives later does not get it.
    Added,
    /// A lasting cue is there. It comes once after `Added`, and alone to someone who arrives later.
    Present,
    /// Something happened once.
    Executed,
    /// One holder of a lasting cue has let go of it.
    Removed,
}

/// What a cue's handler may want to know.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone, Default)]
#[non_exhaustive]
pub struct CueParams {
    /// The change of the attribute that the cue names, or else the level.
    #[educe(Default = 1.0)]
    pub magnitude: f64,
    /// Where the level lies in the cue's range of levels, from 0 to 1.
    #[educe(Default = 1.0)]
    pub normalized: f64,
    /// The effect that sent it.
    pub effect: Option<EffectId>,
    /// The level of that effect, or else of the ability.
    #[educe(Default = 1.0)]
    pub level: f64,
    /// The instigator, causer, ability and hit.
    pub context: EffectContext,
    /// Where to show it, if not on the avatar.
    pub location: Option<Vec3>,
    /// The direction away from the surface there.
    pub normal: Option<Vec3>,
    /// The tags of the source, its ability and the effect.
    pub source_tags: TagSet,
    /// The tags of the actor that it plays on.
    pub target_tags: TagSet,
}
blank!(CueParams);

impl CueParams {
    #[inline]
    pub(crate) fn place_at_hit(&mut self) {
        (self.location, self.normal) = self.context.hit.map(|hit| (hit.point, hit.normal)).unzip();
    }
}

/// One cosmetic notification.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Cue {
    /// Names the cue.
    pub tag: Tag,
    /// What it asks for.
    pub kind: CueKind,
    /// The actor whose ability system sent it.
    pub actor: ActorId,
    /// The body to play it on: the actor's avatar at the time.
    pub avatar: ActorId,
    /// Whether the actor still holds this lasting cue afterwards. A loop must not stop while it does.
    pub is_held: bool,
    /// The rest.
    pub params: CueParams,
}

blank!(Cue = Cue::new(Tag::UNSET, CueKind::Executed, ActorId::FIRST));

impl Cue {
    /// A cue with default parameters on an actor that is its own avatar, to hand to a router.
    pub fn new(tag: Tag, kind: CueKind, actor: ActorId) -> Self {
        let is_held = matches!(kind, CueKind::Added | CueKind::Present);
        Self { tag, kind, actor, avatar: actor, is_held, params: CueParams::default() }
    }
}
