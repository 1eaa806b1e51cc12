//! Held abilities restart at the exact time that they can, whatever the tick rate.

use prowess::*;

use crate::rig::{Rig, at_rate};

const WEAPONS: [&str; 4] = [
    "cooldown = 0.12\nsteps = [{ do = 'commit' }, @A]",
    "steps = [@A, { do = 'wait', seconds = 0.12 }]",
    "cooldown = { duration = 0.12, tags = ['Cooldown.X'] }\nsteps = [{ do = 'commit' }, @A]",
    "cooldown = { duration = 0, tags = ['Cooldown.X'] }\nsteps = [{ do = 'apply', effect = 'Lock' }, @A]
     [effects.Lock]\nduration = 0.12\ngrant_tags = ['Cooldown.X']",
];

fn holding(weapon: &str, rate: u32) -> Rig {
    let toml = format!("[abilities.Main]\nactivation = 'held'\n{weapon}");
    let mut rig = Rig::with(&toml, &Registry::new(), at_rate(rate));
    rig.bind("Main", "Input.A");
    rig.press("Input.A");
    rig
}

fn shots(rig: &Rig) -> Vec<i64> {
    let events = rig.world.events().iter();
    let shots = events.filter(|event| matches!(event.kind, EventKind::Message { .. }));
    shots.map(|shot| shot.time.units()).collect()
}

fn every_120_ms(count: i64) -> Vec<i64> {
    (0..count).map(|shot| shot * Time::UNITS_PER_SECOND * 12 / 100).collect()
}

#[test]
fn a_held_weapon_fires_at_the_same_instants_at_every_tick_rate() {
    for weapon in WEAPONS {
        for rate in [4, 30, 60, 64, 128] {
            let mut rig = holding(weapon, rate);
            assert_eq!(shots(rig.until(3.5)), every_120_ms(30), "{weapon} at {rate}");
            assert!(!rig.history().contains("refused"));
        }
    }
}

#[test]
fn a_release_at_the_instant_of_a_restart_wins() {
    for weapon in WEAPONS {
        for rate in [30, 60, 64, 128] {
            for is_queued_early in [true, false] {
                let mut rig = holding(weapon, rate);
                let (hero, button) = (rig.hero, rig.id("Input.A"));
                (1..3 * rate).for_each(|_| rig.world.step());
                if is_queued_early {
                    rig.act().release(button).unwrap();
                }
                let release = |sim: &mut Sim<'_>| sim.actor_mut(hero)?.release(button);
                rig.world
                    .step_with(|sim| if is_queued_early { Ok(()) } else { release(sim) })
                    .unwrap();
                assert_eq!(shots(rig.until(3.2)), every_120_ms(25), "{weapon} at {rate}");
            }
        }
    }
}

#[test]
fn a_restart_due_before_a_release_in_the_same_tick_still_happens() {
    let mut rig = holding(WEAPONS[0], 4);
    let button = rig.id("Input.A");
    rig.act().release(button).unwrap();
    assert_eq!(shots(rig.until(1.0)), every_120_ms(3));
}

#[test]
fn a_held_ability_with_no_wait_starts_once_an_instant() {
    let mut rig = holding("owned_tags = ['Is.Busy']\nsteps = [@A]", 100);
    rig.add_tag("Is.Wet");
    assert!(!rig.act().flush_input().unwrap());
    assert_eq!(rig.until(0.03).marks(), "A@0 A@0.01 A@0.02 A@0.03");
}

#[test]
fn a_held_ability_resumes_the_instant_a_stun_or_a_blocker_ends() {
    for obstacle in [
        "steps = [{ do = 'apply', effect = 'Wet', duration = 0.333 }]",
        "blocks = ['Act']\nsteps = [{ do = 'wait', seconds = 0.333 }]",
    ] {
        let weapon = format!(
            "tags = ['Act.Fire']\nrequires = '!Is.Wet'\n{}\n[abilities.Obstacle]\n{obstacle}",
            WEAPONS[1]
        );
        let mut rig = holding(&weapon, 30);
        rig.give("Obstacle");
        rig.start("Obstacle");
        assert_eq!(rig.until(0.5).marks(), "A@0 A@0.333 A@0.453");
    }
}
