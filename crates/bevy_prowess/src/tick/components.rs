//! Components that are kept in their actors, and so are sent, predicted and saved with them.

use std::any::{TypeId, type_name};

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use prowess::host::{HostKey, Tolerance};
use prowess::{GameState, Role};

use super::{Hook, remove_with_actor};
use crate::sealed::Sealed;
use crate::{Actor, Simulation};

/// Registers a game's components for [`ProwessTick`](super::ProwessTick). The server and its clients
/// must make the same calls, and a type is known by its name without its module.
pub trait PredictAppExt: Sealed {
    /// Keeps `C` in its entity's actor. It is sent to the client that predicts that actor, rolled back
    /// with it, and saved with it.
    fn predict<C: Component<Mutability = Mutable> + GameState>(&mut self) -> &mut Self;

    /// Like [`predict`](Self::predict), but while `is_close` holds, a difference from the server's
    /// value causes no correction.
    fn predict_within<C: Component<Mutability = Mutable> + GameState>(
        &mut self,
        is_close: impl Fn(&C, &C) -> bool + Send + Sync + 'static,
    ) -> &mut Self;

    /// Like [`predict`](Self::predict), and also sends `C` to every other client that has the actor.
    /// There it is blended each frame, at the moment that the actor is shown at.
    #[cfg(feature = "net")]
    fn interpolate<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + GameState + prowess_net::Interpolate;

    /// Lets [`Simulation::set_input`] take a `C`. The entity then has the value for each tick as a
    /// component, until the actor's controller goes. A modified client can send any finite value.
    fn predict_input<C: Component<Mutability = Mutable> + GameState>(&mut self) -> &mut Self;
}

/// What has been registered, which each simulation is told as it starts.
#[derive(Resource, Clone, Default)]
pub(crate) struct Registered {
    pub(crate) tolerance: Option<Tolerance>,
    pub(crate) inputs: Vec<(TypeId, HostKey)>,
    names: Vec<(String, TypeId)>,
}

impl Registered {
    pub(crate) fn tolerate(&mut self, widen: impl FnOnce(Tolerance) -> Tolerance) {
        self.tolerance = Some(widen(self.tolerance.take().unwrap_or_default()));
    }
}

/// The value as it was last saved or loaded, which tells the game's changes from the plugin's.
#[derive(Component)]
struct Synced<C: Component>(C);

type Both<'a, C> = (&'a mut C, &'a mut Synced<C>);
type Either<'a, C> = AnyOf<(&'a C, &'a mut Synced<C>)>;

#[derive(Resource)]
struct Kept<C: Component> {
    key: HostKey,
    is_shown: bool,
    of: std::marker::PhantomData<C>,
}

/// Without its module, so that saves outlast moving the type.
fn name_of<C: Component>(app: &mut App) -> Option<String> {
    let name = ShortName::of::<C>().to_string();
    let names = &mut app.world_mut().get_resource_or_init::<Registered>().into_inner().names;
    if names.iter().any(|(other, id)| *other == name && *id != TypeId::of::<C>()) {
        error!("`{}` is not predicted, since another `{name}` is: rename one", type_name::<C>());
        return None;
    }
    names.push((name.clone(), TypeId::of::<C>()));
    Some(name)
}

fn keep<C: Component<Mutability = Mutable> + GameState>(
    app: &mut App,
    is_shown: bool,
) -> Option<String> {
    let (name, earlier) = (name_of::<C>(app)?, app.world_mut().remove_resource::<Kept<C>>());
    if earlier.is_none() {
        Hook::Save.add(app, save::<C>);
        Hook::Load.add(app, load::<C>);
        remove_with_actor::<Synced<C>>(app);
    }
    let is_shown = is_shown || earlier.is_some_and(|earlier| earlier.is_shown);
    let key = if is_shown { HostKey::shown(&name) } else { HostKey::private(&name) };
    app.insert_resource(Kept::<C> { key, is_shown, of: default() });
    Some(name)
}

impl PredictAppExt for App {
    fn predict<C: Component<Mutability = Mutable> + GameState>(&mut self) -> &mut Self {
        keep::<C>(self, false);
        self
    }

    fn predict_within<C: Component<Mutability = Mutable> + GameState>(
        &mut self,
        is_close: impl Fn(&C, &C) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        let Some(name) = keep::<C>(self, false) else { return self };
        let is_close = std::sync::Arc::new(is_close);
        // It may be interpolated as well, before or after this call.
        for key in [HostKey::private(&name), HostKey::shown(&name)] {
            let (is_close, mut all) =
                (is_close.clone(), self.world_mut().resource_mut::<Registered>());
            all.tolerate(|it| it.with(key, move |a: &C, b: &C| is_close(a, b)));
        }
        self
    }

