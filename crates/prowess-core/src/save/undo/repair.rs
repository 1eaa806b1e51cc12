//! Making a merged save consistent, where what came back has meanwhile lost what it depended on.

use crate::save::format::{Actor, Body, Grant, Input, Item, Run, Stacks};

pub(super) fn repair(merged: &mut Body, before: &Body, after: &Body) {
    let is_back =
        |loan: &&Stacks| after.actor(loan.actor).is_none_or(|it| it.effect(loan.effect).is_none());
    let mut loans = Vec::new();
    for actor in &mut merged.actors {
        let Some((old, migrated)) = before.actor(actor.id).zip(after.actor(actor.id)) else {
            continue;
        };
        restore_receipts(actor, old, migrated);
        release_buttons(actor, old, migrated);
        drop_superseded_runs(actor, old, migrated);
        let ended = old.runs().filter(|run| !has_run(actor, run));
        loans.extend(ended.flat_map(|run| &run.held_effects).filter(is_back).cloned());
    }
    loans.retain(|loan| merged.actor(loan.actor).is_some());
    merged.loans.append(&mut loans);
}

fn has_run(actor: &Actor, run: &Run) -> bool {
    actor.runs().any(|own| (own.grant, own.number) == (run.grant, run.number))
}

/// If its grantor was revoked meanwhile, a migration needs the receipt to take a thing back.
fn restore_receipts(actor: &mut Actor, old: &Actor, migrated: &Actor) {
    let Some((extras, old)) = actor.extras.as_mut().zip(old.extras.as_ref()) else { return };
    for receipt in &old.receipts {
        let is_back = match receipt.item {
            Item::Ability { grant, .. } => migrated.grants().all(|own| own.serial != grant),
            Item::Stacks { effect, .. } => migrated.effect(effect).is_none(),
            _ => false,
        };
        if is_back && !extras.receipts.contains(receipt) {
            extras.receipts.push(receipt.clone());
        }
    }
}

/// The release of a button may have come while nothing could hear it.
fn release_buttons(actor: &mut Actor, old: &Actor, migrated: &Actor) {
    let Some(abilities) = &mut actor.abilities else { return };
    let is_down = |actor: &Actor, serial| {
        actor.abilities.as_ref().is_some_and(|it| it.input.held.contains(&serial))
            && actor.grants().any(|grant| grant.serial == serial && grant.input.is_some())
    };
    let is_lost = |grant: &&Grant| is_down(old, grant.serial) && !is_down(migrated, grant.serial);
    let buttons = abilities.grants.iter().filter(is_lost).filter_map(|it| it.input.clone());
    abilities.input.pending.extend(buttons.map(Input::Release));
}

/// A run does not come back if its grant has been revoked, or has been started again.
fn drop_superseded_runs(actor: &mut Actor, old: &Actor, migrated: &Actor) {
    let Some(abilities) = &mut actor.abilities else { return };
    let newer = abilities.runs.iter().filter(|run| !has_run(old, run));
    let restarted = Vec::from_iter(newer.map(|run| run.grant));
    abilities.runs.retain(|run| {
        let is_back = has_run(old, run) && !has_run(migrated, run);
        let is_granted = abilities.grants.iter().any(|grant| grant.serial == run.grant);
        !is_back || (is_granted && !restarted.contains(&run.grant))
    });
}
