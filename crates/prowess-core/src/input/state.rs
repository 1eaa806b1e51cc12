use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Input;
use super::buffer::QueuedPress;
use crate::ids::Serial;
use crate::{Content, Target, limits};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct InputState {
    pub(crate) pending: VecDeque<Input>,
    /// Grants, in the order in which their buttons went down.
    pub(super) held: Vec<Serial>,
    pub(super) pressed: Vec<Serial>,
    pub(super) released: Vec<Serial>,
    /// Counts presses and requests, so that each refusal has a cause that lateness cannot change.
    pub(super) requests: Serial,
    pub(super) chosen: Vec<Target>,
    /// A `spawn` step chose them, and not input, so they need no check.
    pub(crate) is_choice_given: bool,
    /// Of length 1.
    pub(crate) aim: Option<Vec3>,
    pub(super) queued: QueuedPress,
}

impl InputState {
    /// Whether an ability should be tried again when something changes.
    pub(crate) fn holds_any(&self) -> bool {
        !self.held.is_empty() || self.queued.waiting.is_some()
    }

    pub(crate) fn needs_attention(&self) -> bool {
        self.holds_any() || !self.pending.is_empty()
    }

    pub(super) fn is_idle(&self) -> bool {
        !self.needs_attention() && self.pressed.is_empty() && self.released.is_empty()
    }

    pub(crate) fn choose(&mut self, targets: &[Target]) {
        self.is_choice_given = false;
        self.chosen.clear();
        self.chosen.extend_from_slice(targets);
    }

    pub(crate) fn forget(&mut self, grant: Serial) {
        for list in [&mut self.held, &mut self.pressed, &mut self.released] {
            list.retain(|&other| other != grant);
        }
    }

    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        self.pending.len().max(self.chosen.len()) <= limits::PENDING_INPUT
            && self.pending.iter().all(|input| input.validate(content).is_ok())
            && Target::validate_all(self.chosen.iter().chain(&self.queued.targets), content).is_ok()
            && self.aim.is_none_or(Vec3::is_finite)
    }
}
