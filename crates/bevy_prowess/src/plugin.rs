use std::sync::Arc;

use bevy::asset::AssetPath;
use bevy::asset::uuid::Uuid;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use prowess::{Content, ContentBuilder, Registry, TickRate, WorldOptions};

use crate::content::{self, BuilderHooks, Start};
use crate::lifecycle::{self, Lifecycle};
use crate::sets::TickSchedule;
use crate::{
    Actor, Attributes, CueRouter, FrameSystems, LoadedContent, ProwessSystems, Simulation, Tags,
    actors, cues, hud, input, tick, writeback,
};

/// Runs a [`Simulation`], and keeps entities in step with its actors.
///
/// Given [an asset](Self::with_asset) or [compiled content](Self::with_content), it starts the
/// simulation itself. Otherwise the game inserts that resource when it is ready.
#[must_use]
pub struct ProwessPlugin {
    schedule: InternedScheduleLabel,
    source: Option<Source>,
    builder_hooks: BuilderHooks,
    start: Option<Start>,
    has_mirrors: bool,
}

enum Source {
    Asset(AssetPath<'static>),
    Compiled(Arc<Content>),
}

impl Default for ProwessPlugin {
    fn default() -> Self {
        let (schedule, builder_hooks) = (FixedUpdate.intern(), BuilderHooks::default());
        Self { schedule, source: None, builder_hooks, start: None, has_mirrors: true }
    }
}

impl ProwessPlugin {
    /// Steps in `FixedUpdate`, with mirrors and no content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs one tick each time `schedule` runs.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Loads this file with all that it includes, and follows edits if the asset server watches
    /// for them. Add the plugin after Bevy's `AssetPlugin`.
    pub fn with_asset(self, path: impl Into<AssetPath<'static>>) -> Self {
        Self { source: Some(Source::Asset(path.into())), ..self }
    }

    /// Uses content that is compiled already, so the simulation exists before `Startup`.
    pub fn with_content(self, content: Arc<Content>) -> Self {
        Self { source: Some(Source::Compiled(content)), ..self }
    }

    /// Lets content assets use a game's own rules.
    pub fn with_registry(self, registry: Registry) -> Self {
        self.with_builder(move |builder| _ = builder.register(&registry))
    }

    /// Adds to a content asset each time it is compiled, say definitions written in Rust.
    pub fn with_builder(
        mut self,
        add: impl Fn(&mut ContentBuilder) + Send + Sync + 'static,
    ) -> Self {
        self.builder_hooks.push(Arc::new(add));
        self
    }

    /// Makes the simulation from the first content, as a server or with a seed. With `None`, the
    /// game makes one later from [`LoadedContent`].
    ///
    /// By default it is offline, with a random seed, at the rate of `Time<Fixed>` if the schedule
    /// is a fixed one.
    pub fn with_start<S: Into<Option<Simulation>>>(
        self,
        start: impl Fn(Arc<Content>) -> S + Send + Sync + 'static,
    ) -> Self {
        Self { start: Some(Arc::new(move |_, content| start(content).into())), ..self }
    }

    /// Whether every actor gets [`Attributes`] and [`Tags`], as it does by default. Without them, a
    /// game inserts those on the entities that need them.
    pub fn with_mirrors(self, has_mirrors: bool) -> Self {
        Self { has_mirrors, ..self }
    }
}

impl Plugin for ProwessPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(TickSchedule(self.schedule))
            .init_resource::<Lifecycle>()
            .init_resource::<actors::Waiting>()
            .init_resource::<actors::Bindings>()
            .init_resource::<crate::simulation::Changed>()
            .init_resource::<CueRouter>()
            .register_type::<Attributes>()
            .register_type::<Tags>();
        if self.has_mirrors {
            app.register_required_components::<Actor, Attributes>()
                .register_required_components::<Actor, Tags>();
        }
        tick::set_up(app);
        actors::declare_binding(app);
        add_tick(app, self.schedule);
        add_frame(app);

        let start = self.start.clone().unwrap_or_else(|| Arc::new(start_offline));
        content::set_up(app, self.builder_hooks.clone(), self.source.is_some().then_some(start));
        match &self.source {
            Some(Source::Asset(path)) => content::follow_asset(app, path.clone()),
            Some(Source::Compiled(content)) => {
                app.insert_resource(LoadedContent::new(content.clone()));
                content::start_first(app.world_mut());
            }
            None => {}
        }
    }
}

fn add_tick(app: &mut App, schedule: InternedScheduleLabel) {
    use ProwessSystems::*;
    if TickSchedule(schedule).is_fixed() {
        app.add_systems(FixedFirst, tick::begin_fixed_tick.before(First));
    }
    app.configure_sets(schedule, (First, Prepare, Step, Writeback, Last).chain()).add_systems(
        schedule,
        (tick::step.in_set(Step), writeback::after_tick.in_set(Writeback))
            .run_if(lifecycle::is_running),
    );
}

fn add_frame(app: &mut App) {
    use FrameSystems::*;
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};
    input::set_up(app);
    let reload = crate::reload::reload.run_if(resource_exists_and_changed::<LoadedContent>);
    app.configure_sets(PreUpdate, (Load, Receive).chain())
        .configure_sets(RunFixedMainLoop, Input.in_set(BeforeFixedMainLoop))
        .configure_sets(RunFixedMainLoop, (Predict, Writeback).chain().in_set(AfterFixedMainLoop))
        .add_systems(PreStartup, lifecycle::follow)
        .add_systems(
            PreUpdate,
            (content::start_first, lifecycle::follow, reload).chain().in_set(Load),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                // A change of state, which comes after `PreUpdate`, may have brought a simulation.
                (lifecycle::follow, tick::begin_frame)
                    .chain()
                    .in_set(BeforeFixedMainLoop)
                    .before(Input),
                // A press acts on the aim that came before it, which should be this frame's.
                input::submit_buttons.in_set(BeforeFixedMainLoop).after(Input),
                (writeback::write_back, tick::draw, hud::refresh, cues::advance)
                    .chain()
                    .in_set(Writeback),
            ),
        );
}

fn start_offline(ecs: &World, content: Arc<Content>) -> Option<Simulation> {
    let is_fixed = ecs.resource::<TickSchedule>().is_fixed();
    let fixed = ecs.get_resource::<Time<Fixed>>().filter(|_| is_fixed);
    let per_second = fixed.map(|time| time.timestep().as_secs_f64().recip().round() as u32);
    let rate = per_second.and_then(|rate| TickRate::new(rate).ok()).unwrap_or_default();
    // Bevy has a source of randomness on every platform, the web included.
    let (high, low) = Uuid::new_v4().as_u64_pair();
    let options = WorldOptions::new().with_tick_rate(rate).with_seed(high ^ low);
    Some(Simulation::offline(prowess::World::with_options(content, options)))
}

impl std::fmt::Debug for ProwessPlugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ProwessPlugin")
            .field("schedule", &self.schedule)
            .field("has_mirrors", &self.has_mirrors)
            .finish_non_exhaustive()
    }
}
