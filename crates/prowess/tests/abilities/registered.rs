//! A game's own steps, costs, checks, state, input and systems.

use prowess::*;
use serde::{Deserialize, Serialize};

use crate::rig::{Rig, load_error};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Ammo(u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Throttle(u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Notes(Vec<String>);

fn note(actor: &mut ActorMut<'_>, text: String) -> Result<(), Error> {
    let mut notes = actor.read()?.get::<Notes>().cloned().unwrap_or_default();
    notes.0.push(text);
    actor.insert(notes)
}

fn notes(rig: &Rig) -> Vec<String> {
    rig.me().get::<Notes>().cloned().unwrap_or_default().0
}

/// Waits in each way in turn, then hits its targets as hard as it has been woken often.
struct Charge {
    seconds: Formula,
    event: Tag,
    effect: EffectId,
}

impl Step for Charge {
    type State = u32;

    fn run(&self, context: &mut StepContext<'_>, runs: &mut u32) -> Result<Flow, Error> {
        *runs += 1;
        let waited = context.waited().seconds();
        note(&mut context.owner_mut(), format!("{runs} after {waited}"))?;
        Ok(match *runs {
            1 | 2 => Flow::WaitTick,
            3 => Flow::Wait(Time::from_seconds(context.value(&self.seconds)?)),
            4 => Flow::WaitEvent(self.event),
            _ => {
                let target = context.run()?.targets()[0].actor().unwrap();
                context.with_spec(self.effect, |context, spec| {
                    spec.set_level(f64::from(*runs));
                    context.world().actor_mut(target)?.apply(spec)
                })?;
                context.set_targets(&[])?;
                Flow::Next
            }
        })
    }

    fn stop(&self, context: &mut StepContext<'_>, runs: u32) -> Result<(), Error> {
        note(&mut context.owner_mut(), format!("stopped at {runs}"))
    }
}

struct Rounds(u32, Tag);

impl Cost for Rounds {
    fn can_pay(&self, subject: &Subject<'_>) -> bool {
        subject.actor().get::<Ammo>().is_some_and(|ammo| ammo.0 >= self.0)
    }

    fn pay(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.owner_mut().get_mut::<Ammo>().unwrap().0 -= self.0;
        Ok(())
    }

    fn failure_tag(&self) -> Option<Tag> {
        Some(self.1)
    }
}

struct Alive(Formula, Tag);

impl Check for Alive {
    fn passes(&self, subject: &Subject<'_>) -> bool {
        subject.value(&self.0).is_ok_and(|health| health > 0.0)
    }

    fn failure_tag(&self) -> Option<Tag> {
        Some(self.1)
    }
}

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry
        .state::<Ammo>("test.ammo")
        .state::<Notes>("test.notes")
        .input::<Throttle>("test.throttle")
        .step("test.charge", |keys| {
            let (event, effect) = (keys.named("Event.Hit")?, keys.named("Hit")?);
            Some(Charge { seconds: keys.required("seconds")?, event, effect })
        })
        .cost("test.rounds", |keys| Some(Rounds(keys.required("count")?, keys.named("Fail.Ammo")?)))
        .check("test.alive", |keys| Some(Alive(keys.named("Health")?, keys.named("Is.Dead")?)));
    registry
}

const CHARGE: &str = "{ do = 'test.charge', seconds = 'Power / 80' }";

fn running(steps: &str) -> Rig {
    let mut rig = Rig::registered(&format!("[abilities.Main]\nsteps = [{steps}]"), &registry());
    rig.start("Main");
    rig
}

fn refusal(rig: &mut Rig) -> (Reason, Option<Tag>) {
    let main: AbilityId = rig.id("Main");
    let Err(Error::Refused(refusal)) = rig.act().activate(main) else { panic!("it started") };
    (refusal.reason, refusal.tag)
}

#[test]
fn a_registered_step_keeps_its_state_through_every_kind_of_wait_and_a_snapshot() {
    let mut rig = running(&format!("{CHARGE}, @A[targets + 1]"));
    let bytes = rig.until(0.1).world.snapshot().to_bytes();
    let content = rig.world.content().clone();
    rig.world = World::new(content.clone());
    rig.world.restore(&Snapshot::from_bytes(&bytes, &content).unwrap()).unwrap();

    rig.until(0.5).send("Event.Ping", 0.0);
    rig.until(1.0).send("Event.Hit.Hard", 0.0);
    let expected = ["1 after 0", "2 after 0.01", "3 after 0.02", "4 after 0.145", "5 after 1"];
    assert_eq!(notes(&rig), expected);
    assert_eq!((rig.marks().as_str(), rig.value(rig.foe, "Health")), ("A=1@1", 50.0));
}

#[test]
fn a_stopped_step_is_told_once_and_begins_afresh_next_time() {
    let mut rig = running(&format!(
        "{{ do = 'loop', steps = [{{ do = 'race', branches = [[{CHARGE}], [{{ do = 'wait', seconds = 0.015 }}]] }}] }}"
    ));
    rig.until(0.02).cancel("Main");
    let expected =
        ["1 after 0", "2 after 0.01", "stopped at 2", "1 after 0", "2 after 0.005", "stopped at 2"];
    assert_eq!(notes(rig.until(0.1)), expected);
}

#[test]
fn a_registered_cost_is_paid_only_if_every_cost_agrees() {
    let toml = "[abilities.Main]\ncost = { Mana = 20 }\nsteps = [{ do = 'commit' }]
                custom_costs = [{ use = 'test.rounds', count = 2 }]";
    let mut rig = Rig::registered(toml, &registry());
    rig.act().insert(Ammo(1)).unwrap();
    assert_eq!(refusal(&mut rig), (Reason::Cost, Some(rig.id("Fail.Ammo"))));
    rig.act().insert(Ammo(5)).unwrap();
    rig.start("Main");
    assert_eq!(refusal(&mut rig), (Reason::Cost, Some(rig.id("Fail.Cost"))));
    assert_eq!((rig.me().get(), rig.own("Mana")), (Some(&Ammo(3)), 10.0));
}

#[test]
fn a_registered_check_refuses_with_its_own_tag() {
    let mut rig = Rig::registered("[abilities.Main]\nchecks = ['test.alive']", &registry());
    rig.start("Main");
    rig.set("Health", 0.0);
    assert_eq!(refusal(&mut rig), (Reason::Check, Some(rig.id("Is.Dead"))));
}

#[test]
fn registered_state_is_hashed_listed_and_rolled_back() {
    let mut rig = Rig::registered("", &registry());
    let (hero, foe) = (rig.hero, rig.foe);
    rig.edit(foe).insert(Ammo(2)).unwrap();
    rig.act().insert(Ammo(1)).unwrap();
    let before = rig.world.snapshot();
    rig.act().get_mut::<Ammo>().unwrap().0 = 9;
    assert_ne!(rig.world.checksum(), before.checksum());
    assert_eq!(rig.edit(foe).remove::<Ammo>(), Ok(true));
    rig.world.restore(&before).unwrap();
    let holders = rig.world.view().with::<Ammo>().map(|(actor, ammo)| (actor.id(), ammo.0));
    assert_eq!(holders.collect::<Vec<_>>(), [(hero, 1), (foe, 2)]);
    assert!(matches!(rig.act().insert(7_u8), Err(Error::Unregistered(_))));
}

#[test]
fn typed_input_arrives_with_the_tick_and_stays_for_systems_to_read() {
    let mut registry = registry();
    registry.system("test.drive", Phase::Movement, |_| {
        Some(|sim: &mut Sim<'_>| {
            sim.for_each::<Throttle>(|actor| {
                let speed = actor.read()?.get::<Throttle>().unwrap().0;
                note(actor, speed.to_string())
            })
        })
    });
    let mut rig = Rig::registered("", &registry);
    rig.act().submit_typed(&Throttle(3)).unwrap();
    assert_eq!(rig.me().get::<Throttle>(), None);
    rig.until(0.02).act().submit_typed(&Throttle(4)).unwrap();
    assert_eq!(notes(rig.until(0.03)), ["3", "3", "4"]);
    assert!(matches!(rig.act().submit_typed(&Ammo(1)), Err(Error::Unregistered(_))));

    let hero = rig.hero;
    rig.world.set_role(hero, Role::Replica).unwrap();
    assert_eq!(notes(rig.until(0.1)).len(), 3);
}

