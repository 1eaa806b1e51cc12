use std::sync::Arc;

use prowess::{Content, Def, TickRate, Time};
use prowess_net::Conditions;
use prowess_shooter::game::Mode;
use prowess_shooter::play::{BotMatch, PlayError, PlayOptions};
use serde::{Deserialize, Serialize};

/// The options that decide a match between bots.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct MatchSetup {
    pub(super) bots: u32,
    pub(super) seconds: Option<Time>,
    pub(super) seed: u64,
    pub(super) tick_rate: TickRate,
    pub(super) net: Option<Conditions>,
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
