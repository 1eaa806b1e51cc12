//! An actor's own time and turns, in a save.

use std::collections::BTreeMap;

use super::{Clocks, Pace, Timebase};
use crate::Time;
use crate::save::{Loader, Saver, format};

impl Clocks {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Clocks {
        let Self { pace, factor, turns } = self;
        let &Pace { rate, since, own_since, lead } = pace;
        format::Clocks {
            pace: (*pace != Pace::STEADY).then(|| format::Pace {
                rate: rate.units(),
                since: saver.moment(since),
                own_since: own_since.units(),
                lead: lead.units(),
            }),
            factor: *factor,
            turns: turns.iter().map(|&(clock, turn)| (saver.name(clock), turn)).collect(),
        }
    }

    pub(crate) fn load(saved: &format::Clocks, loader: &mut Loader<'_>) -> Self {
        let format::Clocks { pace, factor, turns } = saved;
        let turns = turns.iter().filter_map(|(name, &turn)| Some((loader.find(name)?, turn)));
        let turns = BTreeMap::from_iter(turns).into_iter().collect();
        let pace = pace.as_ref().map(|&format::Pace { rate, since, own_since, lead }| Pace {
            rate: Time::from_units(rate),
            since: loader.moment(since),
            own_since: Time::from_units(own_since),
            lead: Time::from_units(lead),
        });
        Self {
            pace: loader
                .require(Some(pace.unwrap_or_default()).filter(Pace::is_valid))
                .unwrap_or_default(),
            factor: *factor,
            turns,
        }
    }
}

impl From<Timebase> for format::Counts {
    fn from(base: Timebase) -> Self {
        match base {
            Timebase::Own => Self::OwnTime,
            Timebase::World => Self::WorldTime,
            Timebase::Turns => Self::Turns,
        }
    }
}

impl From<format::Counts> for Timebase {
    fn from(counts: format::Counts) -> Self {
        match counts {
            format::Counts::OwnTime => Self::Own,
            format::Counts::WorldTime => Self::World,
            format::Counts::Turns => Self::Turns,
        }
    }
}
