//! Saying ids and numbers the way a designer wrote them.

use std::collections::BTreeMap;

use prowess_core::{ActorId, Content, Named, Vec3};

use crate::CastMember;

/// What a timeline calls an actor: its name in `cast`, or else the end of its id.
pub fn actor_label<'a>(cast: impl IntoIterator<Item = &'a CastMember>, id: ActorId) -> String {
    match cast.into_iter().find(|member| member.id == id) {
        Some(member) => member.name.clone(),
        None if id == ActorId::WORLD => "world".into(),
        None => format!("#{:04x}", id.to_bits() & 0xffff),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub(crate) content: &'a Content,
    pub(crate) cast: &'a [CastMember],
    pub(crate) summons: &'a [CastMember],
    pub(crate) labels: &'a BTreeMap<ActorId, String>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(self, id: impl Named) -> &'a str {
        self.content.name(id).unwrap_or("(unnamed)")
    }

    pub(crate) fn actor(self, id: ActorId) -> String {
        match self.labels.get(&id).filter(|_| self.summons.iter().all(|named| named.id != id)) {
            Some(label) => label.clone(),
            None => actor_label(self.cast.iter().chain(self.summons), id),
        }
    }
}

/// With at most four decimals, and no trailing zeros. Beyond the digits that are exact, as `1e300`.
pub(crate) fn number(value: f64) -> String {
    if value.abs() >= 1e16 {
        return format!("{value:e}");
    }
    match format!("{value:.4}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

pub(crate) fn place(point: Vec3) -> String {
    format!("[{}]", point.to_array().map(|part| number(part.into())).join(", "))
}
