use super::{Place, Timer};

const CHILDREN: usize = 4;

/// Timers by rank. Each knows its position, so that it can be taken out.
#[derive(Default)]
pub(super) struct Heap(Vec<u32>);

impl Heap {
    pub(super) fn hold(&mut self, timers: usize) {
        self.0.reserve_exact(timers - self.0.len());
    }

    #[inline]
    pub(super) fn first(&self) -> Option<u32> {
        self.0.first().copied()
    }

    pub(super) fn insert(&mut self, all: &mut [Timer], timer: u32) {
        all[timer as usize].place = Place::Heap;
        self.0.push(timer);
        self.sift(all, self.0.len() - 1, timer);
    }

    pub(super) fn remove(&mut self, all: &mut [Timer], timer: u32) {
        let at = all[timer as usize].links[0] as usize;
        self.0.swap_remove(at);
        if let Some(&moved) = self.0.get(at) {
            self.sift(all, at, moved);
        }
    }

    /// Puts `timer` in the hole at `at`, after moving the hole up or down to where it belongs.
    fn sift(&mut self, all: &mut [Timer], mut at: usize, timer: u32) {
        let rank = all[timer as usize].rank();
        while at > 0 && rank < all[self.0[(at - 1) / CHILDREN] as usize].rank() {
            self.place(all, at, self.0[(at - 1) / CHILDREN]);
            at = (at - 1) / CHILDREN;
        }
        loop {
            let children = at * CHILDREN + 1..self.0.len().min((at + 1) * CHILDREN + 1);
            match children.map(|child| (all[self.0[child] as usize].rank(), child)).min() {
                Some((first, child)) if first < rank => {
                    self.place(all, at, self.0[child]);
                    at = child;
                }
                _ => return self.place(all, at, timer),
            }
        }
    }

    fn place(&mut self, all: &mut [Timer], at: usize, timer: u32) {
        self.0[at] = timer;
        all[timer as usize].links[0] = at as u32;
    }
}
