//! Random commands over content that uses all the control flow.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::rig::{Rig, at_rate};

const CONTENT: &str = r#"
[effects.Stun]
duration = 0.2
grant_tags = ["Is.Stunned"]
grant_abilities = ["Watch"]

[montages.Swing]
length = 0.3
blend_out = 0.1
markers = [{ at = 0.1, event = "Event.Hit" }]

[abilities.Fire]
tags = ["Act.Fire"]
activation = "held"
cancels = ["Act.Reload"]
cooldown = { duration = 0.07, charges = 2, tags = ["Cooldown.X"] }
owned_tags = ["Is.Busy"]
steps = [
  { do = "commit" }, { do = "roll", into = "r" },
  { do = "if", test = "r < 0.3", then = [{ do = "apply", effect = "Stun", to = "target" }], else = [{ do = "send_event", tag = "Event.Ping", to = "target" }] },
]

[abilities.Combo]
group = "replaceable"
instancing = "restart"
cancel_if = "Is.Stunned"
cues = ["Cue.Glow"]
steps = [{ do = "repeat", times = 3, steps = [
  { do = "scope", tags = ["Is.Busy"], cues = ["Cue.Bang"], steps = [{ do = "play_montage", montage = "Swing" }], on_end = [{ do = "activate", ability = "Fire" }] },
  { do = "wait_press", buffer = 0.2, timeout = 0.2, on_timeout = [{ do = "break" }] },
] }]

[abilities.Channel]
tags = ["Act.Reload"]
group = "blocking"
on_end = [{ do = "send_event", tag = "Event.Ping" }]
steps = [
  { do = "apply", effect = "Might", to = "target", until_end = true },
  { do = "race", branches = [
    [{ do = "wait_release" }, { do = "set_group", group = "replaceable" }, { do = "wait", seconds = 0.1 }],
    [{ do = "loop", steps = [{ do = "scope", tags = ["Is.Deaf"], steps = [{ do = "wait", seconds = 0.02 }] }, { do = "wait", seconds = 0.15 }] }],
    [{ do = "target", confirm = "input", reticle = "Cue.Glow", each = [{ do = "spawn", ability_sets = ["Bolt"], carries = ["Stun"], lifetime = 0.3 }] }],
  ] },
]

[abilities.Echo]
instancing = "many"
triggers = [{ event = "Event.Ping" }, { tag_present = "Is.Stunned" }]
owned_tags = ["Is.Hasted"]
steps = [{ do = "parallel", branches = [
  [{ do = "while", test = "elapsed < 0.2", steps = [{ do = "wait", seconds = 0.09 }] }, { do = "set", local = "n", value = 1 }],
  [{ do = "apply", effect = "Might", until_end = true }, { do = "wait_until", test = "n > 0" }],
  [{ do = "wait_event", tag = "Event.Hit", timeout = 0.3 }, { do = "cancel", tags = ["Act"] }, { do = "end" }],
] }]

[abilities.Watch]
tags = ["Survives"]
activation = "spawn"
cues = ["Cue.Glow"]
steps = [{ do = "loop", steps = [{ do = "wait_tags", tags = "Is.Busy" }, { do = "scope", tags = ["Is.Falling"], steps = [{ do = "wait_tags", tags = "!Is.Busy" }] }] }]

[abilities.Fly]
activation = "spawn"
owned_tags = ["Is.Busy"]
steps = [{ do = "wait", seconds = 0.1 }, { do = "deliver" }, { do = "despawn" }]

[ability_sets.Bolt]
abilities = ["Fly"]

[ability_sets.Kit]
attribute_sets = ["Vitals"]
abilities = [
  { ability = "Fire", input = "Input.A" }, { ability = "Combo", input = "Input.B" },
  { ability = "Channel", input = "Input.C" }, "Echo", "Watch",
]
"#;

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
