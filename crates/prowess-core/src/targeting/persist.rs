//! Target data in a save.

use super::{Hit, Target};
use crate::save::{Loader, Saver, format};

impl Hit {
    pub(crate) fn save(self, saver: &Saver<'_>) -> format::Hit {
        let Self { actor, point, normal, surface } = self;
        format::Hit {
            actor: actor.map(Into::into),
            point: point.into(),
            normal: normal.into(),
            surface: surface.map(|tag| saver.name(tag)),
        }
    }

    pub(crate) fn load(saved: &format::Hit, loader: &mut Loader<'_>) -> Self {
        let &format::Hit { actor, point, normal, ref surface } = saved;
        let (actor, surface) = (loader.any_actor(actor), loader.find_any(surface));
        Self { actor, point: point.into(), normal: normal.into(), surface }
    }
}

impl Target {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Target {
        match *self {
            Self::Actor(actor) => format::Target::Actor(actor.into()),
            Self::Point(point) => format::Target::Point(point.into()),
            Self::Direction(direction) => format::Target::Direction(direction.into()),
            Self::Hit(hit) => format::Target::Hit(hit.save(saver)),
            Self::Game(ref blob) => format::Target::Game(saver.blob(blob)),
        }
    }

    pub(crate) fn load(saved: &format::Target, loader: &mut Loader<'_>) -> Option<Self> {
        Some(match *saved {
            format::Target::Actor(actor) => Self::Actor(loader.actor(actor)),
            format::Target::Point(point) => Self::Point(point.into()),
            format::Target::Direction(direction) => Self::Direction(direction.into()),
            format::Target::Hit(ref hit) => Self::Hit(Hit::load(hit, loader)),
            format::Target::Game(ref blob) => Self::Game(loader.blob(blob)?),
        })
    }

    pub(crate) fn save_all(targets: &[Self], saver: &Saver<'_>) -> Vec<format::Target> {
        targets.iter().map(|target| target.save(saver)).collect()
    }

    pub(crate) fn load_all(saved: &[format::Target], loader: &mut Loader<'_>) -> Vec<Self> {
        saved.iter().filter_map(|target| Self::load(target, loader)).collect()
    }
}
