//! Giving back what a reload took, once content comes that can hold it again.
//!
//! A half-written file cannot be told from one whose definitions were deleted on purpose. So each
//! reload that harms the world is remembered, as the saves before and after it. A later reload
//! tries its content on the first, and if that does less harm, undoes the old one before it migrates.

mod harm;
mod merge;
mod repair;

use std::sync::Arc;

use harm::Harms;
use merge::Merge;

use super::format::Body;
use super::{Loss, Migration};
use crate::Content;

/// Beyond this many, the oldest two are remembered as one.
const MOST_RELOADS: usize = 8;

/// A world's save just after a migration, with its report and the content that it was for.
pub(crate) struct Outcome {
    pub(crate) body: Body,
    pub(crate) migration: Migration,
    pub(crate) content: Arc<Content>,
}

struct LossyReload {
    before: Body,
    after: Outcome,
    harms: Harms,
}

impl LossyReload {
    /// `now` is a save under `content`.
    fn undo(&self, now: &Body, content: &Content) -> Option<Body> {
        let merge = Merge::new(&self.after.content.vocabulary, &content.vocabulary);
        let mut merged = merge.bodies(&self.before, &self.after.body, now)?;
        repair::repair(&mut merged, &self.before, &self.after.body);
        Some(merged)
    }
}

/// The reloads that can be undone, oldest first.
#[derive(Clone, Default)]
pub(crate) struct ReloadHistory(Vec<Arc<LossyReload>>);

impl ReloadHistory {
    /// Undoes the oldest reload whose harm `migrate` would lessen, and all since, and forgets them.
    /// Gives the new save, and the losses that those reloads have reported.
    pub(crate) fn undo(
        &mut self,
        now: &Body,
        content: &Content,
        migrate: impl Fn(&Body) -> Option<Outcome>,
    ) -> Option<(Body, Vec<Loss>)> {
        let is_healed = |reload: &Arc<LossyReload>| {
            let outcome = migrate(&reload.before);
            outcome.is_some_and(|it| reload.harms.exceed(&Harms::of(&reload.before, &it)))
        };
        let first = self.0.iter().position(is_healed)?;
        let mut newest_first = self.0[first..].iter().rev();
        let body = newest_first.try_fold(now.clone(), |now, reload| reload.undo(&now, content))?;
        let undone = self.0.drain(first..);
        Some((body, undone.flat_map(|reload| reload.after.migration.losses.clone()).collect()))
    }

    pub(crate) fn record(&mut self, before: Body, after: Outcome) {
        let harms = Harms::of(&before, &after);
        if !harms.is_empty() {
            self.0.push(Arc::new(LossyReload { before, after, harms }));
        }
        if self.0.len() > MOST_RELOADS {
            let (oldest, next) = (self.0.remove(0), &self.0[0]);
            let Some(before) = oldest.undo(&next.before, &oldest.after.content) else { return };
            let Outcome { body, migration, content } = &next.after;
            let mut after = Outcome {
                body: body.clone(),
                migration: migration.clone(),
                content: content.clone(),
            };
            after.migration.losses.extend_from_slice(oldest.after.migration.losses());
            let harms = Harms::of(&before, &after);
            self.0[0] = Arc::new(LossyReload { before, after, harms });
        }
    }
}
