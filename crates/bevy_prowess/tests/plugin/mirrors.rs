use bevy::prelude::*;
use bevy::reflect::GetPath;
use bevy_prowess::prelude::*;

use crate::rig::*;

fn watch<C: Component>(app: &mut App) -> Log<Entity> {
    let log = Log::new();
    let writer = log.clone();
    app.add_systems(Update, move |changed: Query<Entity, Changed<C>>| {
        changed.iter().for_each(|entity| writer.push(entity));
    });
    log
}

#[test]
fn a_mirror_changes_only_when_what_it_shows_does() {
    let mut app = app();
    let (attributes, tags) = (watch::<Attributes>(&mut app), watch::<Tags>(&mut app));
    let [stabbed, blessed, busy, _idle] = [(); 4].map(|()| app.add(hero()));
    app.frame(1);
    _ = (attributes.take(), tags.take());

    app.act(|actors| {
        actors.apply(stabbed, "Stab", None).unwrap();
        actors.apply(blessed, "Blessing", None).unwrap();
        actors.activate(busy, "Greet", None).unwrap();
    });
    app.run_ticks(5);
    assert_eq!((attributes.take(), tags.take()), (vec![stabbed], vec![blessed]));
}

#[test]
fn mirrors_follow_their_own_actors_whether_few_or_most_have_changed() {
    for count in [1, 9] {
        let mut app = app();
        let changed = watch::<Attributes>(&mut app);
        let heroes = [(); 10].map(|()| app.add(hero()));
        app.frame(1);
        _ = changed.take();

        let stabbed = &heroes[10 - count..];
        for &victim in stabbed {
            app.act(|actors| actors.apply(victim, "Stab", None)).unwrap();
        }
        app.frame(1);
        assert_eq!(changed.take(), stabbed);
        for hero in heroes {
            let shown = app.world().get::<Attributes>(hero).unwrap().get("Health");
            assert_eq!(shown, app.act(|actors| actors.attribute(hero, "Health")).ok());
        }
    }
}

#[test]
fn attributes_follow_sets_that_are_granted_and_revoked() {
    let mut app = app();
    let knight = app.add(hero());
    let content = app.simulation().content().clone();
    let names = |app: &App| {
        let attributes = app.world().get::<Attributes>(knight).unwrap();
        let mut names = Vec::from_iter(attributes.iter().map(|(name, _)| name.to_owned()));
        names.sort();
        names
    };
    app.frame(0);
    let [purse, vitals] = ["Purse", "Vitals"].map(|name| content.find(name).unwrap());
    app.act(|actors| actors.actor_mut(knight).unwrap().grant_attributes(purse)).unwrap();
    app.frame(0);
    assert_eq!(names(&app), ["Ammo", "Gold", "Health"]);
    app.act(|actors| actors.actor_mut(knight).unwrap().revoke_attributes(vitals)).unwrap();
    app.frame(0);
    assert_eq!(names(&app), ["Gold"]);
}

#[test]
fn tags_match_their_ancestors_by_name_and_by_id() {
    let mut app = app();
    let knight = app.add(hero());
    (0..2).for_each(|_| _ = app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap());
    app.frame(1);
    let tags = app.world().get::<Tags>(knight).unwrap();
    for (name, count) in [("State.Blessed.Twice", 2), ("state.blessed", 2), ("State.Bless", 0)] {
        let id = app.simulation().content().tag(name).unwrap();
        assert_eq!([tags.count(name), tags.count(id)], [count; 2], "{name}");
    }
}

#[test]
fn without_mirrors_an_entity_can_ask_for_one_at_any_time() {
    let mut app = app_with(ProwessPlugin::new().with_content(content()).with_mirrors(false));
    let knight = app.add(hero());
    app.run_ticks(2);
    assert_eq!(app.all::<Attributes>(), []);
    app.world_mut().entity_mut(knight).insert(Attributes::default());
    app.frame(0);
    assert_eq!(app.value(knight, "Health"), Some(100.0));
}

#[test]
fn an_inspector_can_read_names_and_values() {
    let mut app = app();
    let miser = app.add(Actor::new().with_attributes("Purse"));
    app.frame(1);
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let component = registry.get_with_short_type_path("Attributes").unwrap();
    let component = component.data::<ReflectComponent>().unwrap();
    let mirror = component.reflect(app.world().entity(miser)).unwrap();
    assert_eq!(mirror.path::<String>("values[0].name").unwrap(), "Gold");
    assert_eq!(mirror.path::<f64>("values[0].value").unwrap(), &7.0);
}
