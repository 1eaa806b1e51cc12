use super::{Place, Timer};
use crate::time::Time;

/// A spoke covers about 6 ms, and the wheel about 6 s.
const SPOKE_BITS: u32 = 22;
const SPOKES: i64 = 1024;
const END: u32 = u32::MAX;

fn turn_of(time: Time) -> i64 {
    time.units() >> SPOKE_BITS
}

fn spoke(turn: i64) -> usize {
    turn.rem_euclid(SPOKES) as usize
}

/// A ring of linked lists, each with the timers of one short stretch of time, newest first.
#[derive(Default)]
pub(super) struct Wheel {
    heads: Vec<u32>,
    /// Every timer on the wheel is later than this.
    taken_until: Time,
    len: usize,
}

impl Wheel {
    pub(super) fn prepare(&mut self) {
        self.heads.resize(SPOKES as usize, END);
    }

    #[inline]
    pub(super) fn reaches(&self, time: Time) -> bool {
        time > self.taken_until && turn_of(time) - turn_of(self.taken_until) < SPOKES
    }

    #[inline]
    pub(super) fn insert(&mut self, all: &mut [Timer], at: u32) {
        let timer = &mut all[at as usize];
        let next = std::mem::replace(&mut self.heads[spoke(turn_of(timer.time))], at);
        (timer.place, timer.links) = (Place::Wheel, [END, next]);
        if let Some(next) = all.get_mut(next as usize) {
            next.links[0] = at;
        }
        self.len += 1;
    }

    #[inline]
    pub(super) fn remove(&mut self, all: &mut [Timer], at: u32) {
        let Timer { time, links: [previous, next], .. } = all[at as usize];
        match all.get_mut(previous as usize) {
            Some(previous) => previous.links[1] = next,
            None => self.heads[spoke(turn_of(time))] = next,
        }
        if let Some(next) = all.get_mut(next as usize) {
            next.links[0] = previous;
        }
        self.len -= 1;
    }

    /// Hands over the timers due by `boundary`, roughly latest first, which is quick to sort.
    pub(super) fn take_until(&mut self, all: &mut [Timer], boundary: Time, ready: &mut Vec<u32>) {
        if self.len == 0 {
            // An empty wheel can also follow a restore back in time.
            self.taken_until = boundary;
        }
        if boundary <= self.taken_until {
            return;
        }
        let first = turn_of(std::mem::replace(&mut self.taken_until, boundary));
        for turn in (first..=turn_of(boundary).min(first + SPOKES - 1)).rev() {
            let mut at = std::mem::replace(&mut self.heads[spoke(turn)], END);
            while let Some(timer) = all.get_mut(at as usize) {
                let next = timer.links[1];
                self.len -= 1;
                if timer.time <= boundary {
                    timer.place = Place::Ready;
                    ready.push(at);
                } else {
                    self.insert(all, at);
                }
                at = next;
            }
        }
    }
}
