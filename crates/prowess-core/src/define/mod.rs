//! Content written in Rust, without files.
//!
//! Each builder writes one table of the content format, and each method one of its keys. The result
//! goes through the same checks as a file, so it can be mixed with files and can extend their
//! definitions. A mistake is reported with the line of the call that made it.
//!
//! ```
//! use prowess::Content;
//! use prowess::define::{
//!     Ability, Attribute, AttributeSet, Effect, Modifier, Party, Recipient, Stacking, Step,
//! };
//!
//! let vitals = AttributeSet::new("Vitals")
//!     .attribute("MaxHealth", 100)
//!     .attribute("Health", Attribute::new(100).min(0).max("MaxHealth"))
//!     .attribute("Mana", 50);
//! let burn = Effect::new("Burn")
//!     .duration(4)
//!     .period(1)
//!     .modifier(Modifier::add("Health", "-5 * level"))
//!     .stacking(Stacking::by(Party::Target).limit(3))
//!     .grant_tags(["State.Burning"]);
//! let fireball = Ability::new("Fireball").cost("Mana", 20).cooldown(3).steps([
//!     Step::commit(),
//!     Step::wait(0.5),
//!     Step::apply("Burn").to(Recipient::Targets),
//! ]);
//! let content =
//!     Content::builder().tags(["State.Burning"]).add(vitals).add(burn).add(fireball).build()?;
//! # Ok::<(), prowess::ContentError>(())
//! ```
//!
//! A method for a list adds to the list. Any other method replaces what an earlier call wrote.

#[macro_use]
mod macros;

mod abilities;
mod attributes;
mod clocks;
mod curves;
mod document;
mod effects;
pub(crate) mod fields;
mod montages;
mod reactions;
mod rules;
mod steps;
mod value;

pub use crate::abilities::handlers::{On, OncePer};
pub use crate::abilities::{
    AbilityMoment, Confirmation, EffectMoment, Instancing, MontageMoment, NetPolicy, Only,
    Recipient, Security, TargetKind,
};
pub use crate::auras::Overlap;
pub use crate::curves::Extrapolation;
pub use crate::effects::{
    OnExpiry, OnOverflow, OnResume, OnRevoke, RestackDuration, RestackPeriod, Timers, Weaker,
};
pub use crate::formula::{Party, VariableType};
pub use crate::targeting::{Shape, Side};
pub use abilities::{
    Ability, AbilityGrant, AbilitySet, Cooldown, Relationship, Relationships, SetEffect, Targeting,
    Trigger,
};
pub use attributes::{Attribute, AttributeSet};
pub use clocks::Clock;
pub use curves::{Curve, CurveKey};
pub use document::{Declaration, Settings};
pub use effects::{
    Adjust, Aura, Effect, EffectCue, FollowUp, Handler, Modifier, Query, Response, ResponseSide,
    Scoped, Stacking,
};
pub use montages::{Montage, Section};
pub use reactions::{Affix, AffixDraw, AffixTable, Reaction};
pub use rules::{Rule, Table};
pub use steps::Step;
pub use value::{Magnitude, Value};
