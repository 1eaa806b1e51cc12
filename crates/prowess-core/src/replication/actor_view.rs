//! An actor as one client may see it.

use std::mem::take;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Circle, Codec, write};
use crate::abilities::{self, Granted};
use crate::actors::{ActorState, Avatar};
use crate::attributes::Value;
use crate::clocks::Clocks;
use crate::cues::LastingCue;
use crate::effects::{ActiveEffect, Spec};
use crate::ids::*;
use crate::montages::MontageState;
use crate::registry::GameStates;
use crate::store::{Blank, Lazy, blank};
use crate::tags::TagCounts;
use crate::{ActorRef, ActorSnapshot, Content, SnapshotError, Visibility};

/// Whom an actor is encoded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Audience {
    /// The client that predicts it, which gets all but what only the server may see.
    Predictor,
    /// A client that shows it: current attribute values, tags, cues, relations, clocks, the montage and
    /// registered state. Its owner also gets its abilities.
    Viewer(Circle),
    /// The same, with its lasting effects.
    ViewerOfEffects(Circle),
    /// A client that may know only that it exists: its team, and the registered state that all may see.
    Outline,
}

/// An attribute's value. Most are whole numbers, which are short, and change by short differences.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Number {
    Whole(i32),
    Other(f64),
}

impl Number {
    fn new(value: f64) -> Self {
        let is_whole = f64::from(value as i32).to_bits() == value.to_bits();
        if is_whole { Self::Whole(value as i32) } else { Self::Other(value) }
    }

