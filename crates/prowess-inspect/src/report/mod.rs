//! The data of the charts: what each actor held over time, and what happened to it.

mod collector;
mod groups;
mod lane;
mod log;

pub use collector::ReportCollector;
pub(crate) use lane::{Lane, Mark};
pub(crate) use log::{Log, seconds};
