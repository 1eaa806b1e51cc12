//! The kit over a simulated network.

mod cheating;
mod duel;
mod lag;
mod prediction;
