//! Holding input until its tick, so that a press acts on that tick's aim and stick.

use prowess::{ActorId, Input};
use prowess_net::{Request, SubmitError};

use super::Game;
use crate::error::{Error, Result, report};

#[derive(Default)]
pub(super) struct Pending {
    aim: Option<Input>,
    values: Option<Input>,
    /// Presses and the like, each after the aim that had been set by then.
    queue: Vec<Input>,
}

impl Game {
    pub(crate) fn queue(&mut self, id: ActorId, input: Input) -> Result<()> {
        input.validate(self.content())?;
        if self.mode.client().is_some_and(|client| !client.controls(id)) {
            return Err(SubmitError::NotControlled(id).into());
        }
        if let Some(client) = self.mode.controller(id) {
            // That client runs the same tick, and sends what it gives.
            let is_shared = self.ticking.and_then(|it| self.mode.controller(it)) == Some(client);
            return if is_shared { Ok(()) } else { Err(Error::ClientsInput) };
        }
        // It was given when the tick first ran.
        if self.request == Some(Request::Replay) {
            return Ok(());
        }
        let pending = self.pending.entry(id).or_default();
        match input {
            Input::Aim(_) => pending.aim = Some(input),
            Input::Typed(_) => pending.values = Some(input),
            _ => pending.queue.extend(pending.aim.take().into_iter().chain([input])),
        }
        Ok(())
    }

    pub(crate) fn submit_pending(&mut self) {
        for (id, Pending { aim, values, queue }) in std::mem::take(&mut self.pending) {
            let is_aimed = queue.iter().any(|input| matches!(input, Input::Aim(_)));
            let (first, last) = if is_aimed { (None, aim) } else { (aim, None) };
            let mut inputs = values.into_iter().chain(first).chain(queue).chain(last);
            match inputs.try_for_each(|input| self.mode.submit(id, input)) {
                // It may be gone by now, or be another's. A backlog ends in a timeout, which says more.
                Ok(())
                | Err(Error::ClientsInput | Error::Core(prowess::Error::NoSuchActor(_)))
                | Err(Error::Submit(SubmitError::NotControlled(_) | SubmitError::Backlog)) => {}
                Err(error) => report(error),
            }
        }
    }
}
