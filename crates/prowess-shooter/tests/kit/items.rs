//! Items, the quick bar, equipment and pads.

use prowess::*;
use prowess_shooter::Shooter;
use prowess_shooter::game;
use prowess_shooter::items::{self, *};
use prowess_shooter::pawns::Pawn;

use crate::rig::*;

fn with_coins() -> (Rig, ActorId, Def<ItemDef>) {
    let mut rig = Rig::with("[shooter.items.Coin]");
    let (player, coin) = (rig.player(0, [0.0; 3]), rig.id("Coin"));
    (rig, player, coin)
}

fn count(rig: &Rig, player: ActorId, def: Def<ItemDef>) -> usize {
    rig.actor(player).get::<Inventory>().unwrap().of_kind(def).count()
}

#[test]
fn a_stat_ignores_nothing_added_and_goes_when_it_runs_out() {
    let (mut rig, player, coin) = with_coins();
    let (stat, item) = (rig.id("Ammo.Spare"), add_item(&mut rig.edit(player), coin).unwrap());
    edit_item(&mut rig.edit(player), item, |item| {
        item.add_stat(stat, 0);
        assert_eq!(item.stats(), []);
        item.add_stat(stat, 5);
        item.remove_stat(stat, 2);
        assert_eq!(item.stats(), [(stat, 3)]);
        item.remove_stat(stat, 9);
        assert_eq!(item.stats(), []);
    })
    .unwrap();
}

#[test]
fn consuming_several_items_takes_all_or_none() {
    let (mut rig, player, coin) = with_coins();
    (0..3).for_each(|_| _ = add_item(&mut rig.edit(player), coin).unwrap());
    assert_eq!(consume_items(&mut rig.edit(player), coin, 4), Err(ItemError::NoSuchItem));
    assert_eq!(count(&rig, player, coin), 3);
    consume_items(&mut rig.edit(player), coin, 2).unwrap();
    assert_eq!(count(&rig, player, coin), 1);
}

#[test]
fn the_bar_refuses_taken_slots_and_cycles_past_empty_ones() {
    let (mut rig, player, coin) = with_coins();
    let item = add_item(&mut rig.edit(player), coin).unwrap();
    for slot in [0, 3] {
        assert_eq!(put_in_slot(&mut rig.edit(player), slot, item), Err(ItemError::SlotUnavailable));
    }
    put_in_slot(&mut rig.edit(player), 2, item).unwrap();
    for (way, slot) in [("Next", 2), ("Next", 0), ("Previous", 2), ("Previous", 0)] {
        rig.tap(player, &format!("Input.Slot.{way}"));
        assert_eq!(rig.bar(player).active(), Some(slot));
        assert_eq!(
            Equipment::of(rig.actor(player)).unwrap().equipped().len(),
            usize::from(slot == 0)
        );
    }
    clear_slot(&mut rig.edit(player), 0).unwrap();
    assert_eq!(rig.bar(player).active(), None);
    assert_eq!(Equipment::of(rig.actor(player)).unwrap().equipped(), []);
}

#[test]
fn the_machine_that_changes_items_hears_of_it_in_order() {
    let (mut rig, player, _) = with_coins();
    let pistol = rig.gun(player).item;
    rig.step();
    rig.messages.clear();
    let rifle = rig.arm(player, "Rifle");
    select_slot(&mut rig.edit(player), 1).unwrap();
    rig.step();
    use ItemNews::*;
    assert_eq!(
        rig.heard::<ItemNews>("Message.Items"),
        [
            Added(rifle, rig.id("Rifle")),
            Slot(1, Some(rifle)),
            Unequipped(pistol),
            Equipped(rifle),
            Selected(Some(1))
        ]
    );
}

#[test]
fn unequipping_takes_back_the_abilities_actors_and_device_properties() {
    let (mut rig, player, _) = with_coins();
    let rifle = rig.arm(player, "Rifle");
    let seen = |rig: &Rig| {
        let (actor, content) = (rig.actor(player), rig.world.content());
        let granted = actor.abilities().filter_map(AbilityRef::source_object);
        let meshes = rig
            .world
            .view()
            .with::<Attachment>()
            .map(|(_, a)| a.def(content).unwrap().mesh.clone());
        (
            Vec::from_iter(granted),
            String::from_iter(meshes),
            String::from_iter(device_properties(actor)),
        )
    };
    assert_eq!(seen(&rig), (vec![rifle.into(); 3], "Rifle".into(), "RattlingTrigger".into()));
    remove_item(&mut rig.edit(player), rifle).unwrap();
    assert_eq!(seen(&rig), Default::default());
}

