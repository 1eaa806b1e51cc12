//! Input, which waits for the next tick and takes the same calls on every machine.

use godot::prelude::*;
use prowess::Input;

use super::ProwessSimulation;
use crate::error::Result;
use crate::game::{Game, Keys};
use crate::value::{Value, Values, from_dictionary};

#[godot_api(secondary)]
impl ProwessSimulation {
    /// See `ProwessActor.press` and `release`.
    #[func]
    fn set_pressed(&self, id: i64, input: StringName, is_pressed: bool) {
        let change = if is_pressed { Input::Press } else { Input::Release };
        self.submit(id, |game| game.find(&input).map(change))
    }

    /// See `ProwessActor.request`.
    #[func]
    fn request(&self, id: i64, ability: StringName, target: Variant) {
        self.submit(id, |game| Ok(Input::Activate(game.find(&ability)?, game.target(&target)?)))
    }

    /// See `ProwessActor.choose`.
    #[func]
    fn choose(&self, id: i64, target: Variant) {
        self.submit(id, |game| game.target(&target).map(Input::Choose))
    }

    /// See `ProwessActor.confirm` and `cancel`.
    #[func]
    fn answer(&self, id: i64, is_confirmed: bool) {
        self.submit(id, |_| Ok(if is_confirmed { Input::Confirm } else { Input::Cancel }))
    }

    /// See `ProwessActor.set_aim`.
    #[func]
    fn set_aim(&self, id: i64, direction: Variant) {
        self.with(|game| {
            let (id, aim) = (game.actor(id)?.id(), game.units.unscaled().to_metres(&direction)?);
            if aim == prowess::Vec3::ZERO { Ok(()) } else { game.queue(id, Input::Aim(aim)) }
        })
    }

    /// Replaces all the values of `ProwessActor.set_input`.
    #[func]
    fn set_inputs(&self, id: i64, values: VarDictionary) -> bool {
        self.with(|game| {
            let (id, values) = (game.actor(id)?.id(), from_dictionary(&values)?);
            game.queue(id, Input::host(game.mode.world().view(), Keys::get().input, &values)?)?;
            Ok(true)
        })
    }

    /// The value of an input on this tick, or `null`.
    #[func]
    fn get_input(&self, id: i64, name: StringName) -> Variant {
        self.read(id, |actor, _| {
            let values = actor.host_input::<Values>(Keys::get().input).unwrap_or_default();
            Ok(values.get(&name.to_string()).map(Value::variant).unwrap_or_default())
        })
    }

    fn submit(&self, id: i64, input: impl FnOnce(&Game) -> Result<Input>) {
        self.with(|game| game.queue(game.actor(id)?.id(), input(game)?))
    }
}
