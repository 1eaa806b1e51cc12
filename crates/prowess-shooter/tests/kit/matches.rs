//! Teams, phases, victory and spawn points.

use prowess::*;
use prowess_shooter::game::Readiness;
use prowess_shooter::game::{self, MatchOptions, Outcome};
use prowess_shooter::movement::{Controls, Pose};
use prowess_shooter::pawns::{self, Controller, Life, Player};

use crate::rig::*;

fn phases(rig: &Rig) -> Vec<&str> {
    let name = |tag| rig.world.content().name(tag).unwrap().trim_start_matches("Ability.Phase.");
    game::current_phases(rig.world.view()).map(name).collect()
}

#[test]
fn players_join_the_smallest_team_and_are_ready_after_a_tick() {
    let mut rig = Rig::new().playing("TeamDeathmatch");
    let players = [(); 4].map(|()| rig.join());
    assert_eq!(players.map(|player| rig.actor(player).team()), [0, 1, 0, 1].map(|n| Some(Team(n))));
    game::leave(&mut rig.world.sim(), players[1]).unwrap();
    let late = rig.join();
    let pawn = rig.actor(late).avatar().unwrap();
    assert_eq!(
        (rig.actor(late).team(), game::readiness(rig.actor(pawn))),
        (Some(Team(1)), Readiness::Ready)
    );
    rig.run_for(1.0);
    assert_eq!(rig.actor(late).avatar(), Some(pawn));
}

#[test]
fn enrolling_again_takes_back_what_the_first_time_gave() {
    let mut rig = Rig::new();
    let (player, experience) = (rig.player(0, [0.0; 3]), rig.id("TeamDeathmatch"));
    let count = |rig: &Rig| (rig.actor(player).abilities().count(), rig.world.view().actor_count());
    let before = count(&rig);
    game::enrol(&mut rig.edit(player), experience, Controller::Bot).unwrap();
    game::spawn_pawn(&mut rig.edit(player), Vec3::ZERO, Default::default()).unwrap();
    let pawn = rig.actor(player).avatar();
    rig.run_for(1.0);
    assert_eq!((count(&rig), rig.actor(player).avatar()), (before, pawn));
}

#[test]
fn a_match_warms_up_unhurt_resets_everyone_is_won_on_kills_and_starts_over() {
    let mut rig = Rig::at_rate("", 10).started("TeamDeathmatch", MatchOptions::new());
    let [winner, loser] = [(); 2].map(|()| rig.join());
    rig.run_for(5.0);
    rig.hurt(winner, loser, 100.0);
    assert_eq!((phases(&rig), rig.health(loser)), (vec!["WarmUp"], 100.0));
    let first_pawn = rig.actor(winner).avatar();
    rig.time_until(|rig| phases(rig) == ["Playing"]);
    assert_eq!(rig.world.now(), Time::from_seconds(30.0));
    for kills in 0..15 {
        assert_eq!((&rig.state().scores[..], rig.state().outcome), (&[kills, 0][..], None));
        rig.run_for(8.2);
        rig.hurt(winner, loser, 100.0);
    }
    assert_ne!(rig.actor(winner).avatar(), first_pawn);
    rig.hurt(loser, winner, 100.0);
    rig.step();
    assert_eq!((phases(&rig), &rig.state().scores[..]), (vec!["PostGame"], &[15, 0][..]));
    assert_eq!(rig.state().outcome, Some(Outcome::Victory(Team(0))));
    assert_near(rig.time_until(|rig| phases(rig) == ["WarmUp"]), 10.0, 1e-6);
    assert_near(rig.time_until(|rig| phases(rig) == ["Playing"]), 30.0, 1e-6);
    assert_eq!(
        (&rig.state().scores[..], rig.actor(winner).get::<Player>().unwrap().kills),
        (&[0, 0][..], 0)
    );
}

