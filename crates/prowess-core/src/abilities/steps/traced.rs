//! Recording the steps that a run takes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::interpret::{Frame, Next};
use super::program::{CANCELLED, Op, Program};
use crate::Error;
use crate::abilities::state::Status;
use crate::abilities::{Run, RunRef};
use crate::content::Keys;
use crate::formula::{Item, Name};
use crate::source::{Location, Node, Span};
use crate::trace::{StepOwner, TracedStep, Value};

/// What a program's instructions were as they were written.
#[derive(Default)]
pub(super) struct Outline {
    /// The key, the `do` and the span of the step that starts at each position, innermost if several do.
    steps: BTreeMap<usize, ([Arc<str>; 2], Span)>,
    /// The locals that are lists.
    lists: Vec<String>,
}

impl Program {
    /// Notes that the instructions from `first` on are those of the step in `keys`.
    pub(super) fn note_step(&mut self, first: usize, keys: &mut Keys<'_, '_>) {
        let name = keys.node().get("do").and_then(Node::text).unwrap_or_default();
        let span = keys.node().span;
        let (reader, Outline { steps, lists }) = (keys.reader(), &mut self.outline);
        if first < self.code.len() {
            steps.entry(first).or_insert_with(|| ([reader.path().into(), name.into()], span));
        }
        for (list, _) in &reader.scope.lists {
            if !lists.contains(list) {
                lists.push(list.clone());
            }
        }
    }

    /// Without those that the compiler adds, and `cancelled` while it is 0.
    fn variables(&self, run: &Run) -> Vec<(String, Vec<Value>)> {
        let numbers = self.locals.iter().zip(&run.locals).enumerate();
        let numbers = numbers
            .filter(|&(at, (name, &value))| {
                !(at == CANCELLED && name == "cancelled" && value == 0.0)
            })
            .map(|(_, (name, &value))| (name, vec![Value::Number(value)]));
        let items = |name: &str| run.bindings.items(Name::of(name)).map(value).collect();
        let lists = self.outline.lists.iter().map(|name| (name, items(name)));
        let all =
            numbers.chain(lists).filter(|(name, _)| !name.is_empty() && !name.starts_with('#'));
        all.map(|(name, values)| (name.clone(), values)).collect()
    }
}

/// # Tracing
impl RunRef<'_> {
    /// The step at which each of its branches waits, with where that is written. It needs no
    /// [`Tracing`](crate::trace::Tracing).
    pub fn current_steps(self) -> Vec<(TracedStep, Option<Location>)> {
        let (Self { owner, run }, content) = (self, self.owner.view.content);
        let program = &content.abilities[run.ability].program;
        let waiting =
            run.threads.iter().filter(|it| !matches!(it.status, Status::Idle | Status::Joining));
        let steps =
            waiting.filter_map(|thread| program.outline.steps.range(..=thread.pc).next_back());
        let describe = |(_, ([key, name], span)): (_, &([Arc<str>; 2], Span))| {
            let step = TracedStep {
                time: owner.view.now(),
                actor: owner.id(),
                owner: StepOwner::Ability(run.ability),
                key: key.clone(),
                name: name.clone(),
                earlier_events: owner.view.rt.events.len(),
                targets: run.targets.to_vec(),
                variables: program.variables(run),
            };
            (step, content.sources.files.locate(*span))
        };
        steps.map(describe).collect()
    }
}

fn value(item: &Item) -> Value {
    match *item {
        Item::Number(number) => Value::Number(number),
        Item::Target(ref target) => Value::Target(target.clone()),
        Item::Row(actor, _) => Value::Target(actor.into()),
        Item::Ability(ability, ..) => Value::Ability(ability),
        Item::Effect(held) => Value::Effect(held.effect),
    }
}

impl Frame<'_, '_> {
    /// The record is made first and completed afterwards, since a step may lead to others.
    #[cold]
    #[inline(never)]
    pub(super) fn execute_traced(&mut self, program: &Program, pc: usize) -> Result<Next, Error> {
        let record = self.begin_record(program, pc);
        let is_resumed = matches!(program.code[pc].op, Op::Registered(_))
            && self.run().is_ok_and(|run| run.threads[self.position.branch].since.is_some());
        let next = self.execute(&program.code[pc], pc);
        let steps = &mut self.sim.rt.events.trace.steps;
        // A flight is taken again on every tick, and only its first and last say anything.
        if let (Some(at), true, Ok(Next::Stop)) = (record, is_resumed, &next)
            && at < steps.len()
        {
            steps.remove(at);
        } else if let Some((at, run)) = record.zip(self.run().ok()) {
            let after = (run.targets.to_vec(), program.variables(run));
            if let Some(step) = self.sim.rt.events.trace.steps.get_mut(at) {
                (step.targets, step.variables) = after;
            }
        }
        next
    }

    /// Returns its position. Most jumps and loops begin no step, and have none.
    fn begin_record(&mut self, program: &Program, pc: usize) -> Option<usize> {
        let ([key, name], _) = program.outline.steps.get(&pc)?.clone();
        let run = self.run().ok().filter(|_| !self.sim.rt.events.trace.is_full())?;
        let step = TracedStep {
            time: self.sim.rt.now,
            actor: self.sim.id(self.slot),
            owner: match run.handling.written() {
                Some(handling) => StepOwner::Handler(handling.spec.effect),
                None => StepOwner::Ability(run.ability),
            },
            key,
            name,
            earlier_events: self.sim.rt.events.len(),
            targets: run.targets.to_vec(),
            variables: program.variables(run),
        };
        let steps = &mut self.sim.rt.events.trace.steps;
        steps.push(step);
        Some(steps.len() - 1)
    }
}
