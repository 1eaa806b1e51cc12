//! Makes the Rust blocks in the README and the manual doc tests.

#[doc = include_str!("../../../README.md")]
mod readme {}

#[doc = include_str!("../../../docs/architecture.md")]
mod architecture {}

#[doc = include_str!("../../../docs/balance.md")]
mod balance {}

#[doc = include_str!("../../../docs/clocks.md")]
mod clocks {}

#[doc = include_str!("../../../docs/cues.md")]
mod cues {}

#[doc = include_str!("../../../docs/display.md")]
mod display {}

#[doc = include_str!("../../../docs/explain.md")]
mod explain {}

#[doc = include_str!("../../../docs/extending.md")]
mod extending {}

#[doc = include_str!("../../../docs/first-ability.md")]
mod first_ability {}

#[doc = include_str!("../../../docs/mechanics.md")]
mod mechanics {}

#[doc = include_str!("../../../docs/scenarios.md")]
mod scenarios {}

#[doc = include_str!("../../../docs/saves.md")]
mod saves {}
