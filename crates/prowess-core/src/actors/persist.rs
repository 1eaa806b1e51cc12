//! An actor in a save.

use super::line::Inherited;
use super::random::{Randomness, Stream};
use super::state::Extras;
use super::summons::SummonRecord;
use super::{ActorState, Avatar, Memory};
use crate::abilities::AbilityState;
use crate::attributes::Attributes;
use crate::auras::Cover;
use crate::clocks::{Clocks, Timebase};
use crate::cues::LastingCue;
use crate::effects::{ActiveEffects, KeptRoll};
use crate::grants::Receipt;
use crate::host::persist::{self as host, SAVED_PREFIX};
use crate::ids::Serial;
use crate::motion::MotionState;
use crate::registry::GameStates;
use crate::save::{Loader, Saver, format};
use crate::store::Lazy;
use crate::{ActorId, Spec, Team};

impl ActorState {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Actor {
        let Self { id, attributes, tags, effects, abilities, extras, random } = self;
        let Randomness { predicted: Stream { key, drawn }, drawn_by_server } = *random;
        saver.pace.set(*self.pace());
        let kinds = &saver.content.rules.states;
        let state =
            extras.game.packed().filter(|(kind, _)| !host::is_saved_by_name(kinds[*kind].type_id));
        let state = state.map(|(kind, packed)| {
            let name = saver.content.vocabulary.states.at(kind).unwrap_or_default();
            (name.into(), saver.value(kinds[kind].shape, &packed))
        });
        let hosts = host::save(&extras.game, saver).into_iter();
        let state =
            state.chain(hosts.map(|(name, value)| (format!("{SAVED_PREFIX}{name}"), value)));
        format::Actor {
            id: (*id).into(),
            attributes: attributes.save(saver),
            tags: saver.counts(tags),
            effects: effects.save(saver),
            abilities: saver.writes(abilities).then(|| abilities.save(saver)),
            extras: saver.writes(extras).then(|| extras.save(self.avatar(), saver)),
            state: state.collect(),
            random: format::Random { key, drawn, drawn_by_server },
        }
    }

    /// It fails if the result could not be run.
    pub(crate) fn load(saved: &format::Actor, loader: &mut Loader<'_>) -> Option<Self> {
        let format::Actor { id, attributes, tags, effects, abilities, extras, state, random } =
            saved;
        let format::Random { key, drawn, drawn_by_server } = *random;
        let id = loader.actor(*id);
        loader.holder = Some(id);
        let extras = Lazy::from(extras.as_ref().map(|saved| Extras::load(saved, id, loader)));
        loader.pace = extras.clocks.pace;
        let mut actor = Self {
            id,
            attributes: Attributes::load(attributes, loader),
            tags: loader.counts(tags),
            effects: ActiveEffects::load(effects, loader),
            abilities: Lazy::from(
                abilities.as_ref().map(|saved| AbilityState::load(saved, loader)),
            ),
            extras,
            random: Randomness { predicted: Stream { key, drawn }, drawn_by_server },
        };
        let hosts =
            state.iter().filter_map(|(name, it)| Some((name.strip_prefix(SAVED_PREFIX)?, it)));
        let hosts = host::load(hosts, loader);
        if hosts.kinds().next().is_some() {
            actor.extras.edit().game = hosts;
        }
        for (name, value) in state.iter().filter(|(name, _)| !name.starts_with(SAVED_PREFIX)) {
            let Some(kind) = loader.state_kind(name) else { continue };
            let registered = loader.content.rules.states[kind];
            if let Some(packed) = loader.value(registered.shape, value) {
                (registered.decode)(&packed, kind, &mut actor.extras.edit().game);
            }
        }
        let Self { attributes, effects, .. } = &mut actor;
        attributes.modifiers.retain(|modifier| effects.still_hold(loader.content, modifier));
        actor.admit(loader.content).then_some(actor)
    }
}

