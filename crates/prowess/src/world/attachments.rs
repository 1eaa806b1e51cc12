//! A host's own data beside a world, which rules may read but snapshots do not hold.

use std::any::Any;

use super::World;
use crate::View;

trait Attachment: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Attachment>;
}

impl<T: Any + Clone + Send + Sync> Attachment for T {
    fn boxed(&self) -> Box<dyn Attachment> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(crate) struct Attachments(Vec<Box<dyn Attachment>>);

impl Clone for Attachments {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|attachment| Attachment::boxed(&**attachment)).collect())
    }
}

/// # Attachments
impl World {
    /// Keeps `value` beside the world, replacing any of its type, for rules to read through
    /// [`View::attached`]. It suits a physics scene or a history of past states.
    ///
    /// It is not state: restoring leaves it alone, so the host must keep it right for a replay.
    pub fn attach<T: Any + Clone + Send + Sync>(&mut self, value: T) {
        match self.attached_mut() {
            Some(held) => *held = value,
            None => self.rt.attachments.0.push(Box::new(value)),
        }
    }

    /// What was [attached](Self::attach), to change.
    pub fn attached_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.rt
            .attachments
            .0
            .iter_mut()
            .find_map(|held| (&mut **held as &mut dyn Any).downcast_mut())
    }
}

impl<'w> View<'w> {
    /// What the host has [attached](World::attach) to the world.
    pub fn attached<T: Any>(self) -> Option<&'w T> {
        self.rt.attachments.0.iter().find_map(|held| (&**held as &dyn Any).downcast_ref())
    }
}
