//! Damage, death and coming back.

use prowess::*;
use prowess_shooter::game;
use prowess_shooter::geometry::Hitboxes;
use prowess_shooter::health::{self, Elimination, Relation};
use prowess_shooter::items::{Attachment, Inventory, device_properties};
use prowess_shooter::pawns::{self, Life};

use crate::rig::*;

fn duel() -> (Rig, ActorId, ActorId) {
    let mut rig = Rig::new();
    let (attacker, victim) = (rig.player(0, [0.0; 3]), rig.player(1, [0.0, 0.0, -10.0]));
    (rig, attacker, victim)
}

/// What a player has, to compare one life with another.
fn census(rig: &Rig, player: ActorId) -> (usize, usize, usize, Vec<Tag>) {
    let actor = rig.actor(player);
    let (items, tags) = (actor.get::<Inventory>().unwrap().items().len(), actor.tags().iter());
    (rig.world.view().actor_count(), actor.abilities().count(), items, tags.collect())
}

#[test]
fn teams_decide_who_can_be_hurt() {
    let (mut rig, attacker, victim) = duel();
    let cases = [
        (Some(0), Some(1), 10.0),
        (Some(0), Some(0), 0.0),
        (Some(0), None, 10.0),
        (None, Some(1), 0.0),
        (None, None, 0.0),
    ];
    for (own, other, damage) in cases {
        rig.edit(attacker).set_team(own.map(Team)).unwrap();
        rig.edit(victim).set_team(other.map(Team)).unwrap();
        let before = [victim, attacker].map(|player| rig.health(player));
        rig.hurt(attacker, victim, 10.0);
        rig.hurt(attacker, attacker, 10.0);
        assert_eq!(
            [before[0] - rig.health(victim), before[1] - rig.health(attacker)],
            [damage, 10.0]
        );
    }
}

#[test]
fn damage_is_announced_unless_there_is_none() {
    let (mut rig, attacker, victim) = duel();
    [0.0, -5.0, 7.0, 8.0].into_iter().for_each(|amount| rig.hurt(attacker, victim, amount));
    let news = rig.heard::<Verb>("Message.Damage");
    assert_eq!(
        Vec::from_iter(news.iter().map(|verb| (verb.instigator, verb.target, verb.magnitude))),
        [7.0, 8.0].map(|amount| (Some(attacker), Some(victim), amount))
    );
    assert_eq!((rig.health(victim), rig.cues_of("Cue.Damage").len()), (85.0, 2));
}

#[test]
fn base_damage_is_taken_from_the_source_when_an_effect_is_applied() {
    let (mut rig, attacker, victim) = duel();
    let base = rig.id("BaseDamage");
    rig.edit(attacker).set_base(base, 4.0).unwrap();
    let burn = rig.actor(attacker).spec(rig.id::<EffectId>("DamageOverTime")).unwrap();
    rig.edit(victim).apply(&burn).unwrap();
    rig.edit(attacker).set_base(base, 50.0).unwrap();
    rig.run_for(2.5);
    assert_eq!(rig.health(victim), 100.0 - 3.0 * (4.0 + 1.0));
}

#[test]
fn damage_over_time_keeps_its_side_when_the_attacker_has_left() {
    let (mut rig, attacker, victim) = duel();
    let friend = rig.player(0, [5.0, 0.0, 0.0]);
    let burn = Spec::new(rig.id("DamageOverTime")).with_source(attacker);
    for target in [victim, friend] {
        rig.edit(target).apply(&burn).unwrap();
    }
    game::leave(&mut rig.world.sim(), attacker).unwrap();
    rig.run_for(2.5);
    assert_eq!([victim, friend].map(|target| rig.health(target)), [97.0, 100.0]);
}

