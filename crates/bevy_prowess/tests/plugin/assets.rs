//! Content as real files, which Bevy's own watcher follows.

use std::fs;

use bevy::prelude::*;
use bevy_prowess::ContentAsset;
use bevy_prowess::prelude::*;
use tempfile::TempDir;

use crate::rig::*;

const GAME: &str = "include = ['../common/vitals.toml', 'effects']";

fn effect(name: &str, change: i32) -> String {
    format!("effects.{name}.modifiers = [{{ attribute = 'Health', value = {change} }}]")
}

struct Game {
    app: App,
    folder: TempDir,
}

impl Game {
    fn new(root: &str) -> Self {
        let mut game = Self { app: App::new(), folder: TempDir::new().unwrap() };
        game.write("content/game.toml", root);
        game.write("common/vitals.toml", "attribute_sets.Vitals.Health = 100");
        game.write("content/effects/melee/stab.toml", &effect("Stab", -10));
        game.write("content/effects/notes.txt", "not content");
        let file_path = game.folder.path().canonicalize().unwrap().to_str().unwrap().into();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
        let plugin = ProwessPlugin::new().with_asset("content/game.toml");
        game.app.add_plugins((MinimalPlugins, assets, plugin));
        game
    }

    /// With a knight.
    fn started() -> (Self, Entity) {
        let mut game = Self::new(GAME);
        let knight = game.app.add(Actor::new().with_attributes("Vitals"));
        wait_until(&mut game.app, |app| app.value(knight, "Health").is_some());
        (game, knight)
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn wait_for_effect(&mut self, name: &str, exists: bool) {
        wait_until(&mut self.app, |app| {
            let content = app.world().get_resource::<LoadedContent>();
            content.is_some_and(|content| content.find::<prowess::EffectId>(name).is_ok() == exists)
        });
    }

    fn wait_for_mistake(&mut self) -> String {
        let mut text = None;
        wait_until(&mut self.app, |app| {
            let asset = app.world().resource::<Assets<ContentAsset>>().iter().next();
            text = asset.and_then(|(_, asset)| Some(asset.content().err()?.to_string()));
            text.is_some()
        });
        self.app.run_ticks(2);
        text.unwrap()
    }

    fn damage_of(&mut self, effect: &str, knight: Entity) -> f64 {
        self.app.act(|actors| {
            let before = actors.attribute(knight, "Health").unwrap();
            actors.apply(knight, effect, None).unwrap();
            before - actors.attribute(knight, "Health").unwrap()
        })
    }
}

#[test]
fn an_asset_brings_the_files_and_folders_that_it_includes() {
    let (mut game, knight) = Game::started();
    assert_eq!(game.damage_of("Stab", knight), 10.0);
}

#[test]
fn a_broken_edit_keeps_the_old_content() {
    let logged = capture_log();
    let (mut game, knight) = Game::started();
    game.write("content/effects/melee/stab.toml", &effect("Stab", -30).replace("Health", "Helth"));
    let mistake = game.wait_for_mistake();
    assert!(mistake.contains("stab.toml:1") && mistake.contains("Health"), "{mistake}");
    assert_eq!(game.damage_of("Stab", knight), 10.0);
    assert!(logged().contains(mistake.lines().next().unwrap()));

    game.write("content/effects/melee/stab.toml", &effect("Slash", -30));
    game.wait_for_effect("Slash", true);
    assert_eq!(game.damage_of("Slash", knight), 30.0);
}

#[test]
fn an_edit_to_an_included_file_reaches_the_running_game() {
    let (mut game, knight) = Game::started();
    game.damage_of("Stab", knight);
    let edited = [effect("Stab", -30), effect("Zap", -3)].join("\n");
    game.write("content/effects/melee/stab.toml", &edited);
    game.wait_for_effect("Zap", true);
    assert_eq!(game.app.value(knight, "Health"), Some(90.0));
    assert_eq!(game.damage_of("Stab", knight), 30.0);
}

#[test]
fn files_that_come_to_or_leave_an_included_folder_are_noticed() {
    let (mut game, _) = Game::started();
    game.write("content/effects/magic/zap.toml", &effect("Zap", -3));
    game.wait_for_effect("Zap", true);
    fs::remove_file(game.folder.path().join("content/effects/melee/stab.toml")).unwrap();
    game.wait_for_effect("Stab", false);
}

#[test]
fn a_game_that_starts_with_a_missing_file_begins_once_it_is_there() {
    let mut game = Game::new("include = ['../common/vitals.toml', 'zap.toml']");
    assert!(game.wait_for_mistake().contains("no such file"));
    assert!(!game.app.world().contains_resource::<Simulation>());
    game.write("content/zap.toml", &effect("Zap", -3));
    game.wait_for_effect("Zap", true);
    assert!(game.app.world().contains_resource::<Simulation>());
}

#[test]
fn an_asset_that_does_not_exist_is_logged() {
    let (logged, mut app) = (capture_log(), App::new());
    let plugin = ProwessPlugin::new().with_asset("nowhere.toml");
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), plugin));
    let is_report = |line: &str| line.contains("did not load") && line.contains("nowhere.toml");
    wait_until(&mut app, |_| logged().lines().any(is_report));
}

#[test]
fn a_misspelt_include_gets_a_suggestion() {
    let mistake = Game::new("include = ['efects']").wait_for_mistake();
    assert!(mistake.contains("content/effects"), "{mistake}");
}

#[test]
fn an_include_cannot_leave_the_asset_folder() {
    let mistake = Game::new("include = ['../../elsewhere.toml']").wait_for_mistake();
    assert!(mistake.contains("outside the asset folder"), "{mistake}");
}

/// Windows does not let a folder be renamed while it is watched.
#[cfg(unix)]
#[test]
fn edits_are_noticed_after_the_asset_folder_is_replaced() {
    let (mut game, _) = Game::started();
    let elsewhere = TempDir::new().unwrap();
    fs::rename(game.folder.path(), elsewhere.path().join("old")).unwrap();
    game.write("content/game.toml", GAME);
    game.write("common/vitals.toml", "attribute_sets.Vitals.Health = 100");
    for name in ["Slash", "Zap"] {
        game.write("content/effects/melee/stab.toml", &effect(name, -3));
        game.wait_for_effect(name, true);
    }
}
