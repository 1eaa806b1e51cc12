//! Bounds on the work that content can cause. All are far above real use.

/// Reactions caused by reactions, counted from one command, timer or input.
pub(crate) const REACTION_DEPTH: u16 = 256;
/// Reactions and ability steps that one command, timer or input may lead to.
pub(crate) const WORK_PER_CAUSE: u32 = 1_000_000;
/// Laps that the loops of one ability may make without waiting.
pub(crate) const LAPS_WITHOUT_WAIT: u32 = 10_000;
/// Calls into the simulation from inside hooks, executions and clean-up steps.
pub(crate) const CALL_NESTING: u16 = 32;
/// Lasting effects on one actor.
pub(crate) const EFFECTS_PER_ACTOR: usize = 10_000;
/// Abilities running at once on one actor.
pub(crate) const RUNS_PER_ACTOR: usize = 1_000;
/// Levels of parentheses in a formula or condition, and of steps inside steps.
pub(crate) const NESTING: usize = 64;
/// Operators in one formula, which bounds the depth of its tree.
pub(crate) const FORMULA_OPERATORS: usize = 500;
/// Modifier channels.
pub(crate) const CHANNELS: u8 = 10;
/// Input waiting for one actor's next tick, and targets that it has chosen.
pub(crate) const PENDING_INPUT: usize = 1_024;
/// How many times as fast as the world's an actor's own time may run.
pub(crate) const TIME_SCALE: f64 = 100.0;
