//! Once warmed up, a fight allocates nothing.

mod support;

use allocation_counter::measure;
use prowess::{Tag, Time, WorldOptions};
use prowess_shooter::game::{self, MatchOptions};
use prowess_shooter::movement::Controls;
use prowess_shooter::pawns::{Controller, Player};
use prowess_shooter::{Kit, items};
use support::Range;

const ENDLESS_GUN: &str = "
    [shooter.items.Hose]
    stats = { 'Ammo.Magazine' = 10000, 'Ammo.Loaded' = 10000 }
    equipment = { ability_sets = ['Automatic'] }
    ranged = { damage = 0.01, interval = 0.1, pellets = 9, impact_cue = 'Cue.Impact' }";

const PIT: &str = "
    shooter.modes.Pit = { extends = 'TeamDeathmatch', map = 'Pit' }
    [shooter.maps.Pit]
    blocks = [{ min = [-9, -1, -9], max = [9, 0, 9] }, { min = [-9, 0, -3], max = [9, 9, -2] }]
    spawns = [{ at = [0, 0, 0] }, { at = [0, 0, -1.6] }]
    pads = [{ at = [0, 0, 0], item = 'Rifle', radius = 5, cooldown = 1 }]";

#[test]
fn a_held_trigger_allocates_nothing() {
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
    assert_eq!(measure(|| play(&mut range)).count_total, 0);
    assert!(range.health(victim) < before);
}

#[test]
fn switching_guns_blasting_dying_and_respawning_allocate_nothing() {
    let mut range = Range::with(PIT, WorldOptions::new());
    let options = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(None, None);
    let mode = range.id("Pit");
    game::start(&mut range.world.sim(), mode, options).unwrap();
    let [killer, victim] =
        [0, 1].map(|_| game::join(&mut range.world.sim(), Controller::Bot).unwrap());
    let buttons = ["Slot.Two", "Slot.One", "Melee", "Fire", "Grenade"];
    let buttons: [Tag; 5] = buttons.map(|name| range.id(&format!("Input.{name}")));
    let round = |range: &mut Range| {
        for tick in 0..1500 {
            if tick % 60 == 0 {
                let button = buttons[tick / 60 % buttons.len()];
                range.edit(killer).press(button).unwrap();
                range.edit(killer).release(button).unwrap();
            }
            range.step();
            range.world.clear_events();
        }
    };
    (0..12).for_each(|_| round(&mut range));

    let deaths = |range: &Range| range.actor(victim).get::<Player>().unwrap().deaths;
    let before = deaths(&range);
    assert_eq!(measure(|| round(&mut range)).count_total, 0);
    assert!(deaths(&range) > before);
}

#[test]
fn restoring_a_predicted_pawn_and_replaying_its_ticks_allocate_nothing() {
    let mut range = Range::new();
    let player = range.player(0, [0.0; 3]);
    // The state to go back to is one from the middle of a fight.
    range.tap(player, "Input.Fire");
    range.run_for(1.0);
    let own = [player, range.actor(player).avatar().unwrap()];
    let (tick, states) = (range.world.tick(), own.map(|id| range.actor(id).snapshot()));
    let fire: Tag = range.id("Input.Fire");
    let replay = |range: &mut Range| {
        range.world.clear_events();
        range.world.adopt_predicted(tick, &states).unwrap();
        range.edit(player).submit_typed(&Controls::new().with_stick(0.0, 1.0)).unwrap();
        (0..7).for_each(|_| range.step());
        range.edit(player).press(fire).unwrap();
        (0..8).for_each(|_| range.step());
        range.world.end_replay(own, &states).unwrap();
    };
    (0..12).for_each(|_| replay(&mut range));

    assert_eq!(measure(|| replay(&mut range)).count_total, 0);
    let shot = Kit::of(range.world.content()).unwrap().shot_channel;
    assert!(range.world.events().messages().iter().any(|message| message.channel() == shot));
}
