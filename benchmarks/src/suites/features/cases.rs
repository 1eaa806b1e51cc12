//! The rows of the `features` suite. Each adds one thing to the case that it is built from.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use prowess::{
    ActorRef, AttributeHook, Change, CueKind, EffectId, EffectRule, EventKind, Registry, Spec,
};

use crate::crowds::{DAMAGE, FULL, USUAL};
use crate::scene::Scene;

pub struct Case {
    pub key: &'static str,
    pub label: &'static str,
    /// TOML for the effect `Hit`.
    pub hit: &'static str,
    /// TOML for what the case adds.
    pub feature: &'static str,
    pub register: fn(&mut Registry),
    pub prepare: fn(&mut Scene) -> Result<()>,
    pub hit_all: fn(&mut Scene, &str) -> Result<()>,
    /// To each hit.
    pub health_lost: f64,
    /// Fails unless the feature was in force, where the loss of Health does not show that.
    pub check: fn(&mut Scene) -> Result<()>,
}

/// In dotted keys, so that a case can add to any table.
pub const SHARED_CONTENT: &str = "
    tags = ['Cue.Hit', 'Debuff.Curse', 'Event.Death', 'Event.Hurt', 'State.Dead']
    attribute_sets.Character.Health.base = 1_000_000
    attribute_sets.Character.Health.min = 0
    attribute_sets.Character.Health.max = 'MaxHealth'
    attribute_sets.Character.MaxHealth = 1_000_000
    attribute_sets.Character.Mana.base = 1_000_000
    attribute_sets.Character.Power = 10
    attribute_sets.Character.Armor = 10
    attribute_sets.Character.Speed = 10
    attribute_sets.Character.Agility = 10
    attribute_sets.Character.Focus = 10
    attribute_sets.Character.Luck = 10
    effects.Curse = { tags = ['Debuff.Curse'], modifiers = [{ attribute = 'Mana', value = -1 }] }";

const RESISTANCE: &str = "
    effects.Resistance.duration = 'infinite'
    effects.Resistance.reactions = [{ attribute = 'Incoming', scale = 0.5 }]";

pub const PLAIN: Case = Case {
    key: "plain",
    label: "A plain hit",
    hit: "effects.Hit.modifiers = [{ attribute = 'Health', value = -7 }]",
    feature: "",
    register: |_| (),
    prepare: |_| Ok(()),
    hit_all: Scene::hit_all,
    health_lost: DAMAGE,
    check: |_| Ok(()),
};

pub const CUE: Case = Case {
    key: "cue",
    label: "Plain, with a cue",
    feature: "effects.Hit.cues = ['Cue.Hit']",
    check: |scene| scene.expect_cue("Cue.Hit", CueKind::Executed),
    ..PLAIN
};

const ATTACK: Case = Case {
    key: "attack",
    label: "An attack: plain, with an attacker",
    hit_all: Scene::attack_all,
    ..PLAIN
};

const META: Case = Case {
    key: "meta",
    label: "Meta: an attack through a meta attribute",
    hit: "
        attribute_sets.Character.Incoming.meta = true
        attribute_sets.Character.Incoming.drains = ['Health']
        effects.Hit.modifiers = [{ attribute = 'Incoming', value = 7 }]",
    ..ATTACK
};

const GAMEPLAY_EVENT: Case = Case {
    key: "gameplay_event",
    label: "Meta, with a gameplay event",
    feature: "attribute_sets.Character.Incoming.event = 'Event.Hurt'",
    check: |scene| scene.expect_gameplay_event("Event.Hurt"),
    ..META
};

