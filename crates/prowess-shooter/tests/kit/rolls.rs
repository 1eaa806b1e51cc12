//! Items with modifiers of their own.

use prowess::*;
use prowess_shooter::items::{self, ItemError};

use crate::rig::*;

const LOOT: &str = r#"
affixes.Plating.Thick = { attribute = "MaxHealth", min = 10, max = 50 }
effects.Plated = { duration = "infinite", affixes = "Plating" }
ability_sets.Plated.effects = ["Plated"]
shooter.items.Charm.equipment = {}
shooter.items.Vest.equipment.ability_sets = ["Plated"]
"#;

fn max_health(rig: &Rig, player: ActorId) -> f64 {
    rig.actor(player).attribute(rig.id("MaxHealth")).unwrap()
}

#[test]
fn an_items_modifiers_hold_while_it_is_equipped() {
    let mut rig = Rig::with(LOOT);
    let (player, def, attribute) = (rig.player(0, [0.0; 3]), rig.id("Charm"), rig.id("MaxHealth"));
    let bonus = |value| [AddedModifier::new(attribute, Op::Add, value)];
    let charm = items::add_item(&mut rig.edit(player), def).unwrap();
    items::set_modifiers(&mut rig.edit(player), charm, &bonus(20.0)).unwrap();
    assert_eq!(max_health(&rig, player), 100.0);
    items::equip(&mut rig.edit(player), charm).unwrap();
    assert_eq!(max_health(&rig, player), 120.0);
    items::set_modifiers(&mut rig.edit(player), charm, &bonus(30.0)).unwrap();
    let refused = items::set_modifiers(&mut rig.edit(player), charm, &bonus(f64::NAN));
    assert_eq!(
        (refused, max_health(&rig, player)),
        (Err(ItemError::World(Error::NotFinite)), 130.0)
    );
    items::unequip(&mut rig.edit(player), charm).unwrap();
    assert_eq!(max_health(&rig, player), 100.0);
    items::equip(&mut rig.edit(player), charm).unwrap();
    assert_eq!(max_health(&rig, player), 130.0);
    items::remove_item(&mut rig.edit(player), charm).unwrap();
    assert_eq!(max_health(&rig, player), 100.0);
}

#[test]
fn each_item_keeps_its_own_affixes_until_it_is_removed() {
    let mut rig = Rig::with(LOOT);
    let (player, def) = (rig.player(0, [0.0; 3]), rig.id("Vest"));
    let [first, second] = [(); 2].map(|()| items::add_item(&mut rig.edit(player), def).unwrap());
    let worn = [first, second, first].map(|vest| {
        items::equip(&mut rig.edit(player), vest).unwrap();
        let worn = max_health(&rig, player);
        items::unequip(&mut rig.edit(player), vest).unwrap();
        worn
    });
    assert!(worn.iter().all(|worn| (110.0..=150.0).contains(worn)));
    assert!(worn[0] == worn[2] && worn[0] != worn[1]);
    items::remove_item(&mut rig.edit(player), first).unwrap();
    let is_kept =
        |vest| rig.actor(player).kept_roll(rig.id("Plated"), ObjectId::from(vest)).is_some();
    assert_eq!([first, second].map(is_kept), [false, true]);
}

#[test]
fn a_stowed_items_modifiers_survive_a_patch_that_moves_their_ids() {
    let mut rig = Rig::with(LOOT);
    let (player, def, table) = (rig.player(0, [0.0; 3]), rig.id("Charm"), rig.id("Plating"));
    let charm = items::add_item(&mut rig.edit(player), def).unwrap();
    let rolled = rig.edit(player).roll_affixes(table, 1, 1.0).unwrap();
    items::set_modifiers(&mut rig.edit(player), charm, &rolled).unwrap();

    let earlier = "attribute_sets.A.Aim = 1\naffixes.A.Able = { attribute = 'Aim', min = 1 }";
    let patched = Rig::with(&format!("{LOOT}{earlier}")).world.content().clone();
    rig.world.reload(patched).unwrap();
    items::equip(&mut rig.edit(player), charm).unwrap();
    let breakdown = rig.actor(player).explain_attribute(rig.id("MaxHealth")).unwrap();
    assert_eq!(breakdown.current, 100.0 + rolled[0].value());
    assert_eq!(breakdown.modifiers[0].affix, Some(rig.id("Plating.Thick")));
}
