//! What the fuzz targets share.

pub mod checks;
pub mod dice;
pub mod play;
pub mod session;
pub mod stages;
