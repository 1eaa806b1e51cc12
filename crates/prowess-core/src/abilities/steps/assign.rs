//! The `set` step, which writes a local, a variable of an effect, or a variable of an actor.

use super::action::Action;
use super::interpret::Frame;
use super::local;
use super::program::Op;
use super::recipients::{Who, actors_or_points};
use crate::content::{Keys, Reader};
use crate::effects::{self, Spec};
use crate::formula::{Expr, Inputs, Item, Items, Kind, List, Name, Term, VariableType, list_of};
use crate::sim::{Sim, Slot};
use crate::source::{Node, Problem};
use crate::{Error, limits};

pub(super) struct Assignment {
    pub(super) place: Place,
    pub(super) value: Term,
}

pub(super) enum Place {
    Number(usize),
    /// A local that is a list.
    List(Name),
    /// A variable of the handler's effect.
    Effect(Name),
    /// A variable of each recipient, or one row of it.
    Actor {
        name: Name,
        on: Who,
        row: Option<List>,
    },
}

impl Assignment {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        keys.require("value");
        if keys.has("variable") {
            keys.forbid(&["local"], "no `variable` beside it");
            keys.with("local", |_, _| Some(()));
            return Self::read_variable(keys);
        }
        keys.require("local");
        keys.forbid(&["on", "for"], "a `variable`");
        keys.with("variable", |_, _| Some(()));
        keys.optional::<Who>("on");
        keys.with("for", list_of(Kind::Actors));
        let name = keys.node().get("local").and_then(Node::text).unwrap_or_default();
        if let Some(kind) = keys.reader().scope.list_local(name) {
            keys.optional::<String>("local");
            let value = Term::List(keys.with("value", list_like(kind))?);
            return Some(Self { place: Place::List(Name::of(name)), value });
        }
        let known = keys.reader().scope.locals.len();
        let (local, is_new) = (local(keys, "local"), keys.reader().scope.locals.len() > known);
        let value = if is_new {
            keys.optional::<Term>("value")?.or_count()
        } else {
            Term::Number(keys.optional("value")?)
        };
        let Some(kind) = value.kind() else {
            return Some(Self { place: Place::Number(local?), value });
        };
        let scope = &mut keys.reader().scope;
        scope.locals[local?].clear();
        scope.lists.push((name.into(), kind.stored()));
        Some(Self { place: Place::List(Name::of(name)), value })
    }

    fn read_variable(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let label: Option<String> = keys.optional("variable");
        let span = keys.node().get("variable").map(|it| it.span).unwrap_or_default();
        let (on, row) = (keys.optional("on"), keys.with("for", list_of(Kind::Actors)));
        let (label, reader) = (label.unwrap_or_default(), keys.reader());
        let (name, shared) = (Name::of(&label), &reader.vocabulary.shared.variables);
        let (place, kind) =
            match (reader.scope.effect_variable(&label), shared.get(&label).copied()) {
                (Some(kind), _) => {
                    crate::source::index::used(crate::source::index::PARAMS, &label, span);
                    keys.forbid(&["on", "for"], "a variable of actors: this one is the effect's");
                    (Place::Effect(name), kind)
                }
                (None, Some(declared)) => {
                    crate::source::index::used("variables", &label, span);
                    if declared != VariableType::Table {
                        keys.forbid(&["for"], "a `table` variable");
                    }
                    // With no row, a table is set to the actors whose rows it keeps.
                    let kind = declared.kind().filter(|_| !keys.has("for"));
                    (Place::Actor { name, on: on.unwrap_or_default(), row }, kind)
                }
                (None, None) => {
                    let own = reader.scope.variables.iter().map(|(name, _)| name);
                    let known = Vec::from_iter(own.chain(shared.keys()).cloned());
                    keys.with("value", |_, _| Some(()));
                    return keys.with("variable", |node, reader| {
                        let known = known.iter().map(String::as_str);
                        let problem = Problem::unknown(node.span, "variable", &label, known);
                        reader.report(problem);
                        None
                    });
                }
            };
        let value = match kind {
            Some(kind) => Term::List(keys.with("value", list_like(kind))?),
            None => Term::Number(keys.optional("value")?),
        };
        Some(Self { place, value })
    }

    pub(super) fn number(local: usize, value: Expr) -> Op {
        Self::op(Place::Number(local), Term::Number(value))
    }

    pub(super) fn op(place: Place, value: Term) -> Op {
        Op::Act(Action::Set { step: Box::new(Self { place, value }) })
    }

    pub(super) fn perform(&self, frame: &mut Frame<'_, '_>) -> Result<(), Error> {
        let value = |inputs: &Inputs<'_>| {
            let items = self.value.items(inputs)?;
            if items.len() > limits::LIST_ITEMS { Err(Error::TooManyItems) } else { Ok(items) }
        };
        match (&self.place, &self.value) {
            (Place::Number(local), Term::Number(number)) => {
                frame.set_local(Some(*local), frame.value(number)?)
            }
            (Place::Number(_), Term::List(_)) => Ok(()),
            (Place::List(name), _) => {
                let mut items = value(&frame.view()?.inputs(None))?;
                frame.run_mut().map(|run| run.bindings.set(*name, items.drain(..)))
            }
            (Place::Effect(name), _) => {
                set_on_effect(frame, *name, &value(&frame.view()?.inputs(None))?)
            }
            (Place::Actor { name, on, row }, _) => frame.each_planned(
                on,
                |_, inputs, plan| {
                    *plan = value(inputs)?;
                    row.as_ref().map_or(Ok(()), |row| {
                        row.items(inputs).map(|mut rows| plan.append(&mut rows))
                    })
                },
                |frame, holder, plan| {
                    set_on_actor(frame.sim, holder, *name, row.is_some(), plan);
                    Ok(())
                },
            ),
        }
    }
}

