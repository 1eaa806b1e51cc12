use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::prowess_net::{Connection, Disconnect};
use prowess::save::Lost;
use prowess::{AttributeId, Content, Registry};
use serde::{Deserialize, Serialize, Serializer};

use crate::net::Pair;
use crate::rig::*;

/// The test content after `edits`. It gains an attribute and a tag that shift the others' ids.
fn edited(edits: &[(&str, &str)]) -> LoadedContent {
    let shifts = [("tags = [\n", "tags = [\n'Aaa',"), ("Gold = 7", "Gold = 7\nGems = 1")];
    let edit = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    let text = shifts.iter().chain(edits).fold(include_str!("content.toml").into(), edit);
    LoadedContent::new(Content::from_toml(&text).unwrap())
}

const HARDER_STAB: (&str, &str) = ("value = -10", "value = -30");

#[test]
fn entities_state_and_loops_carry_over_and_new_definitions_apply() {
    let mut app = app();
    add_glow(&mut app);
    let knight = app.add(hero());
    app.act(|actors| ["Stab", "Blessing"].map(|it| actors.apply(knight, it, None).unwrap()));
    app.run_ticks(32);
    let spawned = app.hear(|it: &ActorSpawned| it.entity);

    app.insert_resource(edited(&[HARDER_STAB])).frame(0);
    app.act(|actors| actors.apply(knight, "Stab", None)).unwrap();
    app.run_ticks(31);
    assert_eq!((app.all::<Actor>(), spawned.take()), (vec![knight], vec![]));
    assert_eq!(app.value(knight, "Health"), Some(60.0));
    assert_eq!(app.all::<Glow>().len(), 1);
    app.run_ticks(1);
    assert_eq!(app.all::<Glow>(), []);
}

#[derive(Resource)]
struct Health(AttributeId);

#[test]
fn mirrors_and_kept_ids_are_right_by_the_time_the_game_is_told() {
    let mut app = app();
    app.insert_from_content(|content| Ok(Health(content.find("Health")?)));
    let knight = app.add(hero());
    app.act(|actors| ["Stab", "Blessing"].map(|it| actors.apply(knight, it, None).unwrap()));
    app.frame(1);
    let seen = Log::new();
    let log = seen.clone();
    app.add_observer(
        move |_: On<ContentReloaded>,
              mirrors: Single<(&Attributes, &Tags)>,
              health: Res<Health>,
              content: Res<LoadedContent>| {
            let (attributes, tags) = *mirrors;
            log.push((attributes.get(health.0), tags.has(content.tag("State.Blessed").unwrap())));
        },
    );
    app.insert_resource(edited(&[])).frame(0);
    assert_eq!(seen.take(), [(Some(90.0), true)]);
}

#[test]
fn a_mirror_takes_the_new_name_of_a_redirected_attribute() {
    let content = |text| Content::from_toml(text).unwrap();
    let mut app = app_with(ProwessPlugin::new().with_content(content("attribute_sets.V.Life = 4")));
    let knight = app.add(Actor::new().with_attributes("V"));
    app.frame(1);
    let renamed = content("attribute_sets.V.Health = 9\nredirects.attributes.Life = 'Health'");
    app.insert_resource(LoadedContent::new(renamed)).frame(0);
    assert_eq!([app.value(knight, "Life"), app.value(knight, "Health")], [None, Some(4.0)]);
}

