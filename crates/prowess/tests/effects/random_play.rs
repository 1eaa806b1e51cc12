//! Random commands, checked against the model and against replays of themselves.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::model::{ATTRIBUTES, CONTENT, EFFECTS, LOOSE_TAGS, Memory, Model};
use crate::support::Game;

const ACTORS: usize = 3;

#[derive(Clone, Debug)]
enum Command {
    Apply { effect: &'static str, source: usize, level: u8, stacks: u32 },
    RemoveStacks { nth: usize, stacks: u32 },
    ChangeDuration { nth: usize, tenths: i8 },
    SetLevel { nth: usize, level: u8 },
    AddTag(&'static str),
    RemoveTag(&'static str),
    SetBase(&'static str, u8),
    ToggleGear,
    Dash,
    Respawn,
    Step(u8),
}

fn command() -> impl Strategy<Value = (usize, Command)> {
    use Command::*;
    let apply = (select(&EFFECTS[..]), 0..ACTORS, 1..4u8, 1..3u32)
        .prop_map(|(effect, source, level, stacks)| Apply { effect, source, level, stacks });
    let command = prop_oneof![
        14 => apply,
        2 => (0..4usize, 1..4u32).prop_map(|(nth, stacks)| RemoveStacks { nth, stacks }),
        1 => (0..4usize, -20..20i8).prop_map(|(nth, tenths)| ChangeDuration { nth, tenths }),
        1 => (0..4usize, 1..6u8).prop_map(|(nth, level)| SetLevel { nth, level }),
        1 => select(&LOOSE_TAGS[..]).prop_map(AddTag),
        3 => select(&LOOSE_TAGS[..]).prop_map(RemoveTag),
        3 => (select(&["Level", "Power", "Health"][..]), 0..99u8).prop_map(|(a, b)| SetBase(a, b)),
        2 => select(&[ToggleGear, Dash, Respawn][..]),
        4 => (1..40u8).prop_map(Step),
    ];
    (0..ACTORS, command)
}

struct Play {
    game: Game,
    actors: [ActorId; ACTORS],
    memory: Memory,
}

impl Play {
    fn new() -> Self {
        let mut game = Game::new(CONTENT);
        let actors = [(); ACTORS].map(|()| game.spawn());
        Self { game, actors, memory: Memory::default() }
    }

    fn run(&mut self, (who, command): &(usize, Command)) {
        let (id, game, memory) = (self.actors[*who], &mut self.game, &mut self.memory);
        let content = game.world.content().clone();
        let handles: Vec<_> = game.actor(id).effects().map(EffectRef::handle).collect();
        let pick = |nth: usize| handles.iter().cycle().nth(nth).copied();
        let result = match *command {
            Command::Apply { effect, source, level, stacks } => {
                let power = game.value(self.actors[source], "Power");
                let spec = Spec::new(game.id(effect)).with_source(self.actors[source]);
                let applied =
                    game.edit(id).apply(&spec.with_level(level.into()).with_stacks(stacks));
                applied.map(|applied| memory.snapshots.extend(applied.handle().zip(Some(power))))
            }
            Command::RemoveStacks { nth, stacks } => {
                pick(nth).map_or(Ok(()), |handle| game.edit(id).remove_stacks(handle, stacks))
            }
            Command::ChangeDuration { nth, tenths } => pick(nth).map_or(Ok(()), |handle| {
                game.edit(id).change_duration(handle, Time::from_seconds(f64::from(tenths) / 10.0))
            }),
            Command::SetLevel { nth, level } => {
                pick(nth).map_or(Ok(()), |held| game.edit(id).set_effect_level(held, level.into()))
            }
            Command::AddTag(tag) => {
                *memory.loose_tags.entry((id, tag)).or_default() += 1;
                game.edit(id).add_tag(content.tag(tag).unwrap())
            }
            Command::RemoveTag(tag) => {
                memory.loose_tags.entry((id, tag)).and_modify(|n| *n = n.saturating_sub(1));
                game.edit(id).remove_tag(content.tag(tag).unwrap()).map(drop)
            }
            Command::SetBase(name, base) => {
                game.edit(id).set_base(content.find(name).unwrap(), base.into())
            }
            Command::ToggleGear => {
                let (gear, mut actor) = (content.find("Gear").unwrap(), game.edit(id));
                let had_gear = actor.revoke_attributes(gear).unwrap();
                if had_gear { Ok(()) } else { actor.grant_attributes(gear) }
            }
            Command::Dash => {
                game.edit(id).activate(content.find::<AbilityId>("Dash").unwrap()).map(drop)
            }
            Command::Respawn => {
                for name in ATTRIBUTES {
                    let last = game.actor(id).attribute(game.id(name)).unwrap_or(0.0);
                    memory.frozen.insert((id, name), last);
                }
                let despawned = game.edit(id).despawn();
                self.actors[*who] = game.spawn();
                despawned
            }
            Command::Step(ticks) => {
                (0..ticks).for_each(|_| game.world.step());
                Ok(())
            }
        };
        let is_ordinary =
            |error| matches!(error, Error::Apply(_) | Error::Refused(_) | Error::NoDuration);
        assert!(result.err().is_none_or(is_ordinary), "{command:?}: {result:?}");
        assert_eq!(game.world.events().faults(), []);
        game.world.clear_events();
    }

    fn checksums(&mut self, commands: &[(usize, Command)]) -> Vec<u64> {
        let run = |command| {
            self.run(command);
            self.game.world.checksum()
        };
        commands.iter().map(run).collect()
    }

    fn assert_nothing_is_left_after_removing_everything(&mut self) {
        for id in self.actors {
            // Ending a curse brings a stun, which takes a second sweep.
            for _ in 0..2 {
                self.game.edit(id).remove_effects(&EffectQuery::new(), None).unwrap();
            }
            for tag in LOOSE_TAGS.map(|name| self.game.id(name)) {
                while self.game.edit(id).remove_tag(tag).unwrap() {}
            }
        }
        for actor in self.game.world.view().actors() {
            assert!(actor.tags().is_empty());
            assert_eq!(actor.effects().count() + actor.lasting_cues().count(), 0);
            assert_eq!(actor.abilities().count(), 0);
            assert!(actor.attributes().all(|(id, current)| actor.base(id) == Some(current)));
        }
    }
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x5eed);
    ProptestConfig { cases: 64, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn values_always_equal_a_recomputation(commands in prop::collection::vec(command(), 1..120)) {
        let mut play = Play::new();
        for command in &commands {
            play.run(command);
            Model { world: &play.game.world, memory: &play.memory }.check();
        }
        play.assert_nothing_is_left_after_removing_everything();
    }

    #[test]
    fn restoring_and_redoing_gives_the_same_checksums(
        before in prop::collection::vec(command(), 0..60),
        after in prop::collection::vec(command(), 1..60),
    ) {
        let mut play = Play::new();
        before.iter().for_each(|command| play.run(command));
        let (snapshot, actors) = (play.game.world.snapshot(), play.actors);
        let expected = play.checksums(&after);

        play.game.world.restore(&snapshot).unwrap();
        play.actors = actors;
        prop_assert_eq!(&play.checksums(&after), &expected);

        let mut game = Game::new(CONTENT);
        let decoded = Snapshot::from_bytes(&snapshot.to_bytes(), game.world.content()).unwrap();
        game.world.restore(&decoded).unwrap();
        let save = game.world.save().unwrap();
        let mut fresh = Play { game, actors, memory: Memory::default() };
        prop_assert_eq!(&fresh.checksums(&after), &expected);

        fresh.game.world.load(&save).unwrap();
        fresh.actors = actors;
        prop_assert_eq!(&fresh.checksums(&after), &expected);
    }
}
