use std::collections::{BTreeMap, BTreeSet};

use super::format::{self, EffectName, Id, Moment};
use super::{Loss, Lost, Migration, SaveError};
use crate::actors::Actors;
use crate::clocks::{Pace, Timebase};
use crate::content::Keyword;
use crate::formula::Name;
use crate::grants::Relisting;
use crate::host::HostTypes;
use crate::ids::RunKey;
use crate::ids::Serial;
use crate::{
    AbilityId, ActorId, AttributeId, Content, EffectHandle, EffectId, Named, TagCounts, TagSet,
    Time,
};

/// Input that a server of 0.1.0 saved with each client's actor. A load ends all input, so it is no loss.
const RETIRED_INPUT: &str = "prowess_net.view";

/// Work on one loaded actor that must wait until the whole world is in place.
pub(crate) enum Repair {
    /// Its set has gained this attribute.
    Initialise(AttributeId),
    /// The effect's formulas now read these captures, by position.
    Capture(Serial, Vec<usize>),
    /// The run cannot go on.
    Cancel(RunKey),
    /// The run that held these stacks is gone.
    TakeBack(EffectHandle, u32),
    /// An ability set that it holds lists other things now.
    Relist(Box<Relisting>),
}

/// Gives saved actors ids that the world has never used.
pub(crate) struct ActorIdRemap<'w> {
    present: &'w Actors,
    next: ActorId,
    /// It also holds the actors that were only referred to, whose new ids nobody will have.
    ids: BTreeMap<ActorId, ActorId>,
}

impl<'w> ActorIdRemap<'w> {
    pub(crate) fn new(present: &'w Actors, next: ActorId) -> Self {
        Self { present, next, ids: BTreeMap::new() }
    }

    fn id(&mut self, saved: ActorId) -> ActorId {
        *self.ids.entry(saved).or_insert_with(|| {
            while self.present.find(self.next).is_some() {
                self.next = self.next.next();
            }
            let id = self.next;
            self.next = id.next();
            id
        })
    }
}

/// Turns names into ids and the time from now into moments, noting all that is lost on the way.
pub(crate) struct Loader<'w> {
    pub(crate) content: &'w Content,
    pub(crate) host: Option<&'w HostTypes>,
    pub(crate) now: Time,
    remap: Option<ActorIdRemap<'w>>,
    /// The ids of the saved actors, then and now.
    actors: BTreeMap<ActorId, ActorId>,
    /// The actor that is being loaded.
    pub(crate) holder: Option<ActorId>,
    pub(crate) pace: Pace,
    pub(crate) repairs: Vec<Repair>,
    renamed: BTreeMap<Name, Name>,
    losses: BTreeSet<Loss>,
    is_damaged: bool,
}

impl<'w> Loader<'w> {
    /// Without `remap`, actors keep their ids.
    pub(crate) fn new(
        content: &'w Content,
        host: Option<&'w HostTypes>,
        now: Time,
        saved: impl Iterator<Item = ActorId>,
        mut remap: Option<ActorIdRemap<'w>>,
    ) -> Self {
        let renumber = |id| (id, remap.as_mut().map_or(id, |remap| remap.id(id)));
        let actors = saved.map(renumber).collect();
        let (holder, pace, repairs, losses, is_damaged) = Default::default();
        let renamed = content.renamed_digests();
        Self {
            content,
            host,
            now,
            remap,
            actors,
            holder,
            pace,
            repairs,
            renamed,
            losses,
            is_damaged,
        }
    }

    /// What a saved digest is now, which differs if it was made from a name that is redirected.
    pub(crate) fn digest(&self, saved: u64) -> Name {
        self.renamed.get(&Name(saved)).copied().unwrap_or(Name(saved))
    }

    /// The id for the world's next actor, if the remap has taken some.
    pub(crate) fn next_actor(&self) -> Option<ActorId> {
        self.remap.as_ref().map(|remap| remap.next)
    }

    pub(crate) fn finish(self) -> Result<Migration, SaveError> {
        if self.is_damaged { Err(SaveError::Damaged) } else { Ok(self.into_migration()) }
    }

    pub(crate) fn into_migration(self) -> Migration {
        Migration { losses: Vec::from_iter(self.losses), actors: self.actors }
    }

    pub(crate) fn lose(&mut self, what: Lost) {
        self.losses.insert(Loss { actor: self.holder, what });
    }

    /// Refuses the whole save unless `found` is something.
    pub(crate) fn require<T>(&mut self, found: Option<T>) -> Option<T> {
        self.is_damaged |= found.is_none();
        found
    }