#[test]
fn an_ability_that_changed_while_it_ran_is_cancelled_and_reported() {
    let mut app = app();
    let knight = app.add(hero());
    let losses = app.hear(|it: &ContentReloaded| it.migration.losses().to_vec());
    app.act(|actors| actors.press(knight, "Input.Shield")).unwrap();
    app.frame(1);
    let steps = (r#"{ do = "wait_release" }"#, r#"{ do = "wait", seconds = 9 }"#);
    app.insert_resource(edited(&[steps])).frame(0);
    let lost = Vec::from_iter(losses.take().concat().into_iter().map(|loss| loss.what));
    assert_eq!(lost, [Lost::Run("Shield".into())]);
    assert!(!app.has_tag(knight, "State.Shielded"));
}

#[test]
fn events_and_presses_from_just_before_are_not_lost() {
    let mut app = app();
    let knight = app.add(hero());
    app.frame(1);
    let names = Log::new();
    let log = names.clone();
    app.add_observer(move |it: On<AttributeChanged>, game: Res<Simulation>| {
        log.push(game.content().name(it.attribute).unwrap().to_owned());
    });
    app.act(|actors| {
        actors.apply(knight, "Stab", None).unwrap();
        actors.press(knight, "Input.Fire").unwrap();
    });
    app.insert_resource(edited(&[])).frame(1);
    assert_eq!(names.take(), ["Health", "Ammo"]);
}

#[test]
fn the_same_definitions_are_not_reloaded() {
    let mut app = app();
    let reloads = app.hear(|_: &ContentReloaded| ());
    app.frame(1);
    app.insert_resource(LoadedContent::new(content())).frame(1);
    assert_eq!(reloads.take(), []);
}

/// It cannot be written once it is set.
#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Unsavable(bool);

impl Serialize for Unsavable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 {
            return Err(serde::ser::Error::custom("it cannot be written"));
        }
        serializer.serialize_newtype_struct("Unsavable", &self.0)
    }
}

#[test]
fn a_migration_that_fails_leaves_the_old_content_and_its_loops() {
    let mut registry = Registry::new();
    registry.state::<Unsavable>("test.unsavable");
    let mut builder = Content::builder();
    let old =
        builder.register(&registry).load_str("content.toml", include_str!("content.toml")).build();
    let mut app = app_with(ProwessPlugin::new().with_content(old.unwrap()));
    add_glow(&mut app);
    let knight = app.add(hero());
    app.act(|actors| {
        actors.actor_mut(knight).unwrap().insert(Unsavable(false)).unwrap();
        actors.apply(knight, "Blessing", None).unwrap();
        actors.actor_mut(knight).unwrap().get_mut::<Unsavable>().unwrap().0 = true;
    });
    app.frame(1);

    app.insert_resource(edited(&[HARDER_STAB])).frame(1);
    app.act(|actors| actors.apply(knight, "Stab", None)).unwrap();
    app.frame(1);
    assert_eq!((app.value(knight, "Health"), app.all::<Glow>().len()), (Some(90.0), 1));
}

#[test]
fn a_rollback_simulation_keeps_its_content() {
    let mut app = app_with(ProwessPlugin::new());
    app.insert_resource(Simulation::rollback(world())).frame(1);
    app.insert_resource(edited(&[])).frame(1);
    assert_eq!(app.simulation().content().fingerprint(), content().fingerprint());
}

#[test]
fn a_server_reloads_and_its_clients_come_back_with_the_new_content() {
    let mut pair = Pair::new();
    let [troll, doomed] = [(); 2].map(|()| pair.server.add(hero()));
    pair.server.act(|actors| actors.apply(troll, "Stab", None)).unwrap();
    pair.run_ticks(32);
    let connections = pair.client.hear(|it: &ConnectionChanged| it.connection);
    pair.server.act(|actors| actors.actor_mut(doomed).unwrap().despawn()).unwrap();
    for app in [&mut pair.server, &mut pair.client] {
        app.insert_resource(edited(&[HARDER_STAB]));
    }
    pair.run_ticks(4);
    let ended = connections.take();
    assert!(matches!(ended[..], [Connection::Ended(Disconnect::Reloaded)]), "{ended:?}");
    assert!(pair.server.world().get_entity(doomed).is_err());

    pair.reconnect();
    pair.server.act(|actors| actors.apply(troll, "Stab", None)).unwrap();
    pair.run_ticks(32);
    assert_eq!(pair.client.value(pair.on_client(troll).unwrap(), "Health"), Some(60.0));
}

#[test]
fn an_emptied_file_and_then_the_good_one_leave_entities_as_they_were() {
    let mut app = app();
    add_glow(&mut app);
    let knight = app.add(hero());
    app.act(|actors| ["Stab", "Blessing"].map(|it| actors.apply(knight, it, None).unwrap()));
    app.frame(1);
    app.insert_resource(LoadedContent::new(Content::from_toml("").unwrap())).run_ticks(5);
    assert_eq!(app.all::<Glow>(), []);

    app.insert_resource(edited(&[])).frame(0);
    assert_eq!(app.value(knight, "Health"), Some(90.0));
    assert!(app.has_tag(knight, "State.Blessed"));
    assert_eq!(app.all::<Glow>().len(), 1);
}
