//! A gamepad, which `.ci/arena` has no way to play with, from the events that its driver sends.

use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::input::gamepad::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::WindowFocused;
use bevy_prowess::prelude::*;
use clap::Parser;
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::pawn_of;

use crate::args::Args;
use crate::session::{Game, Me, Session};

struct Rig {
    app: App,
    gamepad: Entity,
}

impl Rig {
    /// With the controls on the screen, as at the start.
    fn new(line: &str) -> Self {
        let args =
            Args::parse_from(["arena", "--bots", "0"].into_iter().chain(line.split_whitespace()));
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            InputPlugin,
            ProwessPlugin::new(),
            ServerPlugin::new(),
            ClientPlugin::new(),
        ))
        .add_plugins(super::plugin)
        .add_message::<WindowFocused>()
        .init_resource::<UiScale>()
        .insert_resource(super::Sensitivity(1.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        Session::open(&args).unwrap().install(&mut app);
        app.world_mut().spawn(Window::default());
        let gamepad = app.world_mut().spawn_empty().id();
        let connection =
            GamepadConnection::Connected { name: "Pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(gamepad, connection));
        let mut rig = Self { app, gamepad };
        rig.wait(1.0);
        rig
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 50.0) as u32).for_each(|_| self.app.update());
    }

    fn tap(&mut self, button: GamepadButton) {
        for value in [1.0, 0.0] {
            let event = RawGamepadButtonChangedEvent::new(self.gamepad, button, value);
            self.app.world_mut().write_message(RawGamepadEvent::Button(event));
            self.wait(0.2);
        }
    }

    fn push(&mut self, axis: GamepadAxis, seconds: f32) {
        for (value, seconds) in [(1.0, seconds), (0.0, 0.5)] {
            let event = RawGamepadAxisChangedEvent::new(self.gamepad, axis, value);
            self.app.world_mut().write_message(RawGamepadEvent::Axis(event));
            self.wait(seconds);
        }
    }

    fn read<T>(&mut self, read: impl Fn(Me<'_>) -> Option<T>) -> T {
        let mut game = bevy::ecs::system::SystemState::<Game>::new(self.app.world_mut());
        read(game.get(self.app.world()).unwrap().me().unwrap()).unwrap()
    }

    fn pose(&mut self) -> Pose {
        self.read(|me| pawn_of(me.player)?.get().copied())
    }

    fn loaded(&mut self) -> u32 {
        self.read(|me| Some(me.item_in_hand()?.stat(me.kit.loaded)))
    }
}

#[test]
fn a_gamepad_walks_turns_fires_and_reloads_with_or_without_a_network() {
    for line in ["", "--net rtt=150,loss=3"] {
        let mut rig = Rig::new(line);
        rig.tap(GamepadButton::Start);
        // A new pawn cannot move at first.
        rig.wait(3.0);
        let start = rig.pose();

        rig.push(GamepadAxis::LeftStickY, 0.4);
        let walked = rig.pose().position() - start.position();
        assert!(walked.dot(start.yaw().forward()) > 1.0, "{line}: {walked}");

        rig.push(GamepadAxis::RightStickX, 0.2);
        let to_the_right = -start.yaw().to(rig.pose().yaw()).radians();
        assert!((to_the_right - 0.2 * super::STICK_TURN.x).abs() < 0.01, "{line}: {to_the_right}");

        rig.tap(GamepadButton::RightTrigger2);
        assert_eq!(rig.loaded(), 11, "{line}");
        rig.tap(GamepadButton::West);
        rig.wait(2.0);
        assert_eq!(rig.loaded(), 12, "{line}");
    }
}

#[test]
fn the_controls_screen_keeps_input_from_the_game_and_pauses_it_only_offline() {
    for (line, is_paused) in [("", true), ("--net rtt=50", false)] {
        let mut rig = Rig::new(line);
        let tick = |rig: &mut Rig| rig.read(|me| Some(me.player.world().tick()));
        let before = tick(&mut rig);
        rig.tap(GamepadButton::RightTrigger2);
        assert_eq!(tick(&mut rig) == before, is_paused, "{line}");
        rig.tap(GamepadButton::Start);
        assert_eq!(rig.loaded(), 12, "{line}");
    }
}
