//! The core's cue router, with systems as its handlers.

mod handlers;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
pub use handlers::CueCall;
use handlers::Systems;
use prowess::router::Router;
use prowess::{ActorId, Content, Cue, CueKind, EventKind, Events, Tag};

use crate::sealed::Sealed;

type Setup = Box<dyn Fn(&mut Router<World>, &Content) -> Result + Send + Sync>;

/// Holds the [`Router`] that plays the simulation's cues.
#[derive(Resource, Default)]
pub struct CueRouter {
    running: Option<Running>,
    systems: Vec<(String, Systems)>,
    setups: Vec<Setup>,
}

struct Running {
    router: Router<World>,
    content: Arc<Content>,
    /// Those that may have something playing.
    avatars: HashSet<ActorId>,
    /// The lasting cues that have not been removed, each with its actor and avatar.
    lasting: HashSet<(Tag, ActorId, ActorId)>,
    /// The memory that each cue is read into.
    spare: Option<Cue>,
}

impl CueRouter {
    /// The router, say to suppress cues. There is none before a simulation starts, or inside a handler.
    pub fn get_mut(&mut self) -> Option<&mut Router<World>> {
        self.running.as_mut().map(|running| &mut running.router)
    }
}

/// Registers cue handlers on an [`App`]. A handler for a tag also receives its descendants.
///
/// A tag that the content lacks is logged when the simulation starts.
pub trait CueAppExt: Sealed {
    /// Runs a system for each cue, of every [kind](prowess::CueKind). If the tag also has a
    /// [loop](Self::add_cue_loop), the system receives what an
    /// [instance](prowess::router::Handler::instanced) would.
    fn add_cue_handler<M>(
        &mut self,
        tag: &str,
        system: impl IntoSystem<CueCall<'static>, (), M> + 'static,
    ) -> &mut Self;

    /// Runs a system when a lasting cue appears on an avatar, and despawns the entity that it
    /// returns when the last such cue is gone, for whatever reason.
    fn add_cue_loop<M>(
        &mut self,
        tag: &str,
        system: impl IntoSystem<CueCall<'static>, Entity, M> + 'static,
    ) -> &mut Self;

    /// Sets up the router itself, for pools, overrides, translation or handlers that load lazily.
    /// It runs on a new router whenever a simulation starts or its content is reloaded.
    fn configure_cues(
        &mut self,
        setup: impl Fn(&mut Router<World>, &Content) -> Result + Send + Sync + 'static,
    ) -> &mut Self;
}

impl CueAppExt for App {
    fn add_cue_handler<M>(
        &mut self,
        tag: &str,
        system: impl IntoSystem<CueCall<'static>, (), M> + 'static,
    ) -> &mut Self {
        let handlers = vec![self.world_mut().register_system(system)];
        add_systems(self, tag, Systems { handlers, loops: Vec::new() })
    }

    fn add_cue_loop<M>(
        &mut self,
        tag: &str,
        system: impl IntoSystem<CueCall<'static>, Entity, M> + 'static,
    ) -> &mut Self {
        let loops = vec![self.world_mut().register_system(system)];
        add_systems(self, tag, Systems { handlers: Vec::new(), loops })
    }

    fn configure_cues(
        &mut self,
        setup: impl Fn(&mut Router<World>, &Content) -> Result + Send + Sync + 'static,
    ) -> &mut Self {
        self.world_mut().get_resource_or_init::<CueRouter>().setups.push(Box::new(setup));
        self
    }
}

fn add_systems<'a>(app: &'a mut App, tag: &str, systems: Systems) -> &'a mut App {
    app.world_mut().get_resource_or_init::<CueRouter>().systems.push((tag.into(), systems));
    app
}

pub(crate) fn start(ecs: &mut World, content: &Arc<Content>) {
    let mut cues = ecs.resource_mut::<CueRouter>();
    let mut router = Router::new(content.clone());
    let mut by_tag = BTreeMap::<Tag, Systems>::new();
    for (name, systems) in &cues.systems {
        match content.tag(name) {
            Ok(tag) => by_tag.entry(tag).or_default().extend(systems),
            Err(error) => error!("a cue handler will never run: {error}"),
        }
    }
    for (tag, systems) in by_tag {
        let _is_own_and_free = router.register(tag, systems.into_handler());
    }
    for error in cues.setups.iter().filter_map(|setup| setup(&mut router, content).err()) {
        error!("cues were not set up: {error}");
    }
    let (avatars, lasting, spare) = default();
    cues.running = Some(Running { router, content: content.clone(), avatars, lasting, spare });
}

/// Ends all that is playing, and drops the router.
pub(crate) fn stop(ecs: &mut World) {
    let Some(mut running) = ecs.resource_mut::<CueRouter>().running.take() else { return };
    for (tag, actor, avatar) in running.lasting {
        let mut removal = Cue::new(tag, CueKind::Removed, actor);
        removal.avatar = avatar;
        running.router.route(ecs, &removal);
    }
    running.avatars.into_iter().for_each(|avatar| running.router.forget(ecs, avatar));
}

pub(crate) fn dispatch(ecs: &mut World, events: &Events) {
    with_router(ecs, |Running { router, avatars, lasting, spare, .. }, ecs| {
        for event in events {
            match event.kind {
                EventKind::Cue { tag, kind, detail, .. } => {
                    let cue = spare.get_or_insert_with(|| Cue::new(tag, kind, event.actor));
                    if !events.read_cue(detail, cue) {
                        continue;
                    }
                    router.route(ecs, cue);
                    avatars.insert(cue.avatar);
                    let key = (cue.tag, cue.actor, cue.avatar);
                    match cue.kind {
                        CueKind::Present => _ = lasting.insert(key),
                        CueKind::Removed if !cue.is_held => _ = lasting.remove(&key),
                        _ => {}
                    }
                }
                EventKind::Despawned => {
                    avatars.remove(&event.actor);
                    router.forget(ecs, event.actor);
                }
                _ => {}
            }
        }
    });
}

/// Ends all that is playing on one avatar.
pub(crate) fn forget(ecs: &mut World, avatar: ActorId) {
    with_router(ecs, |running, ecs| running.router.forget(ecs, avatar));
}

pub(crate) fn advance(ecs: &mut World) {
    let elapsed = ecs.get_resource::<Time>().map_or(0.0, Time::delta_secs_f64);
    with_router(ecs, |Running { router, content, .. }, ecs| {
        router.advance(ecs, prowess::Time::from_seconds(elapsed));
        for tag in router.take_missing() {
            warn!("the handler for `{}` did not load", content.name(tag).unwrap_or_default());
        }
    });
}

fn with_router(ecs: &mut World, work: impl FnOnce(&mut Running, &mut World)) {
    let Some(mut running) = ecs.resource_mut::<CueRouter>().running.take() else { return };
    work(&mut running, ecs);
    ecs.resource_mut::<CueRouter>().running = Some(running);
}

impl std::fmt::Debug for CueRouter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CueRouter").finish_non_exhaustive()
    }
}
