//! Content as an asset.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use prowess::{Content, ContentBuilder, ContentError};

use super::fetch::{Fetched, PathIndex};
use super::{LoadedContent, watch};
use crate::FrameSystems;

/// The game's callbacks, which add its rules and definitions to the builder of a content asset.
pub(crate) type BuilderHooks = Vec<Arc<dyn Fn(&mut ContentBuilder) + Send + Sync>>;

/// A content file with all that it includes, compiled with the plugin's registered rules.
///
/// Content with mistakes loads too, so that the asset server watches the files that need fixing.
#[derive(Asset, TypePath, Debug)]
pub struct ContentAsset {
    compiled: Result<Arc<Content>, ContentError>,
    pub(super) index: PathIndex,
}

impl ContentAsset {
    /// The content, or its mistakes.
    pub fn content(&self) -> Result<&Arc<Content>, &ContentError> {
        self.compiled.as_ref()
    }
}

/// It claims no extension, so that a game's other TOML files stay its own.
#[derive(TypePath)]
struct ContentLoader {
    builder_hooks: BuilderHooks,
    server: AssetServer,
}

impl AssetLoader for ContentLoader {
    type Asset = ContentAsset;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ContentAsset, Self::Error> {
        let (root, mut bytes) = (context.path().path().to_owned(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut files = Fetched::new(&root, bytes);
        // The compiler cannot wait for a file. So each round finds what is missing, and fetches it.
        loop {
            let compiled = {
                let mut builder = Content::builder();
                builder.load_from(&files, &root);
                files.is_complete().then(|| {
                    self.builder_hooks.iter().for_each(|add| add(&mut builder));
                    builder.build()
                })
            };
            match compiled {
                Some(compiled) => {
                    return Ok(ContentAsset { compiled, index: files.into_index() });
                }
                None => files.fetch_wanted(&self.server, context).await,
            }
        }
    }
}

/// The asset that the plugin was given.
#[derive(Resource)]
pub(super) struct ContentHandle(pub(super) Handle<ContentAsset>);

pub(super) fn set_up(app: &mut App, builder_hooks: BuilderHooks) {
    if let Some(server) = app.world().get_resource::<AssetServer>().cloned() {
        app.init_asset::<ContentAsset>()
            .register_asset_loader(ContentLoader { builder_hooks, server });
    }
}

pub(crate) fn follow_asset(app: &mut App, path: AssetPath<'static>) {
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        return error!("`{path}` cannot load: add `ProwessPlugin` after `AssetPlugin`");
    };
    app.insert_resource(ContentHandle(server.load(path)));
    let take = take_asset.in_set(FrameSystems::Load).before(super::start_first);
    app.add_systems(PreUpdate, take.after(bevy::asset::AssetTrackingSystems));
    if server.watching_for_changes() {
        let watch = watch::watch_folders.in_set(FrameSystems::Load).before(take_asset);
        app.add_systems(PreUpdate, watch.after(bevy::asset::AssetTrackingSystems));
    }
}

fn take_asset(
    mut changes: MessageReader<AssetEvent<ContentAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<ContentAsset>>,
    handle: Res<ContentHandle>,
    assets: Res<Assets<ContentAsset>>,
    mut commands: Commands,
) {
    // Bevy's own report is lost if the load fails before `LogPlugin` is added.
    for failure in failures.read().filter(|failure| failure.id == handle.0.id()) {
        error!("the content did not load: {}", failure.error);
    }
    let is_own_change =
        |change: &&AssetEvent<_>| change.is_added(&handle.0) || change.is_modified(&handle.0);
    let has_changed = changes.read().filter(is_own_change).count() > 0;
    let Some(asset) = assets.get(&handle.0).filter(|_| has_changed) else { return };
    match asset.content() {
        Ok(content) => {
            content.warnings().iter().for_each(|warning| warn!("{warning}"));
            commands.insert_resource(LoadedContent::new(content.clone()));
        }
        Err(mistakes) => error!("the content has mistakes, and is not used:\n{mistakes}"),
    }
}
