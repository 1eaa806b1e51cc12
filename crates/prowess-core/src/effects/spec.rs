use serde::{Deserialize, Serialize};

use super::AddedModifier;
use super::capture::Captures;
use crate::effects::Adjustments;
use crate::error::finite;
use crate::events::{EffectContext, EventNumbers};
use crate::formula::{Bindings, Inputs, Items, Name};
use crate::ids::{ActorId, EffectId, Team};
use crate::store::{Key, Lazy, blank};
use crate::tags::{HasTags, Tag, TagSet};
use crate::{ActorRef, Content, Error, Time, View};

/// An effect that is ready to apply: a definition with a level, a source and the caller's values.
///
/// Applying copies it, so one spec serves any number of targets. Snapshots of the source are taken
/// when it is applied, unless [`ActorRef::spec`](crate::ActorRef::spec) took them earlier.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "prowess.spec")]
pub struct Spec {
    pub(crate) effect: EffectId,
    pub(crate) stacks: u32,
    pub(crate) level: f64,
    pub(crate) source: Option<ActorId>,
    pub(crate) data: Lazy<SpecData>,
}
blank!(Spec = Spec::new(EffectId::unset()));

impl Clone for Spec {
    fn clone(&self) -> Self {
        Self { data: self.data.clone(), ..*self }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        let mut data = std::mem::take(&mut self.data);
        data.clone_from(&source.data);
        *self = Self { data, ..*source };
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct SpecData {
    pub(crate) context: EffectContext,
    pub(crate) source_tags: TagSet,
    pub(super) source_team: Option<Team>,
    pub(crate) target_tags: TagSet,
    /// The source was captured before the application, and must not be captured again.
    /// The [`capture_digest`](super::EffectDef::capture_digest) that it was captured for.
    pub(super) captured_for: Option<[u8; 2]>,
    pub(crate) extra: Lazy<SpecExtra>,
}
blank!(SpecData);

/// What the spec of a hit mostly lacks, so that copying it can skip this.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct SpecExtra {
    /// Sorted by tag.
    pub(crate) caller: Vec<(Tag, f64)>,
    pub(crate) duration: Option<Time>,
    pub(super) tags: TagSet,
    pub(super) granted_tags: TagSet,
    pub(super) captures: Captures,
    pub(crate) modifiers: Vec<AddedModifier>,
    /// The event that it is applied for.
    pub(crate) event: Option<EventNumbers>,
    /// What is left of a lasting effect's pool.
    pub(crate) pool: Option<f64>,
    /// The parameters that it was given, and its variables.
    pub(crate) bindings: Bindings,
    /// Those of the run that made it, which go on to its follow-ups.
    pub(crate) from_ability: Adjustments,
    /// Those with its source's and its target's, once it has been applied.
    pub(crate) adjustments: Adjustments,
}
blank!(SpecExtra);

impl From<EffectId> for Spec {
    fn from(effect: EffectId) -> Self {
        Self::new(effect)
    }
}

impl Spec {
    /// One stack at level 1, whose source is whoever it is applied to.
    #[inline]
    pub fn new(effect: EffectId) -> Self {
        Self { effect, stacks: 1, level: 1.0, source: None, data: Lazy::default() }
    }

    /// Sets the level.
    #[must_use]
    pub fn with_level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets how many stacks it adds. Zero counts as one.
    #[must_use]
    pub fn with_stacks(self, stacks: u32) -> Self {
        Self { stacks: stacks.max(1), ..self }
    }

