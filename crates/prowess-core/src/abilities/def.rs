use std::num::NonZeroU32;
use std::sync::Arc;

use super::read::{about_event, seconds};
use super::steps::Program;
use super::target_rule::TargetRule;
use super::{Cost, Granted, Reason};
use crate::actors::History;
use crate::clocks::ClockChoice;
use crate::content::{Keys, Spanned, Vocabulary, keywords, pairs};
use crate::display::Display;
use crate::formula::{Expr, Inputs, Params, Read, Test, read_test};
use crate::ids::{AbilityId, AttributeId, EffectId};
use crate::registry::Check;
use crate::source::Problem;
use crate::store::{Key, Table};
use crate::tags::{HasTags, Tag, TagSet};
use crate::{Content, Error, Role, Time};

keywords! {
    /// What starts an ability, besides direct calls and triggers.
    pub enum Activation {
        /// A press of its input.
        Press = "press",
        /// Its input being down: it starts again whenever it can.
        Held = "held",
        /// Being granted, and each new avatar. It starts as soon as its checks pass.
        Spawn = "spawn",
    }

    /// What starting an ability does while it is running.
    pub enum Instancing {
        /// It is refused.
        Single = "single",
        /// The running one ends first.
        Restart = "restart",
        /// Both run.
        Many = "many",
    }

    /// How an ability shares its actor with others. At most one that is not independent runs.
    pub enum Group {
        /// It neither minds others nor stops them.
        Independent = "independent",
        /// The next exclusive ability cancels it.
        Replaceable = "replaceable",
        /// Other exclusive abilities are refused while it runs.
        Blocking = "blocking",
    }

    /// Which machines run an ability. Offline, all four are the same.
    pub enum NetPolicy {
        /// The controlling client at once, and then the server.
        Predicted = "predicted",
        /// Only the controlling machine.
        Local = "local",
        /// The server starts it, and the controlling client then runs it too.
        ServerInitiated = "server_initiated",
        /// Only the server.
        Server = "server",
    }

    /// What a controller's input may do to an ability. The game's own calls are never limited.
    pub enum Security {
        /// Start it and cancel it.
        Open = "open",
        /// Cancel it, but not start it.
        ServerStarts = "server_starts",
        /// Start it, but not cancel it.
        ServerEnds = "server_ends",
        /// Neither.
        ServerOnly = "server_only",
    }
}

impl NetPolicy {
    pub(crate) fn starts_on(self, role: Role) -> bool {
        match self {
            Self::Predicted => role != Role::Replica,
            Self::Local => role.is_controller(),
            Self::ServerInitiated | Self::Server => role.is_authority(),
        }
    }

    /// Whether both the server and the controlling client take its steps.
    pub(crate) fn is_shared(self) -> bool {
        matches!(self, Self::Predicted | Self::ServerInitiated)
    }
}

impl Security {
    pub(crate) fn input_may_start(self) -> bool {
        matches!(self, Self::Open | Self::ServerEnds)
    }

    pub(crate) fn input_may_end(self) -> bool {
        matches!(self, Self::Open | Self::ServerStarts)
    }
}

table! {
    pub(crate) struct Cooldown for Cooldown.0 {
        /// Another ability, whose charges it spends, and whose cooldown it has.
        shares: Option<Spanned<AbilityId>> [from = read_shares];
        /// The time until a spent charge comes back.
        pub(super) duration: Expr [default = Expr::Number(0.0), read = seconds];
        /// What `duration` counts, which is a clock's turns, or "own" or "world" seconds.
        pub(crate) clock: ClockChoice [from = |keys| ClockChoice::read_for(keys, &["duration"])]
            => set(into String);
        /// The owner holds them while no charge is left. Meanwhile, other abilities with the same
        /// tag are refused too.
        pub(crate) tags: TagSet => extend(list of String);
        /// Commits that may be made before waiting. The default is 1.
        pub(crate) charges: NonZeroU32 [default = NonZeroU32::MIN] => set(u32);
    }
    derived {
        /// The compiler makes it once all the named effects have their ids.
        pub(crate) effect: EffectId = EffectId::unset(),
    }
}
from_table!(Cooldown short for "duration");

fn read_shares(keys: &mut Keys<'_, '_>) -> Option<Spanned<AbilityId>> {
    if keys.has("shares") {
        keys.forbid(&["duration", "clock", "tags", "charges"], "no `shares` beside it");
    } else {
        keys.require("duration");
    }
    keys.optional("shares")
}

