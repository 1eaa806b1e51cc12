//! Saved games that still open after a content patch, and reloading content under a running world.
//!
//! ```
//! use prowess::save::Save;
//! use prowess::{Content, World};
//!
//! let before = Content::from_toml("attribute_sets.Vitals.Life = 40")?;
//! let mut world = World::new(before.clone());
//! let mut hero = world.spawn();
//! hero.grant_attributes(before.find("Vitals")?)?;
//! let hero = hero.id();
//! let bytes = world.save()?.to_bytes();
//!
//! let after = Content::from_toml(
//!     "attribute_sets.Vitals = { Health = 100, Armor = 5 }
//!      redirects.attributes.Life = 'Health'",
//! )?;
//! let mut world = World::new(after.clone());
//! let migration = world.load(&Save::from_bytes(&bytes)?)?;
//! assert_eq!(migration.losses(), []);
//! assert_eq!(world.actor(hero)?.attribute(after.find("Health")?), Some(40.0));
//! assert_eq!(world.actor(hero)?.attribute(after.find("Armor")?), Some(5.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! See [`World::save`](crate::World::save) and the methods beside it.

mod compare;
#[cfg(feature = "load")]
mod disk;
mod error;
mod file;
pub(crate) mod format;
mod loader;
mod lookup;
mod migration;
mod saver;
mod tree;
mod undo;
mod values;

use serde::{Serialize, Serializer};

pub use compare::Difference;
pub use error::SaveError;
pub use file::Save;
pub(crate) use loader::{ActorIdRemap, Loader, Repair};
pub use migration::{Loss, Lost, Migration};
pub(crate) use saver::Saver;
pub(crate) use tree::{Shape, Tree};
pub(crate) use undo::{Outcome, ReloadHistory};

/// Marks a [`Time`](crate::Time) in registered state or step state as a moment and not a length,
/// so that [`World::load_actors`](crate::World::load_actors) moves it to the new world's clock.
///
/// Write `#[serde(serialize_with = "prowess::save::moment")]` on a `Time`, or on an option or a
/// list of them. It is for the world's time, and [`own_moment`] for an actor's.
pub fn moment<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    marked("prowess.moment", value, serializer)
}

/// Like [`moment`], for a moment in the [own time](crate::ActorRef::own_time) of the actor that
/// holds the state. A field may change from one to the other, and its saves still open rightly.
pub fn own_moment<T: Serialize, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    marked("prowess.own_moment", value, serializer)
}

fn marked<S: Serializer>(
    name: &'static str,
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        value.serialize(serializer)
    } else {
        serializer.serialize_newtype_struct(name, value)
    }
}
