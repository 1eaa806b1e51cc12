//! Saving, restoring and copying half-finished abilities.

use std::sync::atomic::{AtomicU32, Ordering};

use prowess::*;
use serde::{Deserialize, Serialize};

use crate::rig::Rig;

const WAITS: [&str; 17] = [
    "do = 'wait', seconds = 0.255",
    "do = 'wait_press', timeout = 0.3",
    "do = 'wait_release', timeout = 0.3",
    "do = 'wait_confirm'",
    "do = 'wait_cancel', timeout = 0.3",
    "do = 'wait_avatar', timeout = 0.3",
    "do = 'wait_event', tag = 'Event.Ping'",
    "do = 'wait_tags', tags = 'Is.Wet'",
    "do = 'wait_tag_count', tag = 'Is.Wet'",
    "do = 'wait_attribute', attribute = 'Health'",
    "do = 'wait_until', test = 'elapsed > 0.3'",
    "do = 'wait_effect', effect = 'Wet'",
    "do = 'wait_ability', ability = 'Other'",
    "do = 'wait_overlap', range = 1",
    "do = 'play_montage', montage = 'Swing'",
    "do = 'target', confirm = 'input', reticle = 'Cue.Glow'",
    "do = 'repeat', times = 3, every = 0.15, steps = [{ do = 'roll', into = 'r' }]",
];

fn waiting(wait: &str) -> Rig {
    let mut rig = Rig::running_with(
        &format!("{{ do = 'commit' }}, {{ {wait} }}, @A"),
        "cooldown = 0.4\nowned_tags = ['Is.Busy']
         [montages.Swing]\nlength = 0.3
         [abilities.Other]
         steps = [{ do = 'apply', effect = 'Wet' }, { do = 'apply', effect = 'Hit' }, { do = 'send_event', tag = 'Event.Ping' }]",
    );
    let foe = rig.foe;
    rig.edit(foe).set_position(Vec3::X * 5.0).unwrap();
    rig.act().set_position(Vec3::ZERO).unwrap();
    assert_eq!(rig.until(0.1).marks(), "", "{wait}");
    rig.world.clear_events();
    rig
}

/// Ends every wait, and returns the checksum after each tick and the marks.
fn play_on(rig: &mut Rig) -> (Vec<u64>, String) {
    rig.world.clear_events();
    let (other, button) = (rig.id("Other"), rig.id("Input.A"));
    let checksums = (0..40).map(|tick| {
        if tick == 5 {
            rig.act().set_position(Vec3::X * 5.0).unwrap();
            for input in [Input::Activate(other, None), Input::Confirm, Input::Press(button)] {
                rig.act().submit(input).unwrap();
            }
        }
        rig.world.step();
        rig.world.checksum()
    });
    (checksums.collect(), rig.marks())
}

#[test]
fn a_world_restored_or_cloned_in_any_wait_continues_identically() {
    for wait in WAITS {
        let mut rig = waiting(wait);
        let (snapshot, copy) = (rig.world.snapshot(), rig.world.clone());
        let expected = play_on(&mut rig);
        assert!(expected.1.starts_with('A'), "{wait}");

        rig.world.restore(&snapshot).unwrap();
        assert_eq!(play_on(&mut rig), expected, "{wait}");
        let content = rig.world.content().clone();
        rig.world = World::new(content.clone());
        rig.world.restore(&Snapshot::from_bytes(&snapshot.to_bytes(), &content).unwrap()).unwrap();
        assert_eq!(play_on(&mut rig), expected, "{wait}");
        rig.world = copy;
        assert_eq!(play_on(&mut rig), expected, "{wait}");
    }
}

#[test]
fn one_actor_restored_in_any_wait_continues_identically() {
    for wait in WAITS {
        let expected = play_on(&mut waiting(wait));
        for despawns in [false, true] {
            let mut rig = waiting(wait);
            let bytes = rig.me().snapshot().to_bytes();
            if despawns { rig.act().despawn() } else { rig.act().stop_everything() }.unwrap();
            let snapshot = ActorSnapshot::from_bytes(&bytes, rig.world.content()).unwrap();
            rig.world.restore_actor(&snapshot).unwrap();
            assert_eq!(play_on(&mut rig), expected, "{wait}");
        }
    }
}

