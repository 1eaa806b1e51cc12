//! Granted and running abilities in a save.

use super::state::{Button, Status};
use super::{AbilityState, Granted, Run};
use crate::clocks::Timebase::Own;
use crate::effects::Adjustments;
use crate::formula::{Bindings, Party};
use crate::ids::{AbilityId, Cause, RunKey, Serial};
use crate::input::InputState;
use crate::montages::MontageState;
use crate::save::{Loader, Lost, Repair, Saver, format};
use crate::store::{Blank, Lazy};
use crate::{ActorId, GameplayEvent, ObjectId, Target};

impl AbilityState {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Abilities {
        let Self { grants, last_grant, runs, input, montage, relationships, is_inhibited } = self;
        let (montage, montage_plays) = montage.save(saver);
        format::Abilities {
            grants: grants.iter().map(|grant| grant.save(saver)).collect(),
            last_grant: last_grant.0,
            runs: runs.iter().map(|run| run.save(saver)).collect(),
            input: input.save(saver),
            montage,
            montage_plays,
            relationships: relationships.map(|table| saver.name(table)),
            is_inhibited: *is_inhibited,
        }
    }

    pub(crate) fn load(saved: &format::Abilities, loader: &mut Loader<'_>) -> Self {
        let format::Abilities {
            grants,
            last_grant,
            runs,
            input,
            montage,
            montage_plays,
            relationships,
            is_inhibited,
        } = saved;
        let grants: Vec<_> =
            grants.iter().filter_map(|grant| Granted::load(grant, loader)).collect();
        let is_granted = |serial: &Serial| grants.iter().any(|grant| grant.serial == *serial);
        let playback = MontageState::load(montage, *montage_plays, loader);
        let lost_play = (montage.is_some() && playback.playing.is_none()).then_some(*montage_plays);
        let runs = Vec::from_iter(
            runs.iter().filter_map(|run| Run::load(run, lost_play, loader)).map(Box::new),
        );
        Self {
            input: InputState::load(input, is_granted, loader),
            grants,
            last_grant: Serial(*last_grant),
            runs: runs.into(),
            montage: playback,
            relationships: loader.find_any(relationships),
            is_inhibited: *is_inhibited,
        }
    }

    /// The stacks that its runs will take back when they end.
    pub(crate) fn loans(&self) -> impl Iterator<Item = (crate::EffectHandle, u32)> {
        self.runs.iter().flat_map(|run| run.held_effects.iter().copied())
    }
}

impl Granted {
    fn save(self, saver: &Saver<'_>) -> format::Grant {
        let Self {
            serial,
            ability,
            level,
            input,
            source_object,
            starts,
            last_start,
            owes_start,
            is_leaving,
        } = self;
        format::Grant {
            serial: serial.0,
            ability: saver.name(ability),
            level,
            input: input.map(|tag| saver.name(tag)),
            source_object: source_object.map(|ObjectId(id)| id),
            starts: starts.0,
            last_start: last_start.map(|time| saver.moment(time)),
            owes_start,
            is_leaving,
        }
    }

    fn load(saved: &format::Grant, loader: &mut Loader<'_>) -> Option<Self> {
        let &format::Grant {
            serial,
            ref ability,
            level,
            ref input,
            source_object,
            starts,
            last_start,
            owes_start,
            is_leaving,
        } = saved;
        Some(Self {
            serial: Serial(serial),
            ability: loader.find(ability)?,
            level,
            input: loader.find_any(input),
            source_object: source_object.map(ObjectId),
            starts: Serial(starts),
            last_start: last_start.map(|time| loader.moment(time)),
            owes_start,
            is_leaving,
        })
    }
}