#[test]
fn six_players_make_a_match_large() {
    for (players, kills, seconds) in [(5, 15, 720.0), (6, 30, 1200.0)] {
        let mut rig = Rig::new()
            .started("TeamDeathmatch", MatchOptions::new().with_warm_up(Time::from_seconds(1.0)));
        (0..players).for_each(|_| _ = rig.join());
        rig.time_until(|rig| phases(rig) == ["Playing"]);
        assert_eq!(rig.state().kills_to_win, Some(kills));
        assert_eq!(rig.state().phase_ends_at, Some(Time::from_seconds(1.0 + seconds)));
    }
}

#[test]
fn those_who_join_as_a_game_with_no_warm_up_begins_make_it_large_and_later_ones_do_not() {
    for (players, kills, seconds) in [(5, 15, 720.0), (6, 30, 1200.0)] {
        let mut rig = Rig::new().playing("TeamDeathmatch");
        (0..players).for_each(|_| _ = game::join(&mut rig.world.sim(), Controller::Bot).unwrap());
        rig.step();
        rig.join();
        assert_eq!(rig.state().kills_to_win, Some(kills));
        assert_eq!(rig.state().phase_ends_at, Some(Time::from_seconds(seconds)));
    }
}

#[test]
fn when_time_runs_out_the_leader_wins_or_it_is_a_draw() {
    for (damage, outcome) in [(100.0, Outcome::Victory(Team(1))), (99.0, Outcome::Draw)] {
        let options = MatchOptions::new()
            .with_warm_up(Time::ZERO)
            .with_limits(None, Some(Time::from_seconds(1.0)));
        let mut rig = Rig::new().started("TeamDeathmatch", options);
        let [first, second] = [0, 1].map(|team| rig.player(team, [-25.0, 0.0, 0.0]));
        rig.hurt(second, first, damage);
        assert_near(rig.time_until(|rig| rig.state().outcome == Some(outcome)), 1.0, 1e-6);
    }
}

#[test]
fn a_games_own_points_count_towards_the_limit_and_only_during_the_game() {
    let mut rig = Rig::new().playing("TeamDeathmatch");
    let mut add = |team, points| game::add_score(&mut rig.world.sim(), Team(team), points);
    assert_eq!([add(0, 14), add(1, 10), add(1, 5), add(0, 9)], [true, true, true, false].map(Ok));
    assert_eq!(add(2, 1), Err(Error::Rule("the match has no such team")));
    rig.step();
    assert_eq!((phases(&rig), &rig.state().scores[..]), (vec!["PostGame"], &[14, 15][..]));
    assert_eq!(rig.state().outcome, Some(Outcome::Victory(Team(1))));
}

#[test]
fn a_game_can_be_finished_once_with_any_outcome_whatever_the_scores() {
    for outcome in [Outcome::Victory(Team(1)), Outcome::Draw] {
        let mut rig = Rig::new().playing("TeamDeathmatch");
        let sim = &mut rig.world.sim();
        game::add_score(sim, Team(0), 3).unwrap();
        assert!(game::finish(sim, Outcome::Victory(Team(2))).is_err());
        assert_eq!(game::finish(sim, outcome), Ok(true));
        assert_eq!(game::finish(sim, Outcome::Victory(Team(0))), Ok(false));
        // Whoever sees an outcome takes `phase_ends_at` for the end of the phase that shows it.
        assert_eq!(rig.state().outcome, None);
        rig.step();
        assert_eq!((phases(&rig), rig.state().outcome), (vec!["PostGame"], Some(outcome)));
    }
}

#[test]
fn a_system_on_a_client_neither_scores_nor_finishes_its_view_of_the_match() {
    let mut rig = Rig::new().playing("TeamDeathmatch");
    let holder = game::MatchState::actor(rig.world.view()).unwrap().id();
    rig.world.set_role(holder, Role::Replica).unwrap();
    let (before, sim) = (rig.state().clone(), &mut rig.world.sim());
    assert_eq!(
        [game::add_score(sim, Team(0), 1), game::finish(sim, Outcome::Draw)],
        [Ok(false), Ok(false)]
    );
    assert_eq!(rig.state(), &before);
}

