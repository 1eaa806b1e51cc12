use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use prowess::*;

use crate::rig::{Rig, assert_near, at_every_rate, instant, lasting};

fn hooked<H: AttributeHook + Clone>(hook: H) -> Rig {
    let mut registry = Registry::new();
    registry.attribute_hook("test.hook", move |_| Some(hook.clone()));
    let effects =
        instant("Heal", "Life", "add", "10 * level") + &lasting("Buff", "Life", "add", "1");
    let set = "[attribute_sets.S]\nLife = { base = 95, hooks = ['test.hook'] }";
    Rig::with(&(effects + set), &registry)
}

#[derive(Clone)]
struct CapCurrent;

impl AttributeHook for CapCurrent {
    fn clamp_current(&self, _: ActorRef<'_>, current: f64) -> f64 {
        current.min(100.0)
    }
}

#[test]
fn a_clamp_on_the_current_value_leaves_the_base_alone() {
    let mut rig = hooked(CapCurrent);
    rig.apply_with("Heal", |spec| spec.with_level(2.0));
    assert_eq!((rig.base("Life"), rig.value("Life")), (115.0, 100.0));
}

/// Halves a change, vetoes a negative one, caps the base at 98, and logs each call.
#[derive(Clone, Default)]
struct Spy(Arc<Mutex<Vec<String>>>);

