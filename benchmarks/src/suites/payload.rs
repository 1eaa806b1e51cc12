//! The bytes that a held ability costs on the network, and that idle actors do not.

#[path = "../../../crates/prowess-net/tests/traffic/mod.rs"]
mod traffic;

use anyhow::{Error, Result};

use crate::report::{Figure, Unit};
use traffic::{
    FRACTION_OBSERVER_TARGET_KBIT, Load, OBSERVER_TARGET_KBIT, OWNER_TARGET_KBIT, kbit_per_second,
};

pub fn run() -> Result<Vec<Figure>> {
    let measure =
        |cost, bystanders| traffic::measure(Load { cost, bystanders }).map_err(Error::from_boxed);
    let (whole, fraction) = (measure(Some(1.0), 0)?, measure(Some(0.37), 0)?);
    let (idle, crowd) = (measure(None, 0)?, measure(Some(1.0), 1_000)?);
    let [alone, crowded] = [whole, crowd].map(|sent| (sent.to_owner + sent.to_observer) as f64);
    let rate =
        |key, label, bytes| Figure::new(key, label, kbit_per_second(bytes), Unit::KbitPerSecond);
    Ok(vec![
        rate("owner", "20 commits a second, to the owner", whole.to_owner)
            .at_most(OWNER_TARGET_KBIT),
        rate("observer", "The same, to an observer", whole.to_observer)
            .at_most(OBSERVER_TARGET_KBIT),
        rate("upstream", "The same, from the owner", whole.from_owner),
        rate("fraction_owner", "With a cost of 0.37, to the owner", fraction.to_owner)
            .at_most(OWNER_TARGET_KBIT),
        rate("fraction_observer", "The same, to an observer", fraction.to_observer)
            .at_most(FRACTION_OBSERVER_TARGET_KBIT),
        rate("idle", "With nothing happening, to the owner", idle.to_owner),
        rate("idle_upstream", "The same, from the owner", idle.from_owner),
        Figure::new("unchanged", "Extra for 1,000 unchanged actors", crowded - alone, Unit::Bytes)
            .at_most(0.0),
    ])
}
