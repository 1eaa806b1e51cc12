//! Compiling `for_each`, and `call`, which puts a routine's steps in its place.

use super::assign::{Assignment, Place};
use super::compile::{Compiler, add_local, local};
use super::program::{Op, Program};
use crate::content::{Keys, Note, Reader, Spanned};
use crate::formula::{
    Alias, Expr, Kind, List, Name, Operation, Operator, Store, Term, Variable, list_of,
};
use crate::source::{Entry, Node, Problem, index};

keys! {
    const ROUTINE {
        /// Its parameters, each with the value that it has unless a call gives another.
        params;
        /// What a `call` step runs.
        steps;
    }
}

impl Compiler {
    /// A list that no formula can name.
    fn hidden_list(&self, purpose: &str) -> Name {
        Name::of(&format!("#{purpose} {}", self.here()))
    }

    pub(super) fn for_each(&mut self, keys: &mut Keys<'_, '_>) {
        keys.require("steps");
        let list = keys.with("in", list_of(Kind::Empty)).unwrap_or(List::TARGETS);
        let label = keys.optional::<Spanned<String>>("as");
        label.iter().for_each(|it| keys.reader().check_name(&it.value, it.span, false));
        let narrows = label.is_none() && list.kind.fits(Kind::Points);
        let [left, item, saved] =
            ["left", "item", "targets"].map(|purpose| self.hidden_list(purpose));
        let each = List::variable(list.kind, Store::Run, item);
        let count = local(keys, "into");

        self.emit(Assignment::op(Place::List(left), Term::List(list)));
        if narrows {
            self.emit(Assignment::op(Place::List(saved), Term::List(List::TARGETS)));
        }
        count
            .into_iter()
            .for_each(|count| _ = self.emit(Assignment::number(count, Expr::Number(0.0))));
        let top = self.emit(Op::Next { from: left, into: item });
        let alias =
            (label.map_or("it".into(), |it| it.value), Alias::Term(Term::List(each.clone()), 1));
        keys.reader().scope.arguments.push(alias);
        self.lap(top, Some(top), |compiler| {
            if narrows {
                compiler.emit(Op::Aim(each));
            }
            if let Some(count) = count {
                let next = Expr::Variable(Variable::Local(count))
                    .then(Operation::Binary(Operator::Add, Expr::Number(1.0)));
                compiler.emit(Assignment::number(count, next));
            }
            compiler.block(keys, "steps");
        });
        keys.reader().scope.arguments.pop();
        if narrows {
            self.emit(Op::Aim(List::variable(Kind::Actors, Store::Run, saved)));
            let narrowing = (top..self.here(), [item, saved]);
            if let Some(branch) = self.branch {
                self.program.branches[branch].narrowings.push(narrowing);
            }
        }
    }

    pub(super) fn call(&mut self, keys: &mut Keys<'_, '_>) -> Option<()> {
        let name = keys.required::<Spanned<String>>("routine");
        let given = keys.with("params", |node, reader| {
            reader.note(node, || Note::Map { dotted: false });
            node.table().map(<[_]>::to_vec).or_else(|| reader.mismatch(node, "a table"))
        });
        let (Spanned { value: name, span }, given, reader) =
            (name?, given.unwrap_or_default(), keys.reader());
        let routines = &reader.vocabulary.shared.routines;
        let Some(routine) = routines.get(&name).filter(|_| reader.survey.is_none()) else {
            survey(&given, reader);
            reader.report(
                Problem::unknown(span, "routine", &name, routines.keys().map(String::as_str))
                    .missing(&name),
            );
            return None;
        };
        index::used("routines", &name, span);
        if reader.scope.expanding.contains(&name) {
            reader.error(span, format!("`{name}` calls itself: use a loop"));
            return None;
        }
        let declared = routine.get("params").and_then(Node::table).unwrap_or_default();
        for Entry { key, key_span, .. } in
            given.iter().filter(|it| declared.iter().all(|own| own.key != it.key))
        {
            reader.report(Problem::unknown(
                *key_span,
                "parameter",
                key,
                declared.iter().map(|own| own.key.as_str()),
            ));
        }
        let argument = |own: &Entry| {
            let node = &given.iter().find(|it| it.key == own.key).unwrap_or(own).node;
            Some((own.key.clone(), reader.under("params", |reader| self.argument(node, reader))?))
        };
        let arguments: Vec<_> = declared.iter().map(argument).collect::<Option<_>>()?;
        let outer = reader.scope.arguments.len();
        reader.scope.arguments.extend(arguments);
        reader.scope.expanding.push(name.clone());
        reader.under(&name, |reader| self.routine(routine, reader));
        reader.scope.expanding.pop();
        reader.scope.arguments.truncate(outer);
        Some(())
    }

    /// Works an argument out once, before the routine's first step.
    fn argument(&mut self, node: &Node, reader: &mut Reader<'_>) -> Option<Alias> {
        let name = node.text().map(|text| reader.scope.follow(text, node.span, reader.vocabulary));
        if let Some((name, origin)) = name.filter(|it| reader.vocabulary.is_definition(it.0)) {
            reader.vocabulary.note_alias(name, origin);
            return Some(Alias::Name(name.into(), origin));
        }
        let term = match reader.read::<Term>(node)? {
            constant @ Term::Number(Expr::Number(_)) => constant,
            Term::Number(value) => {
                let local = add_local(reader, String::new());
                self.emit(Assignment::number(local, value));
                Term::Number(Expr::Variable(Variable::Local(local)))
            }
            Term::List(list) => {
                let (name, kind) = (self.hidden_list("argument"), list.kind);
                self.emit(Assignment::op(Place::List(name), Term::List(list)));
                Term::List(List::variable(kind, Store::Run, name))
            }
        };
        Some(Alias::Term(term, 1))
    }

    /// A routine is a list of steps, or a table of those and its parameters.
    fn routine(&mut self, node: &Node, reader: &mut Reader<'_>) -> Option<()> {
        if node.list().is_some() {
            self.steps(node, reader);
            return Some(());
        }
        reader.table(node, |keys| {
            keys.describe(&ROUTINE);
            keys.with("params", |node, reader| {
                reader.note(node, || Note::Map { dotted: false });
                let all = node.table().or_else(|| reader.mismatch(node, "a table"))?;
                all.iter().for_each(|it| reader.check_name(&it.key, it.key_span, false));
                survey(all, reader);
                Some(())
            });
            keys.require("steps");
            self.block(keys, "steps").then_some(())
        })
    }
}

impl Program {
    /// Shows the schema what a routine may hold.
    #[cfg(feature = "load")]
    pub(crate) fn survey_routine(node: &Node, reader: &mut Reader<'_>) -> Option<()> {
        Compiler::default().routine(node, reader)
    }
}

/// Shows the schema what arguments may be. Otherwise they are read at a call of a known routine.
fn survey(arguments: &[Entry], reader: &mut Reader<'_>) {
    if reader.survey.is_some() {
        arguments.iter().for_each(|argument| _ = reader.read::<Term>(&argument.node));
    }
}
