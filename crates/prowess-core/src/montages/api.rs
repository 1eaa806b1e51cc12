use super::playback::Playing;
use super::{MontageDef, MontageStage, Play, jump, play, stop};
use crate::clocks::Timebase;
use crate::{ActorMut, ActorRef, Error, MontageId, Time};

/// The montage that an actor is playing, to read.
#[derive(Clone, Copy)]
pub struct MontageRef<'w> {
    actor: ActorRef<'w>,
    playing: Playing,
}
brief_debug!(MontageRef<'_>, |it| id: it.id(), position: it.position());

impl<'w> MontageRef<'w> {
    /// Its definition.
    pub fn id(self) -> MontageId {
        self.playing.montage
    }

    /// Tells repeats of one montage apart.
    pub fn play(self) -> u32 {
        self.actor.state().abilities.montage.plays
    }

    /// How fast it plays in its actor's own time. See also [`ActorRef::time_scale`].
    pub fn rate(self) -> f64 {
        self.playing.rate
    }

    /// The place in the animation.
    pub fn position(self) -> Time {
        self.position_at(self.actor.view.now())
    }

    /// The place in the animation at another moment, within the section that it is in now.
    pub fn position_at(self, moment: Time) -> Time {
        let section = &self.def().sections[self.playing.section];
        let moment = self.actor.state().pace().reading(Timebase::Own, moment);
        let played = (moment - self.playing.since).seconds() * self.playing.rate;
        (section.start + Time::from_seconds(played)).clamp(section.start, section.end)
    }

    /// The name of the section that it is in. It is empty if the montage has no sections.
    pub fn section(self) -> &'w str {
        &self.def().sections[self.playing.section].name
    }

    /// The name of the section that comes next, unless this is the last.
    pub fn next_section(self) -> Option<&'w str> {
        let sections = &self.def().sections;
        sections[self.playing.section].next.map(|next| sections[next].name.as_str())
    }

    /// How long the animation takes to fade in, and to fade out.
    pub fn blend_times(self) -> (Time, Time) {
        (self.def().blend_in, self.def().blend_out)
    }

    /// Whether it has begun to fade out.
    pub fn is_blending_out(self) -> bool {
        self.playing.is_blending_out
    }

    fn def(self) -> &'w MontageDef {
        &self.actor.view.content.montages[self.playing.montage]
    }
}

/// # Montages
impl<'w> ActorRef<'w> {
    /// The montage that the actor is playing. It plays one at a time.
    pub fn montage(self) -> Option<MontageRef<'w>> {
        self.state().abilities.montage.playing.map(|playing| MontageRef { actor: self, playing })
    }
}

/// # Montages
impl ActorMut<'_> {
    /// Plays a montage outside any ability, interrupting the one that is playing.
    pub fn play_montage(&mut self, montage: MontageId, rate: f64) -> Result<(), Error> {
        self.content().check(montage)?;
        let options = Play { rate, section: None, owner: None };
        self.command(|sim, slot| play(sim, slot, montage, options).map(drop))?
    }

    /// Jumps to the start of a section of the montage that is playing.
    pub fn jump_to_section(&mut self, section: &str) -> Result<(), Error> {
        self.read()?.montage().ok_or(Error::NoSuchSection)?;
        self.command(|sim, slot| jump(sim, slot, section))?
    }

    /// Interrupts the montage that is playing, if any.
    pub fn stop_montage(&mut self) -> Result<(), Error> {
        self.command(|sim, slot| stop(sim, slot, MontageStage::Interrupted))
    }
}