#[test]
fn an_ability_that_starts_on_equipping_already_finds_its_gun() {
    let mut rig = Rig::with(
        "[abilities.Misfire]
        extends = 'FireOnce'
        activation = 'spawn'
        [ability_sets.Misfire]
        abilities = ['Misfire']
        [shooter.items.Faulty]
        extends = 'Pistol'
        equipment = { ability_sets = ['Misfire'] }",
    );
    let player = rig.player(0, [0.0; 3]);
    rig.arm(player, "Faulty");
    assert_eq!(rig.ammo(player), [11, 48]);
}

#[test]
fn equipping_with_nobody_to_hold_it_is_an_error() {
    let (mut rig, player, _) = with_coins();
    let pistol = rig.id("Pistol");
    assert_eq!(add_item(&mut rig.world.spawn(), pistol), Err(ItemError::NoComponent));
    game::remove_pawn(&mut rig.edit(player)).unwrap();
    let item = add_item(&mut rig.edit(player), pistol).unwrap();
    assert_eq!(equip(&mut rig.edit(player), item), Err(ItemError::NoPawn));
}

#[test]
fn a_random_look_chooses_the_animation_layer() {
    let mut rig = Rig::new();
    let players = Vec::from_iter((0..16).map(|_| rig.player(0, [0.0; 3])));
    let mut feminine = 0;
    for player in players {
        let pawn = rig.actor(player).avatar().unwrap();
        let is_feminine = rig.actor(pawn).get::<Pawn>().unwrap().look.has(rig.id("Look.Feminine"));
        let suffix = if is_feminine { "Feminine" } else { "" };
        feminine += usize::from(is_feminine);
        assert_eq!(animation_layer(rig.actor(pawn)).unwrap(), format!("Pistol{suffix}"));
        select_slot(&mut rig.edit(player), 1).unwrap();
        assert_eq!(animation_layer(rig.actor(pawn)).unwrap(), format!("Unarmed{suffix}"));
    }
    assert!((1..16).contains(&feminine));
}

struct Charges(Tag, u32);

impl Fragment for Charges {
    fn initialise(&self, item: &mut items::Item) {
        item.add_stat(self.0, self.1);
    }
}

#[test]
fn a_games_own_fragment_is_read_from_content_and_prepares_new_items() {
    let kit = Shooter::new().with_fragment("game.charges", |keys| {
        Some(Charges(keys.named("Ammo.Loaded")?, keys.required("count")?))
    });
    let wand = "[shooter.items.Wand]\nfragments = [{ use = 'game.charges', count = 7 }]";
    let content = kit.stock_builder().load_str("wand.toml", wand).build().unwrap();
    let def = content.get::<ItemDef>(content.find("Wand").unwrap()).unwrap();
    assert_eq!(def.fragment::<Charges>().unwrap().1, 7);
    let mut rig = Rig::of(World::new(content));
    let player = rig.player(0, [0.0; 3]);
    rig.arm(player, "Wand");
    assert_eq!(rig.ammo(player), [7, 0]);
}

fn on_pad(offer: &str) -> (Rig, ActorId) {
    let mut rig =
        Rig::on_map(&format!("blocks = [{FLOOR}]\npads = [{{ at = [0, 0, 0], {offer} }}]"));
    let player = rig.player(0, [0.0; 3]);
    (rig, player)
}

fn is_stocked(rig: &Rig) -> bool {
    rig.world.view().with::<Pad>().all(|(_, pad)| pad.is_stocked(rig.world.now()))
}

#[test]
fn a_pad_gives_a_gun_hides_and_then_refills_the_spares_of_whoever_waits_on_it() {
    let (mut rig, player) = on_pad("item = 'Rifle'");
    rig.step();
    assert_eq!((rig.bar(player).active(), rig.ammo(player)), (Some(1), [30, 60]));
    rig.set_ammo(player, 4, 5);
    assert_near(rig.time_until(is_stocked), 30.0, 1e-6);
    assert_near(rig.time_until(|rig| rig.ammo(player) == [4, 60]), 0.25, 1e-6);
    assert!(!is_stocked(&rig));
}

#[test]
fn a_pickup_plays_the_maps_cue_once_on_the_taker_and_at_the_pad() {
    let mut rig = Rig::new().playing("TeamDeathmatch");
    let player = rig.join();
    rig.teleport(player, [-17.5, 0.0, 0.0]);
    rig.run_for(1.0);
    let cues = rig.cues_of("Cue.Pickup").into_iter().map(|cue| (cue.actor, cue.params.location));
    assert_eq!(Vec::from_iter(cues), [(player, Some(Vec3::new(-17.0, 0.0, 0.0)))]);
}

