//! The entries that scenarios may use to place pawns, aim, and expect ammunition.

use std::fmt::Display;

use prowess::experience::Experience;
use prowess::scenario::{Action, InputContext, Verdict};
use prowess::*;

use crate::geometry::Hitboxes;
use crate::items::{self, ItemDef, ItemError, QuickBar};
use crate::movement::{self, Angle, Controls, Pose};
use crate::pawns::{self, Body, Controller, Life};
use crate::rules::{named, point};
use crate::weapons::{Handling, muzzle_with};
use crate::{Kit, game};

const NO_PAWN: Error = Error::Rule("the player has no pawn");
const LIVES: [(&str, Option<Life>); 4] = [
    ("alive", Some(Life::Alive)),
    ("dying", Some(Life::Dying)),
    ("dead", Some(Life::Dead)),
    ("none", None),
];

pub(crate) fn register(registry: &mut Registry) {
    registry
        .scenario_action("shooter.player", player)
        .scenario_action("shooter.give", give)
        .scenario_action("shooter.teleport", teleport)
        .scenario_action("shooter.aim", aim)
        .scenario_action("shooter.stick", stick)
        .scenario_action("shooter.expect", expect);
}

fn player(keys: &mut Keys<'_, '_>) -> Option<Action> {
    let position = point(keys, "position").unwrap_or_default();
    let yaw = Angle::from_degrees(keys.number_in("yaw", -360.0..=360.0).unwrap_or(0.0) as f32);
    let controller =
        keys.choice("controller", &[("bot", Controller::Bot), ("human", Controller::Human)]);
    let items: Option<Vec<Def<ItemDef>>> = keys.optional("items");
    if items.as_ref().is_some_and(|items| items.len() > QuickBar::SLOTS) {
        keys.reject("items", format!("the quick bar holds {} items", QuickBar::SLOTS));
    }
    let has_spawn_effects: bool = keys.or_default("spawn_effects");
    let experience: Def<Experience> = named(keys, "experience", "TeamDeathmatch")?;
    Some(Action::command(move |player| {
        game::enrol(player, experience, controller.unwrap_or(Controller::Bot))?;
        game::spawn_pawn(player, position, yaw)?;
        if !has_spawn_effects {
            let body = pawns::pawn_of(player.read()?).and_then(Body::of).ok_or(NO_PAWN)?;
            let effects = body.spawn_effects.clone();
            player.remove_effects_where(None, |spec| effects.contains(&spec.effect()))?;
        }
        if let Some(items) = &items {
            items::clear(player)?;
            items.iter().try_for_each(|&item| add_to_bar(player, item).map(drop))?;
            items::select_slot(player, 0)?;
        }
        Ok(())
    }))
}

/// Returns the slot.
fn add_to_bar(player: &mut ActorMut<'_>, def: Def<ItemDef>) -> Result<usize, ItemError> {
    let bar = player.read()?.get::<QuickBar>().ok_or(ItemError::NoComponent)?;
    let slot = bar.free_slot().ok_or(Error::Rule("the quick bar is full"))?;
    let item = items::add_item(player, def)?;
    items::put_in_slot(player, slot, item).and(Ok(slot))
}

fn give(keys: &mut Keys<'_, '_>) -> Option<Action> {
    let is_selected = keys.optional("select").unwrap_or(true);
    let item = keys.required("item")?;
    Some(Action::command(move |player| {
        let slot = add_to_bar(player, item)?;
        if is_selected {
            items::select_slot(player, slot)?;
        }
        Ok(())
    }))
}

fn teleport(keys: &mut Keys<'_, '_>) -> Option<Action> {
    keys.require("position");
    let position = point(keys, "position")?;
    Some(Action::command(move |player| movement::teleport(player, position)))
}

#[derive(Clone, Copy)]
enum Zone {
    Head,
    Body,
}

