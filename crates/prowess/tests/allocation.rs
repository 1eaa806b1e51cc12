//! Within the capacity that a world has reached, playing and rolling back allocate nothing.

mod support;

use allocation_counter::measure;
use prowess::*;
use serde::{Deserialize, Serialize};
use support::Game;

const TICKS_PER_ROUND: u32 = 120;
/// Spare buffers take turns, so each needs a few rounds to meet its largest load.
const WARM_UP_ROUNDS: usize = 24;
const COUNTED_ROUNDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stick(f32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Travelled(f32);

/// Waits for eight ticks, with more state than a [`Blob`] holds inline.
struct Charge;

impl Step for Charge {
    type State = (usize, [f64; 8]);

    fn run(&self, context: &mut StepContext<'_>, state: &mut Self::State) -> Result<Flow, Error> {
        let (taken, samples) = state;
        let Some(sample) = samples.get_mut(*taken) else { return Ok(Flow::Next) };
        (*sample, *taken) = (context.waited().seconds(), *taken + 1);
        Ok(Flow::WaitTick)
    }
}

fn travel(sim: &mut Sim<'_>) -> Result<(), Error> {
    sim.for_each::<Stick>(|actor| {
        let speed = actor.read()?.get::<Stick>().map_or(0.0, |stick| stick.0);
        actor.get_mut::<Travelled>().into_iter().for_each(|travelled| travelled.0 += speed);
        Ok(())
    })
}

struct Duel {
    game: Game,
    fighters: [ActorId; 2],
}

impl Duel {
    fn new() -> Self {
        let mut registry = Registry::new();
        registry.input::<Stick>("test.stick").state::<Travelled>("test.travelled");
        registry.step("test.charge", |_| Some(Charge));
        registry.system("test.travel", Phase::Movement, |_| Some(travel));
        let mut game = Game::with(include_str!("allocation.toml"), &registry, WorldOptions::new());
        let set = game.id("Fighter");
        let fighters = [0, 1].map(|side| {
            let mut fighter = game.world.spawn();
            fighter.grant_set(set).unwrap();
            fighter.set_team(Team(side)).unwrap();
            fighter.set_position(Vec3::X * side as f32).unwrap();
            fighter.id()
        });
        Self { game, fighters }
    }

    /// Plays one round, calling `after_tick` while each tick's events are still there.
    fn round(&mut self, mut after_tick: impl FnMut(&mut World)) {
        let (gun, [first, second]) = (self.game.id("Gun"), self.fighters);
        let guns = self.fighters.map(|fighter| self.game.edit(fighter).grant_set(gun).unwrap());
        for tick in 0..TICKS_PER_ROUND {
            self.command(tick, first, second).unwrap();
            self.command(tick, second, first).unwrap();
            self.game.world.step();
            assert_eq!(self.game.world.events().faults(), []);
            after_tick(&mut self.game.world);
            self.game.world.clear_events();
        }
        for (fighter, gun) in self.fighters.into_iter().zip(guns) {
            self.game.edit(fighter).revoke_set(gun).unwrap();
        }
    }

    fn command(&mut self, tick: u32, fighter: ActorId, enemy: ActorId) -> Result<(), Error> {
        let mut actor = self.game.world.actor_mut(fighter)?;
        let content = actor.content();
        // `find` would allocate, to fold a tag's case.
        let tag = |name| content.all::<Tag>().find(|(_, known)| *known == name).unwrap().0;
        let spec = |name| Spec::new(content.find(name).unwrap()).with_source(enemy);
        actor.submit_typed(&Stick(tick as f32))?;
        match tick {
            0 => {
                actor.insert(Travelled::default())?;
                actor.submit(Input::Choose(Some(enemy.into())))?;
                actor.press(tag("Input.Fire"))?;
            }
            2 => tap(&mut actor, tag("Input.Slash"))?,
            4 => tap(&mut actor, tag("Input.Nova"))?,
            6 => actor.submit(Input::Confirm)?,
            8 => tap(&mut actor, tag("Input.Orb"))?,
            10 => actor.press(tag("Input.Channel"))?,
            12 => actor.add_tag(tag("State.Wet"))?,
            16 => assert!(actor.remove_tag(tag("State.Wet"))?),
            22 => actor.release(tag("Input.Channel"))?,
            30 => assert!(matches!(actor.apply(&spec("Curse")), Err(Error::Apply(_)))),
            31 => _ = actor.apply(&spec("Barrier"))?,
            32 => _ = actor.apply(&spec("Hit"))?,
            34 => actor.send_event(tag("Event.Hurt"), &GameplayEvent::default())?,
            36 => actor.execute_cue(tag("Cue.Hit"), &CueParams::default())?,
            40 => actor.release(tag("Input.Fire"))?,
            50 => actor.add_tag(tag("State.Stunned"))?,
            52 => assert!(actor.remove_tag(tag("State.Stunned"))?),
            60 => {
                let visitor = actor.world().spawn().id();
                let mut visitor = actor.world().actor_mut(visitor)?;
                visitor.grant_set(content.find("Fighter").unwrap())?;
                visitor.apply(&spec("Curse"))?;
                visitor.despawn()?;
            }
            110 => {
                assert!(actor.read()?.get::<Travelled>().unwrap().0 > 0.0);
                actor.remove::<Travelled>()?;
                actor.apply(&spec("Restore"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The allocations in some rounds, after others have warmed everything up.
    fn allocations(&mut self, mut after_tick: impl FnMut(&mut World)) -> u64 {
        (0..WARM_UP_ROUNDS).for_each(|_| self.round(&mut after_tick));
        measure(|| (0..COUNTED_ROUNDS).for_each(|_| self.round(&mut after_tick))).count_total
    }
}

fn tap(actor: &mut ActorMut<'_>, input: Tag) -> Result<(), Error> {
    actor.press(input).and(actor.release(input))
}

#[test]
fn the_first_round_allocates() {
    let mut duel = Duel::new();
    assert!(measure(|| duel.round(|_| ())).count_total > 0);
}

#[test]
fn a_round_uses_every_ability_and_effect() {
    let (mut duel, mut events) = (Duel::new(), Vec::new());
    duel.round(|_| ());
    duel.round(|world| events.extend(world.events().iter().map(|event| event.kind)));
    macro_rules! saw {
        ($($pattern:tt)*) => {
            events.iter().any(|kind| matches!(*kind, EventKind::$($pattern)*))
        };
    }
    for (id, name) in duel.game.world.content().all::<AbilityId>() {
        assert!(saw!(AbilityEnded { ability, .. } if ability == id), "{name} never ended");
    }
    for name in ["Traits", "Hit", "Burn", "Curse", "Rage", "Ward", "Awe", "Doom", "Restore"] {
        let id: EffectId = duel.game.id(name);
        assert!(saw!(EffectApplied { effect, .. } if effect == id), "{name} was never applied");
    }
    for name in ["Event.Hurt", "Event.Swing", "Event.ShieldBroken"] {
        let id: Tag = duel.game.id(name);
        assert!(saw!(Gameplay { tag, .. } if tag == id), "{name} was never sent");
    }
    assert!(saw!(StacksChanged { .. }) && saw!(EffectTicked { .. }));
    assert!(saw!(EffectInhibited { .. }) && saw!(Message { .. }));
    assert!(saw!(Cue { kind: CueKind::Added, .. }) && saw!(Cue { kind: CueKind::Executed, .. }));
    assert_eq!(duel.game.world.view().actor_count(), 2, "the fighters");
}

#[test]
fn steps_and_commands_allocate_nothing() {
    assert_eq!(Duel::new().allocations(|_| ()), 0);
}

#[test]
fn asking_whether_abilities_can_start_allocates_nothing() {
    let (mut duel, mut ready) = (Duel::new(), 0);
    let fighter = duel.fighters[0];
    let allocations = duel.allocations(|world| {
        let abilities = world.actor(fighter).unwrap().abilities();
        ready += abilities.filter(|ability| ability.can_activate().is_ok()).count();
    });
    assert!(ready > 0);
    assert_eq!(allocations, 0);
}

#[test]
fn rolling_the_world_back_allocates_nothing() {
    let mut snapshot = Snapshot::default();
    let allocations = Duel::new().allocations(|world| {
        world.snapshot_into(&mut snapshot);
        (0..3).for_each(|_| world.step());
        world.restore(&snapshot).unwrap();
    });
    assert_eq!(allocations, 0);
}

#[test]
fn rolling_one_actor_back_allocates_nothing() {
    let mut duel = Duel::new();
    let (fighter, hit) = (duel.fighters[0], Spec::new(duel.game.id("Hit")));
    let mut snapshot = duel.game.actor(fighter).snapshot();
    let allocations = duel.allocations(|world| {
        world.actor(fighter).unwrap().snapshot_into(&mut snapshot);
        let mut actor = world.actor_mut(fighter).unwrap();
        actor.apply(&hit).unwrap();
        if actor.world().view().tick().is_multiple_of(7) {
            actor.despawn().unwrap();
        }
        world.restore_actor(&snapshot).unwrap();
    });
    assert_eq!(allocations, 0);
}