    /// Sets the actor that formulas read as `source`.
    #[must_use]
    pub fn with_source(self, source: ActorId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Sets the value of `caller(tag)`.
    #[must_use]
    pub fn with_caller(mut self, tag: Tag, value: f64) -> Self {
        self.set_caller(tag, value);
        self
    }

    /// Gives a parameter or a variable of the effect this value, in place of its own.
    #[must_use]
    pub fn with_param(mut self, name: &str, value: f64) -> Self {
        self.extra_mut().bindings.set_number(Name::of(name), value + 0.0);
        self
    }

    /// Replaces a lasting effect's own duration. One that counts turns takes each second as a turn.
    #[must_use]
    pub fn with_duration(mut self, duration: Time) -> Self {
        self.extra_mut().duration = Some(duration);
        self
    }

    /// Replaces the duration of a lasting effect that counts turns.
    #[must_use]
    pub fn with_turns(self, turns: u32) -> Self {
        self.with_duration(crate::clocks::turns(turns))
    }

    /// Adds to the tags that describe the effect.
    #[must_use]
    pub fn with_tag(mut self, tag: Tag) -> Self {
        self.extra_mut().tags.insert(tag);
        self
    }

    /// Adds to the tags that a lasting effect grants.
    #[must_use]
    pub fn with_granted_tag(mut self, tag: Tag) -> Self {
        self.extra_mut().granted_tags.insert(tag);
        self
    }

    /// Adds modifiers made at run time. They come after the effect's own, and are held or executed
    /// as those are. A spec that brings any rolls none of the effect's `affixes`.
    #[must_use]
    pub fn with_modifiers(mut self, modifiers: impl IntoIterator<Item = AddedModifier>) -> Self {
        self.extra_mut().modifiers.extend(modifiers);
        self
    }

    /// Gives it the numbers that its formulas read as `event.*`.
    #[must_use]
    pub fn with_event(mut self, event: &crate::GameplayEvent) -> Self {
        self.extra_mut().event = Some(event.numbers());
        self
    }

    /// Sets the context.
    #[must_use]
    pub fn with_context(mut self, context: EffectContext) -> Self {
        *self.context_mut() = context;
        self
    }

    /// Sets the value of `caller(tag)`.
    pub fn set_caller(&mut self, tag: Tag, value: f64) {
        let values = &mut self.extra_mut().caller;
        match values.binary_search_by_key(&tag, |&(tag, _)| tag) {
            Ok(at) => values[at].1 = value + 0.0,
            Err(at) => values.insert(at, (tag, value + 0.0)),
        }
    }

    /// Sets the level.
    pub fn set_level(&mut self, level: f64) {
        self.level = level;
    }

    /// The definition.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// The level.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// The stacks that it adds or, once applied, that it has.
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    /// The actor that formulas read as `source`. It may have been despawned.
    pub fn source(&self) -> Option<ActorId> {
        self.source
    }

    /// Who gets the credit: the context's instigator, or else the source.
    #[inline]
    pub fn instigator(&self) -> Option<ActorId> {
        self.data.written().and_then(|data| data.context.instigator).or(self.source)
    }

    /// The value of `caller(tag)`.
    pub fn caller(&self, tag: Tag) -> Option<f64> {
        self.data.extra.caller.iter().find(|(key, _)| *key == tag).map(|&(_, value)| value)
    }

    /// The number that it was given as a parameter, or that it keeps as a variable.
    pub fn param(&self, name: &str) -> Option<f64> {
        self.bindings().number(Name::of(name))
    }

    /// The modifiers that were added to it or, once applied, rolled for it.
    #[inline]
    pub fn modifiers(&self) -> &[AddedModifier] {
        self.extra().map_or(&[], |extra| &extra.modifiers)
    }

    /// Where it came from.
    pub fn context(&self) -> &EffectContext {
        &self.data.context
    }

    /// Where it came from, to change.
    pub fn context_mut(&mut self) -> &mut EffectContext {
        &mut self.data.edit().context
    }

    /// The tags that describe it: the definition's and its own.
    pub fn tags<'a>(&'a self, content: &'a Content) -> impl HasTags + 'a {
        const NONE: &TagSet = &TagSet::new();
        (content.effects.get(self.effect).map_or(NONE, |def| &def.tags), &self.data.extra.tags)
    }

    /// The tags that the source and its ability had when the spec was made, with [`Self::tags`].
    pub fn source_tags<'a>(&'a self, content: &'a Content) -> impl HasTags + 'a {
        (&self.data.source_tags, self.tags(content))
    }

    /// The team that the source itself had when its tags were taken. It outlives the source.
    pub fn source_team(&self) -> Option<Team> {
        self.data.source_team
    }

    /// The tags that the target had when the spec was applied. They are kept only for effects with
    /// cues, hooks, checks, registered executions or tag-qualified modifiers.
    pub fn target_tags(&self) -> &TagSet {
        &self.data.target_tags
    }

    #[inline]
    pub(crate) fn extra(&self) -> Option<&SpecExtra> {
        self.data.written()?.extra.written()
    }

    pub(crate) fn extra_mut(&mut self) -> &mut SpecExtra {
        self.data.edit().extra.edit()
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.data.extra.bindings
    }

    pub(crate) fn add_tags<'t>(&mut self, tags: impl IntoIterator<Item = &'t Tag>) {
        self.extra_mut().tags.extend(tags.into_iter().copied());
    }

    pub(crate) fn set_source_team(&mut self, team: Option<Team>) {
        self.data.edit().source_team = team;
    }

    /// Drops what was taken from its source, which is about to be another.
    pub(crate) fn forget_source(&mut self) {
        let data = self.data.edit();
        (data.source_team, data.captured_for) = (None, None);
        data.source_tags.clear();
    }