impl Spy {
    fn log(&self, line: String) {
        self.0.lock().unwrap().push(line);
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl AttributeHook for Spy {
    fn before_execute(&self, _: ActorRef<'_>, change: &mut Change<'_>) -> ControlFlow<()> {
        self.log(format!("before {}", change.value));
        change.value /= 2.0;
        if change.value < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn clamp_base(&self, _: ActorRef<'_>, base: f64) -> f64 {
        self.log(format!("base {base}"));
        base.min(98.0)
    }

    fn clamp_current(&self, _: ActorRef<'_>, current: f64) -> f64 {
        self.log(format!("current {current}"));
        current
    }

    fn after_execute(&self, actor: &mut ActorMut<'_>, change: &Change<'_>) -> Result<(), Error> {
        let is_change = |event: &Event| matches!(event.kind, EventKind::AttributeChanged { .. });
        let reported = actor.world().events().iter().filter(is_change).count();
        self.log(format!("after {}, {reported} reported", change.value));
        Ok(())
    }
}

#[test]
fn hooks_run_in_order_around_an_executed_modifier() {
    let spy = Spy::default();
    let mut rig = hooked(spy.clone());
    spy.take();
    rig.apply("Heal");
    assert_eq!(spy.take(), ["before 10", "base 100", "current 98", "after 5, 1 reported"]);

    rig.apply_with("Heal", |spec| spec.with_level(-1.0));
    assert_eq!((spy.take(), rig.value("Life")), (vec!["before -10".into()], 98.0));

    rig.apply("Buff");
    assert_eq!(spy.take(), ["base 98", "current 99"]);
}

#[test]
fn a_meta_attribute_is_passed_on_and_zeroed() {
    let set = r#"
        [attribute_sets.S]
        Shield = { base = 20, min = 0, max = 25 }
        Damage = { meta = true, drains = ["Shield", "Health"], event = "Data.Damage" }
        Repair = { meta = true, fills = ["Shield", "Health"] }
    "#;
    let effects = instant("Hit", "Damage", "add", "35") + &instant("Fix", "Repair", "add", "30");
    let mut rig = Rig::new(&(effects + set));
    rig.set("Health", 60.0);
    rig.apply("Hit");
    assert_eq!(["Damage", "Shield", "Health"].map(|name| rig.value(name)), [0.0, 0.0, 45.0]);
    let event = rig.events().iter().find_map(|event| match event.kind {
        EventKind::Gameplay { detail, .. } => rig.events().gameplay_event(detail),
        _ => None,
    });
    assert_eq!(event.map(|e| (e.magnitude, e.instigator)), Some((35.0, Some(rig.source))));

    rig.apply("Fix");
    assert_eq!(["Repair", "Shield", "Health"].map(|name| rig.value(name)), [0.0, 25.0, 50.0]);
}

#[test]
fn running_empty_is_announced_once() {
    let set = "[attribute_sets.S]\nLife = { base = 50, min = 0, on_empty = 'Undead' }";
    let mut rig = Rig::new(&(instant("Hit", "Life", "add", "-30") + set));
    for announced in [0, 1, 1] {
        rig.apply("Hit");
        assert_eq!(rig.times(|kind| matches!(kind, EventKind::Gameplay { .. })).len(), announced);
    }
}

#[test]
fn regeneration_fills_to_the_bound_and_wakes_when_there_is_room() {
    let set =
        "[attribute_sets.S]\nMana = { base = 30, max = 50, regen = 'if(has(self, Wet), 0, 8)' }";
    at_every_rate(set, |rig| {
        rig.run_until(2.0);
        assert_near(rig.value("Mana"), 46.0);
        rig.run_until(4.0);
        assert_eq!(rig.value("Mana"), 50.0);
        rig.tag("Wet");
        rig.set("Mana", 10.0);
        rig.run_until(6.0);
        rig.untag("Wet");
        rig.run_until(7.0);
        assert_near(rig.value("Mana"), 18.0);
    });
}

/// Heals one point a tick up to 100, and counts how often it is asked.
#[derive(Clone, Default)]
struct Mend(Arc<AtomicUsize>);

impl AttributeHook for Mend {
    fn wants_ticks(&self, actor: ActorRef<'_>) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        actor.attribute(actor.world().content().find("Life").unwrap()) < Some(100.0)
    }

    fn tick(&self, actor: &mut ActorMut<'_>) -> Result<(), Error> {
        actor.modify(actor.content().find("Life").unwrap(), Op::Add, 1.0).map(drop)
    }
}

#[test]
fn a_hook_ticks_only_while_it_asks_and_costs_nothing_after() {
    let mend = Mend::default();
    let mut rig = hooked(mend.clone());
    rig.run_until(1.0);
    assert_eq!(rig.value("Life"), 100.0);
    mend.0.store(0, Ordering::Relaxed);
    rig.run_until(2.0);
    assert_eq!(mend.0.load(Ordering::Relaxed), 0);
    rig.set("Life", 90.0);
    rig.game.world.step();
    assert_eq!(rig.value("Life"), 91.0);
}

struct Inert;

impl AttributeHook for Inert {}

/// A change to an attribute with no hook skips the stages that hooks need.
#[test]
fn a_hook_that_does_nothing_changes_no_event() {
    let play = |hooks: &str| {
        let mut registry = Registry::new();
        registry.attribute_hook("test.inert", |_| Some(Inert));
        let mut content = format!(
            "[attribute_sets.S]
            Life = {{ base = 60, min = 0, max = 'Health', on_empty = 'Undead', hooks = {hooks} }}
            Shield = {{ base = 25, min = 0, hooks = {hooks} }}
            Harm = {{ meta = true, drains = ['Shield', 'Life'], event = 'Wet', hooks = {hooks} }}
            Care = {{ meta = true, fills = ['Life'], event = 'Haste', hooks = {hooks} }}"
        );
        let names = ["Harm", "Care", "Shield", "Life"];
        for name in names {
            content += &(instant(name, name, "add", "level - 10") + "cues = ['Cue.Hit']\n");
        }
        let mut rig = Rig::with(&content, &registry);
        // Ten in thirteen are harm, so both attributes run out.
        for turn in 0..300 {
            let (name, level) = (names[(turn * 5 % 13_usize).saturating_sub(9)], turn * 37 % 61);
            rig.apply_with(name, |spec| spec.with_level(level as f64));
        }
        assert!(rig.changes("Life").iter().any(|&(_, new)| new == 0.0));
        let details = |event: Event| match event.kind {
            EventKind::Gameplay { detail, .. } => rig.events().gameplay_event(detail).cloned(),
            _ => None,
        };
        let events = rig.events().iter().map(|event| (event.kind, details(event)));
        (Vec::from_iter(events), rig.events().cues().to_vec())
    };
    assert_eq!(play("[]"), play("['test.inert']"));
}
