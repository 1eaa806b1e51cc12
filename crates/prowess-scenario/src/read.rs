//! Reading a `[scenario]` table.

use prowess_base::limits;
use prowess_base::source::{self, Node, Problem, SourceFiles, Span, Spanned, Value, nearest};
use prowess_base::survey::{Note, words};
use prowess_core::internal::{self, Keyword, Reader, ResultType, ScenarioFormula};
use prowess_core::{
    AttributeId, Content, Grant, Keeper, Keys, Location, ObjectId, Spec, Team, TickRate, Time, Vec3,
};

use crate::action::{Action, Kind};
use crate::expect::Expectation;
use crate::fight::Fight;
use crate::formula::Formula;
use crate::priorities::Priority;
use crate::repeat::Repeats;
use crate::script::*;
use crate::summons::SummonName;

/// The most turns in one entry, so that a slip is an error instead of a hang.
const MOST_TURNS: f64 = 10_000.0;

macro_rules! actions {
    ($($variant:ident = $word:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Do { $($variant,)* }

        impl Keyword for Do {
            const ALL: &'static [(&'static str, Self)] = &[$(($word, Self::$variant),)*];
        }
    };
}

actions! {
    Apply = "apply",
    Remove = "remove",
    AddTag = "add_tag",
    RemoveTag = "remove_tag",
    Activate = "activate",
    Cancel = "cancel",
    Press = "press",
    Release = "release",
    Confirm = "confirm",
    CancelInput = "cancel_input",
    SendEvent = "send_event",
    Despawn = "despawn",
    Grant = "grant",
    Revoke = "revoke",
    ChangeCooldown = "change_cooldown",
    ChangeDuration = "change_duration",
    AdvanceClock = "advance_clock",
    SetTimeScale = "set_time_scale",
    Move = "move",
    Aim = "aim",
    SetTeam = "set_team",
    Expect = "expect",
}

