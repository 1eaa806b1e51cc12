//! The core's explanations as text and JSON, for the inspector and for `prowess explain`.

#![allow(missing_docs, missing_debug_implementations, reason = "it is internal")]

pub mod ability;
pub mod attribute;
mod names;
pub mod preview;
pub mod tag;

pub use names::{Names, number};

/// The keys with which an effect changes a base.
const CHANGES: &[&str] = &["modifiers", "execution"];

/// One answer, as text and as JSON.
pub struct Answer {
    pub lines: Vec<String>,
    pub json: serde_json::Value,
}

pub type AnswerResult<T> = Result<T, Box<dyn std::error::Error>>;
