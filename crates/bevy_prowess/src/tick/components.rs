//! Components that are kept in their actors, and so are sent, predicted and saved with them.

use std::any::{TypeId, type_name};

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use prowess::host::{HostKey, HostTypes, NameClash, Tolerance};
use prowess::{GameState, Role};

use super::{Hook, Stale, remove_with_actor, watch, watch_removal};
use crate::sealed::Sealed;
use crate::{Actor, Simulation};

/// Registers a game's components for [`ProwessTick`](super::ProwessTick). The server and its clients
/// must register the same, or the server refuses them. A type is known by its name without its module.
pub trait PredictAppExt: Sealed {
    /// Keeps `C` in its entity's actor. It is sent to the client that predicts that actor, rolled back
    /// with it, and saved with it, by its name and those of its fields.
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

    /// Loads what older saves hold under `old_name` as the predicted component `C`.
    fn redirect_component<C: Component>(&mut self, old_name: &str) -> &mut Self;
}

/// What has been registered, which each simulation is told as it starts.
#[derive(Resource, Clone, Default)]
pub(crate) struct Registered {
    pub(crate) tolerance: Option<Tolerance>,
    pub(crate) inputs: Vec<(TypeId, HostKey)>,
    pub(crate) types: HostTypes,
}

impl Registered {
    pub(crate) fn declare(&mut self, types: &HostTypes) {
        for clash in self.types.merge(types) {
            error!("a host's value is not declared: {clash}");
        }
    }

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
fn name_of<C: Component>() -> String {
    ShortName::of::<C>().to_string()
}

/// Adds to the types that each simulation is given, and logs a clash.
pub(crate) fn declare(
    app: &mut App,
    add: impl FnOnce(&mut HostTypes) -> Result<HostKey, NameClash>,
) -> Option<HostKey> {
    let added = add(&mut app.world_mut().get_resource_or_init::<Registered>().types);
    added.inspect_err(|clash| error!("a component is not predicted: {clash}")).ok()
}

fn keep<C: Component<Mutability = Mutable> + GameState>(
    app: &mut App,
    is_shown: bool,
) -> Option<()> {
    let was_shown = app.world().get_resource::<Kept<C>>().map(|earlier| earlier.is_shown);
    let is_shown = is_shown || was_shown == Some(true);
    let add = if is_shown { HostTypes::shown::<C> } else { HostTypes::private::<C> };
    let key = declare(app, |types| add(types, &name_of::<C>()))?;
    if was_shown.is_none() {
        // A client saves one that it has inserted itself only in its next tick.
        watch::<(With<C>, Or<(Changed<C>, Without<Synced<C>>)>)>(app);
        watch_removal::<C>(app);
        Hook::Save.add(app, save::<C>);
        Hook::Load.add(app, load::<C>);
        remove_with_actor::<Synced<C>>(app);
    }
    app.insert_resource(Kept::<C> { key, is_shown, of: default() });
    Some(())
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
        let Some(()) = keep::<C>(self, false) else { return self };
        let (name, is_close) = (name_of::<C>(), std::sync::Arc::new(is_close));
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
        let Some(key) = declare(self, |types| types.input::<C>(&name_of::<C>())) else {
            return self;
        };
        self.world_mut().resource_mut::<Registered>().inputs.push((TypeId::of::<C>(), key));
        let load = move |simulation: Res<Simulation>,
                         stale: Res<Stale>,
                         mut holders: Query<(Entity, Option<&mut C>), With<Actor>>,
                         mut commands: Commands| {
            let mut holders = holders.iter_many_mut(stale.iter());
            while let Some((entity, held)) = holders.fetch_next() {
                let actor = simulation.actor(entity).ok();
                match (actor.and_then(|actor| actor.host_input::<C>(key)), held) {
                    (Some(input), Some(mut held)) => _ = held.set_if_neq(input),
                    (Some(input), None) => _ = commands.entity(entity).insert(input),
                    (None, Some(_)) => _ = commands.entity(entity).remove::<C>(),
                    (None, None) => {}
                }
            }
        };
        watch::<Changed<C>>(self);
        watch_removal::<C>(self);
        Hook::Load.add(self, load);
        remove_with_actor::<C>(self);
        self
    }

    fn redirect_component<C: Component>(&mut self, old_name: &str) -> &mut Self {
        let mut registered = self.world_mut().get_resource_or_init::<Registered>();
        registered.types.redirect(old_name, &name_of::<C>());
        self
    }
}

fn save<C: Component + GameState>(
    mut simulation: ResMut<Simulation>,
    (kept, stale): (Res<Kept<C>>, Res<Stale>),
    mut holders: Query<(Entity, Either<C>), With<Actor>>,
    mut commands: Commands,
    mut has_complained: Local<bool>,
) {
    let mut holders = holders.iter_many_mut(stale.iter());
    while let Some((entity, (value, synced))) = holders.fetch_next() {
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
    (kept, stale): (Res<Kept<C>>, Res<Stale>),
    mut actors: Query<(Entity, Option<Both<C>>), With<Actor>>,
    mut commands: Commands,
    mut has_complained: Local<bool>,
) {
    let mut actors = actors.iter_many_mut(stale.iter());
    while let Some((entity, held)) = actors.fetch_next() {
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
                error!("the `{}` of entity {entity} was sent with other fields", type_name::<C>());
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
