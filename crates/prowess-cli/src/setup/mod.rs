//! What decides a match. Commands start one from it, and a recording keeps it.

mod bot_match;
mod server;

pub(crate) use bot_match::{MatchSetup, bot_name};
pub(crate) use server::{MAX_BOTS, ServerSetup};

/// What a page calls an actor of the shooter that has no name.
pub(crate) fn noun(actor: prowess::ActorRef<'_>) -> Option<&'static str> {
    let player = actor.get::<prowess_shooter::pawns::Player>().map(|_| "Player");
    player.or(actor.get::<prowess_shooter::game::MatchState>().map(|_| "Match"))
}

/// The options of the server that a scenario is played on.
pub(crate) fn scenario_server(
    scenario: &prowess::scenario::Scenario,
) -> prowess_net::ServerOptions {
    match prowess_shooter::Kit::of(scenario.content()) {
        Ok(_) => prowess_shooter::server_options(),
        Err(_) => prowess_net::ServerOptions::new(),
    }
}
