//! A hero and a foe at 100 ticks a second. Every tick is restored and done twice, and a fault
//! that a test does not take fails it.
//!
//! In content, `@A` is a step that leaves the mark `A`, and `@A[formula]` gives the mark a value.

use std::ops::{Deref, DerefMut};

use prowess::*;

use crate::support::Game;

const PRELUDE: &str = include_str!("rig.toml");

/// Steps that last until the ability is stopped.
pub const FOREVER: &str = r#"steps = [{ do = "wait", seconds = "infinite" }]"#;

pub struct Rig {
    game: Game,
    pub hero: ActorId,
    pub foe: ActorId,
}

pub fn source(toml: &str) -> String {
    let mut parts = toml.split('@');
    let mut text = format!("{PRELUDE}\n{}", parts.next().unwrap());
    for part in parts {
        let (name, rest) = part.split_at(1);
        let valued = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (value, rest) = valued.unwrap_or(("0", rest));
        text += &format!(r#"{{ do = "message", channel = "Mark.{name}", magnitude = "{value}" }}"#);
        text += rest;
    }
    text.replace("FOREVER", FOREVER)
}

pub fn at_rate(ticks_per_second: u32) -> WorldOptions {
    WorldOptions::new().with_tick_rate(TickRate::new(ticks_per_second).unwrap())
}

/// The messages of the errors that the content is refused with.
#[track_caller]
pub fn load_error(toml: &str, registry: &Registry) -> String {
    let built = Content::builder().register(registry).load_str("test.toml", &source(toml)).build();
    built.map(drop).unwrap_err().to_string()
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

impl Rig {
    /// The hero has no abilities yet.
    #[track_caller]
    pub fn with(toml: &str, registry: &Registry, options: WorldOptions) -> Self {
        let mut game = Game::with(&source(toml), registry, options);
        let vitals = game.id("Vitals");
        let [hero, foe] = [(); 2].map(|()| {
            let mut actor = game.world.spawn();
            actor.grant_attributes(vitals).unwrap();
            actor.id()
        });
        game.world.clear_events();
        Self { game, hero, foe }
    }

    #[track_caller]
    pub fn bare(toml: &str) -> Self {
        Self::with(toml, &Registry::new(), at_rate(100))
    }

    /// The hero has every ability, and `Main` is bound to `Input.A`.
    #[track_caller]
    pub fn new(toml: &str) -> Self {
        Self::registered(toml, &Registry::new())
    }

    #[track_caller]
    pub fn registered(toml: &str, registry: &Registry) -> Self {
        let mut rig = Self::with(toml, registry, at_rate(100));
        let content = rig.world.content().clone();
        for (_, name) in content.all::<AbilityId>() {
            if name == "Main" {
                rig.bind(name, "Input.A")
            } else {
                rig.give(name)
            };
        }
        rig
    }

    /// The hero has just started `Main`, made of `steps`, aimed at the foe.
    #[track_caller]
    pub fn running(steps: &str) -> Self {
        Self::running_with(steps, "")
    }

    /// `more` may add keys to `Main`, and then other definitions.
    #[track_caller]
    pub fn running_with(steps: &str, more: &str) -> Self {
        let mut rig = Self::new(&format!("[abilities.Main]\nsteps = [{steps}]\n{more}"));
        rig.start("Main");
        rig
    }

    pub fn me(&self) -> ActorRef<'_> {
        self.actor(self.hero)
    }

    pub fn act(&mut self) -> ActorMut<'_> {
        self.game.edit(self.hero)
    }

    #[track_caller]
    pub fn give(&mut self, ability: &str) -> AbilityHandle {
        self.game.grant(self.hero, ability)
    }

    #[track_caller]
    pub fn bind(&mut self, ability: &str, input: &str) -> AbilityHandle {
        let grant = Grant::new(self.id(ability)).with_input(self.id(input));
        self.act().grant(grant).unwrap()
    }

    #[track_caller]
    pub fn ability(&self, name: &str) -> AbilityRef<'_> {
        self.me().ability(self.id::<AbilityId>(name)).unwrap()
    }

    #[track_caller]
    pub fn is_active(&self, ability: &str) -> bool {
        self.me().is_active(self.id::<AbilityId>(ability))
    }

    /// Activates an ability at the foe, and gives the reason if it is refused.
    #[track_caller]
    pub fn attempt(&mut self, ability: &str) -> Option<Reason> {
        let (ability, foe) = (self.id::<AbilityId>(ability), self.foe);
        match self.act().activate_on(ability, &[foe.into()]) {
            Ok(_) => None,
            Err(Error::Refused(refusal)) => Some(refusal.reason),
            Err(other) => panic!("{other}"),
        }
    }

    #[track_caller]
    pub fn start(&mut self, ability: &str) {
        assert_eq!(self.attempt(ability), None);
    }

    #[track_caller]
    pub fn cancel(&mut self, ability: &str) -> usize {
        let ability: AbilityId = self.id(ability);
        self.act().cancel(ability).unwrap()
    }

    #[track_caller]
    pub fn add_tag(&mut self, tag: &str) {
        let tag = self.id(tag);
        self.act().add_tag(tag).unwrap();
    }

    #[track_caller]
    pub fn remove_tag(&mut self, tag: &str) {
        let tag = self.id(tag);
        assert!(self.act().remove_tag(tag).unwrap());
    }

    #[track_caller]
    pub fn holds(&self, tag: &str) -> bool {
        self.has(self.hero, tag)
    }

    #[track_caller]
    pub fn own(&self, attribute: &str) -> f64 {
        self.value(self.hero, attribute)
    }

    #[track_caller]
    pub fn set(&mut self, attribute: &str, base: f64) {
        let attribute = self.id(attribute);
        self.act().set_base(attribute, base).unwrap();
    }

    #[track_caller]
    pub fn affect(&mut self, actor: ActorId, effect: &str) {
        let spec = Spec::new(self.id(effect));
        self.edit(actor).apply(&spec).unwrap();
    }

    #[track_caller]
    pub fn send(&mut self, tag: &str, magnitude: f64) {
        let (tag, mut payload) = (self.id(tag), GameplayEvent::default());
        (payload.instigator, payload.magnitude) = (Some(self.foe), magnitude);
        self.act().send_event(tag, &payload).unwrap();
    }

    /// Runs input at this instant.
    #[track_caller]
    pub fn input(&mut self, input: Input) {
        self.act().submit(input).unwrap();
        self.act().flush_input().unwrap();
    }

    #[track_caller]
    pub fn press(&mut self, input: &str) {
        self.input(Input::Press(self.id(input)));
    }

    #[track_caller]
    pub fn release(&mut self, input: &str) {
        self.input(Input::Release(self.id(input)));
    }

    #[track_caller]
    pub fn tick(&mut self) {
        self.world.step_twice(|_| ()).unwrap();
    }

    #[track_caller]
    pub fn until(&mut self, seconds: f64) -> &mut Self {
        while self.world.now() < Time::from_seconds(seconds) {
            self.tick();
        }
        self.assert_saves_exactly();
        self
    }

    /// The marks so far, such as `A@0 B=3@0.5`. A value of 0 is left out.
    pub fn marks(&self) -> String {
        let events = self.world.events();
        let marks = events.iter().filter_map(|event| {
            let EventKind::Message { channel, detail, .. } = event.kind else { return None };
            let name = self.world.content().name(channel)?.strip_prefix("Mark.")?;
            let value = rounded(events.message(detail)?.body::<Verb>()?.magnitude);
            let value = if value == 0.0 { String::new() } else { format!("={value}") };
            Some(format!("{name}{value}@{}", rounded(event.time.seconds())))
        });
        marks.collect::<Vec<_>>().join(" ")
    }

    /// What has happened to abilities so far, such as `Main started, Main cancelled`.
    pub fn history(&self) -> String {
        use EventKind as E;
        let lines = self.world.events().iter().filter_map(|event| {
            let (ability, what) = match event.kind {
                E::AbilityActivated { ability, .. } => (ability, "started"),
                E::AbilityCommitted { ability, .. } => (ability, "committed"),
                E::AbilityRefused { ability, .. } => (ability, "refused"),
                E::CommitFailed { ability, .. } => (ability, "failed to commit"),
                E::AbilityEnded { ability, ending: Ending::Finished, .. } => (ability, "finished"),
                E::AbilityEnded { ability, .. } => (ability, "cancelled"),
                E::AbilityRevoked { ability, .. } => (ability, "revoked"),
                _ => return None,
            };
            Some(format!("{} {what}", self.world.content().name(ability)?))
        });
        lines.collect::<Vec<_>>().join(", ")
    }

    pub fn cues(&self) -> Vec<CueKind> {
        self.world.events().cues().iter().map(|cue| cue.kind).collect()
    }

    /// Returns the faults, and clears all events.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        let faults = self.world.events().faults().iter().map(|report| report.fault).collect();
        self.world.clear_events();
        faults
    }

    #[track_caller]
    pub fn assert_nothing_held(&self) {
        for actor in self.world.view().actors() {
            assert_eq!(actor.tags().iter().count(), 0, "{actor:?}");
            assert_eq!(actor.lasting_cues().count(), 0, "{actor:?}");
            assert_eq!(actor.effects().count(), 0, "{actor:?}");
            assert!(!actor.abilities().any(AbilityRef::is_active), "{actor:?}");
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.world.events().faults(), []);
        }
    }
}

impl Deref for Rig {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}
