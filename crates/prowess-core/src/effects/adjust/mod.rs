//! Adjustments: what a lasting effect changes about other abilities and effects.

mod def;
mod follow;
mod gather;
mod value;

pub(crate) use def::AdjustDef;
pub(crate) use follow::{readjust, set_base_level};
pub(crate) use gather::{adjust_spec, adjusters, adjustments_of};
pub(crate) use value::{Adjustment, Adjustments};