#[test]
fn an_effect_that_follows_damage_spares_teammates() {
    let mut rig = Rig::with(
        "tags = ['Status.Chilled']
        effects.Slow = { duration = 3, grant_tags = ['Status.Chilled'] }
        [effects.Chill]
        extends = 'WeaponDamage'
        execution = { use = 'shooter.damage', then = 'Slow' }",
    );
    let [attacker, friend, enemy] = [0, 0, 1].map(|team| rig.player(team, [0.0; 3]));
    let chill = Spec::new(rig.id("Chill")).with_caller(rig.id("Data.Amount"), 10.0);
    let chill = chill.with_source(attacker);
    for (target, outcome) in [(friend, (100.0, false)), (enemy, (90.0, true))] {
        rig.edit(target).apply(&chill).unwrap();
        assert_eq!((rig.health(target), rig.has(target, "Status.Chilled")), outcome);
    }
}

#[test]
fn only_self_destruction_gets_past_protection() {
    for (tag, health) in
        [("Status.Immune", 100.0), ("Status.GodMode", 100.0), ("Status.UnlimitedHealth", 1.0)]
    {
        let (mut rig, attacker, victim) = duel();
        let tag = rig.id(tag);
        rig.edit(victim).add_tag(tag).unwrap();
        (0..2).for_each(|_| rig.hurt(attacker, victim, 500.0));
        assert_eq!(rig.health(victim), health);
        (0..2).for_each(|_| health::self_destruct(&mut rig.edit(victim), None).unwrap());
        rig.step();
        assert_eq!((rig.health(victim), rig.life(victim)), (0.0, Some(Life::Dying)));
        assert_eq!(rig.heard::<Elimination>("Message.Elimination").len(), 1);
    }
}

#[test]
fn an_elimination_says_whether_it_was_by_an_enemy_a_teammate_or_oneself() {
    let mut rig = Rig::with(
        "[effects.Crush]\nmodifiers = [{ attribute = 'Damage', op = 'add', value = 100 }]",
    );
    let [killer, friend, enemy] = [0, 0, 1].map(|team| rig.player(team, [0.0; 3]));
    let crush = rig.actor(killer).spec(rig.id::<EffectId>("Crush")).unwrap();
    for victim in [enemy, friend, killer] {
        rig.edit(victim).apply(&crush).unwrap();
    }
    rig.step();
    let news = rig.heard::<Elimination>("Message.Elimination");
    assert_eq!(
        Vec::from_iter(news.iter().map(|news| (news.victim, news.relation))),
        [(enemy, Relation::Enemy), (friend, Relation::Teammate), (killer, Relation::Itself)]
    );
    assert!(news.iter().all(|news| news.instigator == Some(killer)));
    assert!(news[0].victim_tags.has(rig.id("Status.Player")));
    assert_eq!(rig.actor(killer).get::<pawns::Player>().unwrap().kills, 1);
}

#[test]
fn a_dying_pawn_stops_cannot_act_or_be_struck_and_hides_its_gun() {
    let (mut rig, attacker, victim) = duel();
    rig.steer(victim, Vec3::X);
    rig.press(victim, "Input.Aim");
    rig.run_for(0.5);
    rig.hurt(attacker, victim, 100.0);
    let (place, pawn) = (rig.place(victim), rig.actor(victim).avatar().unwrap());
    for input in ["Input.Fire", "Input.Jump", "Input.Dash", "Input.Grenade"] {
        rig.tap(victim, input);
    }
    let death: AbilityId = rig.id("Death");
    assert_eq!(rig.edit(victim).cancel(death), Ok(0));
    assert_eq!((rig.place(victim), rig.shots(victim)), (place, 0));
    assert_eq!(
        ["Status.Death.Dying", "Camera.Death", "Status.Aiming"].map(|tag| rig.has(victim, tag)),
        [true, true, false]
    );
    assert_eq!(
        (Hitboxes::of(rig.actor(pawn)), device_properties(rig.actor(victim)).count()),
        (None, 0)
    );
    assert!(
        rig.world.view().with::<Attachment>().all(|(_, gun)| gun.is_hidden == (gun.pawn == pawn))
    );
    assert!((0.1..=0.6).contains(&rig.cues_of("Cue.Death")[0].params.magnitude));
}

