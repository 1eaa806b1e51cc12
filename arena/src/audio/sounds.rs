//! What each sound is made of.

use super::synth::{drone, mix, noise, tone};
use crate::art::guns::Gun;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    Shot(Gun),
    DryFire,
    Reload,
    Impact,
    Explosion,
    Whoosh,
    Thud,
    Step,
    Rustle,
    Hit,
    Critical,
    Kill,
    Hurt,
    Death,
    Pickup,
    Heal,
    Fanfare,
    Shield,
}

impl Sound {
    /// In seconds. Nine pellets that strike at once should not be nine times as loud.
    pub(super) fn least_gap(self) -> f32 {
        match self {
            Self::Shot(_) | Self::Explosion => 0.0,
            Self::DryFire => 0.25,
            _ => 0.04,
        }
    }

    pub(super) fn samples(self) -> Vec<f32> {
        let click = |hertz: f32| noise([hertz, hertz / 3.0], 0.05, 0.35);
        let bell = |hertz: f32| tone([hertz, hertz], 0.4, 0.22);
        match self {
            Self::Shot(Gun::Pistol) => {
                mix(&[noise([7e3, 500.0], 0.22, 0.6), tone([420.0, 70.0], 0.13, 0.7)])
            }
            Self::Shot(Gun::Rifle) => {
                mix(&[noise([5e3, 300.0], 0.17, 0.55), tone([260.0, 50.0], 0.12, 0.7)])
            }
            Self::Shot(Gun::Shotgun) => mix(&[
                noise([4e3, 120.0], 0.45, 0.9),
                tone([150.0, 35.0], 0.28, 1.0),
                click(2e3).after(0.28),
                click(3e3).after(0.38),
            ]),
            Self::DryFire => mix(&[click(6e3)]),
            Self::Reload => mix(&[
                click(4e3),
                noise([900.0, 2e3], 0.2, 0.12).after(0.08),
                click(2e3).after(0.3),
            ]),
            Self::Impact => mix(&[noise([3e3, 600.0], 0.07, 0.22)]),
            Self::Explosion => {
                mix(&[noise([2500.0, 40.0], 1.4, 1.4), tone([110.0, 24.0], 0.8, 1.3)])
            }
            Self::Whoosh => mix(&[noise([300.0, 4e3], 0.32, 0.35)]),
            Self::Thud => mix(&[tone([170.0, 45.0], 0.16, 0.9), noise([1500.0, 200.0], 0.1, 0.5)]),
            Self::Step => mix(&[noise([700.0, 150.0], 0.08, 0.1), tone([110.0, 60.0], 0.06, 0.08)]),
            Self::Rustle => mix(&[noise([800.0, 2500.0], 0.12, 0.1)]),
            Self::Hit => mix(&[tone([1300.0, 1100.0], 0.07, 0.35)]),
            Self::Critical => mix(&[bell(2093.0), bell(3136.0)]),
            Self::Kill => mix(&[bell(784.0), bell(1175.0).after(0.07), bell(1568.0).after(0.14)]),
            Self::Hurt => mix(&[tone([150.0, 70.0], 0.2, 0.6), noise([600.0, 150.0], 0.14, 0.3)]),
            Self::Death => mix(&[tone([520.0, 45.0], 0.8, 0.4), noise([3e3, 200.0], 0.35, 0.25)]),
            Self::Pickup => mix(&[click(3e3), bell(660.0).after(0.04), bell(880.0).after(0.11)]),
            Self::Heal => mix(&[tone([440.0, 880.0], 0.5, 0.25), tone([660.0, 1320.0], 0.5, 0.15)]),
            Self::Fanfare => mix(&[bell(392.0), bell(523.0).after(0.14), bell(784.0).after(0.28)]),
            Self::Shield => drone(&[196, 198, 294], 0.06),
        }
    }
}
