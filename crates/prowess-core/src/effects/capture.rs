//! What an effect's formulas see: values captured into its spec, and those read live.

use serde::{Deserialize, Serialize};

use super::conditions::definition_of;
use super::def::ScopedSubject;
use super::{EffectDef, ModifierDef, Spec};
use crate::actors::ActorState;
use crate::attributes::{Modifier, Range, aggregate};
use crate::error::all_finite;
use crate::formula::{Inputs, Part, Party, Probe, Read, Variable};
use crate::ids::{AttributeId, EffectId, Serial};
use crate::store::Key;
use crate::{ActorId, Content, Error, MissingInput, ModifierFilter, Tag, View, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Captured {
    /// The value or, for a read that pools modifiers afresh, the base.
    pub(super) value: f64,
    pub(super) range: Range,
    /// The attribute was missing, which is a fault only once a formula reads it.
    pub(super) is_missing: bool,
}

impl Captured {
    fn plain(value: f64, is_missing: bool) -> Self {
        let is_missing = is_missing && value.is_nan();
        let value = if value.is_finite() { value + 0.0 } else { 0.0 };
        Self { value, range: Range::UNBOUNDED, is_missing }
    }

    /// The base and bounds, for a read that is pooled afresh.
    fn base<'w>(view: View<'w>, actor: &'w ActorState, id: AttributeId) -> Self {
        let provider = view.provider(actor, id);
        let Some(held) = provider.attributes.get(id) else {
            let current = Probe::Attribute { id, part: Part::Current, only: None };
            return Self::plain(view.probe(actor, &current), true);
        };
        Self { value: held.base, range: provider.range(view.content, id), is_missing: false }
    }

    fn number(self) -> f64 {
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
#[inline]
pub(super) fn pooled_afresh(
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

fn admitted<'a>(
    view: View<'a>,
    actor: &'a ActorState,
    id: AttributeId,
    read: &'a Read,
) -> impl Iterator<Item = Modifier> + Clone + 'a {
    let only = match &read.probe {
        Probe::Attribute { only, .. } => only.as_deref(),
        _ => None,
    };
    let provider = view.provider(actor, id);
    let is_held = provider.attributes.get(id).is_some();
    provider.admitted(view.content, id, only).filter(move |_| is_held)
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
            for modifier in admitted(view, actor, id, read) {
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
        let is_sound = |(_, modifier): &(usize, Modifier)| is_sound(content, modifier);
        if self.values.len() > def.captures.len() || !self.modifiers.iter().all(is_sound) {
            return Err(Error::ForeignId(EffectId::NOUN));
        }
        all_finite(&self.values)
    }
}

/// Whether a modifier from outside can be used without a further check.
pub(crate) fn is_sound(content: &Content, modifier: &Modifier) -> bool {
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
    data.captures.take(view, def, source, |read| read.party == Party::Source);
    capture_identity(view, source, spec);
}

/// Takes the source's tags and team, and who gets the credit if it is a summon.
fn capture_identity<'w>(view: View<'w>, source: &'w ActorState, spec: &mut Spec) {
    let content = view.content;
    if let Some(credited) = view.credited_for(source) {
        spec.context_mut().instigator.get_or_insert(credited);
    }
    let ability = spec.context().ability.map(|(ability, _)| &content.abilities[ability].tags);
    let mut tags =
        source.tags.iter().chain(ability.into_iter().flat_map(|t| t.iter().copied())).peekable();
    if tags.peek().is_some() {
        spec.data.edit().source_tags.extend(tags);
    }
    if source.extras.team.is_some() {
        spec.data.edit().source_team = source.extras.team;
    }
}

/// Without this, formulas would read a source that is gone as all zeros.
#[inline]
pub(super) fn check_source(view: View<'_>, spec: &Spec) -> Result<(), Error> {
    let captures = &view.content.effects[spec.effect].captures;
    match spec.source {
        Some(source)
            if captures.iter().any(|read| read.party == Party::Source)
                && spec.data.captures.values.is_empty() =>
        {
            view.actor(source).map(drop)
        }
        _ => Ok(()),
    }
}

