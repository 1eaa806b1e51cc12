//! A headless app on a clock that the test turns.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::ecs::system::SystemState;
use bevy::input::InputPlugin;
use bevy::log::tracing_subscriber::{self, fmt::MakeWriter};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::prelude::*;
use prowess::Content;

/// Bevy's default step.
pub const TICK: Duration = Duration::from_micros(15_625);

pub fn content() -> Arc<Content> {
    Content::from_toml(include_str!("content.toml")).unwrap()
}

/// A world whose ticks are as long as [`TICK`].
pub fn world() -> prowess::World {
    let rate = prowess::TickRate::new(64).unwrap();
    prowess::World::with_options(content(), prowess::WorldOptions::new().with_tick_rate(rate))
}

pub fn hero() -> Actor {
    Actor::new().with_set("Hero")
}

pub fn app_with(plugin: ProwessPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        InputPlugin,
        plugin,
        ServerPlugin::new(),
        ClientPlugin::new(),
    ));
    app
}

pub fn app() -> App {
    app_with(ProwessPlugin::new().with_content(content()))
}

pub trait Rig {
    /// Runs one frame that is as long as `ticks` ticks.
    fn frame(&mut self, ticks: u32);
    /// Runs frames of one tick.
    fn run_ticks(&mut self, ticks: u32);
    fn add(&mut self, bundle: impl Bundle) -> Entity;
    fn act<T>(&mut self, work: impl FnOnce(&mut Actors) -> T) -> T;
    fn simulation(&self) -> &Simulation;
    /// From the mirror.
    fn value(&self, entity: Entity, attribute: &str) -> Option<f64>;
    /// From the mirror.
    fn has_tag(&self, entity: Entity, tag: &str) -> bool;
    fn all<C: Component>(&mut self) -> Vec<Entity>;
    fn hear<E: Event, T: Send + 'static>(&mut self, note: fn(&E) -> T) -> Log<T>;
}

impl Rig for App {
    fn frame(&mut self, ticks: u32) {
        // The first frame only starts the clock.
        if self.world().resource::<Time<Real>>().first_update().is_none() {
            self.update();
        }
        self.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * ticks)).update();
    }

    fn run_ticks(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.frame(1));
    }

    fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    fn act<T>(&mut self, work: impl FnOnce(&mut Actors) -> T) -> T {
        let mut state = SystemState::<Actors>::new(self.world_mut());
        work(&mut state.get_mut(self.world_mut()).unwrap())
    }

    fn simulation(&self) -> &Simulation {
        self.world().resource()
    }

    fn value(&self, entity: Entity, attribute: &str) -> Option<f64> {
        self.world().get::<Attributes>(entity)?.get(attribute)
    }

    fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        self.world().get::<Tags>(entity).unwrap().has(tag)
    }

    fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    fn hear<E: Event, T: Send + 'static>(&mut self, note: fn(&E) -> T) -> Log<T> {
        let log = Log::new();
        let writer = log.clone();
        self.add_observer(move |event: On<E>| writer.push(note(event.event())));
        log
    }
}

pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Gives all that any test has logged since the first call, since systems log from other threads.
pub fn capture_log() -> impl Fn() -> String {
    static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    let _may_be_set = tracing_subscriber::fmt().with_writer(|| TEXT.make_writer()).try_init();
    || String::from_utf8_lossy(&TEXT.lock().unwrap()).into_owned()
}

/// What [`add_glow`] spawns.
#[derive(Component)]
pub struct Glow;

pub fn add_glow(app: &mut App) {
    app.add_cue_loop("Cue.Glow", |_: CueCall, mut commands: Commands| commands.spawn(Glow).id());
}

/// Runs frames until background tasks have brought about `is_done`.
#[track_caller]
pub fn wait_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    for _ in 0..20_000 {
        app.frame(1);
        if is_done(app) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never happened");
}
