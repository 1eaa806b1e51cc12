//! When each actor must next be looked at.

use std::cmp::Reverse;

use super::Slot;
use crate::ids::ActorId;
use crate::store::make_room;
use crate::time::Time;

mod heap;
mod wheel;

use heap::Heap;
use wheel::Wheel;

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Nowhere,
    Wheel,
    Heap,
    Ready,
}

#[derive(Clone, Copy)]
struct Timer {
    time: Time,
    actor: ActorId,
    /// On the wheel, its neighbours. In the heap, the first is its position.
    links: [u32; 2],
    order: Order,
    place: Place,
}

impl Timer {
    const UNSET: Self = Self {
        time: Time::NEVER,
        actor: ActorId::FIRST,
        links: [0; 2],
        order: Due::NEVER.1,
        place: Place::Nowhere,
    };

    #[inline]
    fn rank(&self) -> (Time, Order, ActorId) {
        (self.time, self.order, self.actor)
    }
}

/// At most one timer for each actor, set no later than the first thing due on it.
///
/// Timers of the next few seconds wait unsorted on a wheel, so that setting one takes constant
/// time, and each tick sorts only its own. A heap holds those further off, and those that are set
/// for the tick in hand. Moving a timer leaves no stale entry to pile up.
#[derive(Default)]
pub(crate) struct Timers {
    /// By slot.
    all: Vec<Timer>,
    wheel: Wheel,
    heap: Heap,
    /// What the wheel gave for this tick, with the next on top. Some may have moved on since.
    ready: Vec<u32>,
    /// Those in `ready` from here on have been given by [`upcoming`](Self::upcoming).
    announced: usize,
}

impl Timers {
    /// Makes all that is due by `boundary` reachable through [`first`](Self::first).
    pub(crate) fn open_until(&mut self, boundary: Time) {
        self.wheel.take_until(&mut self.all, boundary, &mut self.ready);
        self.ready.sort_unstable_by_key(|&at| Reverse(self.all[at as usize].rank()));
        self.announced = self.ready.len();
    }

    /// The actors whose timers are next, a batch at a time, and none until a batch has fired.
    #[inline]
    pub(crate) fn upcoming(&mut self) -> Option<impl Iterator<Item = (Slot, Order)>> {
        const BATCH: usize = 64;
        (self.ready.len() <= self.announced).then(|| {
            self.announced = self.ready.len().saturating_sub(BATCH);
            self.ready[self.announced..]
                .iter()
                .rev()
                .map(|&at| (Slot::at(at), self.all[at as usize].order))
        })
    }

    /// The first timer, if it is due by the time last opened. Otherwise any later one, or none.
    #[inline]
    pub(crate) fn first(&mut self) -> Option<(Due, ActorId, Slot)> {
        let all = &self.all;
        while self.ready.pop_if(|at| all[*at as usize].place != Place::Ready).is_some() {}
        let at = match (self.ready.last().copied(), self.heap.first()) {
            (Some(a), Some(b)) if all[b as usize].rank() < all[a as usize].rank() => b,
            (ready, waiting) => ready.or(waiting)?,
        };
        let Timer { time, order, actor, .. } = all[at as usize];
        Some((Due(time, order), actor, Slot::at(at)))
    }

    /// Moves the actor's timer to `due` if that is earlier.
    #[inline]
    pub(crate) fn bring_forward(&mut self, actor: ActorId, slot: Slot, due: Due) {
        let current = self.all.get(slot.index()).map(|timer| Due(timer.time, timer.order));
        if due < current.unwrap_or(Due::NEVER) {
            self.set_sooner(actor, slot, due);
        }
    }

    #[inline(never)]
    fn set_sooner(&mut self, actor: ActorId, slot: Slot, due: Due) {
        self.set(actor, slot, due);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, actor: ActorId, slot: Slot, Due(time, order): Due) {
        if time == Time::NEVER {
            return self.remove(slot);
        }
        if slot.index() >= self.all.len() {
            self.cover(slot);
        }
        let at = slot.index() as u32;
        self.detach(at);
        let timer = &mut self.all[slot.index()];
        (timer.time, timer.order, timer.actor) = (time, order, actor);
        if self.wheel.reaches(time) {
            self.wheel.insert(&mut self.all, at);
        } else {
            self.heap.insert(&mut self.all, at);
        }
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        if slot.index() < self.all.len() {
            self.detach(slot.index() as u32);
            self.all[slot.index()] = Timer::UNSET;
        }
    }

    #[inline]
    fn detach(&mut self, at: u32) {
        match self.all[at as usize].place {
            Place::Wheel => self.wheel.remove(&mut self.all, at),
            Place::Heap => self.heap.remove(&mut self.all, at),
            Place::Nowhere | Place::Ready => {}
        }
    }

    /// Every list gets room for every timer now, so that none allocates when timers move.
    #[cold]
    fn cover(&mut self, slot: Slot) {
        while self.all.len() <= slot.index() {
            make_room(&mut self.all);
            self.all.push(Timer::UNSET);
        }
        self.ready.reserve_exact(self.all.capacity() - self.ready.len());
        self.heap.hold(self.all.capacity());
        self.wheel.prepare();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[derive(Clone, Debug)]
    enum Action {
        Set(u32, i64, Order),
        Remove(u32),
        /// Moves the clock, backwards too as a restore does, and fires what is due.
        Step(i64),
    }

    fn milliseconds() -> impl Strategy<Value = i64> {
        prop_oneof![4 => 0i64..4, 4 => -20i64..200, 1 => -9_000i64..20_000]
    }

    fn action() -> impl Strategy<Value = Action> {
        let order = prop_oneof![Just(Order::PeriodicTicks), Just(Order::Waits)];
        prop_oneof![
            6 => (0u32..24, milliseconds(), order).prop_map(|(at, by, o)| Action::Set(at, by, o)),
            1 => (0u32..24).prop_map(Action::Remove),
            2 => milliseconds().prop_map(Action::Step),
        ]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() })]

        #[test]
        fn timers_come_in_order_of_time_kind_and_actor(
            actions in proptest::collection::vec(action(), 0..200),
        ) {
            let length = |milliseconds| Time::from_seconds(milliseconds as f64 / 1e3);
            let actor = |at: u32| ActorId::from_bits(u64::from(at * 7 % 24 + 1)).unwrap();
            let (mut timers, mut model, mut now) = (Timers::default(), BTreeMap::new(), Time::ZERO);
            for action in actions {
                match action {
                    Action::Set(at, by, order) => {
                        timers.set(actor(at), Slot::at(at), Due(now + length(by), order));
                        model.insert(at, Due(now + length(by), order));
                    }
                    Action::Remove(at) => {
                        timers.remove(Slot::at(at));
                        model.remove(&at);
                    }
                    Action::Step(by) => {
                        now = now + length(by);
                        timers.open_until(now);
                        loop {
                            let all = model.iter().map(|(&at, &due)| (due, actor(at), Slot::at(at)));
                            let expected = all.min().filter(|(due, ..)| due.0 <= now);
                            prop_assert_eq!(timers.first().filter(|(due, ..)| due.0 <= now), expected);
                            let Some((Due(time, order), id, slot)) = expected else { break };
                            let at = slot.index() as u32;
                            if at.is_multiple_of(2) {
                                timers.remove(slot);
                                model.remove(&at);
                            } else {
                                let again = Due(time + length(i64::from(at) * 90), order);
                                timers.set(id, slot, again);
                                model.insert(at, again);
                            }
                        }
                    }
                }
            }
        }
    }
}
