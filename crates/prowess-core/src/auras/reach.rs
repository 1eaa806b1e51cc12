//! Finding whom each aura reaches now.

use glam::Vec3;

use super::AuraDef;
use super::cover::{self, AuraGrant, Cover};
use crate::actors::Revision;
use crate::effects::Spec;
use crate::events::Fault;
use crate::formula::Inputs;
use crate::ids::{ActorId, Cause, EffectHandle};
use crate::sim::{Origin, Sim, Slot};
use crate::targeting::{Extent, Nearby, Target, box_around, depends_on_others};
use crate::{ActorRef, Role, View, Visibility};

/// What an aura's last refresh went by. While that holds, another would change nothing.
#[derive(Clone, Copy)]
pub(super) struct LastRefresh {
    extent: Extent,
    revision: Revision,
}

pub(crate) fn refresh_all(sim: &mut Sim<'_>) {
    let (outer, mut last) = (sim.rt.origin, None);
    while let Some((aura, last_refresh)) = sim.rt.auras.aura_after(last) {
        last = Some(aura);
        if last_refresh.is_some_and(|last_refresh| still_holds(sim, aura, last_refresh)) {
            continue;
        }
        let cause = Cause::AURA.then(aura.actor.to_bits()).then(aura.serial.0);
        sim.rt.origin = Origin { cause, predictor: Some(aura.actor), is_local: false, ..outer };
        sim.settled(|sim| refresh(sim, aura));
    }
    sim.rt.origin = outer;
}

fn still_holds(
    sim: &Sim<'_>,
    aura: EffectHandle,
    LastRefresh { extent, revision }: LastRefresh,
) -> bool {
    let corners = box_around([extent.center; 2], extent.radius);
    !sim.rt.actors.grid.may_have_changed(corners, revision)
        && sim.simulated(aura.actor).and_then(|holder| extent_of(sim.view(), holder, aura))
            == Some(extent)
}

/// The aura's definition and spec, unless it has ended or is inhibited.
fn active(view: View<'_>, holder: Slot, aura: EffectHandle) -> Option<(&AuraDef, &Spec)> {
    let held =
        view.at(holder).state().effects.get(aura.serial).filter(|held| !held.is_inhibited)?;
    Some((view.content.effects[held.spec.effect].aura.as_ref()?, &held.spec))
}

fn extent_of(view: View<'_>, holder: Slot, aura: EffectHandle) -> Option<Extent> {
    let ((def, spec), holder) = (active(view, holder, aura)?, view.at(holder));
    def.search.extent(holder, &Inputs::of_effect(holder, spec)).ok()?
}

/// The share of `step` after which a projectile is first inside an aura that finds it. Those that it
/// is in already count only `at_launch`. An aura whose formulas fail reports that itself.
pub(crate) fn first_entry(projectile: ActorRef<'_>, step: Vec3, at_launch: bool) -> Option<f32> {
    let (world, from) = (projectile.view, projectile.position()?);
    let entry = |aura: EffectHandle| {
        let holder = world.actor(aura.actor).ok().filter(|it| it.id() != projectile.id())?;
        let (def, spec) = active(world, holder.slot, aura).filter(|(def, _)| def.is_wall())?;
        def.search.entry(&Inputs::of_effect(holder, spec), projectile, [from, step], at_launch)
    };
    world.rt.auras.all().filter_map(entry).min_by(f32::total_cmp)
}

/// The holders of the auras that may reach into one of these boxes.
pub(crate) fn holders_near(world: View<'_>, boxes: &[[Vec3; 2]]) -> impl Iterator<Item = ActorId> {
    world.rt.auras.all().filter_map(move |aura| {
        let extent = extent_of(world, world.actor(aura.actor).ok()?.slot, aura)?;
        let [low, high] = box_around([extent.center; 2], extent.radius);
        boxes
            .iter()
            .any(|[from, to]| from.cmple(high).all() && to.cmpge(low).all())
            .then_some(aura.actor)
    })
}

