//! Keys and buttons as input tags.

use std::borrow::Cow;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemParam;
use bevy::ecs::world::DeferredWorld;
use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::*;
use prowess::{ActorId, Input};

use crate::Simulation;

/// A key or button. Each kind converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Binding {
    /// On the keyboard.
    Key(KeyCode),
    /// On the mouse.
    Mouse(MouseButton),
    /// On a gamepad.
    Gamepad(GamepadButton),
}

impl From<KeyCode> for Binding {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Binding {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for Binding {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

/// Presses and releases input tags on its entity's actor as keys and buttons go down and up.
///
/// A tag is held while any of its buttons is. Every press reaches exactly one tick, whether its
/// frame has none or several. Removing or replacing the map releases what it holds, and a new map
/// releases those of its tags that the actor held without it, as in a save. For any other source of input, call
/// [`Actors::press`](crate::Actors::press).
#[derive(Component, Clone, Debug, Default)]
#[component(on_insert = forget_held, on_discard = release_held)]
#[must_use]
pub struct InputMap {
    actions: Vec<Action>,
    gamepad: Option<Entity>,
    is_disabled: bool,
    /// The tick when it first saw its actor.
    first_tick: Option<u64>,
    has_seen_tick: bool,
}

#[derive(Clone, Debug)]
struct Action {
    tag: Cow<'static, str>,
    /// Each with whether it is down.
    buttons: Vec<(Binding, bool)>,
    /// What the simulation was last told.
    is_held: bool,
}

impl InputMap {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a key or button to the input tag with this name.
    pub fn with(mut self, button: impl Into<Binding>, tag: impl Into<Cow<'static, str>>) -> Self {
        let (button, tag) = ((button.into(), false), tag.into());
        match self.actions.iter_mut().find(|action| action.tag == tag) {
            Some(action) => action.buttons.push(button),
            None => self.actions.push(Action { tag, buttons: vec![button], is_held: false }),
        }
        self
    }

    /// Listens to one gamepad instead of all.
    pub fn with_gamepad(self, gamepad: Entity) -> Self {
        Self { gamepad: Some(gamepad), ..self }
    }

    /// While it is off, as under a menu, every button counts as up.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_disabled = !is_enabled;
    }

    /// Each key or button, with its tag.
    pub fn bindings(&self) -> impl Iterator<Item = (Binding, &str)> {
        let actions = self.actions.iter();
        actions.flat_map(|action| action.buttons.iter().map(|&(button, _)| (button, &*action.tag)))
    }

    fn set_buttons(
        &mut self,
        simulation: &mut Simulation,
        actor: ActorId,
        state_of: impl Fn(Binding) -> Option<bool>,
    ) {
        for action in &mut self.actions {
            for (button, is_down) in &mut action.buttons {
                *is_down = state_of(*button).unwrap_or(*is_down);
            }
            let is_wanted = !self.is_disabled && action.buttons.iter().any(|&(_, is_down)| is_down);
            action.set_held(simulation, actor, is_wanted);
        }
    }

