//! Writing actors and their events into components, after each tick.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_prowess::events::{EventBatch, SimulationStarted};
use bevy_prowess::prowess::replication::{Audience, Circle, Codec, Reach};
use bevy_prowess::prowess::{ActorId, ActorRef, Role};
use bevy_prowess::{Actor, ProwessSystems, Simulation, is_authority};
use lightyear::prelude::*;

use crate::protocol::{
    Fingerprint, OwnViews, Owner, PublicView, RecentEvents, SentEvent, Tombstone,
};
use crate::tombstones::Witnesses;

/// A client that hears nothing for this many seconds misses the events of that time.
const EVENTS_KEPT: f64 = 0.5;

/// As of when the views were last written.
#[derive(Resource, Default)]
pub(crate) struct Written {
    /// It may have been sent already.
    tick: Option<Tick>,
    /// Of the summons, for the last events of one that has gone since.
    roots: BTreeMap<ActorId, ActorId>,
}

impl Written {
    /// The first tick whose state has what happens now.
    pub(crate) fn next_sent(&self, now: Tick) -> Tick {
        now + i32::from(self.tick == Some(now))
    }
}

pub(crate) fn oldest_kept(simulation: &Simulation, now: Tick) -> Tick {
    let rate = simulation.world().options().tick_rate();
    now - (EVENTS_KEPT * f64::from(rate.per_second())) as u32
}

pub(crate) fn plugin(app: &mut App) {
    let before = follow_control.in_set(ProwessSystems::Prepare);
    let after = write_views.after(ProwessSystems::Last);
    app.init_resource::<Written>()
        .add_systems(FixedUpdate, (before, after).run_if(is_authority))
        .add_observer(|_: On<SimulationStarted>, mut written: ResMut<Written>| {
            written.roots.clear()
        })
        .add_observer(write_events)
        .add_observer(withdraw_views);
}

/// An entity may outlive its actor, as a corpse, or be given another.
fn withdraw_views(
    gone: On<Discard, Actor>,
    simulation: If<Res<Simulation>>,
    mut commands: Commands,
) {
    type Public = (PublicView, Fingerprint, RecentEvents<false>, Witnesses);
    if simulation.is_authority() {
        commands.entity(gone.entity).try_remove::<(Public, Owner, OwnViews, RecentEvents<true>)>();
    }
}

type Control<'a> = (Entity, AnyOf<(&'a ControlledBy, &'a Owner)>);

fn follow_control(
    mut simulation: If<ResMut<Simulation>>,
    controlled: Query<Control, With<Actor>>,
    mut commands: Commands,
) {
    for (entity, (control, known)) in &controlled {
        let (owner, id) = (control.map(|it| it.owner), simulation.id(entity));
        let Some((id, world)) = id.zip(simulation.world_mut()) else { continue };
        if owner == known.map(|known| known.0) {
            continue;
        }
        let _may_be_gone = world.actor_mut(id).and_then(|mut actor| actor.clear_input());
        let family = world.actors().filter(|actor| actor.credited() == id).map(ActorRef::id);
        for actor in Vec::from_iter(family) {
            _ = world.set_role(actor, if owner.is_some() { Role::Remote } else { Role::Local });
        }
        match owner {
            Some(link) => commands.entity(entity).insert((
                Owner(link),
                OwnViews::default(),
                RecentEvents::<true>::default(),
            )),
            None => commands.entity(entity).remove::<(Owner, OwnViews, RecentEvents<true>)>(),
        };
    }
}