    /// Whether one of `actors` made it, or gets the credit for it.
    pub(crate) fn is_from(&self, actors: &Items, world: View<'_>) -> bool {
        [self.source, self.instigator()]
            .into_iter()
            .flatten()
            .any(|id| actors.has(&id.into(), world))
    }

    /// Gives the variables that it was not given their first values, and returns a bit for each of
    /// the others.
    pub(crate) fn fill_variables(&mut self, holder: ActorRef<'_>) -> Result<u64, Error> {
        let mut given = 0;
        for (at, variable) in holder.view.content.effects[self.effect].variables.iter().enumerate()
        {
            let mark = variable.name.given_empty();
            if self.bindings().has(variable.name)
                || self.extra_mut().bindings.pop_front(mark).is_some()
            {
                given |= 1u64.unbounded_shl(at as u32);
            } else {
                let mut value = variable.value.items(&Inputs::of_effect(holder, self))?;
                self.extra_mut().bindings.set(variable.name, value.drain(..));
            }
        }
        Ok(given)
    }

    /// Takes the parameters that are known to `inputs`, where its effect has none of its own.
    pub(crate) fn take_params(&mut self, inputs: &Inputs<'_>) {
        let def = &inputs.world().content.effects[self.effect];
        if def.takes_params {
            let is_own =
                |name| def.params.has(name) || def.variables.iter().any(|it| it.name == name);
            inputs.pass_params(is_own, &mut self.extra_mut().bindings);
        }
    }

    /// Takes the parameters and the ability's adjustments of the effect that it follows from.
    pub(crate) fn inherit(&mut self, holder: ActorRef<'_>, parent: &Self) {
        self.take_params(&Inputs::of_effect(holder, parent));
        self.inherit_pins(parent);
        if let Some(extra) = parent.extra().filter(|extra| !extra.from_ability.is_empty()) {
            self.extra_mut().from_ability.clone_from(&extra.from_ability);
        }
    }

    pub(crate) fn event(&self) -> Option<EventNumbers> {
        self.extra()?.event
    }

    pub(crate) fn pool(&self) -> Option<f64> {
        self.extra()?.pool
    }

    pub(crate) fn modifies(&self, content: &Content, attribute: crate::AttributeId) -> bool {
        content.effects[self.effect].all_modifiers().any(|own| own.attribute.value == attribute)
            || self.modifiers().iter().any(|own| own.attribute == attribute)
    }

    pub(crate) fn granted_tags<'a>(&'a self, content: &'a Content) -> impl HasTags + 'a {
        (&content.effects[self.effect].grant_tags, &self.data.extra.granted_tags)
    }

    pub(crate) fn added_grants(&self) -> &TagSet {
        &self.data.extra.granted_tags
    }

    /// The parts of [`source_tags`](Self::source_tags).
    #[inline(always)]
    pub(crate) fn source_tag_lists<'a>(&'a self, def: &'a super::EffectDef) -> [&'a [Tag]; 3] {
        match self.data.written() {
            Some(data) => {
                [&def.tags, &data.source_tags, data.extra.written().map_or(&[], |it| &it.tags)]
            }
            None => [&def.tags, &[], &[]],
        }
    }

    #[inline]
    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        let def = content.effects.get(self.effect).ok_or(Error::ForeignId(EffectId::NOUN))?;
        finite(self.level)?;
        self.data.written().map_or(Ok(()), |data| data.validate(content, def))
    }
}

impl SpecData {
    #[inline(never)]
    fn validate(&self, content: &Content, def: &super::EffectDef) -> Result<(), Error> {
        content.check_all(self.source_tags.iter().chain(&*self.target_tags).copied())?;
        if self.captured_for.is_some_and(|digest| digest != def.capture_digest) {
            return Err(Error::ForeignId("captured spec"));
        }

        self.extra.written().map_or(Ok(()), |extra| extra.validate(content, def))?;
        self.context.validate(content)
    }
}

impl SpecExtra {
    fn validate(&self, content: &Content, def: &super::EffectDef) -> Result<(), Error> {
        self.caller.iter().try_for_each(|&(_, value)| finite(value).map(drop))?;
        let keys = self.caller.iter().map(|(tag, _)| tag);
        content.check_all(self.tags.iter().chain(&*self.granted_tags).chain(keys).copied())?;
        self.captures.validate(content, def)?;
        self.bindings.validate(content)?;
        for modifier in &self.modifiers {
            modifier.validate(content)?;
            if def.executes() {
                crate::attributes::check_writable(content, modifier.attribute, modifier.value)?;
            }
        }
        self.event.map_or(Ok(()), EventNumbers::validate)?;
        let is_valid = self.pool.is_none_or(|left| left.is_finite() && left >= 0.0);
        if is_valid { Ok(()) } else { Err(Error::NotFinite) }
    }
}
