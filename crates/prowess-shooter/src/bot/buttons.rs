use prowess::{AbilityRef, ActorRef, Input, Tag};

use crate::pawns::Player;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Button {
    Aim,
    Dash,
    Fire,
    Grenade,
    Jump,
    Melee,
    Reload,
    Slot(usize),
}

impl Button {
    /// Its key in the pawn data's `inputs`.
    fn action(self) -> Option<&'static str> {
        Some(match self {
            Self::Aim => "aim",
            Self::Dash => "dash",
            Self::Fire => "fire",
            Self::Grenade => "grenade",
            Self::Jump => "jump",
            Self::Melee => "melee",
            Self::Reload => "reload",
            Self::Slot(slot) => ["slot_1", "slot_2", "slot_3"].get(slot)?,
        })
    }
}

/// The buttons that are down.
#[derive(Clone, Debug, Default)]
pub(super) struct HeldButtons(Vec<(Button, Tag)>);

/// Turns what a bot wants into presses and releases.
pub(super) struct Buttons<'a> {
    player: ActorRef<'a>,
    held: &'a mut HeldButtons,
    inputs: &'a mut Vec<Input>,
}

impl<'a> Buttons<'a> {
    pub(super) fn new(
        player: ActorRef<'a>,
        held: &'a mut HeldButtons,
        inputs: &'a mut Vec<Input>,
    ) -> Self {
        Self { player, held, inputs }
    }

    fn tag(&self, button: Button) -> Option<Tag> {
        let data = self.player.world().content().get(self.player.get::<Player>()?.pawn_data);
        let action = button.action()?;
        data.ok()?.inputs.iter().find(|(name, _)| name == action).map(|&(_, tag)| tag)
    }

    /// The ability that the button activates.
    pub(super) fn ability(&self, button: Button) -> Option<AbilityRef<'a>> {
        let tag = self.tag(button)?;
        self.player.abilities().find(|ability| ability.input() == Some(tag))
    }

    pub(super) fn is_held(&self, button: Button) -> bool {
        self.held.0.iter().any(|&(held, _)| held == button)
    }

    pub(super) fn hold(&mut self, button: Button, is_down: bool) {
        let position = self.held.0.iter().position(|&(held, _)| held == button);
        match position {
            Some(at) if !is_down => self.release(at),
            None if is_down => {
                let tag = self.tag(button);
                self.held.0.extend(tag.map(|tag| (button, tag)));
                self.inputs.extend(tag.map(Input::Press));
            }
            _ => {}
        }
    }

    /// Presses and releases a button if its ability can activate, and returns whether it did.
    pub(super) fn tap(&mut self, button: Button) -> bool {
        let is_ready = self.ability(button).is_some_and(|ability| ability.can_activate().is_ok());
        if is_ready {
            self.hold(button, true);
            self.hold(button, false);
        }
        is_ready
    }

    pub(super) fn release_all(&mut self) {
        while !self.held.0.is_empty() {
            self.release(0);
        }
    }

    fn release(&mut self, at: usize) {
        let (button, pressed) = self.held.0.remove(at);
        // The content may have been reloaded since the press.
        let is_own = self.player.world().content().tags().contains(pressed);
        let tag = if is_own { Some(pressed) } else { self.tag(button) };
        self.inputs.extend(tag.map(Input::Release));
    }
}