#[test]
fn systems_run_after_input_by_phase_and_then_by_registration() {
    let mut registry = registry();
    for (name, phase) in [
        ("last", Phase::Last),
        ("z", Phase::Update),
        ("a", Phase::Update),
        ("movement", Phase::Movement),
        ("first", Phase::First),
    ] {
        registry.system(&format!("test.{name}"), phase, move |_| {
            Some(move |sim: &mut Sim<'_>| sim.for_each::<Ammo>(|actor| note(actor, name.into())))
        });
    }
    let mut rig = Rig::registered(&format!("[abilities.Main]\nsteps = [{CHARGE}]"), &registry);
    let button = rig.id("Input.A");
    rig.act().insert(Ammo(0)).unwrap();
    rig.act().press(button).unwrap();
    rig.tick();
    assert_eq!(notes(&rig), ["1 after 0", "first", "movement", "z", "a", "last"]);
}

#[test]
fn clearing_input_takes_typed_input_away_and_leaves_other_state() {
    let mut rig = Rig::registered("", &registry());
    rig.act().insert(Ammo(5)).unwrap();
    rig.act().submit_typed(&Throttle(3)).unwrap();
    rig.tick();
    rig.act().clear_input().unwrap();
    assert_eq!((rig.me().get::<Throttle>(), rig.me().get()), (None, Some(&Ammo(5))));
    assert_eq!(rig.world.view().with::<Throttle>().count(), 0);
}

#[test]
fn a_system_may_do_without_a_name_that_some_content_lacks() {
    let mut registry = Registry::new();
    registry.system("test.shout", Phase::Update, |keys| {
        let loud: Option<Tag> = keys.try_named("Loud");
        Some(move |sim: &mut Sim<'_>| {
            loud.into_iter().for_each(|_| _ = sim.spawn());
            Ok(())
        })
    });
    for (text, actors) in [("tags = ['Loud']", 1), ("tags = ['Quiet']", 0)] {
        let content = Content::builder().register(&registry).load_str("test.toml", text).build();
        let mut world = World::new(content.unwrap());
        world.step();
        assert_eq!(world.view().actor_count(), actors);
    }
}

