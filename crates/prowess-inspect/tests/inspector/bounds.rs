//! How far back the history goes, and what that takes.

use std::time::Duration;

use prowess::AbilityId;
use prowess_inspect::InspectorOptions;
use serde_json::json;

use crate::rig::{Game, spawn, value};

#[test]
fn by_default_it_keeps_a_minute_and_an_idle_actor_stays_known() {
    let mut game = Game::new();
    game.play(70.0);
    assert_eq!(game.page.get("status")["span"], json!([10.0, 70.0]));
    assert!(game.page.moment(game.mage, 9.0).is_null());
    assert_eq!(value(&game.page.moment(game.mage, 10.0)["details"]["attributes"], "Mana"), "50");
}

#[test]
fn a_busy_crowd_stays_within_the_bytes_and_still_reaches_all_the_way_back() {
    const MAX_BYTES: usize = 4 << 20;
    let options = InspectorOptions::new().with_history(Duration::from_secs(12));
    let mut game = Game::with(options.with_max_bytes(MAX_BYTES));
    // Recording each on every tick would take ten times the limit.
    let crowd = Vec::from_iter((0..300).map(|_| spawn(&mut game.world, "Restless")));
    let bolt: AbilityId = game.world.content().find("Bolt").unwrap();
    game.set("Mana", 20.0);
    let heap = allocation_counter::measure(|| {
        for tick in 1..=16 * 60 {
            for &id in crowd.iter().skip(tick % 20).step_by(20) {
                game.world.actor_mut(id).unwrap().activate(bolt).unwrap_err();
            }
            if tick == 5 * 60 {
                game.mage().submit(prowess::Input::Activate(bolt, None)).unwrap();
            }
            game.play(1.0 / 60.0);
        }
    });
    let peak = heap.bytes_max as usize;
    assert!((MAX_BYTES / 4..MAX_BYTES).contains(&peak), "{peak}");
    assert_eq!(game.page.get("status")["span"], json!([4.0, 16.0]));

    // A player's refusal is kept among the crowd's, and a sampled state says when it is of.
    assert_eq!(
        game.page.notes(game.mage)[0]["lines"][0],
        "cost: needs 30 Mana and has 20, so it is 10 short"
    );
    let details = &game.page.moment(crowd[299], 6.0)["details"];
    let as_of = details["asOf"].as_f64().unwrap_or(6.0);
    let age: f64 = value(&details["attributes"], "Age").as_str().unwrap().parse().unwrap();
    assert!((5.0..=6.0).contains(&as_of) && (age - as_of).abs() < 1e-3, "{age} at {as_of}");

    // Once it is chosen, it is recorded on every tick.
    game.play(1.0);
    let details = &game.page.moment(crowd[299], 16.5)["details"];
    assert_eq!(
        (value(&details["attributes"], "Age"), &details["asOf"]),
        (&json!("16.5"), &json!(null))
    );
}

#[test]
fn with_too_few_bytes_for_any_sampling_the_oldest_goes() {
    let mut game = Game::with(InspectorOptions::new().with_max_bytes(50_000));
    game.play(30.0);
    let status = game.page.get("status");
    assert!(
        status["bytes"].as_u64().unwrap() <= 50_000 && status["span"][0].as_f64().unwrap() > 10.0
    );
}

#[test]
fn actors_that_come_and_go_leave_nothing_behind() {
    let mut game = Game::with(InspectorOptions::new().with_history(Duration::from_secs(1)));
    game.play(2.0);
    let before = game.page.get("status")["bytes"].clone();
    for _ in 0..50 {
        let id = spawn(&mut game.world, "Restless");
        game.play(0.05);
        game.world.actor_mut(id).unwrap().despawn().unwrap();
    }
    game.play(2.0);
    assert_eq!(game.page.get("status")["bytes"], before);
}
