use prowess::{ActorRef, Vec3};

use super::Navigation;
use crate::Kit;
use crate::geometry::Hitboxes;
use crate::health::may_hurt;
use crate::items::{Inventory, Item, QuickBar};
use crate::movement::Motion;
use crate::pawns::{self, Life, Pawn, Player};
use crate::weapons::{self, Ranged};

/// What a living bot knows on one tick.
pub(super) struct Perception<'a> {
    pub(super) player: ActorRef<'a>,
    pub(super) pawn: ActorRef<'a>,
    pub(super) kit: &'a Kit,
    pub(super) navigation: &'a Navigation,
    pub(super) feet: Vec3,
    /// Where its shots start.
    pub(super) muzzle: Vec3,
    /// The length of the tick.
    pub(super) seconds: f32,
}

/// A gun in the quick bar.
pub(super) struct Gun<'a> {
    pub(super) slot: usize,
    pub(super) item: &'a Item,
    pub(super) ranged: &'a Ranged,
}

impl<'a> Perception<'a> {
    pub(super) fn of(player: ActorRef<'a>, navigation: &'a Navigation) -> Option<Self> {
        let world = player.world();
        Some(Self {
            player,
            pawn: pawns::pawn_of(player).filter(|_| pawns::life(player) == Some(Life::Alive))?,
            kit: Kit::of(world.content()).ok()?,
            navigation,
            feet: Motion::of(player)?.position,
            muzzle: weapons::muzzle(player)?,
            seconds: world.tick_length().seconds() as f32,
        })
    }

    /// A pawn's hitboxes as this player sees them, if shooting it would hurt it.
    pub(super) fn as_enemy(&self, pawn: ActorRef<'_>) -> Option<Hitboxes> {
        let other = pawn.owner_or_self();
        let is_valid_target = other.id() != self.player.id()
            && other.get::<Player>().is_some()
            && may_hurt(self.player, other)
            && !other.has_tag(self.kit.immune)
            && !other.has_tag(self.kit.god_mode);
        is_valid_target.then(|| Hitboxes::seen_by(self.player, pawn))?
    }

    pub(super) fn enemies(&self) -> impl Iterator<Item = Hitboxes> {
        self.player.world().with::<Pawn>().filter_map(|(pawn, _)| self.as_enemy(pawn))
    }

    /// From 0 to 1.
    pub(super) fn health(&self) -> f64 {
        let [health, most] =
            [self.kit.health, self.kit.max_health].map(|id| self.player.attribute(id));
        health.zip(most).map_or(1.0, |(health, most)| health / most)
    }

    /// The guns that have rounds, loaded or spare.
    pub(super) fn guns(&self) -> impl Iterator<Item = Gun<'a>> {
        let slots = self.player.get::<QuickBar>().map_or(&[][..], QuickBar::slots);
        slots.iter().enumerate().filter_map(|(slot, id)| {
            let item = self.player.get::<Inventory>()?.item((*id)?)?;
            let ranged = self.player.world().content().get(item.def()).ok()?.ranged.as_ref()?;
            let has_rounds = item.stat(self.kit.loaded) > 0 || item.stat(self.kit.spare) > 0;
            has_rounds.then_some(Gun { slot, item, ranged })
        })
    }
}
