//! Bots that navigate, pick up weapons and fight.
//!
//! A bot sits outside the simulation and plays through the same [`Input`]s as a person. It reads
//! only its own player and what everyone is sent, so it plays the same way offline, on a server and
//! on a predicting client. The same seed in the same world gives the same inputs on every machine.
//!
//! Buttons are looked up in the pawn data's `inputs`, as `fire`, `reload`, `aim`, `jump`, `dash`,
//! `melee`, `grenade` and `slot_1` to `slot_3`. A bot does without any that is missing.
//!
//! ```
//! use prowess::World;
//! use prowess_shooter::bot::{Bot, Navigation};
//! use prowess_shooter::{Shooter, game, pawns::Controller};
//!
//! let content = Shooter::new().stock_content()?;
//! let mode = content.find("TeamDeathmatch")?;
//! let navigation = Navigation::new(&content, mode)?;
//! let mut world = World::new(content);
//! game::start(&mut world.sim(), mode, game::MatchOptions::new())?;
//! let player = game::join(&mut world.sim(), Controller::Bot)?;
//!
//! let (mut bot, mut inputs) = (Bot::new(7), Vec::new());
//! for _ in 0..60 {
//!     bot.think(world.actor(player)?, &navigation, &mut inputs);
//!     for input in inputs.drain(..) {
//!         world.actor_mut(player)?.submit(input)?;
//!     }
//!     world.step();
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aiming;
mod buttons;
mod combat;
mod goals;
mod navigation;
mod pathfinding;
mod perception;
mod rng;
mod steering;

use aiming::Aiming;
use buttons::{Buttons, HeldButtons};
use combat::Combat;
pub use navigation::Navigation;
use perception::Perception;
use prowess::{ActorId, ActorRef, Input};
use rng::Rng;
use steering::Steering;

use crate::movement::Controls;

/// An AI controller for one player.
#[derive(Clone, Debug)]
pub struct Bot {
    rng: Rng,
    held: HeldButtons,
    state: Option<BotState>,
}

/// A bot's state for one life. It is reset when the pawn dies.
#[derive(Clone, Debug)]
struct BotState {
    pawn: ActorId,
    aiming: Aiming,
    combat: Combat,
    steering: Steering,
}

impl Bot {
    /// A bot whose random choices all follow from `seed`. Give each bot in a match its own.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), held: HeldButtons::default(), state: None }
    }

    /// Adds to `inputs` what the bot does on the coming tick.
    ///
    /// Call it once before each tick, and submit the inputs for `player` in order.
    pub fn think(
        &mut self,
        player: ActorRef<'_>,
        navigation: &Navigation,
        inputs: &mut Vec<Input>,
    ) {
        let current = Controls::of(player).unwrap_or_default();
        let mut buttons = Buttons::new(player, &mut self.held, inputs);
        let controls = match Perception::of(player, navigation) {
            Some(perception) => {
                if self.state.take_if(|state| state.pawn != perception.pawn.id()).is_some() {
                    buttons.release_all();
                }
                let rng = &mut self.rng;
                self.state.get_or_insert_with(|| BotState::new(&perception, rng)).act(
                    &perception,
                    rng,
                    &mut buttons,
                )
            }
            None => {
                self.state = None;
                buttons.release_all();
                current.with_stick(0.0, 0.0)
            }
        };
        if controls != current {
            inputs.extend(Input::typed(player.world().content(), &controls));
        }
    }
}

impl BotState {
    fn new(perception: &Perception<'_>, rng: &mut Rng) -> Self {
        Self {
            pawn: perception.pawn.id(),
            aiming: Aiming::new(perception, rng),
            combat: Combat::default(),
            steering: Steering::default(),
        }
    }

    fn act(
        &mut self,
        perception: &Perception<'_>,
        rng: &mut Rng,
        buttons: &mut Buttons<'_>,
    ) -> Controls {
        let enemy = self.aiming.acquire_target(perception, rng);
        let wish = self.steering.walk(perception, enemy, rng, buttons);
        let controls = self.aiming.turn(perception, enemy, wish, rng);
        self.combat.update(perception, enemy, controls.aim(), rng, buttons);
        controls.moving(wish)
    }
}
