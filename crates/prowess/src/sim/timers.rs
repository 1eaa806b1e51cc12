use super::Slot;
use crate::ids::ActorId;
use crate::time::Time;

/// What goes first among the things that are due at one instant, across all actors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    PeriodicTicks,
    Expiries,
    Montage,
    Waits,
    Despawn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due(pub(crate) Time, pub(crate) Order);

impl Due {
    pub(crate) const NEVER: Self = Self(Time::NEVER, Order::PeriodicTicks);
}

#[derive(Clone, Copy)]
struct Timer {
    time: Time,
    actor: ActorId,
    slot: Slot,
    order: Order,
}

impl Timer {
    fn precedes(&self, other: &Self) -> bool {
        (self.time, self.order, self.actor) < (other.time, other.order, other.actor)
    }
}

const CHILDREN: usize = 4;
const ABSENT: u32 = u32::MAX;

/// A heap with at most one timer for each actor, set no later than the first thing due on it.
///
/// It knows where each timer is, so that moving one leaves no stale entry to pile up.
#[derive(Default)]
pub(crate) struct Timers {
    heap: Vec<Timer>,
    /// By slot.
    positions: Vec<u32>,
}

impl Timers {
    pub(crate) fn first(&self) -> Option<(Due, ActorId, Slot)> {
        self.heap.first().map(|timer| (Due(timer.time, timer.order), timer.actor, timer.slot))
    }

    /// Moves the actor's timer to `due` if that is earlier.
    pub(crate) fn bring_forward(&mut self, actor: ActorId, slot: Slot, due: Due) {
        let current = self.position(slot).map(|at| Due(self.heap[at].time, self.heap[at].order));
        if due < current.unwrap_or(Due::NEVER) {
            self.set(actor, slot, due);
        }
    }

    pub(crate) fn set(&mut self, actor: ActorId, slot: Slot, Due(time, order): Due) {
        if time == Time::NEVER {
            return self.remove(slot);
        }
        let timer = Timer { time, actor, slot, order };
        let at = self.position(slot).unwrap_or_else(|| {
            self.positions.resize(self.positions.len().max(slot.index() + 1), ABSENT);
            self.heap.push(timer);
            self.heap.len() - 1
        });
        self.sift(at, timer);
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        let Some(at) = self.position(slot) else { return };
        self.positions[slot.index()] = ABSENT;
        self.heap.swap_remove(at);
        if let Some(&moved) = self.heap.get(at) {
            self.sift(at, moved);
        }
    }

    fn position(&self, slot: Slot) -> Option<usize> {
        self.positions.get(slot.index()).filter(|&&at| at != ABSENT).map(|&at| at as usize)
    }

    /// Puts `timer` in the hole at `at`, after moving the hole up or down to where it belongs.
    fn sift(&mut self, mut at: usize, timer: Timer) {
        while at > 0 && timer.precedes(&self.heap[(at - 1) / CHILDREN]) {
            self.place(at, self.heap[(at - 1) / CHILDREN]);
            at = (at - 1) / CHILDREN;
        }
        loop {
            let children = at * CHILDREN + 1..self.heap.len().min((at + 1) * CHILDREN + 1);
            let earlier =
                |a: usize, b: usize| if self.heap[b].precedes(&self.heap[a]) { b } else { a };
            match children.reduce(earlier).filter(|&child| self.heap[child].precedes(&timer)) {
                Some(child) => {
                    self.place(at, self.heap[child]);
                    at = child;
                }
                None => return self.place(at, timer),
            }
        }
    }

    fn place(&mut self, at: usize, timer: Timer) {
        self.heap[at] = timer;
        self.positions[timer.slot.index()] = at as u32;
    }
}
