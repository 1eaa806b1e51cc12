use prowess::*;

use crate::rig::Rig;

/// The hero stands at a height of 1, aiming along negative Z at an ally 3 m and the foe 6 m away.
struct Field {
    rig: Rig,
    ally: ActorId,
}

fn ahead(metres: f32) -> Vec3 {
    Vec3::new(0.0, 1.0, -metres)
}

fn field(steps: &str) -> Field {
    let mut rig = Rig::new(&format!("[abilities.Main]\nsteps = [{steps}]"));
    let ally = rig.spawn();
    for (actor, metres, team) in [(rig.hero, 0.0, 1), (ally, 3.0, 1), (rig.foe, 6.0, 2)] {
        rig.edit(actor).set_position(ahead(metres)).unwrap();
        rig.edit(actor).set_team(Team(team)).unwrap();
    }
    Field { rig, ally }
}

fn searching(keys: &str) -> Field {
    field(&format!("{{ do = 'target', {keys} }}, {{ do = 'wait', seconds = 9 }}"))
}

fn found(rig: &mut Rig) -> Vec<Target> {
    rig.start("Main");
    let targets = rig.ability("Main").runs().next().unwrap().targets().to_vec();
    rig.cancel("Main");
    targets
}

#[test]
fn a_radius_finds_the_wanted_side_nearest_first() {
    for (keys, expected) in [
        ("range = 6", &[1, 2][..]),
        ("range = 5.9", &[1]),
        ("range = 6, side = 'any'", &[0, 1, 2]),
        ("range = 6, side = 'allies'", &[0, 1]),
        ("range = 6, side = 'enemies'", &[2]),
        ("range = 6, most = 1", &[1]),
        ("range = 6, filter = 'Is.Wet', most = 1", &[2]),
    ] {
        let Field { mut rig, ally } = searching(&format!("shape = 'radius', {keys}"));
        let actors = [rig.hero, ally, rig.foe];
        rig.affect(actors[2], "Wet");
        let expected: Vec<Target> = expected.iter().map(|&at| actors[at].into()).collect();
        assert_eq!(found(&mut rig), expected, "{keys}");
    }
}

#[test]
fn a_line_stops_at_the_first_body_or_else_at_its_range() {
    let Field { mut rig, ally } = searching("shape = 'line', range = 10");
    assert_eq!(found(&mut rig), [Target::Hit(Hit::new(Some(ally), ahead(2.5), Vec3::Z))]);
    rig.input(Input::Aim(Vec3::X * 4.0));
    assert_eq!(found(&mut rig), [Target::Point(Vec3::new(10.0, 1.0, 0.0))]);
}

#[test]
fn ground_finds_the_point_below_and_an_area_widens_it() {
    let Field { mut rig, .. } = searching("shape = 'ground', range = 2");
    let point = found(&mut rig)[0].point().unwrap();
    assert!(point.abs_diff_eq(Vec3::new(0.0, 0.0, -2.0), 1e-4), "{point}");
    let Field { mut rig, ally } = searching("shape = 'ground', range = 2, area = 2");
    assert_eq!(found(&mut rig), [ally.into()]);
}

#[test]
fn what_the_controller_chose_is_checked_for_range() {
    let Field { mut rig, ally } = searching("range = 4");
    let foe = rig.foe;
    rig.input(Input::Choose(Some(foe.into())));
    rig.input(Input::ChooseAlso(ally.into()));
    rig.input(Input::ChooseAlso(Target::Point(ahead(40.0))));
    assert_eq!(found(&mut rig), [ally.into()]);
}

#[test]
fn with_nothing_chosen_the_given_target_is_checked() {
    let Field { mut rig, .. } = searching("range = 6");
    assert_eq!(found(&mut rig), [rig.foe.into()]);
    assert_eq!(found(&mut searching("range = 5").rig), []);
}

#[test]
fn a_press_is_aimed_at_what_was_chosen_before_it() {
    let Field { mut rig, ally } = field("{ do = 'apply', effect = 'Hit', to = 'target' }");
    let (foe, button) = (rig.foe, rig.id("Input.A"));
    for input in
        [Input::Choose(Some(foe.into())), Input::Press(button), Input::Choose(Some(ally.into()))]
    {
        rig.act().submit(input).unwrap();
    }
    rig.tick();
    assert_eq!((rig.value(foe, "Health"), rig.value(ally, "Health")), (90.0, 100.0));
}

const AROUND: &str = "do = 'target', shape = 'radius', range = 10, into = 'n'";

#[test]
fn confirming_searches_at_that_moment_and_hides_the_reticle() {
    let Field { mut rig, ally } =
        field(&format!("{{ {AROUND}, confirm = 'input', reticle = 'Cue.Glow' }}, @A[n]"));
    rig.start("Main");
    assert_eq!(rig.until(0.5).me().lasting_cues().count(), 1);
    rig.edit(ally).set_position(ahead(11.0)).unwrap();
    rig.input(Input::Confirm);
    assert_eq!(rig.marks(), "A=1@0.5");
    rig.assert_nothing_held();
}

