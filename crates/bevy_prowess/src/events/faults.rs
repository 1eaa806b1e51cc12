use bevy::log::warn;
use prowess::{Content, Events, Fault};

pub(crate) fn log_faults(events: &Events, content: &Content) {
    for report in events.faults() {
        let culprit = match report.fault {
            Fault::AttributeNotFinite(attribute) => content.name(attribute),
            Fault::EffectNotFinite(effect)
            | Fault::Cycle(effect)
            | Fault::EffectFailed(effect, _) => content.name(effect),
            Fault::AbilityNotFinite(ability)
            | Fault::EndlessLoop(ability)
            | Fault::Step(ability, _) => content.name(ability),
            _ => None,
        };
        let actor = report.actor.map(prowess::ActorId::to_bits);
        warn!(actor, culprit, "at {}, {}", report.time, report.fault);
    }
}
