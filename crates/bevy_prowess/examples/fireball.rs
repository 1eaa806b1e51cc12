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
        .add_systems(Startup, spawn)
        .add_systems(Update, show_vitals)
        .add_cue_handler("Cue.Fire.Burning", exit_when_out);
    app
}

fn spawn(mut commands: Commands) {
    let creature = Actor::new().with_attributes("Vitals");
    let troll = commands.spawn((Name::new("Troll"), creature.clone())).id();
    commands.spawn((Name::new("Mage"), creature.with_ability("Fireball"))).observe(
        move |mage: On<ActorSpawned>, mut actors: Actors| -> Result {
            Ok(actors.request(mage.entity, "Fireball", troll)?)
        },
    );
}

fn show_vitals(changed: Query<(&Name, &Attributes), Changed<Attributes>>) {
    for (name, attributes) in &changed {
        attributes.iter().for_each(|(attribute, value)| info!("{name} has {value} {attribute}"));
    }
}

fn exit_when_out(cue: CueCall, mut exit: MessageWriter<AppExit>) {
    if cue.kind() == CueKind::Removed {
        exit.write(AppExit::Success);
    }
}