fn aim(keys: &mut Keys<'_, '_>) -> Option<Action> {
    if keys.has("point") == keys.has("target") {
        keys.reject("point", "`shooter.aim` needs either `point` or `target`");
    }
    if keys.has("zone") && !keys.has("target") {
        keys.reject("zone", "`zone` needs `target`");
    }
    let fixed = point(keys, "point");
    let zone = keys.choice("zone", &[("body", Zone::Body), ("head", Zone::Head)]);
    Some(Action::input(move |context| {
        let point = fixed.or_else(|| centre_of(context, zone.unwrap_or(Zone::Body)));
        let point = point.ok_or(Error::Rule("the target has no living pawn"))?;
        let (player, mut controls) = (context.actor(), context.typed().unwrap_or_default());
        // A human's muzzle moves as it turns, so the aim is refined until it has settled.
        for _ in 0..8 {
            let from = muzzle_with(player, controls).ok_or(NO_PAWN)?;
            controls = controls.looking(point - from);
        }
        Input::typed(player.world().content(), &controls)
    }))
}

fn centre_of(context: &InputContext<'_>, zone: Zone) -> Option<Vec3> {
    let viewer = context.actor();
    let pawn = pawns::pawn_of(viewer.world().actor(context.target()?).ok()?)?;
    let hitboxes = Hitboxes::seen_by(viewer, pawn).or_else(|| Hitboxes::of(pawn))?;
    Some(match zone {
        Zone::Head => hitboxes.head,
        Zone::Body => hitboxes.chest,
    })
}

fn stick(keys: &mut Keys<'_, '_>) -> Option<Action> {
    if keys.has("target") {
        keys.reject("target", "the stick has no target");
    }
    let [right, forward] =
        ["right", "forward"].map(|key| keys.number_in(key, -1.0..=1.0).unwrap_or(0.0) as f32);
    Some(Action::input(move |context| {
        let controls = context.typed::<Controls>().unwrap_or_default().with_stick(right, forward);
        Input::typed(context.actor().world().content(), &controls)
    }))
}

fn verdict<T: Display>(
    subject: &str,
    wanted: Option<T>,
    found: Option<T>,
    agree: impl Fn(&T, &T) -> bool,
) -> Option<Verdict> {
    let wanted = wanted?;
    let passed = found.as_ref().is_some_and(|found| agree(&wanted, found));
    let found = found.map_or("none".into(), |found| found.to_string());
    Some(Verdict::new(format!("{subject} = {wanted}"), found, passed))
}

fn expect(keys: &mut Keys<'_, '_>) -> Option<Action> {
    const CLAIMS: [&str; 7] = ["item", "loaded", "spare", "life", "position", "heat", "spread"];
    if !CLAIMS.iter().any(|key| keys.has(key)) {
        keys.reject("do", format!("`shooter.expect` needs one of: {}", CLAIMS.join(", ")));
    }
    let item: Option<Def<ItemDef>> = keys.optional("item");
    let [loaded, spare] = ["loaded", "spare"].map(|key| keys.optional::<u32>(key));
    let [heat, spread] = ["heat", "spread"].map(|key| keys.optional::<f64>(key));
    let (life, position) = (keys.choice("life", &LIVES), point(keys, "position"));
    let within = keys.number_in("within", 0.0..=f64::INFINITY).unwrap_or(0.01);
    Some(Action::expect(move |player| {
        let content = player.world().content();
        let (held, gun) = (QuickBar::active_item(player), Handling::of(player));
        let ammunition = held.zip(Kit::of(content).ok());
        let pose = pawns::pawn_of(player).and_then(|pawn| pawn.get::<Pose>());
        let name = |def: Def<ItemDef>| content.name(def);
        let word = |life| LIVES.iter().find(|(_, known)| *known == life).map(|(word, _)| *word);
        let is_near = |wanted: &f64, found: &f64| (wanted - found).abs() <= within;
        let is_close = |wanted: &Vec3, found: &Vec3| f64::from(wanted.distance(*found)) <= within;
        let verdicts = [
            verdict("item", item.and_then(name), held.and_then(|it| name(it.def())), PartialEq::eq),
            verdict("loaded", loaded, ammunition.map(|(it, kit)| it.stat(kit.loaded)), u32::eq),
            verdict("spare", spare, ammunition.map(|(it, kit)| it.stat(kit.spare)), u32::eq),
            verdict("life", life.and_then(word), word(pawns::life(player)), PartialEq::eq),
            verdict("position", position, pose.map(|pose| pose.position()), is_close),
            verdict("heat", heat, gun.map(|(gun, _)| gun.heat), is_near),
            verdict("spread", spread, gun.map(|(gun, ranged)| gun.spread(ranged)), is_near),
        ];
        verdicts.into_iter().flatten().collect()
    }))
}
