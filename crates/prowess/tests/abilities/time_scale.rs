//! Scaling and pausing one actor's time.

use prowess::*;

use crate::support::Game;

const CONTENT: &str = r#"
tags = ["Event.Strike"]
settings.time_scale = "Tempo"
attribute_sets.Vitals = { Tempo = 1, Health = 100, Mana = { regen = 10 }, Held = 0 }
montages.Swing = { length = 2, markers = [{ at = 1.5, event = "Event.Strike" }] }

[effects]
Bleed = { duration = 1.5, period = 0.5, execute_on_apply = false, modifiers = [{ attribute = "Health", value = -1 }] }
Deadline = { duration = 1.5, clock = "world" }
Haste = { duration = 0.205, modifiers = [{ attribute = "Tempo", op = "compound", value = 3 }] }
Stasis = { duration = 0.77, modifiers = [{ attribute = "Tempo", op = "override", value = 0 }] }
Rush = { duration = 1, clock = "own", modifiers = [{ attribute = "Tempo", value = 1 }] }
Frozen = { duration = "infinite", modifiers = [{ attribute = "Tempo", op = "override", value = 0 }] }
Bubble = { duration = 1, aura = { effect = "Frozen", range = 3, side = "any" } }
Note = { modifiers = [{ attribute = "Held", op = "override", value = "level" }] }

[abilities]
Cast = { cooldown = 1.5, steps = [{ do = "commit" }, { do = "wait", seconds = 1.5 }] }
Fuse = { steps = [{ do = "wait", seconds = 1.5, clock = "world" }] }
Slash = { steps = [{ do = "play_montage", montage = "Swing" }] }
Draw = { steps = [{ do = "wait_release", timeout = 1, into = "held" }, { do = "apply", effect = "Note", level = "held + elapsed" }] }
"#;

struct Scene {
    game: Game,
    hero: ActorId,
}

impl Scene {
    fn at(rate: u32) -> Self {
        let mut game = Game::with(CONTENT, &Registry::new(), crate::rig::at_rate(rate));
        Self { hero: game.spawn(), game }
    }

    fn me(&self) -> ActorRef<'_> {
        self.game.actor(self.hero)
    }

    fn apply(&mut self, effect: &str) {
        let spec = Spec::new(self.game.id(effect));
        self.game.edit(self.hero).apply(&spec).unwrap();
    }

    fn start(&mut self, ability: &str) {
        let handle = self.game.grant(self.hero, ability);
        self.game.edit(self.hero).activate(handle).unwrap();
    }

    fn scale(&mut self, scale: f64) {
        self.game.edit(self.hero).set_time_scale(scale).unwrap();
    }

    fn until(&mut self, seconds: f64) {
        while self.game.world.now() < Time::from_seconds(seconds) {
            self.game.world.step_twice(|_| ()).unwrap();
        }
    }

    /// When each timer fired, by the name of what it belongs to.
    fn firings(&self) -> Vec<(&str, Time)> {
        let content = self.game.world.content();
        let firings = self.game.world.events().iter().filter_map(|event| {
            let name = match event.kind {
                EventKind::EffectTicked { .. } => "tick",
                EventKind::EffectRemoved { effect, .. } => {
                    content.name(effect).unwrap_or("cooldown")
                }
                EventKind::AbilityEnded { ability, .. } => content.name(ability)?,
                EventKind::Gameplay { .. } => "marker",
                _ => return None,
            };
            Some((name, event.time))
        });
        firings.collect()
    }

    #[track_caller]
    fn assert_firings(&self, expected: &[(&str, f64)]) {
        let expected = expected.iter().map(|&(name, at)| (name, Time::from_seconds(at)));
        assert_eq!(self.firings(), Vec::from_iter(expected));
    }
}

#[test]
fn every_timer_follows_the_scale_exactly_at_any_tick_rate() {
    for rate in [7, 30, 64, 128] {
        let mut scene = Scene::at(rate);
        scene.apply("Bleed");
        scene.start("Cast");
        scene.start("Slash");
        // Three times as fast for 0.205 s gains 0.41 s.
        scene.apply("Haste");
        scene.until(2.0);
        scene.assert_firings(&[
            ("tick", 0.5 / 3.0),
            ("Haste", 0.205),
            ("tick", 0.59),
            ("tick", 1.09),
            ("Bleed", 1.09),
            ("cooldown", 1.09),
            ("marker", 1.09),
            ("Cast", 1.09),
            ("Slash", 1.59),
        ]);
        assert!((scene.game.value(scene.hero, "Mana") - 24.1).abs() < 1e-9, "at {rate} Hz");
    }
}

