//! Compiled definitions, and the machinery that compiles them.

#[macro_use]
mod declare;

mod allow;
mod applications;
mod builder;
mod compile;
mod compiled;
mod inherit;
mod keys;
mod keyword;
mod kinds;
mod link;
#[cfg(feature = "load")]
mod lints;
mod params;
mod reader;
mod redirects;
mod references;
mod renamed;
mod review;
mod row;
mod scripts;
mod sections;
mod settings;
mod sources;
mod tables;
mod uses;
mod values;
mod vocabulary;

pub use builder::ContentBuilder;
pub use compiled::{Content, Named, UnknownName};
pub(crate) use declare::{Declared, Prerequisite};
pub use keys::Keys;
pub use keyword::Keyword;
pub(crate) use keyword::keywords;
pub(crate) use prowess_base::graph;
pub(crate) use prowess_base::source::Spanned;
pub(crate) use prowess_base::survey::{Leaf, Note, SAMPLE_NAME, Survey, words};
pub use reader::{FromContent, Reader};
pub use review::Review;
pub(crate) use scripts::Scripts;
pub(crate) use settings::Settings;
pub(crate) use tables::AnyDefinition;
pub use tables::{Def, Definition};
pub(crate) use uses::Uses;
pub(crate) use values::{one_or_many, pairs, writable};
pub(crate) use vocabulary::Vocabulary;
#[cfg(feature = "load")]
pub(crate) use {
    allow::Allowed, compile::compile, inherit::TAG_LISTS, sections::NAMED as SECTIONS,
    sections::OTHER_KEYS,
};
