//! The kit's state in a save, and across content patches.

use prowess::save::Save;
use prowess::*;
use prowess_shooter::game::MatchState;
use prowess_shooter::items::{self, Attachment, Inventory, QuickBar};
use prowess_shooter::pawns::Player;
use prowess_shooter::{Shooter, stock_files};

use crate::rig::Rig;

/// A game with one player, who holds a rifle with a rolled modifier and has started to reload.
fn reloading() -> (Rig, ActorId) {
    let mut rig = Rig::new().playing("TeamDeathmatch");
    let player = rig.join();
    let rifle = rig.arm(player, "Rifle");
    let rolled = AddedModifier::new(rig.id("MaxHealth"), Op::Add, 20.0);
    items::set_modifiers(&mut rig.edit(player), rifle, &[rolled]).unwrap();
    rig.set_ammo(player, 7, 40);
    rig.tap(player, "Input.Reload");
    rig.run_for(0.5);
    (rig, player)
}

/// An empty world under the stock content, with every `old` replaced by its `new`.
fn patched(edits: &[(&str, &str)], more: &str) -> Rig {
    let mut builder = Content::builder();
    builder.register(&Shooter::new().registry()).load_str("more.toml", more);
    for (name, text) in stock_files() {
        let edit = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
        builder.load_str(name, &edits.iter().fold(text.into(), edit));
    }
    Rig::of(World::new(builder.build().unwrap()))
}

#[track_caller]
fn assert_finishes_reloading(rig: &mut Rig, player: ActorId) {
    assert_eq!(rig.actor(player).get::<Inventory>().unwrap().items().len(), 2);
    let rifle = QuickBar::active_item(rig.actor(player)).unwrap();
    assert_eq!(rifle.def(), rig.id("Rifle"));
    assert_eq!(rifle.modifiers(), [AddedModifier::new(rig.id("MaxHealth"), Op::Add, 20.0)]);
    assert_eq!(rig.actor(player).attribute(rig.id("MaxHealth")), Some(120.0));
    assert_eq!(rig.ammo(player), [7, 40]);
    rig.run_for(2.0);
    assert_eq!(rig.ammo(player), [30, 17]);
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [29, 17]);
}

#[test]
fn an_inventory_survives_new_items_and_renamed_items_and_stats() {
    let (old, player) = reloading();
    let more = "shooter.items.Axe = {}
        redirects = { tags.'Ammo.Loaded' = 'Zip.Loaded', shooter.items.Rifle = 'Carbine' }";
    let edits = [("items.Rifle", "items.Carbine"), ("Ammo.Loaded", "Zip.Loaded")];
    let mut rig = patched(&edits, more);
    assert_eq!(rig.world.load(&old.world.save().unwrap()).unwrap().losses(), []);
    assert_finishes_reloading(&mut rig, player);
}

#[test]
fn a_deleted_item_frees_its_slot_and_takes_its_abilities_and_attachments_along() {
    let (old, player) = reloading();
    let mut rig = patched(
        &[("items.Rifle", "items.Carbine"), ("item = \"Rifle\"", "item = \"Carbine\"")],
        "",
    );
    rig.world.load(&old.world.save().unwrap()).unwrap();
    assert_eq!(rig.bar(player).slots().iter().flatten().count(), 1);
    assert!(rig.actor(player).ability(rig.id::<AbilityId>("Reload")).is_none());
    assert_eq!(rig.actor(player).attribute(rig.id("MaxHealth")), Some(100.0));
    assert_eq!(rig.world.view().actor_count(), old.world.view().actor_count() - 1);
    items::select_slot(&mut rig.edit(player), 0).unwrap();
    rig.run_for(0.5);
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [11, 48]);
}

#[test]
fn a_player_carried_into_a_younger_world_need_not_wait_for_its_old_clock() {
    let (mut old, player) = reloading();
    old.run_for(10.0);
    old.tap(player, "Input.Fire");
    old.run_for(0.5);
    let guns = old.world.view().with::<Attachment>().map(|(gun, _)| gun.id());
    let save = old.world.save_actors(guns.chain([player]).chain(old.actor(player).avatar()));
    let mut rig = Rig::new();
    let player = rig.world.load_actors(&save.unwrap()).unwrap().actor(player).unwrap();
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [28, 17]);
}

/// Players hold saves like this one, so it must never be written again. The stock content may
/// change under it, but the kit's own state must go on being read.
#[test]
fn a_save_of_version_1_keeps_the_kits_state() {
    let mut rig = Rig::new();
    let save = Save::from_bytes(include_bytes!("version_1.save")).unwrap();
    let migration = rig.world.load(&save).unwrap();
    let is_by_content = |loss: &save::Loss| matches!(loss.what, save::Lost::Run(_));
    assert!(migration.losses().iter().all(is_by_content), "{migration:?}");
    assert_eq!(MatchState::of(rig.world.view()).unwrap().mode, rig.id("TeamDeathmatch"));
    let player = rig.world.view().with::<Player>().next().unwrap().0.id();
    rig.tap(player, "Input.Reload");
    assert_finishes_reloading(&mut rig, player);
}

#[test]
fn a_save_of_version_1_keeps_the_spawn_point_that_a_player_returns_to() {
    let mut rig = patched(
        &[(
            "[shooter.modes.TeamDeathmatch]",
            "[shooter.modes.TeamDeathmatch]\nremember_spawns = true",
        )],
        "",
    );
    rig.world.load(&save::Save::from_bytes(include_bytes!("version_1.save")).unwrap()).unwrap();
    let player = rig.world.view().with::<Player>().next().unwrap().0.id();
    prowess_shooter::game::reset_player(&mut rig.edit(player)).unwrap();
    rig.run_for(0.2);
    // The save names the yard's third point.
    assert_eq!(rig.place(player).with_y(0.0), Vec3::new(-25.0, 0.0, -12.0));
}

#[test]
fn an_item_that_one_reload_lacked_comes_back_with_the_next() {
    let (mut rig, player) = reloading();
    let good = rig.world.content().clone();
    let edits = [("items.Rifle", "items.Carbine"), ("item = \"Rifle\"", "item = \"Carbine\"")];
    let actors = rig.world.view().actor_count();
    rig.world.reload(patched(&edits, "").world.content().clone()).unwrap();
    rig.run_for(0.5);
    assert_eq!(rig.bar(player).slots().iter().flatten().count(), 1);
    rig.world.reload(good).unwrap();
    assert_eq!(rig.world.view().actor_count(), actors);
    assert_finishes_reloading(&mut rig, player);
}
