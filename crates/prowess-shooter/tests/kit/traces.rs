//! Lines, sweeps and walls.

use prowess::*;
use prowess_shooter::Shooter;
use prowess_shooter::geometry::{Block, BlockScenery, Impact, Probe, Scenery, Tracer};
use prowess_shooter::pawns::{Controller, Player};
use prowess_shooter::weapons::muzzle;

use crate::rig::*;

#[test]
fn a_near_miss_counts_within_the_sweep_radius() {
    for (offset, health) in [(0.35 + 0.05, 82.0), (0.35 + 0.07, 100.0)] {
        let mut rig = Rig::new();
        let (shooter, victim) =
            (rig.player(0, [offset, 0.0, 0.0]), rig.player(1, [0.0, 0.0, -10.0]));
        rig.snipe(shooter, [offset, CHEST, -10.0]);
        assert_eq!(rig.health(victim), health);
    }
}

#[test]
fn a_sweep_may_brush_cover_that_the_line_misses_but_not_what_the_line_strikes() {
    let shoot = |blocks: &str| {
        let mut rig = Rig::among(blocks);
        rig.player(1, [0.0, 0.0, -10.0]);
        let tracer = Tracer::now(rig.world.view(), |_| true);
        tracer.shoot(Vec3::new(0.4, CHEST, 0.0), Vec3::NEG_Z, 250.0, 0.06).unwrap()
    };
    assert!(shoot("{ min = [0.42, 0, -6], max = [2, 3, -5] }").actor.is_some());
    assert!(shoot("{ min = [-2, 0, -13], max = [2, 3, -12] }").actor.is_some());
    let stopped = shoot("{ min = [0.38, 0, -6], max = [2, 3, -5], surface = 'Surface.Metal' }");
    assert!(stopped.actor.is_none() && stopped.surface.is_some());
    assert!(stopped.point.abs_diff_eq(Vec3::new(0.4, CHEST, -5.0), 1e-4));
}

#[test]
fn a_probe_whose_range_is_negative_or_no_number_strikes_no_pawn() {
    let mut rig = Rig::new();
    rig.player(1, [0.0, 0.0, -1.0]);
    let tracer = Tracer::now(rig.world.view(), |_| true);
    let strikes =
        |range| tracer.first_pawn(Vec3::Y * CHEST, Vec3::NEG_Z, range, Probe::LINE).is_some();
    assert_eq!([2.0, -2.0, f32::NAN].map(strikes), [true, false, false]);
}

#[test]
fn a_block_with_no_thickness_still_stops_a_line() {
    let sheet = Block::new(Vec3::new(-1.0, 0.0, -1.0), Vec3::new(1.0, 0.0, 1.0));
    let scenery = BlockScenery::new(&[sheet, Block::new(Vec3::X * 9.0, Vec3::X * 9.0)]);
    assert_eq!(scenery.trace(Vec3::Y, Vec3::NEG_Y).map(|impact| impact.fraction), Some(0.5));
}

