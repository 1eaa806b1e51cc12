//! Finding the blocks near a box without looking at each.

use prowess::Vec3;

use super::Block;

/// Each axis of the map is cut into this many slabs.
const SLABS: usize = 64;

/// For 64 blocks, one bit each: by axis and slab, those that reach the slab or one below it, and
/// those that reach it or one above.
type Masks = [[[u64; 2]; SLABS]; 3];

pub(super) struct BroadPhase {
    origin: Vec3,
    slabs_per_metre: Vec3,
    masks: Vec<Masks>,
}

impl BroadPhase {
    pub(super) fn new(blocks: &[Block]) -> Self {
        let origin = blocks.iter().map(|it| it.min).reduce(Vec3::min).unwrap_or_default();
        let size = blocks.iter().map(|it| it.max - origin).fold(Vec3::ONE, Vec3::max);
        let mut grid = Self { origin, slabs_per_metre: SLABS as f32 / size, masks: Vec::new() };
        for chunk in blocks.chunks(64) {
            let mut masks: Masks = [[[0; 2]; SLABS]; 3];
            for (bit, block) in chunk.iter().enumerate() {
                let (first, last) = (grid.slabs_of(block.min), grid.slabs_of(block.max));
                for (axis, slabs) in masks.iter_mut().enumerate() {
                    slabs[first[axis]..].iter_mut().for_each(|slab| slab[0] |= 1 << bit);
                    slabs[..=last[axis]].iter_mut().for_each(|slab| slab[1] |= 1 << bit);
                }
            }
            grid.masks.push(masks);
        }
        grid
    }

    #[inline]
    fn slabs_of(&self, place: Vec3) -> [usize; 3] {
        let Vec3 { x, y, z } = (place - self.origin) * self.slabs_per_metre;
        let slab = |at: f32| usize::from(at as u8).min(SLABS - 1);
        [slab(x), slab(y), slab(z)]
    }

    /// Calls `visit` with the position of each block that touches the box, and of some that nearly
    /// do, in order and until it returns something.
    #[inline]
    pub(super) fn find<T>(
        &self,
        [min, max]: [Vec3; 2],
        mut visit: impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        let (first, last) = (self.slabs_of(min), self.slabs_of(max));
        for (chunk, masks) in self.masks.iter().enumerate() {
            let along = |axis: usize| masks[axis][last[axis]][0] & masks[axis][first[axis]][1];
            let mut near = along(0) & along(1) & along(2);
            while near != 0 {
                if let Some(found) = visit(64 * chunk as u32 + near.trailing_zeros()) {
                    return Some(found);
                }
                near &= near - 1;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_that_touches_a_box_is_found_in_order_and_no_distant_one() {
        let corner =
            |at: u32| Vec3::new((at % 10 * 4) as f32, (at % 3) as f32, (at / 10 * 4) as f32);
        let block =
            |at| Block { min: corner(at), max: corner(at) + 2.0, rises: None, surface: None };
        let grid = BroadPhase::new(&Vec::from_iter((0..150).map(block)));
        let near = |min: Vec3, max: Vec3| {
            let mut found = Vec::new();
            grid.find([min, max], |part| {
                found.push(part);
                None::<()>
            });
            found
        };
        assert_eq!(near(corner(63) + 2.0, corner(74) + 1.0), [63, 64, 73, 74]);
        assert_eq!(near(Vec3::splat(-1e9), Vec3::splat(1e9)), Vec::from_iter(0..150));
    }
}
