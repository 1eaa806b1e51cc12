//! Loading and compiling content, and what is said when it is wrong.

mod attribute_tables;
mod curve_tables;
mod diagnostics;
mod disk;
mod encodings;
mod extends;
mod helpers;
mod includes;
mod lints;
mod order;
mod redirects;
mod robustness;
mod root_causes;
mod sheets;
#[path = "../support/mod.rs"]
mod support;
mod table_layouts;
mod tag_files;
