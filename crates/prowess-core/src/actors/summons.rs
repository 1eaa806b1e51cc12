//! The summons that an actor keeps track of.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::actors::line;
use crate::sim::{Sim, Slot};
use crate::tags::TagSet;
use crate::{ActorId, ActorRef, Error, View, limits};

/// A summon on its summoner's list.
///
/// One that has gone stays listed until the next comes, so that its end, which a client may not
/// foresee, changes nothing on the summoner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SummonRecord {
    pub(crate) id: ActorId,
    pub(super) ends_with_summoner: bool,
}

impl SummonRecord {
    fn serving(self, world: View<'_>, summoner: ActorId) -> Option<ActorRef<'_>> {
        world.actor(self.id).ok().filter(|pet| pet.summoner() == Some(summoner))
    }
}

/// Forgets the summons that have gone, and checks that one more fits.
pub(crate) fn make_room_on_list(sim: &mut Sim<'_>, summoner: Slot) -> Result<(), Error> {
    let mut pets = std::mem::take(&mut sim.edit(summoner).extras.edit().pets);
    pets.retain(|pet| pet.serving(sim.view(), sim.id(summoner)).is_some());
    let has_room = pets.len() < limits::LISTED_SUMMONS;
    sim.edit(summoner).extras.edit().pets = pets;
    has_room.then_some(()).ok_or(Error::TooManySummons)
}

pub(crate) fn enrol(sim: &mut Sim<'_>, summoner: Slot, summon: Slot, ends_with_summoner: bool) {
    let pet = SummonRecord { id: sim.id(summon), ends_with_summoner };
    sim.edit(summoner).extras.edit().pets.push(pet);
}

/// Despawns all but the `limit` newest of the summons that hold all of `tags`.
pub(crate) fn keep_newest(sim: &mut Sim<'_>, summoner: Slot, tags: &TagSet, limit: NonZeroU32) {
    let mut count = 0;
    dismiss_where(sim, summoner, |_, pet| {
        let is_counted = tags.iter().all(|&tag| pet.has_tag(tag));
        count += u32::from(is_counted);
        is_counted && count > limit.get()
    });
}

/// Makes `summon` serve `summoner`, who becomes the source of all that it carries. The numbers that
/// it was given stay as they are.
pub(crate) fn take_over(sim: &mut Sim<'_>, summoner: Slot, summon: Slot) -> Result<(), Error> {
    let (id, new) = (sim.id(summon), sim.view().at(summoner));
    let Some(old) = sim
        .view()
        .at(summon)
        .summoner()
        .filter(|_| sim.view().line(new.state()).all(|it| it.id != id))
    else {
        return Ok(());
    };
    let (owner, credited, team) = (new.id(), new.credited(), new.team());
    let mut listed = sim.rt.actors.state_of(old).into_iter().flat_map(|old| &old.extras.pets);
    if let Some(&record) = listed.find(|record| record.id == id && old != owner) {
        make_room_on_list(sim, summoner)?;
        enrol(sim, summoner, summon, record.ends_with_summoner);
    }
    line::set_summoner(sim, summon, Some(owner));
    let extras = sim.edit(summon).extras.edit();
    extras.team = team;
    for spec in extras.carried.iter_mut() {
        (spec.source, spec.context_mut().instigator) = (Some(owner), Some(credited));
        spec.set_source_team(team);
    }
    crate::attributes::review_inherited(sim, summon);
    Ok(())
}

pub(super) fn dismiss_bound(sim: &mut Sim<'_>, summoner: Slot) {
    dismiss_where(sim, summoner, |listed, _| listed.ends_with_summoner);
}

/// Asks about the newest first.
fn dismiss_where(
    sim: &mut Sim<'_>,
    summoner: Slot,
    mut must_go: impl FnMut(SummonRecord, ActorRef<'_>) -> bool,
) {
    for at in (0..sim.state(summoner).extras.pets.len()).rev() {
        let listed = sim.state(summoner).extras.pets[at];
        if listed.serving(sim.view(), sim.id(summoner)).is_some_and(|pet| must_go(listed, pet))
            && let Some(slot) = sim.simulated(listed.id)
        {
            sim.queue_despawn(slot);
        }
    }
}

/// # Summons
impl<'w> ActorRef<'w> {
    /// The living summons that a `spawn` step gave `tags` or `ends_with_summoner`, oldest first.
    /// Other clients than the actor's own are not sent the list.
    pub fn summons(self) -> impl Iterator<Item = ActorRef<'w>> {
        self.state().extras.pets.iter().filter_map(move |pet| pet.serving(self.view, self.id()))
    }
}
