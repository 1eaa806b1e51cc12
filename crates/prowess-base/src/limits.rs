//! Bounds on the work that content can cause. All are far above real use.

/// Reactions caused by reactions, counted from one command, timer or input.
pub const REACTION_DEPTH: u16 = 256;
/// Reactions and ability steps that one command, timer or input may lead to.
pub const WORK_PER_CAUSE: u32 = 1_000_000;
/// Laps that the loops of one ability may make without waiting.
pub const LAPS_WITHOUT_WAIT: u32 = 10_000;
/// Calls into the simulation from inside hooks, executions and clean-up steps.
pub const CALL_NESTING: u16 = 32;
/// Lasting effects on one actor.
pub const EFFECTS_PER_ACTOR: usize = 10_000;
/// Abilities running at once on one actor.
pub const RUNS_PER_ACTOR: usize = 1_000;
/// Levels of parentheses in a formula or condition, and of steps inside steps.
pub const NESTING: usize = 64;
/// Operators in one formula, which bounds the depth of its tree.
pub const FORMULA_OPERATORS: usize = 500;
/// Formulas about `it` inside one another, each of which multiplies the work by a list's length.
pub const LIST_NESTING: usize = 3;
/// Items in one variable.
pub const LIST_ITEMS: usize = 10_000;
/// Instructions that one list of steps compiles to, with the routines that it calls.
pub const STEP_INSTRUCTIONS: usize = 100_000;
/// Seconds that `past` can look back.
pub const PAST_SECONDS: f64 = 60.0;
/// Modifier channels.
pub const CHANNELS: u8 = 10;
/// Input waiting for one actor's next tick, and targets that it has chosen.
pub const PENDING_INPUT: usize = 1_024;
/// How many times as fast as the world's an actor's own time may run.
pub const TIME_SCALE: f64 = 100.0;
/// Events, reactions and ability steps in one tick, after which its timers stop catching up.
pub const WORK_PER_TICK: usize = 1_000_000;
/// What each actor in the world adds to [`WORK_PER_TICK`].
pub const WORK_PER_TICK_PER_ACTOR: usize = 100;
/// The further work after which all chains of reactions are cut until the tick ends.
pub const OVERTIME: usize = 2_000_000;
/// Events and faults that may wait to be cleared. Each actor adds [`WORK_PER_TICK_PER_ACTOR`].
pub const UNCLEARED_EVENTS: usize = 1_000_000;
/// How many ticks as large as the largest may wait besides.
pub const UNCLEARED_TICKS: usize = 16;
/// The faults that stay when uncleared events are dropped.
pub const KEPT_FAULTS: usize = 1_000;
/// Summoned actors in one world.
pub const SUMMONS: usize = 100_000;
/// Summons that one actor keeps a list of.
pub const LISTED_SUMMONS: usize = 5_000;
/// What the definitions of one kind take from their parents in all, as if it were written out.
pub const INHERITED_BYTES: usize = 64 << 20;
