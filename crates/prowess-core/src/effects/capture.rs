//! The values and tags that are captured into a spec.

use serde::{Deserialize, Serialize};

use super::def::ScopedSubject;
use super::{EffectDef, Spec};
use crate::actors::ActorState;
use crate::attributes::{Modifier, Range};
use crate::error::all_finite;
use crate::formula::{Inputs, Part, Party, Probe, Read};
use crate::ids::{AttributeId, EffectId};
use crate::store::Key;
use crate::{ActorRef, Content, Error, View, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Captured {
    /// The value or, for a read that pools modifiers afresh, the base.
    pub(super) value: f64,
    /// Its `min` and `max`.
    pub(super) bounds: [Option<f64>; 2],
    /// The attribute was missing, which is a fault only once a formula reads it.
    pub(crate) is_missing: bool,
}

impl Captured {
    fn plain(value: f64, is_missing: bool) -> Self {
        let is_missing = is_missing && value.is_nan();
        let value = if value.is_finite() { value + 0.0 } else { 0.0 };
        Self { value, bounds: [None; 2], is_missing }
    }

    /// The base and bounds, for a read that is pooled afresh.
    pub(crate) fn base<'w>(view: View<'w>, actor: &'w ActorState, id: AttributeId) -> Self {
        let provider = view.provider(actor, id);
        let Some(held) = provider.attributes.get(id) else {
            let current = Probe::Attribute { id, part: Part::Current, only: None };
            return Self::plain(view.probe(actor, &current), true);
        };
        Self { value: held.base, bounds: view.range(provider, id).ends(), is_missing: false }
    }

    pub(crate) fn range(self) -> Range {
        Range::between(self.bounds)
    }

    pub(crate) fn number(self) -> f64 {
        if self.is_missing { f64::NAN } else { self.value }
    }
}

/// The values of [`EffectDef::captures`], by position.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(super) struct Captures {
    pub(super) values: Vec<Captured>,
    /// The modifiers behind the values that are pooled afresh, by position and then by age.
    pub(super) modifiers: Vec<(usize, Modifier)>,
}

/// The attribute that `read` must pool afresh, since tags or scoped modifiers may change the result.
pub(crate) fn pooled_afresh(
    content: &Content,
    def: &EffectDef,
    read: &Read,
) -> Option<(AttributeId, Part)> {
    read.attribute().filter(|&(id, part)| {
        let subject = ScopedSubject::Capture(read.party, id);
        part != Part::Base
            && (content.attributes[id].is_qualified
                || def.scoped.iter().any(|s| s.subject == subject))
    })
}

impl Spec {
    /// The default, which reads as 0, if it was never captured.
    pub(crate) fn captured(&self, read: &Read) -> Captured {
        read.capture
            .and_then(|at| self.data.extra.captures.values.get(at).copied())
            .unwrap_or_default()
    }

    pub(crate) fn captured_modifiers(&self, read: &Read) -> impl Iterator<Item = Modifier> + Clone {
        let kept = self.data.extra.captures.modifiers.iter();
        kept.filter(|(at, _)| Some(*at) == read.capture).map(|&(_, modifier)| modifier)
    }
}

impl Captures {
    /// Takes from `actor` the captures that `is_wanted` picks.
    pub(super) fn take<'w>(
        &mut self,
        view: View<'w>,
        def: &EffectDef,
        actor: &'w ActorState,
        is_wanted: impl Fn(&Read) -> bool,
    ) {
        self.values.resize(def.captures.len(), Captured::default());
        for (at, read) in def.captures.iter().enumerate().filter(|(_, read)| is_wanted(read)) {
            let Some((id, _)) = pooled_afresh(view.content, def, read) else {
                let value = view.probe(actor, &read.probe);
                let is_missing = value.is_nan() && view.lacking(actor, &read.probe).is_some();
                self.values[at] = Captured::plain(value, is_missing);
                continue;
            };
            self.values[at] = Captured::base(view, actor, id);
            self.modifiers.retain(|(owner, _)| *owner != at);
            for modifier in view.modifiers_behind(actor, &read.probe) {
                let end = self.modifiers.partition_point(|(owner, _)| *owner <= at);
                self.modifiers.insert(end, (at, modifier));
            }
        }
    }

    /// Forgets the values that `is_secret` picks, which then read as 0.
    pub(super) fn forget(&mut self, def: &EffectDef, is_secret: impl Fn(&Read) -> bool) {
        for (value, _) in self.values.iter_mut().zip(&def.captures).filter(|(_, r)| is_secret(r)) {
            *value = Captured::default();
        }
        self.modifiers.retain(|(at, _)| !def.captures.get(*at).is_some_and(&is_secret));
    }

    pub(super) fn validate(&self, content: &Content, def: &EffectDef) -> Result<(), Error> {
        let is_valid = |(_, modifier): &(usize, Modifier)| is_valid(content, modifier);
        if self.values.len() > def.captures.len() || !self.modifiers.iter().all(is_valid) {
            return Err(Error::ForeignId(EffectId::NOUN));
        }
        all_finite(&self.values)
    }
}

/// Whether a modifier from outside can be used without a further check.
pub(crate) fn is_valid(content: &Content, modifier: &Modifier) -> bool {
    modifier.value.is_finite()
        && (0.0..=f64::MAX).contains(&modifier.spent)
        && modifier.channel < limits::CHANNELS
        && content.attributes.has(modifier.attribute)
        && content.effects.has(modifier.effect)
}

