//! Short ways to write the kit's small steps and checks, and to read their keys.

use std::ops::RangeInclusive;

use prowess::*;

/// The value of `key`, or else whatever is called `stock_name`.
pub(crate) fn named<T: FromContent>(
    keys: &mut Keys<'_, '_>,
    key: &'static str,
    stock_name: &str,
) -> Option<T> {
    if keys.has(key) {
        keys.optional(key)
    } else {
        keys.optional(key).or_else(|| keys.named(stock_name))
    }
}

/// Lengths, speeds and factors stop here, so that no product of them overflows an `f32`.
const LARGEST: f64 = 1e6;

/// A number that is not negative.
pub(crate) fn amount(keys: &mut Keys<'_, '_>, key: &'static str, default: f32) -> f32 {
    keys.number_in(key, 0.0..=LARGEST).map_or(default, |number| number as f32)
}

/// A whole number within `range`.
pub(crate) fn whole(
    keys: &mut Keys<'_, '_>,
    key: &'static str,
    range: RangeInclusive<u32>,
) -> Option<u32> {
    keys.optional::<u32>(key)?;
    keys.number_in(key, f64::from(*range.start())..=f64::from(*range.end())).map(|n| n as u32)
}

/// A place or an offset.
pub(crate) fn point(keys: &mut Keys<'_, '_>, key: &'static str) -> Option<Vec3> {
    let point: Vec3 = keys.optional(key)?;
    let is_near = f64::from(point.abs().max_element()) <= LARGEST;
    if !is_near {
        keys.reject(key, format!("`{key}` must lie within {LARGEST} m of the origin"));
    }
    is_near.then_some(point)
}

/// A step that happens at once.
pub(crate) struct Instant<F>(F);

pub(crate) fn instant<F>(act: F) -> Option<Instant<F>>
where
    F: Fn(&mut StepContext<'_>) -> Result<(), Error>,
{
    Some(Instant(act))
}

impl<F> Step for Instant<F>
where
    F: Fn(&mut StepContext<'_>) -> Result<(), Error> + Send + Sync + 'static,
{
    type State = ();

    fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
        self.0(context).and(Ok(Flow::Next))
    }
}

pub(crate) struct Test<F>(F);

pub(crate) fn test<F: Fn(&Subject<'_>) -> bool>(passes: F) -> Option<Test<F>> {
    Some(Test(passes))
}

impl<F: Fn(&Subject<'_>) -> bool + Send + Sync + 'static> Check for Test<F> {
    fn passes(&self, subject: &Subject<'_>) -> bool {
        self.0(subject)
    }
}

/// Stores `value` only if it differs, so that an actor at rest does not count as changed.
pub(crate) fn store<T: GameState>(actor: &mut ActorMut<'_>, value: T) -> Result<(), Error> {
    if actor.read()?.get() == Some(&value) { Ok(()) } else { actor.insert(value) }
}

/// Gives the actor one loose `tag`, or none.
pub(crate) fn set_tag(
    actor: &mut ActorMut<'_>,
    tag: Tag,
    was_held: bool,
    is_held: bool,
) -> Result<(), Error> {
    match (was_held, is_held) {
        (false, true) => actor.add_tag(tag),
        (true, false) => actor.remove_tag(tag).map(drop),
        _ => Ok(()),
    }
}

/// Applies `spec`, and ignores the refusals that are part of play, such as an immunity.
pub(crate) fn try_apply(target: &mut ActorMut<'_>, spec: &Spec) -> Result<(), Error> {
    use ApplyError::*;
    match target.apply(spec) {
        Ok(_) | Err(Error::Apply(Immune(_) | Tags | Chance | Check | Overflow | Leaving)) => Ok(()),
        Err(error) => Err(error),
    }
}
