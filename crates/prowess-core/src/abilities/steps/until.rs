//! What a step can wait for, and how that is read.

use super::action::effect_query;
use crate::abilities::read::seconds;
use crate::clocks::ClockChoice;
use crate::content::{Keys, Spanned, keywords};
use crate::effects::EffectQuery;
use crate::formula::{Expr, Party, Variable};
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

pub(super) struct PlayMontage {
    pub(super) montage: MontageId,
    pub(super) rate: Option<Expr>,
    pub(super) section: Option<Spanned<String>>,
    pub(super) until: MontageMoment,
    pub(super) stop_on_end: bool,
}

pub(super) enum Until {
    /// Only its time limit, if it has one.
    Time,
    Press {
        buffer: Option<Expr>,
    },
    Release,
    Confirm,
    Cancel,
    Server,
    Avatar,
    Event {
        tag: Tag,
        exact: bool,
    },
    Tags(Condition),
    TagCount(Tag),
    Attribute(AttributeId),
    Test {
        test: Expr,
        /// It reads the clock or another actor, whose changes send the owner no event.
        is_polled: bool,
    },
    Effect(EffectMoment, Box<EffectQuery>),
    Ability(AbilityMoment, Option<AbilityId>, Condition),
    Montage(Box<PlayMontage>),
    Targets(Box<Search>, Confirmation),
    Overlap(Box<Search>),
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

pub(super) const NAMES: [&str; 17] = [
    "wait",
    "wait_press",
    "wait_release",
    "wait_confirm",
    "wait_cancel",
    "wait_server",
    "wait_avatar",
    "wait_event",
    "wait_tags",
    "wait_tag_count",
    "wait_attribute",
    "wait_until",
    "wait_effect",
    "wait_ability",
    "wait_overlap",
    "play_montage",
    "target",
];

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
        let is_prompt = matches!(until, Some(Until::Confirm | Until::Targets(..)));
        let cancels_run = is_prompt && !keys.has("on_cancel") && !keys.has("each");
        Some(Self { until: until?, limit, clock, into, cancels_run })
    }
}

fn has_bad_clock(keys: &Keys<'_, '_>, clock: ClockChoice) -> bool {
    keys.has("clock") && clock == ClockChoice::Unstated
}

impl Until {
    fn read_test(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let earlier = keys.reader().scope.reads.len();
        let test: Expr = keys.required("test")?;
        let mut reads = keys.reader().scope.reads.iter().skip(earlier);
        let reads_target = reads.any(|read| read.party == Party::Target && !read.snapshot);
        Some(Self::Test { is_polled: reads_target || test.uses(Variable::Elapsed), test })
    }

    fn read_effect(keys: &mut Keys<'_, '_>) -> Self {
        let query = effect_query(keys);
        if query.tests_source_tags() {
            let message = "`wait_effect` sees only an effect's definition, not its `source_tags`";
            keys.reject("matching", message);
        }
        Self::Effect(keys.or_default("until"), Box::new(query))
    }

    fn read(name: &str, keys: &mut Keys<'_, '_>) -> Option<Self> {
        Some(match name {
            "wait" => Self::Time,
            "wait_press" => Self::Press { buffer: keys.with("buffer", seconds) },
            "wait_release" => Self::Release,
            "wait_confirm" => Self::Confirm,
            "wait_cancel" => Self::Cancel,
            "wait_server" => Self::Server,
            "wait_avatar" => Self::Avatar,
            "wait_event" => {
                Self::Event { exact: keys.or_default("exact"), tag: keys.required("tag")? }
            }
            "wait_tags" => Self::Tags(keys.required("tags")?),
            "wait_tag_count" => Self::TagCount(keys.required("tag")?),
            "wait_attribute" => Self::Attribute(keys.required("attribute")?),
            "wait_until" => Self::read_test(keys)?,
            "wait_effect" => Self::read_effect(keys),
            "wait_ability" => Self::Ability(
                keys.or_default("until"),
                keys.optional("ability"),
                keys.or_default("tags"),
            ),
            "wait_overlap" => Self::Overlap(Box::new(Search::read(keys, Shape::Radius))),
            "play_montage" => Self::Montage(Box::new(PlayMontage {
                rate: keys.optional("rate"),
                section: keys.optional("section"),
                until: keys.or_default("until"),
                stop_on_end: keys.optional("stop_on_end").unwrap_or(true),
                montage: keys.required("montage")?,
            })),
            "target" => {
                let shape = keys.or_default("shape");
                Self::Targets(Box::new(Search::read(keys, shape)), keys.or_default("confirm"))
            }
            _ => return None,
        })
    }
}
