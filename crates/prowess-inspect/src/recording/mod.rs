//! Recording worlds tick by tick, within bounds on time, memory and work.

mod frame;
mod history;
mod labels;
mod notes;
mod sampler;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use frame::{Frame, Machine, Marked, Note, NoteKind, Version};
pub(crate) use history::{History, Recording, Serial};
use labels::Labels;
use notes::NoteWriter;
use prowess::replication::Status;
use prowess::{ActorId, Content, Event, EventKind, Events, World};
use prowess_net::{Client, ClientId, Corrections};
use sampler::Sampler;

use crate::InspectorOptions;

/// A machine has left once another has played for this many seconds without it being shown.
const GONE_AFTER: f64 = 2.0;

/// Bytes that may still go into the history. Each tick earns its share of the limit.
#[derive(Default)]
struct Credit(f64);

impl Credit {
    /// A quiet second pays for a burst.
    fn earn(&mut self, bytes_per_second: f64, seconds: f64) {
        self.0 = (self.0 + bytes_per_second * seconds).min(bytes_per_second);
    }

    fn is_left(&self) -> bool {
        self.0 > 0.0
    }

    /// What must be kept in any case may overdraw it, until the next tick's share or so.
    fn spend(&mut self, bytes: usize) {
        self.0 = self.0.max(-(bytes as f64)) - bytes as f64;
    }
}

/// What is known of one machine's world since its last frame.
#[derive(Default)]
struct Source {
    /// Its tick and content, and the page's actor.
    last: Option<(u64, Arc<Content>, Option<ActorId>)>,
    game: Option<Arc<()>>,
    /// The recorder's `clock` at that frame.
    clock: f64,
    /// It may have changed with no event and no tick.
    is_stale: bool,
    /// Events that were recorded in a pause, and that the game will show again.
    seen: Vec<Event>,
    sampler: Sampler,
    note_writer: NoteWriter,
    corrections: Option<Corrections>,
    notes: Vec<(ActorId, Note)>,
}

/// Turns worlds into [`Frame`]s, on the game's thread.
pub(crate) struct Recorder {
    options: InspectorOptions,
    labels: Labels,
    sources: BTreeMap<Machine, Source>,
    /// Those that the history has yet to take.
    frames: Vec<Frame>,
    /// The seconds that have been played, on whichever machine is ahead.
    clock: f64,
}

impl Recorder {
    pub(crate) fn new(options: InspectorOptions) -> Self {
        let labels = Labels::new(options.nouns);
        Self { options, labels, sources: BTreeMap::new(), frames: Vec::new(), clock: 0.0 }
    }

    pub(crate) fn name(&mut self, actor: ActorId, name: &str) {
        self.labels.give(actor, name);
        self.sources.values_mut().for_each(|source| source.is_stale = true);
    }

    pub(crate) fn label(&self, actor: ActorId) -> String {
        self.labels.text(actor)
    }

    pub(crate) fn take_frames(&mut self) -> impl Iterator<Item = Frame> {
        self.frames.drain(..)
    }

    pub(crate) fn note_command(&mut self, world: &World, actor: ActorId, done: &str) {
        let note = Note::new(NoteKind::Change, world.now(), format!("The inspector {done}"));
        self.sources.entry(Machine::Authority).or_default().notes.push((actor, note));
    }

    pub(crate) fn record(&mut self, world: &World, events: &Events, focus: Option<ActorId>) {
        let frame = self.frame(Frame::new(Machine::Authority, world, focus, None), world, events);
        self.frames.extend(frame);
    }

    /// With the events of the page's commands, which the game may not clear until it goes on.
    pub(crate) fn record_paused(&mut self, world: &World, focus: Option<ActorId>) {
        self.record(world, world.events(), focus);
        self.sources.entry(Machine::Authority).or_default().seen.extend(world.events());
    }

