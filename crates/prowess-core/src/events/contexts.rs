//! The bulky parts of cues and gameplay events, which those refer to by position.

use glam::Vec3;

use super::EffectContext;
use crate::store::{Recycled, blank};
use crate::{ObjectId, Tag, TagSet, Target};

/// Events of one application share one context. What an event lacks takes no room.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contexts {
    list: Recycled<EffectContext>,
    /// In any order, and with repeats.
    tags: Vec<Tag>,
    extras: Recycled<Extras>,
}

/// What few events have.
#[derive(Debug, Default, educe::Educe)]
#[educe(Clone)]
pub(super) struct Extras {
    pub(super) location: Option<Vec3>,
    pub(super) normal: Option<Vec3>,
    pub(super) objects: [Option<ObjectId>; 2],
    pub(super) targets: Vec<Target>,
}

blank!(Extras);

/// Finds one event's parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContextRef {
    context: u32,
    extras: u32,
    /// Where the source's tags start, where the target's start, and where those end.
    tags: [u32; 3],
}

const ABSENT: u32 = u32::MAX;

/// Takes the tags of one party.
pub(crate) struct TagWriter<'a>(&'a mut Vec<Tag>);

impl TagWriter<'_> {
    #[inline(always)]
    pub(crate) fn add(&mut self, tags: &[Tag]) {
        tags.iter().for_each(|&tag| self.0.push(tag));
    }

    #[inline(always)]
    pub(crate) fn add_held(&mut self, held: &crate::TagCounts) {
        held.iter().for_each(|tag| self.0.push(tag));
    }
}

impl Contexts {
    #[inline(always)]
    pub(crate) fn store(
        &mut self,
        context: Option<&EffectContext>,
        source_tags: impl FnOnce(&mut TagWriter<'_>),
        target_tags: impl FnOnce(&mut TagWriter<'_>),
    ) -> ContextRef {
        let context = context.map_or(ABSENT, |context| self.share(context));
        let (start, tags) = (self.tags.len(), &mut TagWriter(&mut self.tags));
        source_tags(tags);
        let middle = tags.0.len();
        target_tags(tags);
        let tags = [start as u32, middle as u32, tags.0.len() as u32];
        ContextRef { context, extras: ABSENT, tags }
    }

    #[inline(never)]
    fn share(&mut self, context: &EffectContext) -> u32 {
        if context.is_blank() {
            return ABSENT;
        }
        if !self.list.last().is_some_and(|last| last.is_same(context)) {
            self.list.push_copy(context);
        }
        self.list.len() as u32 - 1
    }

    #[inline(always)]
    pub(crate) fn place(
        &mut self,
        at: &mut ContextRef,
        location: Option<Vec3>,
        normal: Option<Vec3>,
    ) {
        if location.is_some() || normal.is_some() {
            let extras = self.add_extras(at);
            (extras.location, extras.normal) = (location, normal);
        }
    }

    #[inline(never)]
    pub(super) fn add_extras(&mut self, at: &mut ContextRef) -> &mut Extras {
        at.extras = self.extras.len() as u32;
        self.extras.push_blank()
    }

    /// Copies what `at` finds in `from`.
    pub(super) fn copy(&mut self, from: &Self, at: ContextRef) -> ContextRef {
        let ([source, target], context) = (from.tags_at(at), from.list.get(at.context as usize));
        let mut copy = self.store(context, |tags| tags.add(source), |tags| tags.add(target));
        if let Some(extras) = from.extras.get(at.extras as usize) {
            self.add_extras(&mut copy).clone_from(extras);
        }
        copy
    }

    /// Overwrites `context` and the source's and target's `tags`, and gives the rest.
    pub(super) fn read(
        &self,
        at: ContextRef,
        context: &mut EffectContext,
        tags: [&mut TagSet; 2],
    ) -> &Extras {
        context.clone_from(self.list.get(at.context as usize).unwrap_or(&EffectContext::default()));
        for (set, tags) in tags.into_iter().zip(self.tags_at(at)) {
            set.clear();
            set.extend(tags.iter().copied());
        }
        self.extras.get(at.extras as usize).unwrap_or_else(|| crate::store::Blank::blank())
    }

    fn tags_at(&self, at: ContextRef) -> [&[Tag]; 2] {
        let [start, middle, end] = at.tags.map(|at| at as usize);
        [&self.tags[start..middle], &self.tags[middle..end]]
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.tags.clear();
        self.extras.clear();
    }
}
