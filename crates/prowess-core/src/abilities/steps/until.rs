//! What a step can wait for, and how that is read.

use crate::abilities::Interests;
use crate::abilities::read::seconds;
use crate::clocks::ClockChoice;
use crate::content::{FromContent, Keys, Reader, Spanned, keywords};
use crate::effects::Query;
use crate::formula::{Expr, Read, Test, read_test};
use crate::ids::{AbilityId, AttributeId, MontageId};
use crate::source::Node;
use crate::tags::{Condition, Tag};
use crate::targeting::{Search, Shape};

keywords! {
    /// What a `wait_effect` step waits for.
    pub enum EffectMoment {
        /// An effect is applied to the owner.
        Applied = "applied",
        /// The owner applies an effect to someone.
        Dealt = "dealt",
        /// One of the owner's effects ends.
        Removed = "removed",
        /// One of the owner's effects changes its stacks.
        Stacks = "stacks",
        /// The owner's immunity blocks an effect.
        Blocked = "blocked",
    }

    /// What a `wait_ability` step waits for.
    pub enum AbilityMoment {
        /// An ability starts.
        Activated = "activated",
        /// An ability commits.
        Committed = "committed",
        /// An ability ends.
        Ended = "ended",
    }

    /// How long a `play_montage` step waits.
    pub enum MontageMoment {
        /// Until the montage has ended.
        Completed = "completed",
        /// Until it begins to blend out.
        BlendOut = "blend_out",
        /// Not at all.
        Started = "started",
    }

    /// What makes a `target` step settle on its targets.
    pub enum Confirmation {
        /// Nothing: it takes them at once.
        Instant = "instant",
        /// The controller's confirmation.
        Input = "input",
        /// A `confirm_targets` step.
        Ability = "ability",
    }
}

table! {
    pub(super) struct PlayMontage for Step.0 {
        /// Its speed. The default is 1.
        pub(super) rate: Option<Expr> => set(into Magnitude);
        /// Where it starts.
        pub(super) section: Option<Spanned<String>> => set(into String);
        /// When the run goes on. The default is `completed`.
        pub(super) until: MontageMoment => set(MontageMoment);
        /// Whether the montage stops when the run ends. The default is true.
        pub(super) stop_on_end: bool [default = true] => set(bool);
        /// The montage to play.
        pub(super) montage: MontageId [required];
    }
}

steps! {
    pub(super) enum Until {
        /// Waits for a time.
        Time = "wait" => wait(seconds: [into Magnitude]) {} indirect {
            /// How long, or "infinite".
            seconds;
            /// How many turns of `clock`.
            turns;
        }
        /// Waits for a press of the ability's input.
        Press = "wait_press" => wait_press() {
            /// A press that came up to this many seconds earlier counts.
            buffer: Option<Expr> [read = seconds] => set(into Magnitude);
        }
        /// Waits for a release of the ability's input.
        Release = "wait_release" => wait_release() {}
        /// Waits for the controller to confirm.
        Confirm = "wait_confirm" => wait_confirm() {} indirect {
            /// Steps for when it backs out or the time is up. Without them the run is cancelled.
            on_cancel => extend(steps);
        }
        /// Waits for the controller to back out.
        Cancel = "wait_cancel" => wait_cancel() {}
        /// On a client, waits until the server has come this far.
        Server = "wait_server" => wait_server() {}
        /// Waits for the owner's avatar to change.
        Avatar = "wait_avatar" => wait_avatar() {}
        /// Waits until the owner's dash, push or pull has ended.
        Motion = "wait_motion" => wait_motion() {}
        /// Waits for a gameplay event.
        Event = "wait_event" => wait_event(tag: [into String]) {
            /// With true, its descendants do not count.
            exact: bool => set(bool);
            /// The event's tag.
            tag: Tag [required];
        }
        /// Waits for a condition on the owner's tags to hold.
        Tags = "wait_tags" => wait_tags(tags: [into String]) {
            /// The condition, or a formula.
            tags: Test [required];
        }
        /// Waits for a tag's count to change.
        TagCount = "wait_tag_count" => wait_tag_count(tag: [into String]) {
            /// The tag to watch.
            tag: Tag [required];
        }
        /// Waits for one of the owner's attributes to change.
        Attribute = "wait_attribute" => wait_attribute(attribute: [into String]) {
            /// The attribute to watch.
            attribute: AttributeId [required];
        }
        /// Waits for a formula not to be zero.
        Test = "wait_until" => wait_until(test: [into Magnitude]) {
            /// The formula.
            test: WaitTest [required];
        }
        /// Waits for something to happen to an effect.
        Effect = "wait_effect" => wait_effect(until: [EffectMoment]) {
            query: Box<Query> [from = query_of_definitions];
            /// What must happen. The default is `applied`.
            until: EffectMoment;
        }
        /// Waits for something to happen to another of the owner's abilities.
        Ability = "wait_ability" => wait_ability(until: [AbilityMoment]) {
            /// What must happen. The default is `activated`.
            until: AbilityMoment;
            /// Only this ability counts.
            ability: Option<AbilityId>;
            /// A condition on the ability's tags.
            tags: Condition => set ability_tags(into String);
        }
        /// Waits for actors to come within range, and targets them.
        Overlap = "wait_overlap" => wait_overlap(range: [into Magnitude]) {
            search: Box<Search> [from = |keys| Box::new(Search::read(keys, Shape::Radius))];
        }
        /// Plays a montage, and waits for it.
        Montage = "play_montage" => play_montage(montage: [into String]) {
            play: Box<PlayMontage> [inline = PlayMontage::read_keys];
        } indirect {
            /// Steps for when it is interrupted or times out. Without them the run is cancelled.
            on_interrupted => extend(steps);
        }
        /// Replaces the run's targets.
        Targets = "target" => target(shape: [Shape]) {
            search: Box<Search> [from = shaped_search];
            /// What makes it search. The default is to do so at once.
            confirm: Confirmation => set(Confirmation);
        } indirect {
            /// Where to look. The default is what the controller has chosen or, with `area`, the run's targets.
            shape;
            /// Takes the actors within this many metres of the place that was found.
            area => set(into Magnitude);
            /// A lasting cue that is held while it waits.
            reticle => set(into String);
            /// Steps to run after each confirmation of a `target`, which then waits again, or for each body that a `fly` strikes.
            each => extend(steps);
            /// Steps for when the controller backs out or the time is up.
            on_cancel;
        }
    }
}

