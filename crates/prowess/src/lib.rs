//! A deterministic gameplay ability system: tags, attributes, effects, abilities and cues.
//!
//! A game compiles [`Content`], makes a [`World`], commands its actors, steps it once a tick and
//! reads its [`Events`]. The same content, seed and calls always give the same state.
//!
//! # A first world
//!
//! ```
//! use prowess::{AbilityId, AttributeId, Content, EventKind, Grant, Reason, World};
//!
//! // Content is immutable. It comes from TOML, or from the builders in `define`.
//! let content = Content::from_toml(
//!     r#"
//!     tags = ["Input.Heal"]
//!     attribute_sets.Vitals.Health = { base = 40, min = 0, max = 100 }
//!     effects.Mend.modifiers = [{ attribute = "Health", value = "15 * level" }]
//!
//!     [abilities.Heal]
//!     cooldown = 5
//!     steps = [{ do = "commit" }, { do = "apply", effect = "Mend" }]
//!     "#,
//! )?;
//!
//! // Look names up once, and keep the ids.
//! let heal: AbilityId = content.find("Heal")?;
//! let health: AttributeId = content.find("Health")?;
//! let button = content.tag("Input.Heal")?;
//!
//! // An actor starts with nothing. Give it attributes, and an ability on a button.
//! let mut world = World::new(content.clone());
//! let mut actor = world.spawn();
//! actor.grant_attributes(content.find("Vitals")?)?;
//! actor.grant(Grant::new(heal).with_level(2.0).with_input(button))?;
//! let cleric = actor.id();
//!
//! // Input waits for the next tick.
//! world.actor_mut(cleric)?.press(button)?;
//! world.step();
//! assert_eq!(world.actor(cleric)?.attribute(health), Some(70.0));
//!
//! // Events gather until they are cleared.
//! let is_heal = |kind| matches!(kind, EventKind::AttributeChanged { old: 40.0, new: 70.0, .. });
//! assert!(world.events().iter().any(|event| is_heal(event.kind)));
//! world.clear_events();
//!
//! // Any other command acts at once, and a refusal says why.
//! let again = world.actor_mut(cleric)?.activate(heal);
//! assert!(matches!(again, Err(prowess::Error::Refused(why)) if why.reason == Reason::Cooldown));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The four handles
//!
//! | To | A whole world | One actor |
//! |---|---|---|
//! | Read | [`View`], from [`World::view`] | [`ActorRef`], from `actor(id)` |
//! | Command | [`Sim`], from [`World::sim`] | [`ActorMut`], from `actor_mut(id)` |
//!
//! They borrow the world, so keep an [`ActorId`] between calls. [`ActorMut::read`] turns a handle
//! for commands into one for reading, and `world()` on either leads back to the other actors.
//!
//! # Rules and state of your own
//!
//! What content cannot say is written in Rust and put in a [`Registry`]. Registered state lives on
//! actors, and is saved, restored and replicated with the rest. This thief takes a moment to pick a
//! pocket, and the game is saved in the middle of it.
//!
//! ```
//! use prowess::save::Save;
//! use prowess::{AbilityId, Content, Error, Flow, Formula, Registry, Step, StepContext, World};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
//! struct Purse(u32);
//!
//! // A step holds its settings. Whatever changes belongs on an actor, or in its `State`.
//! struct Steal {
//!     coins: Formula,
//! }
//!
//! impl Step for Steal {
//!     type State = ();
//!
//!     fn run(&self, context: &mut StepContext<'_>, _: &mut ()) -> Result<Flow, Error> {
//!         let wanted = context.value(&self.coins)? as u32;
//!         let victim = context.targets().iter().find_map(|target| target.actor());
//!         let mut victim = context.world().actor_mut(victim.ok_or(Error::Rule("no victim"))?)?;
//!         let Some(Purse(theirs)) = victim.get_mut() else { return Ok(Flow::Next) };
//!         let taken = wanted.min(*theirs);
//!         *theirs -= taken;
//!         let own = context.owner().get::<Purse>().map_or(0, |purse| purse.0);
//!         context.owner_mut().insert(Purse(own + taken))?;
//!         Ok(Flow::Next)
//!     }
//! }
//!
//! let mut registry = Registry::new();
//! registry
//!     .state::<Purse>("game.purse")
//!     .step("game.steal", |keys| Some(Steal { coins: keys.required("coins")? }));
//! let text = r#"
//!     tags = ["Cue.Coins"]
//!     abilities.Pickpocket.steps = [
//!       { do = "wait", seconds = 0.5 },
//!       { do = "game.steal", coins = "2 + level" },
//!       { do = "cue", tag = "Cue.Coins", on = "target" },
//!     ]
//!     "#;
//! let content = Content::builder().register(&registry).load_str("game.toml", text).build()?;
//! let pickpocket: AbilityId = content.find("Pickpocket")?;
//!
//! let mut world = World::new(content.clone());
//! let (thief, guard) = (world.spawn().id(), world.spawn().id());
//! world.actor_mut(guard)?.insert(Purse(10))?;
//! world.actor_mut(thief)?.grant(pickpocket)?;
//! world.actor_mut(thief)?.activate_on(pickpocket, &[guard.into()])?;
//!
//! // A save keeps ids, registered state and running abilities.
//! let bytes = world.save()?.to_bytes();
//! let mut world = World::new(content.clone());
//! let migration = world.load(&Save::from_bytes(&bytes)?)?;
//! assert_eq!(migration.losses(), []);
//!
//! // The loop of a game: step, play the cues, log the faults, clear.
//! let mut played = Vec::new();
//! for _ in 0..60 {
//!     world.step();
//!     played.extend(world.events().cues().iter().map(|cue| (content.name(cue.tag), cue.avatar)));
//!     world.events().faults().iter().for_each(|it| eprintln!("{}", it.describe(&content)));
//!     world.clear_events();
//! }
//! assert_eq!(played, [(Some("Cue.Coins"), guard)]);
//! assert_eq!(world.actor(thief)?.get(), Some(&Purse(3)));
//! assert_eq!(world.actor(guard)?.get(), Some(&Purse(7)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # When something seems wrong
//!
//! | Symptom | Cause |
//! |---|---|
//! | A button does nothing | Input waits for the next [`step`](World::step). If the ability was refused, there is an [`EventKind::AbilityRefused`], and [`ActorRef::obstacles`] lists every reason. |
//! | An ability costs nothing | Only a `commit` step pays and starts the cooldown. [`Content::warnings`] says so. |
//! | An effect changes nothing | The actor lacks the attribute. [Grant](ActorMut::grant_attributes) its set. |
//! | An ability stops half way | A step failed. See [`Events::faults`]. |
//! | Events repeat, and memory grows | Stepping keeps events until [`World::clear_events`]. |
//! | An id finds nothing, or is foreign | Ids belong to the content that gave them. Look names up again after a [reload](World::reload). |
//! | A replay differs | A rule keeps state that snapshots miss. [`World::step_twice`] finds the actor. |
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Load or build content | [`ContentBuilder`], [`define`] |
//! | Read an actor, or command it | [`ActorRef`], [`ActorMut`] |
//! | Apply an effect with a level, a source or values of your own | [`Spec`] |
//! | Pass on a player's buttons, aim and targets | [`Input`] |
//! | Learn what happened, and what went wrong | [`EventKind`], [`Fault`] |
//! | Play sounds and particles | [`router`] |
//! | Send notifications to the rest of the game | [`bus`] |
//! | Save a game, or reload content | [`save`] |
//! | Roll back, or check determinism | [`World::snapshot`], [`World::step_twice`] |
//! | Add steps, rules, state and systems of your own | [`Registry`] |
//! | Ask why a value is what it is, or what a command would do | [`explain`] |
//! | Test content | [`scenario`] |
//! | Describe a mode of play as content | [`experience`] |
//! | Write a network layer, or roll back with another library | [`replication`] |
//!
//! The content format and the order in which things happen are described in the `docs` folder of
//! the repository.
//!
//! # Features
//!
//! `load`, which is on by default, adds content files, scenarios, the editor schema and saves on
//! disk. Without it, content comes from [`define`].

