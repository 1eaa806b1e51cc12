use super::pairs;
use crate::Time;
use crate::abilities::Reason;
use crate::ids::AttributeId;
use crate::tags::Tag;

table! {
    /// The `[settings]` table: the names to which the simulation itself gives a meaning.
    pub(crate) struct Settings for Settings.0 with Default {
        /// While an actor holds this tag, its input starts no ability.
        pub(crate) input_blocked: Option<Tag> => set(into String);
        /// Abilities with this tag keep running when their actor's avatar goes.
        pub(crate) survives_death: Option<Tag> => set(into String);
        /// The attribute that says how fast its holder's time runs.
        pub(crate) time_scale: Option<AttributeId> => set(into String);
        /// Bodies with this tag stop dashes, pushes, teleports and projectiles, as scenery does.
        pub(crate) obstacle: Option<Tag> => set(into String);
        /// The `queue` of every ability that does not state one, in seconds.
        pub(crate) input_queue: Time => set(into Magnitude);
        /// The tag that a refusal carries for each reason.
        pub(crate) failure_tags: Vec<(Reason, Tag)> [read = pairs];
    }
}
from_table!(Settings);
