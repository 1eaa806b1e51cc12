use bevy::prelude::*;
use bevy_prowess::CueRouter;
use bevy_prowess::prelude::*;
use prowess::router::{Call, Handler, Hooks, Load};

use crate::rig::*;

fn log_cues(app: &mut App, tag: &str) -> Log<(Option<Entity>, CueKind)> {
    let log = Log::new();
    let writer = log.clone();
    app.add_cue_handler(tag, move |cue: CueCall| writer.push((cue.entity(), cue.kind())));
    log
}

#[test]
fn every_handler_for_a_tag_or_its_ancestors_hears_the_cue() {
    let mut app = app();
    let tags = ["Cue.Hit.Sharp", "Cue.Hit", "Cue.Hit", "Cue.Glow", "Cue.Misspelt"];
    let logs = tags.map(|tag| log_cues(&mut app, tag));
    let troll = app.add(hero());
    app.act(|actors| actors.apply(troll, "Stab", None)).unwrap();
    app.frame(3);
    let hit = || vec![(Some(troll), CueKind::Executed)];
    assert_eq!(logs.map(|log| log.take()), [hit(), hit(), hit(), vec![], vec![]]);
}

#[test]
fn a_cue_plays_on_the_avatar() {
    let mut app = app();
    let log = log_cues(&mut app, "Cue.Hit");
    let (player, body) = (app.add(hero()), app.add(Actor::new()));
    app.act(|actors| {
        let body = actors.id(body);
        actors.actor_mut(player).unwrap().set_avatar(body).unwrap();
        actors.apply(player, "Stab", None).unwrap();
    });
    app.frame(1);
    assert_eq!(log.take(), [(Some(body), CueKind::Executed)]);
}

#[test]
fn one_loop_plays_until_the_last_holder_lets_go() {
    let mut app = app();
    add_glow(&mut app);
    let knight = app.add(hero());
    for _ in 0..2 {
        app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap();
        app.run_ticks(40);
        assert_eq!(app.all::<Glow>().len(), 1);
    }
    app.run_ticks(30);
    assert_eq!(app.all::<Glow>(), []);
}

#[test]
fn despawning_an_entity_stops_its_loops() {
    let mut app = app();
    add_glow(&mut app);
    let knight = app.add(hero());
    app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap();
    app.frame(1);
    app.world_mut().despawn(knight);
    app.frame(0);
    assert_eq!(app.all::<Glow>(), []);
}

#[test]
fn a_handler_hears_the_end_of_a_lasting_cue_when_the_simulation_goes() {
    let mut app = app();
    let log = log_cues(&mut app, "Cue.Glow");
    let knight = app.add(hero());
    app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap();
    app.frame(1);
    app.world_mut().remove_resource::<Simulation>();
    app.frame(1);
    let kinds = Vec::from_iter(log.take().into_iter().map(|(_, kind)| kind));
    assert_eq!(kinds, [CueKind::Added, CueKind::Present, CueKind::Removed]);
}

#[test]
fn a_suppressed_router_plays_nothing() {
    let mut app = app();
    let log = log_cues(&mut app, "Cue");
    let troll = app.add(hero());
    app.frame(1);
    app.world_mut().resource_mut::<CueRouter>().get_mut().unwrap().set_suppressed(true);
    app.act(|actors| actors.apply(troll, "Stab", None)).unwrap();
    app.frame(1);
    assert_eq!(log.take(), []);
}

#[derive(Resource)]
struct SparklesHaveLoaded;

struct Sparkles(Option<Entity>);

impl Hooks<World> for Sparkles {
    fn present(&mut self, ecs: &mut World, _: Call<'_>) {
        self.0 = Some(ecs.spawn(Glow).id());
    }

    fn removed(&mut self, ecs: &mut World, _: Call<'_>) {
        self.0.take().into_iter().for_each(|entity| _ = ecs.despawn(entity));
    }
}

#[test]
fn a_cue_that_ends_before_its_handler_has_loaded_leaves_nothing_playing() {
    for (ticks_to_load, playing) in [(10, 1), (70, 0)] {
        let mut app = app();
        app.configure_cues(|router, content| {
            let load = |ecs: &mut World| match ecs.contains_resource::<SparklesHaveLoaded>() {
                true => Load::Ready(Handler::instanced(|_| Sparkles(None))),
                false => Load::Pending,
            };
            Ok(router.register_lazy(content.tag("Cue.Glow")?, load)?)
        });
        let knight = app.add(hero());
        app.act(|actors| actors.apply(knight, "Blessing", None)).unwrap();
        app.run_ticks(ticks_to_load);
        app.insert_resource(SparklesHaveLoaded).run_ticks(2);
        assert_eq!(app.all::<Glow>().len(), playing);
    }
}
