//! The repository's own content, in worlds where much is going on.

use std::sync::{Arc, LazyLock};

use prowess::{Content, World};
use prowess_net::Server;
use prowess_shooter::game::{self, MatchOptions};
use prowess_shooter::host::{Host, HostOptions};
use prowess_shooter::pawns::Controller;
use prowess_shooter::{Shooter, server_options};

use crate::dice::{Dice, noise};
use crate::play;

/// The tests' duel, less the one step that is written in Rust.
fn duel() -> String {
    let text = include_str!("../../crates/prowess/tests/allocation.toml");
    text.replace(r#"do = "test.charge""#, r#"do = "wait", seconds = 0.3"#)
}

pub static CONTENTS: LazyLock<[Arc<Content>; 6]> = LazyLock::new(|| {
    let pack = |name| Content::load(format!("{}/../examples/{name}", env!("CARGO_MANIFEST_DIR")));
    let networked = include_str!("../../crates/prowess-net/tests/net/content.toml");
    [
        Content::from_toml(networked),
        Shooter::new().stock_content(),
        Content::from_toml(&duel()),
        pack("moba"),
        pack("rpg"),
        pack("cards"),
    ]
    .map(Result::unwrap)
});

/// A server with the content's first shooter mode under way, if it has one.
pub fn host(content: &Arc<Content>) -> Option<(Server, Host)> {
    let mode = content.all().next()?.0;
    let mut server = Server::new(play::new_world(content), server_options());
    let game = MatchOptions::new().with_warm_up(prowess::Time::ZERO);
    let host = Host::start(&mut server, mode, HostOptions::new().with_bots(0).with_match(game));
    Some((server, host.ok()?))
}

/// A match of two players, or else two actors that have used everything.
pub fn busy_world(content: &Arc<Content>) -> World {
    let Some((server, _)) = host(content) else {
        let mut world = play::new_world(content);
        play::use_everything(&mut world);
        return world;
    };
    let mut world = server.world().clone();
    (0..2).for_each(|_| _ = game::join(&mut world.sim(), Controller::Human));
    (0..3).for_each(|_| world.step());
    world
}

/// Two moments of each content.
pub fn busy_worlds() -> Vec<World> {
    let moments = |content| {
        let mut world = busy_world(content);
        [1, 2].map(|seed| {
            play::play(&mut world, 5, &mut Dice::new(&noise(seed, 256)));
            world.clear_events();
            world.clone()
        })
    };
    CONTENTS.iter().flat_map(moments).collect()
}
