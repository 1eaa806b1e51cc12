//! Content for random play, and a slow, independent account of what its actors should look like.

use std::collections::HashMap;

use prowess::*;

pub const CONTENT: &str = include_str!("model.toml");

pub const EFFECTS: [&str; 9] =
    ["Train", "Inspire", "Mimic", "Rage", "Curse", "Bulwark", "Stun", "Burn", "Cleanse"];
pub const ATTRIBUTES: [&str; 7] =
    ["Level", "Might", "Power", "Raw", "MaxHealth", "Health", "Armor"];
pub const LOOSE_TAGS: [&str; 3] = ["Wet", "Stunned", "Haste"];

/// What the public view of a world does not show.
#[derive(Default)]
pub struct Memory {
    /// The source's Power when each effect was last applied.
    pub snapshots: HashMap<EffectHandle, f64>,
    /// The last values of despawned actors.
    pub frozen: HashMap<(ActorId, &'static str), f64>,
    pub loose_tags: HashMap<(ActorId, &'static str), u32>,
}

struct Term {
    op: Op,
    channel: u8,
    value: f64,
    stacks: f64,
}

pub struct Model<'a> {
    pub world: &'a World,
    pub memory: &'a Memory,
}

impl Model<'_> {
    pub fn check(&self) {
        for actor in self.world.view().actors() {
            let (id, content) = (actor.id(), self.world.content());
            for name in ATTRIBUTES {
                let attribute = content.find(name).unwrap();
                let Some(actual) = actor.attribute(attribute) else { continue };
                let expected = self.value(id, name);
                assert!((actual - expected).abs() < 1e-6, "{id} {name}: {actual}, not {expected}");
                let (base, (min, max)) = (actor.base(attribute).unwrap(), self.bounds(id, name));
                assert!(min <= base && base <= max + 1e-6, "{id} {name}: base {base}");
            }
            for name in LOOSE_TAGS {
                let count = actor.tags().count(content.tag(name).unwrap());
                assert_eq!(count, self.count(id, name), "{id} {name}");
            }
            for effect in actor.effects() {
                assert_eq!(effect.is_inhibited(), !self.is_active(effect));
            }
            let inspired = self.active(id, "Inspire");
            assert_eq!(actor.abilities().count(), inspired as usize);
            assert_eq!(actor.lasting_cues().count() > 0, inspired + self.active(id, "Rage") > 0);
            assert!(self.count(id, "Wet") == 0 || self.active(id, "Curse") == 0);
        }
    }

    fn name(&self, effect: EffectRef<'_>) -> &str {
        self.world.content().name(effect.id()).unwrap()
    }

    fn is_active(&self, effect: EffectRef<'_>) -> bool {
        let holder = effect.handle().actor();
        match self.name(effect) {
            "Inspire" => self.count(holder, "Stunned") == 0,
            "Rage" => self.count(holder, "Haste") > 0,
            "Burn" => self.count(holder, "Wet") == 0,
            _ => true,
        }
    }

    fn active(&self, actor: ActorId, name: &str) -> u32 {
        let effects = self.world.actor(actor).unwrap().effects();
        effects.filter(|&effect| self.name(effect) == name && self.is_active(effect)).count() as u32
    }

    fn count(&self, actor: ActorId, tag: &'static str) -> u32 {
        let granted = match tag {
            "Stunned" => self.active(actor, "Stun"),
            "Haste" => self.active(actor, "Inspire"),
            _ => 0,
        };
        granted + self.memory.loose_tags.get(&(actor, tag)).unwrap_or(&0)
    }

    pub fn value(&self, actor: ActorId, name: &'static str) -> f64 {
        let frozen = self.memory.frozen.get(&(actor, name));
        frozen.copied().unwrap_or_else(|| self.up_to(9, actor, name))
    }

    fn bounds(&self, actor: ActorId, name: &str) -> (f64, f64) {
        match name {
            "Level" => (1.0, 20.0),
            "Power" => (0.0, 500.0),
            "MaxHealth" => (1.0, f64::MAX),
            "Health" => (0.0, self.value(actor, "MaxHealth")),
            _ => (f64::MIN, f64::MAX),
        }
    }

    fn base(&self, actor: ActorId, name: &str) -> f64 {
        let stored =
            self.world.actor(actor).unwrap().base(self.world.content().find(name).unwrap());
        match name {
            "Might" => 3.0 * self.value(actor, "Level") + f64::from(self.count(actor, "Haste")),
            "Raw" => self.up_to(0, actor, "Power"),
            "MaxHealth" => 50.0 + self.value(actor, "Power"),
            _ => stored.unwrap_or(0.0),
        }
    }

    fn up_to(&self, last_channel: u8, actor: ActorId, name: &str) -> f64 {
        let effects = self.world.actor(actor).unwrap().effects().filter(|&e| self.is_active(e));
        let terms: Vec<_> = effects.filter_map(|effect| self.term(effect, name)).collect();
        let value = (0..=last_channel).fold(self.base(actor, name), |base, channel| {
            let of = |op| terms.iter().filter(move |t| t.op == op && t.channel == channel);
            let sum = |op| of(op).map(|t| t.value * t.stacks).sum::<f64>();
            let pool = |op| 1.0 + of(op).map(|t| (t.value - 1.0) * t.stacks).sum::<f64>();
            let compound: f64 = of(Op::Compound).map(|t| t.value.powf(t.stacks)).product();
            let scale = pool(Op::Multiply) / pool(Op::Divide) * compound;
            let pooled = (base + sum(Op::Add)) * scale + sum(Op::AddFinal);
            of(Op::Override).next_back().map_or(pooled, |newest| newest.value)
        });
        let (min, max) = self.bounds(actor, name);
        let (value, base) = (value.clamp(min, max), self.base(actor, name));
        // Losses may have spent any part of a bonus on health. `spending.rs` checks how much.
        let held =
            self.world.actor(actor).unwrap().attribute(self.world.content().find(name).unwrap());
        held.filter(|held| name == "Health" && (base..=value).contains(held)).unwrap_or(value)
    }

    fn term(&self, effect: EffectRef<'_>, attribute: &str) -> Option<Term> {
        let (holder, level) = (effect.handle().actor(), effect.spec().level());
        let source = |name| self.value(effect.spec().source().unwrap(), name);
        let (op, channel, value) = match (self.name(effect), attribute) {
            ("Train", "Level") => (Op::Add, 0, level),
            ("Train", "Armor") => (Op::Compound, 0, 1.1),
            ("Inspire", "Power") => (Op::Add, 0, source("Might")),
            ("Inspire", "Armor") => (Op::Divide, 0, 1.25),
            ("Mimic", "Power") => (Op::AddFinal, 0, self.memory.snapshots[&effect.handle()] / 4.0),
            ("Rage", "Power") => (Op::Multiply, 0, 1.2 + f64::from(self.count(holder, "Wet") > 0)),
            ("Rage", "Health") => (Op::Add, 0, 15.0),
            ("Curse", "Power") => (Op::Override, 1, 5.0 * level),
            ("Bulwark", "MaxHealth") => {
                let bonus = self.value(holder, "Power") - self.base(holder, "Power");
                (Op::Add, 0, source("Power") / 2.0 + bonus)
            }
            ("Bulwark", "Armor") => (Op::Multiply, 2, 1.0 + source("Health") / 100.0),
            _ => return None,
        };
        Some(Term { op, channel, value, stacks: effect.stacks().into() })
    }
}
