//! Breakpoints, on an ability's events or on a condition.

use prowess::{AbilityId, ActorId, ActorRef, Content, Error, Event, EventKind, Events, World};
use serde::Deserialize;

use super::command::ActorKey;
use crate::recording::Recorder;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BreakOn {
    /// With no actor, anyone's.
    Ability {
        name: String,
        stage: Stage,
        actor: Option<ActorKey>,
    },
    Condition {
        text: String,
        actor: ActorKey,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Starts,
    Refused,
    Ends,
}

impl Stage {
    fn of(event: Event) -> Option<(AbilityId, Self)> {
        match event.kind {
            EventKind::AbilityActivated { ability, .. } => Some((ability, Self::Starts)),
            EventKind::AbilityRefused { ability, .. } | EventKind::CommitFailed { ability, .. } => {
                Some((ability, Self::Refused))
            }
            EventKind::AbilityEnded { ability, .. } => Some((ability, Self::Ends)),
            _ => None,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Starts => "starts",
            Self::Refused => "is refused",
            Self::Ends => "ends",
        }
    }
}

type Test = Box<dyn Fn(ActorRef<'_>) -> Result<bool, Error> + Send + Sync>;

pub(super) enum Breakpoint {
    Ability { name: String, stage: Stage, actor: Option<ActorId> },
    Condition(Condition),
}

/// It is met when it becomes true, and not for as long as it stays so.
pub(super) struct Condition {
    text: String,
    actor: ActorId,
    /// That of the content that `test` was compiled for.
    fingerprint: u64,
    test: Option<Test>,
    was_true: bool,
}

fn compile(content: &Content, text: &str) -> Result<Test, String> {
    match content.compile_test(text) {
        Ok(test) => Ok(Box::new(test)),
        Err(error) => {
            let parts =
                error.diagnostics().iter().flat_map(|it| [Some(&it.message), it.help.as_ref()]);
            Err(Vec::from_iter(parts.flatten().map(String::as_str)).join("; "))
        }
    }
}

impl Breakpoint {
    /// It comes with its description.
    pub(super) fn new(
        on: &BreakOn,
        world: &World,
        names: &Recorder,
    ) -> Result<(Self, String), String> {
        let content = world.content();
        Ok(match on {
            BreakOn::Ability { name, stage, actor } => {
                content.find::<AbilityId>(name).map_err(|error| error.to_string())?;
                let actor = actor.map(|key| key.0);
                let whose = actor.map_or("anyone".into(), |id| names.label(id));
                let text = format!("{whose}: {name} {}", stage.verb());
                (Self::Ability { name: name.clone(), stage: *stage, actor }, text)
            }
            BreakOn::Condition { text, actor: ActorKey(actor) } => {
                let test = compile(content, text)?;
                let subject = world.actor(*actor).map_err(|error| error.to_string())?;
                let condition = Condition {
                    text: text.clone(),
                    actor: *actor,
                    fingerprint: content.fingerprint(),
                    was_true: test(subject) == Ok(true),
                    test: Some(test),
                };
                (Self::Condition(condition), format!("{}: {text}", names.label(*actor)))
            }
        })
    }

    /// Says what happened, if it is met.
    pub(super) fn check(
        &mut self,
        world: &World,
        events: &Events,
        names: &Recorder,
    ) -> Option<String> {
        let (actor, what) = match self {
            Self::Ability { name, stage, actor } => {
                let wanted = Some((world.content().find(name).ok()?, *stage));
                let mut matches = events.iter().filter(|&event| Stage::of(event) == wanted);
                let event = matches.find(|event| actor.is_none_or(|own| own == event.actor))?;
                (event.actor, format!("{name} {}", stage.verb()))
            }
            Self::Condition(condition) => (condition.actor, condition.check(world)?),
        };
        Some(format!("{}: {what}", names.label(actor)))
    }
}

impl Condition {
    fn check(&mut self, world: &World) -> Option<String> {
        let content = world.content();
        if std::mem::replace(&mut self.fingerprint, content.fingerprint()) != self.fingerprint {
            self.test = compile(content, &self.text).ok();
        }
        let is_true = self.test.as_ref()?(world.actor(self.actor).ok()?) == Ok(true);
        let was_true = std::mem::replace(&mut self.was_true, is_true);
        (is_true && !was_true).then(|| self.text.clone())
    }
}
