//! The native half of the Godot addon: compiled content, and a simulation that takes names and ids.
//!
//! The nodes are GDScript, in `addons/prowess`. They drive the simulation by requests, and have it
//! emit its signals afterwards, so that a game's code never finds it in the middle of a change.
//! The comments on classes and methods are their help in the editor.

mod content;
mod editor;
mod error;
mod game;
mod rules;
mod simulation;
mod units;
mod value;

#[expect(unsafe_code, reason = "the entry point of an extension is an unsafe trait")]
mod entry {
    use godot::prelude::*;

    struct Prowess;

    #[gdextension]
    unsafe impl ExtensionLibrary for Prowess {}
}