impl Extras {
    fn save(&self, avatar: Option<ActorId>, saver: &Saver<'_>) -> format::Extras {
        let Self {
            // The actor saves these two.
            game: _,
            avatar: _,
            position,
            team,
            owner,
            summoner,
            next_in_line,
            inherited,
            summons: [unpredicted_summons, predicted_summons],
            carried,
            despawn_at,
            loose_tags,
            cues,
            cues_muted,
            receipts,
            rolls,
            last_set,
            is_global,
            clocks,
            covers,
            pets,
            is_untargetable,
            memory,
            motion,
        } = self;
        let pet = |&SummonRecord { id, ends_with_summoner }| format::SummonRecord {
            id: id.into(),
            ends_with_summoner,
        };
        let value = |&Inherited { id, base, current }| {
            (saver.name(id), format::Attribute { base, current })
        };
        format::Extras {
            position: position.map(Into::into),
            team: team.map(|Team(team)| team),
            avatar: avatar.map(Into::into),
            owner: owner.map(Into::into),
            summoner: summoner.map(Into::into),
            next_in_line: next_in_line.map(Into::into),
            inherited: inherited.iter().map(value).collect(),
            unpredicted_summons: unpredicted_summons.0,
            predicted_summons: predicted_summons.0,
            carried: carried.iter().map(|spec| spec.save(saver)).collect(),
            despawn_at: despawn_at.map(|time| saver.moment_on(Timebase::Own, time)),
            loose_tags: saver.counts(loose_tags),
            cues: cues.iter().map(|cue| cue.save(saver)).collect(),
            cues_muted: *cues_muted,
            receipts: receipts.iter().map(|receipt| receipt.save(saver)).collect(),
            rolls: rolls.iter().map(|kept| kept.save(saver)).collect(),
            last_set: last_set.0,
            is_global: *is_global,
            clocks: saver.writes(clocks).then(|| clocks.save(saver)),
            covers: covers.iter().map(|cover| cover.save(saver)).collect(),
            pets: pets.iter().map(pet).collect(),
            is_untargetable: *is_untargetable,
            memory: saver.writes(memory).then(|| memory.save(saver)),
            motion: motion.save(saver),
        }
    }

    fn load(saved: &format::Extras, id: ActorId, loader: &mut Loader<'_>) -> Self {
        let format::Extras {
            position,
            team,
            avatar,
            owner,
            summoner,
            next_in_line,
            inherited,
            unpredicted_summons,
            predicted_summons,
            carried,
            despawn_at,
            loose_tags,
            cues,
            cues_muted,
            receipts,
            rolls,
            last_set,
            is_global,
            clocks,
            covers,
            pets,
            is_untargetable,
            memory,
            motion,
        } = saved;
        let clocks = Lazy::from(clocks.as_ref().map(|saved| Clocks::load(saved, loader)));
        loader.pace = clocks.pace;
        let inherited =
            inherited.iter().filter_map(|(name, &format::Attribute { base, current })| {
                loader.find(name).map(|id| (id, Inherited { id, base, current }))
            });
        let inherited = std::collections::BTreeMap::from_iter(inherited).into_values().collect();
        let pet = |&format::SummonRecord { id, ends_with_summoner }| {
            Some(SummonRecord { id: loader.if_it_came(id)?, ends_with_summoner })
        };
        Self {
            pets: pets.iter().filter_map(pet).collect(),
            clocks,
            covers: covers.iter().filter_map(|cover| Cover::load(cover, loader)).collect(),
            is_untargetable: *is_untargetable,
            game: GameStates::default(),
            memory: Lazy::from(memory.as_ref().map(|saved| Memory::load(saved, loader))),
            motion: Lazy::from(motion.as_ref().map(|saved| MotionState::load(saved, loader))),
            position: position.map(Into::into),
            team: team.map(Team),
            avatar: match loader.companion(*avatar) {
                None => Avatar::Nobody,
                Some(avatar) if avatar == id => Avatar::Itself,
                Some(avatar) => Avatar::Other(avatar),
            },
            owner: loader.companion(*owner),
            summoner: loader.any_actor(*summoner),
            next_in_line: loader.any_actor(*next_in_line),
            inherited,
            summons: [Serial(*unpredicted_summons), Serial(*predicted_summons)],
            carried: Vec::from_iter(
                carried.iter().filter_map(|it| Spec::load_unapplied(it, loader)),
            )
            .into(),
            despawn_at: despawn_at.map(|time| loader.due(Timebase::Own, time)),
            loose_tags: loader.counts(loose_tags),
            cues: LastingCue::load_all(cues, loader),
            cues_muted: *cues_muted,
            receipts: receipts
                .iter()
                .filter_map(|receipt| Receipt::load(receipt, loader))
                .collect(),
            rolls: Vec::from_iter(rolls.iter().filter_map(|it| KeptRoll::load(it, loader))).into(),
            last_set: Serial(*last_set),
            is_global: *is_global,
        }
    }
}
