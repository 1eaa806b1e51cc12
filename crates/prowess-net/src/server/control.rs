//! Which client each actor belongs to.

use prowess::replication::{Audience, Circle};
use prowess::{ActorId, ActorRef, EventKind, Role, Team, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ReplicationMode;
use crate::ClientId;
use crate::protocol::ViewFlags;

#[derive(Clone, Copy)]
struct Assignment {
    client: ClientId,
    /// False for a summon, which its client predicts but cannot command.
    takes_input: bool,
}

/// A client, and the team that it plays on.
#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub(super) client: ClientId,
    pub(super) team: Option<Team>,
}

/// The client and the team that an actor belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ownership {
    pub(super) client: Option<ClientId>,
    pub(super) team: Option<Team>,
}

impl Ownership {
    pub(super) fn circle_of(self, viewer: Viewer) -> Circle {
        if self.client == Some(viewer.client) {
            Circle::Owner
        } else if viewer.team.is_some() && self.team == viewer.team {
            Circle::Teammate
        } else {
            Circle::Stranger
        }
    }
}

#[derive(Default)]
pub(super) struct Control {
    assignments: FxHashMap<ActorId, Assignment>,
    /// Sorted.
    by_client: FxHashMap<ClientId, Vec<ActorId>>,
    modes: FxHashMap<ActorId, ReplicationMode>,
    pub(super) always_relevant: FxHashSet<ActorId>,
    default_mode: ReplicationMode,
    /// Actors whose views changed although their state did not.
    pub(super) reassigned: Vec<ActorId>,
}

impl Control {
    pub(super) fn new(default_mode: ReplicationMode) -> Self {
        Self { default_mode, ..Self::default() }
    }

    pub(super) fn client_of(&self, actor: ActorId) -> Option<ClientId> {
        self.assignments.get(&actor).map(|assignment| assignment.client)
    }

    pub(super) fn actors_of(&self, client: ClientId) -> &[ActorId] {
        self.by_client.get(&client).map_or(&[], Vec::as_slice)
    }

    pub(super) fn view_flags(&self, client: ClientId, actor: ActorId) -> ViewFlags {
        let assignment =
            self.assignments.get(&actor).filter(|assignment| assignment.client == client);
        ViewFlags {
            predicts: assignment.is_some() && self.mode(actor) != ReplicationMode::Minimal,
            controls: assignment.is_some_and(|assignment| assignment.takes_input),
        }
    }

    /// The team of the client's first actor that has one.
    pub(super) fn team_of(&self, client: ClientId, world: &World) -> Option<Team> {
        self.actors_of(client).iter().find_map(|&id| world.actor(id).ok()?.team())
    }

    pub(super) fn is_always_relevant(
        &self,
        actor: ActorRef<'_>,
        options: &super::ServerOptions,
    ) -> bool {
        self.always_relevant.contains(&actor.id())
            || options.always_relevant.iter().any(|picks| picks(actor))
    }

    pub(super) fn predictor_of(&self, actor: ActorId) -> Option<ClientId> {
        self.client_of(actor).filter(|_| self.mode(actor) != ReplicationMode::Minimal)
    }

    pub(super) fn ownership(&self, actor: ActorId, world: &World) -> Ownership {
        let team = world.actor(actor).ok().and_then(ActorRef::team);
        Ownership { client: self.client_of(actor), team }
    }

    pub(super) fn audience(&self, actor: ActorId, circle: Circle) -> Audience {
        match (self.mode(actor), circle) {
            (ReplicationMode::Minimal, _) => Audience::Viewer(circle),
            (_, Circle::Owner) => Audience::Predictor,
            (ReplicationMode::Mixed, _) => Audience::Viewer(circle),
            (ReplicationMode::Full, _) => Audience::ViewerOfEffects(circle),
        }
    }

    fn mode(&self, actor: ActorId) -> ReplicationMode {
        self.modes.get(&actor).copied().unwrap_or(self.default_mode)
    }

    pub(super) fn set_mode(&mut self, actor: ActorId, mode: ReplicationMode) {
        self.modes.insert(actor, mode);
        self.reassigned.push(actor);
    }

