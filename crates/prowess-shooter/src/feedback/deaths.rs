//! Reports each stage of a pawn's death once and in order, even if this machine skips some of its
//! states.

use std::collections::BTreeMap;

use prowess::{ActorId, View};

use super::Signal;
use crate::pawns::{Life, Pawn};

#[derive(Clone, Copy, Debug)]
struct ReportedLife {
    player: ActorId,
    life: Life,
    last_seen: Life,
}

impl ReportedLife {
    fn advance(&mut self, pawn: ActorId, reached: Life, signals: &mut Vec<Signal>) {
        if reached < std::mem::replace(&mut self.last_seen, reached) {
            signals.push(Signal::StaleLife(pawn, reached));
        }
        for life in [Life::Dying, Life::Dead] {
            if self.life < life && life <= reached {
                self.life = life;
                signals.push(Signal::Life(pawn, life));
            }
        }
    }
}

/// By pawn.
#[derive(Clone, Debug, Default)]
pub(super) struct DeathTracker(BTreeMap<ActorId, ReportedLife>);

impl DeathTracker {
    pub(super) fn update(&mut self, world: View<'_>, signals: &mut Vec<Signal>) {
        self.0.retain(|&pawn, reported| {
            let is_still_avatar =
                world.actor(reported.player).ok().map(|it| it.avatar() == Some(pawn));
            // A pawn that is out of view may be back. One that its player has given up has died.
            if world.actor(pawn).is_ok() || is_still_avatar == Some(true) {
                return true;
            }
            if is_still_avatar.is_some() || reported.life == Life::Dying {
                reported.advance(pawn, Life::Dead, signals);
            }
            false
        });
        for (pawn, state) in world.with::<Pawn>() {
            let player = pawn.owner_or_self().id();
            let new = ReportedLife { player, life: Life::Alive, last_seen: Life::Alive };
            let reported = self.0.entry(pawn.id()).or_insert(new);
            reported.player = player;
            reported.advance(pawn.id(), state.life, signals);
        }
    }
}
