//! Pausing, breaking and changing the world.

use serde_json::{Value, json};

use crate::rig::{CONTENT, Game, change, content, value};

fn notice(game: &Game) -> Value {
    game.page.get("status")["control"]["notice"].clone()
}

#[test]
fn a_pause_holds_the_world_and_a_step_runs_one_tick() {
    let mut game = Game::new();
    for (command, tick) in [("pause", 0), ("step", 1), ("step", 2), ("resume", 62)] {
        game.command(json!({ "do": command })).unwrap();
        game.play(1.0);
        assert_eq!(game.world.tick(), tick, "{command}");
    }
}

#[test]
fn a_loop_that_cannot_pause_is_told_of() {
    let mut game = Game::new();
    game.command(json!({ "do": "pause" })).unwrap();
    (0..2).for_each(|_| game.world.step_with(|_| ()));
    assert!(!game.inspector.is_paused());
    assert!(notice(&game).as_str().unwrap().contains("`Inspector::begin_tick`"));
}

#[test]
fn a_breakpoint_on_an_ability_pauses_after_its_tick_until_it_is_removed() {
    let mut game = Game::new();
    let on = |stage, actor: Option<prowess::ActorId>| {
        let actor = actor.map(|id| id.to_bits().to_string());
        json!({ "do": "break", "on": { "ability": { "name": "Ritual", "stage": stage, "actor": actor } } })
    };
    game.command(on("starts", Some(game.ogre))).unwrap();
    game.command(on("ends", None)).unwrap();
    game.cast("Ritual");
    game.play(5.0);
    assert_eq!((game.world.tick(), notice(&game)), (60, json!("mage: Ritual ends")));

    game.command(json!({ "do": "remove_break", "number": 2 })).unwrap();
    game.command(json!({ "do": "resume" })).unwrap();
    game.set("Mana", 50.0);
    game.cast("Ritual");
    game.play(5.0);
    assert_eq!(game.world.tick(), 360);
}

#[test]
fn a_condition_pauses_as_it_becomes_true_also_after_a_reload() {
    let mut game = Game::new();
    let actor = game.mage.to_bits().to_string();
    let on =
        |text| json!({ "do": "break", "on": { "condition": { "text": text, "actor": actor } } });
    assert!(game.command(on("Helth < 75")).unwrap_err().contains("Health"));
    game.command(on("Health < 75 & !State.Stunned")).unwrap();
    game.world
        .reload(content(&CONTENT.replace("Health = 100", "Health = 100\nArmour = 3")))
        .unwrap();
    game.inflict("Burn");
    game.play(5.0);
    assert_eq!(
        (game.world.tick(), notice(&game)),
        (120, json!("mage: Health < 75 & !State.Stunned"))
    );
    game.command(json!({ "do": "resume" })).unwrap();
    game.play(1.0);
    assert_eq!(game.world.tick(), 180);
}

#[test]
fn changes_show_at_once_in_a_paused_game_and_go_into_the_history() {
    let (mut game, level) = (Game::new(), 1);
    game.play(1.0);
    game.command(json!({ "do": "pause" })).unwrap();
    for it in [
        json!({ "apply": { "name": "Stun", "level": level } }),
        json!({ "grant": { "name": "Channel", "level": level } }),
        json!({ "activate": { "name": "Channel" } }),
        json!({ "set": { "name": "Health", "value": 12.5 } }),
    ] {
        game.command(change(game.mage, it)).unwrap();
    }
    game.play(0.1);
    let details = &game.page.moment(game.mage, 1.0)["details"];
    assert_eq!(value(&details["tags"], "State.Stunned"), "held");
    assert_eq!(value(&details["abilities"], "Channel"), "running");
    assert_eq!(value(&details["attributes"], "Health"), "12.5");
    assert_eq!(
        game.page.notes(game.mage)[0]["title"],
        "The inspector set the base of Health to 12.5"
    );
}

#[test]
fn a_change_that_cannot_be_made_says_why_and_changes_nothing() {
    let mut game = Game::new();
    let (before, set) =
        (game.world.checksum(), |name| json!({ "set": { "name": name, "value": 1 } }));
    assert!(
        game.command(change(game.mage, set("Manna"))).unwrap_err().contains("did you mean `Mana`?")
    );
    game.command(change(game.mage, set("Age"))).unwrap_err();
    game.command(change(prowess::ActorId::from_bits(99).unwrap(), set("Mana"))).unwrap_err();

    let read_only = || _ = game.inspector.begin_read_only_tick(&game.world, "this is a recording");
    assert_eq!(
        game.page.command(change(game.mage, set("Mana")), read_only),
        Err("this is a recording".into())
    );
    game.world.set_role(game.mage, prowess::Role::Predicted).unwrap();
    assert!(
        game.command(change(game.mage, set("Mana"))).unwrap_err().contains("server's inspector")
    );
    assert_eq!(game.world.checksum(), before);
}

#[test]
fn a_command_that_the_game_never_took_is_not_carried_out_later() {
    let mut game = Game::new();
    let refusal = game.page.command(json!({ "do": "pause" }), || ()).unwrap_err();
    assert!(refusal.contains("nothing was done"), "{refusal}");
    game.play(1.0);
    assert_eq!(game.world.tick(), 60);
}

#[test]
fn a_refusal_in_a_pause_is_shown_at_once_and_only_once() {
    let mut game = Game::new();
    game.set("Mana", 0.0);
    game.play(1.0);
    game.command(json!({ "do": "pause" })).unwrap();
    game.command(change(game.mage, json!({ "activate": { "name": "Bolt" } }))).unwrap_err();
    assert!(!game.inspector.begin_tick(&mut game.world));
    assert_eq!(game.page.notes(game.mage)[0]["title"], "Bolt cannot start (cost)");
    game.command(json!({ "do": "resume" })).unwrap();
    game.play(1.0);
    let past = game.page.get(&format!("past?actor={}", game.mage.to_bits()));
    let bolt =
        past["run"]["rows"].as_array().unwrap().iter().find(|row| row["name"] == "Bolt").unwrap();
    assert_eq!(bolt["tracks"]["0"]["marks"], json!([[1.0, "cannot start (cost)", true]]));
}
