//! What the game has said about whether one client perceives each body in range.

use super::checkpoint::FrameContext;
use crate::protocol::Checkpoint;
use crate::sent::{Slot, SlotMap};

/// How long an answer of the game's `is_perceived` stands. A yes lingers, so that nothing flickers.
const PERCEIVED_MILLIS: u64 = 500;
const CONCEALED_MILLIS: u64 = 150;

#[derive(Default)]
pub(super) struct Sightings {
    is_perceived: SlotMap<bool>,
    /// The same bodies, with when to ask again.
    questions: Vec<(Slot, Checkpoint)>,
}

impl Sightings {
    pub(super) fn tracks(&self, body: Slot) -> bool {
        self.is_perceived.get(body).is_some()
    }

    #[inline]
    pub(super) fn is_perceived(&mut self, context: &FrameContext<'_>, body: Slot) -> bool {
        self.is_perceived.get(body).copied().unwrap_or_else(|| {
            let (is_perceived, until) = ask(context, body);
            self.questions.push((body, until));
            *self.is_perceived.entry(body).insert(is_perceived)
        })
    }

    /// Adds the bodies that have come into sight, or left it or the range, to `flipped`, with their owners.
    pub(super) fn ask_again(
        &mut self,
        context: &FrameContext<'_>,
        is_near: impl Fn(Slot) -> bool,
        flipped: &mut Vec<Slot>,
    ) {
        self.questions.retain_mut(|&mut (body, ref mut until)| {
            if *until > context.checkpoint {
                return true;
            }
            let answer = is_near(body).then(|| ask(context, body));
            let was_perceived = match answer {
                Some((is_perceived, next)) => {
                    *until = next;
                    self.is_perceived.entry(body).replace(is_perceived)
                }
                None => self.is_perceived.remove(body),
            };
            if was_perceived != answer.map(|(is_perceived, _)| is_perceived) {
                let owner = context.actor(body).map(|body| body.owner_or_self().id());
                flipped.push(body);
                flipped.extend(owner.and_then(|owner| context.slots.get(owner)));
            }
            answer.is_some()
        });
    }
}

fn ask(context: &FrameContext<'_>, body: Slot) -> (bool, Checkpoint) {
    let asked = context.options.perception.as_ref().zip(context.actor(body));
    let is_perceived = asked.is_some_and(|(is_perceived, body)| is_perceived(context.peer, body));
    let lasts =
        context.checkpoints_in(if is_perceived { PERCEIVED_MILLIS } else { CONCEALED_MILLIS });
    // Each body has its own turn, so that a crowd is not all asked about at once.
    let turn = (context.checkpoint.0 + u64::from(body.0)) % lasts;
    let wait = if is_perceived { lasts + lasts - turn } else { lasts - turn };
    (is_perceived, Checkpoint(context.checkpoint.0 + wait))
}
