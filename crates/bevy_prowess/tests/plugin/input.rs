use std::time::Duration;

use bevy::input::ButtonState::{self, Pressed, Released};
use bevy::input::gamepad::{RawGamepadButtonChangedEvent, RawGamepadEvent};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;

use crate::rig::*;

const FIRE: KeyCode = KeyCode::Space;
const SHIELD: KeyCode = KeyCode::KeyQ;

pub fn controls() -> InputMap {
    InputMap::new()
        .with(FIRE, "Input.Fire")
        .with(GamepadButton::South, "Input.Fire")
        .with(SHIELD, "Input.Shield")
        .with(MouseButton::Right, "Input.Shield")
}

fn key(app: &mut App, key_code: KeyCode, state: ButtonState) {
    let (logical_key, window) = (Key::Space, Entity::PLACEHOLDER);
    let message = KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
    app.world_mut().write_message(message);
}

pub fn tap_fire(app: &mut App) {
    key(app, FIRE, Pressed);
    key(app, FIRE, Released);
}

fn player() -> (App, Entity) {
    let mut app = app();
    let player = app.add((hero(), controls()));
    app.frame(1);
    (app, player)
}

#[test]
fn one_press_is_one_shot_in_a_frame_of_any_length() {
    for ticks in [0, 1, 3] {
        let (mut app, player) = player();
        key(&mut app, FIRE, Pressed);
        app.frame(ticks);
        key(&mut app, FIRE, Released);
        (0..3).for_each(|_| app.frame(ticks));
        app.run_ticks(5);
        assert_eq!(app.value(player, "Ammo"), Some(99.0), "{ticks} ticks");
    }
}

#[test]
fn a_button_whose_state_is_given_every_frame_is_pressed_when_it_goes_down() {
    let mut app = app();
    let player = app.add(hero());
    for is_down in [false, true, true, true, false, false, true, false] {
        let mut simulation = app.world_mut().resource_mut::<Simulation>();
        simulation.set_held(player, "Input.Fire", is_down).unwrap();
        assert!(simulation.set_held(player, "Input.Misspelt", is_down).is_err());
        app.frame(5);
    }
    assert_eq!(app.value(player, "Ammo"), Some(98.0));
}

#[test]
fn taps_within_one_frame_all_count() {
    for ticks in [0, 1, 3] {
        let (mut app, player) = player();
        for _ in 0..2 {
            (0..3).for_each(|_| tap_fire(&mut app));
            app.frame(ticks);
        }
        app.run_ticks(5);
        assert_eq!(app.value(player, "Ammo"), Some(94.0), "{ticks} ticks");
    }
}

#[test]
fn no_press_is_lost_or_doubled_at_any_frame_rate_offline_or_on_a_client() {
    for frames_per_second in [5, 30, 64, 240] {
        for (mut app, player) in [player(), crate::net::loopback()] {
            app.world_mut().entity_mut(player).insert(controls());
            let shots = app.hear(|it: &AbilityActivated| it.entity);
            let frame = Duration::from_secs(1) / frames_per_second;
            app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
            // Twelve presses, each held for 7 ms, at gaps from 10 to 90 ms.
            let mut now = Duration::ZERO;
            let mut next_frame = frame;
            for press in 0..12 {
                for (gap_ms, state) in [(10 + press * 37 % 81, Pressed), (7, Released)] {
                    now += Duration::from_millis(gap_ms);
                    while next_frame < now {
                        app.update();
                        next_frame += frame;
                    }
                    key(&mut app, FIRE, state);
                }
            }
            app.run_ticks(64);
            let counts = (shots.take().len(), app.value(player, "Ammo"));
            assert_eq!(counts, (12, Some(88.0)), "{frames_per_second} frames a second");
        }
    }
}

#[test]
fn a_tag_is_held_while_any_of_its_buttons_is() {
    let (mut app, player) = player();
    let click = |app: &mut App, state| {
        let (button, window) = (MouseButton::Right, Entity::PLACEHOLDER);
        app.world_mut().write_message(MouseButtonInput { button, state, window });
        app.frame(1);
    };
    key(&mut app, SHIELD, Pressed);
    click(&mut app, Pressed);
    click(&mut app, Released);
    assert!(app.has_tag(player, "State.Shielded"));
    key(&mut app, SHIELD, Released);
    app.frame(1);
    assert!(!app.has_tag(player, "State.Shielded"));
}

