//! Advancing a named clock, and firing what that makes due.

use super::Keeper;
use crate::events::{EventKind, send};
use crate::ids::{ActorId, ClockId};
use crate::sim::{Sim, Slot, Task};
use crate::{Role, abilities, effects};

/// What a turn sets off. Each stage is done on all actors before the next, as at an instant of time.
#[derive(Clone, Copy)]
pub(crate) enum TurnStage {
    Ticks,
    Expiries,
    Waits,
    Event(ClockId, u64),
}

/// The actor that counts the world's turns, so that the counts are saved and replicated as all else is.
pub(crate) fn world_keeper(sim: &mut Sim<'_>) -> Slot {
    let actors = &mut sim.rt.actors;
    actors.find(ActorId::WORLD).unwrap_or_else(|| actors.insert(ActorId::WORLD, Role::Local))
}

/// Passes one turn: the world's, or else that of the actor in `slot`.
pub(crate) fn advance(sim: &mut Sim<'_>, slot: Slot, clock: ClockId) {
    let def = &sim.content.vocabulary.clocks[clock];
    let mut reached = std::mem::take(&mut sim.rt.scratch.order);
    let keeper = match def.keeper {
        Keeper::Actor => {
            reached.clear();
            reached.push((sim.id(slot), slot));
            slot
        }
        Keeper::World => {
            sim.rt.actors.sort_into(&mut reached);
            world_keeper(sim)
        }
    };
    let turn = if sim.role(keeper) == Role::Replica {
        sim.state(keeper).extras.clocks.turn(clock).saturating_add(1)
    } else {
        let turn = sim.edit(keeper).extras.edit().clocks.edit().count_turn(clock);
        sim.emit(keeper, EventKind::ClockAdvanced { clock, turn });
        turn
    };
    reached.retain(|&(_, slot)| {
        sim.role(slot) != Role::Replica
            && (effects::pass_turn(sim, slot, clock) | abilities::pass_turn(sim, slot, clock)
                || def.event.is_some() && (slot == keeper || has_abilities(sim, slot)))
    });
    for stage in
        [TurnStage::Ticks, TurnStage::Expiries, TurnStage::Waits, TurnStage::Event(clock, turn)]
    {
        reached.iter().for_each(|&(_, slot)| sim.queue_task(slot, Task::Turn(stage)));
    }
    sim.rt.scratch.order = reached;
}

/// Fires one timer, and comes back for the next once that has settled.
pub(crate) fn resolve_turn(sim: &mut Sim<'_>, slot: Slot, stage: TurnStage) {
    let origin = sim.rt.origin;
    let has_fired = match stage {
        TurnStage::Ticks => effects::fire_turn_tick(sim, slot),
        TurnStage::Expiries => effects::fire_turn_expiry(sim, slot),
        TurnStage::Waits => abilities::fire_turn_wait(sim, slot),
        TurnStage::Event(clock, turn) => {
            if let Some(tag) = sim.content.vocabulary.clocks[clock].event {
                send::gameplay_event(
                    sim,
                    slot,
                    tag,
                    crate::events::Payload { magnitude: turn as f64, ..Default::default() },
                );
            }
            false
        }
    };
    if has_fired {
        sim.queue_after_reactions(slot, origin, Task::Turn(stage));
    }
}

fn has_abilities(sim: &Sim<'_>, slot: Slot) -> bool {
    !sim.state(slot).abilities.grants.is_empty()
}
