//! Guns, melee and explosions.
//!
//! A client sends only its aim and the moment that it was looking at. It and the server then trace
//! the same shot, with the same spread, against the same rewound hitboxes, and the server deals
//! the damage.

mod blast;
mod fire;
mod handling;
mod melee;
mod ranged;
mod reload;

pub(crate) use fire::muzzle_with;
pub use fire::{Cartridge, Pellet, PerPellet, Shot, muzzle, shoulder};
pub use handling::{Handling, WeaponState};
pub(crate) use handling::{put_away, take_up};
use prowess::{Phase, Registry};
pub use ranged::{Modifier, Ranged, pellet_direction};

pub(crate) fn register(registry: &mut Registry) {
    registry.state::<WeaponState>("shooter.weapon");
    crate::rules::system::<WeaponState>(
        registry,
        "shooter.handling",
        Phase::Update,
        handling::update,
    );
    fire::register(registry);
    reload::register(registry);
    melee::register(registry);
    blast::register(registry);
}
