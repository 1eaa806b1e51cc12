//! Godot starts an extension's editor plugin by itself, so that a user has nothing to enable.

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ProwessEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwessEditorPlugin {
    fn ready(&mut self) {
        let script = try_load::<GDScript>("res://addons/prowess/editor/plugin.gd");
        if let Ok(Ok(plugin)) = script.map(|mut it| it.instantiate(&[]).try_to::<Gd<Node>>()) {
            self.base_mut().add_child(&plugin);
        }
    }
}
