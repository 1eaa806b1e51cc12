//! The Bevy plugin of Prowess.
