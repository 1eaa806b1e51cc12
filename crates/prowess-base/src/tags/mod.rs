//! Tags: hierarchical names, sets and counts of them, and conditions over them.

mod condition;
mod counts;
pub mod declare;
mod set;
mod table;

pub use condition::Condition;
pub use counts::{TagCounts, Tally};
pub use set::{HasTags, TagSet};
pub use table::{Tag, TagTable};
