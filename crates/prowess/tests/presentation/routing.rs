//! The path of a cue through the router.

use std::ops::ControlFlow;

use prowess::CueKind::{Added, Executed, Present, Removed};
use prowess::bus::MessageBus;
use prowess::router::{Call, Handler, Hooks, Paths, RegisterError, Router};
use prowess::{Content, Cue};

use crate::rig::{Log, NOTHING, Rig, named, numbered};

fn register_on_hero(rig: &mut Rig, tag: &str, name: &'static str, flow: ControlFlow<()>) {
    let handler = move |log: &mut Log, _: Call<'_>| {
        log.lines.push(name.into());
        flow
    };
    rig.router.register_on(rig.hero, rig.tag(tag), handler).unwrap();
}

#[test]
fn a_router_and_a_bus_can_be_shared_between_threads_whatever_their_host() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Router<std::rc::Rc<()>>>();
    is_shareable::<MessageBus<std::rc::Rc<()>>>();
}

#[test]
fn a_cue_climbs_from_the_nearest_handler_to_the_root() {
    let mut rig = Rig::new();
    for tag in ["Cue", "Cue.Fire.Big", "Cue.Fire.Small", "Cue.Ice"] {
        rig.register(tag, named(tag));
    }
    assert_eq!(rig.local("Cue.Fire.Big.Blue", Executed), ["Cue.Fire.Big", "Cue"]);
    assert_eq!(rig.local("Cue.Fire", Executed), ["Cue"]);
    assert_eq!(rig.local("Surface.Wood", Executed), NOTHING);
}

#[test]
fn an_override_stops_the_climb_only_for_the_kinds_that_it_handles() {
    let mut rig = Rig::new();
    rig.register("Cue", named("root"));
    rig.register("Cue.Fire", named("fire").overriding().only([Executed]));
    assert_eq!(rig.local("Cue.Fire", Executed), ["fire"]);
    assert_eq!(rig.local("Cue.Fire", Added), ["root"]);
}

#[test]
fn a_handler_is_told_the_original_the_translated_and_the_matched_tag() {
    let mut rig = Rig::new();
    let (content, blue) = (rig.game.world.content().clone(), rig.tag("Cue.Fire.Big.Blue"));
    rig.router.set_translator(move |_, _| blue);
    rig.register("Cue.Ice", named("ice"));
    let report = Handler::from_fn(move |log: &mut Log, call| {
        let tags = [call.original_tag(), call.tag(), call.matched_tag()];
        log.lines.extend(tags.map(|tag| content.name(tag).unwrap().into()));
    });
    rig.register("Cue.Fire", report);
    assert_eq!(rig.local("Cue.Ice", Executed), ["Cue.Ice", "Cue.Fire.Big.Blue", "Cue.Fire"]);
}

#[test]
fn a_static_handler_runs_its_generic_hook_then_the_one_for_the_kind() {
    struct Each;
    impl Hooks<Log> for Each {
        fn any(&mut self, log: &mut Log, _: Call<'_>) {
            log.lines.push("any".into());
        }
        fn added(&mut self, log: &mut Log, _: Call<'_>) {
            log.lines.push("Added".into());
        }
        fn present(&mut self, log: &mut Log, _: Call<'_>) {
            log.lines.push("Present".into());
        }
        fn executed(&mut self, log: &mut Log, _: Call<'_>) {
            log.lines.push("Executed".into());
        }
        fn removed(&mut self, log: &mut Log, _: Call<'_>) {
            log.lines.push("Removed".into());
        }
    }
    let mut rig = Rig::new();
    rig.register("Cue", Handler::shared(Each));
    for kind in [Added, Added, Present, Executed, Removed] {
        assert_eq!(rig.local("Cue.Ice", kind), ["any".into(), format!("{kind:?}")]);
    }
    assert_eq!(rig.game.world.events().cues(), []);
}

#[test]
fn the_global_switch_suppresses_before_anything_is_asked() {
    let mut rig = Rig::new();
    rig.register("Cue", named("root"));
    rig.router.set_translator(|log, cue| {
        log.lines.push("translate".into());
        cue.tag
    });
    rig.router.set_suppressed(true);
    assert_eq!(rig.local("Cue.Ice", Executed), NOTHING);
    rig.router.set_suppressed(false);
    assert_eq!(rig.local("Cue.Ice", Executed), ["translate", "root"]);
}

#[test]
fn a_dedicated_server_plays_and_preallocates_nothing() {
    let mut rig = Rig::with(Router::on_dedicated_server);
    rig.register("Cue", numbered().preallocate(3));
    rig.advance(1.0);
    assert_eq!(rig.add(rig.hero, "Cue.Ice"), NOTHING);
    assert_eq!(rig.log.spawned, 0);
}

