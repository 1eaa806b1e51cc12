//! The grants that a client is sent of an actor that it does not predict.

use smallvec::SmallVec;

use super::{AbilityDef, Activation, Granted, NetPolicy};
use crate::formula::Selector;
use crate::ids::{AbilityId, Serial};
use crate::visibility::Circle;
use crate::{Content, Time, Visibility};

impl Granted {
    /// When it last started, unless it starts by itself or is being taken back.
    pub(crate) fn last_cast(&self, def: &AbilityDef) -> Option<Time> {
        let is_cast = def.triggers.is_empty() && def.activation != Activation::Spawn;
        self.last_start.filter(|_| is_cast && !self.is_leaving)
    }
}

impl AbilityDef {
    /// Whether any client may learn that an actor has used it.
    pub(crate) fn is_public(&self, content: &Content) -> bool {
        self.net.is_shared() && self.tags.iter().all(|&tag| Circle::Stranger.sees_tag(content, tag))
    }

    /// Whether a client runs a `transfer` step of its.
    pub(crate) fn has_predicted_transfer(&self) -> bool {
        self.net != NetPolicy::Server && self.program.has_transfer()
    }
}

/// What `last_cast` asks about other actors, in the definitions that clients run.
pub(crate) fn asked_last_casts(content: &Content) -> Vec<Selector<AbilityId>> {
    let abilities = content.abilities.iter().filter(|(_, def)| def.net != NetPolicy::Server);
    let effects = content.effects.iter().filter(|(_, def)| def.visible != Visibility::Server);
    let of_abilities = abilities.flat_map(|(_, def)| &def.last_casts);
    of_abilities.chain(effects.flat_map(|(_, def)| &def.last_casts)).cloned().collect()
}

/// The owner gets every grant. Others get only the answers to [`asked_last_casts`], so that they can
/// predict with them: the ability and its level, and which was cast after which.
pub(crate) fn shown_grants(content: &Content, grants: &[Granted], circle: Circle) -> Vec<Granted> {
    if circle == Circle::Owner {
        let idle = |it: &Granted| Granted { starts: Serial::default(), last_start: None, ..*it };
        return grants.iter().map(idle).collect();
    }
    let public_cast = |grant: &Granted| {
        let def = &content.abilities[grant.ability];
        grant.last_cast(def).filter(|_| def.is_public(content))
    };
    let answer = |wanted: &Selector<AbilityId>| {
        let picked = grants.iter().filter(|grant| wanted.picks_ability(content, grant.ability));
        picked.filter(|grant| public_cast(grant).is_some()).max_by_key(|grant| grant.last_start)
    };
    let mut answers =
        SmallVec::<[_; 4]>::from_iter(content.uses.last_casts.iter().filter_map(answer));
    answers.sort_unstable_by_key(|grant| (grant.last_start, grant.serial));
    answers.dedup_by_key(|grant| grant.serial);
    // Of casts at one time `last_cast` gives the newest grant, so the serials alone keep the order.
    let outline = |(grant, serial): (&Granted, u64)| Granted {
        last_start: Some(Time::ZERO),
        ..Granted::new(Serial(serial), super::Grant::new(grant.ability).with_level(grant.level))
    };
    answers.into_iter().zip(1..).map(outline).collect()
}
