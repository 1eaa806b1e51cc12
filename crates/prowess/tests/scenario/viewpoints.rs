use prowess::World;
use prowess::scenario::{Judge, Outcomes, Stage, Viewpoint};

use super::*;

const STILL_TICKS: u64 = 5;

/// Plays one viewpoint in a world of its own, which hears from no other.
fn play(scenario: &Scenario, viewpoint: impl Fn(&Stage) -> Viewpoint) -> (World, Judge) {
    let (mut world, stage) = scenario.stage(RunOptions::new(), STILL_TICKS).unwrap();
    let (mut judge, ann) = (stage.judge(viewpoint(&stage)), stage.cast()[0].id);
    for world_tick in 1..=STILL_TICKS + stage.last_tick() {
        let tick = stage.tick_of(world_tick);
        for input in tick.map(|tick| stage.inputs(world.view(), ann, tick)).unwrap_or_default() {
            world.actor_mut(ann).unwrap().submit(input).unwrap();
        }
        let outcomes =
            world.step_with(|sim| tick.map_or(Outcomes::default(), |tick| judge.play(sim, tick)));
        judge.record(outcomes, world.events());
        world.clear_events();
    }
    (world, judge)
}

const SPLIT: &str = "{ at = 0, do = 'add_tag', actor = 'ann', tag = 'State.Stunned' },
    { at = 1, do = 'activate', actor = 'ann', ability = 'Cast', on = 'ann' },
    { at = 1, do = 'expect', actor = 'ann', ability = 'Cast', active = false },
    { at = 1, do = 'expect', actor = 'ann', tags = 'State.Stunned', on = 'ann' },
    { at = 1, do = 'press', actor = 'bob', input = 'Input.Fire' },
    { at = 1, do = 'expect', actor = 'bob', ability = 'Shoot', commits = 1 },
    { at = 1, do = 'expect', actor = 'bob', ability = 'Shoot', commits = 0, on = 'ann' }";

#[test]
fn the_server_and_a_client_each_run_and_judge_only_their_share() {
    let scenario = scenario(SPLIT);
    let (world, server) = play(&scenario, |_| Viewpoint::Server);
    let (_, client) = play(&scenario, |stage| Viewpoint::Client(stage.cast()[0].id));
    let report = Report::merge([server, client], &world);
    // Only the server added the tag, so this client starts the cast and misses the stun.
    let [failure] = &report.failures[..] else { panic!("{report}") };
    assert_eq!((failure.on.as_deref(), &*failure.actual), (Some("ann"), "no tags"));
    assert_eq!((report.checks, failure.time.seconds()), (5, 1.0));
}

#[test]
fn offline_judges_every_entry_in_the_one_world() {
    let report = run(SPLIT);
    let found = Vec::from_iter(report.failures.iter().map(|failure| &*failure.actual));
    assert_eq!((found, report.checks), (vec!["that it was refused (tags_blocked)", "1"], 5));
}

#[test]
fn a_server_that_gets_all_input_in_time_agrees_with_offline() {
    let scenario = scenario(
        "{ at = 0, do = 'press', actor = 'ann', input = 'Input.Fire' },
         { at = 0, do = 'activate', actor = 'ann', ability = 'Zap', target = 'bob' },
         { at = 1, do = 'release', actor = 'ann', input = 'Input.Fire' },
         { at = 2, do = 'expect', actor = 'ann', ability = 'Shoot', commits = 2 }",
    );
    let (world, server) = play(&scenario, |_| Viewpoint::Server);
    let (served, offline) = (Report::merge([server], &world), scenario.run());
    served.assert_passed();
    assert_eq!((served.timeline, served.actors), (offline.timeline, offline.actors));
}