#[test]
fn a_clone_keeps_roles_and_queued_input_and_then_goes_its_own_way() {
    let mut rig = Rig::new("[abilities.Main]\nFOREVER");
    let (hero, button, main) = (rig.hero, rig.id("Input.A"), rig.id::<AbilityId>("Main"));
    rig.world.set_role(hero, Role::Predicted).unwrap();
    rig.act().press(button).unwrap();
    let mut copy = rig.world.clone();
    copy.step();
    let twin = copy.actor(hero).unwrap();
    assert!(twin.is_active(main) && twin.role() == Role::Predicted && !rig.is_active("Main"));
}

#[test]
fn a_snapshot_is_refused_by_other_content_or_registrations() {
    let toml = "[abilities.Main]\ncooldown = 1";
    let rig = Rig::new(toml);
    let (whole, one) = (rig.world.snapshot(), rig.me().snapshot());
    let mut registry = Registry::new();
    registry.state::<u32>("test.count");
    for mut other in [Rig::new("[abilities.Main]\ncooldown = 2"), Rig::registered(toml, &registry)]
    {
        let before = other.world.checksum();
        let errors = [
            other.world.restore(&whole).err(),
            other.world.restore_actor(&one).err(),
            Snapshot::from_bytes(&whole.to_bytes(), other.world.content()).err(),
            ActorSnapshot::from_bytes(&one.to_bytes(), other.world.content()).err(),
        ];
        assert_eq!(errors, [Some(SnapshotError::OtherContent); 4]);
        assert_eq!(other.world.checksum(), before);
    }
    assert_eq!(Rig::new(toml).world.restore(&whole), Ok(()));
}

#[test]
fn damaged_bytes_are_an_error() {
    let rig = waiting(WAITS[0]);
    let content = rig.world.content();
    let check = |bytes: Vec<u8>, read: &dyn Fn(&[u8]) -> Option<SnapshotError>| {
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1 << (at % 8);
            assert_eq!([read(&changed), read(&bytes[..at])], [Some(SnapshotError::Damaged); 2]);
        }
    };
    check(rig.world.snapshot().to_bytes(), &|bytes| Snapshot::from_bytes(bytes, content).err());
    check(rig.me().snapshot().to_bytes(), &|bytes| ActorSnapshot::from_bytes(bytes, content).err());
}

struct Hoarder(AtomicU32);

impl Step for Hoarder {
    type State = u32;

    fn run(&self, _: &mut StepContext<'_>, seen: &mut u32) -> Result<Flow, Error> {
        *seen = self.0.fetch_add(1, Ordering::Relaxed);
        Ok(Flow::WaitTick)
    }
}

#[test]
fn stepping_twice_catches_a_rule_that_keeps_state_of_its_own() {
    let mut registry = Registry::new();
    registry.step("test.hoard", |_| Some(Hoarder(AtomicU32::new(0))));
    let mut rig = Rig::registered("[abilities.Main]\nsteps = [{ do = 'test.hoard' }]", &registry);
    rig.until(0.02).start("Main");
    let desync = rig.world.step_twice(|_| ()).unwrap_err();
    assert_eq!((desync.tick, desync.actor, desync.part), (3, Some(rig.hero), "abilities"));
}

#[test]
fn stepping_twice_catches_a_field_that_is_not_serialised() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Heat {
        #[serde(skip)]
        degrees: u32,
    }
    let mut registry = Registry::new();
    registry.state::<Heat>("test.heat");
    let mut rig = Rig::registered("", &registry);
    rig.act().insert(Heat { degrees: 5 }).unwrap();
    assert_eq!(rig.world.step_twice(|_| ()).unwrap_err().part, "registered state");
}
