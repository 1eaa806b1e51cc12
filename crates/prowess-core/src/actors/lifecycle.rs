//! Spawning and despawning actors, and binding them to bodies.

use super::random::Randomness;
use super::{Avatar, Role, line, summons};
use crate::abilities::{self, Activation, Ending};
use crate::clocks::Timebase;
use crate::cues::send;
use crate::effects::{self, Removal};
use crate::events::EventKind;
use crate::sim::{Order, Sim, Slot};
use crate::tags::HasTags;
use crate::{
    ActorId, ActorMut, ActorRef, Error, MontageStage, Time, attributes, grants, input, montages,
};

pub(crate) fn spawn(sim: &mut Sim<'_>) -> Slot {
    let mut id = sim.rt.shared.next_actor;
    // An actor that was restored on its own may hold an id that this world has not reached.
    while sim.rt.actors.find(id).is_some() {
        id = id.next();
    }
    sim.rt.shared.next_actor = id.next();
    let slot = sim.rt.actors.insert(id, Role::Local);
    sim.edit(slot).random = Randomness::new(sim.rt.shared.seed, id);
    sim.emit(slot, EventKind::Spawned);
    slot
}

/// The summon shares its summoner's role, team and aim.
pub(crate) fn summon(
    sim: &mut Sim<'_>,
    summoner: Slot,
    lifetime: Option<Time>,
) -> Result<Slot, Error> {
    if sim.rt.actors.summoned >= crate::limits::SUMMONS {
        return Err(Error::TooManySummons);
    }
    let (parent, is_predicted) = (sim.id(summoner), sim.is_predicted_by(summoner));
    let id = loop {
        let count = sim.edit(summoner).extras.edit().summons[usize::from(is_predicted)].advance();
        let id = parent.summon(count.0 << 1 | u64::from(is_predicted));
        if sim.rt.actors.find(id).is_none() {
            break id;
        }
    };
    let source = sim.view().at(summoner);
    let random = if is_predicted {
        source.state().random.inherited_by(id)
    } else {
        Randomness::new(sim.rt.shared.seed, id)
    };
    let (role, team, aim) =
        (source.role(), source.team(), Some(source.aim()).filter(|&aim| aim != glam::Vec3::NEG_Z));
    let despawn_at = lifetime.map(|lifetime| sim.rt.now + lifetime.max(Time::SHORTEST));
    let slot = sim.rt.actors.insert(id, role);
    let state = sim.edit(slot);
    let extras = state.extras.edit();
    (extras.summoner, extras.team, extras.despawn_at, state.random) =
        (Some(parent), team, despawn_at, random);
    if aim.is_some() {
        state.abilities.edit().input.aim = aim;
    }
    line::link(sim, slot);
    despawn_at
        .into_iter()
        .for_each(|time| sim.schedule_on(slot, Timebase::Own, time, Order::Despawn));
    sim.emit(slot, EventKind::Spawned);
    Ok(slot)
}

fn stop_everything(sim: &mut Sim<'_>, slot: Slot) {
    abilities::end_where(sim, slot, Ending::Cancelled, |_| true);
    montages::stop(sim, slot, MontageStage::Cancelled);
    while let Some(newest) = sim.state(slot).effects.list.len().checked_sub(1) {
        effects::remove(sim, slot, newest, None, Removal::Cleared);
    }
}

/// The first half of a despawn. [`free`] follows once its consequences have settled.
pub(crate) fn wind_down(sim: &mut Sim<'_>, slot: Slot) {
    line::pass_down(sim, slot);
    if let Some(owner) = sim.state(slot).extras.owner.and_then(|owner| sim.simulated(owner))
        && sim.state(owner).avatar() == Some(sim.id(slot))
    {
        depart(sim, owner);
    }
    stop_everything(sim, slot);
    summons::dismiss_bound(sim, slot);
}

pub(crate) fn free(sim: &mut Sim<'_>, slot: Slot) {
    // For those that it summoned as it wound down.
    line::pass_down(sim, slot);
    send::hide_all(sim, slot);
    unlink_avatar(sim, slot);
    // Its abilities must not hear of this, since their reactions would outlive the slot.
    let abilities = std::mem::take(&mut sim.edit(slot).abilities);
    sim.emit(slot, EventKind::Despawned);
    sim.edit(slot).abilities = abilities;
    discard(sim, slot);
}

/// Removes an actor with no events and no consequences.
pub(crate) fn discard(sim: &mut Sim<'_>, slot: Slot) {
    (0..sim.state(slot).effects.list.len()).for_each(|at| effects::live::unlink(sim, slot, at));
    line::unlink(sim, slot);
    sim.rt.timers.remove(slot);
    sim.rt.actors.remove(slot);
}

fn unlink_avatar(sim: &mut Sim<'_>, slot: Slot) {
    if let Avatar::Other(body) = sim.state(slot).extras.avatar
        && let Some(body) = sim.simulated(body)
    {
        sim.edit(body).extras.edit().owner = None;
    }
}

