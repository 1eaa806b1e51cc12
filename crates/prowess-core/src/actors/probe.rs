//! Reading what a formula asks about an actor.

use super::ActorState;
use crate::attributes::{Modifier, Range};
use crate::formula::{Part, Party, Probe};
use crate::ids::AttributeId;
use crate::tags::Condition;
use crate::{ActorId, Content, View, Visibility};

impl<'w> View<'w> {
    /// The value with no tags supplied, or NaN for an attribute that is missing.
    #[inline]
    pub(crate) fn probe(self, actor: &'w ActorState, probe: &Probe) -> f64 {
        let Probe::Attribute { id, part, .. } = *probe else {
            return actor.probe(self.content, probe);
        };
        let value = self.provider(actor, id).probe(self.content, probe);
        if value.is_nan() { self.stand_in(actor, id, part).unwrap_or(value) } else { value }
    }

    /// The actor's id, if `probe` asks it for an attribute that is missing.
    pub(crate) fn lacking(self, actor: &'w ActorState, probe: &Probe) -> Option<ActorId> {
        let Probe::Attribute { id, .. } = *probe else { return None };
        self.provider(actor, id).values_of(id).is_none().then_some(actor.id)
    }

    /// What is read in place of an attribute that neither the actor nor its line has.
    #[cold]
    fn stand_in(self, actor: &ActorState, id: AttributeId, part: Part) -> Option<f64> {
        let def = &self.content.attributes[id];
        // A client cannot tell what an actor lacks from what it has not been sent.
        let is_on_client = self.actor(actor.id).is_ok_and(|actor| !actor.role().is_authority());
        let may_be_hidden = def.visibility != Visibility::All || actor.next_in_line().is_some();
        let value = def.if_absent.or((is_on_client && may_be_hidden).then_some(0.0))?;
        self.provider(actor, id).values_of(id).is_none().then_some(if part == Part::Bonus {
            0.0
        } else {
            value
        })
    }
}

impl ActorState {
    /// The actor's own value with no tags supplied, or NaN for an attribute that it lacks.
    #[inline]
    pub(crate) fn probe(&self, content: &Content, probe: &Probe) -> f64 {
        match probe {
            Probe::Has(condition) => f64::from(condition.matches(&self.tags)),
            Probe::Count(tag) => f64::from(self.tags.count(*tag)),
            Probe::Attribute { id, part, only } => {
                let Some((base, current)) = self.values_of(*id) else { return f64::NAN };
                match (part, only) {
                    (Part::Base, _) => base,
                    (Part::Current, None) => current,
                    (Part::Bonus, None) => current - base,
                    // The modifiers behind an inherited value have gone with its owner.
                    _ if self.attributes.get(*id).is_none() => current,
                    _ => {
                        let modifiers = self.admitted(content, *id, only.as_deref());
                        let def = &content.attributes[*id];
                        let plain = modifiers.filter(|modifier| !modifier.is_qualified);
                        def.part(*part, base, self.range(content, *id), plain)
                    }
                }
            }
        }
    }

    /// The modifiers on `attribute` whose source or target had the tags that `only` asks for.
    pub(crate) fn admitted<'a>(
        &'a self,
        content: &'a Content,
        attribute: AttributeId,
        only: Option<&'a (Party, Condition)>,
    ) -> impl Iterator<Item = Modifier> + Clone + 'a {
        self.attributes.modifiers_of(attribute).iter().copied().filter(move |modifier| {
            only.is_none_or(|(party, condition)| {
                self.effects.get(modifier.owner).is_some_and(|effect| match party {
                    Party::Source => condition.matches(&effect.spec.source_tags(content)),
                    Party::Target => condition.matches(effect.spec.target_tags()),
                })
            })
        })
    }

    pub(crate) fn range(&self, content: &Content, attribute: AttributeId) -> Range {
        content.attributes[attribute].range(content, self).unwrap_or(Range::UNBOUNDED)
    }
}
