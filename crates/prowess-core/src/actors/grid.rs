//! The spatial index: placed actors by cell, and when each cell last changed.
//!
//! Cells are hashed into buckets, and a bucket is a linked list through the actors' slots. So a
//! world can be of any size, and moving allocates nothing.

use glam::{IVec3, Vec3};

use super::Slot;
use crate::ids::ActorId;

/// In metres. Most areas then cover a few cells.
const CELL: f32 = 8.0;
/// A box of this many cells is always looked up by cell.
const FEW_CELLS: usize = 64;

/// A moment in the grid's count of changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

#[derive(Clone, Copy)]
struct Node {
    id: ActorId,
    position: Vec3,
    cell: IVec3,
    previous: Option<Slot>,
    next: Option<Slot>,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    first: Option<Slot>,
    changed: Revision,
}

#[derive(Default)]
pub(crate) struct Grid {
    /// By slot.
    nodes: Vec<Option<Node>>,
    /// A power of two of them, and at least one for each node.
    buckets: Vec<Bucket>,
    /// The corners of all cells that were ever used, so that a flat world is searched in one layer.
    extent: Option<[IVec3; 2]>,
    revision: Revision,
}

/// The planes through the origin lie in the middle of cells, since games stand on them.
fn cell_of(position: Vec3) -> IVec3 {
    (position / CELL + 0.5).floor().as_ivec3()
}

impl Grid {
    /// Moves the actor in `slot`, adds it, or with `None` takes it out.
    pub(super) fn place(&mut self, slot: Slot, id: ActorId, position: Option<Vec3>) {
        self.touch(slot);
        let cell = position.map(cell_of);
        match (self.nodes.get_mut(slot.index()), position) {
            (Some(Some(node)), Some(position)) if Some(node.cell) == cell => {
                return node.position = position;
            }
            _ => self.unlink(slot),
        }
        let Some((position, cell)) = position.zip(cell) else { return };
        if self.nodes.len() <= slot.index() {
            self.grow((slot.index() + 1).next_power_of_two());
        }
        let [low, high] = self.extent.unwrap_or([cell; 2]);
        self.extent = Some([low.min(cell), high.max(cell)]);
        self.link(slot, Node { id, position, cell, previous: None, next: None });
    }

    /// Notes a change in the cell of the actor in `slot`, if it is placed.
    pub(super) fn touch(&mut self, slot: Slot) {
        if let Some(&Some(node)) = self.nodes.get(slot.index()) {
            self.revision.0 += 1;
            let at = self.bucket_of(node.cell);
            self.buckets[at].changed = self.revision;
        }
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// Calls `visit` for each actor in the box, in an order that no result may depend on.
    pub(crate) fn for_each_in(&self, [low, high]: [Vec3; 2], mut visit: impl FnMut(ActorId, Vec3)) {
        let mut offer = |node: &Node| {
            if node.position.cmpge(low).all() && node.position.cmple(high).all() {
                visit(node.id, node.position);
            }
        };
        let Some(cells) = self.cells_in([low, high]) else {
            return self.nodes.iter().flatten().for_each(offer);
        };
        for cell in cells {
            let mut next = self.buckets[self.bucket_of(cell)].first;
            while let Some(node) = next.and_then(|slot| self.nodes[slot.index()].as_ref()) {
                next = node.next;
                if node.cell == cell {
                    offer(node);
                }
            }
        }
    }

    /// Conservative: `false` means that nothing in the box was placed, moved or touched since then.
    pub(crate) fn may_have_changed(&self, corners: [Vec3; 2], since: Revision) -> bool {
        let has_changed = |cell| self.buckets[self.bucket_of(cell)].changed > since;
        self.revision > since
            && self.cells_in(corners).is_none_or(|mut cells| cells.any(has_changed))
    }

    /// `None` if it is quicker to look at every actor.
    fn cells_in(&self, corners: [Vec3; 2]) -> Option<impl Iterator<Item = IVec3> + use<>> {
        let [least, most] = self.extent?;
        let (low, high) = (cell_of(corners[0]).max(least), cell_of(corners[1]).min(most));
        let count =
            (high.as_dvec3() - low.as_dvec3() + 1.0).max(glam::DVec3::ZERO).element_product();
        let row = move |y, z| (low.x..=high.x).map(move |x| IVec3::new(x, y, z));
        let layer = move |y| (low.z..=high.z).flat_map(move |z| row(y, z));
        let is_empty = count == 0.0;
        (count <= self.nodes.len().max(FEW_CELLS) as f64)
            .then(|| (low.y..=high.y).take_while(move |_| !is_empty).flat_map(layer))
    }

    /// Cells of one row are neighbours in memory.
    fn bucket_of(&self, cell: IVec3) -> usize {
        let [x, y, z] = cell.to_array().map(|it| u64::from(it.cast_unsigned()));
        let row = (y << 32 | z).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((row >> 32 ^ row >> 48) + x) as usize & (self.buckets.len() - 1)
    }

    fn link(&mut self, slot: Slot, node: Node) {
        let at = self.bucket_of(node.cell);
        let next = self.buckets[at].first.replace(slot);
        self.edit(next, |next| next.previous = Some(slot));
        self.nodes[slot.index()] = Some(Node { previous: None, next, ..node });
        self.touch(slot);
    }

    fn unlink(&mut self, slot: Slot) {
        let Some(node) = self.nodes.get_mut(slot.index()).and_then(Option::take) else { return };
        self.edit(node.next, |next| next.previous = node.previous);
        self.edit(node.previous, |previous| previous.next = node.next);
        if node.previous.is_none() {
            let at = self.bucket_of(node.cell);
            self.buckets[at].first = node.next;
        }
    }

    fn edit(&mut self, slot: Option<Slot>, change: impl FnOnce(&mut Node)) {
        slot.and_then(|slot| self.nodes[slot.index()].as_mut()).map(change);
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.revision.0 += 1;
        self.buckets = vec![Bucket { first: None, changed: self.revision }; slots];
        let nodes = std::mem::replace(&mut self.nodes, vec![None; slots]);
        for (node, index) in nodes.into_iter().zip(0..) {
            node.into_iter().for_each(|node| self.link(Slot::at(index), node));
        }
    }
}
