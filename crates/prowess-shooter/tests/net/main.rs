//! The kit over a simulated network.

mod cheating;
mod duel;
mod hiding;
mod lag;
mod popping;
mod prediction;
