//! Pausing, stepping, breaking and commanding, on the game's thread.

mod breakpoint;
mod command;

use breakpoint::Breakpoint;
pub(crate) use command::{ActorKey, Command, Order, Outcome};
use prowess::{Events, World};
use serde::Serialize;

use crate::recording::Recorder;

const MAX_BREAKPOINTS: usize = 32;
const UNDRIVEN: &str = "this game is a client, or only shows its world. Only the authority can \
                        be paused or changed, so use the server's inspector";
const UNPAUSABLE: &str = "The game ticked while it was paused. To pause a server, its loop must ask \
                          `Inspector::begin_tick`.";

/// What the game lets the page do with its world.
pub(crate) enum Access<'a> {
    Authority(&'a mut World),
    /// With the reason.
    ReadOnly(&'a World, &'a str),
}

impl Access<'_> {
    pub(crate) fn world(&self) -> &World {
        match self {
            Self::Authority(world) => world,
            Self::ReadOnly(world, _) => world,
        }
    }
}

/// What the page shows of the controls.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    is_paused: bool,
    /// Why it paused, or why it could not.
    notice: String,
    can_pause: bool,
    /// Why the world cannot be changed.
    read_only: Option<String>,
    /// Each one's number and description.
    breakpoints: Vec<(u32, String)>,
}

impl Default for Status {
    fn default() -> Self {
        let (notice, breakpoints) = Default::default();
        let read_only = Some(UNDRIVEN.into());
        Self { is_paused: false, notice, can_pause: false, read_only, breakpoints }
    }
}

#[derive(Default)]
pub(crate) struct Control {
    status: Status,
    /// While paused, the tick after which one more may run.
    step_from: Option<u64>,
    /// The tick at which the game was last told to wait.
    held_at: Option<u64>,
    /// In the order of those in the status.
    breakpoints: Vec<Breakpoint>,
    next_number: u32,
}

impl Control {
    pub(crate) fn status(&self) -> &Status {
        &self.status
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.status.is_paused
    }

    /// Why no command can be carried out, if the game has never offered its world.
    pub(crate) fn why_undriven(&self) -> Option<&'static str> {
        (!self.status.can_pause).then_some(UNDRIVEN)
    }

    pub(crate) fn note_access(&mut self, access: &Access<'_>) {
        let why = if let Access::ReadOnly(_, why) = access { Some(*why) } else { None };
        if self.status.read_only.as_deref() != why {
            self.status.read_only = why.map(String::from);
        }
        self.status.can_pause = true;
    }

    pub(crate) fn pause(&mut self, why: String) {
        (self.status.is_paused, self.status.notice, self.step_from) = (true, why, None);
    }

    fn resume(&mut self, notice: &str) {
        (self.status.is_paused, self.status.notice) = (false, notice.into());
    }

    pub(crate) fn may_tick(&mut self, world: &World) -> bool {
        let tick = world.tick();
        if self.held_at.take().is_some_and(|held| held + 1 == tick) {
            self.resume(UNPAUSABLE);
        }
        self.step_from.take_if(|from| *from != tick);
        let may_tick = !self.status.is_paused || self.step_from.is_some();
        self.held_at = (!may_tick).then_some(tick);
        may_tick
    }

    pub(crate) fn obey(
        &mut self,
        command: &Command,
        access: &mut Access<'_>,
        recorder: &mut Recorder,
    ) -> Outcome {
        match command {
            Command::Pause => self.pause(String::new()),
            Command::Resume => self.resume(""),
            Command::Step => {
                self.pause(String::new());
                self.step_from = Some(access.world().tick());
            }
            Command::Break { .. } if self.breakpoints.len() == MAX_BREAKPOINTS => {
                return Err(format!("there are {MAX_BREAKPOINTS} breakpoints already"));
            }
            Command::Break { on } => {
                let (breakpoint, text) = Breakpoint::new(on, access.world(), recorder)?;
                self.next_number += 1;
                self.breakpoints.push(breakpoint);
                self.status.breakpoints.push((self.next_number, text));
            }
            Command::RemoveBreak { number } => {
                let at = self.status.breakpoints.iter().position(|(own, _)| own == number);
                let at = at.ok_or("there is no such breakpoint")?;
                self.breakpoints.remove(at);
                self.status.breakpoints.remove(at);
            }
            Command::Change { actor, change } => {
                let world = match access {
                    Access::Authority(world) => world,
                    Access::ReadOnly(_, why) => return Err((*why).into()),
                };
                let done = change.make(world, actor.0)?;
                recorder.note_command(world, actor.0, &done);
                return Ok(done);
            }
        }
        Ok(String::new())
    }

    /// Pauses after the tick in which one is met.
    pub(crate) fn check_breakpoints(&mut self, world: &World, events: &Events, names: &Recorder) {
        let met = self.breakpoints.iter_mut().filter_map(|it| it.check(world, events, names));
        let met = Vec::from_iter(met);
        if !met.is_empty() {
            self.pause(met.join("; "));
        }
    }
}
