use std::sync::Arc;

use prowess::{ActorId, Content, Def, TickRate, Time};
use prowess_net::Conditions;
use prowess_shooter::game::Mode;
use prowess_shooter::play::{BotMatch, PlayError, PlayOptions};
use serde::{Deserialize, Serialize};

/// The options that decide a match between bots.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct MatchSetup {
    pub(crate) bots: u32,
    pub(crate) seconds: Option<Time>,
    pub(crate) seed: u64,
    pub(crate) tick_rate: TickRate,
    pub(crate) net: Option<Conditions>,
}

impl MatchSetup {
    pub(crate) fn start(
        self,
        content: Arc<Content>,
        mode: Def<Mode>,
    ) -> Result<BotMatch, PlayError> {
        let options = PlayOptions::new()
            .with_bots(self.bots)
            .with_length(self.seconds)
            .with_seed(self.seed)
            .with_tick_rate(self.tick_rate)
            .with_network(self.net);
        BotMatch::new(content, mode, options)
    }
}

pub(crate) fn bot_name(game: &BotMatch, player: ActorId) -> String {
    let at = game.players().position(|other| other == player);
    at.map_or_else(|| "someone".into(), |at| format!("Bot {}", at + 1))
}
