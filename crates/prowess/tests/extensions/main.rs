//! What a kit builds on: the public surface, tables, experiences and attachments.

#[path = "../support/mod.rs"]
mod support;

mod attachments;
mod experiences;
mod faults;
mod projectiles;
mod surface;
mod tables;
mod unreadable;
