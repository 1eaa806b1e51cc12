//! Lists, parameters, adjustments, handlers, motion and tooltips, as the manual states them.

#![cfg(feature = "load")]

#[path = "../support/mod.rs"]
mod support;

mod adjustments;
mod allocation;
mod display;
mod handlers;
mod listeners;
mod live;
mod mistakes;
mod motion;
mod parameters;
mod previews;
mod rig;
mod runaways;
mod saves;
mod stacking;
mod steps;
mod values;