#[test]
fn a_target_refuses_by_the_translated_tag_for_both_paths() {
    let mut rig = Rig::new();
    let (ice, small) = (rig.tag("Cue.Ice"), rig.tag("Cue.Fire.Small"));
    rig.register("Cue", named("registered"));
    register_on_hero(&mut rig, "Cue", "own", ControlFlow::Continue(()));
    rig.router.set_translator(move |_, cue| if cue.tag == small { ice } else { cue.tag });
    rig.router.set_filter(move |_, call| call.tag() != ice);
    assert_eq!(rig.local("Cue.Fire.Small", Executed), NOTHING);
    assert_eq!(rig.local("Cue.Fire", Executed), ["registered", "own"]);
}

#[test]
fn a_targets_own_handlers_climb_until_one_breaks_and_serve_nobody_else() {
    let mut rig = Rig::new();
    register_on_hero(&mut rig, "Cue", "root", ControlFlow::Continue(()));
    register_on_hero(&mut rig, "Cue.Fire", "fire", ControlFlow::Break(()));
    register_on_hero(&mut rig, "Cue.Fire.Big", "big", ControlFlow::Continue(()));
    assert_eq!(rig.local("Cue.Fire.Big.Blue", Executed), ["big", "fire"]);
    assert_eq!(rig.route(&Cue::new(rig.tag("Cue.Fire"), Executed, rig.ogre)), NOTHING);
    rig.despawn(rig.hero);
    assert_eq!(rig.local("Cue.Fire", Executed), NOTHING);
}

#[test]
fn either_path_can_be_skipped() {
    let mut rig = Rig::new();
    rig.register("Cue", named("registered").overriding());
    register_on_hero(&mut rig, "Cue", "own", ControlFlow::Continue(()));
    let cue = rig.cue("Cue.Ice", Executed);
    for (paths, expected) in [
        (Paths::Both, &["registered", "own"][..]),
        (Paths::Registered, &["registered"]),
        (Paths::Target, &["own"]),
    ] {
        rig.router.route_via(&mut rig.log, &cue, paths);
        assert_eq!(rig.take(), expected);
    }
}

#[test]
fn the_veto_stops_only_executions() {
    let mut rig = Rig::new();
    let ice = rig.tag("Cue.Ice");
    rig.register("Cue", named("root"));
    rig.router.set_veto(move |_, cue| cue.tag == ice);
    assert_eq!(rig.local("Cue.Ice", Executed), NOTHING);
    assert_eq!(rig.local("Cue.Ice", Added), ["root"]);
    assert_eq!(rig.local("Cue.Fire", Executed), ["root"]);
}

#[test]
fn executions_wait_in_order_for_the_outermost_batch() {
    let mut rig = Rig::new();
    rig.register("Cue.Fire", named("fire"));
    rig.register("Cue.Ice", named("ice"));
    let [fire, ice] = ["Cue.Fire", "Cue.Ice"].map(|tag| rig.cue(tag, Executed));
    let lasting = rig.cue("Cue.Ice", Added);
    rig.router.batch(&mut rig.log, |router, log| {
        router.route(log, &fire);
        router.batch(log, |router, log| router.route(log, &ice));
        assert_eq!(log.lines, NOTHING);
        router.route(log, &lasting);
        assert_eq!(std::mem::take(&mut log.lines), ["ice"]);
    });
    assert_eq!(rig.take(), ["fire", "ice"]);
    assert_eq!(rig.route(&fire), ["fire"]);
}

#[test]
fn an_avatar_that_leaves_during_a_batch_keeps_no_instance() {
    let mut rig = Rig::new();
    rig.register("Cue", numbered().keep_instances());
    let cue = rig.cue("Cue.Ice", Executed);
    rig.router.batch(&mut rig.log, |router, log| {
        router.route(log, &cue);
        router.forget(log, cue.avatar);
    });
    assert_eq!(rig.take(), ["1 Executed", "1 recycled"]);
}

#[test]
fn a_tag_that_is_taken_or_foreign_is_refused() {
    let mut rig = Rig::new();
    rig.register("Cue", named("first"));
    let root = rig.tag("Cue");
    assert_eq!(rig.router.register(root, named("second")), Err(RegisterError::Taken(root)));
    let foreign = Content::builder().tags(["Other"]).build().unwrap().tag("Other").unwrap();
    assert_eq!(rig.router.register(foreign, named("other")), Err(RegisterError::ForeignTag));
    assert_eq!(rig.route(&Cue::new(foreign, Executed, rig.hero)), NOTHING);
    assert_eq!(rig.local("Cue", Executed), ["first"]);
}
