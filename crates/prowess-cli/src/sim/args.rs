//! The arguments of `prowess sim`.

use std::path::PathBuf;

use prowess::TickRate;

use crate::html_report::ReportArgs;

/// The most points in one sweep, so that a slip in its step is an error instead of a hang.
const MOST_POINTS: f64 = 1_000.0;
/// The steps of a sweep that gives none.
const DEFAULT_STEPS: f64 = 10.0;

#[derive(clap::Args)]
#[command(
    after_help = "A NAME is actor.Attribute, Definition.parameter, Definition.key, a constant, \
                        or a key's whole path such as effects.Burn.modifiers.0.value."
)]
pub(crate) struct SimArgs {
    /// A file with a [scenario] table
    pub(super) scenario: PathBuf,
    /// How many seeds to play [default: the fight's `runs`, or 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) runs: Option<u32>,
    /// The seed of the first run, instead of the scenario's own
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// The most threads, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) threads: Option<u16>,
    /// Ticks a second, instead of the scenario's own rate
    #[arg(long, value_name = "N", value_parser = crate::content::tick_rate)]
    pub(super) tick_rate: Option<TickRate>,
    /// Replace one number, as in mage.Power=12
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(super) set: Vec<(String, f64)>,
    /// Also play each value of a number, as in Firebolt.might=1..3:0.5 or mage.Power=10,15,30
    #[arg(long, value_name = "NAME=VALUES", value_parser = sweep)]
    pub(super) sweep: Vec<(String, Vec<f64>)>,
    /// Work out what a point of each attribute is worth, as in mage.Power,mage.Crit=0.05
    #[arg(long, value_name = "ACTOR.ATTRIBUTE[=STEP]", value_delimiter = ',', value_parser = weight)]
    pub(super) weights: Vec<(String, Option<f64>)>,
    /// Also play another version of the scenario and its content, and show what changes
    #[arg(long, value_name = "SCENARIO")]
    pub(super) compare: Option<PathBuf>,
    /// Print only these figures, and weigh by them, as in mage.dps,knight.win_rate. A kind alone ranks all actors
    #[arg(long, value_name = "FIGURE", value_delimiter = ',')]
    pub(super) figure: Vec<String>,
    #[command(flatten)]
    pub(super) page: ReportArgs,
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}

fn split(text: &str) -> Result<(String, &str), String> {
    let (name, value) = text.split_once('=').ok_or("expected a name, `=` and a value")?;
    Ok((name.trim().into(), value))
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = split(text)?;
    Ok((name, number(value)?))
}

fn weight(text: &str) -> Result<(String, Option<f64>), String> {
    match text.contains('=').then(|| assignment(text)).transpose()? {
        Some((_, 0.0)) => Err("a step of 0 changes nothing".into()),
        Some((name, step)) => Ok((name, Some(step))),
        None => Ok((text.trim().into(), None)),
    }
}

fn sweep(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = split(text)?;
    let Some((from, rest)) = values.split_once("..") else {
        return Ok((name, values.split(',').map(number).collect::<Result<_, _>>()?));
    };
    let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
    let (from, to) = (number(from)?, number(to)?);
    let step = step.map_or(Ok((to - from) / DEFAULT_STEPS), number)?;
    let steps = ((to - from) / step + 1e-9).floor();
    if !(from < to && step > 0.0) {
        return Err("expected FROM..TO or FROM..TO:STEP, going up".into());
    } else if !(0.0..MOST_POINTS).contains(&steps) {
        return Err(format!("a sweep may have {MOST_POINTS} points"));
    }
    // Rounding to twelve digits makes 3 times 0.1 the 0.3 that was meant.
    let point = |at: u32| number(&format!("{:.11e}", from + step * f64::from(at)));
    Ok((name, (0..=steps as u32).map(point).collect::<Result<_, _>>()?))
}
