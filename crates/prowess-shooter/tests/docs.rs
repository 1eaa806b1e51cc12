//! Keeps the manual's pages about the kit true.

mod support;

use prowess::{Content, WorldOptions};
use prowess_shooter::geometry::{Map, Offer};
use prowess_shooter::items::{self, QuickBar};
use prowess_shooter::{Shooter, stock_files};
use support::Range;

const NEW_WEAPON: &str = include_str!("../../../docs/new-weapon.md");

/// The gun's file, and its pad.
fn fragments() -> [&'static str; 2] {
    let blocks = NEW_WEAPON.split("```toml fragment").skip(1);
    Vec::from_iter(blocks.filter_map(|rest| rest.split("```").next())).try_into().unwrap()
}

#[test]
fn the_new_weapon_deals_its_damage_and_reloads_by_itself() {
    let mut range = Range::with(fragments()[0], WorldOptions::new());
    assert_eq!(range.world.content().warnings(), []);
    let (shooter, marksman) = (range.player(0, [0.0; 3]), range.id("Marksman"));
    let item = items::add_item(&mut range.edit(shooter), marksman).unwrap();
    items::put_in_slot(&mut range.edit(shooter), 1, item).unwrap();
    items::select_slot(&mut range.edit(shooter), 1).unwrap();
    range.press(shooter, "Input.Aim");

    let (body, head) = (1.0, 1.65);
    let shots = [
        ([-10.0, body, 0.0], 40.0),
        ([10.0, head, 0.0], 80.0),
        ([0.0, body, 55.0], 40.0),
        ([0.0, body, -95.0], 20.0),
        ([70.0, head, 70.0], 40.0),
    ];
    for (point @ [x, _, z], damage) in shots {
        let victim = range.player(1, [x, 0.0, z]);
        range.aim_at(shooter, point);
        range.run_for(1.5);
        range.tap(shooter, "Input.Fire");
        assert_eq!(100.0 - range.health(victim), damage, "at {point:?}");
    }
    range.run_for(4.0);
    let gun = QuickBar::active_item(range.actor(shooter)).unwrap();
    assert_eq!(["Ammo.Loaded", "Ammo.Spare"].map(|stat| gun.stat(range.id(stat))), [5, 10]);
}

#[test]
fn the_new_weapons_pad_fits_into_the_stock_map() {
    let ([gun, pad], mut builder) = (fragments(), Content::builder());
    builder.register(&Shooter::new().registry()).load_str("marksman.toml", gun);
    for (name, text) in stock_files() {
        builder.load_str(name, &text.replace("pads = [", &format!("pads = [{pad}")));
    }
    let content = builder.build().unwrap();
    let offer = Offer::Item(content.find("Marksman").unwrap());
    assert!(content.first::<Map>().unwrap().pads.iter().any(|pad| pad.offer == offer));
}
