//! Auras.

use prowess::*;

use crate::rig::{Rig, load_error};

const AURAS: &str = r#"
[effects.Rallied]
duration = "infinite"
modifiers = [{ attribute = "Power", value = "level" }]
cues = ["Cue.Glow"]
apply_if = "!Is.Dead"

[effects.Banner]
duration = "infinite"
active_while = "!Is.Stunned"
aura = { effect = "Rallied", range = "Mana / 6", side = "allies" }

[effects.Drum]
duration = 1
aura = { effect = "Rallied", range = 5, side = "other_allies", overlap = "stack" }

[effects.Scorched]
duration = "infinite"
period = 1
execute_on_apply = false
modifiers = [{ attribute = "Health", value = "-source.Power" }]

[effects.Flames]
duration = "infinite"
aura = { effect = "Scorched", range = 5, side = "enemies", most = 1 }

[effects.Aloof]
duration = 0.1
immune_to = { effect = "Rallied" }
removes = { effect = "Rallied" }
"#;

/// The hero stands at the origin, and the foe, of another team, at x = 3.
pub fn field(toml: &str) -> Rig {
    let mut rig = Rig::new(toml);
    for (actor, x, team) in [(rig.hero, 0.0, 0), (rig.foe, 3.0, 1)] {
        rig.edit(actor).set_team(Team(team)).unwrap();
        rig.walk(actor, x);
    }
    rig
}

impl Rig {
    pub fn walk(&mut self, actor: ActorId, x: f32) {
        self.edit(actor).set_position(Vec3::X * x).unwrap();
    }

    pub fn recruit(&mut self, team: u32, position: impl Into<Vec3>) -> ActorId {
        let actor = self.spawn();
        self.edit(actor).set_team(Team(team)).unwrap();
        self.edit(actor).set_position(position.into()).unwrap();
        actor
    }

    fn raise(&mut self, actor: ActorId, aura: &str, level: f64) -> EffectHandle {
        let spec = Spec::new(self.id(aura)).with_level(level);
        self.edit(actor).apply(&spec).unwrap().handle().unwrap()
    }

    fn power(&self, actor: ActorId) -> f64 {
        self.value(actor, "Power")
    }

    fn count(&self, actor: ActorId, is_wanted: impl Fn(EventKind) -> bool) -> usize {
        self.world
            .events()
            .iter()
            .filter(|event| event.actor == actor && is_wanted(event.kind))
            .count()
    }
}

#[test]
fn the_effect_comes_and_goes_as_actors_enter_and_leave() {
    let mut rig = field(AURAS);
    let friend = rig.recruit(0, [6.0, 0.0, 0.0]);
    rig.raise(rig.hero, "Banner", 2.0);
    assert_eq!([rig.hero, friend, rig.foe].map(|actor| rig.power(actor)), [12.0, 10.0, 10.0]);
    for (x, power) in [(5.0, 12.0), (4.0, 12.0), (5.1, 10.0)] {
        rig.walk(friend, x);
        rig.tick();
        assert_eq!(rig.power(friend), power);
    }
    rig.set("Mana", 60.0);
    rig.world.sim().refresh_auras();
    assert_eq!(rig.power(friend), 12.0);
    assert_eq!(rig.count(friend, |kind| matches!(kind, EventKind::EffectApplied { .. })), 2);
}

#[test]
fn it_ends_at_once_with_its_source() {
    let endings: [fn(&mut Rig, EffectHandle); 4] = [
        |rig, aura| rig.act().remove_effect(aura).unwrap(),
        |rig, _| rig.add_tag("Is.Stunned"),
        |rig, _| rig.act().despawn().unwrap(),
        |rig, _| rig.act().stop_everything().unwrap(),
    ];
    for end in endings {
        let mut rig = field(AURAS);
        let friend = rig.recruit(0, Vec3::X);
        let aura = rig.raise(rig.hero, "Banner", 1.0);
        rig.tick();
        assert_eq!(rig.power(friend), 11.0);
        end(&mut rig, aura);
        assert_eq!(rig.actor(friend).effects().count(), 0);
        rig.tick();
    }
}

#[test]
fn of_overlapping_auras_the_strongest_counts_and_hands_over_without_a_gap() {
    let mut rig = field(AURAS);
    let [friend, captain] = [4.0, 8.0].map(|x| rig.recruit(0, [x, 0.0, 0.0]));
    rig.raise(rig.hero, "Banner", 1.0);
    rig.raise(captain, "Banner", 3.0);
    let source = |rig: &Rig| rig.actor(friend).effects().next().unwrap().spec().source();
    assert_eq!((rig.power(friend), source(&rig)), (13.0, Some(captain)));
    rig.walk(captain, 20.0);
    rig.tick();
    assert_eq!((rig.power(friend), source(&rig)), (11.0, Some(rig.hero)));
    assert_eq!(
        rig.count(friend, |kind| matches!(kind, EventKind::Cue { kind: CueKind::Added, .. })),
        1
    );
    assert_eq!(rig.count(friend, |kind| matches!(kind, EventKind::EffectRemoved { .. })), 0);
}

