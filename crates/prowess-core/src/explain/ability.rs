//! What stands in an ability's way, and what it costs.

use super::TagGrant;
use crate::abilities::{ActivationMode, Failed};
use crate::{
    AbilityId, AbilityRef, ActorRef, AttributeId, ClockId, Condition, EffectRef, Error, Reason,
    Refusal, Tag, Target, Time, Which,
};

/// How an ability would be asked to start.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Attempt<'a> {
    pub(super) targets: Option<&'a [Target]>,
    is_input: bool,
}

impl<'a> Attempt<'a> {
    /// As by [`activate`](crate::ActorMut::activate), aimed at the actor's chosen targets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Aims it at `targets` instead.
    pub fn on(self, targets: &'a [Target]) -> Self {
        Self { targets: Some(targets), ..self }
    }

    /// As by the controller's input, which `security`, `targeting` and blocked input can also refuse.
    pub fn by_input(self) -> Self {
        Self { is_input: true, ..self }
    }

    pub(super) fn mode(self) -> ActivationMode {
        if self.is_input { ActivationMode::Input } else { ActivationMode::Game }
    }
}

/// One check that an ability fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle<'w> {
    /// What an attempt would be refused with, if this were the first check to fail.
    pub refusal: Refusal,
    /// The details, for the reasons that have any.
    pub hindrance: Option<Hindrance<'w>>,
}

/// The details of an [`Obstacle`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Hindrance<'w> {
    /// It has no charge, or a cooldown tag is held.
    #[non_exhaustive]
    Cooldown {
        /// As [`AbilityRef::cooldown_remaining`] gives it.
        remaining: Time,
        /// As [`AbilityRef::cooldown_turns`] gives them.
        turns: Option<u32>,
        /// Its own cooldown, and the effects that grant one of its cooldown tags.
        effects: Vec<EffectRef<'w>>,
        /// Every grant of one of those tags.
        tags: Vec<TagGrant<'w>>,
    },
    /// The actor has too little of an attribute.
    #[non_exhaustive]
    Shortfall {
        /// What it is paid in.
        attribute: AttributeId,
        /// The cost.
        needed: f64,
        /// The attribute's current value.
        available: f64,
    },
    /// The actor's tags fail a `requires`, or hold the tag that blocks input.
    #[non_exhaustive]
    Tags {
        /// The condition, which may come from a relationship table.
        condition: Condition,
        /// The tags that it asks for in vain. With `|`, one of them may be enough.
        missing: Vec<Tag>,
        /// The grants of the tags that it forbids.
        forbidden: Vec<TagGrant<'w>>,
    },
    /// Something `blocks` it, or a blocking ability is running.
    #[non_exhaustive]
    Blocked {
        /// The running abilities that do.
        abilities: Vec<AbilityId>,
        /// The effects that do.
        effects: Vec<EffectRef<'w>>,
    },
    /// A formula in `requires`, `source_requires` or `target_requires` gives zero.
    Requires,
    /// Its `only_if` gives zero.
    OnlyIf,
    /// A registered check or cost says no. The number is its place in `checks` or `custom_costs`, from 0.
    Registered(usize),
    /// A formula divided by zero, grew past all bounds, or read an attribute that is missing.
    NotFinite,
}

/// What committing an ability would take, whether or not the actor can pay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Price {
    /// The amount of each attribute in its `cost`. Registered costs are not listed.
    pub costs: Vec<(AttributeId, f64)>,
    /// The length of its cooldown, in seconds or in turns of `clock`. Zero if it has none.
    pub cooldown: f64,
    /// The clock whose turns the cooldown counts, unless it counts seconds.
    pub clock: Option<ClockId>,
}

/// # Explaining
impl<'w> ActorRef<'w> {
    /// Every check that keeps the abilities that `which` picks from starting, in the order in which
    /// they are made. It is empty if one of them would start, and otherwise tells of the oldest.
    pub fn obstacles(self, which: impl Into<Which>, attempt: Attempt<'_>) -> Vec<Obstacle<'w>> {
        let which = which.into();
        let picked =
            self.abilities().filter(|&ability| which.picks(ability) && !ability.is_leaving());
        let found = picked.map(|ability| self.obstacles_of(ability, attempt));
        found.min_by_key(|found| !found.is_empty()).unwrap_or_else(|| {
            let refusal = Refusal::new(self.view.content, Reason::NotGranted);
            vec![Obstacle { refusal, hindrance: None }]
        })
    }

    fn obstacles_of(self, ability: AbilityRef<'w>, attempt: Attempt<'_>) -> Vec<Obstacle<'w>> {
        let failures = ability.failures(attempt.mode(), attempt.targets).into_iter();
        let explain =
            |(refusal, failed)| Obstacle { refusal, hindrance: self.hindrance(ability, failed) };
        failures.map(explain).collect()
    }

    pub(crate) fn hindrance(
        self,
        ability: AbilityRef<'w>,
        failed: Failed<'w>,
    ) -> Option<Hindrance<'w>> {
        let content = self.view.content;
        Some(match failed {
            Failed::Plain(Reason::Cooldown) => {
                let tags = &content.abilities[ability.id()].cooldown.as_ref()?.tags;
                Hindrance::Cooldown {
                    remaining: ability.cooldown_remaining(),
                    turns: ability.cooldown_turns(),
                    effects: ability.cooldown_effects().collect(),
                    tags: tags.iter().flat_map(|&tag| self.explain_tag(tag)).collect(),
                }
            }
            Failed::Plain(Reason::Blocked) => Hindrance::Blocked {
                abilities: ability.blocking_abilities().collect(),
                effects: ability.blocking_effects().collect(),
            },
            Failed::Plain(Reason::Group) => {
                let blocks = |other: &AbilityRef<'_>| {
                    other.runs().any(|run| run.group() == crate::Group::Blocking)
                };
                let abilities = self.abilities().filter(blocks).map(AbilityRef::id).collect();
                Hindrance::Blocked { abilities, effects: Vec::new() }
            }
            Failed::Plain(Reason::InputBlocked) => {
                self.unmet(Condition::without(content.settings.input_blocked?))
            }
            Failed::Plain(Reason::Check) => Hindrance::OnlyIf,
            Failed::RequiresFormula => Hindrance::Requires,
            Failed::Plain(_) => return None,
            Failed::Requires(_, condition) => self.unmet(condition.clone()),
            Failed::Shortfall { attribute, needed, available } => {
                Hindrance::Shortfall { attribute, needed, available }
            }
            Failed::Registered(_, place, _) => Hindrance::Registered(place),
            Failed::NotFinite(_) => Hindrance::NotFinite,
        })
    }

    fn unmet(self, condition: Condition) -> Hindrance<'w> {
        let [missing, present] = condition.culprits(self.tags());
        let forbidden = present.into_iter().flat_map(|tag| self.explain_tag(tag)).collect();
        Hindrance::Tags { condition, missing, forbidden }
    }
}

/// # Explaining
impl AbilityRef<'_> {
    /// What a `commit` would take now. It fails if a formula does.
    pub fn price(self, attempt: Attempt<'_>) -> Result<Price, Error> {
        let (costs, cooldown) = self.quote(attempt.mode(), attempt.targets)?;
        let clock = self.cooldown_clock();
        // As in play, the last bits of a quotient add no turn.
        let turns = Time::from_seconds(cooldown).seconds().ceil();
        let cooldown = if clock.is_some() { turns } else { cooldown };
        Ok(Price { costs, cooldown: cooldown.max(0.0) + 0.0, clock })
    }
}