#[test]
fn a_pad_may_have_a_cue_of_its_own() {
    let (mut rig, _) = on_pad("item = 'Rifle', pickup_cue = 'Cue.Impact'");
    rig.step();
    assert_eq!((rig.cues_of("Cue.Impact").len(), rig.cues_of("Cue.Pickup").len()), (1, 0));
}

#[test]
fn a_gun_picked_up_during_a_reload_is_not_equipped() {
    let (mut rig, player) = on_pad("item = 'Rifle'");
    rig.set_ammo(player, 1, 5);
    rig.tap(player, "Input.Reload");
    assert_eq!((rig.bar(player).active(), rig.bar(player).free_slot()), (Some(0), Some(2)));
}

#[test]
fn a_useless_pickup_stays() {
    for offer in ["item = 'Pistol'", "item = 'Shotgun'", "heal = 'SmallHeal'"] {
        let (mut rig, player) = on_pad(offer);
        (0..2).for_each(|_| _ = rig.arm(player, "Rifle"));
        rig.step();
        assert!(is_stocked(&rig), "{offer}");
    }
}

#[test]
fn health_pads_heal_up_to_the_maximum() {
    for (pad, damage, health) in
        [("Small", 60.0, 65.0), ("Large", 60.0, 90.0), ("Large", 10.0, 100.0)]
    {
        let (mut rig, player) = on_pad(&format!("heal = '{pad}Heal'"));
        rig.hurt(player, player, damage);
        rig.step();
        assert_eq!((rig.health(player), is_stocked(&rig)), (health, false));
    }
}

#[test]
fn an_ability_can_cost_items() {
    let mut rig = Rig::with(
        "[shooter.items.Coin]
        [abilities.Buy]
        custom_costs = [{ use = 'shooter.item', item = 'Coin', count = 2 }]
        steps = [{ do = 'commit' }]",
    );
    let (player, coin, buy) = (rig.player(0, [0.0; 3]), rig.id("Coin"), rig.id::<AbilityId>("Buy"));
    (0..3).for_each(|_| _ = add_item(&mut rig.edit(player), coin).unwrap());
    rig.edit(player).grant(buy).unwrap();
    assert_eq!([(); 2].map(|()| rig.edit(player).activate(buy).is_ok()), [true, false]);
    assert_eq!(count(&rig, player, coin), 1);
}

#[test]
fn picking_up_what_cannot_be_equipped_leaves_the_gun_in_hand() {
    let map = format!("blocks = [{FLOOR}]\npads = [{{ at = [0, 0, 0], item = 'Coin' }}]");
    let mut rig = Rig::with(&(arena("Test", &map) + "[shooter.items.Coin]")).playing("Test");
    let player = rig.player(0, [0.0; 3]);
    rig.step();
    assert_eq!((count(&rig, player, rig.id("Coin")), rig.bar(player).active()), (1, Some(0)));
}

#[test]
fn a_gun_that_is_equipped_from_outside_the_bar_reloads_in_its_own_time() {
    let (mut rig, player, _) = with_coins();
    let (shotgun, loaded) = (rig.id("Shotgun"), rig.id("Ammo.Loaded"));
    clear_slot(&mut rig.edit(player), 0).unwrap();
    let item = add_item(&mut rig.edit(player), shotgun).unwrap();
    equip(&mut rig.edit(player), item).unwrap();
    edit_item(&mut rig.edit(player), item, |item| item.remove_stat(loaded, 3)).unwrap();
    rig.tap(player, "Input.Reload");
    let is_full = |rig: &Rig| {
        rig.actor(player).get::<Inventory>().unwrap().item(item).unwrap().stat(loaded) == 8
    };
    assert_near(rig.time_until(is_full), 2.24, 1.0 / 60.0);
}

#[test]
fn putting_away_the_newer_of_two_guns_lets_the_older_fire_again() {
    let (mut rig, player, _) = with_coins();
    let rifle = rig.id("Rifle");
    let rifle = add_item(&mut rig.edit(player), rifle).unwrap();
    equip(&mut rig.edit(player), rifle).unwrap();
    assert_eq!(rig.gun(player).item, rifle);
    unequip(&mut rig.edit(player), rifle).unwrap();
    rig.tap(player, "Input.Fire");
    assert_eq!(rig.ammo(player), [11, 48]);
}
