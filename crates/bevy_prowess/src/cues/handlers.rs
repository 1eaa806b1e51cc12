use std::ops::Deref;

use bevy::ecs::system::{RegisteredSystemError, SystemId};
use bevy::prelude::*;
use prowess::router::{Call, Handler, Hooks};

use crate::simulation::entity_of;

/// A cue, as the first parameter of a system that [handles](crate::CueAppExt) it.
///
/// It dereferences to a [`Call`], which has the cue's kind, tag and parameters.
#[derive(Clone, Copy, Debug)]
pub struct CueCall<'a> {
    call: Call<'a>,
    entity: Option<Entity>,
}

impl CueCall<'_> {
    /// The entity of the avatar to play it on, unless the game has despawned that.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }
}

impl<'a> Deref for CueCall<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        &self.call
    }
}

impl SystemInput for CueCall<'_> {
    type Param<'i> = CueCall<'i>;
    type Inner<'i> = CueCall<'i>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// All the systems for one tag, since the router takes one handler for each.
#[derive(Default)]
pub(super) struct Systems {
    pub(super) handlers: Vec<SystemId<CueCall<'static>>>,
    pub(super) loops: Vec<SystemId<CueCall<'static>, Entity>>,
}

impl Systems {
    pub(super) fn extend(&mut self, more: &Self) {
        self.handlers.extend(&more.handlers);
        self.loops.extend(&more.loops);
    }

    pub(super) fn into_handler(self) -> Handler<World> {
        let is_shared = self.loops.is_empty();
        let instance = Instance { systems: self.into(), playing: Vec::new() };
        if is_shared {
            Handler::shared(instance)
        } else {
            Handler::instanced(move |_| instance.clone())
        }
    }
}

#[derive(Clone)]
struct Instance {
    systems: std::sync::Arc<Systems>,
    playing: Vec<Entity>,
}

impl Hooks<World> for Instance {
    fn any(&mut self, ecs: &mut World, call: Call<'_>) {
        self.systems.handlers.iter().for_each(|&system| _ = run(ecs, system, call));
    }

    fn present(&mut self, ecs: &mut World, call: Call<'_>) {
        self.playing.extend(self.systems.loops.iter().filter_map(|&system| run(ecs, system, call)));
    }

    fn removed(&mut self, ecs: &mut World, _: Call<'_>) {
        // A child of the avatar may have gone with its parent.
        self.playing.drain(..).for_each(|entity| _ = ecs.try_despawn(entity));
    }
}

fn run<O: 'static>(
    ecs: &mut World,
    system: SystemId<CueCall<'static>, O>,
    call: Call<'_>,
) -> Option<O> {
    let entity = entity_of(ecs, call.avatar());
    match ecs.run_system_with(system, CueCall { call, entity }) {
        Ok(output) => return Some(output),
        Err(RegisteredSystemError::Skipped(_)) => {}
        Err(error) => error!("a cue handler failed: {error}"),
    }
    None
}
