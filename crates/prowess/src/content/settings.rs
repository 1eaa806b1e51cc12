use super::{FromContent, Pairs, Reader};
use crate::abilities::Reason;
use crate::source::Node;
use crate::tags::Tag;

/// The `[settings]` table: the tags to which the simulation itself gives a meaning.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) input_blocked: Option<Tag>,
    pub(crate) survives_death: Option<Tag>,
    pub(crate) failure_tags: Vec<(Reason, Tag)>,
}

impl FromContent for Settings {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.table(node, |keys| {
            Some(Self {
                input_blocked: keys.optional("input_blocked"),
                survives_death: keys.optional("survives_death"),
                failure_tags: keys.or_default::<Pairs<_, _>>("failure_tags").0,
            })
        })
    }
}
