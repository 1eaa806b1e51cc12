//! A [`Space`] that follows a game's entities.

use std::sync::Arc;

use bevy::prelude::*;
use prowess::Space;

use super::Hook;
use crate::Simulation;
use crate::sealed::Sealed;

/// Gives rules a game's own walls and colliders.
pub trait SpaceAppExt: Sealed {
    /// Runs `system` each frame and before each new tick. The [`Space`] that it makes from its
    /// parameters answers all rules from then on. With `None`, the last one stays.
    ///
    /// It is a copy, so that it also answers for a command that a system gives between two ticks.
    fn add_space<S: Space, M>(
        &mut self,
        system: impl IntoSystem<(), Option<S>, M> + 'static,
    ) -> &mut Self;
}

impl SpaceAppExt for App {
    fn add_space<S: Space, M>(
        &mut self,
        system: impl IntoSystem<(), Option<S>, M> + 'static,
    ) -> &mut Self {
        // A new simulation needs the last one too.
        let install = |In(new): In<Option<S>>,
                       mut last: Local<Option<Arc<S>>>,
                       mut simulation: ResMut<Simulation>| {
            *last = new.map(Arc::new).or(last.take());
            last.iter().for_each(|space| simulation.set_space(space.clone()));
        };
        Hook::Space.add(self, system.pipe(install));
        self
    }
}
