//! Mouse, keyboard and gamepad. Buttons go through the plugin's `InputMap`, and the stick and the
//! aim go as the kit's `Controls`.

pub mod bindings;
mod focus;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy_prowess::prelude::*;
pub use focus::IsPlaying;
use prowess::{ActorId, Input};
use prowess_shooter::movement::{Angle, Controls, Pose};
use prowess_shooter::pawns::pawn_of;

use crate::Stage;
use crate::session::Game;

/// In radians for each count of the mouse, and for each second of a stick at its edge.
const MOUSE_TURN: f32 = 0.0018;
const STICK_TURN: Vec2 = vec2(3.4, 2.2);
const AIMED_TURN: f32 = 0.6;
const STEEPEST: f32 = 1.4;
const DEAD_ZONE: f32 = 0.15;
/// A touchpad scrolls a little on every frame.
const SCROLL_GAP_SECONDS: f32 = 0.15;

pub fn plugin(app: &mut App) {
    let frame =
        (focus::update, focus::pause, look.run_if(is_playing), steer, scroll.run_if(is_playing));
    app.init_resource::<IsPlaying>()
        .init_resource::<Device>()
        .init_resource::<Look>()
        .add_systems(RunFixedMainLoop, frame.chain().in_set(FrameSystems::Input))
        .add_systems(Update, (bind, face_as_spawned).in_set(Stage::Dress));
}

#[derive(Resource)]
pub struct Sensitivity(pub f32);

/// What was last pressed, whose labels the HUD shows.
#[derive(Resource, Clone, Copy, Default)]
pub enum Device {
    #[default]
    Keyboard,
    Gamepad,
}

/// Where the player looks. It changes with every frame, and the simulation hears of it every tick.
#[derive(Resource, Default)]
pub struct Look {
    yaw: f32,
    pitch: f32,
    /// The pawn whose first facing it has taken on.
    pawn: Option<ActorId>,
}

impl Look {
    pub fn controls(&self) -> Controls {
        Controls::new().with_aim(Angle::from_radians(self.yaw), Angle::from_radians(self.pitch))
    }
}

fn is_playing(is_playing: Res<IsPlaying>) -> bool {
    **is_playing
}

fn bind(
    mut commands: Commands,
    game: Game,
    is_playing: Res<IsPlaying>,
    mut maps: Query<&mut InputMap>,
) {
    let Some((me, entity)) = game.me().and_then(|me| Some((me, game.entity(me.player.id())?)))
    else {
        return;
    };
    match maps.get_mut(entity) {
        Ok(mut map) if is_playing.is_changed() => map.set_enabled(**is_playing),
        Ok(_) => {}
        Err(_) => {
            let mut map = bindings::input_map(me);
            map.set_enabled(**is_playing);
            commands.entity(entity).try_insert(map);
        }
    }
}

fn face_as_spawned(game: Game, mut look: ResMut<Look>) {
    let Some(pawn) = game.me().and_then(|me| pawn_of(me.player)) else { return };
    if let Some(pose) = pawn.get::<Pose>().filter(|_| look.pawn != Some(pawn.id())) {
        *look = Look { yaw: pose.yaw().radians(), pitch: 0.0, pawn: Some(pawn.id()) };
    }
}

/// Starts from nothing at the edge of the dead zone.
fn live(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn look(
    game: Game,
    mouse: Res<AccumulatedMouseMotion>,
    gamepads: Query<&Gamepad>,
    sensitivity: Res<Sensitivity>,
    time: Res<Time>,
    mut look: ResMut<Look>,
) {
    let Some(me) = game.me().filter(|me| me.is_alive()) else { return };
    let stick: Vec2 = gamepads.iter().map(|gamepad| live(gamepad.right_stick())).sum();
    // Squaring the stick leaves more of its travel for fine aim.
    let turn = mouse.delta * vec2(1.0, -1.0) * MOUSE_TURN
        + stick * stick.length() * STICK_TURN * time.delta_secs();
    let turn =
        turn * sensitivity.0 * if me.player.has_tag(me.kit.aiming) { AIMED_TURN } else { 1.0 };
    look.yaw = (look.yaw - turn.x) % TAU;
    look.pitch = (look.pitch + turn.y).clamp(-STEEPEST, STEEPEST);
}

fn steer(
    mut simulation: ParamSet<(Game, ResMut<Simulation>)>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    is_playing: Res<IsPlaying>,
    look: Res<Look>,
) {
    let game = simulation.p0();
    // Input for an earlier pawn would turn a new one away from where its spawn point faces.
    let me = game.me().filter(|me| me.is_alive() && me.player.avatar() == look.pawn);
    let player = me.map(|me| me.player.id());
    let Some(player) = player.and_then(|id| simulation.p1().entity(id)) else { return };
    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes));
    let board = vec2(
        held([KeyCode::KeyD, KeyCode::ArrowRight]) - held([KeyCode::KeyA, KeyCode::ArrowLeft]),
        held([KeyCode::KeyW, KeyCode::ArrowUp]) - held([KeyCode::KeyS, KeyCode::ArrowDown]),
    );
    let sticks: Vec2 = gamepads.iter().map(|gamepad| live(gamepad.left_stick())).sum();
    let stick = (board + sticks) * f32::from(**is_playing);
    if let Err(error) =
        simulation.p1().set_input(player, &look.controls().with_stick(stick.x, stick.y))
    {
        warn_once!("the controls were refused: {error}");
    }
}

fn scroll(
    mut simulation: ParamSet<(Game, ResMut<Simulation>)>,
    wheel: Res<AccumulatedMouseScroll>,
    time: Res<Time<Real>>,
    mut scrolled_at: Local<f32>,
) {
    if wheel.delta.y == 0.0 || time.elapsed_secs() < *scrolled_at + SCROLL_GAP_SECONDS {
        return;
    }
    *scrolled_at = time.elapsed_secs();
    let action = if wheel.delta.y < 0.0 { "next_slot" } else { "previous_slot" };
    let game = simulation.p0();
    let Some((player, tag)) = game.me().and_then(|me| Some((me.player.id(), me.input(action)?)))
    else {
        return;
    };
    let Some(player) = simulation.p1().entity(player) else { return };
    for input in [Input::Press(tag), Input::Release(tag)] {
        if let Err(error) = simulation.p1().submit(player, input) {
            warn_once!("the wheel was refused: {error}");
        }
    }
}
