use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{Error, Reason, Team};

use crate::rig::*;

#[test]
fn an_entity_is_an_actor_as_soon_as_it_is_spawned() {
    let mut app = app();
    let knight = app.add(hero().with_attributes("Purse").with_team(Team(2)));
    let troll = app.add(Actor::new().with_attributes("Vitals"));
    app.act(|actors| {
        actors.activate(knight, "Strike", troll).unwrap();
        actors.apply(troll, "Drain", knight).unwrap();
        assert_eq!(actors.attribute(troll, "Health"), Ok(100.0 - 10.0 - 7.0));
        assert_eq!(actors.actor(knight).unwrap().team(), Some(Team(2)));
        assert_eq!(actors.entity(actors.id(troll).unwrap()), Some(troll));
    });
    assert_eq!(app.world().get::<Actor>(troll).unwrap().id(), app.simulation().id(troll));
}

#[test]
fn a_failed_call_says_why() {
    let mut app = app();
    let (knight, rock) = (app.add(hero()), app.add(()));
    app.act(|actors| {
        assert_eq!(actors.grant(rock, "Fire"), Err(ProwessError::NotAnActor(rock)));
        assert_eq!(actors.activate(knight, "Strike", rock), Err(ProwessError::NotAnActor(rock)));
        let misspelt = actors.activate(knight, "Strik", None);
        assert!(
            matches!(misspelt, Err(ProwessError::Unknown(n)) if n.suggestion() == Some("Strike"))
        );
        actors.activate(knight, "Strike", knight).unwrap();
        let Err(ProwessError::World(Error::Refused(why))) = actors.activate(knight, "Strike", None)
        else {
            panic!("it was not refused");
        };
        assert_eq!(why.reason, Reason::Cooldown);
    });
}

#[test]
fn a_misspelt_gift_leaves_the_others() {
    let mut app = app();
    let knight = app.add(Actor::new().with_ability("Fier").with_attributes("Vitals"));
    assert_eq!(app.act(|actors| actors.attribute(knight, "Health")), Ok(100.0));
}

#[test]
fn actors_wait_for_a_simulation_in_order() {
    let mut app = app_with(ProwessPlugin::new());
    let starts = app.hear(|_: &SimulationStarted| ());
    app.add_systems(Update, |actors: Actors| assert_eq!(actors.world().view().actor_count(), 2));
    let [first, gone, second] = [(); 3].map(|()| app.add(hero()));
    app.world_mut().despawn(gone);
    app.run_ticks(2);
    assert!(starts.take().is_empty());

    app.insert_resource(Simulation::offline(world())).run_ticks(2);
    assert_eq!(starts.take().len(), 1);
    assert!(app.simulation().id(first).unwrap() < app.simulation().id(second).unwrap());
    assert_eq!(app.value(second, "Health"), Some(100.0));
}

#[test]
fn despawning_an_entity_or_removing_the_component_despawns_the_actor() {
    let mut app = app();
    let [despawned, stripped, kept] = [(); 3].map(|()| app.add(hero()));
    app.frame(1);
    app.world_mut().despawn(despawned);
    app.world_mut().entity_mut(stripped).remove::<Actor>();
    app.frame(1);
    assert_eq!(app.simulation().world().view().actor_count(), 1);
    assert_eq!(app.all::<Actor>(), [kept]);
    assert!(app.world().get_entity(stripped).is_ok());
}

#[test]
fn an_entity_that_goes_before_the_first_writeback_does_not_come_back() {
    let mut app = app();
    let spawned = app.hear(|event: &ActorSpawned| event.entity);
    let brief = app.add(hero());
    app.world_mut().despawn(brief);
    app.frame(1);
    assert_eq!(spawned.take(), []);
}

#[test]
fn a_copied_component_makes_another_actor() {
    let mut app = app();
    let knight = app.add(hero());
    let twin = app.world_mut().entity_mut(knight).clone_and_spawn();
    app.act(|actors| actors.apply(twin, "Stab", None)).unwrap();
    app.frame(1);
    assert_eq!([knight, twin].map(|it| app.value(it, "Health")), [Some(100.0), Some(90.0)]);
}

