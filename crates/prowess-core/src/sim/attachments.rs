//! A host's own data beside a world, which rules may read but snapshots do not hold.

use std::any::Any;

use super::View;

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

impl Attachments {
    pub(crate) fn insert<T: Any + Clone + Send + Sync>(&mut self, value: T) {
        match self.get_mut() {
            Some(held) => *held = value,
            None => self.0.push(Box::new(value)),
        }
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|held| (&mut **held as &mut dyn Any).downcast_mut())
    }
}

impl<'w> View<'w> {
    /// What the host has [attached](crate::World::attach) to the world.
    pub fn attached<T: Any>(self) -> Option<&'w T> {
        self.rt.attachments.0.iter().find_map(|held| (&**held as &dyn Any).downcast_ref())
    }
}
