//! GGRS owns rollback. Its sync test runs every tick several times and compares checksums, and
//! each cue still plays once.
//!
//! `cargo run -p bevy_prowess --example ggrs`

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{
    ConfirmedFrameCount, GgrsResourceSnapshots, LoadWorld, LoadWorldSystems, LocalInputs,
    LocalPlayers, RollbackFrameCount, SaveWorld, SaveWorldSystems,
};
use bevy_prowess::prelude::*;
use prowess::Snapshot;

/// A player's input is whether they cast in this frame.
type Config = GgrsConfig<bool>;
type Snapshots = GgrsResourceSnapshots<Simulation, Snapshot>;

/// Each player's entity.
#[derive(Resource)]
struct Mages([Entity; 2]);

/// It is outside the rollback, as a sound would be.
#[derive(Resource, Default)]
pub struct Impacts(pub u32);

fn main() -> Result<AppExit> {
    Ok(app()?.add_plugins(bevy::log::LogPlugin::default()).run())
}

/// Two mages trade one fireball each. It exits with an error if two runs of a tick differ.
pub fn app() -> Result<App> {
    let content = prowess::Content::from_toml(include_str!("../assets/fireball.toml"))?;
    let session = SessionBuilder::<Config>::new().with_num_players(2)?.with_check_distance(5);

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((ProwessPlugin::new().in_schedule(GgrsSchedule), rollback))
        .insert_resource(Simulation::rollback(prowess::World::new(content)))
        .insert_resource(Session::SyncTest(session.start_synctest_session()?))
        .init_resource::<Impacts>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, cast.in_set(ProwessSystems::First))
        .add_systems(Update, exit_after_four_seconds)
        .add_cue_handler("Cue.Fire.Impact", |_: CueCall, mut impacts: ResMut<Impacts>| {
            impacts.0 += 1;
            info!("impact {}", impacts.0);
        })
        .add_observer(|_: On<SyncTestMismatch>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::error());
        });

    let mage = Actor::new().with_attributes("Vitals").with_ability("Fireball");
    let mages = [mage.clone(), mage].map(|mage| app.world_mut().spawn(mage).id());
    app.insert_resource(Mages(mages));
    Ok(app)
}

/// All that a game needs to copy. The simulation's ticks are the session's frames.
fn rollback(app: &mut App) {
    let save =
        |game: Res<Simulation>, frame: Res<RollbackFrameCount>, mut all: ResMut<Snapshots>| {
            all.push(frame.0, Some(game.world().snapshot()));
        };
    let confirm = |mut game: ResMut<Simulation>, frame: Res<ConfirmedFrameCount>| {
        game.confirm_through(frame.0.try_into().unwrap_or(0));
    };
    let saving = (Snapshots::sync_depth, Snapshots::discard_old_snapshots, save, confirm);
    app.init_resource::<Snapshots>()
        .checksum_resource::<Simulation>(|game| game.world().checksum())
        .add_systems(SaveWorld, saving.chain().in_set(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, load.in_set(LoadWorldSystems::Data));
}

fn load(
    mut game: ResMut<Simulation>,
    frame: Res<RollbackFrameCount>,
    mut all: ResMut<Snapshots>,
) -> Result {
    Ok(game.restore(all.rollback(frame.0).get().as_ref().ok_or("the frame was not saved")?)?)
}

/// A game would read its devices here.
fn read_inputs(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    let inputs = players.0.iter().map(|&player| (player, frame.0 == 10 + 20 * player as i32));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn cast(inputs: Res<PlayerInputs<Config>>, mages: Res<Mages>, mut actors: Actors) -> Result {
    for (player, _) in inputs.iter().enumerate().filter(|(_, (casts, _))| *casts) {
        actors.request(mages.0[player], "Fireball", mages.0[1 - player])?;
    }
    Ok(())
}

fn exit_after_four_seconds(game: Res<Simulation>, mut exit: MessageWriter<AppExit>) {
    if game.world().now().seconds() >= 4.0 {
        exit.write(AppExit::Success);
    }
}
