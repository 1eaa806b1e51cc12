//! Reading what a formula asks about an actor.

use super::ActorState;
use crate::Content;
use crate::attributes::{Modifier, Range};
use crate::formula::{Part, Party, Probe};
use crate::ids::AttributeId;
use crate::tags::Condition;

impl ActorState {
    /// The value with no tags supplied. An attribute that the actor lacks reads as 0.
    #[inline]
    pub(crate) fn probe(&self, content: &Content, probe: &Probe) -> f64 {
        match probe {
            Probe::Has(condition) => f64::from(condition.matches(&self.tags)),
            Probe::Count(tag) => f64::from(self.tags.count(*tag)),
            Probe::Attribute { id, part, only } => {
                let Some(value) = self.attributes.get(*id) else { return 0.0 };
                match (part, only) {
                    (Part::Base, _) => value.base,
                    (Part::Current, None) => value.current,
                    (Part::Bonus, None) => value.current - value.base,
                    _ => {
                        let modifiers = self.admitted(content, *id, only.as_deref());
                        let def = &content.attributes[*id];
                        let plain = modifiers.filter(|modifier| !modifier.is_qualified);
                        def.part(*part, value.base, self.range(content, *id), plain)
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