    pub(crate) fn known<T>(&mut self, found: Option<T>, noun: &str, name: &str) -> Option<T> {
        if found.is_none() {
            self.lose(Lost::Definition { noun: noun.into(), name: name.into() });
        }
        found
    }

    pub(crate) fn find<T: Named>(&mut self, name: &str) -> Option<T> {
        self.known(T::find(&self.content.vocabulary, name), T::NOUN, name)
    }

    pub(crate) fn find_any<T: Named>(&mut self, name: &Option<String>) -> Option<T> {
        self.find(name.as_ref()?)
    }

    /// For the kinds of definition that go by their key, such as `responses`.
    pub(crate) fn position(&mut self, kind: &str, name: &str) -> Option<usize> {
        let kind = self.content.vocabulary.kind(kind).ok_or(kind);
        let position = kind.ok().and_then(|kind| kind.names.position(name));
        self.known(position, kind.map_or_else(|key| key, |kind| kind.noun), name)
    }

    pub(crate) fn state_kind(&mut self, name: &str) -> Option<usize> {
        if name == RETIRED_INPUT { None } else { self.position("states", name) }
    }

    pub(crate) fn effect(&mut self, name: &EffectName) -> Option<EffectId> {
        match name {
            EffectName::Named(name) => self.find(name),
            EffectName::DynamicTag => Some(self.content.dynamic_tag_effect),
            EffectName::CooldownOf(name) => {
                let cooldown = &self.content.abilities[self.find::<AbilityId>(name)?].cooldown;
                if cooldown.is_none() {
                    self.lose(Lost::Cooldown(name.clone()));
                }
                cooldown.as_ref().map(|cooldown| cooldown.effect)
            }
        }
    }

    pub(crate) fn tags(&mut self, names: &[String]) -> TagSet {
        names.iter().filter_map(|name| self.find(name)).collect()
    }

    /// Redirects may have merged tags.
    pub(crate) fn counts(&mut self, saved: &BTreeMap<String, u32>) -> TagCounts {
        let mut counts = TagCounts::default();
        for (name, &count) in saved {
            if let Some(tag) = self.find(name) {
                counts.set(tag, counts.exact_count(tag).saturating_add(count));
            }
        }
        counts
    }

    pub(crate) fn word<T: Keyword + Default>(&mut self, word: &str) -> T {
        self.require(T::from_keyword(word)).unwrap_or_default()
    }

    pub(crate) fn moment(&self, moment: Moment) -> Time {
        self.moment_on(Timebase::World, moment)
    }

    pub(crate) fn moment_on(&self, base: Timebase, moment: Moment) -> Time {
        self.pace.reading(base, self.now) + Time::from_units(moment)
    }

    /// Nothing is overdue, since catching up on a long time could take as long.
    pub(crate) fn due(&self, base: Timebase, moment: Moment) -> Time {
        self.moment_on(base, moment.max(0))
    }

    pub(crate) fn actor(&mut self, saved: Id) -> ActorId {
        let saved = saved.into();
        let Some(remap) = &mut self.remap else { return saved };
        let id = remap.id(saved);
        if !self.actors.contains_key(&saved) {
            self.lose(Lost::Actor(saved));
        }
        id
    }

    pub(crate) fn any_actor(&mut self, saved: Option<Id>) -> Option<ActorId> {
        saved.map(|saved| self.actor(saved))
    }

    /// For a relation that makes no sense with an actor that was left behind.
    pub(crate) fn companion(&mut self, saved: Option<Id>) -> Option<ActorId> {
        self.actor(saved?);
        self.if_it_came(saved?)
    }

    /// The same, for a relation that outlives the other actor, whose absence is thus no loss.
    pub(crate) fn if_it_came(&self, saved: Id) -> Option<ActorId> {
        let saved = saved.into();
        self.remap.as_ref().map_or(Some(saved), |_| self.actors.get(&saved).copied())
    }

    pub(crate) fn stacks(&mut self, saved: &format::Stacks) -> (EffectHandle, u32) {
        (EffectHandle { actor: self.actor(saved.actor), serial: Serial(saved.effect) }, saved.count)
    }

    /// Whether a saved text says what `present` does, but for redirects.
    pub(crate) fn reads_alike(&self, saved: &str, present: &str) -> bool {
        self.content.vocabulary.reads_alike(saved, present)
    }

    /// The saved capture that `wanted` describes. One read may be captured twice, so the one that
    /// is still in place comes first.
    pub(crate) fn capture<'s, T>(
        &self,
        saved: &'s [T],
        text: impl Fn(&T) -> &str,
        (at, wanted): (usize, &str),
    ) -> Option<&'s T> {
        saved.get(at).into_iter().chain(saved).find(|saved| self.reads_alike(text(saved), wanted))
    }
}
