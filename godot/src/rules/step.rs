//! A step that is written in GDScript.

use std::sync::Arc;

use godot::prelude::*;
use prowess::{ActorId, Content, EffectId, Ending, Flow, Keys, Local, Step, StepContext};
use prowess::{Tag, Target, Time, Vec3};

use super::Names;
use super::method::{Method, Setting};
use super::subject::{ProwessSubject, content_of};
use crate::error::{Result, report};
use crate::game::read_params;
use crate::units::from_vector;
use crate::value::{Values, from_dictionary, to_dictionary};

const FAILED: prowess::Error =
    prowess::Error::Rule("its GDScript step failed, or did not return NEXT, CANCEL or wait()");

enum Command {
    Apply(ActorId, EffectId, Vec<(String, f64)>),
    Cue(ActorId, Tag),
    Move(ActorId, Vec3),
    Aim(Vec<Target>),
    Answer(f64),
}

/// What a step in GDScript reads and commands.
///
/// Its commands run in order once the step has returned, so what it reads does not show them.
#[derive(GodotClass)]
#[class(no_init)]
struct ProwessStep {
    /// What the step remembers while it waits: bools, numbers, strings and vectors, by name. It is
    /// saved, and rolled back.
    #[var]
    state: VarDictionary,
    owner: Gd<ProwessSubject>,
    targets: Array<Gd<ProwessSubject>>,
    names: Names,
    seed: i64,
    wait: Flow,
    /// `None` once a command was wrong.
    commands: Option<Vec<Command>>,
}

#[godot_api]
impl ProwessStep {
    /// Return it to go on to the ability's next step.
    #[constant]
    const NEXT: i32 = 1;
    /// Return it to cancel the ability.
    #[constant]
    const CANCEL: i32 = 2;

    /// Return its result to run again after so many seconds, or with 0 on the next tick.
    #[func]
    fn wait(&mut self, seconds: f64) -> i32 {
        self.wait =
            if seconds > 0.0 { Flow::Wait(Time::from_seconds(seconds)) } else { Flow::WaitTick };
        WAIT
    }

    /// The actor whose ability this is.
    #[func]
    fn get_owner(&self) -> Gd<ProwessSubject> {
        self.owner.clone()
    }

    /// The actors that the ability is aimed at.
    #[func]
    fn get_targets(&self) -> Array<Gd<ProwessSubject>> {
        self.targets.clone()
    }

    /// A number from 0 up to 1, which is the same on a client, on its server and in a replay.
    #[func]
    fn random(&mut self) -> f64 {
        let drawn = godot::global::rand_from_seed(self.seed);
        self.seed = self.seed.wrapping_add(1);
        f64::from(drawn.get(0).unwrap_or_default() as u32) / (1u64 << 32) as f64
    }

    /// Applies an effect as the ability would, with values for any of its parameters.
    #[func]
    fn apply_effect(&mut self, to: Gd<ProwessSubject>, effect: StringName, params: VarDictionary) {
        self.queue(|content| {
            let effect = content.find(&effect.to_string())?;
            Ok(Command::Apply(to.bind().id, effect, read_params(content, effect, &params)?))
        });
    }

    /// Plays a one-off cue.
    #[func]
    fn execute_cue(&mut self, on: Gd<ProwessSubject>, tag: StringName) {
        self.queue(|content| Ok(Command::Cue(on.bind().id, content.tag(&tag.to_string())?)));
    }

    /// Puts an actor at a place, in metres.
    #[func]
    fn set_position(&mut self, of: Gd<ProwessSubject>, position: Vector3) {
        self.queue(|_| Ok(Command::Move(of.bind().id, from_vector(position))));
    }

    /// Aims the steps that follow at these actors.
    #[func]
    fn set_targets(&mut self, targets: Array<Option<Gd<ProwessSubject>>>) {
        let targets = targets.iter_shared().flatten().map(|it| Target::Actor(it.bind().id));
        self.queue(|_| Ok(Command::Aim(targets.collect())));
    }

    /// Sets the local that the step's `into` key names, for later steps to read.
    #[func]
    fn set_result(&mut self, value: f64) {
        self.queue(|_| Ok(Command::Answer(value)));
    }

    fn queue(&mut self, command: impl FnOnce(&Content) -> Result<Command>) {
        match content_of(&self.names).and_then(|content| command(&content)) {
            Ok(command) => self.commands.iter_mut().next().map_or((), |all| all.push(command)),
            Err(error) => {
                report(error);
                self.commands = None;
            }
        }
    }
}

const WAIT: i32 = 3;

pub(super) struct ScriptStep {
    method: Arc<Method>,
    settings: Vec<Setting>,
    into: Option<Local>,
}

impl ScriptStep {
    pub(super) fn read(method: &Arc<Method>, keys: &mut Keys<'_, '_>) -> Option<Self> {
        Some(Self { method: method.clone(), into: keys.local("into"), settings: method.read(keys) })
    }

    fn perform(
        &self,
        context: &mut StepContext<'_>,
        command: Command,
    ) -> Result<(), prowess::Error> {
        let done = match command {
            Command::Apply(to, effect, params) => context.with_spec(effect, |context, spec| {
                let spec = params
                    .iter()
                    .fold(spec.clone(), |it, (name, value)| it.with_param(name, *value));
                context.world().actor_mut(to)?.apply(&spec).map(drop)
            }),
            Command::Cue(on, tag) => context
                .with_cue(|context, cue| context.world().actor_mut(on)?.execute_cue(tag, cue)),
            Command::Move(of, to) => {
                context.world().actor_mut(of).and_then(|mut it| it.set_position(to))
            }
            Command::Aim(targets) => context.set_targets(&targets),
            Command::Answer(value) => context.set_local(self.into, value),
        };
        // As built-in steps do, it passes over those that are immune, gone, or left to the server.
        use prowess::Error::{Apply, NoSuchActor, Replica};
        done.or_else(|error| match error {
            Apply(_) | NoSuchActor(_) | Replica(_) => Ok(()),
            _ => Err(error),
        })
    }
}

impl Step for ScriptStep {
    type State = Values;

    fn run(
        &self,
        context: &mut StepContext<'_>,
        state: &mut Values,
    ) -> Result<Flow, prowess::Error> {
        if !self.method.is_callable() {
            return Err(FAILED);
        }
        let (seed, names) = (context.random().to_bits() as i64, &self.method.names);
        let owner = context.owner();
        let targets =
            context.targets().iter().filter_map(|it| owner.world().actor(it.actor()?).ok());
        let mut step = Gd::from_object(ProwessStep {
            state: to_dictionary(state),
            owner: ProwessSubject::of(owner, names),
            targets: targets.map(|it| ProwessSubject::of(it.owner_or_self(), names)).collect(),
            names: names.clone(),
            seed,
            wait: Flow::WaitTick,
            commands: Some(Vec::new()),
        });
        let answer = self.method.call(step.to_variant(), &self.settings, |it| context.value(it))?;
        let (flow, commands) = {
            let mut step = step.bind_mut();
            *state = from_dictionary(&step.state).map_err(report).or(Err(FAILED))?;
            let flow = match answer.try_to() {
                Ok(ProwessStep::NEXT) => Flow::Next,
                Ok(ProwessStep::CANCEL) => Flow::End(Ending::Cancelled),
                Ok(WAIT) => step.wait,
                _ => return Err(FAILED),
            };
            (flow, step.commands.take().ok_or(FAILED)?)
        };
        commands.into_iter().try_for_each(|command| self.perform(context, command))?;
        Ok(flow)
    }
}
