//! The state of a node's body, which is kept in its actor.

use std::sync::LazyLock;

use godot::prelude::*;
use prowess::host::{HostKey, HostTypes, NameClash, Tolerance};
use prowess::{ActorId, ActorRef, Role, Vec3};
use prowess_net::Client;

use super::Game;
use crate::value::{Value, Values, list, to_dictionary};

/// In metres: how far a client may be from its server without a correction.
const TOLERANCE: f32 = 0.01;
/// In metres. A longer step between two states is shown as a jump.
const SNAP_DISTANCE: f32 = 4.0;

/// Saves hold these names.
const ORIGIN: &str = "godot.origin";
const ROTATION: &str = "godot.rotation";
const STATE: &str = "godot.state";
const INPUT: &str = "godot.input";

pub(crate) struct Keys {
    /// Which node or scene an actor belongs to.
    pub(crate) origin: HostKey,
    pub(crate) rotation: HostKey,
    /// The predicted properties.
    pub(crate) state: HostKey,
    pub(crate) input: HostKey,
}

impl Keys {
    pub(crate) fn get() -> &'static Self {
        static KEYS: LazyLock<Keys> = LazyLock::new(|| Keys {
            origin: HostKey::shown(ORIGIN),
            rotation: HostKey::shown(ROTATION),
            state: HostKey::private(STATE),
            input: HostKey::private(INPUT),
        });
        &KEYS
    }

    pub(crate) fn types() -> Result<HostTypes, NameClash> {
        let mut types = HostTypes::new();
        types.shown::<Values>(ORIGIN)?;
        types.shown::<Value>(ROTATION)?;
        types.private::<Values>(STATE)?;
        types.input::<Values>(INPUT)?;
        Ok(types)
    }

    pub(crate) fn tolerance() -> Tolerance {
        let are_close = |a: &Values, b: &Values| {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| a.is_close(b))
        };
        let tolerance = Tolerance::new().with_position(TOLERANCE);
        tolerance.with(Self::get().rotation, Value::is_close).with(Self::get().state, are_close)
    }
}

/// An actor's node, and what that was last given or last gave.
pub(crate) struct Link {
    node: InstanceId,
    pub(crate) known: Body,
    /// What motions have asked of the body, and it has yet to take.
    pub(crate) displacement: Vec3,
    pub(super) has_montage: bool,
}

#[derive(Default, PartialEq)]
pub(crate) struct Body {
    pub(crate) place: Option<Vec3>,
    pub(crate) rotation: Option<Value>,
    pub(crate) state: Option<Values>,
}

impl Link {
    pub(crate) fn new(node: InstanceId) -> Self {
        Self { node, known: Body::default(), displacement: Vec3::ZERO, has_montage: false }
    }

    pub(crate) fn node(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.node).ok()
    }
}

impl Body {
    fn of(actor: ActorRef<'_>) -> Self {
        Self {
            place: actor.stored_position(),
            rotation: actor.host_state(Keys::get().rotation),
            state: actor.host_state(Keys::get().state),
        }
    }

    /// Another's actor, at the moment that a client shows.
    fn shown(actor: ActorRef<'_>, client: &Client) -> Self {
        // A projectile appears and bursts as soon as that is known, so it must not lag.
        let is_projectile = actor.summoner().is_some() && actor.attributes().next().is_none();
        let Some(sample) = client.sample(actor.id()).filter(|_| !is_projectile) else {
            return Self::of(actor);
        };
        let (states, share) = ([sample.from, sample.to], sample.fraction);
        let place = match states.map(|it| it.position()) {
            [Some(from), Some(to)] if from.distance(to) <= SNAP_DISTANCE => {
                Some(from.lerp(to, share))
            }
            [_, to] => to,
        };
        let rotation = match states.map(|it| it.host_state(Keys::get().rotation)) {
            [Some(from), Some(to)] if from != to => Some(turn(from, to, share)),
            [_, to] => to,
        };
        Self { place, rotation, state: None }
    }
}

fn turn(from: Value, to: Value, share: f32) -> Value {
    match (from, to) {
        (Value::Float(from), Value::Float(to)) => {
            Value::Float(godot::global::lerp_angle(from, to, share.into()))
        }
        (Value::Quaternion(from), Value::Quaternion(to)) => {
            let [from, to] = [from, to].map(glam::Quat::from_array);
            Value::Quaternion(from.slerp(to, share).to_array())
        }
        (_, to) => to,
    }
}

impl Game {
    /// Makes the next [`take_bodies`](Self::take_bodies) give all of this one.
    pub(crate) fn forget_body(&mut self, id: ActorId) {
        self.links.entry(id).and_modify(|link| link.known = Body::default());
        self.unloaded.push(id);
    }

    /// What differs for the actors that this machine simulates. It visits only those that changed.
    pub(crate) fn take_bodies(&mut self) -> VarArray {
        let (mut changed, mut bodies) = (Vec::new(), VarArray::new());
        self.mode.take_changed(&mut changed);
        changed.append(&mut self.unloaded);
        for id in changed {
            let (Some(link), Ok(actor)) = (self.links.get_mut(&id), self.mode.world().actor(id))
            else {
                continue;
            };
            if link.has_montage || actor.montage().is_some() {
                self.animated.insert(id);
            }
            if actor.role() == Role::Replica {
                continue;
            }
            let mut is_pushed = false;
            if actor.moves_itself() {
                let is_in_motion = actor.motion().is_some();
                let asked = self.mode.actor_mut(id, true).map(|mut it| it.take_displacement());
                link.displacement += asked.ok().and_then(Result::ok).unwrap_or_default();
                is_pushed = is_in_motion || link.displacement != Vec3::ZERO;
            }
            let now = self.mode.world().actor(id).map(Body::of).unwrap_or_default();
            bodies.extend(link.update(now, is_pushed, self.units));
        }
        bodies
    }

    /// The same for others' actors on a client, which move between the server's states.
    pub(crate) fn take_replicas(&mut self) -> VarArray {
        let Some(client) = self.mode.client() else { return VarArray::new() };
        let replicas = self.links.iter_mut().filter_map(|(&id, link)| {
            let actor = client.world().actor(id).ok().filter(|it| it.role() == Role::Replica)?;
            link.update(Body::shown(actor, client), false, self.units)
        });
        VarArray::from_iter(replicas)
    }
}

impl Link {
    /// The node; the place, rotation and state, each if it has changed; and whether it is in a motion.
    fn update(
        &mut self,
        now: Body,
        is_pushed: bool,
        units: crate::units::Units,
    ) -> Option<Variant> {
        fn news<T: PartialEq>(
            old: &Option<T>,
            new: &Option<T>,
            show: impl Fn(&T) -> Variant,
        ) -> Variant {
            new.as_ref().filter(|_| old != new).map(show).unwrap_or_default()
        }
        if now == self.known && !is_pushed {
            return None;
        }
        let old = std::mem::replace(&mut self.known, now);
        Some(list([
            self.node()?.to_variant(),
            news(&old.place, &self.known.place, |&place| units.to_game(place)),
            news(&old.rotation, &self.known.rotation, Value::variant),
            news(&old.state, &self.known.state, |state| to_dictionary(state).to_variant()),
            is_pushed.to_variant(),
        ]))
    }
}
