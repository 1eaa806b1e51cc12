use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{AbilityRef, ActorId, ActorRef, Content, Tag, View};
use prowess_net::Client;
use prowess_shooter::Kit;
use prowess_shooter::items::{Item, QuickBar};
use prowess_shooter::pawns::{self, Controller, Life, Player};

use super::LocalPlayer;

/// The match as this machine sees it, whether it is the server or a client.
#[derive(SystemParam)]
pub struct Game<'w> {
    simulation: Res<'w, Simulation>,
    local: Res<'w, LocalPlayer>,
}

impl Game<'_> {
    pub fn world(&self) -> View<'_> {
        self.simulation.world().view()
    }

    pub fn content(&self) -> &Content {
        self.simulation.content()
    }

    pub fn client(&self) -> Option<&Client> {
        self.simulation.as_client()
    }

    pub fn me(&self) -> Option<Me<'_>> {
        let player = self.world().actor(self.local.0?).ok()?;
        Some(Me { player, kit: Kit::of(self.content()).ok()? })
    }

    pub fn is_me(&self, player: ActorId) -> bool {
        self.local.0 == Some(player)
    }

    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.simulation.entity(actor)
    }

    pub fn actor(&self, entity: Entity) -> Option<ActorRef<'_>> {
        self.simulation.actor(entity).ok()
    }

    /// Whether a tag is the one of that name, or below it. Content need not have such a tag.
    pub fn is(&self, tag: Option<Tag>, name: &str) -> bool {
        tag.zip(self.content().tags().find(name)).is_some_and(|(tag, wanted)| tag.matches(wanted))
    }

    /// The number is the one in a server's log.
    pub fn name(&self, player: ActorId) -> String {
        let state = self.world().actor(player).ok().and_then(|player| player.get::<Player>());
        match state.map(|state| state.controller) {
            _ if self.is_me(player) => "You".into(),
            Some(Controller::Bot) => format!("Bot {player}"),
            _ => format!("Player {player}"),
        }
    }

    pub fn colour(&self, player: ActorId) -> Color {
        crate::art::palette::team(self.world().actor(player).ok().and_then(ActorRef::team))
    }
}

/// The local player.
#[derive(Clone, Copy)]
pub struct Me<'w> {
    pub player: ActorRef<'w>,
    pub kit: &'w Kit,
}

impl<'w> Me<'w> {
    pub fn is_alive(self) -> bool {
        pawns::life(self.player) == Some(Life::Alive)
    }

    pub fn has_tag(self, name: &str) -> bool {
        self.player.world().content().tags().find(name).is_some_and(|tag| self.player.has_tag(tag))
    }

    /// Of any player, from 0 to 1.
    pub fn health_share(self, player: ActorRef<'_>) -> Option<f32> {
        Some((player.attribute(self.kit.health)? / player.attribute(self.kit.max_health)?) as f32)
    }

    pub fn item_in_hand(self) -> Option<&'w Item> {
        QuickBar::active_item(self.player)
    }

    /// The tag that the pawn's content gives an input action, such as `fire`.
    pub fn input(self, action: &str) -> Option<Tag> {
        let data =
            self.player.world().content().get(self.player.get::<Player>()?.pawn_data).ok()?;
        data.inputs.iter().find(|(name, _)| name == action).map(|&(_, tag)| tag)
    }

    pub fn ability(self, action: &str) -> Option<AbilityRef<'w>> {
        let tag = self.input(action)?;
        self.player.abilities().find(|ability| ability.input() == Some(tag))
    }
}