impl Cooldown {
    pub(crate) fn is_shared(&self) -> bool {
        self.shares.is_some()
    }
}

/// Gives each ability that `shares` a cooldown a copy of it, with the same effect.
pub(crate) fn share_cooldowns(
    abilities: &mut Table<AbilityId, AbilityDef>,
    vocabulary: &Vocabulary,
    problems: &mut Vec<Problem>,
) {
    for id in abilities.ids() {
        let Some(other) = abilities[id].cooldown.as_ref().and_then(|own| own.shares) else {
            continue;
        };
        let pool = abilities[other.value].cooldown.as_ref().filter(|it| !it.is_shared());
        if pool.is_none() {
            let [own, name] =
                [id, other.value].map(|id| vocabulary.abilities.name(id).unwrap_or_default());
            let message = format!("`{name}` has no cooldown of its own to share");
            problems.push(
                Problem::error(other.span, message).under(format!("abilities.{own}.cooldown")),
            );
        }
        abilities[id].cooldown = pool.map(|it| Cooldown {
            shares: Some(other),
            duration: it.duration.clone(),
            tags: it.tags.clone(),
            ..*it
        });
    }
}

#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Event(Tag),
    TagAdded(Tag),
    /// It also cancels the ability when the tag goes.
    TagPresent(Tag),
}

table! {
    /// What an ability asks of its owner and does to other abilities.
    pub(super) struct TagRules for Ability.fields, Relationship.0 with Default {
        /// A condition on the owner's tags, or a formula, checked at the start.
        pub(super) requires: Test => set(into String);
        /// Abilities with one of these tags are refused during the run.
        pub(super) blocks: TagSet => extend(list of String);
        /// Running abilities with one of these tags are cancelled at the start.
        pub(super) cancels: TagSet => extend(list of String);
    }
}

table! {
    pub(crate) struct AbilityDef for Ability.fields with Default {
        pub(crate) params: Params [from = Params::read];
        /// Identify the ability to `blocks`, `cancels` and relationship tables.
        pub(crate) tags: TagSet => extend(list of String);
        pub(super) rules: TagRules [inline = TagRules::read_keys];
        /// A condition on the tags of the triggering event's instigator.
        pub(super) source_requires: Test [read = about_event("event.source")] => set(into String);
        /// A condition on the tags of the triggering event's target.
        pub(super) target_requires: Test [read = about_event("event.target")] => set(into String);
        /// What input may aim it at. Without this, one target within 100 m.
        pub(super) targeting: TargetRule => set(Targeting);
        /// A formula that must not be zero at the start.
        pub(super) only_if: Option<Expr> [read = read_test] => set(into Magnitude);
        /// Registered checks that must pass at the start.
        pub(super) checks: Vec<Arc<dyn Check>> => extend(list of Rule);
        /// A condition on the owner's tags, or a formula, that cancels the run.
        pub(super) cancel_if: Test => set(into String);
        /// What a `commit` step takes, as in { Mana = 20 }.
        pub(crate) cost: Vec<(Spanned<AttributeId>, Expr)> [read = pairs];
        /// Registered costs, which a `commit` step pays.
        pub(super) custom_costs: Vec<Arc<dyn Cost>> => extend(list of Rule);
        /// The wait after a `commit` step, in seconds or as a table.
        pub(crate) cooldown: Option<Cooldown> => set(into Cooldown);
        /// Whether it starts on a `press`, again and again while `held`, or by itself on `spawn`.
        pub(crate) activation: Activation => set(Activation);
        /// How many seconds a press that meets a lock waits for that to end.
        pub(super) queue: Option<Time> => set(into Magnitude);
        /// Whether a start during a run is refused (`single`), ends that run (`restart`) or joins
        /// it (`many`).
        pub(super) instancing: Instancing => set(Instancing);
        /// At most one ability that is not `independent` runs. A `replaceable` one gives way, and a
        /// `blocking` one does not.
        pub(super) group: Group => set(Group);
        /// With false, `cancels` and requests to cancel pass it by.
        pub(super) cancellable: bool [default = true] => set(bool);
        /// Which machines may start it.
        pub(crate) net: NetPolicy => set(NetPolicy);
        /// Whether input may start it, cancel it, both or neither. The default is neither for what
        /// a trigger, a spawn or the server starts, unless its grant has an input.
        pub(super) security: Option<Security> => set(Security);
        /// What else starts it.
        pub(super) triggers: Vec<Trigger> => push trigger(Trigger);
        /// A cue for each reason of refusal, as in { cost = "Cue.NoMana" }.
        pub(super) failure_cues: Vec<(Reason, Tag)> [read = pairs];
        pub(crate) program: Program [from = Program::read];
        pub(crate) display: Display [inline = Display::read_keys];
    } indirect {
        /// Numbers that its formulas, effects and summons read by name. Each is a number, a list by
        /// rank, a formula, or the name of a definition.
        params;
        /// Tags that the owner holds during the run.
        owned_tags => extend(list of String);
        /// Lasting cues that the owner holds during the run.
        cues => extend(list of String);
        /// The program. The run ends after the last step.
        steps => extend(steps);
        /// Steps that run however the run ends. They cannot wait.
        on_end => extend(steps);
    }
    derived {
        /// Input that breaks `targeting` is refused. Otherwise it only loses those targets, so that
        /// a distant lock-on does not stop a jump.
        pub(super) needs_valid_targets: bool,
        pub(super) interests: super::Interests,
        /// It is the steps of this handler of this effect, and no ability.
        pub(crate) handler: Option<(EffectId, usize)>,
        /// Another extends it, and may give it what it lacks.
        pub(crate) has_heirs: bool,
        /// It is cast as it starts, since no step pays for it and no event starts it.
        pub(super) is_cast_at_start: bool,
        pub(super) histories: Vec<History>,
        pub(super) last_casts: Vec<crate::formula::Selector<crate::AbilityId>>,
        /// The snapshots that its steps read, taken when it starts.
        pub(super) captures: Vec<Read>,
    }
}

