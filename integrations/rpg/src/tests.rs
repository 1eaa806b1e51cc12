use std::time::Duration;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{Server, ServerOptions};

use crate::game::{self, Hero, MONSTERS, Monster, Walk};

fn count<C: Component>(ecs: &mut World) -> usize {
    ecs.query::<&C>().iter(ecs).len()
}

fn headless(app: &mut App) {
    app.add_plugins((TransformPlugin, game::plugin));
}

#[test]
fn a_guest_fights_beside_the_host_and_a_checkpoint_brings_the_fight_back() {
    let content = prowess::Content::load(crate::PACK).unwrap();
    let mut network = TestNetwork::new(content.clone(), headless);
    network.server().run_system_cached(game::populate).unwrap();
    let guest = network.join("rtt=100".parse().unwrap());
    network.run_for(Duration::from_secs(2));
    let (hero, ecs) = (network.controlled(guest).unwrap(), network.client(guest));
    assert_eq!([count::<Hero>(ecs), count::<Monster>(ecs)], [2, MONSTERS.into()]);

    // Out through the gap in the corner, towards the monsters.
    let mut state = SystemState::<Actors>::new(ecs);
    let mut actors = state.get_mut(ecs).unwrap();
    actors.set_input(hero, &Walk(Vec2::ONE)).unwrap();
    actors.set_aim(hero, Vec3::new(1.0, 0.0, 1.0)).unwrap();
    actors.press(hero, "Input.Fireball").unwrap();
    network.run_for(Duration::from_secs(3));
    let left = count::<Monster>(network.server());
    assert!(left < MONSTERS.into(), "no monster died");

    let mut world = prowess::World::new(content);
    world.load(&network.server().resource::<Simulation>().world().save().unwrap()).unwrap();
    let mut resumed = TestNetwork::with_server(Server::new(world, ServerOptions::new()), headless);
    resumed.run_for(Duration::from_millis(50));
    assert_eq!([count::<Hero>(resumed.server()), count::<Monster>(resumed.server())], [2, left]);
}
