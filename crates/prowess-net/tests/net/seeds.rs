//! Whose rolls are secret, and whose are repeatable.

use prowess::{AbilityId, ActorId, Content, Input, World, WorldOptions};
use prowess_net::{Server, ServerOptions, Session};

const CONTENT: &str = "
    attribute_sets.Dice.Face = 0
    tags = ['Data.Face']
    effects.Show.modifiers = [{ attribute = 'Face', op = 'override', value = 'caller(Data.Face)' }]
    [abilities.Roll]
    steps = [{ do = 'roll', into = 'x' }, { do = 'apply', effect = 'Show', to = 'self', caller = { 'Data.Face' = 'x' } }]";

/// A world that holds a gambler already.
fn table(options: WorldOptions) -> (World, ActorId) {
    let content = Content::from_toml(CONTENT).unwrap();
    let mut world = World::with_options(content.clone(), options);
    let mut gambler = world.spawn();
    gambler.grant_attributes(content.find("Dice").unwrap()).unwrap();
    gambler.grant(content.find::<AbilityId>("Roll").unwrap()).unwrap();
    let gambler = gambler.id();
    (world, gambler)
}

/// The gambler's next predicted and server-only rolls, and that of an actor yet to come.
fn next_rolls(world: &World, gambler: ActorId) -> [f64; 3] {
    let (mut world, content) = (world.clone(), world.content());
    let roll = Input::Activate(content.find("Roll").unwrap(), None);
    world.actor_mut(gambler).unwrap().submit(roll).unwrap();
    world.step();
    let predicted = world.actor(gambler).unwrap().attribute(content.find("Face").unwrap());
    let own = world.actor_mut(gambler).unwrap().random();
    [predicted.unwrap(), own.unwrap(), world.spawn().random().unwrap()]
}

fn serve(world: &World) -> Server {
    Server::new(world.clone(), ServerOptions::new())
}

#[test]
fn a_server_s_rolls_differ_from_those_of_the_default_seed_and_of_any_other_server() {
    let (mut world, gambler) = table(WorldOptions::new());
    world.restore(&world.snapshot()).unwrap();
    world.reload(world.content().clone()).unwrap();
    world.load(&world.save().unwrap()).unwrap();
    let guessed = next_rolls(&world, gambler);
    let [first, second] = [(); 2].map(|()| next_rolls(serve(&world).world(), gambler));
    for at in 0..3 {
        assert!(first[at] != guessed[at] && first[at] != second[at], "roll {at}");
    }
}

#[test]
fn a_server_keeps_a_seed_that_was_given_loaded_or_restored() {
    let given = [0, 7].map(|seed| table(WorldOptions::new().with_seed(seed)).0);
    let (unseeded, _) = table(WorldOptions::new());
    let [mut loaded, mut restored] = [unseeded.clone(), unseeded.clone()];
    loaded.load(&given[1].save().unwrap()).unwrap();
    restored.restore(&given[1].snapshot()).unwrap();
    for world in given.iter().chain([&loaded, &restored]) {
        assert_eq!(serve(world).world().snapshot(), world.snapshot());
    }
}

#[test]
fn a_session_rolls_as_its_world_would_alone() {
    let (world, gambler) = table(WorldOptions::new());
    let session = Session::new(serve(&world));
    assert_eq!(next_rolls(session.server().world(), gambler), next_rolls(&world, gambler));

    let (saved, _) = table(WorldOptions::new().with_seed(7));
    let mut server = serve(&world);
    server.world_mut().load(&saved.save().unwrap()).unwrap();
    assert_eq!(Session::new(server).server().world().snapshot(), saved.snapshot());
}
