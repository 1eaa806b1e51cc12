//! What content keeps on an actor: variables, a summon's parameters, past values and handlers' cooldowns.

use serde::{Deserialize, Serialize};

use super::access::ActorRef;
use super::storage::Slot;
use crate::clocks::Timebase;
use crate::effects::Adjustments;
use crate::formula::{Bindings, Expr, Inputs, Item, Name, Term};
use crate::save::{Loader, Saver, format};
use crate::sim::Sim;
use crate::store::blank;
use crate::{ActorId, Content, Error, Time, limits};

/// How many casts a handler with `once_per` remembers.
const REMEMBERED_CASTS: usize = 32;

/// A formula that `past` reads, which is recorded while its ability is granted or its effect held.
#[derive(Clone)]
pub(crate) struct History {
    pub(crate) name: Name,
    pub(crate) value: Term,
    pub(crate) seconds: Expr,
}

/// A value from the moment `at` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    name: Name,
    at: Time,
    value: Option<Item>,
}

/// Its times are the actor's own.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Memory {
    pub(crate) variables: Bindings,
    /// What the run that summoned it passed on.
    pub(crate) params: Bindings,
    pub(crate) adjustments: Adjustments,
    /// Oldest first.
    samples: Vec<Sample>,
    /// When each handler that has a cooldown may run again.
    cooldowns: Vec<(Name, Time)>,
}

blank!(Memory);

impl Memory {
    pub(crate) fn is_cooling(&self, handler: Name, now: Time) -> bool {
        self.cooldowns.iter().any(|&(name, until)| name == handler && until > now)
    }

    pub(crate) fn start_cooldown(&mut self, handler: Name, now: Time, length: Time) {
        self.cooldowns.retain(|&(_, until)| until > now);
        self.cooldowns.push((handler, now + length));
    }

    pub(crate) fn has_run_for(&self, handler: Name, cast: f64) -> bool {
        self.variables.items(handler).any(|item| item.number() == Some(cast))
    }

    pub(crate) fn note_run_for(&mut self, handler: Name, cast: f64) {
        if self.variables.items(handler).count() >= REMEMBERED_CASTS {
            self.variables.pop_front(handler);
        }
        self.variables.push(handler, Item::Number(cast));
    }

    fn samples_of(&self, name: Name) -> impl DoubleEndedIterator<Item = &Sample> {
        self.samples.iter().filter(move |sample| sample.name == name)
    }

    /// The sample that held at `moment`, or else the oldest.
    fn sample_at(&self, name: Name, moment: Time) -> Option<&Sample> {
        self.samples_of(name).rfind(|it| it.at <= moment).or_else(|| self.samples_of(name).next())
    }

    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        self.variables.validate(content).and(self.params.validate(content))?;
        self.samples.iter().flat_map(|sample| &sample.value).try_for_each(|it| it.validate(content))
    }

    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Memory {
        let Self { variables, params, adjustments, samples, cooldowns } = self;
        let moment = |time| saver.moment_on(Timebase::Own, time);
        let sample = |Sample { name, at, value }: &Sample| {
            (name.0, moment(*at), value.as_ref().map(|value| value.save(saver)))
        };
        format::Memory {
            variables: variables.save(saver),
            params: params.save(saver),
            adjustments: adjustments.save(),
            samples: samples.iter().map(sample).collect(),
            cooldowns: cooldowns.iter().map(|&(name, until)| (name.0, moment(until))).collect(),
        }
    }

    pub(crate) fn load(saved: &format::Memory, loader: &mut Loader<'_>) -> Self {
        let format::Memory { variables, params, adjustments, samples, cooldowns } = saved;
        let cooldown = |&(name, until): &(u64, _)| {
            (loader.digest(name), loader.moment_on(Timebase::Own, until))
        };
        let cooldowns = cooldowns.iter().map(cooldown).collect();
        let sample = |(name, at, value): &(u64, _, Option<_>)| Sample {
            name: Name(*name),
            at: loader.moment_on(Timebase::Own, *at),
            value: value.as_ref().and_then(|value| Item::load(value, loader)),
        };
        Self {
            cooldowns,
            samples: samples.iter().map(sample).collect(),
            variables: Bindings::load(variables, loader),
            params: Bindings::load(params, loader),
            adjustments: Adjustments::load(adjustments),
        }
    }
}

impl<'w> ActorRef<'w> {
    /// What the history `name` held that long ago, unless nothing has been recorded yet.
    pub(crate) fn recorded(self, name: Name, ago: Time) -> Option<Option<&'w Item>> {
        let sample = self.state().extras.memory.sample_at(name, self.own_time() - ago)?;
        Some(sample.value.as_ref())
    }
}

impl History {
    /// Its value now, and how far back it must reach. One that fails is reported where it is read.
    pub(crate) fn measure(&self, inputs: &Inputs<'_>) -> Option<(Option<Item>, Time)> {
        let seconds = self.seconds.value(inputs).ok()?.min(limits::PAST_SECONDS);
        Some((self.value.items(inputs).ok()?.first().cloned(), Time::from_seconds(seconds)))
    }

    /// A value that has not changed writes nothing.
    pub(crate) fn record(
        &self,
        sim: &mut Sim<'_>,
        slot: Slot,
        (value, reach): (Option<Item>, Time),
    ) {
        let (name, at) = (self.name, sim.view().at(slot).own_time());
        let memory = &*sim.state(slot).extras.memory;
        if memory.samples_of(name).next_back().is_some_and(|last| last.value == value) {
            return;
        }
        let oldest = memory.sample_at(name, at - reach).map_or(at, |sample| sample.at);
        let samples = &mut sim.edit(slot).extras.edit().memory.edit().samples;
        samples.retain(|sample| sample.name != name || (oldest..at).contains(&sample.at));
        samples.push(Sample { name, at, value });
    }
}

/// # Variables
impl ActorRef<'_> {
    /// The number that content keeps on the actor under `name`, if it has set one.
    pub fn variable(self, name: &str) -> Option<f64> {
        self.state().extras.memory.variables.number(Name::of(name))
    }

    /// The number for `other` in the `table` variable `name`, such as its threat.
    pub fn variable_for(self, name: &str, other: ActorId) -> Option<f64> {
        self.state().extras.memory.variables.row(Name::of(name), other)
    }
}
