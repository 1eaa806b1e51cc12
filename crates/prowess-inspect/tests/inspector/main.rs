//! The inspector as its page sees it, over loopback. `.ci/report` tests the page itself.

mod access;
mod bounds;
mod clients;
mod commands;
mod history;
mod rig;
