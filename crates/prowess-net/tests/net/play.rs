//! Seeded random input.

use prowess::{ActorId, Content, Input, Vec3};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::rig::Stick;

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// The abilities whose every consequence for their owner can be predicted.
pub const PREDICTED: &[&str] =
    &["Count", "Kindle", "Ignite", "Cleanse", "Gamble", "Combo", "Swing", "Throw", "Wave"];

pub fn random_input(
    dice: &mut Dice,
    content: &Content,
    abilities: &[&str],
    targets: &[ActorId],
) -> Input {
    let button = content.tag(dice.pick(&["Input.Fire", "Input.Draw"])).unwrap();
    let ability = content.find(dice.pick(abilities)).unwrap();
    let target = dice.pick(targets).into();
    match dice.below(12) {
        0 | 1 => Input::Press(button),
        2 | 3 => Input::Release(button),
        4 => Input::typed(content, &Stick(dice.pick(&[-1, 0, 2]))).unwrap(),
        5 => Input::Choose(Some(target)),
        6 => Input::Aim(Vec3::new(dice.below(9) as f32, 1.0, 0.0)),
        7 => Input::CancelAbility(ability),
        _ => Input::Activate(ability, Some(target)),
    }
}

/// Lets go of everything.
pub fn hands_off(content: &Content) -> [Input; 3] {
    let release = |button| Input::Release(content.tag(button).unwrap());
    [release("Input.Fire"), release("Input.Draw"), Input::typed(content, &Stick(0)).unwrap()]
}

/// `PROWESS_SEEDS` sets how many seeds a test runs, and `PROWESS_FIRST_SEED` the first.
pub fn seeds(by_default: u64) -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("PROWESS_FIRST_SEED", 0);
    first..first + setting("PROWESS_SEEDS", by_default)
}
