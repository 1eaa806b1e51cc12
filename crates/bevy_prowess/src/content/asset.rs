//! Content as an asset.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use prowess::{Content, ContentBuilder, ContentError};

use super::fetch::{Fetched, Survey};
use super::{LoadedContent, watch};
use crate::FrameSystems;

/// What the game adds to the files.
pub(crate) type Recipe = Vec<Arc<dyn Fn(&mut ContentBuilder) + Send + Sync>>;

/// A content file with all that it includes, compiled with the plugin's registered rules.
///
/// Content with mistakes loads too, so that the asset server watches the files that need fixing.
#[derive(Asset, TypePath, Debug)]
pub struct ContentAsset {
    compiled: Result<Arc<Content>, ContentError>,
    pub(super) survey: Survey,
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
    recipe: Recipe,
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
                    self.recipe.iter().for_each(|add| add(&mut builder));
                    builder.build()
                })
            };
            match compiled {
                Some(compiled) => {
                    return Ok(ContentAsset { compiled, survey: files.into_survey() });
                }
                None => files.fetch_wanted(&self.server, context).await,
            }
        }
    }
}

/// The asset that the plugin was given.
#[derive(Resource)]
pub(super) struct Followed(pub(super) Handle<ContentAsset>);

pub(super) fn set_up(app: &mut App, recipe: Recipe) {
    if let Some(server) = app.world().get_resource::<AssetServer>().cloned() {
        app.init_asset::<ContentAsset>().register_asset_loader(ContentLoader { recipe, server });
    }
}

pub(crate) fn follow_asset(app: &mut App, path: AssetPath<'static>) {
    let Some(server) = app.world().get_resource::<AssetServer>().cloned() else {
        return error!("`{path}` cannot load: add `ProwessPlugin` after `AssetPlugin`");
    };
    app.insert_resource(Followed(server.load(path)));
    let take = take_asset.in_set(FrameSystems::Load).before(super::start_first);
    app.add_systems(PreUpdate, take.after(bevy::asset::AssetTrackingSystems));
    if server.watching_for_changes() {
        let watch = watch::watch_folders.in_set(FrameSystems::Load).before(take_asset);
        app.add_systems(PreUpdate, watch.after(bevy::asset::AssetTrackingSystems));
    }
}

fn take_asset(
    mut changes: MessageReader<AssetEvent<ContentAsset>>,
    followed: Res<Followed>,
    assets: Res<Assets<ContentAsset>>,
    mut commands: Commands,
) {
    let is_news =
        |change: &&AssetEvent<_>| change.is_added(&followed.0) || change.is_modified(&followed.0);
    let has_news = changes.read().filter(is_news).count() > 0;
    let Some(asset) = assets.get(&followed.0).filter(|_| has_news) else { return };
    match asset.content() {
        Ok(content) => {
            content.warnings().iter().for_each(|warning| warn!("{warning}"));
            commands.insert_resource(LoadedContent::new(content.clone()));
        }
        Err(mistakes) => error!("the content has mistakes, and is not used:\n{mistakes}"),
    }
}
