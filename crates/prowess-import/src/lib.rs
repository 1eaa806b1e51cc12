//! Turns TOML, spreadsheets and Unreal's files into the source tree of content.
//!
//! This crate is a part of `prowess`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

pub mod atomic_file;
mod decode;
mod document;
mod embedded;
mod files;
mod import;
pub mod sheets;
mod table;
mod toml_file;
mod unreal;
mod walk;

pub use embedded::{embedded_files, is_embedded_name};
pub use files::{DiskFiles, Files, MemoryFiles};
pub use import::{Imported, to_toml};
pub use walk::{Destination, Include, Loaded, ScenarioTable, Walk};
