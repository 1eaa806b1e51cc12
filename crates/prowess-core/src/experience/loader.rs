use super::{Action, Experience};
use crate::{Content, Def, Error};

/// When a listener hears that an experience has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// First, as for making teams.
    High,
    /// Next, as for giving players their pawns.
    Normal,
    /// Last, as for adding bots.
    Low,
}

/// Something that the host must do for an experience to load. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadStep<'a> {
    /// Load the engine's assets for it.
    Assets(&'a Experience),
    /// Switch on one feature.
    Feature(&'a str),
    /// Carry out one action.
    Action(&'a Action),
}

type Listener<H> = Box<dyn FnOnce(&mut H, Def<Experience>) + Send + Sync>;

/// Takes a host through loading an experience, and then tells those who wait for it.
#[derive(educe::Educe)]
#[educe(Default(bound(false)))]
pub struct Loader<H> {
    loaded: Option<Def<Experience>>,
    listeners: Vec<(Priority, Listener<H>)>,
}
brief_debug!(Loader<H> where [H], |it| loaded: it.loaded);

impl<H> Loader<H> {
    /// With nothing loaded.
    pub fn new() -> Self {
        Self::default()
    }

    /// The experience, once it has loaded.
    pub fn loaded(&self) -> Option<Def<Experience>> {
        self.loaded
    }

    /// Calls `listener` once the experience has loaded, or now if it has.
    pub fn when_loaded(
        &mut self,
        host: &mut H,
        priority: Priority,
        listener: impl FnOnce(&mut H, Def<Experience>) + Send + Sync + 'static,
    ) {
        match self.loaded {
            Some(experience) => listener(host, experience),
            None => self.listeners.push((priority, Box::new(listener))),
        }
    }

    /// Has the host `perform` each step, and then calls the listeners by priority, oldest first.
    pub fn load(
        &mut self,
        host: &mut H,
        content: &Content,
        experience: Def<Experience>,
        mut perform: impl FnMut(&mut H, LoadStep<'_>),
    ) -> Result<(), Error> {
        let def = content.get(experience)?;
        perform(host, LoadStep::Assets(def));
        def.features(content).into_iter().for_each(|name| perform(host, LoadStep::Feature(name)));
        def.actions(content).for_each(|action| perform(host, LoadStep::Action(action)));
        self.loaded = Some(experience);
        self.listeners.sort_by_key(|(priority, _)| *priority);
        self.listeners.drain(..).for_each(|(_, listener)| listener(host, experience));
        Ok(())
    }
}
