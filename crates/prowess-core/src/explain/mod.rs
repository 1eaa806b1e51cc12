//! Answers to "why?" and "what if?", none of which changes the world.
//!
//! | Question | Ask |
//! |---|---|
//! | Why does an attribute have this value? | [`ActorRef::explain_attribute`](crate::ActorRef::explain_attribute) |
//! | Who granted this tag? | [`ActorRef::explain_tag`](crate::ActorRef::explain_tag) |
//! | Why can this ability not start? | [`ActorRef::obstacles`](crate::ActorRef::obstacles) |
//! | What would it cost? | [`AbilityRef::price`](crate::AbilityRef::price) |
//! | What would this effect or ability do? | [`ActorRef::preview`](crate::ActorRef::preview), [`ActorRef::preview_ability`](crate::ActorRef::preview_ability) |
//!
//! They allocate, so they are for tools and interfaces rather than for rules that run every tick.

mod ability;
mod adjustment;
mod attribute;
mod preview;
mod tag;

pub use ability::{Attempt, Hindrance, Obstacle, Price};
pub use attribute::{Breakdown, ChannelResult, Contribution, Standing};
pub use preview::{Difference, Preview};
pub use tag::{Granter, TagGrant};

pub use crate::attributes::{HitRecord, Interception};
pub use crate::effects::{HeldReaction, ReactionKind};
pub use adjustment::Adjuster;
