use std::path::Path;
use std::sync::Arc;

use prowess::*;
use prowess_net::{ReplicationMode, ServerOptions};

use crate::catalog::{EquipmentInstance, Extensions, Fragment};
use crate::maps::{Block, BlockScenery, MakeScenery, Scenery};
use crate::{Kit, game, geometry, health, items, movement, pawns, weapons};

/// The kit's Rust rules, with a game's own additions to them.
#[derive(Clone)]
#[must_use]
pub struct Shooter {
    scenery: MakeScenery,
    items: Extensions,
}

impl Default for Shooter {
    fn default() -> Self {
        Self {
            scenery: Arc::new(|blocks| Arc::new(BlockScenery::new(blocks))),
            items: Extensions::default(),
        }
    }
}

impl Shooter {
    /// The stock kit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers each map's collision queries with a game's own physics.
    pub fn with_scenery<S: Scenery>(
        self,
        make: impl Fn(&[Block]) -> S + Send + Sync + 'static,
    ) -> Self {
        Self { scenery: Arc::new(move |blocks| Arc::new(make(blocks))), ..self }
    }

    /// Lets items list `{ use = "name", ... }` among their `fragments`.
    pub fn with_fragment<F: Fragment>(
        mut self,
        name: &str,
        read: impl Fn(&mut Keys<'_, '_>) -> Option<F> + Send + Sync + 'static,
    ) -> Self {
        self.items.fragments.add(name, move |keys| Some(Box::new(read(keys)?)));
        self
    }

    /// Lets an item's `equipment` say `instance = { use = "name", ... }`.
    pub fn with_equipment<E: EquipmentInstance>(
        mut self,
        name: &str,
        read: impl Fn(&mut Keys<'_, '_>) -> Option<E> + Send + Sync + 'static,
    ) -> Self {
        self.items.instances.add(name, move |keys| Some(Box::new(read(keys)?)));
        self
    }

    /// All the kit's tables, steps, state and systems, and the experiences
    /// that it uses. They do nothing in content that has no [`Kit`].
    pub fn registry(&self) -> Registry {
        let mut registry = Registry::new();
        experience::register_with_bodies::<pawns::Body>(&mut registry);
        registry.table("shooter.kit", Kit::read);
        geometry::register(&mut registry, self.scenery.clone());
        movement::register(&mut registry);
        items::register(&mut registry, self.items.clone());
        weapons::register(&mut registry);
        health::register(&mut registry);
        pawns::register(&mut registry);
        game::register(&mut registry);
        crate::scenario::register(&mut registry);
        registry.files("shooter.stock", stock_files()).describe(include_str!("glossary.txt"));
        registry
    }

    /// Compiles the stock content: a team deathmatch with three guns and one map.
    pub fn stock_content(&self) -> Result<Arc<Content>, ContentError> {
        self.stock_builder().build()
    }

    /// A builder that holds the rules and the stock content, to add a game's own files to.
    pub fn stock_builder(&self) -> ContentBuilder {
        let mut builder = Content::builder();
        builder.register(&self.registry()).include("shooter:stock");
        builder
    }

    /// Compiles a file or folder that replaces the stock content.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Arc<Content>, ContentError> {
        Content::builder().register(&self.registry()).load(path).build()
    }
}

/// The names and texts of the stock content's files, for a game to start its own from.
pub fn stock_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    macro_rules! embedded {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../content/", $name)))),*] };
    }
    embedded!("kit.toml", "health.toml", "hero.toml", "weapons.toml", "match.toml", "yard.toml")
        .into_iter()
}

/// Server options that suit the kit: 20 frames a second within 120 kbit/s, effects to their owners
/// only, no enemy that a player can neither see nor hear, and the history that hits are checked against.
pub fn server_options() -> ServerOptions {
    ServerOptions::new()
        .with_send_rate(20)
        .with_mode(ReplicationMode::Mixed)
        .with_rewind::<movement::Pose>()
        .with_budget(120)
        .with_full_rate_range(12.0)
        .with_always_relevant::<pawns::Player>()
        .with_last_seen::<items::Pad>()
        .with_perception(crate::perception::is_perceived)
}

impl std::fmt::Debug for Shooter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shooter").finish_non_exhaustive()
    }
}