#[test]
fn auras_that_stack_add_up_and_each_ends_at_its_own_exact_time() {
    let mut rig = field(AURAS);
    let [friend, drummer] = [1.0, 2.0].map(|x| rig.recruit(0, [x, 0.0, 0.0]));
    rig.raise(rig.hero, "Drum", 1.0);
    rig.until(0.5).raise(drummer, "Drum", 2.0);
    assert_eq!([rig.hero, friend, drummer].map(|actor| rig.power(actor)), [12.0, 13.0, 11.0]);
    assert_eq!(rig.until(1.0).power(friend), 12.0);
    assert_eq!(rig.until(1.5).power(friend), 10.0);
}

#[test]
fn the_effect_follows_the_auras_level() {
    let mut rig = field(AURAS);
    let aura = rig.raise(rig.hero, "Banner", 1.0);
    rig.act().set_effect_level(aura, 4.0).unwrap();
    rig.tick();
    assert_eq!(rig.own("Power"), 14.0);
}

#[test]
fn an_actor_that_cannot_have_the_effect_gets_it_once_it_can_and_is_not_pestered() {
    let mut rig = field(AURAS);
    rig.add_tag("Is.Dead");
    rig.raise(rig.hero, "Banner", 1.0);
    assert_eq!(rig.until(0.1).own("Power"), 10.0);
    rig.remove_tag("Is.Dead");
    assert_eq!(rig.until(0.2).own("Power"), 11.0);
    rig.affect(rig.hero, "Aloof");
    assert_eq!(rig.until(0.29).own("Power"), 10.0);
    assert_eq!(rig.until(0.3).own("Power"), 11.0);
    assert_eq!(rig.count(rig.hero, |kind| matches!(kind, EventKind::EffectRefused { .. })), 0);
}

#[test]
fn a_periodic_aura_hurts_the_nearest_enemy_with_its_holders_power() {
    let mut rig = field(AURAS);
    let other = rig.recruit(1, [4.0, 0.0, 0.0]);
    rig.set("Power", 7.0);
    rig.raise(rig.hero, "Flames", 1.0);
    rig.until(2.5).walk(other, 1.0);
    rig.until(4.0);
    assert_eq!([rig.foe, other].map(|actor| rig.value(actor, "Health")), [86.0, 93.0]);
}

#[test]
fn a_body_passes_the_effect_to_its_owner() {
    let mut rig = field(AURAS);
    let (player, body) = (rig.spawn(), rig.recruit(0, Vec3::X));
    rig.edit(player).set_team(Team(0)).unwrap();
    rig.edit(player).set_avatar(body).unwrap();
    rig.raise(rig.hero, "Banner", 1.0);
    assert_eq!([player, body].map(|actor| rig.power(actor)), [11.0, 10.0]);
}

#[test]
fn an_actor_restored_on_its_own_is_put_right_by_the_next_tick() {
    let mut rig = field(AURAS);
    let friend = rig.recruit(0, Vec3::X);
    let outside = rig.actor(friend).snapshot();
    let aura = rig.raise(rig.hero, "Banner", 1.0);
    let inside = rig.actor(friend).snapshot();
    rig.world.restore_actor(&outside).unwrap();
    rig.tick();
    assert_eq!(rig.power(friend), 11.0);
    rig.act().remove_effect(aura).unwrap();
    rig.world.restore_actor(&inside).unwrap();
    rig.tick();
    assert_eq!(rig.power(friend), 10.0);
}

#[test]
fn an_aura_over_still_actors_changes_nobody() {
    let mut rig = field(AURAS);
    rig.recruit(0, Vec3::X);
    rig.raise(rig.hero, "Banner", 1.0);
    let mut changed = Vec::new();
    rig.world.take_changed(&mut changed);
    rig.world.step();
    rig.world.take_changed(&mut changed);
    assert_eq!(changed, []);
}