table! {
    /// Rules that are added to every ability with a given tag, on the actors that use the table.
    pub(crate) struct Relationships for Relationships.fields with Default {
        /// The rules.
        rows: Vec<Relationship> [required] => push row(Relationship);
    }
}

table! {
    struct Relationship {
        /// The row is for abilities with this tag.
        ability_tag: Tag [required];
        rules: TagRules [inline = TagRules::read_keys];
    }
}
from_table!(Relationship);

impl AbilityDef {
    pub(crate) fn for_handler(program: Program, effect: EffectId, index: usize) -> Self {
        Self { program, handler: Some((effect, index)), ..Self::default() }
    }

    pub(crate) fn queue_for(&self, content: &Content) -> Time {
        self.queue.unwrap_or(content.settings.input_queue)
    }

    /// Whether a press during its run is meant for the next one.
    pub(crate) fn queues_behind_itself(&self, content: &Content) -> bool {
        self.queue_for(content) > Time::ZERO
            && self.instancing == Instancing::Single
            && !self.program.waits_for_press()
    }

    /// How far input may aim it, in metres.
    pub(crate) fn range(&self, inputs: &Inputs<'_>) -> Result<f64, Error> {
        Ok(self.targeting.limits(inputs)?.range.unwrap_or(super::target_rule::DEFAULT_RANGE).into())
    }
    #[cfg(feature = "load")]
    pub(crate) fn cooldown_counts_turns(&self) -> bool {
        self.cooldown.as_ref().is_some_and(Cooldown::counts_turns)
    }

    /// What input may do to `grant`. Unless content or a binding says otherwise, input has no say
    /// over what a trigger, a spawn or the server starts.
    pub(super) fn security(&self, grant: &Granted) -> Security {
        let is_for_input = self.triggers.is_empty()
            && self.activation != Activation::Spawn
            && matches!(self.net, NetPolicy::Predicted | NetPolicy::Local);
        let is_open = is_for_input || grant.input.is_some();
        self.security.unwrap_or(if is_open { Security::Open } else { Security::ServerOnly })
    }

    /// Its own rules, then those that `table` adds.
    pub(super) fn all_rules<'a>(
        &'a self,
        table: Option<&'a Relationships>,
    ) -> impl Iterator<Item = &'a TagRules> {
        let rows = table.into_iter().flat_map(|table| &table.rows);
        let added = rows.filter(|row| self.tags.has(row.ability_tag)).map(|row| &row.rules);
        std::iter::once(&self.rules).chain(added)
    }
}
