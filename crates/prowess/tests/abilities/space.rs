//! The default space's index gives what looking at every actor, on every tick, would give.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::support::Game;

const AURAS: &str = include_str!("auras.toml");

/// Looks at every actor. Being registered, it also has every aura search on every tick.
struct Exhaustive;

impl Space for Exhaustive {
    fn trace(&self, _: View<'_>, _: Vec3, _: Vec3, _: &[ActorId]) -> Option<Hit> {
        None
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        let is_inside = |place: Vec3| place.distance(center) <= radius;
        let inside = world.actors().filter(|actor| actor.stored_position().is_some_and(is_inside));
        found.extend(inside.map(ActorRef::id));
    }
}

/// Many are on the edge of a cell, and some are very far out.
fn point(reach: i8) -> impl Strategy<Value = Vec3> {
    let scale = select(&[1.0, 1.0, 1.0, 1.0, 0.3, 4.0, 1e12][..]);
    let axis = || -reach..=reach;
    (axis(), axis(), axis(), scale, any::<bool>()).prop_map(|(x, y, z, scale, is_flat)| {
        Vec3::new(x.into(), if is_flat { 0.0 } else { y.into() }, z.into()) * scale
    })
}

type Command = (u8, usize, usize, Vec3);

fn commands() -> impl Strategy<Value = Vec<Command>> {
    prop::collection::vec((0..40_u8, 0..60_usize, 0..60_usize, point(7)), 1..200)
}

/// Many are refused, which is part of the play.
fn run(game: &mut Game, snapshot: &mut Snapshot, (kind, who, choice, point): Command) {
    let ids = Vec::from_iter(game.world.actors().map(ActorRef::id));
    if ids.len() < 6 {
        let id = game.spawn();
        return game.edit(id).set_position(point).unwrap();
    }
    let (id, other) = (ids[who % ids.len()], ids[choice % ids.len()]);
    let content = game.world.content().clone();
    let effects = Vec::from_iter(content.all::<EffectId>());
    let (effect, _) = effects[choice % effects.len()];
    let tag = content.tag(["State.Hidden", "State.Warded", "State.Lit"][choice % 3]).unwrap();
    let held = game.actor(id).effects().last().map(EffectRef::handle);
    let mut actor = game.edit(id);
    _ = match kind {
        0..10 => actor.apply(&Spec::new(effect).with_level((who % 3) as f64)).map(drop),
        10..13 => actor.set_position(point),
        13 => actor.set_position(None),
        14 | 15 => actor.set_team(Team(choice as u32 % 2)),
        16 => actor.add_tag(tag),
        17 => actor.remove_tag(tag).map(drop),
        18 => actor.set_targetable(choice % 2 == 0),
        19 => actor.set_avatar(other),
        20 => actor.set_summoner(other),
        21 => actor.set_base(content.find("Reach").unwrap(), choice as f64 / 5.0),
        22 => actor.revoke_attributes(content.find("Vitals").unwrap()).map(drop),
        23 => actor.submit(Input::Aim(point)),
        24 => held.map_or(Ok(()), |held| actor.remove_effect(held)),
        25 => actor.despawn(),
        26 if choice < 30 => return *snapshot = game.world.snapshot(),
        26 => return game.world.restore(snapshot).unwrap(),
        _ => return (0..3).for_each(|_| game.world.step()),
    };
}

#[test]
fn a_still_aura_follows_a_change_to_a_body_or_to_its_owner() {
    type Change = fn(&mut Game, [ActorId; 3]) -> Result<(), Error>;
    let changes: [Change; 6] = [
        |game, [_, owner, _]| game.edit(owner).set_team(Team(1)),
        |game, [_, owner, _]| game.edit(owner).set_targetable(false),
        |game, [_, _, body]| game.edit(body).set_targetable(false),
        |game, [_, _, body]| game.edit(body).set_position(Vec3::X * 7.0),
        |game, [holder, ..]| game.edit(holder).set_team(Team(1)),
        |game, [holder, ..]| game.edit(holder).set_position(Vec3::X * 500.0),
    ];
    for (at, change) in changes.into_iter().enumerate() {
        let mut game = Game::new(AURAS);
        let actors @ [holder, owner, body] = [(); 3].map(|()| game.spawn());
        for (id, x) in [(holder, 0.0), (body, 5.0)] {
            game.edit(id).set_position(Vec3::X * x).unwrap();
        }
        [holder, owner].into_iter().for_each(|id| game.edit(id).set_team(Team(0)).unwrap());
        game.edit(owner).set_avatar(body).unwrap();
        let banner = Spec::new(game.id("Banner"));
        game.edit(holder).apply(&banner).unwrap();
        (0..5).for_each(|_| game.world.step());
        assert_eq!(game.value(owner, "Power"), 12.0);
        change(&mut game, actors).unwrap();
        game.world.step();
        assert_eq!(game.value(owner, "Power"), 10.0, "change {at}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn queries_find_what_a_look_at_every_actor_finds(
        moves in prop::collection::vec((0..90_usize, prop::option::weighted(0.9, point(20))), 1..300),
        queries in prop::collection::vec((point(20), point(20), 0.0..30_f32), 8),
    ) {
        let mut game = Game::new("");
        let actors = Vec::from_iter((0..90).map(|_| game.spawn()));
        for (who, place) in moves {
            game.edit(actors[who]).set_position(place).unwrap();
        }
        let world = game.world.view();
        for (from, to, radius) in queries {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            OpenSpace.within(world, from, radius, &mut found);
            Exhaustive.within(world, from, radius, &mut expected);
            found.sort();
            prop_assert_eq!(found, expected);

            // A line that ends in a body strikes something, and a body only where one is.
            let places = world.actors().filter_map(ActorRef::position);
            for end in places.chain([to]).filter(|end| (0.1..200.0).contains(&end.distance(from))) {
                let hit = OpenSpace.trace(world, from, end, &[]);
                prop_assert!(hit.is_some() || end == to);
                if let Some(Hit { actor: Some(body), point, .. }) = hit {
                    prop_assert!(game.actor(body).position().unwrap().distance(point) < 0.52);
                }
            }
        }
    }

    #[test]
    fn an_aura_that_is_left_alone_would_have_changed_nothing(commands in commands()) {
        let mut exhaustive = Registry::new();
        exhaustive.space("test.exhaustive", |_| Some(Exhaustive));
        let [indexed, expected] = [Registry::new(), exhaustive].map(|registry| {
            let mut game = Game::with(AURAS, &registry, WorldOptions::new());
            let mut snapshot = game.world.snapshot();
            commands.iter().for_each(|&command| run(&mut game, &mut snapshot, command));
            game.world.events().clone()
        });
        prop_assert!(indexed == expected);
    }
}
