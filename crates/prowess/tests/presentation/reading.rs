//! Reading the details of cues and gameplay events from the log.

use prowess::{ActorId, Cue, CueKind, EventKind, GameplayEvent, Spec};

use crate::support::Game;

const CONTENT: &str = r#"
tags = ["Cue.Hit", "Event.Hurt", "State.Angry"]
attribute_sets.Vitals.Health = { base = 25, min = 0 }
attribute_sets.Vitals.Damage = { meta = true, drains = ["Health"], event = "Event.Hurt" }

[effects.Hit]
cues = [{ tag = "Cue.Hit", magnitude = ["Damage"] }]
modifiers = [{ attribute = "Damage", value = "10 * level" }]
"#;

fn hit(game: &mut Game, victim: ActorId, level: f64, source: Option<ActorId>) {
    let spec = Spec::new(game.id("Hit")).with_level(level);
    let spec = source.into_iter().fold(spec, Spec::with_source);
    game.edit(victim).apply(&spec).unwrap();
}

/// The magnitude of each cue, and what each gameplay event applied.
fn numbers(game: &Game) -> (Vec<f64>, Vec<f64>) {
    let events = game.world.events();
    let applied = events.iter().filter_map(|event| match event.kind {
        EventKind::Gameplay { detail, .. } => Some(events.gameplay_event(detail)?.amounts?.applied),
        _ => None,
    });
    (events.cues().iter().map(|cue| cue.params.magnitude).collect(), applied.collect())
}

#[test]
fn a_log_that_is_read_between_hits_shows_each_of_them() {
    let mut game = Game::new(CONTENT);
    let (first, second) = (game.spawn(), game.spawn());
    hit(&mut game, first, 1.0, None);
    assert_eq!(numbers(&game), (vec![10.0], vec![10.0]));
    hit(&mut game, first, 2.0, None);
    assert_eq!(numbers(&game), (vec![10.0, 20.0], vec![10.0, 15.0]));
    game.world.clear_events();
    assert_eq!(numbers(&game), (vec![], vec![]));
    hit(&mut game, second, 3.0, None);
    assert_eq!(numbers(&game), (vec![30.0], vec![25.0]));
}

#[test]
fn reading_over_an_earlier_one_leaves_nothing_of_it() {
    let mut game = Game::new(CONTENT);
    let (attacker, victim, angry) = (game.spawn(), game.spawn(), game.id("State.Angry"));
    game.edit(attacker).add_tag(angry).unwrap();
    hit(&mut game, victim, 1.0, Some(attacker));
    hit(&mut game, victim, 1.0, None);

    let (mut cue, mut hurt) = (Cue::new(angry, CueKind::Added, attacker), GameplayEvent::default());
    let (events, mut read) = (game.world.events(), Vec::new());
    for event in events {
        read.extend(match event.kind {
            EventKind::Cue { detail, .. } if events.read_cue(detail, &mut cue) => {
                assert_eq!(Some(&cue), events.cue(detail));
                Some((cue.params.context.instigator, cue.params.source_tags.contains(&angry)))
            }
            EventKind::Gameplay { detail, .. } if events.read_gameplay_event(detail, &mut hurt) => {
                assert_eq!(Some(&hurt), events.gameplay_event(detail));
                Some((hurt.instigator, hurt.instigator_tags.contains(&angry)))
            }
            _ => None,
        });
    }
    // An effect with no source comes from its target.
    let (by_attacker, by_victim) = ((Some(attacker), true), (Some(victim), false));
    assert_eq!(read, [by_attacker, by_attacker, by_victim, by_victim]);
}