#[test]
fn a_summon_has_an_entity_for_as_long_as_it_lasts() {
    let mut app = app();
    let mage = app.add(hero());
    app.frame(1);
    let spawned = app.hear(|event: &ActorSpawned| event.entity);
    let despawned = app.hear(|event: &ActorDespawned| event.entity);
    app.act(|actors| actors.activate(mage, "Conjure", None)).unwrap();
    app.frame(1);
    let [summon] = spawned.take()[..] else { panic!("there is not one summon") };
    assert_eq!(app.value(summon, "Gold"), Some(7.0));

    app.run_ticks(32);
    assert_eq!(despawned.take(), [summon]);
    assert!(app.world().get_entity(summon).is_err());
}

#[test]
fn an_observer_can_keep_the_entity_of_a_despawned_actor() {
    let mut app = app();
    app.add_observer(|gone: On<ActorDespawned>, mut commands: Commands| {
        commands.entity(gone.entity).remove::<Actor>();
    });
    let corpse = app.add(hero());
    app.act(|actors| actors.actor_mut(corpse).unwrap().despawn()).unwrap();
    app.frame(1);
    assert!(app.world().get_entity(corpse).is_ok());
    assert_eq!(app.simulation().id(corpse), None);
}

#[test]
fn a_new_simulation_replaces_the_entities_and_cues_of_the_old() {
    let mut app = app();
    add_glow(&mut app);
    let old = app.add(hero());
    app.act(|actors| actors.apply(old, "Blessing", None)).unwrap();
    app.frame(1);
    let old_glow = app.all::<Glow>();
    let mut saved = app.simulation().world().clone();
    saved.clear_events();

    app.insert_resource(Simulation::offline(saved)).frame(1);
    let [new] = app.all::<Actor>()[..] else { panic!("there is not one actor") };
    assert_ne!(new, old);
    assert!(app.has_tag(new, "State.Blessed"));
    assert_eq!(app.all::<Glow>().len(), 1);
    assert_ne!(app.all::<Glow>(), old_glow);

    app.world_mut().remove_resource::<Simulation>();
    app.frame(1);
    assert_eq!((app.all::<Actor>(), app.all::<Glow>()), (vec![], vec![]));
}

#[test]
fn a_saved_game_gets_its_entities_and_cues_once() {
    let mut app = app();
    add_glow(&mut app);
    let knight = app.add(hero());
    app.act(|actors| ["Stab", "Blessing"].map(|it| actors.apply(knight, it, None).unwrap()));
    app.frame(1);
    let spawned = app.hear(|event: &ActorSpawned| event.entity);
    let mut loaded = world();
    loaded.load(&app.simulation().world().save().unwrap()).unwrap();

    app.insert_resource(Simulation::offline(loaded)).frame(1);
    let [knight] = spawned.take()[..] else { panic!("there is not one actor") };
    assert_eq!((app.value(knight, "Health"), app.all::<Glow>().len()), (Some(90.0), 1));
}

#[test]
fn an_observer_may_end_the_simulation() {
    let mut app = app();
    app.add_observer(|_: On<AttributeChanged>, mut commands: Commands| {
        commands.remove_resource::<Simulation>();
    });
    let knight = app.add(hero());
    app.frame(1);
    app.insert_resource(Simulation::offline(world()));
    let knights = [knight, app.add(hero())];
    app.act(|actors| actors.request(knights[1], "Strike", knights[1])).unwrap();
    app.frame(3);
    app.frame(1);
    assert!(!app.world().contains_resource::<Simulation>());
    assert_eq!(app.all::<Actor>(), []);
}

#[test]
fn the_plugin_s_own_world_rolls_differently_in_each_run() {
    let [first, second] = [app(), app()].map(|mut app| {
        let gambler = app.add(hero());
        app.frame(1);
        app.act(|actors| actors.actor_mut(gambler).unwrap().random().unwrap())
    });
    assert_ne!(first, second);
}
