//! Guns, melee and explosions.
//!
//! A client sends only its aim and its view time. It and the server then trace
//! the same shot, with the same spread, against the same rewound hitboxes, and the server deals
//! the damage.

mod explosion;
mod fire;
mod melee;
mod reload;
mod spread;

pub use fire::{Pellet, Shot, muzzle, shoulder};
pub(crate) use fire::{PerPellet, muzzle_with};
use prowess::{Phase, Registry};

pub use crate::catalog::{Cartridge, Ranged, SpreadFactor};
use crate::handling;
pub use crate::handling::{Handling, WeaponState};

pub(crate) fn register(registry: &mut Registry) {
    registry.state::<WeaponState>("shooter.weapon");
    crate::kit::system::<WeaponState>(
        registry,
        "shooter.handling",
        Phase::Update,
        handling::update,
    );
    fire::register(registry);
    reload::register(registry);
    melee::register(registry);
    explosion::register(registry);
}
