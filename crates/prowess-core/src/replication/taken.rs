//! The stacks that a client has predicted the removal of from replicas, which it cannot change.

use crate::EffectHandle;

#[derive(Clone, Copy, Debug)]
struct Entry {
    handle: EffectHandle,
    /// How many the replica had, and how many it will have once the server agrees.
    seen: u32,
    left: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TakenStacks(Vec<Entry>);

impl TakenStacks {
    /// Takes `stacks` of an effect that shows `seen`, or all of them.
    pub(crate) fn take(&mut self, handle: EffectHandle, seen: u32, stacks: Option<u32>) {
        let earlier = self.0.iter().position(|it| it.handle == handle);
        let left = earlier.map_or(seen, |at| self.0.swap_remove(at).left);
        self.0.push(Entry { handle, seen, left: left.saturating_sub(stacks.unwrap_or(u32::MAX)) });
    }

    pub(crate) fn is_gone(&self, handle: EffectHandle) -> bool {
        self.0.iter().any(|it| it.handle == handle && it.left == 0)
    }

    /// Forgets what the server has caught up with or overruled, by the stacks that each effect now shows.
    pub(crate) fn prune(&mut self, shown: impl Fn(EffectHandle) -> Option<u32>) {
        self.0.retain(|it| shown(it.handle).is_some_and(|now| it.left < now && now <= it.seen));
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
