//! What must hold of a world, whatever it has been given.

use std::fmt::{self, Write};

use prowess::save::Save;
use prowess::{Snapshot, World};

/// Fails on a float that is not finite, which `Debug` writes as one piece.
struct FiniteOnly;

impl Write for FiniteOnly {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if matches!(piece, "NaN" | "inf") { Err(fmt::Error) } else { Ok(()) }
    }
}

pub fn assert_finite(world: &World) {
    let snapshot = world.snapshot();
    // Rounding is quicker than finding the shortest digits.
    assert!(write!(FiniteOnly, "{snapshot:.0?}").is_ok(), "not finite: {snapshot:?}");
}

/// Its state is finite and passes the checks on snapshots, and it still spawns and steps.
pub fn assert_usable(world: &mut World) {
    assert_finite(world);
    let snapshot = world.snapshot();
    let read = Snapshot::from_bytes(&snapshot.to_bytes(), world.content());
    assert_eq!(read.as_ref(), Ok(&snapshot));
    let (tick, newcomer) = (world.tick(), world.spawn().id());
    world.step();
    assert!(world.tick() > tick && world.actor(newcomer).is_ok());
}

pub fn assert_saves_exactly(world: &World) {
    let save = Save::from_bytes(&world.save().unwrap().to_bytes()).unwrap();
    let mut loaded = World::new(world.content().clone());
    assert_eq!(loaded.load(&save).unwrap().losses(), []);
    // A load ends all input, which only a reload keeps.
    let mut reloaded = world.clone();
    assert_eq!(reloaded.reload(world.content().clone()).unwrap().losses(), []);
    assert_eq!(reloaded.snapshot(), world.snapshot());
}