pub(crate) struct Context<'a> {
    content: &'a Content,
    /// As written, so that a mistake in one actor does not make its name unknown.
    actors: &'a [source::Entry],
    summons: &'a [source::Entry],
    files: Option<&'a SourceFiles>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        node: &'a Node,
        content: &'a Content,
        files: Option<&'a SourceFiles>,
    ) -> Self {
        let actors = node.get("actors").and_then(Node::table).unwrap_or_default();
        let summons = node.get("summons").and_then(Node::table).unwrap_or_default();
        Self { content, actors, summons, files }
    }

    pub(crate) fn script(&self, keys: &mut Keys<'_, '_>) -> Script {
        let tick_rate = keys.optional("tick_rate").and_then(|rate| {
            TickRate::new(rate).map_err(|error| keys.reject("tick_rate", error.to_string())).ok()
        });
        let (tick_rate, seed) = (tick_rate.unwrap_or_default(), keys.or_default("seed"));
        let actors = keys.with("actors", |node, reader| {
            reader.note(node, || Note::Map { dotted: false });
            let actors = node.table().or_else(|| reader.mismatch(node, "a table of actors"))?;
            let read = |actor: &source::Entry| {
                reader.under(&actor.key, |reader| {
                    reader.table(&actor.node, |keys| Some(self.actor(&actor.key, keys)))
                })
            };
            Some(actors.iter().filter_map(read).collect())
        });
        let summons = keys.with("summons", |node, reader| self.summons(node, reader));
        let mut health = self.content.find("Health").ok();
        let fight = keys.with("fight", |node, reader| {
            reader.table(node, |keys| Fight::read(keys, self, tick_rate, &mut health))
        });
        let duration = fight.as_ref().map(|fight| fight.duration);
        // A fight that could not be read still ends its repeats, so that one mistake is one error.
        let end = keys.has("fight").then(|| duration.unwrap_or(Time::ZERO));
        let mut repeats = Repeats::new(tick_rate, end);
        let mut read = |keys: &mut Keys<'_, '_>| {
            let entry = self.entry(keys, tick_rate);
            if entry.as_ref().zip(duration).is_some_and(|(entry, end)| entry.at > end) {
                keys.reject("at", "this is after the fight's `duration`");
            }
            repeats.read(keys, entry, self)
        };
        let entries = keys.with("timeline", |node, reader| {
            reader.list(node, |node, reader| reader.table(node, &mut read))
        });
        let mut entries = Vec::from_iter(entries.into_iter().flatten().flatten());
        entries.sort_by_key(|entry| entry.at);
        let (actors, summons): (Vec<ActorSetup>, _) =
            (actors.unwrap_or_default(), summons.unwrap_or_default());
        let has_length = keys.has("fight") || keys.has("timeline");
        if !has_length && actors.iter().any(|actor| !actor.priorities.is_empty()) {
            keys.reject("actors", "`priorities` need time to act: add `fight.duration`");
        }
        Script { tick_rate, seed, actors, summons, entries, fight, health }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.actors.iter().chain(self.summons).map(|actor| actor.key.as_str())
    }

    pub(crate) fn locate(&self, node: &Node) -> Option<Location> {
        self.files?.locate(node.span)
    }

    pub(crate) fn read_formula(
        &self,
        node: &Node,
        reader: &mut Reader<'_>,
        result_type: ResultType,
    ) -> Option<Formula> {
        let compiled = ScenarioFormula::read(node, reader, result_type, self.names())?;
        let text = node.text().map_or_else(|| node.spell(), String::from);
        Some(Formula { compiled, text, location: self.locate(node) })
    }

    pub(crate) fn formula(
        &self,
        keys: &mut Keys<'_, '_>,
        key: &'static str,
        result_type: ResultType,
    ) -> Option<Formula> {
        keys.with(key, |node, reader| self.read_formula(node, reader, result_type))
    }

    /// A time that a run can reach.
    pub(crate) fn time(
        &self,
        keys: &mut Keys<'_, '_>,
        key: &'static str,
        rate: TickRate,
    ) -> Option<Time> {
        let time = keys.optional(key)?;
        if rate.ticks_to_reach(time) > MAX_TICKS {
            let limit = rate.time_of(MAX_TICKS).seconds().floor();
            let message =
                format!("a scenario may last {MAX_TICKS} ticks, which is {limit} seconds");
            keys.reject(key, message);
        }
        Some(time)
    }

    /// The name of one of the actors, which a summon is not.
    pub(crate) fn cast_name(&self, keys: &mut Keys<'_, '_>, key: &'static str) -> Option<String> {
        let Part(at) = self.part(keys, key)?;
        if at >= self.actors.len() {
            keys.reject(key, "what a summon does counts for its summoner");
        }
        Some(self.actors.get(at)?.key.clone())
    }

    pub(crate) fn content(&self) -> &'a Content {
        self.content
    }

    fn summons(&self, node: &Node, reader: &mut Reader<'_>) -> Option<Vec<SummonName>> {
        reader.note(node, || Note::Map { dotted: false });
        let summons = node.table().or_else(|| reader.mismatch(node, "a table of summons"))?;
        let read = |summon: &source::Entry| {
            reader.under(&summon.key, |reader| {
                if self.actors.iter().any(|actor| actor.key == summon.key) {
                    reader
                        .error(summon.key_span, format!("`{}` already names an actor", summon.key));
                }
                reader.table(&summon.node, |keys| {
                    let (of, tags) = (self.part(keys, "of"), keys.or_default("tags"));
                    Some(SummonName { name: summon.key.clone(), of, tags })
                })
            })
        };
        Some(summons.iter().filter_map(read).collect())
    }

    fn actor(&self, name: &str, keys: &mut Keys<'_, '_>) -> ActorSetup {
        let known_problems = keys.reader().problems.len();
        let mut actor = ActorSetup {
            name: name.into(),
            attribute_sets: keys.or_default("attribute_sets"),
            ability_sets: keys.or_default("ability_sets"),
            ..ActorSetup::default()
        };
        let mut are_sets_known = keys.reader().problems.len() == known_problems;
        for &set in &actor.ability_sets {
            let granted = internal::attribute_sets_of(self.content, set);
            are_sets_known &= granted.is_some();
            actor.attribute_sets.extend(granted.unwrap_or_default());
        }
        let bases = keys.pairs::<Spanned<AttributeId>, f64>("attributes");
        for &(id, _) in bases.iter().filter(|_| are_sets_known) {
            keys.reader().under("attributes", |reader| self.check_settable(&actor, id, reader));
        }
        ActorSetup {
            bases: bases.into_iter().map(|(id, base)| (id.value, base)).collect(),
            abilities: keys.or_default("abilities"),
            tags: keys.or_default("tags"),
            is_player: keys.or_default("player"),
            position: keys.optional("position"),
            aim: direction(keys, "aim"),
            team: keys.optional("team").map(Team),
            target: self.part(keys, "target"),
            relationships: keys.optional("relationships"),
            priorities: (keys.with("priorities", |list, reader| {
                reader.list(list, |line, reader| Priority::read(line, reader, self))
            }))
            .unwrap_or_default(),
            wins_if: self.formula(keys, "wins_if", ResultType::Test),
            commands: keys.tables("setup", |keys| match self.registered(keys)? {
                (_, Kind::Command(run)) => Some(run),
                (name, _) => {
                    keys.reject("do", format!("`{name}` belongs in the timeline, not in `setup`"));
                    None
                }
            }),
            ..actor
        }
    }

    fn check_settable(&self, actor: &ActorSetup, id: Spanned<AttributeId>, reader: &mut Reader) {
        let (content, Spanned { value: id, span }) = (self.content, id);
        let name = content.name(id).unwrap_or_default();
        let holds = |set| internal::attributes_of(content, set).contains(&id);
        if internal::is_derived(content, id) {
            reader.error(span, format!("`{name}` is derived from a formula, so it cannot be set"));
        } else if !actor.attribute_sets.iter().copied().any(holds) {
            let problem = Problem::error(span, format!("`{}` has no `{name}`", actor.name));
            reader.report(match content.all().find(|&(set, _)| holds(set)) {
                Some((_, set)) => {
                    let help = format!("add `{set}` to its `attribute_sets`");
                    problem.help(&help).caused_by(help)
                }
                None => problem,
            });
        }
    }

    fn part(&self, keys: &mut Keys<'_, '_>, key: &'static str) -> Option<Part> {
        keys.with(key, |node, reader| {
            let name = reader.text(node, "an actor's name in quotes")?;
            let found = self.names().position(|known| known == name);
            if found.is_none() {
                reader.report(Problem::unknown(node.span, "actor", name, self.names()));
            }
            found.map(Part)
        })
    }

    fn mark(&self, keys: &mut Keys<'_, '_>) -> Option<Mark> {
        if keys.has("target") && keys.has("point") {
            keys.reject("point", "give a `target` or a `point`, not both");
        }
        let (target, point) = (self.part(keys, "target"), keys.optional("point"));
        target.map(Mark::Actor).or(point.map(Mark::Point))
    }

    /// Whose turns an entry with a `clock` is about. One of the world's needs no `actor`.
    fn keeper(&self, actor: Option<Part>, keys: &mut Keys<'_, '_>) -> Option<Part> {
        let name = keys.node().get("clock").and_then(Node::text);
        match name.and_then(|name| self.content.keeper_of(self.content.find(name).ok()?)) {
            Some(Keeper::World) => {
                keys.forbid(&["actor"], "a clock that actors keep: this one is the world's");
                return Some(Part::WORLD);
            }
            Some(Keeper::Actor) => keys.require("actor"),
            _ => {}
        }
        actor
    }

    fn is_player(&self, Part(at): Part) -> bool {
        let flag = self.actors.get(at).and_then(|actor| actor.node.get("player"));
        flag.is_some_and(|flag| matches!(flag.value, Value::Flag(true)))
    }

    fn entry(&self, keys: &mut Keys<'_, '_>, rate: TickRate) -> Option<Entry> {
        keys.require("at");
        let at = self.time(keys, "at", rate);
        let (actor, on) = (self.part(keys, "actor"), self.part(keys, "on"));
        if on.is_some_and(|on| !self.is_player(on)) {
            keys.reject("on", "`on` must name an actor with `player = true`");
        }
        let registered = internal::action_names(self.content);
        let names = Do::ALL.iter().map(|(word, _)| *word).chain(registered);
        keys.note(|| Note::Choices("do", words(names)));
        let word = keys.node().get("do").and_then(Node::text);
        let directive = if word.is_some_and(|word| word.contains('.')) {
            self.registered_directive(actor, keys)?
        } else {
            keys.require("do");
            let Some(action) = keys.with("do", Do::read_keyword) else {
                keys.accept_all();
                return None;
            };
            self.directive(action, actor, keys)?
        };
        if matches!(directive, Directive::Input(Part(at), _) if at >= self.actors.len()) {
            keys.reject("actor", "a summon takes no input: start its abilities with `activate`");
        }
        let can_judge = |on: &Part| match directive {
            Directive::Input(actor, _) => actor == *on,
            Directive::Call(..) => false,
            Directive::Expect(..) | Directive::ExpectFaults(..) => true,
        };
        if on.is_some_and(|on| self.is_player(on) && !can_judge(&on)) {
            keys.warn("on", "a client judges only `expect` and its own input, so `on` is ignored");
        }
        let (location, on) = (self.locate(keys.node()), on.filter(can_judge));
        Some(Entry { at: at?, location, on, directive: directive.into(), is_repeat: false })
    }

    fn registered(&self, keys: &mut Keys<'_, '_>) -> Option<(String, Kind)> {
        let actions = || internal::action_names(self.content);
        keys.note(|| Note::Choices("do", words(actions())));
        let name: String = keys.required("do")?;
        if !actions().any(|known| known == name) {
            let span = keys.node().get("do").map_or(Span::Nowhere, |word| word.span);
            let problem = Problem::error(span, format!("unknown scenario action `{name}`"))
                .help("the game's Rust code must register it");
            keys.reader().report(problem.suggest(nearest(&name, actions())));
            keys.accept_all();
            return None;
        }
        let action = internal::make_action(self.content, &name, keys)?;
        Some((name, action.downcast_ref::<Action>()?.0.clone()))
    }

    fn registered_directive(
        &self,
        actor: Option<Part>,
        keys: &mut Keys<'_, '_>,
    ) -> Option<Directive> {
        keys.require("actor");
        Some(match self.registered(keys)? {
            (name, Kind::Input(make)) => {
                let target = self.part(keys, "target");
                Directive::Input(actor?, Request::Registered { name, make, target })
            }
            (name, Kind::Command(run)) => Directive::Call(actor?, Call::Registered { name, run }),
            (_, Kind::Expect(inspect)) => {
                Directive::Expect(actor?, Expectation::Registered(inspect))
            }
        })
    }

    /// Each arm reads every key before it gives up on one, so that all mistakes are reported.
    fn directive(
        &self,
        action: Do,
        actor: Option<Part>,
        keys: &mut Keys<'_, '_>,
    ) -> Option<Directive> {
        let is_about_faults = action == Do::Expect && keys.has("faults");
        let is_about_clock =
            action == Do::AdvanceClock || action == Do::Expect && keys.has("clock");
        if !is_about_faults && !is_about_clock {
            keys.require("actor");
        }
        let actor = if is_about_clock { self.keeper(actor, keys) } else { actor };
        let is_player = actor.is_some_and(|actor| self.is_player(actor));
        let input = |request| Some(Directive::Input(actor?, request));
        let call = |call| Some(Directive::Call(actor?, call));
        match action {
            Do::Apply => call(self.apply(keys)?),
            Do::Remove => {
                let stacks = keys.optional("stacks");
                call(Call::Remove { effect: keys.required("effect")?, stacks })
            }
            Do::AddTag => call(Call::AddTag(keys.required("tag")?)),
            Do::RemoveTag => call(Call::RemoveTag(keys.required("tag")?)),
            Do::Activate if is_player => input(Request::Activate(self.activate(keys)?)),
            Do::Activate => call(Call::Activate(self.activate(keys)?)),
            Do::Cancel if is_player => input(Request::CancelAbility(keys.required("ability")?)),
            Do::Cancel => call(Call::Cancel(keys.required("ability")?)),
            Do::Press => {
                let (target, fails) = (self.mark(keys), keys.optional("fails"));
                input(Request::Press { input: keys.required("input")?, target, fails })
            }
            Do::Release => input(Request::Release(keys.required("input")?)),
            Do::Confirm => input(Request::Confirm),
            Do::CancelInput => input(Request::Cancel),
            Do::SendEvent => {
                let (magnitude, source) = (keys.or_default("magnitude"), self.part(keys, "source"));
                call(Call::SendEvent { tag: keys.required("tag")?, magnitude, source })
            }
            Do::Despawn => call(Call::Despawn),
            Do::Grant => {
                let (level, input) =
                    (keys.optional("level").unwrap_or(1.0), keys.optional("input"));
                let grant = Grant::new(keys.required("ability")?).with_level(level);
                call(Call::Grant(input.map_or(grant, |input| grant.with_input(input))))
            }
            Do::Revoke => call(Call::Revoke(keys.required("ability")?)),
            Do::ChangeCooldown => {
                let (ability, by) = (keys.required("ability"), keys.required("by"));
                call(Call::ChangeCooldown { ability: ability?, by: Time::from_seconds(by?) })
            }
            Do::ChangeDuration => {
                let (effect, by) = (keys.required("effect"), keys.required("by"));
                call(Call::ChangeDuration { effect: effect?, by: Time::from_seconds(by?) })
            }
            Do::AdvanceClock => {
                let turns = keys.optional("turns").unwrap_or(1);
                keys.check_range("turns", turns.into(), 1.0..=MOST_TURNS);
                call(Call::AdvanceClock { clock: keys.required("clock")?, turns })
            }
            Do::SetTimeScale => {
                keys.require("scale");
                call(Call::SetTimeScale(keys.number_in("scale", 0.0..=limits::TIME_SCALE)?))
            }
            Do::Move => call(Call::Move(keys.required("position")?)),
            Do::Aim => {
                keys.require("direction");
                input(Request::Aim(direction(keys, "direction")?))
            }
            Do::SetTeam => call(Call::SetTeam(Team(keys.required("team")?))),
            Do::Expect => match Expectation::subject(keys)? {
                "faults" => Some(Directive::ExpectFaults(actor, keys.required("faults")?)),
                subject => {
                    let expectation = Expectation::read(subject, keys, self);
                    Some(Directive::Expect(actor?, expectation?))
                }
            },
        }
    }

    fn apply(&self, keys: &mut Keys<'_, '_>) -> Option<Call> {
        let (source, fails) = (self.part(keys, "source"), keys.optional("fails"));
        let level = keys.optional("level").unwrap_or(1.0);
        let stacks = keys.optional("stacks").map_or(1, std::num::NonZeroU32::get);
        let (caller, params) = (keys.pairs("caller"), keys.pairs::<String, f64>("params"));
        let source_object = keys.optional("source_object").map(ObjectId);
        let mut spec = Spec::new(keys.required("effect")?).with_level(level).with_stacks(stacks);
        spec.context_mut().source_object = source_object;
        caller.into_iter().for_each(|(tag, value)| spec.set_caller(tag, value));
        for (name, value) in &params {
            let checked = self.content.check_param(spec.effect(), name);
            checked.unwrap_or_else(|unknown| keys.reject("params", unknown.to_string()));
            spec = spec.with_param(name, *value);
        }
        Some(Call::Apply { spec, source, fails })
    }

    fn activate(&self, keys: &mut Keys<'_, '_>) -> Option<Activate> {
        let (target, fails) = (self.mark(keys), keys.optional("fails"));
        Some(Activate { ability: keys.required("ability")?, target, fails })
    }
}

fn direction(keys: &mut Keys<'_, '_>, key: &'static str) -> Option<Vec3> {
    let direction: Vec3 = keys.optional(key)?;
    if direction.try_normalize().is_none() {
        keys.reject(key, format!("`{key}` must point somewhere"));
    }
    Some(direction)
}
