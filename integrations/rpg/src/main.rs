//! A small co-op action RPG. Its rules are the content in `examples/coop`, and none is written here.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::udp::{UdpClient, UdpOptions, UdpServer};
use bevy_prowess::prowess_net::{Client, ClientOptions, Server, ServerOptions};
use clap::Parser;
use prowess::save::Save;

mod controls;
mod game;
mod hud;
#[cfg(test)]
mod tests;
mod view;

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/coop");

/// WASD walks and the mouse aims. F5 saves a checkpoint.
#[derive(Parser, Resource)]
struct Args {
    /// Let a second player join at this address. Anyone who can reach it may
    #[arg(long, value_name = "ADDR")]
    host: Option<SocketAddr>,
    /// Join the game at this address
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["host", "load"])]
    join: Option<SocketAddr>,
    /// The file that F5 writes
    #[arg(long, value_name = "FILE", default_value = "checkpoint.save")]
    checkpoint: PathBuf,
    /// Go on from the checkpoint
    #[arg(long)]
    load: bool,
}

fn main() -> Result<AppExit> {
    let (args, content) = (Args::parse(), prowess::Content::load(PACK)?);
    let window = Window { title: "Prowess RPG".into(), resolution: (960, 600).into(), ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((game::plugin, controls::plugin, view::plugin, hud::plugin))
        .add_systems(Update, save_checkpoint.run_if(is_authority));

    if let Some(address) = args.join {
        app.insert_resource(UdpConnection::new(UdpClient::connect_insecure(address)?))
            .insert_resource(Simulation::client(Client::new(content, ClientOptions::new())));
    } else {
        let mut world = prowess::World::new(content);
        if args.load {
            world
                .load(&Save::read(&args.checkpoint)?)?
                .losses()
                .iter()
                .for_each(|loss| warn!("{loss}"));
        } else {
            app.add_systems(Startup, game::populate);
        }
        if let Some(address) = args.host {
            let socket = UdpServer::bind(address, UdpOptions::insecure().with_max_clients(1))?;
            info!("hosting on {}", socket.address());
            app.insert_resource(UdpHost::new(socket));
        }
        // With nobody connected, a server is an offline game.
        app.insert_resource(Simulation::server(Server::new(world, ServerOptions::new())));
    }
    Ok(app.insert_resource(args).run())
}

fn save_checkpoint(keys: Res<ButtonInput<KeyCode>>, args: Res<Args>, simulation: Res<Simulation>) {
    if keys.just_pressed(KeyCode::F5) {
        match simulation.world().save().and_then(|save| save.write(&args.checkpoint)) {
            Ok(()) => info!("saved {}", args.checkpoint.display()),
            Err(error) => error!("the checkpoint was not saved: {error}"),
        }
    }
}