/// Has the grid note any change to the actors that the aura's search has just looked at.
fn watch(sim: &mut Sim<'_>, holder: Slot, aura: EffectHandle) -> Option<LastRefresh> {
    let bodies = sim.rt.scratch.nearby.bodies.iter().filter_map(|&id| sim.actor(id).ok());
    let meets_others = sim.content.uses.interactions
        && bodies.chain([sim.view().at(holder)]).any(depends_on_others);
    let is_followed = !sim.view().is_space_custom()
        && !meets_others
        && active(sim.view(), holder, aura)?.0.search.is_fixed();
    let extent = extent_of(sim.view(), holder, aura).filter(|_| is_followed)?;
    let actors = &mut sim.rt.actors;
    actors.watch_for_aura(holder);
    for &body in &sim.rt.scratch.nearby.bodies {
        actors.find(body).into_iter().for_each(|body| actors.watch_for_aura(body));
    }
    Some(LastRefresh { extent, revision: actors.grid.revision() })
}

/// Covers those that the aura reaches, and lets go of the rest. One that has ended reaches nobody.
pub(crate) fn refresh(sim: &mut Sim<'_>, aura: EffectHandle) {
    let holder = sim.simulated(aura.actor);
    let mut found = sim.rt.scratch.targets.empty();
    let mut nearby = std::mem::take(&mut sim.rt.scratch.nearby);
    let cover = holder.and_then(|holder| search(sim, holder, aura, &mut nearby, &mut found));
    sim.rt.scratch.nearby = nearby;
    let last_refresh = cover.and(holder).and_then(|holder| watch(sim, holder, aura));
    sim.rt.auras.set_last_refresh(aura, last_refresh);
    let has_left =
        |&actor: &ActorId| found.binary_search_by_key(&Some(actor), Target::actor).is_err();
    let mut last = None;
    while let Some(covered) = sim.rt.auras.covered_after(aura, last, has_left) {
        last = Some(covered);
        let slot = sim.simulated(covered);
        let is_for_the_server =
            holder.is_none() && slot.is_some_and(|slot| !sim.role(slot).is_authority());
        if !is_for_the_server {
            sim.rt.auras.uncover(aura, covered);
            slot.into_iter().for_each(|slot| cover::leave(sim, slot, aura));
        }
    }
    if let Some(cover) = cover {
        found.iter().filter_map(Target::actor).for_each(|actor| admit(sim, actor, cover));
    } else {
        sim.rt.auras.remove(aura);
    }
    sim.rt.scratch.targets.give_back(found);
}

fn admit(sim: &mut Sim<'_>, actor: ActorId, cover: Cover) {
    let is_secret = sim.content.effects[cover.effect].visible == Visibility::Server;
    let is_decided_here = |&slot: &Slot| !(is_secret && sim.role(slot) == Role::Predicted);
    if let Some(slot) = sim.simulated(actor).filter(is_decided_here) {
        sim.rt.auras.cover(cover.aura, actor);
        cover::enter(sim, slot, cover);
    }
}

/// Fills `found` with the actors that an active aura reaches, sorted, and says what it gives them.
fn search(
    sim: &mut Sim<'_>,
    slot: Slot,
    aura: EffectHandle,
    nearby: &mut Nearby,
    found: &mut Vec<Target>,
) -> Option<Cover> {
    let ((def, spec), holder) = (active(sim.view(), slot, aura)?, sim.view().at(slot));
    let (own, effect, level, overlap) = (spec.effect, def.effect.value, spec.level, def.overlap);
    let inputs = Inputs::of_effect(holder, spec);
    let result = def.search.run(holder, &inputs, &[], nearby, found);
    for target in found.iter_mut() {
        let body = target.actor().and_then(|body| holder.view.actor(body).ok());
        body.into_iter().for_each(|body| *target = body.owner_or_self().id().into());
    }
    found.sort_unstable_by_key(Target::actor);

    if let Err(error) = result {
        sim.formula_failed(slot, Fault::EffectNotFinite(own), error);
    }
    Some(Cover { aura, effect, level, overlap, grant: AuraGrant::Waiting })
}

/// # Auras
impl Sim<'_> {
    /// Makes every aura follow where actors now stand. The end of each tick does this, so call it
    /// only to see the result of a move before then.
    pub fn refresh_auras(&mut self) {
        refresh_all(self);
    }
}
