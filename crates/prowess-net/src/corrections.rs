//! Telling a client's corrections in a traced run or a debugger.

use std::collections::BTreeMap;

use prowess::{ActorId, ActorRef};

use crate::{Client, CorrectionCauses};

/// What a player's client has counted and shown so far.
#[derive(Debug, Default)]
pub struct Corrections {
    causes: CorrectionCauses,
    shown: Shown,
}

/// Attributes, counts of tags, stacks of effects and runs of abilities, by kind and name.
type Shown = BTreeMap<(&'static str, String), f64>;

impl Corrections {
    /// Call it after each tick and each update. It gives a line if the client was corrected meanwhile.
    pub fn watch(&mut self, client: &Client, player: ActorId) -> Option<String> {
        let now = client.stats().correction_causes;
        let counted = std::mem::replace(&mut self.causes, now);
        let after = client.world().actor(player).map(shown).unwrap_or_default();
        let before = std::mem::replace(&mut self.shown, after);
        let cause = match () {
            () if now.others > counted.others => "something that it could not foresee",
            () if now.late_input > counted.late_input => "input that came late",
            () if now.unexplained > counted.unexplained => "a change that it is not told of",
            () => return None,
        };
        let mut keys = Vec::from_iter(before.keys().chain(self.shown.keys()));
        keys.sort();
        keys.dedup();
        let change = |key @ (kind, name): &(&str, String)| {
            let value = |all: &Shown| (all.get(key).unwrap_or(&0.0) * 1e4).round() / 1e4;
            let (old, new) = (value(&before), value(&self.shown));
            (old != new).then(|| format!("{kind}{name} {old} -> {new}"))
        };
        let changes = Vec::from_iter(keys.into_iter().filter_map(change)).join(", ");
        let colon = if changes.is_empty() { "" } else { ": " };
        Some(format!("is corrected for {cause}{colon}{changes}"))
    }
}

fn shown(actor: ActorRef<'_>) -> Shown {
    let content = actor.world().content();
    let attributes = actor.attributes().map(|(id, value)| ("", content.name(id), value));
    let tags = actor.tags().iter().map(|tag| ("tag ", content.name(tag), 1.0));
    let effects =
        actor.effects().map(|it| ("stacks of ", content.name(it.id()), it.stacks().into()));
    let runs =
        actor.abilities().map(|it| ("runs of ", content.name(it.id()), it.runs().count() as f64));
    let charges = (actor.abilities())
        .filter_map(|it| Some(("charges of ", content.name(it.id()), it.charges()?.into())));
    let mut all = Shown::new();
    for (kind, name, amount) in attributes.chain(tags).chain(effects).chain(runs).chain(charges) {
        name.into_iter().for_each(|name| *all.entry((kind, name.into())).or_default() += amount);
    }
    all
}
