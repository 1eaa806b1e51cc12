use super::Spec;
use crate::formula::Party;
use crate::visibility::Circle;
use crate::{ActorId, Content};

impl Spec {
    /// Forgets what was captured from the source or from `holder` that its owner may not see.
    pub(crate) fn redact_for_owner(&mut self, content: &Content, holder: ActorId) {
        if self.data.written().is_none() {
            return;
        }
        let of_source = Circle::Owner.towards(self.source, holder);
        let circle = |party| if party == Party::Source { of_source } else { Circle::Owner };
        let (def, data) = (&content.effects[self.effect], self.data.edit());
        data.source_tags.retain(|tag| of_source.sees_tag(content, tag));
        data.target_tags.retain(|tag| Circle::Owner.sees_tag(content, tag));
        data.captures.forget(def, |read| !circle(read.party).sees_read(content, read));
    }
}