pub(super) struct WaitTest {
    pub(super) formula: Expr,
    pub(super) reads: Vec<Read>,
}

impl FromContent for WaitTest {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let earlier = reader.scope.reads.len();
        let formula = read_test(node, reader)?;
        let reads = reader.scope.reads.iter().skip(earlier).cloned().collect();
        Some(Self { formula, reads })
    }
}

fn query_of_definitions(keys: &mut Keys<'_, '_>) -> Box<Query> {
    let mut query: Query = keys.or_default("matching");
    if let Some(effect) = keys.optional("effect") {
        query.fixed = query.fixed.effect(effect);
    }
    if query.fixed.tests_source_tags() {
        let message = "`wait_effect` sees only an effect's definition, not its `source_tags`";
        keys.reject("matching", message);
    }
    Box::new(query)
}

fn shaped_search(keys: &mut Keys<'_, '_>) -> Box<Search> {
    let is_radius = keys.has("around") && keys.has("range") && !keys.has("among");
    let shape =
        keys.optional("shape").unwrap_or(if is_radius { Shape::Radius } else { Shape::Chosen });
    Box::new(Search::read(keys, shape))
}

pub(super) struct Wait {
    pub(super) until: Until,
    pub(super) limit: Option<Expr>,
    /// What `limit` counts.
    pub(super) clock: ClockChoice,
    /// The local that gets the wait's result.
    pub(super) into: Option<usize>,
    /// It is a prompt with no steps for being called off, which then cancels the run.
    pub(super) cancels_run: bool,
}

impl Wait {
    pub(super) fn read(name: &str, keys: &mut Keys<'_, '_>) -> Option<Self> {
        let until = Until::read(name, keys);
        if name == "wait" {
            let clock = ClockChoice::read_for(keys, &["turns"]);
            let (length, other, needs) = match clock.named() {
                Some(_) => ("turns", "seconds", "a `clock` that counts seconds: write `turns`"),
                None => ("seconds", "turns", "a `clock` that names whose turns they are"),
            };
            let finite = |node: &Node, reader: &mut _| match node.text() {
                Some("infinite") => None,
                _ => seconds(node, reader),
            };
            keys.with(other, finite);
            if !keys.has(other) {
                keys.require(length);
            } else if !has_bad_clock(keys, clock) {
                keys.forbid(&[other], needs);
            }
            return Some(Self {
                limit: keys.with(length, finite),
                clock,
                into: None,
                cancels_run: false,
                until: until?,
            });
        }
        let (limit, into) = (keys.with("timeout", seconds), super::compile::local(keys, "into"));
        let clock = ClockChoice::read_for(keys, &["timeout"]);
        if !keys.has("timeout") {
            keys.forbid(&["clock"], "a `timeout`");
        }
        let is_prompt = matches!(until, Some(Until::Confirm {} | Until::Targets { .. }));
        let cancels_run = is_prompt && !keys.has("on_cancel") && !keys.has("each");
        Some(Self { until: until?, limit, clock, into, cancels_run })
    }
}

fn has_bad_clock(keys: &Keys<'_, '_>, clock: ClockChoice) -> bool {
    keys.has("clock") && clock == ClockChoice::Unstated
}

impl Until {
    /// The events that can end the wait.
    /// It must cover every event that `answer_event` looks at for this wait.
    pub(super) fn interests(&self) -> Interests {
        match self {
            Self::Avatar {} => Interests::AVATAR,
            Self::Event { tag, .. } => Interests::gameplay_events(*tag),
            Self::TagCount { .. } => Interests::TAG_COUNTS,
            Self::Attribute { .. } => Interests::ATTRIBUTES,
            Self::Tags { .. } | Self::Test { .. } => Interests::TAG_COUNTS | Interests::ATTRIBUTES,
            Self::Effect { .. } => Interests::EFFECTS,
            Self::Ability { .. } => Interests::ABILITIES,
            Self::Montage { .. } => Interests::MONTAGES,
            Self::Time {}
            | Self::Press { .. }
            | Self::Release {}
            | Self::Confirm {}
            | Self::Cancel {}
            | Self::Server {}
            | Self::Motion {}
            | Self::Targets { .. }
            | Self::Overlap { .. } => Interests::NONE,
        }
    }
}