#![forbid(unsafe_code)]

#[cfg(all(doctest, feature = "load"))]
mod manual;

#[doc(hidden)]
pub use prowess_core::Printable;
pub use prowess_core::{
    AbilityHandle, AbilityId, AbilityRef, AbilitySetId, Activation, ActorId, ActorMut, ActorRef,
    ActorSnapshot, AddedModifier, AffixId, AffixTableId, Amounts, Applied, ApplyError, Attitude,
    AttributeHook, AttributeId, AttributeSetId, BadTickRate, Blob, Cause, Change, Check, ClockId,
    Condition, Content, ContentBuilder, ContentError, Cost, Cue, CueKind, CueParams, Curve,
    CurveId, Data, Def, Definition, Desync, Detail, Diagnostic, Display, EffectContext,
    EffectHandle, EffectId, EffectQuery, EffectRef, EffectRule, EncodeError, Ending, Error, Event,
    EventId, EventIter, EventKind, Events, Execution, ExecutionContext, Fault, FaultLimiter,
    FaultReport, Flow, Formula, FromContent, GameState, GameplayEvent, Global, GlobalHandle, Grant,
    Group, HasTags, Hit, Input, Interpolation, Keeper, Keys, Local, Location, Message, MessageBody,
    MissingInput, ModifierFilter, MontageId, MontageRef, MontageStage, Motion, MotionCollision,
    MotionPath, MotionSpec, Named, ObjectId, OnHit, Op, OpenSpace, Phase, Quoted, Reason, Refusal,
    Registry, RelationshipsId, Removal, Review, Role, RunRef, SetHandle, Severity, SheetCell, Sim,
    Snapshot, SnapshotError, Space, Spec, Step, StepContext, Subject, Tag, TagCounts, TagSet,
    TagTable, Target, Team, TickRate, Time, Tooltip, TypedInput, UnknownName, Vec3, Verb, View,
    Visibility, Which, World, WorldOptions, define, experience, explain, host, replication, save,
    trace,
};
#[cfg(feature = "load")]
pub use prowess_core::{DiskFiles, Files, MemoryFiles};
#[cfg(feature = "load")]
#[doc(hidden)]
pub use prowess_core::{atomic_file, sheets};
pub use prowess_presentation::{bus, router};
#[cfg(feature = "load")]
#[doc(inline)]
pub use prowess_scenario as scenario;
