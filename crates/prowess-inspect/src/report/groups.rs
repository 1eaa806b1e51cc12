//! Groups actors under the headings of the report.

use std::collections::BTreeMap;

use prowess::{ActorId, ActorRef, View};

use crate::options::KindOf;

/// An index into the groups.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupId(pub(super) usize);

/// One heading. A player's avatars share the player's group, and its projectiles share another.
pub(super) struct Group {
    pub(super) name: String,
    /// The group that the filter shows it with: its first summoner's, or its own.
    pub(super) parent: GroupId,
}

#[derive(Default)]
pub(super) struct ActorGroups {
    pub(super) all: Vec<Group>,
    of_actor: BTreeMap<ActorId, GroupId>,
    /// By parent, for the summons that have no attributes to tell apart.
    summon_groups: BTreeMap<GroupId, GroupId>,
    numbers: BTreeMap<String, u32>,
    nouns: Option<KindOf>,
}

impl ActorGroups {
    pub(super) fn new(nouns: KindOf) -> Self {
        Self { nouns: Some(nouns), ..Self::default() }
    }

    pub(super) fn name(&mut self, actor: ActorId, name: String) {
        let group = self.add(name, None);
        self.of_actor.insert(actor, group);
    }

    pub(super) fn known(&self, actor: ActorId) -> Option<GroupId> {
        self.of_actor.get(&actor).copied()
    }

    /// The actor's group. It is `None` for an actor that spawned and despawned within one tick.
    pub(super) fn group(&mut self, world: View<'_>, id: ActorId) -> Option<GroupId> {
        if let Some(known) = self.known(id) {
            return Some(known);
        }
        let group = self.assign_group(world.actor(id).ok()?);
        self.of_actor.insert(id, group);
        Some(group)
    }

    fn assign_group(&mut self, actor: ActorRef<'_>) -> GroupId {
        let known = |id: Option<ActorId>| self.known(id?);
        let (owner, summoner) = (known(actor.owner()), known(actor.summoner()));
        let has_attributes = actor.attributes().next().is_some();
        match (owner, summoner.map(|GroupId(at)| self.all[at].parent)) {
            (Some(owner), _) if !has_attributes => owner,
            (_, Some(parent)) if has_attributes => {
                self.add_numbered(format!("{}: summon", self.all[parent.0].name), Some(parent))
            }
            (_, Some(parent)) => self.summon_groups.get(&parent).copied().unwrap_or_else(|| {
                let shared =
                    self.add(format!("{}: summons", self.all[parent.0].name), Some(parent));
                *self.summon_groups.entry(parent).or_insert(shared)
            }),
            _ => {
                let noun = self.nouns.and_then(|noun| noun(actor)).unwrap_or("Actor");
                self.add_numbered(noun.into(), None)
            }
        }
    }

    fn add_numbered(&mut self, noun: String, parent: Option<GroupId>) -> GroupId {
        let number = self.numbers.entry(noun.clone()).or_default();
        *number += 1;
        let name = format!("{noun} {number}");
        self.add(name, parent)
    }

    fn add(&mut self, name: String, parent: Option<GroupId>) -> GroupId {
        let id = GroupId(self.all.len());
        self.all.push(Group { name, parent: parent.unwrap_or(id) });
        id
    }
}
