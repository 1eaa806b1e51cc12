//! Getting content, and following it as it changes.

mod asset;
mod fetch;
mod watch;

use std::ops::Deref;
use std::sync::Arc;

pub use asset::ContentAsset;
pub(crate) use asset::{BuilderHooks, follow_asset};
use bevy::prelude::*;
use prowess::Content;

use crate::Simulation;
use crate::sealed::Sealed;

/// The newest content that compiled. Make new simulations from it.
///
/// The plugin replaces it when its asset is edited. A game may replace it too. An offline
/// simulation or a server then [reloads](crate::events::ContentReloaded). Others keep their content.
#[derive(Resource, Clone, Debug)]
pub struct LoadedContent(Arc<Content>);

impl LoadedContent {
    /// Wraps content.
    pub fn new(content: Arc<Content>) -> Self {
        Self(content)
    }

    /// The content, to share with a world or a client.
    pub fn get(&self) -> Arc<Content> {
        self.0.clone()
    }
}

impl Deref for LoadedContent {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.0
    }
}

pub(crate) type Start = Arc<dyn Fn(&World, Arc<Content>) -> Option<Simulation> + Send + Sync>;

/// How to make the first simulation, until that is done.
#[derive(Resource)]
struct FirstStart(Start);

pub(crate) fn set_up(app: &mut App, builder_hooks: BuilderHooks, start: Option<Start>) {
    asset::set_up(app, builder_hooks);
    if let Some(start) = start {
        app.insert_resource(FirstStart(start));
    }
}

pub(crate) fn start_first(ecs: &mut World) {
    if ecs.contains_resource::<FirstStart>()
        && let Some(content) = ecs.get_resource::<LoadedContent>().map(LoadedContent::get)
        && let Some(FirstStart(start)) = ecs.remove_resource()
        && !ecs.contains_resource::<Simulation>()
        && let Some(simulation) = start(ecs, content)
    {
        ecs.insert_resource(simulation);
    }
}

type ResourceFactory = Arc<dyn Fn(&mut World, &Content) + Send + Sync>;

#[derive(Resource, Default)]
struct ResourceFactories(Vec<ResourceFactory>);

/// Keeps a game's ids right on an [`App`].
pub trait ContentAppExt: Sealed {
    /// Makes a resource when a simulation starts, and again whenever its content is reloaded.
    ///
    /// If `make` fails, say because a name is gone, that is logged and the resource is removed
    /// rather than left stale. Take it as `If<Res<R>>` to skip a system while it is absent.
    fn insert_from_content<R: Resource>(
        &mut self,
        make: impl Fn(&Content) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl ContentAppExt for App {
    fn insert_from_content<R: Resource>(
        &mut self,
        make: impl Fn(&Content) -> Result<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let factory = move |ecs: &mut World, content: &Content| match make(content) {
            Ok(resource) => ecs.insert_resource(resource),
            Err(error) => {
                error!("`{}` does not fit the content: {error}", std::any::type_name::<R>());
                ecs.remove_resource::<R>();
            }
        };
        self.world_mut().get_resource_or_init::<ResourceFactories>().0.push(Arc::new(factory));
        self
    }
}

pub(crate) fn rebuild_resources(ecs: &mut World, content: &Content) {
    let factories = ecs.get_resource::<ResourceFactories>().map(|factories| factories.0.clone());
    factories.into_iter().flatten().for_each(|factory| factory(ecs, content));
}