#[test]
fn bad_registrations_and_uses_are_load_errors() {
    let (mut bare, mut twice) = (registry(), registry());
    bare.state::<u8>("plain");
    twice.state::<u8>("test.ammo");
    for (keys, registry, complaint) in [
        ("", bare, "namespace.name"),
        ("", twice, "registered twice"),
        ("checks = ['test.alve']", registry(), "unknown check"),
        ("steps = [{ do = 'test.charge' }]", registry(), "seconds"),
        ("steps = [{ do = 'test.charge', seconds = 1, spede = 2 }]", registry(), "spede"),
    ] {
        let error = load_error(&format!("[abilities.Main]\n{keys}"), &registry);
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_system_visits_each_holder_once_while_holders_come_and_go() {
    let mut world = World::new(Rig::registered("", &registry()).world.content().clone());
    let ids = [(); 5].map(|()| world.spawn().id());
    for at in [1, 2, 3] {
        world.actor_mut(ids[at]).unwrap().insert(Ammo(0)).unwrap();
    }
    let mut visited = Vec::new();
    let visit = |actor: &mut ActorMut<'_>| {
        visited.push(actor.id());
        if actor.id() == ids[1] {
            actor.world().actor_mut(ids[0])?.insert(Ammo(0))?;
            actor.world().actor_mut(ids[4])?.insert(Ammo(0))
        } else {
            actor.remove::<Ammo>().map(drop)
        }
    };
    world.sim().for_each::<Ammo>(visit).unwrap();
    assert_eq!(visited, ids[1..]);
}

#[test]
fn state_of_any_size_survives_being_serialised() {
    let mut rig = Rig::registered("", &registry());
    for length in [0, 252, 253, 254, 5000] {
        let notes = Notes(vec!["x".repeat(length)]);
        rig.act().insert(notes.clone()).unwrap();
        let bytes = rig.me().snapshot().to_bytes();
        let copy = ActorSnapshot::from_bytes(&bytes, rig.world.content()).unwrap();
        assert_eq!(copy.get(), Some(&notes));
    }
}
