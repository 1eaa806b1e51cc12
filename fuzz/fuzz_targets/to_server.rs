//! Packets to the server.

#![no_main]

use prowess_fuzz::session::{self, Direction};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| session::run(bytes, Direction::ToServer));