    fn get(self) -> f64 {
        match self {
            Self::Whole(whole) => whole.into(),
            Self::Other(value) => value,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shown {
    attributes: Vec<(AttributeId, Number)>,
    tags: TagCounts,
    effects: Vec<ActiveEffect>,
    rest: Lazy<ShownRest>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct ShownRest {
    game: GameStates,
    position: Option<Vec3>,
    aim: Option<Vec3>,
    team: Option<Team>,
    avatar: Avatar,
    owner: Option<ActorId>,
    summoner: Option<ActorId>,
    next_in_line: Option<ActorId>,
    cues: Vec<LastingCue>,
    cues_muted: bool,
    montage: MontageState,
    grants: Vec<Granted>,
    clocks: Lazy<Clocks>,
    is_untargetable: bool,
}
blank!(ShownRest);

impl Codec {
    /// What `audience` may see of an actor.
    ///
    /// For [`Audience::Predictor`], a client that has predicted rightly gets the same bytes from its
    /// own world as the server does.
    pub fn encode_actor(&mut self, actor: ActorRef<'_>, audience: Audience) -> &[u8] {
        let (content, mut state) = (actor.view.content, actor.state());
        if audience == Audience::Predictor {
            self.state.clone_from(state);
            redact_for_predictor(content, &mut self.state);
            state = &self.state;
        } else if abilities::has_local_runs(content, state) {
            // The host of a listen server runs these in the server's own world.
            self.state.clone_from(state);
            abilities::hide_unshared_runs(content, &mut self.state);
            state = &self.state;
        }
        match audience {
            Audience::Predictor => return write(content, &mut self.room, state),
            Audience::Viewer(circle) => self.shown.copy(content, state, circle),
            Audience::Outline => {
                self.shown.copy(content, ActorState::blank(), Circle::Stranger);
                let rest = self.shown.rest.edit();
                (rest.team, rest.avatar) = (state.extras.team, Avatar::Nobody);
                rest.game.copy_where(&state.extras.game, |kind| {
                    content.rules.states[kind].visibility == Visibility::All
                });
            }
            Audience::ViewerOfEffects(circle) => {
                self.shown.copy(content, state, circle);
                let held = state.effects.list.iter();
                let visible = held.filter(|held| circle.sees_effect(content, held.spec.effect));
                self.shown.effects.extend(visible.map(|held| outline(content, held, state.id)));
            }
        }
        write(content, &mut self.room, &self.shown)
    }

    /// Whether a [`Circle::Teammate`] may see more of the actor than a [`Circle::Stranger`]. If not,
    /// one encoding serves both. It may say yes when the two encodings turn out equal.
    pub fn has_team_secrets(actor: ActorRef<'_>) -> bool {
        let (content, state) = (actor.view.content, actor.state());
        let cues = || state.extras.cues.iter();
        let attributes =
            state.attributes.values.iter().map(|value| content.attributes[value.id].visibility);
        let tags =
            state.tags.iter().chain(cues().map(|cue| cue.tag)).map(|tag| content.visibility(tag));
        let held = state.effects.list.iter().map(|held| held.spec.effect);
        let effects = held.chain(cues().filter_map(|cue| cue.numbers.effect));
        let effects = effects.filter_map(|id| Some(content.effects.get(id)?.visible));
        let game = state.extras.game.kinds().map(|kind| content.rules.states[kind].visibility);
        attributes.chain(tags).chain(effects).chain(game).any(|seen_by| seen_by == Visibility::Team)
    }

    /// Reads what was encoded for [`Audience::Predictor`], checking all of it.
    pub fn decode_predicted(
        content: &Content,
        id: ActorId,
        bytes: &[u8],
    ) -> Result<ActorSnapshot, SnapshotError> {
        admit(content, || postcard::from_bytes(bytes).ok().filter(|it: &ActorState| it.id == id))
    }

    /// Reads what was encoded for any other audience, checking all of it. Bases are not sent, so
    /// each equals the current value.
    pub fn decode_shown(
        content: &Content,
        id: ActorId,
        bytes: &[u8],
    ) -> Result<ActorSnapshot, SnapshotError> {
        admit(content, || postcard::from_bytes(bytes).ok().map(|it: Shown| it.into_state(id)))
    }
}

fn admit(
    content: &Content,
    read: impl FnOnce() -> Option<ActorState>,
) -> Result<ActorSnapshot, SnapshotError> {
    // Registered state is read only as it is admitted.
    let admitted = || read().and_then(|mut state| state.admit(content).then_some(state));
    let state = Codec::with_short_ids(content, admitted).ok_or(SnapshotError::Damaged)?;
    Ok(ActorSnapshot { fingerprint: content.fingerprint(), state })
}

fn redact_for_predictor(content: &Content, state: &mut ActorState) {
    let (id, owner) = (state.id, Circle::Owner);
    abilities::hide_unshared_runs(content, state);
    state.random.hide_server_stream();
    state.tags.retain(|tag| owner.sees_tag(content, tag));
    state.attributes.values.retain(|value| owner.sees_attribute(content, value.id));
    state.attributes.modifiers.retain(|modifier| {
        // A secret effect's modifier stays, without its name, or the sum could not be predicted.
        let is_secret = !owner.sees_effect(content, modifier.effect);
        if is_secret {
            modifier.effect = content.dynamic_tag_effect;
        }
        owner.sees_attribute(content, modifier.attribute) && !(is_secret && modifier.is_qualified)
    });
    state.effects.list.retain(|held| owner.sees_effect(content, held.spec.effect));
    state.effects.list.iter_mut().for_each(|held| held.spec.redact(content, id, owner));
    if state.extras.written().is_some() {
        let extras = state.extras.edit();
        extras.summons[0] = Serial::default();
        extras.inherited.retain(|value| owner.sees_attribute(content, value.id));
        extras.loose_tags.retain(|tag| owner.sees_tag(content, tag));
        extras.covers.retain(|cover| owner.sees_effect(content, cover.effect));
        extras.cues.retain_mut(|cue| redact_cue(content, cue, owner));
        extras.game.retain(|kind| content.rules.states[kind].visibility.includes(owner));
        extras.rolls.retain(|kept| owner.sees_effect(content, kept.effect));
        let rolled = extras.rolls.iter_mut().flat_map(|kept| &mut kept.modifiers);
        rolled.for_each(|modifier| modifier.redact(content, owner));
        extras.carried.iter_mut().for_each(|spec| spec.redact(content, id, owner));
        if extras.motion.written().is_some() {
            extras
                .motion
                .edit()
                .on_impact
                .iter_mut()
                .for_each(|spec| spec.redact(content, id, owner));
        }
    }
}

/// Returns whether the cue may be seen at all.
fn redact_cue(content: &Content, cue: &mut LastingCue, circle: Circle) -> bool {
    cue.numbers.effect = cue.numbers.effect.filter(|&effect| circle.sees_effect(content, effect));
    circle.sees_tag(content, cue.tag)
}

/// An effect without its context and captures, unless a viewer needs them to predict taking it.
fn outline(content: &Content, held: &ActiveEffect, holder: ActorId) -> ActiveEffect {
    let Spec { effect, stacks, level, source, .. } = held.spec;
    let mut spec = Spec { effect, stacks, level, source, data: Lazy::default() };
    if content.effects[effect].is_transferable {
        spec.copy_public_data(content, &held.spec, holder);
    }
    if let Some(left) = held.spec.pool() {
        spec.extra_mut().pool = Some(left);
    }
    ActiveEffect { spec, cause: 0, ..*held }
}

impl Shown {
    /// Takes all that `circle` may see but the effects, keeping its own memory.
    fn copy(&mut self, content: &Content, state: &ActorState, circle: Circle) {
        let values = state.attributes.values.iter();
        let visible = values.filter(|value| circle.sees_attribute(content, value.id));
        self.attributes.clear();
        self.attributes.extend(visible.map(|value| (value.id, Number::new(value.current))));
        self.tags.clone_from(&state.tags);
        self.tags.retain(|tag| circle.sees_tag(content, tag));
        self.effects.clear();
        self.rest.edit().copy(content, state, circle);
    }

    fn into_state(self, id: ActorId) -> ActorState {
        let mut state = ActorState { id, tags: self.tags, ..ActorState::blank().clone() };
        let value =
            |(id, it): (_, Number)| Value { id, grants: 1, base: it.get(), current: it.get() };
        state.attributes.values = self.attributes.into_iter().map(value).collect();
        state.effects.last = self.effects.last().map(|held| held.serial).unwrap_or_default();
        state.effects.list = self.effects.into();
        if let Some(rest) = self.rest.written().cloned() {
            let (extras, abilities) = (state.extras.edit(), state.abilities.edit());
            (extras.game, extras.position, extras.team) = (rest.game, rest.position, rest.team);
            (extras.avatar, extras.owner, extras.summoner) =
                (rest.avatar, rest.owner, rest.summoner);
            extras.next_in_line = rest.next_in_line;
            (extras.cues, extras.cues_muted) = (rest.cues, rest.cues_muted);
            (extras.clocks, extras.is_untargetable) = (rest.clocks, rest.is_untargetable);
            (abilities.montage, abilities.input.aim) = (rest.montage, rest.aim);
            abilities.last_grant = rest.grants.last().map(|grant| grant.serial).unwrap_or_default();
            abilities.grants = rest.grants;
        }
        state
    }
}

impl ShownRest {
    fn copy(&mut self, content: &Content, state: &ActorState, circle: Circle) {
        let (extras, abilities) = (&*state.extras, &*state.abilities);
        let (mut game, mut cues) = (take(&mut self.game), take(&mut self.cues));
        game.copy_where(&extras.game, |kind| {
            content.rules.states[kind].visibility.includes(circle)
        });
        cues.clone_from(&extras.cues);
        cues.retain_mut(|cue| redact_cue(content, cue, circle));
        let mut montage = abilities.montage;
        if let Some(playing) = &mut montage.playing {
            (playing.owner, playing.cause) = (None, Cause::default());
        }
        *self = Self {
            game,
            position: extras.position,
            aim: abilities.input.aim,
            team: extras.team,
            avatar: extras.avatar,
            owner: extras.owner,
            summoner: extras.summoner,
            next_in_line: extras.next_in_line,
            cues,
            cues_muted: extras.cues_muted,
            montage,
            grants: abilities::shown_grants(content, &abilities.grants, circle),
            clocks: extras.clocks.clone(),
            is_untargetable: extras.is_untargetable,
        };
    }
}
