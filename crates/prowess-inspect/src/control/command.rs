//! What the page asks of the game. Definitions go by name, so that a reload cannot confuse them.

use std::error::Error;
use std::str::FromStr;
use std::sync::mpsc::Sender;

use prowess::{AbilityId, ActorId, Grant, Spec, World};
use serde::{Deserialize, Serialize};

use super::breakpoint::BreakOn;
use crate::explain::number;

/// What was done, or why it was not.
pub(crate) type Outcome = Result<String, String>;

/// An actor's id as text, since JavaScript would round a number of 64 bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ActorKey(pub(crate) ActorId);

impl FromStr for ActorKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(ActorId::from_bits).map(Self).ok_or("expected an actor's id")
    }
}

impl TryFrom<String> for ActorKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<ActorKey> for String {
    fn from(ActorKey(id): ActorKey) -> Self {
        id.to_bits().to_string()
    }
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(crate) enum Command {
    Pause,
    Resume,
    Step,
    Break { on: BreakOn },
    RemoveBreak { number: u32 },
    Change { actor: ActorKey, change: Change },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Apply { name: String, level: f64 },
    Grant { name: String, level: f64 },
    Activate { name: String },
    Set { name: String, value: f64 },
}

impl Change {
    pub(super) fn make(&self, world: &mut World, actor: ActorId) -> Outcome {
        self.try_to_make(world, actor).map_err(|error| error.to_string())
    }

    fn try_to_make(&self, world: &mut World, id: ActorId) -> Result<String, Box<dyn Error>> {
        if !world.actor(id)?.role().is_authority() {
            return Err("a server decides for this actor, so use the server's inspector".into());
        }
        let (content, mut actor) = (world.content().clone(), world.actor_mut(id)?);
        Ok(match self {
            Self::Apply { name, level } => {
                actor.apply(&Spec::new(content.find(name)?).with_level(*level))?;
                format!("applied {name}")
            }
            Self::Grant { name, level } => {
                actor.grant(Grant::new(content.find(name)?).with_level(*level))?;
                format!("granted {name}")
            }
            Self::Activate { name } => {
                actor.activate(content.find::<AbilityId>(name)?)?;
                format!("activated {name}")
            }
            Self::Set { name, value } => {
                actor.set_base(content.find(name)?, *value)?;
                format!("set the base of {name} to {}", number(*value))
            }
        })
    }
}

/// A command on its way to the game.
pub(crate) struct Order {
    pub(crate) number: u64,
    pub(crate) command: Command,
    pub(crate) replies: Sender<Outcome>,
}

impl Order {
    pub(crate) fn reply(self, outcome: Outcome) {
        let _may_have_given_up = self.replies.send(outcome);
    }
}
