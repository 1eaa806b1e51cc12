//! Abilities that run on only one of a server and its client.

use super::{AbilityDef, Activation, Ending, NetPolicy, end_where};
use crate::actors::ActorState;
use crate::cues::LastingCue;
use crate::formula::Party;
use crate::ids::Serial;
use crate::sim::{Origin, Sim, Slot};
use crate::visibility::Circle;
use crate::{ActorId, ActorRef, Content, Tag, Time};

impl NetPolicy {
    /// Says on which machines the work in hand is done, now that it is such an ability's.
    pub(super) fn mark(self, origin: &mut Origin, predictor: Option<ActorId>) {
        origin.predictor = predictor.filter(|_| self.is_shared());
        origin.is_local = self == Self::Local;
    }
}

impl AbilityDef {
    /// The tags that it makes an actor hold on one machine alone.
    pub(crate) fn local_tags(&self) -> impl Iterator<Item = Tag> {
        self.program.held_tags().filter(|_| self.net == NetPolicy::Local)
    }

    /// A replay may feed input again that has already started a `local` ability.
    pub(super) fn starts_here(&self, owner: ActorRef<'_>) -> bool {
        self.net.starts_on(owner.role())
            && !(self.net == NetPolicy::Local && owner.view.rt.is_replaying)
    }
}

pub(crate) fn has_local_runs(content: &Content, state: &ActorState) -> bool {
    state.abilities.runs.iter().any(|run| content.abilities[run.ability].net == NetPolicy::Local)
}

/// Leaves what the server and the owner both run, with nothing in it that the owner may not see.
///
/// The tags and cues of a `server` ability stay, since the client needs them. Those of a `local`
/// one go, since the server never has them.
pub(crate) fn hide_unshared_runs(content: &Content, state: &mut ActorState) {
    if state.abilities.written().is_none() {
        return;
    }
    let mut abilities = std::mem::take(state.abilities.edit());
    for grant in &mut abilities.grants {
        let def = &content.abilities[grant.ability];
        if !def.net.is_shared() {
            (grant.starts, grant.last_start, grant.owes_start) = (Serial::default(), None, false);
        }
    }
    for run in abilities.runs.iter_mut() {
        let def = &content.abilities[run.ability];
        if def.net == NetPolicy::Local {
            def.program.holdings(run).for_each(|(tags, cues)| let_go(state, tags, cues));
        }
        let is_secret = |at: usize| {
            def.captures.get(at).is_some_and(|read| {
                let circle =
                    if read.party == Party::Source { Circle::Owner } else { Circle::Stranger };
                !circle.sees_read(content, read)
            })
        };
        for (_, value) in run.captures.iter_mut().enumerate().filter(|&(at, _)| is_secret(at)) {
            *value = Some(0.0);
        }
        run.target_captures.retain(|&(_, at, _)| !is_secret(at));
        if run.event.tag.is_some() {
            run.event.edit().redact(content, state.id, Circle::Owner);
        }
        // The client left those effects to the server, so it has no handles to them.
        run.held_effects.retain(|(handle, _)| handle.actor == state.id);
    }
    abilities.runs.retain(|run| content.abilities[run.ability].net.is_shared());
    *state.abilities.edit() = abilities;
}

fn let_go(state: &mut ActorState, tags: &[Tag], cues: &[Tag]) {
    tags.iter().chain(cues).for_each(|&tag| _ = state.tags.remove(tag));
    if !cues.is_empty() {
        state.extras.edit().cues.retain_mut(|cue| {
            cue.holders = cue.holders.saturating_sub(cues.contains(&cue.tag).into());
            cue.holders > 0
        });
    }
}

fn take_hold(state: &mut ActorState, tags: &[Tag], cues: &[Tag], earlier: &[LastingCue]) {
    tags.iter().chain(cues).for_each(|&tag| state.tags.add(tag));
    for cue in earlier.iter().filter(|cue| cues.contains(&cue.tag)) {
        let held = &mut state.extras.edit().cues;
        match held.binary_search_by_key(&cue.tag, |held| held.tag) {
            Ok(at) => held[at].holders = held[at].holders.saturating_add(1),
            Err(at) => held.insert(at, LastingCue { holders: 1, by_hand: 0, ..*cue }),
        }
    }
}

/// Carries the `local` abilities that were running in `own` over into the replayed `state`.
/// Returns whether an on-spawn one has yet to start.
pub(crate) fn graft_local_runs(
    content: &Content,
    state: &mut ActorState,
    own: Option<&ActorState>,
) -> bool {
    let mut owes_start = false;
    for at in 0..state.abilities.grants.len() {
        let mut grant = state.abilities.grants[at];
        let def = &content.abilities[grant.ability];
        if def.net != NetPolicy::Local {
            continue;
        }
        grant.owes_start = def.activation == Activation::Spawn;
        if let Some(own) = own
            && let Some(earlier) =
                own.abilities.grant(grant.serial).filter(|g| g.ability == grant.ability)
        {
            (grant.starts, grant.last_start) = (earlier.starts, earlier.last_start);
            let has_same_body = own.avatar() == state.avatar();
            grant.owes_start &= earlier.owes_start || !has_same_body;
            let survives = has_same_body && !def.cancel_if.tags.matches(&state.tags);
            for run in
                own.abilities.active().filter(|run| survives && run.key.grant == grant.serial)
            {
                super::Run::clone_from(state.abilities.edit().runs.push_spare(), run);
                for (tags, cues) in def.program.holdings(run) {
                    take_hold(state, tags, cues, &own.extras.cues);
                }
            }
        }
        owes_start |= grant.owes_start;
        state.abilities.edit().grants[at] = grant;
    }
    owes_start
}

/// On-spawn abilities are spared: they are meant to listen for as long as they are granted.
pub(crate) fn cancel_input_waits(sim: &mut Sim<'_>, slot: Slot, limit: Time) -> usize {
    let (content, now) = (sim.content, sim.view().at(slot).own_time());
    end_where(sim, slot, Ending::Cancelled, |run| {
        let def = &content.abilities[run.ability];
        def.activation != Activation::Spawn
            && def.program.awaits_input_since(run).is_some_and(|since| now - since >= limit)
    })
}