/// Makes each effect also capture what its follow-ups read of the source, for [`hand_down`], and
/// ask for the event that they read.
pub(crate) fn capture_for_follow_ups(content: &mut Content) {
    let effects = &mut content.effects;
    let edges: Vec<_> = effects
        .iter()
        .flat_map(|(parent, def)| def.follow_ups().map(move |next| (parent, next.effect.value)))
        .collect();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &(parent, child) in &edges {
            if effects[child].needs_event && !effects[parent].needs_event {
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
pub(super) fn hand_down(view: View<'_>, target: &ActorState, parent: &Spec, child: &mut Spec) {
    let inputs = EffectInputs::new(view, target, parent);
    let last_seen = |read: &Read| {
        let own = live_twin(&inputs.def.captures, read);
        own.map_or_else(Captured::default, |own| {
            Captured::plain(inputs.read(own), inputs.lacking(own).is_some())
        })
    };
    let reads = &view.content.effects[child.effect].captures;
    let data = child.data.edit();
    data.captures.values.extend(reads.iter().map(last_seen));
    data.source_tags.clone_from(&parent.data.source_tags);
    data.source_team = parent.data.source_team;
}

/// Completes a spec for one target.
pub(super) fn capture_on_apply(view: View<'_>, target: &ActorState, spec: &mut Spec) {
    let def = &view.content.effects[spec.effect];
    let was_captured = spec.data.written().is_some_and(|data| data.captured_for.is_some());
    let keeps_tags = def.needs_tags_for(spec);
    let wants_source_tags = keeps_tags || (def.is_lasting() && def.cooldown_of.is_none());
    let source = match *spec.source.get_or_insert(target.id) {
        id if id == target.id => Some(target),
        id => view.rt.actors.state_of(id),
    };
    if let Some(source) = source.filter(|_| wants_source_tags && !was_captured) {
        capture_identity(view, source, spec);
    }
    if keeps_tags && !(target.tags.is_empty() && spec.target_tags().is_empty()) {
        let tags = &mut spec.data.edit().target_tags;
        tags.clear();
        tags.extend(target.tags.iter());
    }
    if def.captures.is_empty() {
        return;
    }
    let captures = &mut spec.data.edit().captures;
    if let Some(source) = source {
        let is_due = |read: &Read| read.party == Party::Source && !(was_captured && read.snapshot);
        captures.take(view, def, source, is_due);
    }
    captures.take(view, def, target, |read| read.party == Party::Target);
}

/// What one effect's formulas are evaluated against.
#[derive(Clone, Copy)]
pub(crate) struct EffectInputs<'a> {
    view: View<'a>,
    def: &'a EffectDef,
    spec: &'a Spec,
    target: &'a ActorState,
    /// Where live values of the source are read. Without it they come from the spec's cache.
    source: Option<&'a ActorState>,
    stacks: u32,
    is_execution: bool,
}

impl<'a> EffectInputs<'a> {
    /// A lasting effect reads no other actor than its holder and its holder's summoners, so that
    /// these can be replayed alone.
    #[inline]
    pub(crate) fn new(view: View<'a>, target: &'a ActorState, spec: &'a Spec) -> Self {
        let def = &view.content.effects[spec.effect];
        let source = match spec.source {
            Some(id) if id != target.id => {
                let is_read = !def.captures.is_empty() && !def.is_lasting();
                is_read.then(|| view.rt.actors.state_of(id)).flatten()
            }
            _ => Some(target),
        };
        Self { view, def, spec, target, source, stacks: spec.stacks, is_execution: false }
    }

    /// Whether an instant effect reads a source that is gone.
    pub(super) fn lacks_source(&self) -> bool {
        self.source.is_none() && !self.def.captures.is_empty() && !self.def.is_lasting()
    }

    pub(super) fn with_stacks(self, stacks: u32) -> Self {
        Self { stacks, ..self }
    }

    /// The same, with the scoped modifiers in force.
    pub(super) fn for_execution(self) -> Self {
        Self { is_execution: true, ..self }
    }

    /// Whether the spec's tags pass a modifier's own conditions.
    #[inline]
    pub(super) fn qualifies(&self, modifier: &ModifierDef) -> bool {
        !modifier.is_qualified()
            || modifier.suits(&self.spec.source_tags(self.view.content), self.spec.target_tags())
    }

    fn scoped(&self, subject: ScopedSubject) -> impl Iterator<Item = Modifier> + Clone {
        let outside = Self { is_execution: false, ..*self };
        let scoped = if self.is_execution { &self.def.scoped[..] } else { &[] };
        scoped.iter().filter(move |scoped| scoped.subject == subject).map(move |scoped| Modifier {
            attribute: AttributeId::unset(),
            owner: Serial::default(),
            effect: outside.spec.effect,
            index: 0,
            op: scoped.op,
            channel: scoped.channel,
            is_qualified: false,
            value: scoped.value.raw(&outside),
            spent: 0.0,
        })
    }

    fn pool(
        &self,
        party: Party,
        (id, part): (AttributeId, Part),
        base: Captured,
        modifiers: impl Iterator<Item = Modifier> + Clone,
    ) -> f64 {
        let qualified = modifiers.filter(|modifier| {
            definition_of(self.view.content, modifier).is_none_or(|def| self.qualifies(def))
        });
        let all = qualified.chain(self.scoped(ScopedSubject::Capture(party, id)));
        self.view.content.attributes[id].part(part, base.number(), base.range, all)
    }

    /// The actor that `read` asks, unless its value comes from the spec.
    #[inline]
    fn live(&self, read: &Read) -> Option<&'a ActorState> {
        match read.party {
            _ if read.snapshot => None,
            Party::Source => self.source,
            Party::Target => Some(self.target),
        }
    }

    fn cached(&self, read: &Read) -> Captured {
        let captured = read.capture.and_then(|at| self.spec.data.captures.values.get(at));
        captured.copied().unwrap_or_default()
    }
}

impl Inputs for EffectInputs<'_> {
    #[inline]
    fn read(&self, read: &Read) -> f64 {
        match (self.live(read), pooled_afresh(self.view.content, self.def, read)) {
            (Some(actor), None) => self.view.probe(actor, &read.probe),
            (None, None) => self.cached(read).number(),
            (Some(actor), Some(wanted @ (id, _))) => {
                let modifiers = admitted(self.view, actor, id, read);
                self.pool(read.party, wanted, Captured::base(self.view, actor, id), modifiers)
            }
            (None, Some(wanted)) => {
                let kept = self.spec.data.captures.modifiers.iter();
                let own = kept.filter(|(at, _)| Some(*at) == read.capture).map(|&(_, kept)| kept);
                self.pool(read.party, wanted, self.cached(read), own)
            }
        }
    }

    fn lacking(&self, read: &Read) -> Option<ActorId> {
        match (self.live(read), read.party) {
            (Some(actor), _) => self.view.lacking(actor, &read.probe),
            _ if !self.cached(read).is_missing => None,
            (None, Party::Source) => self.spec.source,
            (None, Party::Target) => Some(self.target.id),
        }
    }

    fn missing_elsewhere(&self) -> Option<MissingInput> {
        let outside = Self { is_execution: false, ..*self };
        let mut scoped = self.def.scoped.iter().filter(|_| self.is_execution);
        scoped.find_map(|scoped| scoped.value.missing_input(&outside))
    }

    fn variable(&self, variable: Variable) -> f64 {
        match variable {
            Variable::Level => self.spec.level,
            Variable::Stacks => f64::from(self.stacks),
            Variable::Temporary(tag) => {
                aggregate(0.0, self.scoped(ScopedSubject::Temporary(tag)), ModifierFilter::All)
            }
            _ => self.spec.event().map_or(f64::NAN, |event| event.variable(variable)),
        }
    }

    fn caller(&self, tag: Tag) -> Option<f64> {
        self.spec.caller(tag)
    }
}