#[test]
fn an_effect_that_an_aura_cannot_hold_is_a_load_error() {
    let cases = [
        ("duration = 1\naura = { effect = 'Wet', range = 1 }", "needs `duration = \"infinite\"`"),
        ("duration = 1\naura = { effect = 'Might', range = 1 }", "cannot have `stacking`"),
        ("duration = 'infinite'\naura = { effect = 'X', range = 1 }", "is an aura itself"),
        (
            "duration = 1\naura = { effect = 'Y', range = 1 }\n[effects.Y]\nduration = 'infinite'\npool = 1",
            "cannot have a `pool`",
        ),
        ("aura = { effect = 'Rallied', range = 1 }", "`aura` needs a `duration`"),
        ("duration = 1\naura = { effect = 'Rallied' }", "`range` is missing"),
        (
            "duration = 1\nvisible = 'server'\naura = { effect = 'Rallied', range = 1 }",
            "must see the aura",
        ),
    ];
    for (keys, expected) in cases {
        let error = load_error(&format!("{AURAS}\n[effects.X]\n{keys}"), &Registry::new());
        assert!(error.contains(expected), "{keys}: {error}");
    }
}

/// The armour that an ally has after two still seconds in an aura whose effect has these keys.
fn armour_in_aura_of(keys: &str) -> Option<f64> {
    let content = Content::from_toml(&format!(
        "attribute_sets.Stats = {{ Armour = 0, Health = 100 }}
        effects.Slow.duration = 5
        effects.Talent = {{ duration = 'infinite', adjusts = [{{ effects = 'Devoted', add = {{ below = 100 }} }}] }}
        effects.Devotion = {{ duration = 9, aura = {{ effect = 'Devoted', range = 5 }} }}
        [effects.Devoted]
        duration = 'infinite'
        params.below = 50
        modifiers = [{{ attribute = 'Armour', value = 3 }}]
        {keys}"
    ))
    .unwrap();
    let mut world = World::new(content.clone());
    let [ally, _] = [&["Slow"][..], &["Talent", "Devotion"]].map(|effects| {
        let mut actor = world.spawn();
        actor.grant_attributes(content.find("Stats").unwrap()).unwrap();
        actor.set_position(Vec3::ZERO).unwrap();
        for effect in effects {
            actor.apply(&Spec::new(content.find(effect).unwrap())).unwrap();
        }
        actor.id()
    });
    (0..120).for_each(|_| world.step());
    world.actor(ally).unwrap().attribute(content.find("Armour").unwrap())
}

#[test]
fn an_auras_condition_sees_the_variables_and_adjustments_of_its_effect() {
    assert_eq!(armour_in_aura_of("variables.least = 50\napply_if = 'least > 10'"), Some(3.0));
    assert_eq!(armour_in_aura_of("apply_if = 'Health < below'"), Some(3.0));
    assert_eq!(armour_in_aura_of("apply_if = 'Health > below'"), Some(0.0));
}

#[test]
fn an_aura_gives_its_effect_once_a_formula_allows_it_although_nothing_has_moved() {
    assert_eq!(armour_in_aura_of("apply_if = 'remaining(self, Slow) < 4'"), Some(3.0));
    assert_eq!(armour_in_aura_of("apply_if = 'remaining(self, Slow) < 2'"), Some(0.0));
}

#[test]
fn a_still_aura_follows_what_hides_an_actor_from_it() {
    let hiding = "[effects.Veil]\nduration = 1\nfound_if = 'Is.Dead'
        [effects.Fade]\nduration = 2\nfound_if = 'remaining(self, Fade) < 1'";
    for effect in ["Veil", "Fade"] {
        let mut rig = field(&format!("{AURAS}{hiding}"));
        let (hero, foe, scorched) =
            (rig.hero, rig.foe, rig.world.content().find("Scorched").unwrap());
        let spec = |rig: &Rig, name| Spec::new(rig.world.content().find(name).unwrap());
        let [flames, hidden] = ["Flames", effect].map(|name| spec(&rig, name));
        let stacks_after = |rig: &mut Rig, ticks| {
            (0..ticks).for_each(|_| rig.world.step());
            rig.world.actor(foe).unwrap().stacks(scorched)
        };
        rig.edit(hero).apply(&flames).unwrap();
        assert_eq!(stacks_after(&mut rig, 9), 1);
        rig.edit(foe).apply(&hidden).unwrap();
        assert_eq!([9, 110].map(|ticks| stacks_after(&mut rig, ticks)), [0, 1], "{effect}");
    }
}

#[test]
fn overlapping_auras_that_wait_for_a_formula_go_on_alike_after_a_restore() {
    let mut rig = field(
        "[effects]
        Late = { duration = 'infinite', apply_if = 'now > 0.2' }
        Ring = { duration = 9, aura = { effect = 'Late', range = 5, side = 'any' } }",
    );
    let [ring, late] = ["Ring", "Late"].map(|name| rig.world.content().find(name).unwrap());
    for (actor, level) in [(rig.hero, 1.0), (rig.foe, 2.0)] {
        rig.edit(actor).apply(&Spec::new(ring).with_level(level)).unwrap();
    }
    (0..40).for_each(|_| rig.world.step_twice(|_| ()).unwrap());
    assert_eq!(rig.world.actor(rig.hero).unwrap().stacks(late), 1);
}
