//! A mage throws a fireball at a troll, which burns for two seconds.
//!
//! `cargo run -p bevy_prowess --example fireball`

use bevy::prelude::*;
use bevy_prowess::prelude::*;

fn main() -> AppExit {
    app().add_plugins(bevy::log::LogPlugin::default()).run()
}

/// The game, without a window.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()))
        .add_plugins(ProwessPlugin::new().with_asset("fireball.toml"))
        .add_observer(start)
        .add_cue_loop("Cue.Fire.Burning", light_flames)
        .add_cue_handler("Cue.Fire.Burning", exit_when_out)
        .add_systems(Update, show_vitals);
    app
}

/// The content has loaded.
fn start(_: On<SimulationStarted>, mut commands: Commands) {
    let creature = Actor::new().with_attributes("Vitals");
    let mage = commands.spawn((Name::new("Mage"), creature.clone().with_ability("Fireball"))).id();
    let troll = commands.spawn((Name::new("Troll"), creature)).id();
    commands.run_system_cached_with(cast, (mage, troll));
}

fn cast(In((mage, troll)): In<(Entity, Entity)>, mut actors: Actors) -> Result {
    actors.activate(mage, "Fireball", troll)?;
    Ok(())
}

/// The entity lasts as long as the cue. With a renderer, it would hold the particles.
fn light_flames(cue: CueCall, mut commands: Commands) -> Entity {
    let mut flames = commands.spawn(Name::new("Flames"));
    if let Some(victim) = cue.entity() {
        flames.insert(ChildOf(victim));
    }
    flames.id()
}

fn exit_when_out(cue: CueCall, mut exit: MessageWriter<AppExit>) {
    if cue.kind() == CueKind::Removed {
        exit.write(AppExit::Success);
    }
}

fn show_vitals(changed: Query<(&Name, &Attributes), Changed<Attributes>>) {
    for (name, attributes) in &changed {
        info!("{name}: {:?}", Vec::from_iter(attributes.iter()));
    }
}
