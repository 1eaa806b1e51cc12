//! Flattening nested steps into a [`Program`].

use super::action::{Action, OF_ABILITIES};
use super::control::{Control, WAITING};
use super::program::{Branch, Instruction, Op, Program};
use super::until::{Confirmation, Until, Wait};
use crate::abilities::Ending;
use crate::content::{Keys, Note, Reader, words};
use crate::formula::ScopeKind;
use crate::limits;
use crate::source::{Node, Problem};
use crate::tags::TagSet;

keys! {
    const SHARED for Step.0 {
        /// Who gets it: a word such as `target`, or a formula. The default is the owner.
        to => set(Recipient);
        /// Whose it takes: a word such as `target`, or a formula. The default is the owner.
        from => set(Recipient);
        /// Whom it acts on: a word such as `target`, or a formula. The default is the owner.
        on => set(Recipient);
        /// Picks effects by their definition.
        effect => set(into String);
        /// Picks effects by a query.
        matching => set(into Query);
        /// Picks an ability by name.
        ability => set(into String);
        /// How long to wait before giving up.
        timeout => set(into Magnitude);
        /// Steps to run if it gives up.
        on_timeout => extend(steps);
        /// What it counts, which is a clock's turns, or "own" or "world" seconds.
        clock => set(into String);
        /// The local that gets its result.
        into => set into_local(into String);
    }
}

/// The local that `key` names, which is made if it is new. Each starts at 0.
pub(crate) fn local(keys: &mut Keys<'_, '_>, key: &'static str) -> Option<usize> {
    let name: String = keys.optional(key)?;
    let reader = keys.reader();
    let scope = &reader.scope;
    let is_taken = scope.names().any(|own| own == name)
        || reader.vocabulary.shared.variables.contains_key(&name);
    if is_taken || !reader.is_free_name(&name) {
        let message = format!(
            "`{name}` cannot name a local: use a word that means nothing else in a formula"
        );
        keys.reject(key, message);
        return None;
    }
    let known = reader.scope.locals.iter().position(|local| *local == name);
    Some(known.unwrap_or_else(|| add_local(reader, name)))
}

fn step_names(registry: &crate::Registry) -> impl Iterator<Item = &str> {
    let built_in = Control::NAMES.iter().chain(Action::NAMES).chain(Until::NAMES).copied();
    built_in.chain(registry.steps.keys().map(String::as_str))
}

pub(super) fn add_local(reader: &mut Reader<'_>, name: String) -> usize {
    reader.scope.locals.push(name);
    reader.scope.locals.len() - 1
}

#[derive(Default)]
pub(super) struct Compiler {
    pub(super) program: Program,
    pub(super) branch: Option<usize>,
    /// The `break`s of the innermost loop, unless a branch lies between here and there.
    pub(super) breaks: Option<Vec<usize>>,
    /// What the steps in hand are, if they cannot wait.
    pub(super) at_once: Option<&'static str>,
    depth: usize,
    /// How many lists of steps it has met. A call of an empty routine takes time but no instruction.
    lists: usize,
}

impl Program {
    /// Reads `steps`, `on_end`, `owned_tags` and `cues` from an ability's table.
    pub(in crate::abilities) fn read(keys: &mut Keys<'_, '_>) -> Self {
        let outer = std::mem::replace(&mut keys.reader().scope.kind, ScopeKind::Steps);
        add_local(keys.reader(), "cancelled".into());
        let mut compiler = Compiler::default();
        compiler.scope(keys, "owned_tags");
        let scope = &mut keys.reader().scope;
        scope.kind = outer;
        Self { locals: scope.locals.clone(), ..compiler.program }
    }

    /// Reads the `steps` of a handler.
    pub(crate) fn read_handler(keys: &mut Keys<'_, '_>) -> Self {
        let mut compiler = Compiler { at_once: Some("a handler"), ..Compiler::default() };
        keys.require("steps");
        compiler.branch(|compiler, _| _ = compiler.block(keys, "steps"));
        Self { locals: keys.reader().scope.locals.clone(), ..compiler.program }
    }
}

impl Compiler {
    pub(super) fn here(&self) -> usize {
        self.program.code.len()
    }

    pub(super) fn emit(&mut self, op: Op) -> usize {
        self.program.code.push(Instruction { op, jump: self.here() + 1, draw: None });
        self.here() - 1
    }

    pub(super) fn patch_jump(&mut self, from: usize) {
        self.program.code[from].jump = self.here();
    }

