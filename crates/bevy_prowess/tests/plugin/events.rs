use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{EventKind, Reason, Verb};

use crate::rig::*;

#[test]
fn events_reach_the_entity_that_they_happened_to() {
    let mut app = app();
    let [knight, troll] = [(); 2].map(|()| app.add(hero()));
    app.frame(1);
    let wounds = Log::new();
    let log = wounds.clone();
    app.world_mut().entity_mut(troll).observe(move |it: On<AttributeChanged>| log.push(it.new));
    let activated = app.hear(|it: &AbilityActivated| it.entity);
    let ended = app.hear(|it: &AbilityEnded| it.entity);
    let refused = app.hear(|it: &AbilityRefused| (it.entity, it.refusal.reason));
    let cues = app.hear(|it: &CueSent| (it.entity, it.cue.kind));

    (0..2).for_each(|_| app.act(|actors| actors.request(knight, "Strike", troll)).unwrap());
    app.frame(3);
    assert_eq!(wounds.take(), [90.0]);
    assert_eq!((activated.take(), ended.take()), (vec![knight], vec![knight]));
    assert_eq!(refused.take(), [(knight, Reason::Cooldown)]);
    assert_eq!(cues.take(), [(troll, CueKind::Executed)]);
}

#[test]
fn a_lasting_effect_is_reported_as_it_comes_and_goes() {
    let mut app = app();
    let knight = app.add(hero());
    let applied = app.hear(|it: &EffectApplied| it.handle);
    let removed = app.hear(|it: &EffectRemoved| Some(it.handle));
    let tags = app.hear(|it: &TagChanged| (it.tag, it.new));
    let handle = app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap().handle();
    app.run_ticks(65);

    assert_eq!((applied.take(), removed.take()), (vec![handle], vec![handle]));
    let blessed = app.simulation().content().tag("State.Blessed").unwrap();
    let counts = tags.take().into_iter().filter(|&(tag, _)| tag == blessed);
    assert_eq!(Vec::from_iter(counts.map(|(_, count)| count)), [1, 0]);
}

#[test]
fn gameplay_events_and_messages_bring_their_payloads() {
    let mut app = app();
    let bard = app.add(hero());
    let events = app.hear(|it: &GameplayEventSent| (it.entity, it.event.magnitude));
    let messages = app.hear(|it: &MessageSent| it.message.body::<Verb>().map(|it| it.magnitude));
    (0..2).for_each(|_| _ = app.act(|actors| actors.activate(bard, "Greet", None)).unwrap());
    app.frame(1);
    assert_eq!(events.take(), [(bard, 3.0); 2]);
    assert_eq!(messages.take(), [Some(4.0); 2]);
}

#[test]
fn the_worlds_turns_come_from_an_entity_of_their_own() {
    let content = prowess::Content::from_toml("clocks.Round.of = 'world'").unwrap();
    let round = content.find("Round").unwrap();
    let mut app = app_with(ProwessPlugin::new().with_content(content));
    app.frame(1);
    let heard = app.hear(|it: &ActorEvent| match it.event.kind {
        EventKind::ClockAdvanced { clock, turn, .. } => Some((it.entity, clock, turn)),
        _ => None,
    });
    app.act(|game| game.world_mut().unwrap().sim().advance_clock(round)).unwrap();
    app.frame(1);
    let keeper = app.simulation().entity(prowess::ActorId::WORLD).unwrap();
    assert_eq!(heard.take(), [Some((keeper, round, 1))]);
}

#[test]
fn each_event_comes_once_alone_and_once_in_a_batch() {
    let mut app = app();
    let alone = app.hear(|it: &ActorEvent| it.event);
    let batches = app.hear(|it: &EventBatch| Vec::from_iter(it.iter()));
    let knight = app.add(hero());
    for ticks in [0, 1, 3] {
        app.act(|actors| actors.apply(knight, "Stab", None)).unwrap();
        app.frame(ticks);
    }
    let alone = alone.take();
    assert_eq!(alone, batches.take().concat());
    assert_eq!(alone.iter().filter(|it| matches!(it.kind, EventKind::Cue { .. })).count(), 3);
}

#[test]
fn an_observer_sees_fresh_mirrors_and_may_command_the_simulation() {
    let mut app = app();
    app.add_observer(
        |it: On<AttributeChanged>, mirrors: Query<&Attributes>, mut actors: Actors| {
            if it.new == 90.0 && mirrors.get(it.entity).unwrap().get(it.attribute) == Some(90.0) {
                actors.apply(it.entity, "Blessing", None).unwrap();
            }
        },
    );
    let knight = app.add(hero());
    app.frame(1);
    app.act(|actors| actors.apply(knight, "Stab", None)).unwrap();
    app.frame(1);
    assert!(app.has_tag(knight, "State.Blessed"));
}

#[test]
fn a_fault_on_every_tick_is_logged_once_by_name() {
    let log = capture_log();
    let content = "attribute_sets.Tank.Fuel = 0
        effects.Leak = { duration = 9, period = 0.01, modifiers = [{ attribute = 'Fuel', value = '1 / Fuel' }] }";
    let content = prowess::Content::from_toml(content).unwrap();
    let mut app = app_with(ProwessPlugin::new().with_content(content));
    let car = app.add(Actor::new().with_attributes("Tank"));
    app.frame(1);
    app.act(|actors| actors.apply(car, "Leak", None)).unwrap();
    app.run_ticks(64);
    assert_eq!(log().matches("a fault in Leak: ").count(), 1, "{}", log());
}