    /// Releases the tags that the actor holds although their buttons are up.
    fn release_inherited(&self, simulation: &mut Simulation, actor: ActorId) {
        for action in self.actions.iter().filter(|action| !action.is_held) {
            let Ok(tag) = simulation.content().tag(&action.tag) else { continue };
            let is_held = simulation.world().actor(actor).is_ok_and(|actor| {
                actor.abilities().any(|it| it.input() == Some(tag) && actor.is_held(it.handle()))
            });
            if is_held {
                let _may_not_be_ours = simulation.submit_to(actor, Input::Release(tag));
            }
        }
    }
}

impl Action {
    /// What the simulation does not accept, as when a client has yet to get control, is tried again.
    fn set_held(&mut self, simulation: &mut Simulation, actor: ActorId, is_held: bool) {
        if self.is_held == is_held {
            return;
        }
        let make = if is_held { Input::Press } else { Input::Release };
        match simulation.content().tag(&self.tag) {
            Ok(tag) if simulation.submit_to(actor, make(tag)).is_err() => return,
            Err(error) if is_held => warn!("a button does nothing: {error}"),
            _ => {}
        }
        self.is_held = is_held;
    }
}

fn forget_held(mut ecs: DeferredWorld, context: HookContext) {
    let Some(mut map) = ecs.get_mut::<InputMap>(context.entity) else { return };
    map.actions.iter_mut().for_each(|action| action.is_held = false);
    (map.first_tick, map.has_seen_tick) = (None, false);
}

fn release_held(mut ecs: DeferredWorld, context: HookContext) {
    if let Some(mut map) = ecs.get::<InputMap>(context.entity).cloned()
        && let Some(mut simulation) = ecs.get_resource_mut::<Simulation>()
        && let Some(actor) = simulation.id(context.entity)
    {
        map.set_buttons(&mut simulation, actor, |_| Some(false));
    }
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    key_changes: MessageReader<'w, 's, KeyboardInput>,
    mouse_changes: MessageReader<'w, 's, MouseButtonInput>,
    gamepad_changes: MessageReader<'w, 's, GamepadButtonStateChangedEvent>,
    keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    mouse: Option<Res<'w, ButtonInput<MouseButton>>>,
    gamepads: Query<'w, 's, (Entity, &'static Gamepad)>,
}

pub(crate) struct Change {
    button: Binding,
    is_down: bool,
    gamepad: Option<Entity>,
}

impl Devices<'_, '_> {
    /// `ButtonInput` would merge two taps in one slow frame, so these come from the messages.
    fn changes(&mut self) -> impl Iterator<Item = Change> {
        let change = |button, state: bevy::input::ButtonState, gamepad| Change {
            button,
            is_down: state.is_pressed(),
            gamepad,
        };
        let keys = self.key_changes.read().filter(|key| !key.repeat);
        let keys = keys.map(move |key| change(key.key_code.into(), key.state, None));
        let clicks =
            self.mouse_changes.read().map(move |it| change(it.button.into(), it.state, None));
        let pads = self.gamepad_changes.read();
        keys.chain(clicks)
            .chain(pads.map(move |it| change(it.button.into(), it.state, Some(it.entity))))
    }

    /// At the time of `change`. The gamepads show their state after all that comes `later`.
    fn is_held_on_another_gamepad(&self, change: &Change, later: &[Change]) -> bool {
        let Binding::Gamepad(button) = change.button else { return false };
        let mut others = self.gamepads.iter().filter(|&(other, _)| Some(other) != change.gamepad);
        others.any(|(other, pad)| {
            let is_same = |it: &&Change| it.button == change.button && it.gamepad == Some(other);
            later.iter().find(is_same).map_or(pad.pressed(button), |next| !next.is_down)
        })
    }

    fn is_down(&self, button: Binding, gamepad: Option<Entity>) -> Option<bool> {
        match button {
            Binding::Key(key) => self.keys.as_ref().map(|keys| keys.pressed(key)),
            Binding::Mouse(button) => self.mouse.as_ref().map(|mouse| mouse.pressed(button)),
            Binding::Gamepad(button) => Some(self.gamepads.iter().any(|(entity, pad)| {
                gamepad.is_none_or(|wanted| wanted == entity) && pad.pressed(button)
            })),
        }
    }
}

/// An app with no `InputPlugin`, such as a server, has none of these messages.
pub(crate) fn set_up(app: &mut App) {
    app.add_message::<KeyboardInput>()
        .add_message::<MouseButtonInput>()
        .add_message::<GamepadButtonStateChangedEvent>();
}

pub(crate) fn submit_buttons(
    mut devices: Devices,
    mut maps: Query<(Entity, &mut InputMap)>,
    simulation: Option<ResMut<Simulation>>,
    mut changes: Local<Vec<Change>>,
) {
    changes.clear();
    changes.extend(devices.changes());
    let Some(mut simulation) = simulation else { return };
    for (entity, mut map) in &mut maps {
        let Some(actor) = simulation.id(entity) else { continue };
        let (gamepad, map) = (map.gamepad, map.bypass_change_detection());
        let is_from_own_device =
            |change: &&Change| change.gamepad.zip(gamepad).is_none_or(|(a, b)| a == b);
        for (at, change) in
            changes.iter().enumerate().filter(|(_, change)| is_from_own_device(change))
        {
            if gamepad.is_none() && devices.is_held_on_another_gamepad(change, &changes[at..]) {
                continue;
            }
            let state_of = |button| (button == change.button).then_some(change.is_down);
            map.set_buttons(&mut simulation, actor, state_of);
        }
        // No message reports an unplugged gamepad, or of a key that was down before the map came.
        map.set_buttons(&mut simulation, actor, |button| devices.is_down(button, gamepad));
        // A save may hold a press that is still queued, and shows only after a tick.
        if !map.has_seen_tick {
            let tick = simulation.world().tick();
            map.has_seen_tick = *map.first_tick.get_or_insert(tick) != tick;
            map.release_inherited(&mut simulation, actor);
        }
    }
}
