//! Lag compensation.

use prowess::{Content, Input, Registry, Vec3, Visibility, World};
use prowess_net::*;

use crate::rig::Rig;

#[test]
fn each_kind_of_state_that_is_asked_for_is_rewound() {
    let mut registry = Registry::new();
    registry
        .state_visible_to::<u8>("test.first", Visibility::All)
        .state_visible_to::<u16>("test.second", Visibility::All);

    let mut world = World::new(Content::builder().register(&registry).build().unwrap());
    let [viewer, first, second, neither] = [(); 4].map(|()| world.spawn().id());
    world.actor_mut(first).unwrap().insert(1_u8).unwrap();
    world.actor_mut(second).unwrap().insert(2_u16).unwrap();

    let options = ServerOptions::new().with_rewind::<u8>().with_rewind::<u16>();
    let mut session = Session::new(Server::new(world, options));
    let client = session.join(Conditions::default());
    session.server_mut().set_controller(viewer, client).unwrap();
    session.run_for(std::time::Duration::from_secs(2));

    let viewer = session.server().world().actor(viewer).unwrap();
    let has_past = |other| rewind::seen_by(viewer, other, rewind::DEFAULT_LIMIT).is_some();
    assert_eq!([first, second, neither].map(has_past), [true, true, false]);
}

const SHOTS: &str = r#"
effects.Tag = { duration = 9 }
[abilities]
Line.steps = [{ do = "target", shape = "line", range = 30 }, { do = "apply", effect = "Tag", to = "target" }]
Cone.steps = [{ do = "target", shape = "cone", range = 30, angle = 4 }, { do = "apply", effect = "Tag", to = "target" }]
Beam.steps = [{ do = "target", shape = "beam", range = 30, width = 1 }, { do = "apply", effect = "Tag", to = "target" }]
Dart.steps = [{ do = "spawn", abilities = ["Flight"], carries = ["Tag"], targetable = false }]
Flight = { activation = "spawn", steps = [{ do = "fly", speed = 600, range = 30 }, { do = "deliver" }, { do = "despawn" }] }
"#;

/// How many of four kinds of shot land, when each is aimed at where a runner is drawn.
fn hits_on_a_runner(options: &ServerOptions) -> u32 {
    let land = |ability| {
        let mut rig = Rig::with(SHOTS, options.clone());
        let (player, runner) = (rig.join("rtt=100"), rig.spawn());
        rig.edit(player.actor).set_position(Vec3::Y).unwrap();
        rig.grant(player.actor, ability);
        for tick in 0..120 {
            rig.edit(runner).set_position(Vec3::new(0.1 * tick as f32 - 6.0, 1.0, -10.0)).unwrap();
            if tick == 60 {
                let drawn = rig.client(player.id).sample(runner).unwrap().blend(|it| it.position());
                rig.submit(player, Input::Aim(drawn.unwrap() - Vec3::Y));
                rig.activate(player, ability);
            }
            rig.session.step();
        }
        rig.truth(runner).stacks(rig.id("Tag"))
    };
    ["Line", "Cone", "Beam", "Dart"].map(land).iter().sum()
}

#[test]
fn built_in_searches_and_projectiles_hit_a_runner_where_it_is_drawn() {
    assert_eq!(hits_on_a_runner(&ServerOptions::new()), 4);
    assert_eq!(hits_on_a_runner(&ServerOptions::new().with_lag_compensation(false)), 0);
}
