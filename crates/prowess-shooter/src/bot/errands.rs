//! Deciding where to go.

use prowess::{ActorId, Vec3};

use super::Situation;
use super::whim::{Countdown, Dice};
use crate::geometry::{Offer, PadSite};
use crate::items::{Inventory, Pad, is_useful};

const REVIEW_SECONDS: f32 = 0.5;
/// How long a bot wanders after it has found no way to where it wanted to go.
const SULK_SECONDS: f32 = 3.0;
const BADLY_HURT: f64 = 0.5;
/// How far it goes for a pad that is nice to have, one that it wants, and one that it needs.
const DETOUR_METRES: [f32; 3] = [7.0, 30.0, 1000.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    Fetch { pad: ActorId, at: Vec3, is_urgent: bool },
    Hunt(Vec3),
    Wander(Vec3),
}

impl Errand {
    pub(super) fn place(self) -> Vec3 {
        let (Self::Fetch { at, .. } | Self::Hunt(at) | Self::Wander(at)) = self;
        at
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Errands {
    current: Option<Errand>,
    review: Countdown,
    /// Pads that it has found no way to.
    shunned: Vec<ActorId>,
}

impl Errands {
    pub(super) fn update(&mut self, now: &Situation<'_>, dice: &mut Dice) -> Option<Errand> {
        if self.review.every(REVIEW_SECONDS, now.seconds) {
            self.current = self.fetch(now).or_else(|| hunt(now)).or_else(|| self.wander(now, dice));
        }
        self.current
    }

    pub(super) fn give_up(&mut self, now: &Situation<'_>, dice: &mut Dice) {
        if let Some(Errand::Fetch { pad, .. }) = self.current.take() {
            self.shunned.push(pad);
        }
        (self.current, self.review) = (self.wander(now, dice), Countdown(SULK_SECONDS));
    }

    fn fetch(&self, now: &Situation<'_>) -> Option<Errand> {
        let world = now.player.world();
        let stocked = world.with::<Pad>().filter(|(actor, pad)| {
            pad.is_stocked(world.now()) && !self.shunned.contains(&actor.id())
        });
        let options = stocked.filter_map(|(actor, pad)| {
            let site =
                pad.site(world.content()).filter(|site| is_useful(now.player, site.offer))?;
            let (detour, is_urgent) = desire(now, site);
            let distance = site.at.distance(now.feet);
            // The way to a pad may lead away from it at first, which must not change its mind.
            let is_chosen =
                matches!(self.current, Some(Errand::Fetch { pad, .. }) if pad == actor.id());
            let appeal = detour - if is_chosen { 0.0 } else { distance };
            let is_urgent = is_urgent || distance < DETOUR_METRES[0];
            (appeal > 0.0)
                .then_some((appeal, Errand::Fetch { pad: actor.id(), at: site.at, is_urgent }))
        });
        options.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, errand)| errand)
    }

    fn wander(&self, now: &Situation<'_>, dice: &mut Dice) -> Option<Errand> {
        let is_under_way =
            |errand: &Errand| matches!(errand, Errand::Wander(to) if to.distance(now.feet) > 2.0);
        let anywhere = || dice.pick(now.navigation.nodes()).map(|node| Errand::Wander(node.at));
        self.current.filter(is_under_way).or_else(anywhere)
    }
}

/// How far a useful pad is worth going for, and whether that comes before a fight.
fn desire(now: &Situation<'_>, site: &PadSite) -> (f32, bool) {
    let [nice, wanted, needed] = DETOUR_METRES;
    let is_new =
        |def| now.player.get::<Inventory>().is_some_and(|held| held.of_kind(def).next().is_none());
    match (site.offer, now.guns().count()) {
        (Offer::Healing(_), _) if now.health() <= BADLY_HURT => (wanted + nice, true),
        (Offer::Item(_), 0) => (needed, true),
        (Offer::Item(def), 1) if is_new(def) => (wanted, false),
        _ => (nice, false),
    }
}

fn hunt(now: &Situation<'_>) -> Option<Errand> {
    let places = now.enemies().map(|enemy| enemy.feet);
    places.min_by(|a, b| a.distance(now.feet).total_cmp(&b.distance(now.feet))).map(Errand::Hunt)
}
