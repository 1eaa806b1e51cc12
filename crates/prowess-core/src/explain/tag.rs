//! Where an actor's tags come from.

use crate::{AbilityId, ActorId, ActorRef, EffectId, EffectRef, Tag};

/// Some of the count of one tag.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TagGrant<'w> {
    /// The tag itself, which may be a descendant of the one that was asked about.
    pub tag: Tag,
    /// How much it adds to the count.
    pub count: u32,
    /// Who holds it on the actor.
    pub by: Granter<'w>,
}

/// What holds a tag on an actor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Granter<'w> {
    /// A lasting effect, which may be a cooldown or a dynamic tag.
    Effect(EffectRef<'w>),
    /// A running ability, through `owned_tags` or a `scope`.
    Ability(AbilityId),
    /// The lasting cue with that tag.
    #[non_exhaustive]
    Cue {
        /// The effect that started it.
        effect: Option<EffectId>,
        /// Who started it.
        instigator: Option<ActorId>,
    },
    /// A call to [`add_tag`](crate::ActorMut::add_tag), or a scenario.
    Game,
    /// Something on the server that this machine is not told of.
    Unknown,
}

/// # Explaining
impl<'w> ActorRef<'w> {
    /// Every grant of `tag` and its descendants. Their counts add up to the tag's.
    pub fn explain_tag(self, tag: Tag) -> Vec<TagGrant<'w>> {
        let held = self.tags().iter().filter(|held| held.matches(tag));
        held.flat_map(|held| self.grants_of(held)).collect()
    }

    fn grants_of(self, tag: Tag) -> Vec<TagGrant<'w>> {
        let (content, state) = (self.view.content, self.state());
        let mut found = Vec::new();
        for (effect, held) in self.effects().zip(state.effects.list.iter()) {
            let count = held.granted_now(content).filter(|&own| own == tag).count();
            found.push((Granter::Effect(effect), count as u32));
        }
        for run in state.abilities.runs.iter() {
            let count = run.held_tags(content).filter(|&own| own == tag).count();
            found.push((Granter::Ability(run.ability), count as u32));
        }
        for cue in state.extras.cues.iter().filter(|cue| cue.tag == tag) {
            found.push((
                Granter::Cue { effect: cue.numbers.effect, instigator: cue.numbers.instigator },
                cue.holders,
            ));
        }
        found.push((Granter::Game, state.extras.loose_tags.exact_count(tag)));
        let unexplained = |left: u32, (_, count): &(_, u32)| left.saturating_sub(*count);
        found.push((Granter::Unknown, found.iter().fold(state.tags.exact_count(tag), unexplained)));
        let present = found.into_iter().filter(|&(_, count)| count > 0);
        present.map(|(by, count)| TagGrant { tag, count, by }).collect()
    }
}
