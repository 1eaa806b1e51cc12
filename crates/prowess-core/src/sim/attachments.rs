//! A host's own data beside a world, which rules may read but snapshots do not hold.

use std::any::Any;
use std::sync::Arc;

use super::{Sim, Slot, View};
use crate::{ActorMut, Space};

trait Attachment: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Attachment>;
}

impl<T: Any + Clone + Send + Sync> Attachment for T {
    fn boxed(&self) -> Box<dyn Attachment> {
        Box::new(self.clone())
    }
}

#[derive(Default)]
pub(crate) struct Attachments {
    values: Vec<Box<dyn Attachment>>,
    /// It takes the place of the content's.
    pub(crate) space: Option<Arc<dyn Space>>,
}

impl Clone for Attachments {
    fn clone(&self) -> Self {
        let values =
            self.values.iter().map(|attachment| Attachment::boxed(&**attachment)).collect();
        Self { values, space: self.space.clone() }
    }
}

impl Attachments {
    pub(crate) fn insert<T: Any + Clone + Send + Sync>(&mut self, value: T) {
        match self.get_mut() {
            Some(held) => *held = value,
            None => self.values.push(Box::new(value)),
        }
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.values.iter_mut().find_map(|held| (&mut **held as &mut dyn Any).downcast_mut())
    }
}

impl<'w> View<'w> {
    /// What the host has [attached](crate::World::attach) to the world.
    pub fn attached<T: Any>(self) -> Option<&'w T> {
        self.rt.attachments.values.iter().find_map(|held| (&**held as &dyn Any).downcast_ref())
    }

    #[inline]
    pub(crate) fn space(self) -> &'w dyn Space {
        self.rt.attachments.space.as_deref().unwrap_or(&*self.content.rules.space)
    }

    /// Whether the space's answers may follow anything, and not only the actors' stored places.
    pub(crate) fn is_space_custom(self) -> bool {
        !self.space().is_open(self.content)
    }
}

impl Sim<'_> {
    pub(crate) fn ask_space<T>(
        &mut self,
        slot: Slot,
        request: impl FnOnce(&dyn Space, &mut ActorMut<'_>) -> T,
    ) -> T {
        let attached = self.rt.attachments.space.clone();
        request(attached.as_deref().unwrap_or(&*self.content.rules.space), &mut self.actor_at(slot))
    }
}
