//! Reading what a formula asks about an actor.

use super::ActorState;
use crate::attributes::{Modifier, Range};
use crate::formula::{Part, Party, Probe};
use crate::ids::AttributeId;

use crate::{ActorId, View, Visibility};

impl<'w> View<'w> {
    /// The value with no tags supplied, or NaN for an attribute that is missing.
    pub(crate) fn probe(self, actor: &'w ActorState, probe: &Probe) -> f64 {
        let (id, part, only) = match probe {
            Probe::Has(condition) => return condition.matches(&actor.tags).into(),
            Probe::Watch(_) => return 0.0,
            Probe::Count(tag) => return actor.tags.count(*tag).into(),
            Probe::Attribute { id, part, only } => (*id, *part, only),
        };
        let provider = self.provider(actor, id);
        let Some((base, current)) = provider.values_of(id) else {
            return self.stand_in(actor, id, part).unwrap_or(f64::NAN);
        };
        match (part, only) {
            (Part::Base, _) => base,
            (Part::Current, None) => current,
            (Part::Bonus, None) => current - base,
            // The modifiers behind an inherited value have gone with its owner.
            _ if provider.attributes.get(id).is_none() => current,
            _ => {
                let plain = self.modifiers_behind(actor, probe).filter(|it| !it.is_qualified);
                self.content.attributes[id].part(part, base, self.range(provider, id), plain)
            }
        }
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
        Some(if part == Part::Bonus { 0.0 } else { value })
    }

    /// The modifiers on the attribute that `probe` reads, less those that its `only` leaves out.
    pub(crate) fn modifiers_behind(
        self,
        actor: &'w ActorState,
        probe: &'w Probe,
    ) -> impl Iterator<Item = Modifier> + Clone {
        let (mut provider, mut all, mut filter) = (actor, &[][..], None);
        if let Probe::Attribute { id, only, .. } = probe {
            (provider, filter) = (self.provider(actor, *id), only.as_deref());
            all =
                provider.attributes.get(*id).map_or(all, |_| provider.attributes.modifiers_of(*id));
        }
        all.iter().copied().filter(move |modifier| {
            filter.is_none_or(|(party, condition)| {
                provider.effects.get(modifier.owner).is_some_and(|effect| match party {
                    Party::Source => condition.matches(&effect.spec.source_tags(self.content)),
                    Party::Target => condition.matches(effect.spec.target_tags()),
                })
            })
        })
    }

    pub(crate) fn range(self, actor: &ActorState, attribute: AttributeId) -> Range {
        self.actor(actor.id).map_or(Range::UNBOUNDED, |actor| actor.range(attribute))
    }
}
