//! What is measured in a run.

use std::collections::BTreeMap;
use std::fmt;

use prowess_core::internal::Keyword;

/// A kind of [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Metric {
    /// The seconds that the run lasted.
    Length,
    /// 1 if nobody won.
    DrawRate,
    /// 1 if the actor won.
    WinRate,
    /// 1 if the actor fell.
    DeathRate,
    /// The seconds until the actor first fell. A run in which it never did has none.
    TimeToKill,
    /// Damage dealt to others, each second.
    Dps,
    /// Healing done, each second.
    Hps,
    /// Damage taken, each second.
    Dtps,
    /// How often an ability started.
    Casts,
    /// An ability's damage over its casts. A run in which it dealt none, or was not cast, has none.
    DamagePerCast,
    /// The share of the run in which an effect was active on the actor.
    Uptime,
    /// What costs took of an attribute, each second.
    Spent,
    /// The gains and regeneration that an attribute's `max` cut off, each second.
    Wasted,
}

impl Keyword for Metric {
    const ALL: &'static [(&'static str, Self)] = &[
        ("length", Self::Length),
        ("draw_rate", Self::DrawRate),
        ("win_rate", Self::WinRate),
        ("death_rate", Self::DeathRate),
        ("time_to_kill", Self::TimeToKill),
        ("dps", Self::Dps),
        ("hps", Self::Hps),
        ("dtps", Self::Dtps),
        ("casts", Self::Casts),
        ("damage_per_cast", Self::DamagePerCast),
        ("uptime", Self::Uptime),
        ("spent", Self::Spent),
        ("wasted", Self::Wasted),
    ];
}

impl Metric {
    /// Whether it is 0 or 1 in each run.
    pub fn is_rate(self) -> bool {
        matches!(self, Self::DrawRate | Self::WinRate | Self::DeathRate)
    }

    /// Whether it lies between 0 and 1, so that it reads best as a percentage.
    pub fn is_share(self) -> bool {
        self.is_rate() || self == Self::Uptime
    }

    /// What a run counts as if nothing of the kind happened in it.
    pub(super) fn if_absent(self) -> Option<f64> {
        (!matches!(self, Self::TimeToKill | Self::DamagePerCast)).then_some(0.0)
    }
}

/// The word that content uses.
impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::ALL[*self as usize].0)
    }
}

/// The definition that a [`Figure`] is about. It is a name, so that versions of content compare.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subject {
    /// An ability, with all that follows from it.
    Ability(String),
    /// An effect.
    Effect(String),
    /// An attribute.
    Attribute(String),
}

impl Subject {
    /// `ability`, `effect` or `attribute`, and the name.
    pub fn kind_and_name(&self) -> (&'static str, &str) {
        match self {
            Self::Ability(name) => ("ability", name),
            Self::Effect(name) => ("effect", name),
            Self::Attribute(name) => ("attribute", name),
        }
    }
}

/// One number that each run gives. It displays as its name, such as `mage.dps.Fireball`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[must_use]
#[non_exhaustive]
pub struct Figure {
    /// Whose it is, unless it is the whole run's.
    pub actor: Option<String>,
    /// What it measures.
    pub metric: Metric,
    /// What it is about, unless it is a total.
    pub subject: Option<Subject>,
}

impl Figure {
    /// One of the whole run.
    pub fn new(metric: Metric) -> Self {
        Self { actor: None, metric, subject: None }
    }

    /// Makes it an actor's.
    pub fn of(self, actor: impl Into<String>) -> Self {
        Self { actor: Some(actor.into()), ..self }
    }

    /// Narrows it to one definition.
    pub fn about(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.actor.iter().try_for_each(|actor| write!(f, "{actor}."))?;
        write!(f, "{}", self.metric)?;
        match &self.subject {
            // An ability and an effect may share a name.
            Some(Subject::Effect(name)) if self.metric != Metric::Uptime => {
                write!(f, ".effect.{name}")
            }
            Some(subject) => write!(f, ".{}", subject.kind_and_name().1),
            None => Ok(()),
        }
    }
}

/// The figures of one run.
pub(super) type Sample = BTreeMap<Figure, f64>;
