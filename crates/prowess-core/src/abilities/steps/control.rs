//! The steps that hold other steps or leave them, and compiling those into jumps and branches.

use super::assign::Assignment;
use super::compile::{Compiler, add_local, local};
use super::fly::Fly;
use super::program::Op;
use super::until::{Until, Wait};
use crate::abilities::Ending;
use crate::clocks::ClockChoice;
use crate::content::{Keys, Reader};
use crate::formula::{Expr, Operation, Operator, Variable, read_test};
use crate::source::Node;

steps! {
    pub(super) enum Control {
        /// Moves the owner along its aim until something stops it, which becomes the target.
        Fly = "fly" => fly(speed: [into Magnitude]) {}
        /// Runs steps for each item of a list, in order.
        ForEach = "for_each" => for_each(steps: [steps]) {} indirect {
            /// The list. The default is the run's targets.
            in;
            /// The local that holds each item. Without it, that is `it`, and an actor is also the target.
            as;
            /// The local that gets the iteration, from 1.
            into;
            /// The steps inside it.
            steps;
        }
        /// Runs the steps of a routine.
        Call = "call" => call(routine: [into String]) {} indirect {
            /// Its name in `[routines]`.
            routine;
            /// Values in place of the routine's own.
            params;
        }
        /// `if` chooses between two lists of steps.
        If = "if" => when(test: [into Magnitude], then: [steps]) {} indirect {
            /// A formula, which passes unless it is zero.
            test;
            /// Steps for when the test is not zero.
            then;
            /// Steps for when the test is zero.
            else => extend otherwise(steps);
        }
        /// Loops a number of times.
        Repeat = "repeat" => repeat(times: [into Magnitude], steps: [steps]) {} indirect {
            /// How many iterations.
            times;
            /// The wait between iterations.
            every => set(into Magnitude);
            /// The local that gets the iteration, from 1.
            into;
            /// The steps inside it.
            steps;
        }
        /// `while` goes round as long as a test is not zero.
        While = "while" => repeat_while(test: [into Magnitude], steps: [steps]) {} indirect {
            /// A formula, which passes unless it is zero.
            test;
            /// The steps inside it.
            steps;
        }
        /// `loop` goes round until something ends it.
        Loop = "loop" => forever(steps: [steps]) {} indirect {
            /// The steps inside it.
            steps;
        }
        /// Leaves the innermost loop.
        Break = "break" => break_loop() {}
        /// Runs several lists of steps, and goes on when one has finished.
        Race = "race" => race(branches: [branches]) {} indirect {
            /// The lists of steps.
            branches;
            /// The local that gets the winner, from 1.
            into;
        }
        /// Runs several lists of steps, and goes on when all have finished.
        Parallel = "parallel" => parallel(branches: [branches]) {} indirect {
            /// The lists of steps.
            branches;
        }
        /// Holds tags and cues while its steps run.
        Scope = "scope" => scope(steps: [steps]) {} indirect {
            /// The steps inside it.
            steps;
            /// Tags that the owner holds during a `scope`, or that the summon of a `spawn` holds.
            tags => extend(list of String);
            /// Lasting cues that the owner holds meanwhile.
            cues => extend(list of String);
            /// Steps that run however it stops. They cannot wait.
            on_end => extend(steps);
        }
        /// Ends the run.
        End = "end" => end() {
            /// Whether it counts as cancelled.
            cancelled: bool => set(bool);
        }
    }
}

/// The steps above that can take time themselves, and so cannot stand in a handler or an `on_end`.
pub(super) const WAITING: [&str; 4] = ["fly", "race", "parallel", "scope"];

impl Compiler {
    pub(super) fn control(&mut self, step: Control, keys: &mut Keys<'_, '_>) -> Option<()> {
        match step {
            Control::Fly {} => self.flight(keys)?,
            Control::ForEach {} => self.for_each(keys),
            Control::Call {} => self.call(keys)?,
            Control::If {} => self.conditional(keys),
            Control::Repeat {} => self.repeat(keys),
            Control::While {} => self.loop_while(true, keys),
            Control::Loop {} => self.loop_while(false, keys),
            Control::Break {} => {
                let jump = self.emit(Op::Jump);
                match &mut self.breaks {
                    Some(breaks) => breaks.push(jump),
                    None => keys.reject("do", "`break` needs a loop around it, in the same branch"),
                }
            }
            Control::Race {} => self.fork(true, keys),
            Control::Parallel {} => self.fork(false, keys),
            Control::Scope {} => {
                keys.require("steps");
                self.alone(|compiler| compiler.scope(keys, "tags"));
            }
            Control::End { cancelled } => {
                self.emit(Op::End(if cancelled { Ending::Cancelled } else { Ending::Finished }));
            }
        }
        Some(())
    }