#[test]
fn cancelled_or_timed_out_targeting_ends_the_ability_unless_it_is_handled() {
    for (keys, cancels, marks, ending) in [
        ("reticle = 'Cue.Glow'", true, "", "cancelled"),
        ("on_cancel = [@B]", true, "B@0 A@0", "finished"),
        ("timeout = 1", false, "", "cancelled"),
        ("timeout = 1, on_cancel = [@B]", false, "B@1 A@1", "finished"),
    ] {
        let Field { mut rig, .. } =
            field(&format!("{{ {AROUND}, confirm = 'input', {keys} }}, @A"));
        rig.start("Main");
        if cancels {
            rig.input(Input::Cancel);
        }
        assert_eq!(rig.until(1.0).marks(), marks, "{keys}");
        assert!(rig.history().ends_with(ending), "{keys}");
        rig.assert_nothing_held();
    }
}

#[test]
fn an_ability_may_confirm_for_itself_again_and_again() {
    let Field { mut rig, .. } = field(&format!(
        "{{ do = 'parallel', branches = [
           [{{ {AROUND}, confirm = 'ability', each = [@A[n]], on_cancel = [@B] }}],
           [{{ do = 'repeat', times = 2, every = 0.5, steps = [{{ do = 'confirm_targets' }}] }}],
         ] }}, @C"
    ));
    rig.start("Main");
    rig.until(0.2).input(Input::Confirm);
    rig.until(1.0).input(Input::Cancel);
    assert_eq!(rig.marks(), "A=2@0 A=2@0.5 B@1 C@1");
}

#[test]
fn wait_overlap_ends_on_the_tick_after_someone_comes_near() {
    let Field { mut rig, .. } = field(
        "{ do = 'wait_overlap', range = 4, side = 'enemies', into = 'n' }, @A[n],
         { do = 'apply', effect = 'Hit', to = 'target' }",
    );
    let (foe, main) = (rig.foe, rig.id::<AbilityId>("Main"));
    rig.act().activate(main).unwrap();
    rig.until(0.5).edit(foe).set_position(ahead(4.0)).unwrap();
    assert_eq!(rig.until(1.0).marks(), "A=1@0.51");
    assert_eq!(rig.value(foe, "Health"), 90.0);
}

/// A wall stands halfway along every line, everyone is near, and everyone is an enemy.
struct Brawl;

impl Space for Brawl {
    fn trace(&self, _: View<'_>, from: Vec3, to: Vec3, _: &[ActorId]) -> Option<Hit> {
        Some(Hit::new(None, from.midpoint(to), Vec3::Z))
    }

    fn within(&self, world: View<'_>, _: Vec3, _: f32, found: &mut Vec<ActorId>) {
        found.extend(world.actors().map(ActorRef::id));
        found.reverse();
    }

    fn position(&self, _: ActorRef<'_>) -> Option<Vec3> {
        Some(ahead(0.0))
    }

    fn attitude(&self, _: ActorRef<'_>, _: ActorRef<'_>) -> Attitude {
        Attitude::Enemy
    }
}

#[test]
fn a_registered_space_answers_every_query() {
    let mut registry = Registry::new();
    registry.space("test.brawl", |_| Some(Brawl));
    let rig = |keys: &str| {
        let steps =
            format!("{{ do = 'target', range = 8, {keys} }}, {{ do = 'wait', seconds = 9 }}");
        Rig::registered(&format!("[abilities.Main]\nsteps = [{steps}]"), &registry)
    };
    assert_eq!(
        found(&mut rig("shape = 'line'")),
        [Target::Hit(Hit::new(None, ahead(4.0), Vec3::Z))]
    );
    let mut rig = rig("shape = 'radius', side = 'enemies'");
    assert_eq!(found(&mut rig), [rig.hero.into(), rig.foe.into()]);
}

#[test]
fn each_target_has_its_own_snapshot_even_through_a_save() {
    let mut rig = Rig::new(
        r#"[abilities.Main]
        steps = [{ do = "wait", seconds = 1 }, { do = "apply", effect = "Hit", to = "target", level = "snapshot(target.Power) / 10" }]"#,
    );
    let (main, hero, foe) = (rig.id::<AbilityId>("Main"), rig.hero, rig.foe);
    rig.set("Power", 30.0);
    rig.act().activate_on(main, &[foe.into(), hero.into()]).unwrap();
    rig.set("Power", 50.0);
    rig.assert_saves_exactly();
    rig.until(1.0);
    assert_eq!((rig.value(foe, "Health"), rig.own("Health")), (90.0, 70.0));
}
