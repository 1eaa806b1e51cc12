//! Once warmed up, firing allocates only for the damage that it reports.

mod support;

use allocation_counter::measure;
use prowess::{Tag, WorldOptions};
use prowess_shooter::items;
use support::Range;

const ENDLESS_GUN: &str = "
    [shooter.items.Hose]
    stats = { 'Ammo.Magazine' = 10000, 'Ammo.Loaded' = 10000 }
    equipment = { ability_sets = ['Automatic'] }
    ranged = { damage = 0.01, interval = 0.1, pellets = 9, impact_cue = 'Cue.Impact' }";

#[test]
fn a_held_trigger_allocates_only_the_tag_sets_of_each_damage_message() {
    let mut range = Range::with(ENDLESS_GUN, WorldOptions::new());
    let (shooter, victim) = (range.player(0, [0.0; 3]), range.player(1, [0.0, 0.0, -10.0]));
    let (hose, fire): (_, Tag) = (range.id("Hose"), range.id("Input.Fire"));
    let gun = items::add_item(&mut range.edit(shooter), hose).unwrap();
    items::put_in_slot(&mut range.edit(shooter), 1, gun).unwrap();
    items::select_slot(&mut range.edit(shooter), 1).unwrap();
    range.aim_at(shooter, [0.0, 1.0, -10.0]);
    range.edit(shooter).press(fire).unwrap();
    let play = |range: &mut Range| {
        for _ in 0..300 {
            range.world.step();
            range.world.clear_events();
        }
    };
    (0..4).for_each(|_| play(&mut range));

    let before = range.health(victim);
    let allocations = measure(|| play(&mut range)).count_total;
    let hits = ((before - range.health(victim)) / 0.01).round() as u64;
    assert!(hits > 0 && allocations <= 2 * hits, "{allocations} for {hits} hits");

    let immune = range.id("Status.Immune");
    range.edit(victim).add_tag(immune).unwrap();
    play(&mut range);
    assert_eq!(measure(|| play(&mut range)).count_total, 0);
}
