//! Looking back.

use prowess::AbilityId;
use serde_json::json;

use crate::rig::{CONTENT, Game, content, value};

#[test]
fn a_refusal_is_explained_as_it_was_at_that_instant_long_after() {
    let mut game = Game::new();
    game.set("Mana", 20.0);
    game.inflict("Stun");
    game.play(0.5);
    assert!(!game.cast("Bolt"));
    // By the end of the tick it could pay.
    game.set("Mana", 50.0);
    game.play(30.0);

    let [note] = &game.page.notes(game.mage)[..] else { panic!() };
    assert_eq!((&note["title"], &note["time"]), (&json!("Bolt cannot start (cost)"), &json!(0.5)));
    let lines = [
        "cost: needs 30 Mana and has 20, so it is 10 short",
        "tags_blocked: requires `!State.Stunned`",
        "  State.Stunned is granted by Stun from ogre (1.5 s left)",
    ];
    assert_eq!(note["lines"], json!(lines));
    let sources = note["sources"].as_array().unwrap().iter();
    let sources = Vec::from_iter(sources.map(|it| json!([it[0], it[1]["place"], it[1]["marked"]])));
    let expected = [
        json!(["Bolt has its `cost` check here", "spells.toml:21:8", "{ Mana = 30 }"]),
        json!([
            "Bolt has its `tags_blocked` check here",
            "spells.toml:20:12",
            "\"!State.Stunned\""
        ]),
        json!(["Stun grants State.Stunned here", "spells.toml:12:14", "[\"State.Stunned\"]"]),
    ];
    assert_eq!(sources, expected);
    assert_eq!(game.page.get("moment")["actors"][0]["refusals"], 1);
}

#[test]
fn a_failed_commit_and_an_ability_that_is_not_granted_are_explained() {
    let mut game = Game::new();
    assert!(game.cast("Ritual") && game.cast("Bolt") && !game.cast("Channel"));
    game.play(2.0);
    let notes = game.page.notes(game.mage);
    assert_eq!(notes[0]["title"], "Ritual cannot commit (cost)");
    assert_eq!(notes[0]["lines"], json!(["cost: needs 30 Mana and has 20, so it is 10 short"]));
    assert_eq!(notes[1]["lines"][0], "not_granted: the actor does not have it");
}

#[test]
fn a_hammered_button_is_listed_four_times_a_second() {
    let mut game = Game::new();
    game.set("Mana", 0.0);
    for _ in 0..120 {
        game.cast("Bolt");
        game.play(1.0 / 60.0);
    }
    assert_eq!(game.page.notes(game.mage).len(), 8);
}

#[test]
fn any_moment_shows_the_state_and_the_step_of_that_time() {
    let mut game = Game::new();
    let channel: AbilityId = game.world.content().find("Channel").unwrap();
    game.mage().grant(channel).unwrap();
    game.cast("Channel");
    game.inflict("Burn");
    game.play(20.0);

    let details = &game.page.moment(game.mage, 2.5)["details"];
    // It has burnt at 0, 1 and 2 s.
    assert_eq!(value(&details["attributes"], "Health"), "70");
    assert_eq!(value(&details["effects"], "Burn"), "7.50 s");
    assert_eq!(details["attributes"][0]["lines"][2], "    changed by Burn from ogre (7.5 s left)");
    let run = &details["runs"][0];
    assert_eq!(run["lines"], json!(["running for 2.5 s", "at steps[2]", "power = 7"]));
    assert_eq!(run["source"]["marked"], r#"{ do = "wait", seconds = 2 }"#);
    assert_eq!(run["source"]["line"], 26, "two lines come before it");
    assert_eq!(game.page.moment(game.mage, 4.0)["details"]["runs"], json!([]));
}

#[test]
fn an_actor_that_has_left_keeps_its_past_and_its_name() {
    let mut game = Game::new();
    game.inflict("Stun");
    game.play(0.5);
    game.world.actor_mut(game.ogre).unwrap().despawn().unwrap();
    game.play(0.5);
    game.cast("Bolt");
    game.play(1.0);
    let count = |at| game.page.moment(game.mage, at)["actors"].as_array().unwrap().len();
    assert_eq!([0.25, 1.5].map(count), [2, 1]);
    assert_eq!(value(&game.page.moment(game.ogre, 0.25)["details"]["attributes"], "Health"), "100");
    assert!(game.page.notes(game.mage)[0]["lines"][1].as_str().unwrap().contains("Stun from ogre"));
}

#[test]
fn the_past_outlives_a_reload_with_its_own_numbers_and_source() {
    let mut game = Game::new();
    game.set("Mana", 20.0);
    game.play(1.0);
    game.cast("Bolt");
    game.play(1.0);
    // The charts are under way when every id changes.
    game.page.notes(game.mage);
    let edited = CONTENT
        .replace("Mana = 30", "Mana = 25")
        .replace("Health = 100", "Health = 100\nArmour = 3");
    game.world.reload(content(&(edited + "[abilities.Added]\nsteps = []"))).unwrap();
    game.play(1.0);
    game.cast("Bolt");
    game.play(1.0);

    let [after, reload, before] = &game.page.notes(game.mage)[..] else { panic!() };
    assert_eq!(reload["title"], "The content was reloaded");
    for (note, cost) in [(before, 30), (after, 25)] {
        assert!(
            note["lines"][0].as_str().unwrap().starts_with(&format!("cost: needs {cost} Mana"))
        );
        assert_eq!(note["sources"][0][1]["marked"], format!("{{ Mana = {cost} }}"));
    }
    let armour =
        |at| value(&game.page.moment(game.mage, at)["details"]["attributes"], "Armour").clone();
    assert_eq!([1.5, 3.5].map(armour), [json!(null), json!("3")]);
    let past = game.page.get(&format!("past?actor={}", game.mage.to_bits()));
    let bolt =
        past["run"]["rows"].as_array().unwrap().iter().find(|row| row["name"] == "Bolt").unwrap();
    assert_eq!(bolt["tracks"]["0"]["marks"].as_array().unwrap().len(), 2);
    assert_eq!(game.page.get("names")["ability"][0], "Added");
}

#[test]
fn going_back_to_an_earlier_state_forgets_what_came_after() {
    let mut game = Game::new();
    game.play(1.0);
    let earlier = game.world.snapshot();
    game.play(1.0);
    game.set("Mana", 0.0);
    game.cast("Bolt");
    game.play(3.0);
    game.world.restore(&earlier).unwrap();
    game.play(2.0);
    assert_eq!(game.page.get("status")["span"][1], 3.0);
    assert_eq!(game.page.notes(game.mage).len(), 0);
    for at in [0.5, 2.5] {
        assert_eq!(value(&game.page.moment(game.mage, at)["details"]["attributes"], "Mana"), "50");
    }
}

#[test]
fn watching_changes_nothing_in_the_game() {
    let [watched, unwatched] = [true, false].map(|is_watched| {
        let mut game = Game::new();
        if !is_watched {
            prowess_inspect::Inspector::detach(&mut game.world);
        }
        game.inflict("Burn");
        for _ in 0..4 {
            _ = (game.cast("Ritual"), game.cast("Bolt"));
            game.play(1.5);
        }
        (game.world.checksum(), game.page.get("status")["span"].is_null())
    });
    assert_eq!((watched.0, watched.1, unwatched.1), (unwatched.0, false, true));
}