pub const OTHERS: &[Case] = &[
    Case {
        key: "cue_read",
        label: "Plain, with a cue that the game reads",
        hit_all: |scene, effect| {
            scene.hit_all(effect)?;
            scene.read_details()
        },
        ..CUE
    },
    Case {
        key: "condition",
        label: "Plain, with a condition on the victim's tags",
        feature: "effects.Hit.apply_if = '!State.Dead'",
        check: |scene| {
            let dead = scene.find("State.Dead")?;
            scene.world.actor_mut(scene.actors[0])?.add_tag(dead)?;
            expect_refused(scene, "Hit")
        },
        ..PLAIN
    },
    Case {
        key: "on_empty",
        label: "Plain, on an attribute with an event for running out",
        feature: "
            attribute_sets.Character.Health.on_empty = 'Event.Death'
            effects.Kill.modifiers = [{ attribute = 'Health', op = 'override', value = 0 }]",
        check: |scene| {
            scene.hit_all("Kill")?;
            scene.expect_gameplay_event("Event.Death")
        },
        ..PLAIN
    },
    Case {
        key: "buffs",
        label: "Plain, on a victim with ten buffs of another attribute",
        feature: "effects.Buff = { duration = 60, modifiers = [{ attribute = 'Speed', value = 1 }] }",
        prepare: |scene| (0..10).try_for_each(|_| scene.apply_to_all("Buff")),
        check: |scene| scene.expect("Speed", USUAL + 10.0),
        ..PLAIN
    },
    Case {
        key: "immunity",
        label: "Plain, with an immunity that does not match",
        feature: "effects.Ward = { duration = 'infinite', immune_to = 'Debuff.Curse' }",
        prepare: |scene| scene.apply_to_all("Ward"),
        check: |scene| expect_refused(scene, "Curse"),
        ..PLAIN
    },
    Case {
        key: "hook",
        label: "Plain, with a hook on the attribute",
        feature: "attribute_sets.Character.Health.hooks = ['game.double']",
        register: register_hook,
        health_lost: 2.0 * DAMAGE,
        ..PLAIN
    },
    Case {
        key: "other_hook",
        label: "Plain, with a hook on another attribute",
        feature: "attribute_sets.Character.Mana.hooks = ['game.double']",
        register: register_hook,
        check: |scene| {
            scene.hit_all("Curse")?;
            scene.expect("Mana", FULL - 2.0)
        },
        ..PLAIN
    },
    Case {
        key: "effect_rule",
        label: "Plain, with a registered effect rule that allows it",
        register: |registry| {
            registry.effect_rule("game.forbid", |keys| keys.named("Curse").map(Forbid));
        },
        check: |scene| expect_refused(scene, "Curse"),
        ..PLAIN
    },
    ATTACK,
    Case {
        key: "formula",
        label: "An attack, with a formula of power and armour",
        hit: "effects.Hit.modifiers = [
            { attribute = 'Health', value = '-source.Power * 110 / (100 + target.Armor)' },
        ]",
        health_lost: USUAL * 110.0 / (100.0 + USUAL),
        ..ATTACK
    },
    META,
    Case {
        key: "shield",
        label: "Meta, with a shield that takes the hit",
        hit: "
            attribute_sets.Character.Shield = { base = 1_000_000, min = 0 }
            attribute_sets.Character.Incoming = { meta = true, drains = ['Shield', 'Health'] }
            effects.Hit.modifiers = [{ attribute = 'Incoming', value = 7 }]",
        health_lost: 0.0,
        check: |scene| {
            scene.expect_event("the shield's loss", |kind| {
                matches!(kind, EventKind::AttributeChanged { old, new, .. } if old - new == DAMAGE && new > 0.0)
            })
        },
        ..META
    },
    GAMEPLAY_EVENT,
    Case {
        key: "gameplay_event_read",
        label: "Meta, with a gameplay event that the game reads",
        hit_all: |scene, effect| {
            scene.attack_all(effect)?;
            scene.read_details()
        },
        ..GAMEPLAY_EVENT
    },
    Case {
        key: "reaction",
        label: "Meta, with a reaction on the victim",
        feature: RESISTANCE,
        prepare: |scene| scene.apply_to_all("Resistance"),
        health_lost: DAMAGE / 2.0,
        ..META
    },
    Case {
        key: "attackers_reaction",
        label: "Meta, with a reaction on the attacker",
        feature: "
            effects.Fury.duration = 'infinite'
            effects.Fury.reactions = [{ attribute = 'Incoming', on = 'dealt', scale = 2 }]",
        prepare: |scene| scene.apply_to_all("Fury"),
        health_lost: 2.0 * DAMAGE,
        ..META
    },
    Case {
        key: "others_reaction",
        label: "Meta, with a reaction that only other actors hold",
        feature: RESISTANCE,
        prepare: |scene| add_bystanders(scene, "Resistance"),
        ..META
    },
    Case {
        key: "others_adjustment",
        label: "Meta, with an adjustment that only other actors hold",
        feature: "
            effects.Talent.duration = 'infinite'
            effects.Talent.adjusts = [{ effects = 'Hit', multiply = { magnitude = 2 } }]",
        prepare: |scene| add_bystanders(scene, "Talent"),
        ..META
    },
    Case {
        key: "others_handler",
        label: "Meta, with a handler of effects that only other actors hold",
        feature: "
            effects.Ward.duration = 'infinite'
            effects.Ward.handlers = [{ on = 'before_effect_taken', steps = [{ do = 'veto' }] }]",
        prepare: |scene| add_bystanders(scene, "Ward"),
        ..META
    },
];

fn expect_refused(scene: &mut Scene, effect: &str) -> Result<()> {
    let spec = scene.spec(effect)?;
    ensure!(scene.world.actor_mut(scene.actors[0])?.apply(&spec).is_err(), "{effect} was applied");
    Ok(())
}

fn add_bystanders(scene: &mut Scene, effect: &str) -> Result<()> {
    let (character, held) = (scene.find("Character")?, scene.spec(effect)?);
    for _ in 0..100 {
        let mut bystander = scene.world.spawn();
        bystander.grant_attributes(character)?;
        bystander.apply(&held)?;
    }
    Ok(())
}

fn register_hook(registry: &mut Registry) {
    registry.attribute_hook("game.double", |_| Some(Double));
}

struct Double;

impl AttributeHook for Double {
    fn before_execute(&self, _: ActorRef<'_>, change: &mut Change<'_>) -> ControlFlow<()> {
        change.value *= 2.0;
        ControlFlow::Continue(())
    }
}

struct Forbid(EffectId);

impl EffectRule for Forbid {
    fn allows(&self, _: ActorRef<'_>, spec: &Spec) -> bool {
        spec.effect() != self.0
    }
}
