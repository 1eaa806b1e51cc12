//! Damage, healing, death and eliminations.

mod damage;
mod death;

pub(crate) use damage::may_hurt;
pub use damage::self_destruct;
pub use death::{Elimination, Relation, finish_death, start_dying};

pub(crate) fn register(registry: &mut prowess::Registry) {
    damage::register(registry);
    death::register(registry);
}
