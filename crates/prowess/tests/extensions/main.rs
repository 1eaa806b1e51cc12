//! What a kit builds on: its own tables, experiences, projectiles and attachments.

#[path = "../support/mod.rs"]
mod support;

mod attachments;
mod experiences;
mod projectiles;
mod tables;