fn set_on_effect(frame: &mut Frame<'_, '_>, name: Name, items: &Items) -> Result<(), Error> {
    let handling = frame.run_mut()?.handling.edit();
    let (held, set) = (handling.held, |spec: &mut Spec| {
        spec.extra_mut().bindings.set(name, items.iter().cloned())
    });
    set(&mut handling.spec);
    if let Some(at) = frame.sim.state(frame.slot).effects.position(held) {
        effects::replace_spec(frame.sim, frame.slot, at, set);
    }
    Ok(())
}

/// With `has_rows`, `items` is a number and then the actors whose rows get it.
fn set_on_actor(sim: &mut Sim<'_>, slot: Slot, name: Name, has_rows: bool, items: &[Item]) {
    let mut variables = std::mem::take(&mut sim.edit(slot).extras.edit().memory.edit().variables);
    let world = sim.view();
    match items {
        &[Item::Number(number), ref rows @ ..] if has_rows => {
            variables
                .retain(name, |row| matches!(*row, Item::Row(id, _) if world.actor(id).is_ok()));
            let actors = rows.iter().filter_map(|row| row.actor(world));
            actors.for_each(|actor| variables.set_row(name, actor.id(), number));
        }
        _ if world.content.vocabulary.shared.is_table(name) => {
            variables.retain(
                name,
                |row| matches!(*row, Item::Row(id, _) if items.iter().any(|it| it.is(&id.into(), world))),
            );
        }
        _ => variables.set(name, items.iter().cloned()),
    }
    sim.edit(slot).extras.edit().memory.edit().variables = variables;
    sim.holdings_changed(slot);
}

/// Actors and points can be kept in each other's variables, as a run's targets are either.
fn list_like(kind: Kind) -> impl Fn(&Node, &mut Reader<'_>) -> Option<List> {
    move |node, reader| {
        if kind != Kind::Actors {
            return list_of(kind)(node, reader);
        }
        let first_problem = reader.problems.len();
        let list = actors_or_points(node, reader);
        for problem in &mut reader.problems[first_problem..] {
            if [Kind::Abilities, Kind::Effects].iter().any(|it| problem.message.contains(it.noun()))
            {
                let help =
                    "what starts as \"[]\" holds actors: start it as \"abilities\" or \"effects\"";
                problem.help.get_or_insert(help.into());
            }
        }
        list
    }
}
