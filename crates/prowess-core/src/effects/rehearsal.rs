//! Running the start of an application while the target stays as it is.

use super::application::Application;
use super::apply::{find_source, immunity};
use super::instruction::{Instruction, Moment};
use super::{ApplyError, Spec};
use crate::Role;
use crate::abilities::handlers;
use crate::attributes::{self, Op};
use crate::formula::{Party, Read, Test};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::visibility::Circle;

fn rehearse(
    sim: &mut Sim<'_>,
    target: Slot,
    spec: &Spec,
    moment: Moment,
) -> Result<(), ApplyError> {
    let (def, source) = (&sim.content.effects[spec.effect], find_source(sim, target, spec));
    let application = &mut Application::of(sim, (source, target), def, spec);
    application.is_rehearsal = true;
    application.pool_spec();
    if let Some(shield) = immunity(application.actor(), &application.spec) {
        return Err(ApplyError::Immune(shield));
    }
    // The real application reports faults. On a client, they may come only of what it is not sent.
    let faults = application.sim.rt.events.faults.len();
    let result = application.run(&def.code[moment as usize]);
    application.sim.rt.events.faults.truncate(faults);
    result
}

/// Runs the dealer's handlers for an application to a replica.
pub(crate) fn estimate(sim: &mut Sim<'_>, target: Slot, spec: &Spec) {
    let _refusal_is_the_servers = rehearse(sim, target, spec, Moment::Estimate);
}

/// What keeps an effect off for now.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blocker {
    /// Only a change to the target can lift it.
    Tags,
    /// An immunity or a formula, which may read anything.
    Other,
}

pub(crate) fn blocker(sim: &mut Sim<'_>, target: Slot, spec: &Spec) -> Option<Blocker> {
    let code = &sim.content.effects[spec.effect].code[Moment::Check as usize];
    if code.is_empty() && !sim.rt.actors[target].hints.immunities {
        return None;
    }
    match rehearse(sim, target, spec, Moment::Check).err()? {
        ApplyError::NotFinite | ApplyError::MissingInput => None,
        ApplyError::Tags if code.iter().all(Instruction::tests_only_tags) => Some(Blocker::Tags),
        _ => Some(Blocker::Other),
    }
}

impl Application<'_> {
    /// Whether the target is a replica, whose `attribute` this client may not have been sent.
    fn may_withhold(&self, attribute: AttributeId) -> bool {
        self.actor().role() == Role::Replica
            && self.actor().attribute(attribute).is_none()
            && !Circle::Stranger.sees_attribute(self.sim.content, attribute)
    }

    pub(super) fn reads_withheld(&self, test: &Test) -> bool {
        let of_target = test.reads().filter(|read| read.party == Party::Target);
        of_target.filter_map(Read::attribute).any(|(attribute, _)| self.may_withhold(attribute))
    }

    #[cold]
    pub(super) fn estimate_change(&mut self, attribute: AttributeId, op: Op, value: f64) {
        let may_have = self.actor().attribute(attribute).is_some() || self.may_withhold(attribute);
        let amount = attributes::hit_amount(self.actor(), attribute, op, value);
        if amount > 0.0 && amount.is_finite() && may_have && !self.def.skips_reactions {
            handlers::estimate_hit(&mut self.sim, self.target, &self.spec, attribute, amount);
        }
    }
}
