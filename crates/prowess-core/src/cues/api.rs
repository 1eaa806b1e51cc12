use super::{CueParams, send};
use crate::error::all_finite;
use crate::{ActorMut, ActorRef, Content, Error, Tag};

/// # Cues
impl ActorRef<'_> {
    /// The lasting cues that the actor holds.
    pub fn lasting_cues(self) -> impl Iterator<Item = Tag> {
        self.state().extras.cues.iter().map(|cue| cue.tag)
    }
}

/// # Cues
impl ActorMut<'_> {
    /// Sends a one-off cue.
    pub fn execute_cue(&mut self, tag: Tag, params: &CueParams) -> Result<(), Error> {
        self.content().check(tag)?;
        params.validate(self.content())?;
        // A cue changes no state, so a client may play one on an actor that it only shows.
        let (sim, slot) = self.parts()?;
        sim.settled(|sim| send::execute(sim, slot, tag, params));
        Ok(())
    }

    /// Starts a lasting cue, until [`remove_cue`](Self::remove_cue) or the avatar's departure.
    pub fn add_cue(&mut self, tag: Tag, params: &CueParams) -> Result<(), Error> {
        self.content().check(tag)?;
        params.validate(self.content())?;
        self.command(|sim, slot| send::add_by_hand(sim, slot, tag, params))
    }

    /// Takes back one [`add_cue`](Self::add_cue), and returns whether there was one.
    pub fn remove_cue(&mut self, tag: Tag) -> Result<bool, Error> {
        self.content().check(tag)?;
        self.command(|sim, slot| send::remove_by_hand(sim, slot, tag))
    }

    /// Stops or resumes all the actor's cues. Lasting ones stop with it, and start again after.
    pub fn mute_cues(&mut self, muted: bool) -> Result<(), Error> {
        self.command(|sim, slot| {
            if muted != sim.state(slot).extras.cues_muted {
                send::hide_all(sim, slot);
                sim.edit(slot).extras.edit().cues_muted = muted;
                send::show_all(sim, slot);
            }
        })
    }
}

impl CueParams {
    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        all_finite(self)?;
        content.check_effect(self.effect)?;
        content.check_all(self.source_tags.iter().chain(&*self.target_tags).copied())?;
        self.context.validate(content)
    }
}
