//! Choosing a goal: a pickup, an enemy to chase, or a random position.

use prowess::{ActorId, Vec3};

use super::Perception;
use super::rng::{Countdown, Rng};
use crate::geometry::{Offer, PadSite};
use crate::items::{Inventory, Pad, is_useful};

const RETHINK_SECONDS: f32 = 0.5;
/// How long a bot wanders after it has found no path to its goal.
const WANDER_AFTER_FAILURE_SECONDS: f32 = 3.0;
const BADLY_HURT: f64 = 0.5;
/// How far it goes for a pad that is nice to have, one that it wants, and one that it needs.
const DETOUR_METRES: [f32; 3] = [7.0, 30.0, 1000.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    Pickup { pad: ActorId, at: Vec3, is_urgent: bool },
    Chase(Vec3),
    Wander(Vec3),
}

impl Goal {
    pub(super) fn position(self) -> Vec3 {
        let (Self::Pickup { at, .. } | Self::Chase(at) | Self::Wander(at)) = self;
        at
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct GoalSelector {
    current: Option<Goal>,
    rethink: Countdown,
    /// Pads to which it has found no path.
    unreachable_pads: Vec<ActorId>,
}

impl GoalSelector {
    pub(super) fn update(&mut self, perception: &Perception<'_>, rng: &mut Rng) -> Option<Goal> {
        if self.rethink.every(RETHINK_SECONDS, perception.seconds) {
            self.current = self
                .choose_pickup(perception)
                .or_else(|| chase(perception))
                .or_else(|| self.wander(perception, rng));
        }
        self.current
    }

    pub(super) fn give_up(&mut self, perception: &Perception<'_>, rng: &mut Rng) {
        if let Some(Goal::Pickup { pad, .. }) = self.current.take() {
            self.unreachable_pads.push(pad);
        }
        (self.current, self.rethink) =
            (self.wander(perception, rng), Countdown(WANDER_AFTER_FAILURE_SECONDS));
    }

    fn choose_pickup(&self, perception: &Perception<'_>) -> Option<Goal> {
        let world = perception.player.world();
        let stocked = world.with::<Pad>().filter(|(actor, pad)| {
            pad.is_stocked(world.now()) && !self.unreachable_pads.contains(&actor.id())
        });
        let options = stocked.filter_map(|(actor, pad)| {
            let site = pad
                .site(world.content())
                .filter(|site| is_useful(perception.player, site.offer))?;
            let (detour, is_urgent) = pickup_priority(perception, site);
            let distance = site.at.distance(perception.feet);
            // The path to a pad may lead away from it at first, which must not change the goal.
            let is_chosen =
                matches!(self.current, Some(Goal::Pickup { pad, .. }) if pad == actor.id());
            let score = detour - if is_chosen { 0.0 } else { distance };
            let is_urgent = is_urgent || distance < DETOUR_METRES[0];
            (score > 0.0)
                .then_some((score, Goal::Pickup { pad: actor.id(), at: site.at, is_urgent }))
        });
        options.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, goal)| goal)
    }

    fn wander(&self, perception: &Perception<'_>, rng: &mut Rng) -> Option<Goal> {
        let is_under_way =
            |goal: &Goal| matches!(goal, Goal::Wander(to) if to.distance(perception.feet) > 2.0);
        let anywhere = || rng.pick(perception.navigation.nodes()).map(|node| Goal::Wander(node.at));
        self.current.filter(is_under_way).or_else(anywhere)
    }
}

/// How far a useful pad is worth going for, and whether that comes before a fight.
fn pickup_priority(perception: &Perception<'_>, site: &PadSite) -> (f32, bool) {
    let [nice, wanted, needed] = DETOUR_METRES;
    let is_new = |def| {
        perception.player.get::<Inventory>().is_some_and(|held| held.of_kind(def).next().is_none())
    };
    match (site.offer, perception.guns().count()) {
        (Offer::Healing(_), _) if perception.health() <= BADLY_HURT => (wanted + nice, true),
        (Offer::Item(_), 0) => (needed, true),
        (Offer::Item(def), 1) if is_new(def) => (wanted, false),
        _ => (nice, false),
    }
}

fn chase(perception: &Perception<'_>) -> Option<Goal> {
    let positions = perception.enemies().map(|enemy| enemy.feet);
    positions
        .min_by(|a, b| a.distance(perception.feet).total_cmp(&b.distance(perception.feet)))
        .map(Goal::Chase)
}
