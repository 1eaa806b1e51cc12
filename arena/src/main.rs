//! A third-person shooter that shows the Prowess shooter kit.
//!
//! No game rule lives here. The arena gives the kit input, and draws and plays what comes back.

mod args;
mod art;
mod audio;
mod camera;
mod character;
mod controls;
mod effects;
mod hud;
mod journal;
mod scene;
mod session;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use clap::Parser;
use prowess_shooter::movement::{Motion, Pose};

/// The parts of `Update`, in order. The simulation has run by then.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// New actors get their meshes.
    Dress,
    /// Pawns are turned, and the dead fall.
    Place,
    /// Limbs, and whatever follows a body.
    Pose,
    Camera,
    Hud,
}

/// How much of the way to its goal a value moves in `seconds`, whatever the frame rate.
fn approach(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

fn main() -> AppExit {
    let args = args::Args::parse();
    let session = match session::Session::open(&args) {
        Ok(session) => session,
        Err(error) => {
            eprintln!("error: {error}");
            return AppExit::from_code(error.exit_status());
        }
    };
    // Bevy would panic.
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        eprintln!("error: the arena needs an X display, and DISPLAY is not set");
        return AppExit::error();
    }
    let window =
        Window { title: "Prowess arena".into(), resolution: args.size.into(), ..default() };
    let stages = (Stage::Dress, Stage::Place, Stage::Pose, Stage::Camera, Stage::Hud);

    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((
            ProwessPlugin::new(),
            ServerPlugin::new(),
            ClientPlugin::new(),
            OverlayPlugin::new(),
            // Only a pawn that this machine simulates has the exact `Motion`.
            TransformBridge::new_3d()
                .following(|motion: &Motion| motion.position)
                .following(|pose: &Pose| pose.position()),
        ))
        .insert_resource(args.quality)
        .insert_resource(controls::Sensitivity(args.sensitivity))
        .insert_resource(GlobalVolume::new(bevy::audio::Volume::Linear(args.volume)))
        .configure_sets(Update, stages.chain());
    session.install(&mut app);
    app.add_plugins((
        art::plugin,
        audio::plugin,
        scene::plugin,
        character::plugin,
        effects::plugin,
    ))
    .add_plugins((controls::plugin, camera::plugin, hud::plugin));
    if args.log {
        app.add_plugins(journal::plugin);
    }
    app.run()
}
