use crate::Content;
use crate::actors::ActorState;
use crate::content::Spanned;
use crate::ids::EffectId;
use crate::tags::{HasTags, Tag};

table! {
    pub(crate) struct Side for ResponseSide.0 {
        /// Counts the stacks of effects that have or grant this tag.
        tag: Tag [required];
        /// Lasting effects to hold while this side leads, with the lead as their level.
        pub(crate) effects: Vec<Spanned<EffectId>> => extend(list of String);
        /// The most that the side counts for. The default, 0, is no cap.
        cap: u32 => set(u32);
    }
}
from_table!(Side);

/// A row of the response table: two opposed tags, and the effects that the stronger one brings.
#[derive(Default)]
pub(crate) struct Response {
    /// Positive, then negative.
    pub(crate) sides: [Option<Side>; 2],
}

impl Response {
    /// How far each side leads the other, which is the level of its effects.
    pub(crate) fn leads(&self, content: &Content, actor: &ActorState) -> [u32; 2] {
        let count = |side: &Side| {
            let specs = actor.effects.active().map(|effect| &effect.spec);
            let carriers =
                specs.filter(|s| (s.tags(content), s.granted_tags(content)).has(side.tag));
            let stacks = carriers.fold(0u32, |sum, spec| sum.saturating_add(spec.stacks));
            if side.cap == 0 { stacks } else { stacks.min(side.cap) }
        };
        let [positive, negative] = self.sides.each_ref().map(|side| side.as_ref().map_or(0, count));
        [positive.saturating_sub(negative), negative.saturating_sub(positive)]
    }
}

keys! {
    const SIDES for Response.fields {
        /// One side. While it leads, its effects are held at a level equal to the lead.
        positive => set(ResponseSide);
        /// The other side.
        negative => set(ResponseSide);
    }
}

from_table!(Response, |keys| {
    keys.describe(&SIDES);
    Some(Self { sides: [keys.optional("positive"), keys.optional("negative")] })
});