#[test]
fn a_button_is_let_go_when_the_map_or_the_focus_goes() {
    let ways: [fn(&mut World, Entity); 4] = [
        |ecs, player| ecs.get_mut::<InputMap>(player).unwrap().set_enabled(false),
        |ecs, player| _ = ecs.entity_mut(player).remove::<InputMap>(),
        |ecs, player| _ = ecs.entity_mut(player).insert(InputMap::new()),
        |ecs, _| ecs.resource_mut::<ButtonInput<KeyCode>>().release_all(),
    ];
    for let_go in ways {
        let (mut app, player) = player();
        key(&mut app, SHIELD, Pressed);
        app.run_ticks(2);
        assert!(app.has_tag(player, "State.Shielded"));
        let_go(app.world_mut(), player);
        app.frame(1);
        assert!(!app.has_tag(player, "State.Shielded"));
    }
}

#[test]
fn a_button_that_was_down_in_a_save_is_held_after_loading_only_if_it_is_still_down() {
    // With no tick before the save, the press is still queued in it.
    for (ticks, state) in [(2, Pressed), (2, Released), (0, Released)] {
        let (mut app, player) = player();
        key(&mut app, SHIELD, Pressed);
        app.frame(ticks);
        let (id, mut loaded) = (app.simulation().id(player).unwrap(), world());
        loaded.load(&app.simulation().world().save().unwrap()).unwrap();
        key(&mut app, SHIELD, state);
        app.insert_resource(Simulation::offline(loaded));
        app.frame(0);

        let player = app.simulation().entity(id).unwrap();
        app.world_mut().entity_mut(player).insert(controls());
        app.run_ticks(3);
        assert_eq!(app.has_tag(player, "State.Shielded"), state == Pressed);
    }
}

#[test]
fn each_player_can_have_a_gamepad_of_their_own() {
    let mut app = app();
    let pads = [(); 2].map(|()| app.add(Gamepad::default()));
    let players = pads.map(|pad| app.add((hero(), controls().with_gamepad(pad))));
    let press = RawGamepadButtonChangedEvent::new(pads[1], GamepadButton::South, 1.0);
    app.world_mut().write_message(RawGamepadEvent::Button(press));
    app.run_ticks(3);
    assert_eq!(players.map(|player| app.value(player, "Ammo")), [Some(100.0), Some(99.0)]);
}

/// Some drivers show one gamepad as two.
#[test]
fn a_button_that_two_gamepads_hold_is_one_press() {
    for has_frames_between in [true, false] {
        let (mut app, player) = player();
        let [first, second] = [(); 2].map(|()| app.add(Gamepad::default()));
        // A shared press, and then one of the second's alone.
        let shared = [(first, 1.0), (second, 1.0), (first, 0.0), (second, 0.0)];
        for (pad, value) in shared.into_iter().chain([(second, 1.0)]) {
            let change = RawGamepadButtonChangedEvent::new(pad, GamepadButton::South, value);
            app.world_mut().write_message(RawGamepadEvent::Button(change));
            app.run_ticks(has_frames_between.into());
        }
        app.run_ticks(2);
        assert_eq!(app.value(player, "Ammo"), Some(98.0), "{has_frames_between}");
    }
}

#[test]
fn buttons_come_after_the_games_own_input_of_the_same_frame() {
    let (mut app, player) = player();
    let greet = move |mut actors: Actors| actors.request(player, "Greet", player).unwrap();
    app.add_systems(RunFixedMainLoop, greet.in_set(FrameSystems::Input));
    let started = app.hear(|it: &AbilityActivated| it.ability);
    tap_fire(&mut app);
    app.frame(1);
    let content = app.simulation().content();
    assert_eq!(started.take(), ["Greet", "Fire"].map(|name| content.find(name).unwrap()));
}

#[test]
fn any_source_can_press_from_a_system() {
    let mut app = app();
    let player = app.add(hero());
    app.act(|actors| actors.press(player, "Input.Shield")).unwrap();
    app.frame(0);
    assert!(!app.has_tag(player, "State.Shielded"));
    app.frame(1);
    assert!(app.has_tag(player, "State.Shielded"));
}

#[test]
fn steady_input_does_not_pile_up_between_ticks() {
    let mut registry = prowess::Registry::new();
    registry.input::<u32>("test.throttle");
    let content = prowess::Content::builder().register(&registry).build().unwrap();
    let mut app = app_with(ProwessPlugin::new().with_content(content));
    let driver = app.add(Actor::new());
    app.act(|actors| {
        (0..=5000_u32).for_each(|throttle| actors.set_input(driver, &throttle).unwrap());
        actors.set_aim(driver, Vec3::X).unwrap();
        assert!(actors.set_aim(driver, Vec3::NAN).is_err());
    });
    app.frame(1);
    let driver = app.simulation().actor(driver).unwrap();
    assert_eq!((driver.get(), driver.aim()), (Some(&5000_u32), Vec3::X));
}
