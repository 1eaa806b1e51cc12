use crate::ActorId;

/// Why a save could not be made, written, read or loaded. The world and any older file are left
/// as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes do not start as a save does.
    #[error("this is not a Prowess save")]
    NotASave,
    /// The path to write to holds something other than a save.
    #[error("the file there is not a Prowess save, and is left as it is")]
    OtherFile,
    /// The bytes end early.
    #[error("the save is cut short")]
    Truncated,
    /// The bytes were changed, or describe a state that no world can be in.
    #[error("the save is damaged")]
    Damaged,
    /// It is larger than a save may be.
    #[error("the save is larger than {} GiB", super::file::MOST_BYTES >> 30)]
    TooLarge,
    /// A later version of Prowess wrote it.
    #[error(
        "the save is of version {version}, and this build reads up to {}",
        super::Save::VERSION
    )]
    #[non_exhaustive]
    Newer {
        /// The version of its format.
        version: u32,
    },
    /// It holds chosen actors, which only [`World::load_actors`](crate::World::load_actors) takes.
    #[error("the save holds chosen actors, not a whole world")]
    NotAWorld,
    /// One of the chosen actors does not exist.
    #[error("there is no actor {0}")]
    NoSuchActor(ActorId),
    /// A game's own value cannot be serialised, or is nested too deeply to be read again.
    #[error("a `{type_name}` cannot be saved: {reason}")]
    #[non_exhaustive]
    Value {
        /// The Rust type.
        type_name: &'static str,
        /// What is wrong with it.
        reason: String,
    },
}