#[test]
fn a_player_whose_input_is_cleared_stops_and_keeps_its_aim() {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    let controls = Controls::new().looking(Vec3::X).with_stick(0.0, 1.0);
    rig.edit(player).submit_typed(&controls).unwrap();
    rig.run_for(0.5);
    rig.edit(player).clear_input().unwrap();
    rig.run_for(1.0);
    assert_eq!(rig.motion(player).velocity, Vec3::ZERO);
    assert_near(rig.actor(player).aim().x, 1.0, 1e-4);
}

#[test]
fn a_mode_with_no_pause_between_games_still_shows_its_winner() {
    let mut rig = Rig::with(
        "[shooter.modes.Brisk]
        experience = 'TeamDeathmatch'
        map = 'Yard'
        limits = { kills = 1 }",
    )
    .started("Brisk", MatchOptions::new());
    let [first, second] = [0, 1].map(|team| rig.player(team, [-25.0, 0.0, 0.0]));
    rig.step();
    rig.hurt(second, first, 100.0);
    rig.time_until(|rig| rig.state().outcome == Some(Outcome::Victory(Team(1))));
    rig.run_for(0.1);
    assert_eq!((rig.state().outcome, rig.state().kills_to_win), (None, Some(1)));
}

#[test]
fn a_phase_ends_all_others_but_its_ancestors() {
    let mut rig = Rig::with(
        "tags = ['Ability.Phase.Playing.Overtime']
        [abilities.Overtime]
        tags = ['Ability.Phase.Playing.Overtime']
        owned_tags = ['Ability.Phase.Playing.Overtime']
        steps = [{ do = 'shooter.begin_phase' }, { do = 'wait', seconds = 'infinite' }]",
    )
    .started("TeamDeathmatch", MatchOptions::new());
    for (phase, running) in [
        ("Playing", &["Playing"][..]),
        ("Overtime", &["Playing", "Playing.Overtime"]),
        ("PostGame", &["PostGame"]),
        ("WarmUp", &["WarmUp"]),
    ] {
        let phase = rig.id(phase);
        game::start_phase(&mut rig.world.sim(), phase).unwrap();
        rig.step();
        assert_eq!(phases(&rig), running);
    }
}

fn with_spawns() -> Rig {
    let spawns =
        "{ at = [0, 0, 0], tag = 'Look.Feminine' }, { at = [20, 0, 0] }, { at = [45, 0, 0] }";
    Rig::on_map(&format!("blocks = [{FLOOR}]\nspawns = [{spawns}]"))
}

#[test]
fn a_player_spawns_furthest_from_the_nearest_enemy_unless_that_point_is_claimed() {
    let mut rig = with_spawns();
    // The point at 45 is furthest from most of them, and from the furthest.
    for x in [-3.0, -4.0, 40.0] {
        rig.player(1, [x, 0.0, 0.0]);
    }
    let first = rig.join();
    assert_eq!(rig.place(first).x, 20.0);
    rig.teleport(first, [0.0, 0.0, 50.0]);
    let second = rig.join();
    assert_eq!(rig.place(second).x, 45.0);
    rig.run_for(1.0);
    let third = rig.join();
    assert_eq!(rig.place(third).x, 20.0);
}

#[test]
fn with_no_enemies_an_empty_point_beats_an_obstructed_one_and_that_a_blocked_one() {
    for (friends, expected) in [([1.0, 45.0, 90.0], 20.0), ([0.0, 20.0, 46.0], 45.0)] {
        let mut rig = with_spawns();
        friends.into_iter().for_each(|x| _ = rig.player(0, [x, 0.0, 0.0]));
        let player = game::join(&mut rig.world.sim(), Controller::Bot).unwrap();
        rig.edit(player).set_team(Team(0)).unwrap();
        rig.step();
        assert_eq!(rig.place(player).x, expected);
    }
}

#[test]
fn a_spawn_point_asked_for_by_tag_comes_first() {
    let mut rig = with_spawns();
    rig.player(1, [2.0, 0.0, 0.0]);
    let (player, tag) = (rig.join(), rig.id("Look.Feminine"));
    assert_eq!(rig.place(player).x, 45.0);
    rig.edit(player).get_mut::<Player>().unwrap().spawn_tag = Some(tag);
    game::reset_player(&mut rig.edit(player)).unwrap();
    rig.run_for(0.2);
    assert_eq!(rig.place(player).x, 0.0);
}