impl Run {
    fn save(&self, saver: &Saver<'_>) -> format::Run {
        let Self {
            key: RunKey { grant, number },
            ability,
            cause,
            level,
            source_object,
            group,
            is_cancellable,
            // It never holds between two calls.
            is_ending: _,
            started_at,
            button: Button { down_at, unseen_press, unseen_release },
            laps,
            threads,
            locals,
            captures,
            target_captures,
            targets,
            event,
            held_effects,
            bindings,
            adjustments,
            is_free,
            handling: _,
            start_order: _,
        } = self;
        let (content, def) = (saver.content, &saver.content.abilities[*ability]);
        let spelt = |at: usize| Some(def.captures.get(at)?.spell(content));
        let of_target =
            |&(actor, at, value): &(ActorId, _, _)| Some((actor.into(), spelt(at)?, value));
        format::Run {
            ability: saver.name(*ability),
            script: content.scripts.abilities[*ability].clone(),
            grant: grant.0,
            number: number.0,
            cause: cause.to_bits(),
            level: *level,
            source_object: source_object.map(|ObjectId(id)| id),
            group: group.to_string(),
            is_cancellable: *is_cancellable,
            started_at: saver.moment_on(Own, *started_at),
            pressed_at: saver.moment_on(Own, *down_at),
            unseen_press: unseen_press.map(|time| saver.moment_on(Own, time)),
            unseen_release: unseen_release.map(|time| saver.moment_on(Own, time)),
            laps: *laps,
            branches: threads.iter().map(|thread| def.program.save_thread(thread, saver)).collect(),
            locals: def.program.save_locals(locals),
            captures: (0..def.captures.len())
                .filter_map(|at| Some((spelt(at)?, (*captures.get(at)?)?)))
                .collect(),
            target_captures: Some(target_captures.iter().filter_map(of_target).collect()),
            targets: Target::save_all(targets, saver),
            event: (**event != *GameplayEvent::blank()).then(|| event.save(saver).into()),
            held_effects: held_effects.iter().map(|&held| saver.stacks(held)).collect(),
            bindings: bindings.save(saver),
            adjustments: adjustments.save(),
            is_free: *is_free,
        }
    }

    /// A run that cannot go on is left to be cancelled, unless its ability is gone altogether.
    /// `lost_play` is the play of a montage that could not be loaded.
    fn load(saved: &format::Run, lost_play: Option<u32>, loader: &mut Loader<'_>) -> Option<Self> {
        let format::Run {
            ability: name,
            script,
            grant,
            number,
            cause,
            level,
            source_object,
            group,
            is_cancellable,
            started_at,
            pressed_at,
            unseen_press,
            unseen_release,
            laps,
            branches,
            locals,
            captures,
            target_captures,
            targets,
            event,
            held_effects,
            bindings,
            adjustments,
            is_free,
        } = saved;
        let held_effects: Vec<_> = held_effects.iter().map(|held| loader.stacks(held)).collect();
        let Some(ability) = loader.find::<AbilityId>(name) else {
            let take_back = |(handle, stacks)| Repair::TakeBack(handle, stacks);
            loader.repairs.extend(held_effects.into_iter().map(take_back));
            return None;
        };
        let (content, def) = (loader.content, &loader.content.abilities[ability]);
        let key = RunKey { grant: Serial(*grant), number: Serial(*number) };
        let threads = loader
            .reads_alike(script, &content.scripts.abilities[ability])
            .then(|| def.program.load_threads(branches, loader))
            .flatten()
            .filter(|threads| {
                threads.iter().all(|it| Some(it.status) != lost_play.map(Status::Watching))
            })
            .unwrap_or_else(|| {
                loader.lose(Lost::Run(name.clone()));
                loader.repairs.push(Repair::Cancel(key));
                def.program.threads_to_cancel()
            });
        let targets = Target::load_all(targets, loader);
        let (mut loaded, mut of_targets) = (Vec::new(), Vec::new());
        for (at, read) in def.captures.iter().enumerate() {
            let wanted = read.spell(content);
            let found = loader.capture(captures, |(of, _)| of, (at, &wanted));
            loaded.push(found.map(|&(_, value)| value));
            let name = found.map_or(&wanted, |(name, _)| name);
            match target_captures {
                _ if read.party == Party::Source => {}
                Some(saved) => {
                    let own = saved.iter().filter(|(_, of, _)| of == name);
                    of_targets.extend(own.map(|&(id, _, value)| (loader.actor(id), at, value)));
                }
                None => {
                    let first = targets.iter().find_map(Target::actor).zip(loaded[at]);
                    of_targets.extend(first.map(|(id, value)| (id, at, value)));
                }
            }
        }
        Some(Self {
            captures: loaded,
            target_captures: of_targets,
            key,
            ability,
            cause: Cause::from_bits(*cause),
            level: *level,
            source_object: source_object.map(ObjectId),
            group: loader.word(group),
            is_cancellable: *is_cancellable,
            is_ending: false,

            started_at: loader.moment_on(Own, *started_at),
            button: Button {
                down_at: loader.moment_on(Own, *pressed_at),
                unseen_press: unseen_press.map(|time| loader.moment_on(Own, time)),
                unseen_release: unseen_release.map(|time| loader.moment_on(Own, time)),
            },
            laps: *laps,
            threads: threads.into(),
            locals: def.program.load_locals(locals),
            targets: targets.into(),
            event: Lazy::from(event.as_ref().map(|event| GameplayEvent::load(event, loader))),
            held_effects,
            bindings: Bindings::load(bindings, loader),
            adjustments: Adjustments::load(adjustments),
            is_free: *is_free,
            handling: Lazy::default(),
            start_order: 0,
        })
    }
}