    pub(super) fn steps(&mut self, node: &Node, reader: &mut Reader<'_>) {
        (self.depth, self.lists) = (self.depth + 1, self.lists + 1);
        if self.depth > limits::NESTING {
            reader.error(node.span, format!("steps are nested more than {} deep", limits::NESTING));
        } else if !self.is_too_long() {
            reader.list(node, |step, reader| reader.table(step, |keys| self.drawing_step(keys)));
        }
        if self.depth == 1 && self.is_too_long() {
            reader.error(
                node.span,
                "there are too many steps, with those of the routines that they call",
            );
        }
        self.depth -= 1;
    }

    fn is_too_long(&self) -> bool {
        self.here().max(self.lists) > limits::STEP_INSTRUCTIONS
    }

    /// Compiles the steps under `key`, and returns whether the key is there.
    pub(super) fn block(&mut self, keys: &mut Keys<'_, '_>, key: &'static str) -> bool {
        let compile = |node: &Node, reader: &mut Reader<'_>| {
            self.steps(node, reader);
            Some(())
        };
        keys.with(key, compile).is_some()
    }

    /// A step whose formulas call `random` starts with a draw.
    fn drawing_step(&mut self, keys: &mut Keys<'_, '_>) -> Option<()> {
        let scope = &mut keys.reader().scope;
        let (first, draws, outer) =
            (self.here(), scope.draws, std::mem::replace(&mut scope.is_in_step, true));
        let compiled = self.step(keys);
        self.program.note_step(first, keys);
        let scope = &mut keys.reader().scope;
        scope.is_in_step = outer;
        if let Some(instruction) = self.program.code.get_mut(first).filter(|_| scope.draws > draws)
        {
            instruction.draw = Some(scope.draw_local());
        }
        compiled
    }

    /// Rejects a step that cannot stand where it does.
    fn check_place(&self, name: &str, keys: &mut Keys<'_, '_>) {
        let is_handler = keys.reader().scope.handled().is_some();
        let waits = match name {
            "target" => keys.node().get("confirm").is_some_and(|it| it.text() != Some("instant")),
            "end" => !is_handler,
            _ => Until::NAMES.contains(&name) || WAITING.contains(&name),
        };
        if let Some(place) = self.at_once.filter(|_| waits) {
            let help = if is_handler {
                ": `cast` an ability that waits, or apply a timed effect"
            } else {
                ""
            };
            keys.reject(
                "do",
                format!("{place} runs at once, so it cannot hold a `{name}` step{help}"),
            );
        } else if is_handler && OF_ABILITIES.contains(&name) {
            keys.reject(
                "do",
                format!("`{name}` is about the run of an ability, which a handler is not"),
            );
        } else if is_handler {
            keys.forbid(&["until_end"], "an ability: a handler ends at once");
        }
    }

    /// The run waits for its owner's own dash, where it can.
    fn dash(&mut self, keys: &mut Keys<'_, '_>) -> Option<()> {
        let (dash, into) = (Action::read("dash", keys), local(keys, "into"));
        let waits = keys.optional("wait").unwrap_or(!keys.has("on")) && self.at_once.is_none();
        self.emit(Op::Act(dash?));
        if waits {
            let (limit, clock) = Default::default();
            self.emit(Op::Wait(Wait {
                until: Until::Motion {},
                limit,
                clock,
                into,
                cancels_run: false,
            }));
        } else {
            keys.forbid(&["into"], "a dash that waits");
        }
        Some(())
    }

    fn step(&mut self, keys: &mut Keys<'_, '_>) -> Option<()> {
        let registry = &keys.reader().vocabulary.registry;
        keys.note(|| Note::Choices("do", words(step_names(registry))));
        let Some(name) = keys.required::<String>("do") else {
            keys.accept_all();
            return None;
        };
        let name = name.as_str();
        self.check_place(name, keys);
        if !name.contains('.') {
            keys.describe(&SHARED);
        }
        match name {
            "target" => self.targeting(keys),
            "dash" => self.dash(keys)?,
            _ if Control::NAMES.contains(&name) => {
                self.control(Control::read(name, keys)?, keys)?
            }
            _ if Until::NAMES.contains(&name) => self.wait(name, keys),
            _ if Action::NAMES.contains(&name) => _ = self.emit(Op::Act(Action::read(name, keys)?)),
            _ => self.registered(name, keys)?,
        }
        Some(())
    }

    fn registered(&mut self, name: &str, keys: &mut Keys<'_, '_>) -> Option<()> {
        let registry = &keys.reader().vocabulary.registry;
        if let Some(factory) = registry.steps.get(name) {
            self.program.has_game_step = true;
            self.emit(Op::Registered(factory.make(keys)?));
            return Some(());
        }
        keys.accept_all();
        keys.with("do", |node, reader| {
            reader.report(Problem::unknown(node.span, "step", name, step_names(registry)));
            None
        })
    }

    /// Compiles a loop's body and its way back to `top`, then lands `exit` and the breaks after it.
    pub(super) fn lap(&mut self, top: usize, exit: Option<usize>, body: impl FnOnce(&mut Self)) {
        let outer = self.breaks.replace(Vec::from_iter(exit));
        body(self);
        let back = self.emit(Op::Loop);
        self.program.code[back].jump = top;
        for exit in std::mem::replace(&mut self.breaks, outer).unwrap_or_default() {
            self.patch_jump(exit);
        }
    }

    pub(super) fn branch(&mut self, body: impl FnOnce(&mut Self, usize)) -> usize {
        let id = self.program.branches.len();
        let (parent, breaks) = (self.branch.replace(id), self.breaks.take());
        self.program.branches.push(Branch { start: self.here(), parent, ..Branch::default() });
        body(self, id);
        self.emit(Op::Finish);
        self.program.branches[id].family = id..self.program.branches.len();
        (self.branch, self.breaks) = (parent, breaks);
        id
    }

    pub(super) fn scope(&mut self, keys: &mut Keys<'_, '_>, tags_key: &'static str) -> usize {
        self.branch(|compiler, id| {
            compiler.block(keys, "steps");
            compiler.emit(Op::Finish);
            let (start, outer) = (compiler.here(), compiler.at_once.replace("`on_end`"));
            let clean_up = compiler.block(keys, "on_end").then_some(start);
            compiler.at_once = outer;
            let branch = &mut compiler.program.branches[id];
            (branch.tags, branch.cues) = (keys.or_default(tags_key), keys.or_default("cues"));
            branch.clean_up = clean_up;
        })
    }

    pub(super) fn forked(
        &mut self,
        is_race: bool,
        winner: Option<usize>,
        body: impl FnOnce(&mut Self) -> Vec<usize>,
    ) {
        let fork = self.emit(Op::Jump);
        let branches = body(self);
        self.program.code[fork].op = Op::Fork { branches, is_race, winner };
        self.patch_jump(fork);
    }

    pub(super) fn alone(&mut self, branch: impl FnOnce(&mut Self) -> usize) {
        self.forked(false, None, |compiler| vec![branch(compiler)]);
    }

    fn wait(&mut self, name: &str, keys: &mut Keys<'_, '_>) {
        let wait = self.emit(Wait::read(name, keys).map_or(Op::Jump, Op::Wait));
        match name {
            "wait" => {}
            "play_montage" => self.otherwise(keys, "on_interrupted"),
            "wait_confirm" => self.otherwise(keys, "on_cancel"),
            _ => {
                if self.block(keys, "on_timeout") && !keys.has("timeout") {
                    keys.forbid(&["on_timeout"], "a `timeout`");
                }
            }
        }
        self.patch_jump(wait);
    }

    /// What follows a wait that failed: the steps under `key`, or else the ability's cancellation.
    fn otherwise(&mut self, keys: &mut Keys<'_, '_>, key: &'static str) {
        if !self.block(keys, key) {
            self.emit(Op::End(Ending::Cancelled));
        }
    }

    fn targeting(&mut self, keys: &mut Keys<'_, '_>) {
        let wait = Wait::read("target", keys);
        if matches!(
            wait,
            Some(Wait { until: Until::Targets { confirm: Confirmation::Instant, .. }, .. })
        ) {
            keys.forbid(&["each", "on_cancel", "timeout", "reticle"], "a `confirm` that waits");
        }
        let body = |compiler: &mut Self, keys: &mut Keys<'_, '_>| {
            let top = compiler.emit(wait.map_or(Op::Jump, Op::Wait));
            if !keys.has("each") {
                compiler.otherwise(keys, "on_cancel");
                keys.with("each", |_, _| Some(()));
                return compiler.patch_jump(top);
            }
            compiler.block(keys, "on_cancel");
            let exit = compiler.emit(Op::Jump);
            compiler.patch_jump(top);
            compiler.lap(top, Some(exit), |compiler| _ = compiler.block(keys, "each"));
        };
        let Some(reticle) = keys.optional("reticle") else { return body(self, keys) };
        self.alone(|compiler| {
            compiler.branch(|compiler, id| {
                compiler.program.branches[id].cues = TagSet::from_iter([reticle]);
                body(compiler, keys);
            })
        });
    }
}
