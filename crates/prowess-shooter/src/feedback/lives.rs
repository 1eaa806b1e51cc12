//! Telling each pawn's death step by step, however few of its states a machine gets to see.

use std::collections::BTreeMap;

use prowess::{ActorId, View};

use super::Signal;
use crate::pawns::{Life, Pawn};

#[derive(Clone, Copy, Debug)]
struct Told {
    player: ActorId,
    life: Life,
    last_seen: Life,
}

impl Told {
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
pub(super) struct Lives(BTreeMap<ActorId, Told>);

impl Lives {
    pub(super) fn update(&mut self, world: View<'_>, signals: &mut Vec<Signal>) {
        self.0.retain(|&pawn, told| {
            let is_still_worn = world.actor(told.player).ok().map(|it| it.avatar() == Some(pawn));
            // A pawn that is out of view may be back. One that its player has given up has died.
            if world.actor(pawn).is_ok() || is_still_worn == Some(true) {
                return true;
            }
            if is_still_worn.is_some() || told.life == Life::Dying {
                told.advance(pawn, Life::Dead, signals);
            }
            false
        });
        for (pawn, state) in world.with::<Pawn>() {
            let player = pawn.owner_or_self().id();
            let new = Told { player, life: Life::Alive, last_seen: Life::Alive };
            let told = self.0.entry(pawn.id()).or_insert(new);
            told.player = player;
            told.advance(pawn.id(), state.life, signals);
        }
    }
}