#[test]
fn a_pause_holds_all_but_what_counts_the_worlds_seconds() {
    let mut scene = Scene::at(10);
    scene.apply("Deadline");
    ["Cast", "Fuse", "Slash"].into_iter().for_each(|ability| scene.start(ability));
    scene.until(0.5);
    scene.apply("Stasis");
    scene.until(1.2);
    let (cast, second) = (scene.me().abilities().next().unwrap(), Time::from_seconds(1.0));
    assert_eq!((scene.me().time_scale(), cast.cooldown_remaining()), (0.0, second));
    assert_eq!(cast.runs().next().unwrap().progress(), Some(1.0 / 3.0));
    assert_eq!(scene.me().montage().unwrap().position(), Time::from_seconds(0.5));
    assert_eq!(scene.game.value(scene.hero, "Mana"), 5.0);
    scene.until(2.5);
    let resumed = [("cooldown", 2.27), ("marker", 2.27), ("Cast", 2.27)];
    scene.assert_firings(
        &[&[("Stasis", 1.27), ("Deadline", 1.5), ("Fuse", 1.5)][..], &resumed].concat(),
    );
}

#[test]
fn an_aura_that_pauses_its_own_holder_still_ends() {
    let mut scene = Scene::at(60);
    scene.game.edit(scene.hero).set_position(Vec3::ZERO).unwrap();
    scene.start("Cast");
    scene.apply("Bubble");
    scene.until(3.0);
    scene.assert_firings(&[("Bubble", 1.0), ("Frozen", 1.0), ("cooldown", 2.5), ("Cast", 2.5)]);
}

#[test]
fn an_effect_that_scales_time_may_ask_to_be_scaled_itself() {
    let mut scene = Scene::at(10);
    scene.apply("Rush");
    scene.until(1.0);
    scene.assert_firings(&[("Rush", 0.5)]);
    assert_eq!(scene.me().own_time(), Time::from_seconds(1.5));
}

#[test]
fn the_games_scale_multiplies_the_attribute_and_outlasts_it() {
    let mut scene = Scene::at(10);
    scene.scale(0.5);
    scene.apply("Haste");
    assert_eq!(scene.me().time_scale(), 1.5);
    scene.until(1.0);
    assert_eq!(
        (scene.me().time_scale(), scene.me().own_tick_length()),
        (0.5, Time::from_seconds(0.05))
    );
    scene.scale(100.0);
    scene.apply("Haste");
    assert_eq!(scene.me().time_scale(), 100.0);
}

#[test]
fn a_run_measures_its_owners_own_time() {
    let mut scene = Scene::at(10);
    scene.scale(4.0);
    scene.until(1.0);
    scene.start("Draw");
    scene.until(2.0);
    scene.assert_firings(&[("Draw", 1.25)]);
    assert_eq!(scene.game.value(scene.hero, "Held"), 2.0);
}

#[test]
fn a_scale_out_of_range_is_refused() {
    let mut scene = Scene::at(10);
    let mut hero = scene.game.edit(scene.hero);
    assert_eq!(
        [-1.0, 101.0].map(|scale| hero.set_time_scale(scale)),
        [Err(Error::BadTimeScale); 2]
    );
    assert_eq!(hero.set_time_scale(f64::NAN), Err(Error::NotFinite));
    assert_eq!(scene.me().time_scale(), 1.0);
}

#[test]
fn awkward_scales_fire_at_the_same_moments_at_any_tick_rate() {
    for scale in [0.0137, 0.7, std::f64::consts::PI, 99.99] {
        let [slow, fast] = [3, 50].map(|rate| {
            let mut scene = Scene::at(rate);
            scene.scale(scale);
            ["Haste", "Rush", "Bleed"].into_iter().for_each(|effect| scene.apply(effect));
            scene.start("Slash");
            scene.game.run_until(200.0);
            scene
        });
        assert_eq!(slow.firings().len(), 8);
        assert_eq!(slow.firings(), fast.firings(), "at a scale of {scale}");
    }
}
