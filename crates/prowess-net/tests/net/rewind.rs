//! Which actors a server keeps the past of.

use prowess::{Content, Registry, Visibility, World};
use prowess_net::*;

#[test]
fn each_kind_of_state_that_is_asked_for_is_rewound() {
    let mut registry = Registry::new();
    registry
        .state_visible_to::<u8>("test.first", Visibility::All)
        .state_visible_to::<u16>("test.second", Visibility::All);
    rewind::register(&mut registry);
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
