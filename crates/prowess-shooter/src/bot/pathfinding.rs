//! Time-sliced A* pathfinding, and path following.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use prowess::Vec3;

use super::navigation::{NodeId, length};
use super::{Navigation, Perception};

const NODES_PER_TICK: usize = 64;
/// A goal that moves further than this gets a new route.
const DRIFT_METRES: f32 = 2.0;
/// A place this far above or below the feet is on another level.
const LEVEL_GAP_METRES: f32 = 1.5;

/// The goal cannot be reached from here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NoPath;

#[derive(Clone, Copy, Debug)]
struct Visit {
    cost: u32,
    from: NodeId,
    is_closed: bool,
}

/// An A* search that can be resumed on a later tick.
#[derive(Clone, Debug, Default)]
struct Search {
    goal: NodeId,
    visits: Vec<Option<Visit>>,
    open: BinaryHeap<Reverse<(u32, NodeId)>>,
}

impl Search {
    fn start(&mut self, navigation: &Navigation, from: NodeId, goal: NodeId) {
        self.goal = goal;
        self.visits.clear();
        self.visits.resize(navigation.nodes().len(), None);
        self.open.clear();
        self.reach(from, Visit { cost: 0, from, is_closed: false }, || 0);
    }

    fn reach(&mut self, node: NodeId, visit: Visit, estimate: impl FnOnce() -> u32) {
        if let Some(known) = self.visits.get_mut(node)
            && known.is_none_or(|known| !known.is_closed && visit.cost < known.cost)
        {
            *known = Some(visit);
            self.open.push(Reverse((visit.cost.saturating_add(estimate()), node)));
        }
    }

    /// Does one tick's share of the work, and tells whether the goal has been found.
    fn advance(&mut self, navigation: &Navigation) -> Result<bool, NoPath> {
        let nodes = navigation.nodes();
        let goal = nodes.get(self.goal).ok_or(NoPath)?.at;
        for _ in 0..NODES_PER_TICK {
            let Reverse((_, from)) = self.open.pop().ok_or(NoPath)?;
            if from == self.goal {
                return Ok(true);
            }
            let visit = self.visits.get_mut(from).and_then(Option::as_mut);
            let Some(visit) = visit.filter(|visit| !visit.is_closed) else { continue };
            visit.is_closed = true;
            let so_far = visit.cost;
            for &(to, cost) in &nodes.get(from).ok_or(NoPath)?.links {
                let visit = Visit { cost: so_far.saturating_add(cost), from, is_closed: false };
                // Overestimating gives a slightly longer route for far less searching.
                self.reach(to, visit, || nodes.get(to).map_or(0, |to| length(to.at, goal) / 4 * 5));
            }
        }
        Ok(false)
    }

    /// The route that was found, from the goal back to the start.
    fn backwards(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.goal), |&node| {
            Some(self.visits.get(node).copied()??.from).filter(|&from| from != node)
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    goal: Option<Vec3>,
    search: Search,
    is_searching: bool,
    /// In reverse order: the next waypoint is last.
    waypoints: Vec<Vec3>,
}

impl Route {
    pub(super) fn clear(&mut self) {
        (self.goal, self.is_searching) = (None, false);
        self.waypoints.clear();
    }

    /// The level direction that leads to `goal`. It keeps to the old route while it seeks a new one.
    pub(super) fn follow(
        &mut self,
        perception: &Perception<'_>,
        goal: Vec3,
    ) -> Result<Vec3, NoPath> {
        let (navigation, spacing) = (perception.navigation, perception.navigation.spacing());
        let level = |to: Vec3| (to - perception.feet).with_y(0.0);
        let level_gap = LEVEL_GAP_METRES * spacing;
        let has_strayed = |next: &Vec3| {
            level(*next).length() > 4.0 * spacing || next.y - perception.feet.y > level_gap
        };
        let next = self.waypoints.last().or(self.goal.as_ref().filter(|_| !self.is_searching));
        if next.is_some_and(has_strayed) {
            self.clear();
        }
        if !self.is_searching && self.goal.is_none_or(|old| old.distance(goal) > DRIFT_METRES) {
            // Off the graph, such as on top of a crate, any direction leads back to it.
            let Some(from) = navigation.nearest(perception.feet) else {
                return Ok(level(goal).normalize_or_zero());
            };
            self.search.start(navigation, from, navigation.nearest(goal).ok_or(NoPath)?);
            (self.goal, self.is_searching) = (Some(goal), true);
        }
        if self.is_searching && self.search.advance(navigation).inspect_err(|_| self.clear())? {
            self.adopt(perception);
        }
        // The foot of a drop is not reached until the pawn has fallen, or it would turn back on top.
        let is_level_with = |position: Vec3| (position.y - perception.feet.y).abs() <= level_gap;
        let is_reached = |next: Vec3| level(next).length() < 0.7 * spacing && is_level_with(next);
        while self.waypoints.pop_if(|next| is_reached(*next)).is_some() {}
        match self.waypoints.last() {
            Some(&next) => Ok(level(next).normalize_or_zero()),
            None if self.is_searching => Ok(Vec3::ZERO),
            None if is_level_with(goal) => Ok(level(goal).clamp_length_max(1.0)),
            None => {
                self.clear();
                Err(NoPath)
            }
        }
    }

    /// Takes the search's route, less the part that the bot has walked past in the meantime.
    fn adopt(&mut self, perception: &Perception<'_>) {
        let positions =
            self.search.backwards().filter_map(|node| perception.navigation.nodes().get(node));
        self.waypoints.clear();
        self.waypoints.extend(positions.map(|node| node.at));
        let distances = self.waypoints.iter().map(|at| length(*at, perception.feet)).enumerate();
        let nearest = distances.min_by_key(|&(_, distance)| distance);
        self.waypoints.truncate(nearest.map_or(0, |(position, _)| position + 1));
        self.is_searching = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shooter;
    use crate::geometry::Map;

    #[test]
    fn every_pad_and_spawn_point_of_the_stock_map_can_be_reached_and_left() {
        let content = Shooter::new().stock_content().unwrap();
        let navigation =
            Navigation::new(&content, content.find("TeamDeathmatch").unwrap()).unwrap();
        let map: &Map = content.get(content.find("Yard").unwrap()).unwrap();
        let node_at = |position: Vec3| {
            let node = navigation.nearest(position).unwrap();
            assert!(navigation.nodes()[node].at.distance(position) < 1.0, "no node at {position}");
            node
        };
        let home = node_at(map.spawns[0].at);
        let positions = map.pads.iter().map(|pad| pad.at).chain(map.spawns.iter().map(|s| s.at));
        let mut search = Search::default();
        for node in positions.map(node_at) {
            for (from, to) in [(home, node), (node, home)] {
                search.start(&navigation, from, to);
                while !search.advance(&navigation).unwrap() {}
                assert_eq!(search.backwards().last(), Some(from));
            }
        }
    }
}
