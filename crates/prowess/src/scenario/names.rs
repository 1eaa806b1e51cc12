//! Saying ids and numbers the way a designer wrote them.

use super::CastMember;
use crate::{ActorId, Content, EffectId, Fault, Named};

#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub(super) content: &'a Content,
    pub(super) cast: &'a [CastMember],
    pub(super) summons: &'a [CastMember],
}

impl<'a> Names<'a> {
    pub(super) fn of(self, id: impl Named) -> &'a str {
        self.content.name(id).unwrap_or("(unnamed)")
    }

    /// Actors that were spawned during the run have only their id, unless the scenario names them.
    pub(super) fn actor(self, id: ActorId) -> String {
        match self.cast.iter().chain(self.summons).find(|member| member.id == id) {
            Some(member) => member.name.clone(),
            None if id == ActorId::WORLD => "world".into(),
            None => format!("#{:04x}", id.to_bits() & 0xffff),
        }
    }

    pub(super) fn effect(self, id: EffectId) -> String {
        match self.content.cooldown_of(id) {
            Some(ability) => format!("the cooldown of {}", self.of(ability)),
            None => self.content.name(id).unwrap_or("a dynamic tag").into(),
        }
    }

    pub(super) fn fault(self, fault: Fault) -> String {
        let definition = match fault {
            Fault::AttributeNotFinite(id) => self.of(id).into(),
            Fault::EffectNotFinite(id) | Fault::Cycle(id) | Fault::EffectFailed(id, _) => {
                self.effect(id)
            }
            Fault::AbilityNotFinite(id) | Fault::EndlessLoop(id) | Fault::Step(id, _) => {
                self.of(id).into()
            }
            _ => return format!("a fault: {fault}"),
        };
        format!("a fault in {definition}: {fault}")
    }
}

/// With at most four decimals, and no trailing zeros.
pub(super) fn number(value: f64) -> String {
    match format!("{value:.4}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

pub(super) fn place(point: crate::Vec3) -> String {
    format!("[{}]", point.to_array().map(|part| number(part.into())).join(", "))
}
