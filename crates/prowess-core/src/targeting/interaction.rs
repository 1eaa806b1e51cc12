//! Whether `interacts_if` and `found_if` let one actor find another.

use std::cell::Cell;

use crate::effects::EffectDef;
use crate::formula::{Inputs, Test};
use crate::{ActorRef, Error, Role};

thread_local! {
    /// One of the tests is being worked out. A `within` in it finds everyone, or it would never end.
    static IS_TESTING: Cell<bool> = const { Cell::new(false) };
}

/// Clears the flag, even if a game's function unwinds.
struct Testing;

impl Drop for Testing {
    fn drop(&mut self) {
        IS_TESTING.set(false);
    }
}

#[inline]
pub(crate) fn may_find(seeker: ActorRef<'_>, body: ActorRef<'_>) -> Result<bool, Error> {
    if seeker.view.content.uses.interactions { test(seeker, body) } else { Ok(true) }
}

/// Whether the body's part in [`may_find`] can change while neither it nor its owner does.
pub(crate) fn depends_on_others(body: ActorRef<'_>) -> bool {
    let (own, content) = (body.owner_or_self(), body.view.content);
    let mut held = own.state().effects.active().map(|it| &content.effects[it.spec.effect]);
    own.summoner().or(own.state().next_in_line()).is_some()
        || held.any(|def| def.interacts_if.formula.is_some() || def.found_if.formula.is_some())
}

#[inline(never)]
fn test(seeker: ActorRef<'_>, body: ActorRef<'_>) -> Result<bool, Error> {
    let (seeker, other) = (seeker.owner_or_self(), body.owner_or_self());
    if seeker.credited() == other.credited() || IS_TESTING.replace(true) {
        return Ok(true);
    }
    let (_testing, world) = (Testing, seeker.view);
    for (own, about) in [(seeker, other), (other, seeker)] {
        for holder in world.line(own.state()) {
            if !allows(world.actor(holder.id)?, about, |def| &def.interacts_if)? {
                return Ok(false);
            }
        }
    }
    allows(other, seeker, |def| &def.found_if)
}

/// Whether `other`, or whoever is credited with it, passes that key of each of the holder's effects.
fn allows(
    holder: ActorRef<'_>,
    other: ActorRef<'_>,
    key: fn(&EffectDef) -> &Test,
) -> Result<bool, Error> {
    for held in holder.state().effects.active() {
        let def = &holder.view.content.effects[held.spec.effect];
        // A client is not sent the variables and parameters of another's effects.
        let is_unknown = || {
            holder.role() == Role::Replica
                && !(def.variables.is_empty() && def.params.inherited.is_empty())
        };
        let test = key(def);
        if test.is_empty() || test.formula.is_some() && is_unknown() {
            continue;
        }
        let other = holder.view.actor(other.credited()).unwrap_or(other);
        let inputs = Inputs::of_effect(holder, &held.spec);
        if !inputs.with_element(&other.id().into(), |it| test.allows(other.tags(), it))? {
            return Ok(false);
        }
    }
    Ok(true)
}