#[test]
fn without_respawning_death_takes_eight_seconds_and_the_pawn_goes_a_tick_later() {
    let (mut rig, attacker, victim) = duel();
    experience::withdraw(&mut rig.edit(victim)).unwrap();
    rig.hurt(attacker, victim, 100.0);
    assert_near(rig.time_until(|rig| rig.has(victim, "Status.Death.Dead")), 8.0, 1e-6);
    assert_eq!(rig.actor(victim).get::<Inventory>().unwrap().items(), []);
    health::start_dying(&mut rig.edit(victim)).unwrap();
    assert!(!rig.has(victim, "Status.Death.Dying"));
    rig.step();
    assert_eq!(rig.life(victim), None);
}

#[test]
fn each_death_counts_down_and_restarts_once_leaking_nothing() {
    let (mut rig, attacker, victim) = duel();
    let before = census(&rig, victim);
    for deaths in 1..=3 {
        rig.arm(victim, "Rifle");
        rig.tap(victim, "Input.Jump");
        rig.hurt(attacker, victim, 100.0);
        assert_near(rig.time_until(|rig| rig.life(victim) == Some(Life::Alive)), 5.1, 0.02);
        let pawn = rig.actor(victim).avatar();
        rig.run_for(4.0);
        assert_eq!((rig.actor(victim).avatar(), &census(&rig, victim)), (pawn, &before));
        assert_eq!((rig.health(victim), rig.ammo(victim)), (100.0, [12, 48]));
        assert_eq!(rig.heard::<Verb>("Message.Respawn.Done").len(), deaths);
        assert_eq!(rig.heard::<Verb>("Message.Respawn.Countdown")[deaths - 1].magnitude, 5.0);
    }
}

#[test]
fn a_reset_voids_the_countdown_and_forces_the_death_to_end() {
    let (mut rig, attacker, victim) = duel();
    rig.hurt(attacker, victim, 100.0);
    rig.run_for(1.0);
    (0..2).for_each(|_| game::reset_player(&mut rig.edit(victim)).unwrap());
    assert_near(rig.time_until(|rig| rig.life(victim) == Some(Life::Alive)), 0.1, 0.02);
    let pawn = rig.actor(victim).avatar();
    rig.run_for(8.0);
    assert_eq!((rig.actor(victim).avatar(), rig.life(victim)), (pawn, Some(Life::Alive)));
    assert_eq!(rig.heard::<Verb>("Message.Respawn.Done").len(), 1);
}

#[test]
fn a_player_whose_pawn_is_despawned_restarts_at_once_leaking_nothing() {
    for is_dying in [false, true] {
        let (mut rig, attacker, victim) = duel();
        let before = census(&rig, victim);
        rig.arm(victim, "Rifle");
        rig.tap(victim, "Input.Jump");
        if is_dying {
            rig.hurt(attacker, victim, 100.0);
            rig.teleport(victim, [0.0, 9.0, 0.0]);
        }
        let pawn = rig.actor(victim).avatar().unwrap();
        rig.edit(pawn).despawn().unwrap();
        assert_near(rig.time_until(|rig| rig.life(victim) == Some(Life::Alive)), 0.1, 0.04);
        rig.run_for(3.0);
        assert_eq!((census(&rig, victim), rig.ammo(victim)), (before, [12, 48]));
    }
}

#[test]
fn a_player_who_leaves_while_dying_does_not_come_back() {
    let (mut rig, attacker, victim) = duel();
    let actors = rig.world.view().actor_count();
    rig.hurt(attacker, victim, 100.0);
    game::leave(&mut rig.world.sim(), victim).unwrap();
    rig.run_for(6.0);
    assert_eq!(rig.world.view().actor_count(), actors / 2);
}

#[test]
fn a_new_pawn_is_immune_and_cannot_move_for_three_quarters_of_that() {
    let mut rig = Rig::among("");
    let player = rig.join();
    rig.steer(player, Vec3::X);
    let locked = rig.time_until(|rig| rig.place(player).x != 0.0);
    assert_near(locked, 2.75 * 0.75, 0.02);
    assert_near(locked + rig.time_until(|rig| !rig.has(player, "Status.Immune")), 2.75, 0.02);
}

