//! The entity events that repeat an [`EventKind`] field for field.

use bevy::prelude::*;
use prowess::{
    AbilityHandle, AbilityId, ActorId, AttributeId, EffectHandle, EffectId, Ending, EventKind,
    Refusal, Removal, Tag,
};

use super::forward::{is_observed, trigger_on};

macro_rules! entity_events {
    ($(
        $(#[$doc:meta])*
        $name:ident as $flag:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }
    )*) => {
        $(
            $(#[$doc])*
            #[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $name {
                /// The actor's entity.
                pub entity: Entity,
                $($(#[$field_doc])* pub $field: $type,)*
            }
        )*

        /// Which of them have observers.
        #[derive(Default, PartialEq)]
        pub(super) struct Observed {
            $($flag: bool,)*
        }

        impl Observed {
            pub(super) fn of(ecs: &World) -> Self {
                Self { $($flag: is_observed::<$name>(ecs),)* }
            }

            pub(super) fn trigger(&self, ecs: &mut World, event: prowess::Event) {
                match event.kind {
                    $(EventKind::$name { $($field,)* .. } if self.$flag => {
                        trigger_on(ecs, event.actor, |entity| $name { entity, $($field,)* });
                    })*
                    _ => {}
                }
            }
        }
    };
}

entity_events! {
    /// An attribute's current value changed.
    AttributeChanged as attribute_changed {
        /// The attribute.
        attribute: AttributeId,
        /// The value before.
        old: f64,
        /// The value after.
        new: f64,
    }

    /// A tag's count changed. Each ancestor of the tag gets an event too.
    TagChanged as tag_changed {
        /// The tag, counted with its descendants.
        tag: Tag,
        /// The count before.
        old: u32,
        /// The count after.
        new: u32,
    }

    /// An effect was executed, added or restacked.
    EffectApplied as effect_applied {
        /// The effect.
        effect: EffectId,
        /// Who made it. [`Simulation::entity`](crate::Simulation::entity) gives its entity.
        source: ActorId,
        /// The lasting effect, unless it was instant.
        handle: Option<EffectHandle>,
    }

    /// A lasting effect ended.
    EffectRemoved as effect_removed {
        /// The effect.
        effect: EffectId,
        /// The handle, which is now stale.
        handle: EffectHandle,
        /// How it ended.
        removal: Removal,
    }

    /// An ability passed its checks and started.
    AbilityActivated as ability_activated {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
    }

    /// An ability could not start.
    AbilityRefused as ability_refused {
        /// The ability.
        ability: AbilityId,
        /// Why.
        refusal: Refusal,
    }

    /// An ability stopped running.
    AbilityEnded as ability_ended {
        /// The ability.
        ability: AbilityId,
        /// The grant.
        handle: AbilityHandle,
        /// How it ended.
        ending: Ending,
    }
}
