//! Reactions: what lasting effects do to the hits that their holder takes or deals.

mod def;
mod handlers;
mod intercept;
pub(super) mod pool;
mod view;

pub use def::OnHit;
pub(crate) use def::ReactionDef;
pub(crate) use handlers::SplitHit;
pub(crate) use intercept::{QueuedReaction, answer, intercept};
pub use view::{HeldReaction, ReactionKind};
