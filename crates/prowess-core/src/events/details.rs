//! Cues and gameplay events as the log keeps them, and as the public types that games read.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::contexts::{ContextRef, Contexts};
use super::{Amounts, Detail, EffectContext, GameplayEvent};
use crate::cues::{Cue, CueKind, CueNumbers};
use crate::store::{Blank, Recycled};
use crate::{ActorId, EffectId, ObjectId, Tag, TagCounts, Target};

/// The stored form of a public type.
pub(super) trait Record: Copy {
    type Whole: Blank;

    fn context(&mut self) -> &mut ContextRef;

    /// Overwrites all of `whole`.
    fn read(&self, contexts: &Contexts, whole: &mut Self::Whole);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CueRecord {
    pub(crate) tag: Tag,
    pub(crate) kind: CueKind,
    pub(crate) is_held: bool,
    pub(crate) actor: ActorId,
    pub(crate) avatar: ActorId,
    pub(crate) numbers: CueNumbers,
    pub(crate) context: ContextRef,
}

impl Record for CueRecord {
    type Whole = Cue;

    fn context(&mut self) -> &mut ContextRef {
        &mut self.context
    }

    fn read(&self, contexts: &Contexts, cue: &mut Cue) {
        let Cue { tag, kind, actor, avatar, is_held, params } = cue;
        (*tag, *kind, *is_held) = (self.tag, self.kind, self.is_held);
        (*actor, *avatar) = (self.actor, self.avatar);
        let tags = [&mut params.source_tags, &mut params.target_tags];
        let extras = contexts.read(self.context, &mut params.context, tags);
        (params.location, params.normal) = (extras.location, extras.normal);
        self.numbers.write(params);
    }
}

/// A gameplay event that is being sent, borrowed from its sender.
#[derive(Clone, Copy, Default)]
pub(crate) struct Payload<'a> {
    pub(crate) instigator: Option<ActorId>,
    pub(crate) target: Option<ActorId>,
    pub(crate) effect: Option<EffectId>,
    pub(crate) magnitude: f64,
    pub(crate) amounts: Option<Amounts>,
    pub(crate) context: Option<&'a EffectContext>,
    pub(crate) instigator_tags: [&'a [Tag]; 3],
    pub(crate) target_tags: &'a [Tag],
    pub(crate) objects: [Option<ObjectId>; 2],
    pub(crate) targets: &'a [Target],
}

impl<'a> From<&'a GameplayEvent> for Payload<'a> {
    fn from(event: &'a GameplayEvent) -> Self {
        let GameplayEvent { instigator, target, effect, magnitude, amounts, objects, .. } = *event;
        Self {
            instigator,
            target,
            effect,
            magnitude,
            amounts,
            objects,
            context: Some(&event.context),
            instigator_tags: [&event.instigator_tags, &[], &[]],
            target_tags: &event.target_tags,
            targets: &event.targets,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GameplayRecord {
    tag: Tag,
    instigator: Option<ActorId>,
    target: Option<ActorId>,
    effect: Option<EffectId>,
    magnitude: f64,
    pub(super) amounts: Option<Amounts>,
    context: ContextRef,
}

impl GameplayRecord {
    /// `held` are tags of the instigator and the target, besides those of the payload.
    #[inline(always)]
    pub(super) fn new(
        contexts: &mut Contexts,
        tag: Tag,
        payload: Payload<'_>,
        held: [Option<&TagCounts>; 2],
    ) -> Self {
        let Payload { instigator, target, effect, magnitude, amounts, objects, targets, .. } =
            payload;
        let mut context = contexts.store(
            payload.context,
            #[inline(always)]
            |tags| {
                payload.instigator_tags.iter().for_each(|own| tags.add(own));
                held[0].into_iter().for_each(|held| tags.add_held(held));
            },
            #[inline(always)]
            |tags| {
                tags.add(payload.target_tags);
                held[1].into_iter().for_each(|held| tags.add_held(held));
            },
        );
        if objects != [None; 2] || !targets.is_empty() {
            let extras = contexts.add_extras(&mut context);
            extras.objects = objects;
            extras.targets.extend_from_slice(targets);
        }
        Self { tag, instigator, target, effect, magnitude, amounts, context }
    }
}

impl Record for GameplayRecord {
    type Whole = GameplayEvent;

    fn context(&mut self) -> &mut ContextRef {
        &mut self.context
    }

    fn read(&self, contexts: &Contexts, event: &mut GameplayEvent) {
        (event.tag, event.instigator, event.target) =
            (Some(self.tag), self.instigator, self.target);
        (event.effect, event.magnitude, event.amounts) =
            (self.effect, self.magnitude, self.amounts);
        let tags = [&mut event.instigator_tags, &mut event.target_tags];
        let extras = contexts.read(self.context, &mut event.context, tags);
        event.objects = extras.objects;
        event.targets.clone_from(&extras.targets);
    }
}

/// The records of one kind. A reader that wants references gets copies, made when it first asks.
#[derive(educe::Educe)]
#[educe(Default(bound(false)))]
pub(super) struct Details<R: Record> {
    records: Vec<R>,
    copies: OnceLock<Recycled<R::Whole>>,
    /// The copies so far, while they are incomplete.
    partial: Mutex<Recycled<R::Whole>>,
}

impl<R: Record> Details<R> {
    #[inline(always)]
    pub(super) fn push(&mut self, record: R) -> Detail {
        if self.copies.get().is_some() {
            self.keep_copies(usize::MAX);
        }
        self.records.push(record);
        Detail(self.records.len() as u32 - 1)
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, Detail(at): Detail) -> Option<&mut R> {
        let partial = self.partial.get_mut().unwrap_or_else(PoisonError::into_inner);
        if partial.len() > at as usize || self.copies.get().is_some() {
            self.keep_copies(at as usize);
        }
        self.records.get_mut(at as usize)
    }

    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.keep_copies(0);
    }

    #[cold]
    fn keep_copies(&mut self, most: usize) {
        let partial = self.partial.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.copies.take().into_iter().for_each(|copies| *partial = copies);
        partial.truncate(most);
    }

    pub(super) fn get(&self, Detail(at): Detail) -> Option<R> {
        self.records.get(at as usize).copied()
    }

    pub(super) fn all(&self, contexts: &Contexts) -> &[R::Whole] {
        self.copies.get_or_init(|| {
            let mut copies =
                std::mem::take(&mut *self.partial.lock().unwrap_or_else(PoisonError::into_inner));
            for record in &self.records[copies.len()..] {
                record.read(contexts, copies.push_spare());
            }
            copies
        })
    }
}

impl<R: Record> Clone for Details<R> {
    fn clone(&self) -> Self {
        Self { records: self.records.clone(), ..Self::default() }
    }
}
