use prowess::experience::{LoadStep, Loader, Priority};
use prowess::{ActorId, Def, Error, World};

use super::{MatchOptions, Mode, join, start};
use crate::pawns::Controller;

struct Loading<'a> {
    world: &'a mut World,
    bots: Result<Vec<ActorId>, Error>,
}

/// Loads the mode's experience through `perform`, starts its match, and returns the bots that joined.
pub(crate) fn load_match(
    world: &mut World,
    mode: Def<Mode>,
    options: MatchOptions,
    bot_count: u32,
    mut perform: impl FnMut(LoadStep<'_>),
) -> Result<Vec<ActorId>, Error> {
    let content = world.content().clone();
    let (mut loading, mut loader) = (Loading { world, bots: Ok(Vec::new()) }, Loader::new());
    loader.when_loaded(&mut loading, Priority::High, move |loading, _| {
        if let Err(error) = start(&mut loading.world.sim(), mode, options) {
            loading.bots = Err(error);
        }
    });
    loader.when_loaded(&mut loading, Priority::Low, move |loading, _| {
        if loading.bots.is_ok() {
            let add_bot = |_| join(&mut loading.world.sim(), Controller::Bot);
            loading.bots = (0..bot_count).map(add_bot).collect();
        }
    });
    loader.load(&mut loading, &content, content.get(mode)?.experience, |_, step| perform(step))?;
    loading.bots
}
