//! Adjustments: what a lasting effect changes about other abilities and effects.

mod def;
mod gather;
mod value;

pub(crate) use def::AdjustDef;
pub(crate) use gather::{adjust_spec, adjusters, adjustments_of};
pub(crate) use value::{Adjustment, Adjustments};
