//! What a script may read of an actor.

use std::sync::{Arc, Weak};

use godot::prelude::*;
use prowess::{ActorId, ActorRef, AttributeId, Content, TagCounts};

use super::Names;
use crate::error::{Error, Result, or_report};
use crate::units::to_vector;

/// An actor as it was when a step or a check was called.
///
/// Places are the rules': metres, with Y up. A 2D game's screen is their XZ plane.
#[derive(GodotClass)]
#[class(no_init)]
pub(super) struct ProwessSubject {
    pub(super) id: ActorId,
    names: Names,
    attributes: Vec<(AttributeId, f64)>,
    tags: TagCounts,
    position: Vector3,
    aim: Vector3,
}

pub(super) fn content_of(names: &Names) -> Result<Arc<Content>> {
    names.get().and_then(Weak::upgrade).ok_or(Error::NoContent)
}

#[godot_api]
impl ProwessSubject {
    /// The current value of an attribute, or 0 if it lacks that.
    #[func]
    fn get_attribute(&self, attribute: StringName) -> f64 {
        or_report(content_of(&self.names).and_then(|content| {
            let wanted: AttributeId = content.find(&attribute.to_string())?;
            Ok(self.attributes.iter().find(|(id, _)| *id == wanted).map_or(0.0, |it| it.1))
        }))
    }

    /// Whether it holds a tag, or a descendant of it.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        let content = content_of(&self.names);
        or_report(content.and_then(|it| Ok(self.tags.count(it.tag(&tag.to_string())?) > 0)))
    }

    /// Where it is, in metres.
    #[func]
    fn get_position(&self) -> Vector3 {
        self.position
    }

    /// The direction that it aims in.
    #[func]
    fn get_aim(&self) -> Vector3 {
        self.aim
    }

    pub(super) fn of(actor: ActorRef<'_>, names: &Names) -> Gd<Self> {
        Gd::from_object(Self {
            id: actor.id(),
            names: names.clone(),
            attributes: actor.attributes().collect(),
            tags: actor.tags().clone(),
            position: to_vector(actor.position().unwrap_or_default()),
            aim: to_vector(actor.aim()),
        })
    }
}