#[test]
fn falling_out_of_the_world_kills_even_the_immune() {
    let mut rig = Rig::among("");
    let player = rig.join();
    rig.teleport(player, [200.0, 0.0, 0.0]);
    assert_near(
        rig.time_until(|rig| rig.life(player) == Some(Life::Dying)),
        (40.0f64 / 14.0).sqrt(),
        0.05,
    );
    let news = rig.heard::<Elimination>("Message.Elimination").remove(0);
    assert!(
        news.relation == Relation::Itself
            && news.instigator_tags.has(rig.id("Damage.FellOutOfWorld"))
    );
}

#[test]
fn a_pawn_that_replaces_a_dying_one_outlives_the_old_death() {
    let (mut rig, attacker, victim) = duel();
    experience::withdraw(&mut rig.edit(victim)).unwrap();
    rig.hurt(attacker, victim, 100.0);
    rig.run_for(1.0);
    game::spawn_pawn(&mut rig.edit(victim), Vec3::ZERO, Default::default()).unwrap();
    assert!(!rig.has(victim, "Camera.Death"));
    rig.run_for(8.0);
    assert_eq!((rig.life(victim), rig.ammo(victim)), (Some(Life::Alive), [12, 48]));
}

#[test]
fn damage_over_time_ends_with_its_victims_life() {
    let (mut rig, attacker, victim) = duel();
    rig.hurt(attacker, victim, 98.0);
    let burn = Spec::new(rig.id("DamageOverTime")).with_source(attacker);
    rig.edit(victim).apply(&burn).unwrap();
    rig.run_for(4.5);
    // The blow, and two ticks of 1.
    let hits = rig.heard::<Verb>("Message.Damage").len();
    assert_eq!((rig.life(victim), hits), (Some(Life::Dying), 3));
}

#[test]
fn a_gun_that_is_equipped_while_dying_is_hidden_too() {
    let (mut rig, attacker, victim) = duel();
    rig.hurt(attacker, victim, 100.0);
    rig.arm(victim, "Rifle");
    let rifles = rig.world.view().with::<Attachment>().filter(|(_, it)| it.item == rig.id("Rifle"));
    assert_eq!(Vec::from_iter(rifles.map(|(_, rifle)| rifle.is_hidden)), [true]);
}

#[test]
fn dying_spares_what_survives_death_and_blocks_exclusive_abilities() {
    let mut rig = Rig::with(
        "abilities.Mortal.steps = [{ do = 'wait', seconds = 9 }]
        abilities.Ghost = { extends = 'Mortal', tags = ['Ability.SurvivesDeath'] }
        abilities.Exclusive = { extends = 'Mortal', group = 'replaceable' }",
    );
    let player = rig.player(0, [0.0; 3]);
    let [mortal, ghost, exclusive] = ["Mortal", "Ghost", "Exclusive"].map(|name| {
        let ability: AbilityId = rig.id(name);
        rig.edit(player).grant(ability).unwrap();
        rig.edit(player).activate(ability).unwrap();
        ability
    });
    rig.hurt(player, player, 100.0);
    assert_eq!([mortal, ghost].map(|it| rig.actor(player).is_active(it)), [false, true]);
    assert_eq!([mortal, exclusive].map(|it| rig.edit(player).activate(it).is_ok()), [true, false]);
}

#[test]
fn self_destruction_kills_through_a_bonus_to_health() {
    let mut rig = Rig::with(
        "effects.Overheal = { duration = 9, modifiers = [{ attribute = 'Health', value = 50 }] }",
    );
    let (player, overheal) = (rig.player(0, [0.0; 3]), Spec::new(rig.id("Overheal")));
    rig.edit(player).apply(&overheal).unwrap();
    prowess_shooter::health::self_destruct(&mut rig.edit(player), None).unwrap();
    assert_eq!(rig.health(player), 0.0);
}
