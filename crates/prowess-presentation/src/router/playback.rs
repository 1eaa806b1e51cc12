//! The handlers that play bursts and loops.

use std::sync::Arc;

use super::{Burst, Call, Handler, Hooks, Loop, Medium, Placement};
use prowess_core::{ActorId, CueKind, Time, Vec3};

const PREALLOCATED: usize = 3;
const SHORTEST_LATENT_LIFE: Time = Time::from_units(5 * Time::UNITS_PER_SECOND);

/// How a game plays the items of bursts and loops.
#[expect(unused_variables, reason = "the names document the defaults' arguments")]
pub trait Stage<H: ?Sized>: Send + Sync + 'static {
    /// Stands for something that is playing, such as an entity.
    type Output: Send + Sync + 'static;

    /// Plays one item, unless it cannot.
    fn play(&self, host: &mut H, play: &Play<'_>) -> Option<Self::Output>;

    /// Stops one of the lasting items of a [`Loop`].
    fn stop(&self, host: &mut H, output: Self::Output);

    /// Runs after each burst whose condition passed, with a result for every item, in the order in
    /// which the items were given.
    fn played(&self, host: &mut H, call: Call<'_>, results: &[Played<Self::Output>]) {}

    /// The instance of a latent burst has lived its time. These are all the things that it played.
    fn expired(&self, host: &mut H, outputs: &[Self::Output]) {}

    /// Whether a player on this machine controls `actor`.
    fn is_local(&self, host: &H, actor: ActorId) -> bool;

    /// How many players share this machine.
    fn local_players(&self, host: &H) -> usize {
        1
    }
}

/// One item for a [`Stage`] to play.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Play<'a> {
    /// The cue.
    pub call: Call<'a>,
    /// The kind of item.
    pub medium: Medium,
    /// The item's name.
    pub name: &'a str,
    /// The place in the world, if the cue has one.
    pub location: Option<Vec3>,
    /// Where it goes on the avatar otherwise.
    pub placement: &'a Placement,
    /// Whether anyone nearby may feel it, and not only the avatar's player.
    pub is_in_world: bool,
    /// The local player that it is for, from 0, if it plays once for each.
    pub player: Option<usize>,
    /// Whether it should go on until [`Stage::stop`].
    pub is_looping: bool,
}

/// The result of one item of a burst.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played<T> {
    /// The item's position among those given to the burst.
    pub item: usize,
    /// See [`Play::player`].
    pub player: Option<usize>,
    /// It is `None` if the item's condition failed, or the stage could not play it.
    pub output: Option<T>,
}

impl Burst {
    /// Plays the burst from a handler of the game's own. It gives `None` if its condition fails.
    pub fn play<H: ?Sized, S: Stage<H>>(
        &self,
        stage: &S,
        host: &mut H,
        call: Call<'_>,
    ) -> Option<Vec<Played<S::Output>>> {
        self.start(stage, host, call, false)
    }

    fn start<H: ?Sized, S: Stage<H>>(
        &self,
        stage: &S,
        host: &mut H,
        call: Call<'_>,
        is_looping: bool,
    ) -> Option<Vec<Played<S::Output>>> {
        if !self.condition.passes(call, |actor| stage.is_local(host, actor)) {
            return None;
        }
        let params = call.params();
        let mut results = Vec::with_capacity(self.items.len());
        for (position, item) in &self.items {
            let play = Play {
                call,
                medium: item.medium,
                name: &item.name,
                location: params.location.or(params.context.hit.map(|hit| hit.point)),
                placement: item.placement.as_ref().unwrap_or(&self.placement),
                is_in_world: item.is_in_world,
                player: None,
                is_looping,
            };
            let times = if item.is_per_player() { stage.local_players(host) } else { 1 };
            if times == 0 || !item.condition.passes(call, |actor| stage.is_local(host, actor)) {
                results.push(Played { item: *position, player: None, output: None });
                continue;
            }
            for player in (0..times).map(|player| item.is_per_player().then_some(player)) {
                let output = stage.play(host, &Play { player, ..play });
                results.push(Played { item: *position, player, output });
            }
        }
        results.sort_by_key(|played| played.item);
        stage.played(host, call, &results);
        Some(results)
    }
}

fn outputs<T>(results: Option<Vec<Played<T>>>) -> impl Iterator<Item = T> {
    results.into_iter().flatten().filter_map(|played| played.output)
}

/// # Bursts and loops
impl<H: ?Sized + 'static> Handler<H> {
    /// A static handler that plays `burst` on `Executed`.
    pub fn burst(burst: Burst, stage: impl Stage<H>) -> Self {
        Self::from_fn(move |host, call| drop(burst.play(&stage, host, call)))
            .only([CueKind::Executed])
    }

    /// Like [`burst`](Self::burst), with an instance that stays on the target for five seconds
    /// after its latest cue, or for a longer [`recycle_after`](Self::recycle_after).
    pub fn latent_burst(burst: Burst, stage: impl Stage<H>) -> Self {
        let shared = Arc::new((burst, stage));
        let spawn = move |_: &mut H| Latent { shared: Arc::clone(&shared), played: Vec::new() };
        let mut handler = Self::instanced(spawn).only([CueKind::Executed]);
        handler.options.shortest_delay = SHORTEST_LATENT_LIFE;
        handler.preallocate(PREALLOCATED)
    }

    /// An instanced handler that plays `looping` for as long as its cue lasts.
    pub fn looping(looping: Loop, stage: impl Stage<H>) -> Self {
        let shared = Arc::new((looping, stage));
        Self::instanced(move |_| Looping { shared: Arc::clone(&shared), playing: None })
            .preallocate(PREALLOCATED)
    }
}

struct Latent<S, T> {
    shared: Arc<(Burst, S)>,
    played: Vec<T>,
}

impl<H: ?Sized, S: Stage<H>> Hooks<H> for Latent<S, S::Output> {
    fn executed(&mut self, host: &mut H, call: Call<'_>) {
        let (burst, stage) = &*self.shared;
        self.played.extend(outputs(burst.play(stage, host, call)));
    }

    fn recycled(&mut self, host: &mut H) {
        self.shared.1.expired(host, &self.played);
        self.played.clear();
    }
}

struct Looping<S, T> {
    shared: Arc<(Loop, S)>,
    /// It is `None` until the loop starts.
    playing: Option<Vec<T>>,
}

impl<H: ?Sized, S: Stage<H>> Hooks<H> for Looping<S, S::Output> {
    fn any(&mut self, host: &mut H, call: Call<'_>) {
        let (looping, stage) = &*self.shared;
        let burst = match call.kind {
            CueKind::Added => &looping.added,
            CueKind::Executed => &looping.executed,
            CueKind::Present => {
                let started = outputs(looping.lasting.start(stage, host, call, true));
                return self.playing.get_or_insert_default().extend(started);
            }
            CueKind::Removed => {
                let Some(playing) = self.playing.take() else { return };
                playing.into_iter().for_each(|output| stage.stop(host, output));
                &looping.removed
            }
            _ => return,
        };
        if let Some(burst) = burst {
            burst.play(stage, host, call);
        }
    }

    fn recycled(&mut self, host: &mut H) {
        for output in self.playing.take().into_iter().flatten() {
            self.shared.1.stop(host, output);
        }
    }
}