    pub(crate) fn record_client(&mut self, id: ClientId, client: &Client, focus: Option<ActorId>) {
        let (machine, world) = (Machine::Client(id), client.world());
        let (player, source) =
            (client.controlled().next(), self.sources.entry(machine).or_default());
        if let Some(player) = player {
            let is_first = source.corrections.is_none();
            let told = source.corrections.get_or_insert_default().watch(client, player);
            // The first look finds the corrections of a time before the inspector.
            if let Some(text) = told.filter(|_| !is_first) {
                source.notes.push((player, Note::correction(world.now(), &text)));
            }
        }
        // The server's state comes between ticks.
        source.is_stale = true;
        let mut frame = Frame::new(machine, world, focus, player);
        let cancelled = client.notifications().iter().filter(|it| it.status == Status::Cancelled);
        let marks =
            cancelled.filter_map(|it| Some((it.event.actor, Marked::new(it.event, world)?)));
        frame.marks.extend(marks.map(|(actor, marked)| (actor, marked.mispredicted())));
        let frame = self.frame(frame, world, client.events());
        self.frames.extend(frame);
    }

    /// Fills in `frame`, unless there is nothing new to say.
    fn frame(&mut self, mut frame: Frame, world: &World, events: &Events) -> Option<Frame> {
        self.sources.entry(frame.machine).or_default();
        let bytes_per_second = self.bytes_per_second(frame.machine);
        let source = self.sources.get_mut(&frame.machine)?;
        let last = source.last.replace((world.tick(), world.content().clone(), frame.focus));
        let (mut seconds, mut is_same) = (1.0, false);
        let game = source.game.replace(world.game_token().clone());
        if frame.machine == Machine::Authority
            && game.is_some_and(|game| !Arc::ptr_eq(&game, world.game_token()))
        {
            let title = "A save was loaded, or the world was replaced".into();
            source.notes.push((ActorId::WORLD, Note::new(NoteKind::Change, world.now(), title)));
            self.labels.keep(|id| world.actor(id).is_ok());
        }
        // A jump in one machine's time must not make the others seem to have left.
        let ticks = last.as_ref().map(|(tick, ..)| world.tick().saturating_sub(*tick));
        let played = ticks.map_or(0.0, |ticks| world.view().tick_rate().time_of(ticks).seconds());
        self.clock = self.clock.max(source.clock + played.min(GONE_AFTER / 4.0));
        source.clock = self.clock;
        if let Some((tick, content, focus)) = last {
            if !Arc::ptr_eq(&content, world.content()) {
                let note =
                    Note::new(NoteKind::Change, world.now(), "The content was reloaded".into());
                source.notes.push((ActorId::WORLD, note));
            }
            is_same = (tick, focus) == (world.tick(), frame.focus);
            match world.tick().checked_sub(tick) {
                Some(ticks) => seconds = world.view().tick_rate().time_of(ticks).seconds(),
                // The history forgets what came after, so every actor is recorded again.
                None => (source.sampler, source.note_writer) = Default::default(),
            }
        }
        let seen = source.seen.drain(..).zip(events).take_while(|(old, new)| old == new).count();
        let is_quiet =
            events.len() == seen && events.faults().is_empty() && source.notes.is_empty();
        if !std::mem::take(&mut source.is_stale) && is_same && is_quiet {
            return None;
        }
        // The rest is for what each tick takes in any case, and for the actors' oldest states.
        source.sampler.credit.earn(0.6 * bytes_per_second, seconds);
        source.note_writer.earn(0.1 * bytes_per_second, seconds);
        frame.notes.extend(source.notes.drain(..).map(|(actor, note)| (actor, Arc::new(note))));
        // The sampler may never see an actor that lived briefly, though the game named it.
        for event in events.iter().skip(seen).filter(|event| event.kind == EventKind::Despawned) {
            self.labels.depart(event.actor, |id| world.actor(id).is_ok());
        }
        source.sampler.sample(world, events, &mut self.labels, &mut frame);
        source.note_writer.write(world, (events, seen), &self.labels, &mut frame);
        let gone = self
            .sources
            .extract_if(.., |_, it| it.last.is_some() && it.clock + GONE_AFTER < self.clock);
        frame.gone.extend(gone.map(|(machine, _)| machine));
        (!(is_same && frame.is_empty())).then_some(frame)
    }

    /// The authority gets as much as all the clients together.
    fn bytes_per_second(&self, machine: Machine) -> f64 {
        let has_authority = self.sources.contains_key(&Machine::Authority);
        let clients = self.sources.len() - usize::from(has_authority);
        let sides = usize::from(has_authority) + usize::from(clients > 0);
        let shares = if machine == Machine::Authority { sides } else { sides * clients };
        self.options.max_bytes as f64 / self.options.history.seconds().max(1.0) / shares as f64
    }
}