fn bind(sim: &mut Sim<'_>, slot: Slot, avatar: Avatar) {
    if sim.state(slot).extras.avatar == avatar {
        return;
    }
    send::hide_all(sim, slot);
    // Unbinding cancels nothing, which an interrupted montage would.
    if avatar != Avatar::Nobody {
        montages::stop(sim, slot, MontageStage::Interrupted);
    }
    unlink_avatar(sim, slot);
    sim.edit(slot).extras.edit().avatar = avatar;
    sim.emit(slot, EventKind::AvatarChanged { avatar: sim.state(slot).avatar() });
    send::show_all(sim, slot);
    if avatar == Avatar::Nobody {
        return;
    }
    if let Avatar::Other(body) = avatar
        && let Some(body) = sim.simulated(body)
    {
        sim.edit(body).extras.edit().owner = Some(sim.id(slot));
    }
    let content = sim.content;
    let state = sim.edit(slot).abilities.edit();
    for at in 0..state.grants.len() {
        let grant = state.grants[at];
        let is_passive = content.abilities[grant.ability].activation == Activation::Spawn;
        state.grants[at].owes_start =
            is_passive && !grant.is_leaving && !state.is_active(grant.serial);
    }
    abilities::note_interests(sim, slot);
    if matches!(avatar, Avatar::Other(_)) {
        grants::join(sim, slot);
    }
    abilities::start_passives(sim, slot);
}

fn depart(sim: &mut Sim<'_>, slot: Slot) {
    let content = sim.content;
    abilities::end_where(sim, slot, Ending::Cancelled, |run| {
        let tags = &content.abilities[run.ability].tags;
        run.is_cancellable && !content.settings.survives_death.is_some_and(|tag| tags.has(tag))
    });
    sim.edit(slot).abilities.edit().input.pending.clear();
    input::clear(sim, slot);
    send::remove_all_by_hand(sim, slot);
    montages::stop(sim, slot, MontageStage::Interrupted);
    bind(sim, slot, Avatar::Nobody);
    summons::dismiss_bound(sim, slot);
}

/// # Relations
impl<'w> ActorRef<'w> {
    /// The actor's body: itself, another actor, or none.
    pub fn avatar(self) -> Option<ActorId> {
        self.state().avatar()
    }

    /// The other actor whose avatar this one is.
    #[inline]
    pub fn owner(self) -> Option<ActorId> {
        self.state().extras.written()?.owner
    }

    /// The actor that holds the abilities and attributes for this body: its owner, or else itself.
    #[must_use]
    #[inline]
    pub fn owner_or_self(self) -> Self {
        self.owner().and_then(|owner| self.view.actor(owner).ok()).unwrap_or(self)
    }

    /// The actor that summoned this one. It may have been despawned.
    pub fn summoner(self) -> Option<ActorId> {
        self.state().extras.summoner
    }

    /// The specs that the actor carries, which its `deliver` steps apply.
    pub fn carried(self) -> &'w [crate::Spec] {
        &self.state().extras.carried
    }
}

/// # Lifecycle
impl ActorMut<'_> {
    /// Binds the actor to a body: another actor, or itself. `None` unbinds it, and cancels nothing.
    ///
    /// With no body, abilities are refused and cues are not sent. A new body starts the lasting
    /// cues and the on-spawn abilities, and a separate one joins the global registry.
    pub fn set_avatar(&mut self, avatar: impl Into<Option<ActorId>>) -> Result<(), Error> {
        let (own, world) = (self.id(), self.read()?.world());
        let avatar = match avatar.into() {
            None => Avatar::Nobody,
            Some(id) if id == own => Avatar::Itself,
            Some(id) => {
                let body = world.actor(id)?;
                if world.rt.actors[body.slot].is_leaving {
                    return Err(Error::NoSuchActor(id));
                }
                if self.read()?.owner().is_some() {
                    return Err(Error::AvatarTaken(own));
                }
                let has_body = matches!(body.state().extras.avatar, Avatar::Other(_));
                if has_body || body.owner().is_some_and(|owner| owner != own) {
                    return Err(Error::AvatarTaken(id));
                }
                Avatar::Other(id)
            }
        };
        self.command(|sim, slot| bind(sim, slot, avatar))
    }

    /// Lets the body go, as despawning it does: cancels the abilities that lack the tag in
    /// `settings.survives_death`, clears input, removes cues and unbinds.
    pub fn release_avatar(&mut self) -> Result<(), Error> {
        self.command(depart)
    }

    /// Spawns an actor whose id depends on this one alone, so that a client can predict it.
    pub fn summon(&mut self) -> Result<ActorId, Error> {
        self.command(|sim, slot| summon(sim, slot, None).map(|summon| sim.id(summon)))?
    }

    /// Changes who gets the credit for what this actor does, and lends it the attributes that it lacks.
    pub fn set_summoner(&mut self, summoner: impl Into<Option<ActorId>>) -> Result<(), Error> {
        self.command(|sim, slot| {
            line::set_summoner(sim, slot, summoner.into());
            attributes::review_inherited(sim, slot);
        })
    }

    /// Gives the actor a spec to carry.
    pub fn carry(&mut self, spec: &crate::Spec) -> Result<(), Error> {
        spec.validate(self.content())?;
        self.command(|sim, slot| _ = sim.edit(slot).extras.edit().carried.push_copy(spec))
    }

    /// Cancels all abilities and clears all effects, with no completion effects. Attributes and
    /// granted abilities stay, ready to be used again.
    pub fn stop_everything(&mut self) -> Result<(), Error> {
        self.command(stop_everything)
    }

    /// Cancels the actor's abilities, clears its effects and removes it. Its effects on others run
    /// their course, with what they captured from it frozen.
    pub fn despawn(&mut self) -> Result<(), Error> {
        self.command(|sim, slot| sim.queue_despawn(slot))
    }
}
