//! Getting content, and following it as it changes.

mod asset;
mod fetch;
mod watch;

use std::ops::Deref;
use std::sync::Arc;

pub use asset::ContentAsset;
pub(crate) use asset::{Recipe, follow_asset};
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

pub(crate) fn set_up(app: &mut App, recipe: Recipe, start: Option<Start>) {
    asset::set_up(app, recipe);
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

type Remake = Arc<dyn Fn(&mut World, &Content) + Send + Sync>;

#[derive(Resource, Default)]
struct Remakes(Vec<Remake>);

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
        let remake = move |ecs: &mut World, content: &Content| match make(content) {
            Ok(resource) => ecs.insert_resource(resource),
            Err(error) => {
                error!("`{}` does not fit the content: {error}", std::any::type_name::<R>());
                ecs.remove_resource::<R>();
            }
        };
        self.world_mut().get_resource_or_init::<Remakes>().0.push(Arc::new(remake));
        self
    }
}

pub(crate) fn remake_resources(ecs: &mut World, content: &Content) {
    let remakes = ecs.get_resource::<Remakes>().map(|remakes| remakes.0.clone());
    remakes.into_iter().flatten().for_each(|remake| remake(ecs, content));
}