#[test]
fn a_brawl_goes_the_same_when_every_tick_is_restored_and_redone() {
    let mut rig = Rig::at_rate("", 20).playing("TeamDeathmatch");
    let players = [0, 1, 0, 1].map(|team| rig.player(team, [-17.0, 0.0, 3.0 * team as f32]));
    rig.arm(players[1], "Shotgun");
    let inputs = [
        "Fire",
        "Fire",
        "Fire",
        "Aim",
        "Jump",
        "Dash",
        "Crouch",
        "Melee",
        "Grenade",
        "Reload",
        "Emote",
        "Slot.Next",
    ]
    .map(|name| rig.id::<Tag>(&format!("Input.{name}")));
    let (mut roll, mut has_died) = (dice(5), false);
    for _ in 0..200 {
        for (player, foe) in players.into_iter().zip(players.into_iter().rev()) {
            let [from, to] = [player, foe].map(|who| rig.actor(who).position().unwrap_or_default());
            let controls =
                Controls::new().looking(to - from).with_stick(roll(-1.0, 1.0), roll(0.0, 1.0));
            let [down, up] = [(); 2].map(|()| inputs[roll(0.0, 11.99) as usize]);
            let mut player = rig.edit(player);
            player.submit_typed(&controls).and(player.release(up)).and(player.press(down)).unwrap();
        }
        rig.world.step_twice(|_| ()).unwrap();
        assert_eq!(rig.world.events().faults(), []);
        has_died |= players.iter().any(|&player| rig.life(player) == Some(Life::Dying));
    }
    assert!(has_died);
    let save = rig.world.save().unwrap().to_bytes();
    players.iter().for_each(|&player| rig.edit(player).clear_input().unwrap());
    let before = rig.world.checksum();
    rig.world.load(&save::Save::from_bytes(&save).unwrap()).unwrap();
    assert_eq!(rig.world.checksum(), before);
}

#[test]
fn a_player_returns_to_its_last_spawn_point_only_if_the_mode_says_so() {
    let map = format!("blocks = [{FLOOR}]\nspawns = [{{ at = [5, 0, 0] }}, {{ at = [45, 0, 0] }}]");
    let toml =
        arena("Test", &map) + "[shooter.modes.Sticky]\nextends = 'Test'\nremember_spawns = true";
    for (mode, expected) in [("Test", 5.0), ("Sticky", 45.0)] {
        let mut rig = Rig::with(&toml).playing(mode);
        let (enemy, player) = (rig.player(1, [0.0; 3]), rig.join());
        rig.teleport(enemy, [50.0, 0.0, 0.0]);
        game::reset_player(&mut rig.edit(player)).unwrap();
        rig.run_for(0.2);
        assert_eq!(rig.place(player).x, expected);
    }
}

#[test]
fn a_pawn_gets_ready_as_its_data_its_player_and_their_health_arrive() {
    let mut rig = Rig::new();
    let model = rig.player(0, [0.0; 3]);
    let model = rig.actor(rig.actor(model).avatar().unwrap());
    let (data, pose) = (model.get::<pawns::Pawn>().unwrap().clone(), *model.get::<Pose>().unwrap());
    let (pawn, player, health) = (rig.world.spawn().id(), rig.world.spawn().id(), rig.id("Health"));

    assert_eq!(game::readiness(rig.actor(pawn)), Readiness::Spawned);
    rig.edit(pawn).insert(data).unwrap();
    rig.edit(pawn).insert(pose).unwrap();
    assert_eq!(game::readiness(rig.actor(pawn)), Readiness::DataAvailable);
    rig.edit(player).set_avatar(pawn).unwrap();
    assert_eq!(game::readiness(rig.actor(pawn)), Readiness::Initialised);
    rig.edit(player).grant_attributes(health).unwrap();
    assert_eq!(game::readiness(rig.actor(pawn)), Readiness::Ready);
}
