//! An event as one client may see it.

use serde::{Deserialize, Serialize};

use super::{Circle, Codec, presence, write};
use crate::events::{Event, EventKind, Events, GameplayEvent, Message, Reach, Subject};
use crate::{
    ActorId, Cause, Content, Cue, CueKind, CueParams, EffectContext, Error, SnapshotError, Time,
    Visibility,
};

#[derive(Serialize, Deserialize)]
enum Packed {
    Cue(Cue),
    /// Its location and normal are those of its hit, and are left out.
    CueAtHit(Cue),
    Gameplay(ActorId, GameplayEvent),
    Message(Message),
    Plain(ActorId, EventKind),
    /// A lasting cue that starts just after it stopped.
    Restart(Cue),
}

impl Packed {
    /// Checks what the event is about, which a game will look up in tables of its own.
    fn check(&self, content: &Content) -> Result<(), Error> {
        match self {
            Self::Cue(cue) | Self::CueAtHit(cue) | Self::Restart(cue) => {
                content.check(cue.tag).and(cue.params.validate(content))
            }
            Self::Gameplay(_, payload) => payload
                .tag
                .iter()
                .try_for_each(|&tag| content.check(tag))
                .and(payload.validate(content)),
            Self::Message(message) => content.check(message.channel),
            Self::Plain(_, kind) if kind.has_detail() => Err(Error::ForeignId("detail")),
            Self::Plain(_, kind) => match kind.facts().subject {
                Subject::Actor => Ok(()),
                Subject::Tag(tag) | Subject::Channel(tag) => content.check(tag),
                Subject::Attribute(attribute) => content.check(attribute),
                Subject::Effect(effect) => content.check_effect(effect),
                Subject::Ability(ability) => content.check(ability),
                Subject::Montage(montage) => content.check(montage),
                Subject::Clock(clock) => content.check(clock),
            },
        }
    }
}

impl GameplayEvent {
    /// Forgets the tags that a client in `circle` towards `holder` may not see.
    pub(crate) fn redact(&mut self, content: &Content, holder: ActorId, circle: Circle) {
        let [instigator, target] =
            [self.instigator, self.target].map(|party| circle.towards(party, holder));
        self.instigator_tags.retain(|tag| instigator.sees_captured_tag(content, tag));
        self.target_tags.retain(|tag| target.sees_captured_tag(content, tag));
        self.effect = self.effect.filter(|&id| circle.sees_effect(content, id));
    }
}

fn is_visible(content: &Content, kind: EventKind, circle: Circle) -> bool {
    let sees = |subject| match subject {
        Subject::Actor | Subject::Ability(_) | Subject::Montage(_) | Subject::Clock(_) => true,
        Subject::Tag(tag) => circle.sees_tag(content, tag),
        Subject::Attribute(attribute) => circle.sees_attribute(content, attribute),
        Subject::Effect(effect) => circle.sees_effect(content, effect),
        Subject::Channel(channel) => {
            content.relays.of(channel).unwrap_or(Visibility::Server).includes(circle)
        }
    };
    sees(kind.facts().subject) && kind.also_reveals().is_none_or(sees)
}

/// The ancestors of a tag are reported right after it, and would give a secret one away.
fn follows_secret_tag(
    content: &Content,
    earlier: impl Iterator<Item = Event>,
    event: Event,
    circle: Circle,
) -> bool {
    let EventKind::TagChanged { mut tag, .. } = event.kind else { return false };
    for before in earlier {
        match before.kind {
            EventKind::TagChanged { tag: child, .. }
                if before.actor == event.actor && content.tags().parent(child) == Some(tag) =>
            {
                tag = child;
            }
            _ => break,
        }
    }
    !circle.sees_tag(content, tag)
}

impl Codec {
    /// What a client in `circle` towards its actor may see of the event at position `at`, if
    /// anything. The time and the cause are left out.
    pub fn encode_event(
        &mut self,
        content: &Content,
        events: &Events,
        at: usize,
        circle: Circle,
    ) -> Option<&[u8]> {
        self.encode_edited(content, (events, at), circle, |_| ())
    }

    /// The same for a client from which the instigator of a cue is hidden. It leaves out where that
    /// stood, what it used, and its tags.
    pub fn encode_event_from_hidden(
        &mut self,
        content: &Content,
        events: &Events,
        at: usize,
        circle: Circle,
    ) -> Option<&[u8]> {
        self.encode_edited(content, (events, at), circle, |params| {
            let EffectContext { instigator, hit, .. } = params.context;
            params.context = EffectContext { instigator, hit, ..EffectContext::default() };
            let effect = params.effect.and_then(|id| content.effects.get(id));
            params.source_tags.retain(|tag| effect.is_some_and(|def| def.tags.contains(&tag)));
        })
    }

