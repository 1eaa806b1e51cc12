//! Formatting ids and numbers as a designer wrote them.

use prowess::{ActorId, ClockId, Content, EffectId, EffectRef, Named, Time, View};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub content: &'a Content,
    pub world: View<'a>,
    /// What to call an actor.
    pub label: &'a dyn Fn(ActorId) -> String,
    /// Text says where each number is written. JSON always does.
    pub shows_lines: bool,
}

impl<'a> Names<'a> {
    pub fn of(self, id: impl Named) -> &'a str {
        self.content.name(id).unwrap_or_default()
    }

    /// Where a definition has the first of `keys` that it has, for JSON.
    pub(super) fn place(self, id: impl Named, keys: &[&str]) -> Option<String> {
        self.content.source_of(id, keys).map(|place| place.to_string())
    }

    /// The same, to end a line of text with.
    pub(super) fn at(self, id: impl Named, keys: &[&str]) -> String {
        let place = self.shows_lines.then(|| self.place(id, keys)).flatten();
        place.map(|place| format!(" at {place}")).unwrap_or_default()
    }

    pub fn actor(self, id: ActorId) -> String {
        (self.label)(id)
    }

    pub fn effect(self, id: EffectId) -> String {
        self.content.effect_label(id).into()
    }

    /// A lasting effect, with where it came from and how long it stays.
    pub fn held(self, held: EffectRef<'_>) -> String {
        let (spec, mut text) = (held.spec(), self.effect(held.id()));
        if let Some(source) = spec.source().filter(|&source| source != held.handle().actor()) {
            text += &format!(" from {}", self.actor(source));
        }
        let details = [
            self.aura(held).map(|aura| format!("in the aura of {}", self.effect(aura))),
            spec.context().ability().map(|ability| format!("by {}", self.of(ability))),
            spec.context().source_object.map(|object| format!("object {}", object.0)),
            (spec.level() != 1.0).then(|| format!("level {}", number(spec.level()))),
            (spec.stacks() != 1).then(|| format!("{} stacks", spec.stacks())),
            held.pool().map(|left| format!("{} in its pool", number(left))),
            held.remaining().map(|left| seconds_left(left, self.scale_of(held))),
            held.clock()
                .zip(held.turns_left())
                .map(|(clock, left)| format!("{} left", self.turns(clock, left.into()))),
        ];
        match Vec::from_iter(details.into_iter().flatten()).join(", ") {
            details if details.is_empty() => text,
            details => format!("{text} ({details})"),
        }
    }

    fn aura(self, held: EffectRef<'_>) -> Option<EffectId> {
        let aura = held.aura()?;
        Some(self.world.actor(aura.actor()).ok()?.effect(aura)?.id())
    }

    /// How fast its seconds pass.
    fn scale_of(self, held: EffectRef<'_>) -> f64 {
        let holder = self.world.actor(held.handle().actor()).ok();
        holder.filter(|_| held.counts_own_time()).map_or(1.0, |holder| holder.time_scale())
    }

    pub fn turns(self, clock: ClockId, count: f64) -> String {
        format!("{count} {} of {}", if count == 1.0 { "turn" } else { "turns" }, self.of(clock))
    }

    pub(crate) fn held_json(self, held: EffectRef<'_>) -> Value {
        let spec = held.spec();
        json!({
            "name": self.content.name(held.id()),
            "cooldown_of": self.content.cooldown_of(held.id()).map(|id| self.of(id)),
            "source": spec.source().map(|source| self.actor(source)),
            "ability": spec.context().ability().map(|ability| self.of(ability)),
            "source_object": spec.context().source_object.map(|object| object.0),
            "level": spec.level(),
            "stacks": spec.stacks(),
            "seconds_left": held.remaining().map(|left| left.seconds()),
            "time_scale": self.scale_of(held),
            "clock": held.clock().map(|clock| self.of(clock)),
            "turns_left": held.turns_left(),
            "aura": self.aura(held).map(|aura| self.effect(aura)),
            "pool": held.pool(),
        })
    }
}

/// What is left on a timer that runs `scale` times as fast as the world's time.
fn seconds_left(length: Time, scale: f64) -> String {
    let length = number(length.seconds());
    match &*number(scale) {
        "1" => format!("{length} s left"),
        "0" => format!("{length} s left, paused"),
        scale => format!("{length} s left at time scale {scale}"),
    }
}

/// Rounded to four decimals. Beyond the digits that are exact, as `1e300`.
pub fn number(value: f64) -> String {
    if value.abs() < 1e16 {
        ((value * 1e4).round() / 1e4 + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}
