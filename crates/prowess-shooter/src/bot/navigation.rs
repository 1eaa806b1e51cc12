//! The navigation graph, built by a flood fill that walks a pawn's body outwards from the spawn
//! points.

use std::collections::BTreeMap;

use prowess::{Content, Def, Error, Vec3};

use crate::game::Mode;
use crate::geometry::Map;
use crate::movement::{Motion, walk};
use crate::pawns::Body;

/// Exploring stops here, so that endless scenery cannot hang it.
const MAX_NODES: usize = 60_000;
/// The grid is a metre wide, unless the map would then have more cells than this.
const MAX_CELLS: f32 = 16_000.0;
/// Positions in one cell that are nearer in height than this share a node.
const SAME_LEVEL_METRES: f32 = 0.3;
/// Feet start this far above the ground, so as to be outside it.
const LIFT_METRES: f32 = 0.02;
const STRIDE_METRES: f32 = 0.25;
/// Each is a quarter turn from the last.
const SIDES: [Cell; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

type Cell = [i32; 2];
pub(super) type NodeId = usize;

/// A position where a pawn can stand.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) at: Vec3,
    /// Where a pawn can walk to from here, and at what cost. A drop is a link with no way back.
    pub(super) links: Vec<(NodeId, u32)>,
}

/// Where the pawns of a mode can walk on its map. Build it once, and share it among all the bots.
///
/// It is a grid with any number of levels, found through the map's
/// [`Scenery`](crate::geometry::Scenery), so a map needs no waypoints. It knows of steps, ramps and
/// drops, but not of jumps, crawlspaces, or gaps that are narrower than a pawn plus a metre.
#[derive(Clone, Debug)]
pub struct Navigation {
    spacing: f32,
    nodes: Vec<Node>,
    cells: BTreeMap<Cell, Vec<NodeId>>,
}

/// In whole centimetres, so that costs add and compare exactly.
pub(super) fn length(from: Vec3, to: Vec3) -> u32 {
    (from.distance(to) * 100.0) as u32
}

impl Navigation {
    /// Explores the mode's map. It fails if the mode's experience has no pawn with a known body.
    pub fn new(content: &Content, mode: Def<Mode>) -> Result<Self, Error> {
        let mode = content.get(mode)?;
        let pawn = content.get(mode.experience)?.pawn;
        let pawn = content.get(pawn.ok_or(Error::Rule("the experience has no `pawn`"))?)?;
        let body: Def<Body> =
            content.find(&pawn.body).or(Err(Error::Rule("the pawn's `body` does not exist")))?;
        let probe = WalkProbe { map: content.get(mode.map)?, body: content.get(body)? };

        let corners = || probe.map.blocks.iter().flat_map(|block| [block.min, block.max]);
        let bounds = corners().reduce(Vec3::max).zip(corners().reduce(Vec3::min));
        let size = bounds.map_or(Vec3::ZERO, |(max, min)| max - min);
        let spacing = libm::sqrtf(size.x * size.z / MAX_CELLS).clamp(1.0, 8.0);
        let mut navigation = Self { spacing, nodes: Vec::new(), cells: BTreeMap::new() };
        let sides = navigation.explore(&probe);
        navigation.link(&sides);
        Ok(navigation)
    }

    /// Finds the nodes, and returns where each of them leads on its four sides.
    fn explore(&mut self, probe: &WalkProbe<'_>) -> Vec<[Option<NodeId>; 4]> {
        let spawns = probe.map.spawns.iter().map(|spawn| spawn.at);
        for start in spawns.chain(probe.map.spawns.is_empty().then_some(Vec3::ZERO)) {
            let Some(start) = probe.land(start) else { continue };
            around(self.cell_of(start), 1).find_map(|cell| self.step(probe, start, cell));
        }
        let mut sides = Vec::new();
        while let Some(from) = self.nodes.get(sides.len()).map(|node| node.at) {
            let [x, z] = self.cell_of(from);
            sides.push(SIDES.map(|[dx, dz]| self.step(probe, from, [x + dx, z + dz])));
        }
        sides
    }

    /// The node that a walk to the middle of a cell ends at, which is added if it is new.
    fn step(&mut self, probe: &WalkProbe<'_>, from: Vec3, cell: Cell) -> Option<NodeId> {
        let [x, z] = cell.map(|part| (part as f32 + 0.5) * self.spacing);
        let ahead = Vec3::new(x, from.y, z);
        // Most of a map is level and open, where one sweep saves a walk.
        if self.spacing == 1.0 && probe.is_open(from, ahead) {
            if let Some(known) = self.node_in(cell, from.y, LIFT_METRES) {
                return Some(known);
            }
            if let Some(at) = probe.land(ahead) {
                return self.add(cell, at);
            }
        }
        self.add(cell, probe.walk(from, ahead)?)
    }

