//! A language server for content, and the references and renaming that the command shares with it.
//!
//! Every answer comes from building the content with [`prowess_base::source::index`] recording, so
//! this crate knows the syntax of TOML but nothing of formulas or keys.
//!
//! This crate is a part of `prowess-cli`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

mod analysis;
mod cells;
mod completion;
mod encoding;
mod hover;
mod overlay;
mod project;
mod rename;
mod server;
mod source;
mod symbols;
mod syntax;
mod text;

pub use analysis::{Analysis, Place};
pub use project::Project;
pub use prowess_base::source::index::{Role, Symbol, SymbolId};
pub use rename::{Rename, RenameError, WriteError};
pub use server::{ServeError, serve, serve_stdio};
pub use symbols::LookupError;
