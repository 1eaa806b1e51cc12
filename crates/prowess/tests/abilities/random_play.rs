//! Random commands over content that uses all the control flow.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::rig::{Rig, at_rate};

const CONTENT: &str = include_str!("random_play.toml");

fn pick<T>(items: impl Iterator<Item = T>, choice: usize) -> Option<T> {
    let mut items: Vec<_> = items.collect();
    choice.checked_rem(items.len()).map(|at| items.swap_remove(at))
}

/// Many of these are refused, which is part of the play.
fn command(sim: &mut Sim<'_>, (kind, who, choice): (u8, usize, usize)) -> Option<()> {
    let content = sim.content();
    let kit = content.find("Kit").unwrap();
    let Some(id) = pick(sim.view().actors().map(ActorRef::id), who) else {
        return sim.spawn().grant_set(kit).ok().map(drop);
    };
    let other = pick(sim.view().actors().map(ActorRef::id), choice)?;
    let handle = pick(sim.actor(id).ok()?.abilities().map(AbilityRef::handle), choice);
    let ability = pick(content.all::<AbilityId>().filter(|(_, name)| *name != "Fly"), choice)?.0;
    let button = content.tag(["Input.A", "Input.B", "Input.C"][choice % 3]).unwrap();
    let mut actor = sim.actor_mut(id).ok()?;
    let result = match kind {
        0..=6 => actor.press(button),
        7..=9 => actor.release(button),
        10..=12 => actor.submit(Input::Choose(Some(other.into()))),
        13 | 14 => actor.submit(Input::Confirm),
        15 => actor.submit(Input::Cancel),
        16..=19 => actor.activate_on(ability, &[other.into()]).map(drop),
        20 => actor.cancel(ability).map(drop),
        21 => actor.grant(Grant::new(ability).with_input(button)).map(drop),
        22 => actor.revoke(handle?),
        23 => actor.apply(&Spec::new(content.find("Stun").unwrap())).map(drop),
        24 | 25 => actor.set_avatar(other),
        26 => actor.set_avatar(id),
        27 if choice % 2 == 0 => actor.release_avatar(),
        27 => actor.set_avatar(None),
        28 => actor.despawn(),
        _ => actor.world().spawn().grant_set(kit).map(drop),
    };
    result.ok()
}

fn ticks() -> impl Strategy<Value = Vec<Vec<(u8, usize, usize)>>> {
    let commands = prop::collection::vec((0..30_u8, 0..60_usize, 0..60_usize), 0..4);
    prop::collection::vec(commands, 1..80)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_play_replays_exactly_and_leaves_nothing_behind(ticks in ticks()) {
        let mut rig = Rig::with(CONTENT, &Registry::new(), at_rate(30));
        let kit = rig.id("Kit");
        for actor in [rig.hero, rig.foe] {
            rig.edit(actor).grant_set(kit).unwrap();
        }
        for commands in ticks {
            let play = |sim: &mut Sim<'_>| commands.iter().for_each(|&one| _ = command(sim, one));
            rig.world.step_twice(play).unwrap();
            prop_assert_eq!(rig.take_faults(), []);
        }
        rig.assert_saves_exactly();
        let actors: Vec<_> = rig.world.view().actors().map(ActorRef::id).collect();
        for &actor in &actors {
            rig.edit(actor).inhibit_abilities(true).unwrap();
        }
        for &actor in &actors {
            rig.edit(actor).cancel_where(|_| true).unwrap();
        }
        // Long enough for every stun and cooldown to run out.
        (0..10).for_each(|_| rig.tick());
        rig.assert_nothing_held();
    }
}
