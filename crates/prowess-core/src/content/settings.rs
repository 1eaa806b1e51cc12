use super::{FromContent, Pairs, Reader};
use crate::abilities::Reason;
use crate::ids::AttributeId;
use crate::source::Node;
use crate::tags::Tag;

/// The `[settings]` table: the names to which the simulation itself gives a meaning.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) input_blocked: Option<Tag>,
    pub(crate) survives_death: Option<Tag>,
    pub(crate) time_scale: Option<AttributeId>,
    pub(crate) failure_tags: Vec<(Reason, Tag)>,
}

impl FromContent for Settings {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.table(node, |keys| {
            Some(Self {
                input_blocked: keys.optional("input_blocked"),
                survives_death: keys.optional("survives_death"),
                time_scale: keys.optional("time_scale"),
                failure_tags: keys.or_default::<Pairs<_, _>>("failure_tags").0,
            })
        })
    }
}
