//! A server and its clients, joined by simulated links.

mod authority;
mod clock;
mod connection;
mod control;
mod counters;
mod cues;
mod damage;
mod host;
mod interest;
mod limits;
mod link;
mod mechanics;
mod pair;
mod perception;
mod play;
mod policies;
mod prediction;
mod reactions;
mod recording;
mod replication;
mod rewind;
mod rig;
mod secrets;
mod seeds;
mod simulation;
mod strikes;
