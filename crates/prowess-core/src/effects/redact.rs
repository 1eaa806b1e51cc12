use super::{EffectDef, Spec};
use crate::events::EffectContext;
use crate::formula::Party;
use crate::visibility::Circle;
use crate::{ActorId, Content, Tag};

impl EffectDef {
    /// Whether the magnitude of its cue tells of the change to an attribute that `circle` may not see.
    pub(crate) fn has_secret_magnitude(&self, content: &Content, cue: Tag, circle: Circle) -> bool {
        let mut attributes =
            self.cues.iter().filter(|own| own.tag == cue).flat_map(|own| &own.magnitude);
        attributes.any(|&attribute| !circle.sees_attribute(content, attribute))
    }
}

impl Spec {
    /// Forgets where it was aimed from and where it struck, which say nothing of a new holder.
    pub(crate) fn forget_places(&mut self) {
        if self.data.written().is_some() {
            let context = self.context_mut();
            (context.origin, context.hit) = (None, None);
        }
    }

    /// Copies who made `from`, and what was captured for it that a stranger may see. Numbers that content
    /// has worked out, such as parameters, stay behind, since they may tell of anything.
    pub(crate) fn copy_public_data(&mut self, content: &Content, from: &Self, holder: ActorId) {
        let Some(from) = from.data.written() else { return };
        let (data, EffectContext { instigator, causer, source_object, ability, .. }) =
            (self.data.edit(), &from.context);
        let ability = ability.filter(|&(id, _)| content.abilities[id].is_public(content));
        (data.context.instigator, data.context.causer) = (*instigator, *causer);
        (data.context.source_object, data.context.ability) = (*source_object, ability);
        (data.source_team, data.captured_for) = (from.source_team, from.captured_for);
        data.source_tags.clone_from(&from.source_tags);
        if let Some(extra) = from.extra.written() {
            data.extra.edit().captures.clone_from(&extra.captures);
        }
        self.redact(content, holder, Circle::Stranger);
    }

    /// Forgets what was captured from the source or from `holder` that a client may not see, which stands
    /// in `of_holder` towards the holder.
    pub(crate) fn redact(&mut self, content: &Content, holder: ActorId, of_holder: Circle) {
        if self.data.written().is_none() {
            return;
        }
        let of_source = of_holder.towards(self.source, holder);
        let circle = |party| if party == Party::Source { of_source } else { of_holder };
        let (def, data) = (&content.effects[self.effect], self.data.edit());
        data.source_tags.retain(|tag| of_source.sees_captured_tag(content, tag));
        data.target_tags.retain(|tag| of_holder.sees_captured_tag(content, tag));
        if data.extra.written().is_none() {
            return;
        }
        let extra = data.extra.edit();
        for tags in [&mut extra.tags, &mut extra.granted_tags] {
            tags.retain(|tag| of_holder.sees_tag(content, tag));
        }
        extra.captures.forget(def, |read| !circle(read.party).sees_read(content, read));
        extra.modifiers.iter_mut().for_each(|own| own.redact(content, of_holder));
    }
}