#[test]
fn a_sweep_never_hits_through_a_wall() {
    let mut roll = dice(7);
    let walls = Vec::from_iter((0..40).map(|n| (n, roll(0.01, 0.3), [0, 2][n % 2])));
    let maps = String::from_iter(walls.iter().map(|&(n, thickness, axis)| {
        let (mut min, mut max) = ([-50.0; 3], [50.0; 3]);
        (min[axis], max[axis]) = (0.0, thickness + 0.001);
        let corner = Vec3::new(roll(-3.0, 0.0), roll(0.0, 2.0), roll(-3.0, 0.0));
        let far = corner + roll(0.1, 1.0);
        let blocks =
            format!("{{ min = {min:?}, max = {max:?} }}, {{ min = {corner}, max = {far} }}");
        arena(&format!("Wall{n}"), &format!("blocks = [{FLOOR}, {blocks}]"))
    }));
    let content = Rig::with(&maps).world.content().clone();
    let mut would_hit = 0;
    for (n, thickness, axis) in walls {
        let mut rig = Rig::of(World::new(content.clone())).playing(&format!("Wall{n}"));
        let feet = Vec3::AXES[axis] * (thickness + roll(0.36, 0.5));
        rig.player(1, feet.into());
        let tracer = Tracer::now(rig.world.view(), |_| true);
        for _ in 0..200 {
            let mut from = Vec3::new(roll(-2.0, 2.0), roll(0.1, 2.0), roll(-2.0, 2.0));
            from[axis] = -0.001 - 5.0 * roll(0.0, 1.0).powi(4);
            let aim = feet + Vec3::new(roll(-1.0, 1.0), roll(0.0, 2.0), roll(-1.0, 1.0));
            let (direction, radius) = ((aim - from).normalize(), roll(0.0, 0.6));
            would_hit += usize::from(
                tracer.first_pawn(from, direction, 250.0, Probe::ball(radius)).is_some(),
            );
            let hit = tracer.shoot(from, direction, 250.0, radius);
            assert_eq!(hit.and_then(|hit| hit.actor), None, "{n}: {from} {direction} {radius}");
        }
    }
    assert!(would_hit > 3000, "only {would_hit} shots needed the wall to stop them");
}

#[test]
fn a_humans_shots_start_beside_its_eyes_but_never_beyond_a_wall() {
    let mut rig = Rig::among("{ min = [10.4, 0, -5], max = [10.45, 3, 5] }");
    let player = rig.player(0, [0.0; 3]);
    let start = |rig: &Rig| muzzle(rig.actor(player)).unwrap();
    assert!(start(&rig).abs_diff_eq(Vec3::Y * HEAD, 0.01));
    rig.edit(player).get_mut::<Player>().unwrap().controller = Controller::Human;
    assert!(start(&rig).abs_diff_eq(Vec3::new(0.5, HEAD + 0.2, 0.0), 0.01));
    rig.teleport(player, [10.0, 0.0, 0.0]);
    assert!((10.0..10.4).contains(&start(&rig).x));
}

/// The map's blocks, which stop pawns but not bullets.
struct Netting(BlockScenery);

impl Scenery for Netting {
    fn trace(&self, _: Vec3, _: Vec3) -> Option<Impact> {
        None
    }

    fn ball_touches(&self, _: u32, _: f32, _: Vec3, _: Vec3) -> bool {
        false
    }

    fn slide(&self, half_size: Vec3, from: Vec3, to: Vec3) -> Option<Impact> {
        self.0.slide(half_size, from, to)
    }

    fn fits(&self, half_size: Vec3, center: Vec3) -> bool {
        self.0.fits(half_size, center)
    }
}

#[test]
fn a_game_can_answer_for_the_scenery_itself() {
    let netting =
        Shooter::new().with_scenery(|blocks: &[Block]| Netting(BlockScenery::new(blocks)));
    for (kit, health) in [(Shooter::new(), 100.0), (netting, 82.0)] {
        let mut rig = Rig::of(World::new(kit.stock_content().unwrap())).playing("TeamDeathmatch");
        let (shooter, victim) =
            (rig.player(0, [-24.0, 0.0, 3.0]), rig.player(1, [-17.0, 0.0, 3.0]));
        rig.snipe(shooter, [-17.0, CHEST, 3.0]);
        assert_eq!(rig.health(victim), health);
    }
}

#[test]
fn shots_pass_through_an_untargetable_player() {
    let mut rig = Rig::new();
    let player = rig.player(0, [0.0; 3]);
    rig.arm(player, "Rifle");
    let ghost = rig.player(1, [0.0, 0.0, -5.0]);
    let behind = rig.player(1, [0.0, 0.0, -10.0]);
    rig.edit(ghost).set_targetable(false).unwrap();
    rig.snipe(player, [0.0, 1.0, -10.0]);
    assert_eq!((rig.health(ghost), rig.health(behind)), (100.0, 88.0));
}
