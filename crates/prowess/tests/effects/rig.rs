//! Two actors, a source and a target, over a common stock of tags and attributes.

use prowess::*;

use crate::support::Game;

const STOCK: &str = r#"
tags = [
  "Wet", "Frozen", "Undead", "Stunned", "Fire.Burn", "Fire.Blast", "Haste", "Slow", "Spell",
  "Data.Damage", "Cue.Hit", "Cue.Aura", "Input.Fire",
]

[attribute_sets.Stats]
Health = 100
Power = 10
Armor = 40
Score = 0
"#;

/// Methods that name no actor act on the target. Effects come from the source.
pub struct Rig {
    pub game: Game,
    pub source: ActorId,
    pub target: ActorId,
}

impl Rig {
    #[track_caller]
    pub fn new(toml: &str) -> Self {
        Self::with(toml, &Registry::new())
    }

    #[track_caller]
    pub fn with(toml: &str, registry: &Registry) -> Self {
        Self::build(toml, registry, WorldOptions::new())
    }

    #[track_caller]
    pub fn build(toml: &str, registry: &Registry, options: WorldOptions) -> Self {
        let mut game = Game::with(&format!("{STOCK}{toml}"), registry, options);
        let (source, target) = (game.spawn(), game.spawn());
        game.world.clear_events();
        Self { game, source, target }
    }

    #[track_caller]
    pub fn id<T: Named>(&self, name: &str) -> T {
        self.game.id(name)
    }

    pub fn target(&self) -> ActorRef<'_> {
        self.game.actor(self.target)
    }

    pub fn edit(&mut self) -> ActorMut<'_> {
        self.game.edit(self.target)
    }

    pub fn edit_source(&mut self) -> ActorMut<'_> {
        self.game.edit(self.source)
    }

    #[track_caller]
    pub fn spec(&self, effect: &str) -> Spec {
        Spec::new(self.id(effect)).with_source(self.source)
    }

    #[track_caller]
    pub fn apply(&mut self, effect: &str) -> Applied {
        self.apply_with(effect, |spec| spec)
    }

    #[track_caller]
    pub fn apply_with(&mut self, effect: &str, change: impl FnOnce(Spec) -> Spec) -> Applied {
        let spec = change(self.spec(effect));
        self.edit().apply(&spec).unwrap()
    }

    #[track_caller]
    pub fn apply_to_source(&mut self, effect: &str) -> Applied {
        let spec = self.spec(effect);
        self.edit_source().apply(&spec).unwrap()
    }

    /// Applies a lasting effect.
    #[track_caller]
    pub fn hold(&mut self, effect: &str) -> EffectHandle {
        self.apply(effect).handle().unwrap()
    }

    #[track_caller]
    pub fn refusal(&mut self, effect: &str) -> ApplyError {
        let spec = self.spec(effect);
        match self.edit().apply(&spec) {
            Err(Error::Apply(reason)) => reason,
            other => panic!("{effect} was not refused: {other:?}"),
        }
    }

    #[track_caller]
    pub fn remove(&mut self, handle: EffectHandle) {
        self.game.edit(handle.actor()).remove_effect(handle).unwrap();
    }

    #[track_caller]
    pub fn value(&self, attribute: &str) -> f64 {
        self.game.value(self.target, attribute)
    }

    #[track_caller]
    pub fn base(&self, attribute: &str) -> f64 {
        self.target().base(self.id(attribute)).unwrap()
    }

    #[track_caller]
    pub fn set(&mut self, attribute: &str, base: f64) {
        let attribute = self.id(attribute);
        self.edit().set_base(attribute, base).unwrap();
    }

    #[track_caller]
    pub fn set_source(&mut self, attribute: &str, base: f64) {
        let attribute = self.id(attribute);
        self.edit_source().set_base(attribute, base).unwrap();
    }

    #[track_caller]
    pub fn has(&self, tag: &str) -> bool {
        self.game.has(self.target, tag)
    }

    #[track_caller]
    pub fn tag(&mut self, tag: &str) {
        let tag = self.id(tag);
        self.edit().add_tag(tag).unwrap();
    }

    #[track_caller]
    pub fn tag_source(&mut self, tag: &str) {
        let tag = self.id(tag);
        self.edit_source().add_tag(tag).unwrap();
    }

    #[track_caller]
    pub fn untag(&mut self, tag: &str) -> bool {
        let tag = self.id(tag);
        self.edit().remove_tag(tag).unwrap()
    }

    #[track_caller]
    pub fn stacks(&self, effect: &str) -> u32 {
        self.target().stacks(self.id(effect))
    }

    #[track_caller]
    pub fn remaining(&self, handle: EffectHandle) -> f64 {
        self.target().effect(handle).unwrap().remaining().unwrap().seconds()
    }

    pub fn run_until(&mut self, seconds: f64) {
        self.game.run_until(seconds);
    }

    pub fn events(&self) -> &Events {
        self.game.world.events()
    }

    pub fn clear_events(&mut self) {
        self.game.world.clear_events();
    }

    /// When the events that `is_wanted` picks happened, in seconds.
    pub fn times(&self, is_wanted: impl Fn(EventKind) -> bool) -> Vec<f64> {
        self.events().iter().filter(|e| is_wanted(e.kind)).map(|e| e.time.seconds()).collect()
    }

    pub fn ticks(&self) -> Vec<f64> {
        self.times(|kind| matches!(kind, EventKind::EffectTicked { .. }))
    }

    pub fn removals(&self) -> Vec<f64> {
        self.times(|kind| matches!(kind, EventKind::EffectRemoved { .. }))
    }

    /// The old and new value of each reported change.
    pub fn changes(&self, attribute: &str) -> Vec<(f64, f64)> {
        let wanted: AttributeId = self.id(attribute);
        let own = self.events().iter().filter(|event| event.actor == self.target);
        own.filter_map(|event| match event.kind {
            EventKind::AttributeChanged { attribute, old, new, .. } if attribute == wanted => {
                Some((old, new))
            }
            _ => None,
        })
        .collect()
    }

    pub fn cues(&self, kind: CueKind) -> usize {
        self.events().cues().iter().filter(|cue| cue.kind == kind).count()
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.events().faults().iter().map(|report| report.fault).collect()
    }
}

