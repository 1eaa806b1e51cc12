//! What decides a match. Commands start one from it, and a recording keeps it.

mod bot_match;
mod server;

pub(crate) use bot_match::{MatchSetup, bot_name};
pub(crate) use server::{MAX_BOTS, ServerSetup};
