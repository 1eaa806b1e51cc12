//! The live inspector, a web page that looks inside the running game.

use godot::prelude::*;
use prowess_inspect::{Inspector, InspectorOptions};

use super::ProwessSimulation;
use crate::game::id_of;

#[godot_api(secondary)]
impl ProwessSimulation {
    /// Stops any inspector. With `true` it starts a new one, and gives its URL.
    #[func]
    fn set_inspected(&self, is_inspected: bool) -> GString {
        self.with(|game| {
            game.mode.authority().into_iter().for_each(Inspector::detach);
            game.inspector = None;
            if !is_inspected {
                return Ok(GString::new());
            }
            let inspector = game.inspector.insert(Inspector::start(InspectorOptions::new())?);
            game.mode.authority().into_iter().for_each(|world| inspector.attach(world));
            Ok(inspector.url().into())
        })
    }

    /// Says what the inspector calls an actor.
    #[func]
    fn set_inspected_name(&self, id: i64, name: GString) {
        self.with(|game| {
            let id = id_of(id)?;
            game.inspector.iter().for_each(|it| it.name(id, name.to_string()));
            Ok(())
        })
    }

    /// Carries out the inspector's commands, and gives whether that holds the next tick back.
    #[func]
    fn is_held_by_inspector(&self) -> bool {
        self.with(|game| {
            let driven = game.inspector.as_ref().zip(game.mode.authority().ok());
            Ok(driven.is_some_and(|(inspector, world)| !inspector.begin_tick(world)))
        })
    }
}