    fn encode_edited(
        &mut self,
        content: &Content,
        (events, at): (&Events, usize),
        circle: Circle,
        edit_cue: impl FnOnce(&mut CueParams),
    ) -> Option<&[u8]> {
        let event =
            events.iter().nth(at).filter(|event| is_visible(content, event.kind, circle))?;
        let is_shown_here_alone =
            event.is_local && matches!(event.kind.reach(), Reach::Viewers | Reach::Relayed);
        if is_shown_here_alone || follows_secret_tag(content, events.before(at), event, circle) {
            return None;
        }
        let packed = match event.kind {
            EventKind::Cue { tag, kind, detail } => {
                let mut cue = Cue::new(tag, kind, event.actor);
                events.read_cue(detail, &mut cue).then_some(())?;
                let params = &mut cue.params;
                edit_cue(params);
                let of_source = circle.towards(params.context.instigator, event.actor);
                params.source_tags.retain(|tag| of_source.sees_tag(content, tag));
                params.target_tags.retain(|tag| circle.sees_tag(content, tag));
                let effect = params.effect.and_then(|id| content.effects.get(id));
                if cue.kind == CueKind::Executed
                    && effect.is_some_and(|def| def.has_secret_magnitude(content, cue.tag, circle))
                {
                    params.magnitude = 0.0;
                }
                params.effect = params.effect.filter(|&id| circle.sees_effect(content, id));
                let at_hit = params.context.hit.map(|hit| (Some(hit.point), Some(hit.normal)));
                if presence::is_restart(events, at) {
                    Packed::Restart(cue)
                } else if at_hit == Some((params.location, params.normal)) {
                    (params.location, params.normal) = (None, None);
                    Packed::CueAtHit(cue)
                } else {
                    Packed::Cue(cue)
                }
            }
            EventKind::Gameplay { detail, .. } => {
                let mut payload = GameplayEvent::default();
                events.read_gameplay_event(detail, &mut payload).then_some(())?;
                payload.redact(content, event.actor, circle);
                Packed::Gameplay(event.actor, payload)
            }
            EventKind::Message { detail, .. } => {
                Packed::Message(redact(content, events.message(detail)?, circle)?)
            }
            kind => Packed::Plain(event.actor, kind),
        };
        Some(write(content, &mut self.room, &packed))
    }

    /// Adds what [`encode_event`](Self::encode_event) wrote to `events`. Give the `cause` if the
    /// client may have predicted the event, so that its id matches.
    pub fn decode_event(
        content: &Content,
        bytes: &[u8],
        time: Time,
        cause: Option<Cause>,
        events: &mut Events,
    ) -> Result<(), SnapshotError> {
        let packed = Self::with_short_ids(content, || postcard::from_bytes(bytes).ok());
        let packed = packed.filter(|packed: &Packed| packed.check(content).is_ok());
        let mut packed = packed.ok_or(SnapshotError::Damaged)?;
        if let Packed::CueAtHit(cue) = &mut packed {
            cue.params.place_at_hit();
        }
        if let Packed::Restart(Cue { tag, actor, .. }) = packed {
            let kind = CueKind::Removed;
            let detail = events.store_cue(&Cue::new(tag, kind, actor));
            presence::push(events, time, actor, EventKind::Cue { tag, kind, detail });
        }
        let (actor, kind) = match packed {
            Packed::Cue(cue) | Packed::CueAtHit(cue) | Packed::Restart(cue) => (
                cue.actor,
                EventKind::Cue { tag: cue.tag, kind: cue.kind, detail: events.store_cue(&cue) },
            ),
            Packed::Gameplay(actor, payload) => {
                let tag = payload.tag.ok_or(SnapshotError::Damaged)?;
                (
                    actor,
                    EventKind::Gameplay {
                        tag,
                        detail: events.store_gameplay(tag, (&payload).into(), [None; 2]),
                    },
                )
            }
            Packed::Message(message) => {
                let detail = events.store_message(&message).0;
                (message.sender, EventKind::Message { channel: message.channel, detail })
            }
            Packed::Plain(actor, kind) => (actor, kind),
        };
        let predictor = cause.and(Some(actor));
        events.push(Event {
            time,
            actor,
            cause: cause.unwrap_or_default(),
            predictor,
            kind,
            is_local: false,
        });
        Ok(())
    }
}

/// The stock message lists tags. What a game's own messages hold is the game's affair.
fn redact(content: &Content, message: &Message, circle: Circle) -> Option<Message> {
    let mut message = message.clone();
    if let Some(mut verb) = message.body::<crate::Verb>() {
        let [instigator, target] =
            [verb.instigator, verb.target].map(|party| circle.towards(party, message.sender));
        verb.instigator_tags.retain(|tag| instigator.sees_tag(content, tag));
        verb.target_tags.retain(|tag| target.sees_tag(content, tag));
        message.body.write(&verb).ok()?;
    }
    Some(message)
}
