/// Keeps the extension traits to `App`, so that they can gain methods.
#[expect(unnameable_types, reason = "that is what seals it")]
pub trait Sealed {}

impl Sealed for bevy::app::App {}
