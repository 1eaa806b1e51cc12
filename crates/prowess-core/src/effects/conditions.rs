//! Reading an attribute for an ability or a hit, whose tags decide which modifiers count.

use super::ModifierDef;
use crate::actors::ActorState;
use crate::attributes::Modifier;
use crate::formula::{Part, Probe};
use crate::tags::HasTags;
use crate::{Content, View};

/// `None` for a modifier that was added at run time, or whose effect is a secret.
pub(super) fn definition_of<'a>(content: &'a Content, held: &Modifier) -> Option<&'a ModifierDef> {
    content.effects.get(held.effect)?.held_modifiers().get(held.index as usize)
}

impl<'w> View<'w> {
    /// Like [`probe`](Self::probe), with the modifiers whose `source_if` and `target_if` these tags meet.
    pub(crate) fn probe_for(
        self,
        actor: &'w ActorState,
        probe: &Probe,
        source_tags: &impl HasTags,
        target_tags: &impl HasTags,
    ) -> f64 {
        let content = self.content;
        if let Probe::Attribute { id, part, ref only } = *probe
            && part != Part::Base
            && content.attributes[id].is_qualified
            && let provider = self.provider(actor, id)
            && let Some(held) = provider.attributes.get(id)
        {
            let modifiers = provider.admitted(content, id, only.as_deref());
            let counts = |held: &Modifier| {
                definition_of(content, held).is_none_or(|def| def.suits(source_tags, target_tags))
            };
            if modifiers.clone().any(|held| counts(&held) == held.is_qualified) {
                let range = provider.range(content, id);
                return content.attributes[id].part(
                    part,
                    held.base,
                    range,
                    modifiers.filter(counts),
                );
            }
        }
        self.probe(actor, probe)
    }
}