    #[cfg(feature = "net")]
    fn interpolate<C>(&mut self) -> &mut Self
    where
        C: Component<Mutability = Mutable> + GameState + prowess_net::Interpolate,
    {
        if keep::<C>(self, true).is_some() {
            Hook::Draw.add(self, blend::<C>);
        }
        self
    }

    fn predict_input<C: Component<Mutability = Mutable> + GameState>(&mut self) -> &mut Self {
        let Some(key) = name_of::<C>(self).map(|name| HostKey::private(&name)) else { return self };
        self.world_mut().resource_mut::<Registered>().inputs.push((TypeId::of::<C>(), key));
        let load = move |simulation: Res<Simulation>,
                         mut holders: Query<(Entity, Option<&mut C>), With<Actor>>,
                         mut commands: Commands| {
            for (entity, held) in &mut holders {
                let actor = simulation.actor(entity).ok();
                match (actor.and_then(|actor| actor.host_input::<C>(key)), held) {
                    (Some(input), Some(mut held)) => _ = held.set_if_neq(input),
                    (Some(input), None) => _ = commands.entity(entity).insert(input),
                    (None, Some(_)) => _ = commands.entity(entity).remove::<C>(),
                    (None, None) => {}
                }
            }
        };
        Hook::Load.add(self, load);
        remove_with_actor::<C>(self);
        self
    }
}

fn save<C: Component + GameState>(
    mut simulation: ResMut<Simulation>,
    kept: Res<Kept<C>>,
    mut holders: Query<(Entity, Either<C>), With<Actor>>,
    mut commands: Commands,
    mut has_complained: Local<bool>,
) {
    for (entity, (value, synced)) in &mut holders {
        if value == synced.as_ref().map(|synced| &synced.0) {
            continue;
        }
        let Ok(mut actor) = simulation.predicted_mut(entity) else { continue };
        // An entity that has just been bound to an actor takes that one's state.
        if synced.is_none() && actor.read().is_ok_and(|it| it.host_state::<C>(kept.key).is_some()) {
            continue;
        }
        if let Err(error) = actor.set_host_state(kept.key, value)
            && !std::mem::replace(&mut *has_complained, true)
        {
            error!("the `{}` of entity {entity} cannot be predicted: {error}", type_name::<C>());
        }
        match (value, synced) {
            (Some(value), Some(mut synced)) => synced.0.clone_from(value),
            (Some(value), None)
                if actor.read().is_ok_and(|it| it.host_state::<C>(kept.key).is_some()) =>
            {
                commands.entity(entity).insert(Synced(value.clone()));
            }
            _ => _ = commands.entity(entity).remove::<Synced<C>>(),
        }
    }
}

fn load<C: Component<Mutability = Mutable> + GameState>(
    simulation: Res<Simulation>,
    kept: Res<Kept<C>>,
    mut actors: Query<(Entity, Option<Both<C>>), With<Actor>>,
    mut commands: Commands,
    mut has_complained: Local<bool>,
) {
    for (entity, held) in &mut actors {
        let Ok(actor) = simulation.actor(entity) else { continue };
        match (actor.host_state::<C>(kept.key), held) {
            (Some(value), Some(held)) => put(value, held),
            (Some(value), None) => {
                _ = commands.entity(entity).insert((Synced(value.clone()), value))
            }
            (None, None)
                if actor.has_host_state(kept.key)
                    && !std::mem::replace(&mut *has_complained, true) =>
            {
                error!(
                    "the `{}` of entity {entity} was saved or sent with other fields",
                    type_name::<C>()
                );
            }
            // Of another's actor, a client is only not told.
            (None, Some(_)) if kept.is_shown || actor.role() != Role::Replica => {
                commands.entity(entity).remove::<(C, Synced<C>)>();
            }
            (None, _) => {}
        }
    }
}

fn put<C: Component + GameState>(value: C, (mut held, mut synced): (Mut<C>, Mut<Synced<C>>)) {
    synced.0.clone_from(&value);
    held.set_if_neq(value);
}

#[cfg(feature = "net")]
fn blend<C: Component<Mutability = Mutable> + GameState + prowess_net::Interpolate>(
    simulation: Res<Simulation>,
    kept: Res<Kept<C>>,
    mut holders: Query<(&Actor, Both<C>), Without<super::Simulated>>,
) {
    let Some(client) = simulation.as_client() else { return };
    for (actor, held) in &mut holders {
        let sample = actor.id().and_then(|id| client.sample(id));
        if let Some(value) = sample.and_then(|it| it.blend(|state| state.host_state::<C>(kept.key)))
        {
            put(value, held);
        }
    }
}
