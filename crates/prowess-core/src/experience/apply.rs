use serde::{Deserialize, Serialize};

use super::{Addition, Experience, Machine};
use crate::{ActorMut, Def, Error, SetHandle, Tag};

/// What an experience has added to one actor.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(super) struct Applied {
    sets: Vec<SetHandle>,
    components: Vec<Tag>,
}

/// Runs an experience's server-side actions on an actor of one `kind`: it grants the ability sets,
/// and each component's tag. Whatever an earlier experience added is [withdrawn](withdraw) first.
///
/// Inputs, widgets and client components are the engine's: see [`Experience::additions`].
pub fn apply(
    actor: &mut ActorMut<'_>,
    experience: Def<Experience>,
    kind: Tag,
) -> Result<(), Error> {
    let content = actor.content();
    content.check(kind)?;
    let additions = content.get(experience)?.additions(content, kind, Machine::Server);
    withdraw(actor)?;
    let mut applied = Applied::default();
    for addition in additions {
        match *addition {
            Addition::AbilitySet(set) => applied.sets.push(actor.grant_set(set)?),
            Addition::Component(tag) => {
                actor.add_tag(tag)?;
                applied.components.push(tag);
            }
            Addition::Inputs(_) | Addition::Widget(_) => {}
        }
    }
    actor.insert(applied)
}

/// Takes back exactly what [`apply`] added, newest first.
pub fn withdraw(actor: &mut ActorMut<'_>) -> Result<(), Error> {
    let applied = actor.get_mut::<Applied>().map(std::mem::take).unwrap_or_default();
    actor.remove::<Applied>()?;
    for set in applied.sets.into_iter().rev() {
        match actor.revoke_set(set) {
            Ok(()) | Err(Error::StaleHandle) => {}
            Err(error) => return Err(error),
        }
    }
    applied.components.into_iter().try_for_each(|tag| actor.remove_tag(tag).map(drop))
}
