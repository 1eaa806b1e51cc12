//! Sweeps, stat weights and comparisons: variants of a scenario, played on the same seeds.

use std::path::Path;

use prowess_core::{AttributeId, Content, ContentBuilder, ContentError, Registry, World, internal};

use super::simulate::simulate;
use super::{Estimate, Figure, Results, SimOptions};
use crate::{Scenario, StageError};

/// Why a variant could not be made.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The content does not load, or has no such number.
    #[error(transparent)]
    Content(#[from] ContentError),
    /// A weight was asked for what is not `actor.Attribute`.
    #[error("`{0}` is not an attribute that one of the actors starts with, as in `mage.Power`")]
    NoAttribute(String),
    /// An actor's attribute cannot start at the value, so the runs would not show it.
    #[error("`{name}` cannot start at {wanted}, since its bounds hold it at {actual}")]
    #[non_exhaustive]
    OutOfBounds {
        /// The actor and the attribute.
        name: String,
        /// What was asked for.
        wanted: f64,
        /// What it would be.
        actual: f64,
    },
}

/// How a [`Variant`] differs from the baseline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Variation {
    /// It is one point of a sweep.
    #[non_exhaustive]
    Value {
        /// The number that is swept.
        name: String,
        /// Its value here.
        value: f64,
    },
    /// An actor starts with more of an attribute.
    #[non_exhaustive]
    Weight {
        /// The actor.
        actor: String,
        /// The attribute.
        attribute: String,
        /// How much more.
        step: f64,
    },
    /// It is another version of the content.
    Version,
}

/// The runs of one variant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// How it differs.
    pub variation: Variation,
    /// Each figure has its change from the baseline. Only a version is held to its ranges.
    pub results: Results,
}

impl Variant {
    /// How much one point of the attribute changes `figure`, if this is a [`Variation::Weight`].
    pub fn weight(&self, figure: &Figure) -> Option<Estimate> {
        let Variation::Weight { step, .. } = self.variation else { return None };
        Some(self.results.get(figure)?.change?.divided_by(step))
    }
}

/// What a [`Study`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Findings {
    /// The scenario as it is.
    pub baseline: Results,
    /// In the order in which they were added.
    pub variants: Vec<Variant>,
}

/// A scenario, and variants of it to set against it.
///
/// The name of a number is `actor.Attribute`, `Definition.parameter`, `Definition.key`, a constant,
/// or a key's whole path such as `effects.Burn.modifiers.0.value`.
pub struct Study<'a> {
    load: Box<dyn Fn() -> ContentBuilder + 'a>,
    /// The numbers that were replaced in the baseline, and so in its variants.
    numbers: Vec<(String, f64)>,
    baseline: Scenario,
    variants: Vec<(Variation, Scenario)>,
}
brief_debug!(Study<'_>, |it| baseline: it.baseline);

impl<'a> Study<'a> {
    /// Of the scenario in a file.
    pub fn load(path: impl AsRef<Path> + 'a, registry: &'a Registry) -> Result<Self, StudyError> {
        Self::new(move || {
            let mut builder = Content::builder();
            builder.register(registry).load(&path);
            builder
        })
    }

    /// Of the scenario in the builder that `load` gives. It is called again for each variant.
    pub fn new(load: impl Fn() -> ContentBuilder + 'a) -> Result<Self, StudyError> {
        let baseline = load().build_scenario()?;
        Ok(Self { load: Box::new(load), numbers: Vec::new(), baseline, variants: Vec::new() })
    }

    /// The scenario that the variants are set against.
    pub fn baseline(&self) -> &Scenario {
        &self.baseline
    }

    /// Replaces a number in the baseline, and in the sweeps and weights that are added afterwards.
    pub fn set(&mut self, name: &str, value: f64) -> Result<&mut Self, StudyError> {
        self.baseline = self.with_number(name, value)?;
        self.numbers.push((name.into(), value));
        Ok(self)
    }

    /// Adds a variant for each value of a number.
    pub fn sweep(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = f64>,
    ) -> Result<&mut Self, StudyError> {
        for value in values {
            let scenario = self.with_number(name, value)?;
            self.variants.push((Variation::Value { name: name.into(), value }, scenario));
        }
        Ok(self)
    }

    /// Adds a variant in which `actor.Attribute` starts `step` higher. The default step, which also
    /// stands in for 0, is a tenth of its base, or 1 if that is 0.
    pub fn weigh(&mut self, name: &str, step: Option<f64>) -> Result<&mut Self, StudyError> {
        let found = self.baseline.first_base(name);
        let (actor, attribute, base) = found.ok_or_else(|| StudyError::NoAttribute(name.into()))?;
        let steps = step.into_iter().chain([base.abs() / 10.0]);
        let step = { steps }.find(|&step| step != 0.0).unwrap_or(1.0);
        let path = format!("scenario.actors.{actor}.attributes.{attribute}");
        let scenario = self.build(&path, base + step)?.starting_at(name, base + step)?;
        let variation =
            Variation::Weight { actor: actor.into(), attribute: attribute.into(), step };
        self.variants.push((variation, scenario));
        Ok(self)
    }

    /// Adds another version of the scenario and its content. Figures are matched by their names.
    pub fn compare(&mut self, version: Scenario) -> &mut Self {
        self.variants.push((Variation::Version, version));
        self
    }

    /// Plays them all. `progress` is told how many seeds are done, and of how many.
    pub fn run(
        &self,
        options: SimOptions,
        progress: impl FnMut(u32, u32),
    ) -> Result<Findings, StageError> {
        let variants = Vec::from_iter(self.variants.iter().map(|(variation, it)| {
            (it, if *variation == Variation::Version { it.ranges() } else { &[] })
        }));
        let (baseline, results) = simulate(&self.baseline, &variants, options, progress)?;
        let variations = self.variants.iter().map(|(variation, _)| variation.clone());
        let variants =
            variations.zip(results).map(|(variation, results)| Variant { variation, results });
        Ok(Findings { baseline, variants: variants.collect() })
    }

    fn with_number(&self, name: &str, value: f64) -> Result<Scenario, StudyError> {
        self.build(name, value)?.starting_at(name, value)
    }

    fn build(&self, name: &str, value: f64) -> Result<Scenario, ContentError> {
        let mut builder = (self.load)();
        let earlier = self.numbers.iter().map(|(name, value)| (name.as_str(), *value));
        for (name, value) in earlier.chain([(name, value)]) {
            internal::set_number(&mut builder, name, value);
        }
        builder.build_scenario()
    }
}

impl Scenario {
    /// The two parts of `actor.Attribute`, and the base that it starts with.
    fn first_base<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str, f64)> {
        let (actor, attribute) = name.rsplit_once('.')?;
        let setup = self.script.actors.iter().find(|setup| setup.name == actor)?;
        let id: AttributeId = self.content().find(attribute).ok()?;
        let mut world = World::new(self.content().clone());
        let mut alone = world.spawn();
        alone.grant_attributes_with(&setup.attribute_sets, &setup.bases).ok()?;
        Some((actor, attribute, alone.read().ok()?.base(id)?))
    }

    fn starting_at(self, name: &str, wanted: f64) -> Result<Self, StudyError> {
        match self.first_base(name) {
            Some((.., actual)) if actual != wanted => {
                Err(StudyError::OutOfBounds { name: name.into(), wanted, actual })
            }
            _ => Ok(self),
        }
    }
}
