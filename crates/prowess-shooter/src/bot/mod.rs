//! Bots that find their way, pick up weapons and fight.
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

mod buttons;
mod errands;
mod eyes;
mod hands;
mod legs;
mod navigation;
mod search;
mod situation;
mod whim;

use buttons::{Buttons, Held};
use eyes::Eyes;
use hands::Hands;
use legs::Legs;
pub use navigation::Navigation;
use prowess::{ActorId, ActorRef, Input};
use situation::Situation;
use whim::Dice;

use crate::movement::Controls;

/// The mind of one player.
#[derive(Clone, Debug)]
pub struct Bot {
    dice: Dice,
    held: Held,
    mind: Option<Mind>,
}

/// What a bot forgets when it dies.
#[derive(Clone, Debug)]
struct Mind {
    pawn: ActorId,
    eyes: Eyes,
    hands: Hands,
    legs: Legs,
}

impl Bot {
    /// A bot whose every whim follows from `seed`. Give each bot in a match its own.
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), held: Held::default(), mind: None }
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
        let controls = match Situation::of(player, navigation) {
            Some(now) => {
                if self.mind.take_if(|mind| mind.pawn != now.pawn.id()).is_some() {
                    buttons.release_all();
                }
                let dice = &mut self.dice;
                self.mind.get_or_insert_with(|| Mind::new(&now, dice)).act(&now, dice, &mut buttons)
            }
            None => {
                self.mind = None;
                buttons.release_all();
                current.with_stick(0.0, 0.0)
            }
        };
        if controls != current {
            inputs.extend(Input::typed(player.world().content(), &controls));
        }
    }
}

impl Mind {
    fn new(now: &Situation<'_>, dice: &mut Dice) -> Self {
        Self {
            pawn: now.pawn.id(),
            eyes: Eyes::new(now, dice),
            hands: Hands::default(),
            legs: Legs::default(),
        }
    }

    fn act(&mut self, now: &Situation<'_>, dice: &mut Dice, buttons: &mut Buttons<'_>) -> Controls {
        let foe = self.eyes.watch(now, dice);
        let wish = self.legs.walk(now, foe, dice, buttons);
        let controls = self.eyes.turn(now, foe, wish, dice);
        self.hands.work(now, foe, controls.aim(), dice, buttons);
        controls.moving(wish)
    }
}
