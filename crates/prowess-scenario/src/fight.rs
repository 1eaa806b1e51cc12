//! When a fight ends, and who has won it.

use prowess_core::internal::{self, ResultType};
use prowess_core::{ActorId, ActorRef, AttributeId, Keys, Sim, Team, TickRate, Time, View};

use crate::balance::ExpectedRange;
use crate::formula::Formula;
use crate::read::Context;
use crate::script::Part;
use crate::{Failure, Judge, Stage};

/// A `[scenario.fight]` table.
pub(crate) struct Fight {
    /// The longest that it lasts.
    pub(crate) duration: Time,
    until: Option<Formula>,
    pub(crate) runs: Option<std::num::NonZeroU32>,
    pub(crate) ranges: Vec<ExpectedRange>,
}

impl Fight {
    /// Its `health` replaces the scenario's.
    pub(crate) fn read(
        keys: &mut Keys<'_, '_>,
        context: &Context,
        rate: TickRate,
        health: &mut Option<AttributeId>,
    ) -> Option<Self> {
        keys.require("duration");
        *health = keys.optional("health").or(*health);
        let has_health = health.is_some() || keys.has("health");
        let duration = context.time(keys, "duration", rate);
        let (until, runs) =
            (context.formula(keys, "until", ResultType::Test), keys.optional("runs"));
        let ranges = keys.with("expect", |list, reader| {
            reader.list(list, |node, reader| {
                reader.table(node, |keys| ExpectedRange::read(keys, context, has_health))
            })
        });
        Some(Self { duration: duration?, until, runs, ranges: ranges.unwrap_or_default() })
    }
}

/// An actor with no team is a side by itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Team(Team),
    Alone(usize),
}

impl Stage {
    /// Whether it is in the world, and has not run out of health.
    pub(crate) fn is_standing(&self, world: View<'_>, id: ActorId) -> bool {
        let Ok(actor) = world.actor(id).map(ActorRef::owner_or_self) else { return false };
        self.scenario.script.health.is_none_or(|health| {
            actor.attribute(health).is_none_or(|value| value > self.fallen_level(actor, health))
        })
    }

    /// The most health with which the actor is down.
    fn fallen_level(&self, actor: ActorRef<'_>, health: AttributeId) -> f64 {
        let regenerated = self.fallen.iter().find(|(id, _)| *id == actor.id());
        let floor = internal::floor(actor, health);
        regenerated.map_or(floor, |&(_, level)| level.max(floor))
    }

    /// What `fallen` is after this tick's regeneration, which would otherwise hide a fall or undo it.
    pub(crate) fn fallen_after_regeneration(&self, sim: &Sim<'_>) -> Vec<(ActorId, f64)> {
        let Some(health) = self.scenario.script.health else { return Vec::new() };
        let (world, mut fallen) = (sim.view(), self.fallen.clone());
        for (id, old, new) in internal::regenerated(sim, health) {
            let was_down = world.actor(id).is_ok_and(|it| old <= self.fallen_level(it, health));
            fallen.retain(|&(other, _)| other != id);
            fallen.extend(was_down.then_some((id, new)));
        }
        let health_of = |id| world.actor(id).ok()?.attribute(health);
        fallen.retain(|&(id, level)| health_of(id).is_some_and(|value| value <= level));
        fallen
    }

    /// The positions in the cast of those that are standing.
    pub(crate) fn standing(&self, world: View<'_>) -> impl Iterator<Item = usize> {
        (0..self.cast().len()).filter(move |&at| self.is_standing(world, self.cast()[at].id))
    }

    pub(crate) fn side(&self, at: usize) -> Side {
        self.scenario.script.actors[at].team.map_or(Side::Alone(at), Side::Team)
    }

    pub(crate) fn has_opponents(&self) -> bool {
        (1..self.cast().len()).any(|at| self.side(at) != self.side(0))
    }

    /// Whether there is nobody left to fight: all who stand, if any do, have outlasted the others.
    fn is_decided(&self, world: View<'_>) -> bool {
        let mut sides = self.standing(world).map(|at| self.side(at));
        sides.next().is_none_or(|first| sides.all(|side| side == first) && self.has_opponents())
    }

    /// Whether a run in which everyone is standing goes on after `tick`.
    pub(crate) fn ends_only_by_a_fall(&self, tick: u64) -> bool {
        let fight = self.scenario.script.fight.as_ref();
        tick < self.last_tick() && fight.is_none_or(|fight| fight.until.is_none())
    }

    /// Whether the scenario is a fight, and that has ended early.
    pub(crate) fn is_fight_over(&self, world: View<'_>) -> Result<bool, Box<Failure>> {
        match &self.scenario.script.fight {
            None => Ok(false),
            Some(Fight { until: Some(until), .. }) if world.actor_count() > 0 => {
                self.about(world, self.id(Part(0))).holds(until)
            }
            Some(_) => Ok(self.is_decided(world)),
        }
    }

    /// Whether the actor at this position in the cast has won, if the run ends now.
    pub(crate) fn has_won(&self, world: View<'_>, at: usize) -> Result<bool, Box<Failure>> {
        match &self.scenario.script.actors[at].wins_if {
            Some(_) if world.actor_count() == 0 => Ok(false),
            Some(condition) => self.about(world, self.cast()[at].id).holds(condition),
            None => Ok(self.is_decided(world)
                && self.standing(world).any(|other| self.side(other) == self.side(at))),
        }
    }
}

impl Judge {
    /// Whether `tick` was the run's last: the scenario's, or the one that ended its fight. Ask the
    /// authority's judge after each tick.
    pub fn ends_after(&mut self, tick: u64, world: View<'_>) -> bool {
        let is_over = tick >= self.stage.last_tick()
            || self.stage.is_fight_over(world).unwrap_or_else(|failure| {
                self.fail_once(*failure);
                true
            });
        if is_over && !self.is_silent && self.stage.scenario.script.fight.is_some() {
            self.close_fight(tick, world);
        }
        is_over
    }

    /// The positions in the cast of those who have won.
    pub(crate) fn winners(&mut self, world: View<'_>) -> Vec<usize> {
        let cast = 0..self.stage.cast().len();
        let has_won = |at: &usize| {
            let has_won = self.stage.has_won(world, *at);
            has_won.map_err(|failure| self.fail_once(*failure)).unwrap_or(false)
        };
        cast.filter(has_won).collect()
    }

    /// An expectation that the run did not get to would otherwise pass unseen.
    fn close_fight(&mut self, tick: u64, world: View<'_>) {
        let (stage, time) = (self.stage.clone(), world.now());
        let winners = self.winners(world).into_iter().map(|at| stage.cast()[at].name.as_str());
        let winners = Some(Vec::from_iter(winners).join(", ")).filter(|names| !names.is_empty());
        self.note(
            time,
            format!("the fight ends, won by {}", winners.as_deref().unwrap_or("nobody")),
        );
        let later = &stage.entries()[stage.entries_at(tick).end..];
        for entry in later.iter().filter(|it| it.directive.is_expectation() && !it.is_repeat) {
            let expected = format!("the fight to last until {}", entry.at);
            let failure = Failure::new(time, expected, "that it was over");
            self.checks += 1;
            self.failures.push(Failure { location: entry.location.clone(), ..failure });
        }
    }
}
