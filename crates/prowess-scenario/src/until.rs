//! Stopping a scenario at a chosen time, to look at its world.

use prowess_core::{TickRate, Time, World};

use crate::script::MAX_TICKS;
use crate::{CastMember, Report, RunOptions, Scenario, StageError, Viewpoint};

/// A scenario that was stopped on its way.
#[derive(Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The world as it then is.
    pub world: World,
    /// The actors and then the named summons, which need not be in the world at that time.
    pub cast: Vec<CastMember>,
    /// The timeline and the failures so far.
    pub report: Report,
}

impl Scenario {
    /// Plays it offline up to the first tick at or after `at`, with that tick's entries. `None`
    /// stands for its end, and a later time runs on past it.
    pub fn run_until(
        &self,
        at: Option<Time>,
        tick_rate: Option<TickRate>,
    ) -> Result<Moment, StageError> {
        let (mut world, stage) = self.stage(RunOptions::new().with_tick_rate(tick_rate), 1)?;
        let rate = world.options().tick_rate();
        let last = at.map_or(stage.last_tick(), |at| rate.ticks_to_reach(at));
        if last > MAX_TICKS {
            return Err(StageError::TooLong(last));
        }
        let mut judge = stage.judge(Viewpoint::Offline);
        for tick in 0..=last {
            let outcomes = world.step_with(|sim| judge.play(sim, tick));
            judge.record(outcomes, world.events());
            world.clear_events();
            if at.is_none() && judge.ends_after(tick, world.view()) {
                break;
            }
        }
        let cast = [judge.stage.cast(), &judge.stage.summons].concat();
        Ok(Moment { report: Report::merge([judge], &world), world, cast })
    }
}
