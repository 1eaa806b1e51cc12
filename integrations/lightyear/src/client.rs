//! Putting the server's state into a client's world, whenever lightyear receives it or rolls back.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_prowess::prowess::replication::Codec;
use bevy_prowess::prowess::{self, ActorId, ActorRef, ActorSnapshot, Cause, Events, Role};
use bevy_prowess::{BoundActor, ProwessSystems, Simulation, is_authority};
use lightyear::prelude::*;

use crate::protocol::{Fingerprint, OwnViews, PublicView, RecentEvents, Tombstone};

#[derive(Resource, Default)]
struct Progress {
    /// The world's tick less lightyear's, once the server has said.
    tick_offset: Option<i64>,
    /// The server's events have been taken in up to this tick.
    heard_through: Option<Tick>,
    /// The components as the last tick left them. Anything else is lightyear's doing.
    written: Vec<OwnViews>,
    /// During a rollback: the predicted actors as they were before it.
    before_replay: Option<Vec<ActorSnapshot>>,
}

impl Progress {
    fn world_tick(&self, tick: Tick) -> Option<u64> {
        u64::from(tick.0).checked_add_signed(self.tick_offset?)
    }
}

pub(crate) fn plugin(app: &mut App) {
    let is_client = || resource_exists::<Simulation>.and_then(not(is_authority));
    let receive = (check_content, receive_views, receive_events)
        .chain()
        .after(ReplicationSystems::Receive)
        .before(RollbackSystems::Check);
    let tick = (restore.before(ProwessSystems::First), store.after(ProwessSystems::Last));
    app.init_resource::<Progress>()
        .add_systems(
            PreUpdate,
            (receive, conclude.after(RollbackSystems::EndRollback)).run_if(is_client()),
        )
        .add_systems(FixedUpdate, tick.run_if(is_client()))
        .add_observer(forget);
}

fn predicted(world: &prowess::World) -> impl Iterator<Item = ActorRef<'_>> {
    world.actors().filter(|actor| actor.role() == Role::Predicted)
}

/// Other content would give the server's ids other meanings.
fn check_content(
    simulation: If<Res<Simulation>>,
    fingerprints: Query<&Fingerprint>,
    links: Query<Entity, (With<Client>, With<Connected>)>,
    mut commands: Commands,
) {
    let own = Fingerprint::of(simulation.world());
    for entity in links.iter().filter(|_| fingerprints.iter().any(|theirs| *theirs != own)) {
        error!("disconnecting: the server has other content, or predicts other components");
        commands.trigger(Disconnect { entity });
    }
}

fn receive_views(
    (mut simulation, mut progress): (If<ResMut<Simulation>>, ResMut<Progress>),
    views: Query<(Entity, Ref<PublicView>, &Fingerprint, Option<&BoundActor>)>,
    own: Query<&PublicView, With<OwnViews>>,
    mut lost: RemovedComponents<OwnViews>,
    mut commands: Commands,
) {
    let Some((world, ledger)) = simulation.as_rollback_mut() else { return };
    let has_lost_control = lost.read().count() > 0;
    let own_fingerprint = Fingerprint::of(world);
    for (entity, view, fingerprint, bound) in &views {
        // A new simulation lacks the actors that have not changed since the last had them.
        let is_due = view.is_changed() || has_lost_control || world.actor(view.actor).is_err();
        if !is_due || *fingerprint != own_fingerprint {
            continue;
        }
        progress.tick_offset = Some(view.tick_offset);
        let is_own = own.iter().any(|own| own.actor == view.root);
        let is_bound = bound == Some(&BoundActor(view.actor));
        bound.filter(|_| !is_bound).into_iter().for_each(|old| forget_replica(world, old.0));
        // A summon of its own has had an entity since it was predicted.
        if !is_bound && (!is_own || view.actor == view.root) {
            commands.entity(entity).insert(BoundActor(view.actor));
        }
        if is_own {
            continue;
        }
        let adopted =
            Codec::decode_shown(world.content(), view.actor, &view.bytes).and_then(|state| {
                ledger.observe(world.view(), &state, world.now());
                world.adopt_replica(&state)
            });
        if let Err(error) = adopted {
            warn!("the server's view of actor {} was refused: {error}", view.actor);
        }
    }
}

fn forget(
    removed: On<Remove, PublicView>,
    views: Query<&PublicView>,
    mut simulation: If<ResMut<Simulation>>,
    mut commands: Commands,
) {
    if let Some((view, (world, _))) =
        views.get(removed.entity).ok().zip(simulation.as_rollback_mut())
    {
        forget_replica(world, view.actor);
        commands.entity(removed.entity).try_remove::<BoundActor>();
    }
}

/// A predicted actor goes with the [`OwnViews`] that hold it.
fn forget_replica(world: &mut prowess::World, id: ActorId) {
    if world.actor(id).is_ok_and(|actor| actor.role() == Role::Replica) {
        world.forget(id);
    }
}