pub(crate) type Views<'a> =
    (Entity, Option<&'a mut PublicView>, Option<&'a mut OwnViews>, Option<&'a Fingerprint>);

pub(crate) fn write_views(
    (simulation, timeline): (If<Res<Simulation>>, Res<LocalTimeline>),
    mut replicated: Query<Views, With<Replicate>>,
    mut written: ResMut<Written>,
    mut codec: Local<Codec>,
    mut commands: Commands,
) {
    let (world, mut families) = (simulation.world(), BTreeMap::<ActorId, Vec<ActorRef<'_>>>::new());
    for actor in world.actors().filter(|actor| actor.role() == Role::Remote) {
        families.entry(actor.credited()).or_default().push(actor);
    }
    let summons = world.actors().filter(|actor| actor.credited() != actor.id());
    written.roots = summons.map(|actor| (actor.id(), actor.credited())).collect();
    written.tick = Some(timeline.tick());
    let tick_offset = world.tick().cast_signed() - i64::from(timeline.tick().0);
    let fingerprint = Fingerprint::of(world);
    for (entity, public, own, sent) in &mut replicated {
        let Ok(actor) = simulation.actor(entity) else { continue };
        if sent != Some(&fingerprint) {
            commands.entity(entity).insert(fingerprint);
        }
        let bytes = codec.encode_actor(actor, Audience::ViewerOfEffects(Circle::Stranger)).into();
        let view = PublicView { actor: actor.id(), root: actor.credited(), tick_offset, bytes };
        match public {
            Some(mut public) => _ = public.set_if_neq(view),
            None => {
                _ = commands
                    .entity(entity)
                    .insert(view)
                    .insert_if_new((RecentEvents::<false>::default(), Witnesses::default()))
            }
        }
        if let Some(mut own) = own {
            let family = families.remove(&actor.id()).unwrap_or_default();
            own.set_if_neq(OwnViews::of(&mut codec, family.into_iter()));
        }
    }
}

type Logs<'a> = AnyOf<(&'a mut RecentEvents<false>, &'a mut RecentEvents<true>)>;

fn write_events(
    batch: On<EventBatch>,
    (simulation, timeline): (If<Res<Simulation>>, Res<LocalTimeline>),
    (written, tombstones): (Res<Written>, Query<(Entity, &Tombstone)>),
    mut logs: Query<Logs>,
    mut codec: Local<Codec>,
) {
    if !simulation.is_authority() {
        return;
    }
    let (world, tick) = (simulation.world(), written.next_sent(timeline.tick()));
    let oldest = oldest_kept(&simulation, tick);
    let root_of = |id| {
        world.actor(id).map_or(written.roots.get(&id).copied().unwrap_or(id), ActorRef::credited)
    };
    let tombstones = BTreeMap::from_iter(tombstones.iter().map(|(entity, it)| (it.actor, entity)));
    let entity_of = |id: ActorId| simulation.entity(id).or(tombstones.get(&id).copied());
    for (at, event) in batch.iter().enumerate() {
        let (root, predictor) = (root_of(event.actor), event.predictor.map(root_of));
        let mut add = |log: &mut Vec<SentEvent>, circle| {
            let predicted_by = predictor.map(|root| (root, event.cause.to_bits()));
            let bytes = codec.encode_event(world.content(), &batch, at, circle);
            log.retain(|sent| sent.tick >= oldest);
            log.extend(bytes.map(|bytes| SentEvent { tick, predicted_by, bytes: bytes.into() }));
        };
        let is_public = matches!(event.kind.reach(), Reach::Viewers | Reach::Relayed);
        let logs_of = |id: Option<ActorId>| id.and_then(entity_of).filter(|&it| logs.contains(it));
        // The last cues of an actor that was never sent travel with its summoner, or else with its killer.
        let carrier = [Some(event.actor), Some(root), predictor]
            .into_iter()
            .flatten()
            .find(|&id| world.actor(id).is_ok() || logs_of(Some(id)).is_some());
        let [public, own] = [carrier.filter(|_| is_public), carrier.map(root_of)].map(logs_of);
        if let Some((Some(mut log), _)) = public.and_then(|entity| logs.get_mut(entity).ok()) {
            add(&mut log.0, Circle::Stranger);
        }
        let is_own = carrier.map(root_of) == Some(root);
        if let Some((_, Some(mut log))) = own.and_then(|entity| logs.get_mut(entity).ok())
            && (is_public || is_own && event.kind.reach() != Reach::Nobody)
        {
            add(&mut log.0, if is_own { Circle::Owner } else { Circle::Stranger });
        }
    }
}