/// Runs `test` on a fresh rig at each of the tick rates that must agree.
pub fn at_every_rate(toml: &str, test: impl Fn(&mut Rig)) {
    for rate in [1, 30, 60, 64, 128] {
        println!("at {rate} Hz");
        let options = WorldOptions::new().with_tick_rate(TickRate::new(rate).unwrap());
        test(&mut Rig::build(toml, &Registry::new(), options));
    }
}

/// Asserts that the content does not load, with a message that holds each of `words`.
#[track_caller]
pub fn assert_rejected(toml: &str, words: &[&str]) {
    let built = Content::builder().load_str("test.toml", &format!("{STOCK}{toml}")).build();
    let Err(error) = built else { panic!("this loaded: {toml}") };
    let messages: Vec<_> = error.diagnostics().iter().map(|d| format!("{d:?}")).collect();
    let text = messages.join("\n");
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in {text}");
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    let tolerance = 1e-9 * expected.abs().max(1.0);
    assert!((actual - expected).abs() <= tolerance, "expected {expected}, found {actual}");
}

/// The TOML of an infinite effect with one modifier.
pub fn lasting(name: &str, attribute: &str, op: &str, value: &str) -> String {
    instant(name, attribute, op, value) + "duration = \"infinite\"\n"
}

/// The TOML of an instant effect with one modifier.
pub fn instant(name: &str, attribute: &str, op: &str, value: &str) -> String {
    let modifier = format!(r#"{{ attribute = "{attribute}", op = "{op}", value = "{value}" }}"#);
    format!("\n[effects.{name}]\nmodifiers = [{modifier}]\n")
}
