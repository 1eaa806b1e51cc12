//! Explanations and previews.

#[path = "../support/mod.rs"]
mod support;

mod abilities;
mod attributes;
mod mechanics;
mod previews;
mod tags;

use prowess::*;
use support::Game;

impl Game {
    #[track_caller]
    fn apply(&mut self, source: ActorId, effect: &str, target: ActorId) -> Applied {
        let spec = Spec::new(self.id(effect)).with_source(source);
        self.edit(target).apply(&spec).unwrap()
    }

    #[track_caller]
    fn tag(&mut self, actor: ActorId, tag: &str) {
        let tag = self.id(tag);
        self.edit(actor).add_tag(tag).unwrap();
    }

    #[track_caller]
    fn start(&mut self, actor: ActorId, ability: &str) {
        let handle = self.grant(actor, ability);
        self.edit(actor).activate(handle).unwrap();
    }
}