/// Takes the source's snapshots, live values and tags now, so the spec can outlive the source.
pub(crate) fn capture_source<'w>(view: View<'w>, source: &'w ActorState, spec: &mut Spec) {
    let def = &view.content.effects[spec.effect];
    spec.source = Some(source.id);
    let data = spec.data.edit();
    data.captured_for = Some(def.capture_digest);
    data.extra.edit().captures.take(view, def, source, |read| read.party == Party::Source);
    capture_identity(view, source, spec);
}

/// Takes the source's tags and team, and who gets the credit if it is a summon.
#[inline(always)]
fn capture_identity<'w>(view: View<'w>, source: &'w ActorState, spec: &mut Spec) {
    let content = view.content;
    if let Some(extras) = source.extras.written() {
        if let Some(credited) = view.credited_for(source) {
            spec.context_mut().instigator.get_or_insert(credited);
        }
        if extras.team.is_some() {
            spec.data.edit().source_team = extras.team;
        }
    }
    if !source.tags.is_empty() || spec.data.written().is_some() {
        let data = spec.data.edit();
        data.source_tags.extend(source.tags.iter());
        if let Some((ability, _)) = data.context.ability {
            data.source_tags.extend(content.abilities[ability].tags.iter().copied());
        }
    }
}

/// Without this, formulas would read a source that is gone as all zeros.
#[cold]
pub(super) fn check_gone_source(content: &Content, spec: &Spec) -> Result<(), Error> {
    let is_read =
        content.effects[spec.effect].captures.iter().any(|read| read.party == Party::Source);
    let unread = spec.source.filter(|_| is_read && spec.data.extra.captures.values.is_empty());
    unread.map_or(Ok(()), |source| Err(Error::NoSuchActor(source)))
}

/// Makes each effect also capture what its follow-ups read of the source, for [`hand_down`], and
/// ask for the event that they read.
pub(crate) fn capture_for_follow_ups(content: &mut Content) {
    let (effects, mut edges) = (&mut content.effects, Vec::new());
    for (parent, def) in effects.iter() {
        edges.extend(def.follow_ups().map(|next| (parent, next.effect.value, true)));
        // A handler always has an event to give.
        let steps =
            def.handlers.iter().flat_map(|it| content.abilities[it.steps].program.applications());
        edges.extend(steps.map(|step| (parent, step.effect.value, false)));
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &(parent, child, shares_event) in &edges {
            if shares_event && effects[child].needs_event && !effects[parent].needs_event {
                (effects[parent].needs_event, has_grown) = (true, true);
            }
            for read in effects[child].captures.clone() {
                let own = &mut effects[parent].captures;
                if read.party == Party::Source && live_twin(own, &read).is_none() {
                    own.push(Read { snapshot: false, capture: Some(own.len()), ..read });
                    has_grown = true;
                }
            }
        }
    }
}

fn live_twin<'a>(captures: &'a [Read], read: &Read) -> Option<&'a Read> {
    captures
        .iter()
        .find(|own| !own.snapshot && (own.party, &own.probe) == (read.party, &read.probe))
}

/// Gives a follow-up what its parent last saw of a source that is gone.
pub(super) fn hand_down(target: ActorRef<'_>, parent: &Spec, child: &mut Spec) {
    let (effects, inputs) = (&target.view.content.effects, Inputs::of_effect(target, parent));
    let last_seen = |read: &Read| {
        let own = live_twin(&effects[parent.effect].captures, read);
        own.map_or_else(Captured::default, |own| {
            Captured::plain(inputs.read(own), inputs.lacking(own).is_some())
        })
    };
    let reads = &effects[child.effect].captures;
    let data = child.data.edit();
    data.extra.edit().captures.values.extend(reads.iter().map(last_seen));
    data.source_tags.clone_from(&parent.data.source_tags);
    data.source_team = parent.data.source_team;
}

/// Completes a spec for one target, with what its effect will read from it.
pub(crate) fn capture_on_apply(target: ActorRef<'_>, spec: &mut Spec) {
    let source = target.view.rt.actors.state_of(*spec.source.get_or_insert(target.id()));
    capture(target, source, &target.view.content.effects[spec.effect], spec);
}

/// The same, with the source found.
#[inline(never)]
pub(super) fn capture<'w>(
    target: ActorRef<'w>,
    source: Option<&'w ActorState>,
    def: &EffectDef,
    spec: &mut Spec,
) {
    let (view, target, keeps_tags) = (target.view, target.state(), def.needs_tags_for(spec));
    let was_captured = spec.data.written().is_some_and(|data| data.captured_for.is_some());
    let wants_source_tags = keeps_tags || (def.is_lasting() && def.cooldown_of.is_none());
    if let Some(source) = source.filter(|_| wants_source_tags && !was_captured) {
        capture_identity(view, source, spec);
    }
    if keeps_tags && !(target.tags.is_empty() && spec.data.written().is_none()) {
        let tags = &mut spec.data.edit().target_tags;
        tags.clear();
        tags.extend(target.tags.iter());
    }
    // An instant effect reads all but its snapshots live.
    if def.has_snapshots || def.is_lasting() && !def.captures.is_empty() {
        capture_values(view, [source, Some(target)], def, spec, was_captured);
    }
}

#[inline(never)]
fn capture_values<'w>(
    view: View<'w>,
    actors: [Option<&'w ActorState>; 2],
    def: &EffectDef,
    spec: &mut Spec,
    was_captured: bool,
) {
    for (party, actor) in [Party::Source, Party::Target].into_iter().zip(actors) {
        let is_kept = |read: &Read| was_captured && read.snapshot && party == Party::Source;
        let is_due = |read: &Read| read.party == party && !is_kept(read);
        actor
            .into_iter()
            .for_each(|actor| spec.extra_mut().captures.take(view, def, actor, is_due));
    }
}