type Logs<'a> = (&'a RecentEvents<false>, Option<&'a RecentEvents<true>>);

/// Only those up to the last complete tick, since a rollback from there would predict later ones again.
fn receive_events(
    (mut simulation, mut progress): (If<ResMut<Simulation>>, ResMut<Progress>),
    checkpoints: Res<ReplicationCheckpointMap>,
    living: Query<(&PublicView, Logs)>,
    gone: Query<(&Tombstone, Logs)>,
) {
    let Some(((world, ledger), complete)) =
        simulation.as_rollback_mut().zip(checkpoints.last_confirmed_tick())
    else {
        return;
    };
    let heard = progress.heard_through.replace(complete).unwrap_or(complete);
    // lightyear may keep an entity for a while beside its tombstone, which has the same events.
    let ends = BTreeMap::from_iter(gone.iter().map(|(it, _)| (it.actor, it.tick)));
    let since = |actor| ends.get(&actor).map_or(heard, |&end| heard.max(end));
    let living = living.iter().map(|(it, logs)| (it.actor, it.root, since(it.actor), logs));
    let gone = gone.iter().map(|(it, logs)| (it.actor, it.root, heard, logs));
    let logs = Vec::from_iter(living.chain(gone));
    let own = Vec::from_iter(logs.iter().filter_map(|&(actor, .., (_, own))| own.and(Some(actor))));
    let mut new = Vec::from_iter(logs.iter().flat_map(|&(_, root, since, (public, private))| {
        let log = match private {
            Some(private) => &private.0[..],
            None if own.contains(&root) => &[],
            None => &public.0,
        };
        log.iter().filter(move |sent| since < sent.tick && sent.tick <= complete)
    }));
    new.sort_by_key(|sent| sent.tick);
    let mut events = Events::default();
    for sent in new {
        let time = world.options().time_of(progress.world_tick(sent.tick).unwrap_or_default());
        let cause = sent
            .predicted_by
            .filter(|(root, _)| own.contains(root))
            .map(|(_, bits)| Cause::from_bits(bits));
        if let Err(error) =
            Codec::decode_event(world.content(), &sent.bytes, time, cause, &mut events)
        {
            warn!("an event from the server was refused: {error}");
        }
    }
    ledger.receive(&events);
}

/// Before each tick, first or repeated.
fn restore(
    (mut simulation, mut progress): (If<ResMut<Simulation>>, ResMut<Progress>),
    (timeline, rollback): (Res<LocalTimeline>, Option<Res<Rollback>>),
    own: Query<&OwnViews>,
) {
    let last = progress.world_tick(timeline.tick() - 1_u32);
    let Some(((world, ledger), last)) = simulation.as_rollback_mut().zip(last) else { return };
    if world.tick() != last || own.iter().ne(&progress.written) {
        let before = Vec::from_iter(predicted(world).map(ActorRef::snapshot));
        let views = || own.iter().flat_map(|views| &views.0);
        let gone =
            before.iter().map(ActorSnapshot::id).filter(|&id| views().all(|view| view.0 != id));
        gone.for_each(|id| _ = world.forget(id));
        let states =
            views().map(|(id, bytes)| Codec::decode_predicted(world.content(), *id, bytes));
        match states
            .collect::<Result<Vec<_>, _>>()
            .and_then(|states| world.adopt_predicted(last, &states))
        {
            Ok(()) => _ = progress.before_replay.get_or_insert(before),
            Err(error) => warn!("the server's state of this client's actors was refused: {error}"),
        }
        ledger.rewind_unconfirmed(last);
    }
    if rollback.is_none() {
        end_replay(world, &mut progress);
    }
}

fn end_replay(world: &mut prowess::World, progress: &mut Progress) {
    if let Some(before) = progress.before_replay.take() {
        let actors = Vec::from_iter(predicted(world).map(ActorRef::id));
        let _are_of_this_content = world.end_replay(actors, &before);
    }
}

fn store(
    (simulation, mut progress): (If<Res<Simulation>>, ResMut<Progress>),
    mut own: Query<(&PublicView, &mut OwnViews)>,
    mut codec: Local<Codec>,
) {
    progress.written.clear();
    for (view, mut views) in &mut own {
        let family = predicted(simulation.world()).filter(|actor| actor.credited() == view.actor);
        views.set_if_neq(OwnViews::of(&mut codec, family));
        progress.written.push(views.clone());
    }
}

/// After any rollback: what the server has not reported by now did not happen.
fn conclude((mut simulation, mut progress): (If<ResMut<Simulation>>, ResMut<Progress>)) {
    let Some((world, ledger)) = simulation.as_rollback_mut() else { return };
    end_replay(world, &mut progress);
    if let Some(tick) = progress.heard_through.and_then(|tick| progress.world_tick(tick)) {
        ledger.close_up_to(tick);
    }
}