    fn test(&mut self, keys: &mut Keys<'_, '_>) -> usize {
        keys.require("test");
        self.emit(Op::JumpUnless(keys.with("test", read_test).unwrap_or(Expr::Number(0.0))))
    }

    fn conditional(&mut self, keys: &mut Keys<'_, '_>) {
        keys.require("then");
        let test = self.test(keys);
        self.block(keys, "then");
        let skip = self.emit(Op::Jump);
        self.patch_jump(test);
        self.block(keys, "else");
        self.patch_jump(skip);
    }

    fn loop_while(&mut self, has_test: bool, keys: &mut Keys<'_, '_>) {
        keys.require("steps");
        let top = self.here();
        let exit = has_test.then(|| self.test(keys));
        self.lap(top, exit, |compiler| _ = compiler.block(keys, "steps"));
    }

    fn repeat(&mut self, keys: &mut Keys<'_, '_>) {
        keys.require("steps");
        let [limit, count] = [(); 2].map(|()| add_local(keys.reader(), String::new()));
        let times = keys.required("times").unwrap_or(Expr::Number(0.0));
        self.emit(Assignment::number(limit, times));
        self.emit(Assignment::number(count, Expr::Number(0.0)));
        let [done, wanted] = [count, limit].map(|at| Expr::Variable(Variable::Local(at)));
        let fits = Operator::Function(|done, wanted| f64::from(done + 1.0 <= wanted));
        let has_more = done.clone().then(Operation::Binary(fits, wanted));
        let top = self.emit(Op::JumpUnless(has_more));
        let clock = ClockChoice::read_for(keys, &["every"]);
        if !keys.has("every") {
            keys.forbid(&["clock"], "`every`");
        }
        self.lap(top, Some(top), |compiler| {
            if let Some(interval) = keys.with("every", crate::abilities::read::seconds) {
                let on_first_lap = compiler.emit(Op::JumpUnless(done.clone()));
                compiler.emit(Op::Wait(Wait {
                    cancels_run: false,
                    until: Until::Time {},
                    limit: Some(interval),
                    clock,
                    into: None,
                }));
                compiler.patch_jump(on_first_lap);
                if let Some(place) = compiler.at_once {
                    keys.reject("every", format!("{place} runs at once, so it cannot wait"));
                }
            }
            let value = done.clone().then(Operation::Binary(Operator::Add, Expr::Number(1.0)));
            compiler.emit(Assignment::number(count, value));
            if let Some(into) = local(keys, "into") {
                compiler.emit(Assignment::number(into, done));
            }
            compiler.block(keys, "steps");
        });
    }

    fn fork(&mut self, is_race: bool, keys: &mut Keys<'_, '_>) {
        keys.require("branches");
        if keys.node().get("branches").and_then(Node::list).is_some_and(<[_]>::is_empty) {
            keys.reject("branches", "`branches` needs at least one list of steps");
        }
        let winner = if is_race { local(keys, "into") } else { None };
        self.forked(is_race, winner, |compiler| {
            let compile = |steps: &Node, reader: &mut Reader<'_>| {
                Some(compiler.branch(|compiler, _| compiler.steps(steps, reader)))
            };
            keys.with("branches", |list, reader| reader.list(list, compile)).unwrap_or_default()
        });
    }

    fn flight(&mut self, keys: &mut Keys<'_, '_>) -> Option<()> {
        keys.describe(&crate::targeting::SEARCH);
        if keys.has("to") {
            keys.forbid(&["gravity", "bounce", "homing"], "a flight with no `to`");
        }
        if keys.has("to") && !keys.has("each") {
            keys.forbid(&["radius", "side", "filter"], "`each`, or a flight with no `to`");
        }
        let (fly, each) = (Fly::read_keys(keys), self.aside(keys, "each"));
        let mut fly = fly?;
        (fly.each, self.program.has_flight) = (each, true);
        self.emit(Op::Registered(std::sync::Arc::new(fly)));
        Some(())
    }

    /// Compiles the steps under `key` out of the way, for a step that runs them at once itself.
    fn aside(&mut self, keys: &mut Keys<'_, '_>, key: &'static str) -> Option<usize> {
        if !keys.has(key) {
            return keys.with(key, |_, _| None);
        }
        let skip = self.emit(Op::Jump);
        let outer = (self.at_once.replace("`each`"), self.breaks.take());
        self.block(keys, key);
        (self.at_once, self.breaks) = outer;
        self.emit(Op::Finish);
        self.patch_jump(skip);
        Some(skip + 1)
    }
}