    pub(super) fn assign(&mut self, actor: ActorId, client: ClientId, takes_input: bool) {
        self.unassign(actor);
        self.assignments.insert(actor, Assignment { client, takes_input });
        let actors = self.by_client.entry(client).or_default();
        actors.insert(actors.partition_point(|&other| other < actor), actor);
    }

    pub(super) fn unassign(&mut self, actor: ActorId) {
        self.reassigned.push(actor);
        if let Some(Assignment { client, .. }) = self.assignments.remove(&actor)
            && let Some(actors) = self.by_client.get_mut(&client)
        {
            actors.retain(|&other| other != actor);
            if actors.is_empty() {
                self.by_client.remove(&client);
            }
        }
    }

    pub(super) fn forget(&mut self, actor: ActorId) {
        if self.assignments.contains_key(&actor) {
            self.unassign(actor);
        }
        self.modes.remove(&actor);
        self.always_relevant.remove(&actor);
    }

    /// Returns to the server the avatar and the summons that a client predicts only because it has
    /// `owner`.
    pub(super) fn release_dependents(&mut self, owner: ActorId, world: &mut World) {
        let Some(client) = self.client_of(owner) else { return };
        let mut owners = vec![owner];
        while let Some(owner) = owners.pop() {
            let body = world.actor(owner).ok().and_then(ActorRef::avatar);
            let mut dependents = self.actors_of(client).to_vec();
            dependents.retain(|&id| {
                let is_summon = |it: ActorRef<'_>| {
                    it.summoner() == Some(owner) || id != owner && it.credited() == owner
                };
                let is_summon = world.actor(id).is_ok_and(is_summon);
                !self.view_flags(client, id).controls && (body == Some(id) || is_summon)
            });
            for dependent in dependents {
                self.unassign(dependent);
                _ = world.actor_mut(dependent).and_then(|mut dependent| dependent.clear_input());
                _ = world.set_role(dependent, Role::Local);
                owners.push(dependent);
            }
        }
    }

    /// A client predicts the avatar of each of its actors, unless the game has given that to
    /// someone.
    pub(super) fn assign_avatars(&mut self, world: &mut World) {
        let bound =
            world.events().iter().filter(|e| matches!(e.kind, EventKind::AvatarChanged { .. }));
        for owner in Vec::from_iter(bound.map(|event| event.actor)) {
            self.assign_avatar(owner, world);
        }
    }

    pub(super) fn assign_avatar(&mut self, owner: ActorId, world: &mut World) {
        let body = world.actor(owner).ok().and_then(ActorRef::avatar);
        let free_body = body.filter(|body| !self.assignments.contains_key(body));
        if let Some((body, client)) = free_body.zip(self.client_of(owner)) {
            self.assign(body, client, false);
            _ = world.actor_mut(body).and_then(|mut body| body.clear_input());
            _ = world.set_role(body, Role::Remote);
        }
    }

    /// A summon whose spawning a client predicted is that client's to predict. Others are the server's.
    pub(super) fn assign_summons(&mut self, world: &mut World) {
        let spawned = world.events().iter().filter(|event| event.kind == EventKind::Spawned);
        let spawned: Vec<_> = spawned.map(|event| (event.actor, event.predictor)).collect();
        for (actor, predictor) in spawned {
            let client = predictor.and_then(|by| self.predictor_of(by));
            let is_remote = world.actor(actor).is_ok_and(|summon| summon.role() == Role::Remote);
            match client {
                _ if self.assignments.contains_key(&actor) => {}
                Some(client) => {
                    self.assign(actor, client, false);
                    // Under a default of `Minimal`, the client could not go on predicting it.
                    let mode = predictor.and_then(|by| self.modes.get(&by).copied());
                    mode.into_iter().for_each(|mode| _ = self.modes.entry(actor).or_insert(mode));
                    _ = world.set_role(actor, Role::Remote);
                }
                None if is_remote => _ = world.set_role(actor, Role::Local),
                None => {}
            }
        }
    }
}