    fn add(&mut self, cell: Cell, at: Vec3) -> Option<NodeId> {
        self.node_in(cell, at.y, SAME_LEVEL_METRES).or_else(|| {
            let id = Some(self.nodes.len()).filter(|&id| id < MAX_NODES)?;
            self.nodes.push(Node { at, links: Vec::new() });
            self.cells.entry(cell).or_default().push(id);
            Some(id)
        })
    }

    /// Links the sides, and each diagonal that both ways round agree on.
    fn link(&mut self, sides: &[[Option<NodeId>; 4]]) {
        let side = |node: NodeId, turns: usize| sides[node][turns % 4];
        let positions = Vec::from_iter(self.nodes.iter().map(|node| node.at));
        // Routes keep clear of walls and ledges where they can, since a running pawn swings wide.
        let has_clearance = Vec::from_iter((0..sides.len()).map(|node| {
            (0..4).all(|way| side(node, way).and_then(|next| side(next, way + 2)) == Some(node))
        }));
        for (from, node) in self.nodes.iter_mut().enumerate() {
            let diagonal = |way: usize| {
                let corner = side(side(from, way)?, way + 1)?;
                (side(side(from, way + 1)?, way)? == corner).then_some(corner)
            };
            let targets = (0..4).flat_map(|way| [side(from, way), diagonal(way)]).flatten();
            let cost = |to: NodeId| {
                length(node.at, positions[to]) + if has_clearance[to] { 0 } else { 60 }
            };
            node.links = targets.map(|to| (to, cost(to))).collect();
        }
    }

    fn cell_of(&self, position: Vec3) -> Cell {
        [position.x, position.z]
            .map(|part| libm::floorf(part / self.spacing).clamp(-1e9, 1e9) as i32)
    }

    fn nodes_in(&self, cell: Cell) -> impl Iterator<Item = (NodeId, Vec3)> {
        let ids = self.cells.get(&cell).into_iter().flatten();
        ids.filter_map(|&id| Some((id, self.nodes.get(id)?.at)))
    }

    fn node_in(&self, cell: Cell, height: f32, tolerance: f32) -> Option<NodeId> {
        self.nodes_in(cell).find(|(_, at)| (at.y - height).abs() <= tolerance).map(|(id, _)| id)
    }

    pub(super) fn spacing(&self) -> f32 {
        self.spacing
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nearest node within two cells that is not out of reach overhead.
    pub(super) fn nearest(&self, position: Vec3) -> Option<NodeId> {
        let near = around(self.cell_of(position), 2).flat_map(|cell| self.nodes_in(cell));
        let in_reach = near.filter(|(_, at)| at.y - position.y <= self.spacing);
        in_reach.min_by_key(|&(_, at)| length(at, position)).map(|(id, _)| id)
    }

    /// Whether a pawn can stand at about this place and height.
    pub(super) fn has_ground(&self, position: Vec3) -> bool {
        self.node_in(self.cell_of(position), position.y, 1.5).is_some()
    }
}

fn around([x, z]: Cell, reach: i32) -> impl Iterator<Item = Cell> {
    (-reach..=reach).flat_map(move |dx| (-reach..=reach).map(move |dz| [x + dx, z + dz]))
}

/// Tries out moves for a standing body.
struct WalkProbe<'a> {
    map: &'a Map,
    body: &'a Body,
}

impl WalkProbe<'_> {
    fn sweep(&self, from: Vec3, to: Vec3) -> Option<crate::geometry::Impact> {
        let half = Vec3::new(self.body.radius, self.body.stand_height / 2.0, self.body.radius);
        let center = Vec3::Y * half.y;
        self.map.scenery().slide(half, from + center, to + center)
    }

    fn is_open(&self, from: Vec3, to: Vec3) -> bool {
        self.sweep(from, to).is_none()
    }

    /// Where feet that are dropped from `from` land, unless they slip or leave the world.
    fn land(&self, from: Vec3) -> Option<Vec3> {
        let from = from + Vec3::Y * LIFT_METRES;
        let bottom = from.with_y(self.map.kill_height.max(from.y - 50.0).min(from.y));
        let ground = self.sweep(from, bottom).filter(|ground| ground.normal.y >= 0.7)?;
        Some(from.with_y(from.y + (bottom.y - from.y) * ground.fraction))
    }

    /// Where a straight walk ends, if it gets above or below `to`.
    fn walk(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (way, speed) = (to - from, self.body.walk_speed.max(f32::EPSILON));
        let strides = libm::ceilf(way.length() / STRIDE_METRES).max(1.0);
        let (direction, seconds) = (way.normalize_or_zero(), way.length() / strides / speed);
        let mut motion = Motion { velocity: direction * speed, ..Motion::standing_at(from) };
        for stride in 1..=strides as u16 {
            motion = walk(self.map.scenery(), self.body, motion, direction, seconds);
            let expected = from + way * (f32::from(stride) / strides);
            if (motion.position - expected).with_y(0.0).length() > 0.05 {
                return None;
            }
        }
        if motion.is_grounded { Some(motion.position) } else { self.land(motion.position) }
    }
}
