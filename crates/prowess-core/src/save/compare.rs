//! Finding the first field in which two saves differ.

use std::collections::BTreeSet;
use std::fmt;

use super::Save;
use super::tree::{Tree, unmarked};
use crate::ActorId;

/// A field with different values in two saves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The actor that has the field, unless the world as a whole does.
    pub actor: Option<ActorId>,
    /// The path to the field, such as `attributes.values.Health.base`. It is empty if only one
    /// save has the actor.
    pub field: String,
    /// Its value in the first save, as JSON, or `nothing`.
    pub ours: String,
    /// Its value in the second.
    pub theirs: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.actor.iter().try_for_each(|actor| write!(f, "actor {actor} "))?;
        write!(f, "{}: {} against {}", self.field, self.ours, self.theirs)
    }
}

impl Save {
    /// The first field of the state that differs from `other`'s, looking at actors in the order of
    /// their ids. The two may be of different content, since they are compared by name.
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        let ids: BTreeSet<_> = self.actors().chain(other.actors()).collect();
        let in_actor = |id: ActorId| match [self, other].map(|save| save.0.actor(id.into())) {
            [ours, theirs] if ours == theirs => None,
            [Some(ours), Some(theirs)] => between(Some(id), ours, theirs),
            pair => {
                let [ours, theirs] = pair.map(|it| it.map_or("nothing", |_| "an actor").into());
                Some(Difference { actor: Some(id), field: String::new(), ours, theirs })
            }
        };
        ids.into_iter().find_map(in_actor).or_else(|| between(None, &self.0.world, &other.0.world))
    }
}

fn between<T: serde::Serialize>(
    actor: Option<ActorId>,
    ours: &T,
    theirs: &T,
) -> Option<Difference> {
    let [ours, theirs] = [ours, theirs].map(|value| serde_json::to_value(value).ok());
    let (field, [ours, theirs]) = descend(String::new(), [ours.as_ref(), theirs.as_ref()])?;
    Some(Difference { actor, field: field.trim_start_matches('.').into(), ours, theirs })
}

/// What a marker holds.
fn bare(tree: &Tree) -> &Tree {
    unmarked(tree).map_or(tree, |(_, inner)| bare(inner))
}

fn descend(path: String, pair: [Option<&Tree>; 2]) -> Option<(String, [String; 2])> {
    let inner = match pair.map(|tree| tree.map(bare)) {
        _ if pair[0] == pair[1] => return None,
        [Some(Tree::Array(a)), Some(Tree::Array(b))] => (0..a.len().max(b.len()))
            .find_map(|at| descend(format!("{path}[{at}]"), [a.get(at), b.get(at)])),
        [Some(Tree::Object(a)), Some(Tree::Object(b))] => {
            BTreeSet::from_iter(a.keys().chain(b.keys()))
                .into_iter()
                .find_map(|key| descend(format!("{path}.{key}"), [a.get(key), b.get(key)]))
        }
        _ => None,
    };
    let show = |tree: Option<&Tree>| tree.map_or("nothing".into(), |tree| bare(tree).to_string());
    inner.or_else(|| Some((path, pair.map(show))))
}
