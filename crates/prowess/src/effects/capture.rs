//! What an effect's formulas see: values captured into its spec, and those read live.

use serde::{Deserialize, Serialize};

use super::def::ScopedSubject;
use super::{EffectDef, ModifierDef, Spec};
use crate::actors::ActorState;
use crate::attributes::{Modifier, Range, aggregate};
use crate::error::all_finite;
use crate::formula::{Inputs, Part, Party, Probe, Read, Variable};
use crate::ids::{AttributeId, EffectId, Serial};
use crate::store::Key;
use crate::{Content, Error, ModifierFilter, Tag, View, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Captured {
    /// The value or, for a read that pools modifiers afresh, the base.
    pub(super) value: f64,
    pub(super) range: Range,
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
    content: &'a Content,
    actor: &'a ActorState,
    id: AttributeId,
    read: &'a Read,
) -> impl Iterator<Item = Modifier> + Clone + 'a {
    let only = match &read.probe {
        Probe::Attribute { only, .. } => only.as_deref(),
        _ => None,
    };
    let is_held = actor.attributes.get(id).is_some();
    actor.admitted(content, id, only).filter(move |_| is_held)
}

fn base_and_range(content: &Content, actor: &ActorState, id: AttributeId) -> Captured {
    let held = actor.attributes.get(id);
    held.map(|held| Captured { value: held.base, range: actor.range(content, id) })
        .unwrap_or_default()
}

impl Captures {
    /// Takes from `actor` the captures that `is_wanted` picks.
    pub(super) fn take(
        &mut self,
        content: &Content,
        def: &EffectDef,
        actor: &ActorState,
        is_wanted: impl Fn(&Read) -> bool,
    ) {
        self.values.resize(def.captures.len(), Captured::default());
        for (at, read) in def.captures.iter().enumerate().filter(|(_, read)| is_wanted(read)) {
            let Some((id, _)) = pooled_afresh(content, def, read) else {
                let value = Some(actor.probe(content, &read.probe)).filter(|v| v.is_finite());
                self.values[at].value = value.unwrap_or_default() + 0.0;
                continue;
            };
            self.values[at] = base_and_range(content, actor, id);
            self.modifiers.retain(|(owner, _)| *owner != at);
            for modifier in admitted(content, actor, id, read) {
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

/// `None` for a modifier that was added at run time, or whose effect is a secret.
fn definition_of<'a>(content: &'a Content, modifier: &Modifier) -> Option<&'a ModifierDef> {
    content.effects.get(modifier.effect)?.held_modifiers().get(modifier.index as usize)
}

/// Whether a modifier from outside can be used without a further check.
pub(crate) fn is_sound(content: &Content, modifier: &Modifier) -> bool {
    modifier.value.is_finite()
        && modifier.channel < limits::CHANNELS
        && content.attributes.has(modifier.attribute)
        && content.effects.has(modifier.effect)
}

/// Takes the source's snapshots, live values and tags now, so the spec can outlive the source.
pub(crate) fn capture_source(content: &Content, source: &ActorState, spec: &mut Spec) {
    let def = &content.effects[spec.effect];
    spec.source = Some(source.id);
    let data = spec.data.edit();
    data.captured_for = Some(def.capture_digest);
    data.captures.take(content, def, source, |read| read.party == Party::Source);
    capture_tags_and_team(content, source, spec);
}

fn capture_tags_and_team(content: &Content, source: &ActorState, spec: &mut Spec) {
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
        let value = live_twin(&inputs.def.captures, read).map(|own| inputs.read(own));
        let value = value.filter(|value| value.is_finite()).unwrap_or_default();
        Captured { value, range: Range::UNBOUNDED }
    };
    let reads = &view.content.effects[child.effect].captures;
    let data = child.data.edit();
    data.captures.values.extend(reads.iter().map(last_seen));
    data.source_tags.clone_from(&parent.data.source_tags);
    data.source_team = parent.data.source_team;
}

/// Completes a spec for one target.
pub(super) fn capture_on_apply(view: View<'_>, target: &ActorState, spec: &mut Spec) {
    let (content, def) = (view.content, &view.content.effects[spec.effect]);
    let was_captured = spec.data.written().is_some_and(|data| data.captured_for.is_some());
    let keeps_tags = def.needs_tags_for(spec);
    let wants_source_tags = keeps_tags || (def.is_lasting() && def.cooldown_of.is_none());
    let source = match *spec.source.get_or_insert(target.id) {
        id if id == target.id => Some(target),
        id => view.rt.actors.state_of(id),
    };
    if let Some(source) = source.filter(|_| wants_source_tags && !was_captured) {
        capture_tags_and_team(content, source, spec);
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
        captures.take(content, def, source, is_due);
    }
    captures.take(content, def, target, |read| read.party == Party::Target);
}

/// What one effect's formulas are evaluated against.
#[derive(Clone, Copy)]
pub(crate) struct EffectInputs<'a> {
    content: &'a Content,
    def: &'a EffectDef,
    spec: &'a Spec,
    target: &'a ActorState,
    /// Where live values of the source are read. Without it they come from the spec's cache.
    source: Option<&'a ActorState>,
    stacks: u32,
    is_execution: bool,
}

impl<'a> EffectInputs<'a> {
    /// A lasting effect never reads another actor, so that its holder can be replayed alone.
    #[inline]
    pub(crate) fn new(view: View<'a>, target: &'a ActorState, spec: &'a Spec) -> Self {
        let (content, def) = (view.content, &view.content.effects[spec.effect]);
        let source = match spec.source {
            Some(id) if id != target.id => {
                let is_read = !def.captures.is_empty() && !def.is_lasting();
                is_read.then(|| view.rt.actors.state_of(id)).flatten()
            }
            _ => Some(target),
        };
        Self { content, def, spec, target, source, stacks: spec.stacks, is_execution: false }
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
            || modifier.source_if.allows(&self.spec.source_tags(self.content))
                && modifier.target_if.allows(self.spec.target_tags())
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
        })
    }

    fn pool(
        &self,
        party: Party,
        (id, part): (AttributeId, Part),
        Captured { value, range }: Captured,
        modifiers: impl Iterator<Item = Modifier> + Clone,
    ) -> f64 {
        let qualified = modifiers.filter(|modifier| {
            definition_of(self.content, modifier).is_none_or(|def| self.qualifies(def))
        });
        let all = qualified.chain(self.scoped(ScopedSubject::Capture(party, id)));
        self.content.attributes[id].part(part, value, range, all)
    }
}

impl Inputs for EffectInputs<'_> {
    #[inline]
    fn read(&self, read: &Read) -> f64 {
        let live = match read.party {
            _ if read.snapshot => None,
            Party::Source => self.source,
            Party::Target => Some(self.target),
        };
        let cache = || {
            let captured = read.capture.and_then(|at| self.spec.data.captures.values.get(at));
            captured.copied().unwrap_or_default()
        };
        match (live, pooled_afresh(self.content, self.def, read)) {
            (Some(actor), None) => actor.probe(self.content, &read.probe),
            (None, None) => cache().value,
            (Some(actor), Some(wanted @ (id, _))) => {
                let modifiers = admitted(self.content, actor, id, read);
                self.pool(read.party, wanted, base_and_range(self.content, actor, id), modifiers)
            }
            (None, Some(wanted)) => {
                let kept = self.spec.data.captures.modifiers.iter();
                let own = kept.filter(|(at, _)| Some(*at) == read.capture).map(|&(_, kept)| kept);
                self.pool(read.party, wanted, cache(), own)
            }
        }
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
