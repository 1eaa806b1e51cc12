use prowess::*;

use crate::rig::{Rig, assert_rejected};
use crate::support::Game;

fn passes(condition: &str, held: &[&str]) -> bool {
    let rig = Rig::new("");
    let held: TagSet = held.iter().map(|name| rig.id(name)).collect();
    rig.game.world.content().condition(condition).unwrap().matches(&held)
}

fn count_changes(rig: &Rig, name: &str) -> Vec<(u32, u32)> {
    let change = |event: Event| match event.kind {
        EventKind::TagChanged { tag, old, new, .. } if tag == rig.id(name) => Some((old, new)),
        _ => None,
    };
    rig.events().iter().filter_map(change).collect()
}

#[test]
fn a_tag_implies_its_ancestors_and_ignores_case() {
    let game = Game::new(r#"tags = ["A.B.C", "a.b.c"]"#);
    let tags = game.world.content().tags();
    let lineage: Vec<_> = tags.lineage(game.id("a.B.c")).map(|t| tags.name(t).unwrap()).collect();
    assert_eq!(lineage, ["A.B.C", "A.B", "A"]);
    assert_eq!(tags.declared().count(), 1);
    assert!(game.world.content().tag("A.B.D").is_err());
}

#[test]
fn a_child_satisfies_its_parent_but_not_the_reverse() {
    assert!(passes("Fire", &["Fire.Burn"]));
    assert!(!passes("Fire.Burn", &["Fire"]));
    assert!(!passes("Fire.Burn", &["Fire.Blast"]));
    assert!(!passes("exact(Fire)", &["Fire.Burn"]));
    assert!(passes("exact(Fire)", &["Fire"]));
}

#[test]
fn a_shared_prefix_is_not_ancestry() {
    let game = Game::new(r#"tags = ["Fire.Burn", "Fire-proof", "Fireball"]"#);
    for (name, is_fire) in [("Fire.Burn", true), ("Fire-proof", false), ("Fireball", false)] {
        assert_eq!(game.id::<Tag>(name).matches(game.id("Fire")), is_fire, "{name}");
    }
}

#[test]
fn empty_requests_pass_all_and_fail_any() {
    let wet: Tag = Rig::new("").id("Wet");
    let (empty, full) = (TagSet::new(), TagSet::from_iter([wet]));
    assert!(empty.has_all(&[]) && full.has_all(&[]));
    assert!(!empty.has_any(&[]) && !full.has_any(&[]));
    assert!(!empty.has_all(&[wet]) && !empty.has_any(&[wet]) && !empty.has_exact(wet));
    assert!(passes("all()", &[]) && passes("none()", &["Wet"]) && !passes("any()", &["Wet"]));
}

#[test]
fn conditions_nest_and_and_binds_tighter_than_or() {
    assert!(passes("Wet | Frozen & Undead", &["Wet"]));
    assert!(!passes("(Wet | Frozen) & Undead", &["Wet"]));
    assert!(passes("Wet && !Frozen || Undead", &["Wet"]));
    assert!(!passes("!(Wet | Frozen)", &["Frozen"]));
    let query = "all(any(Wet, Frozen), none(Undead, exact(Fire)))";
    assert!(passes(query, &["Frozen", "Fire.Burn"]));
    assert!(!passes(query, &["Frozen", "Fire"]));
    assert!(!passes(query, &["Fire.Burn"]));
}

#[test]
fn an_empty_condition_matches_nothing_but_allows_everything() {
    let rig = Rig::new("");
    let empty = rig.game.world.content().condition(" ").unwrap();
    let held = TagSet::from_iter([rig.id("Wet")]);
    assert!(!empty.matches(&held) && empty.allows(&held));
}

#[test]
fn bad_conditions_do_not_load() {
    assert_rejected("[effects.E]\napply_if = 'Wet & Frozn'", &["Frozn", "Frozen"]);
    assert_rejected("[effects.E]\napply_if = '(Wet'", &["apply_if"]);
}

#[test]
fn grants_are_counted_up_the_hierarchy() {
    let mut rig = Rig::new("");
    ["Fire.Burn", "Fire.Burn", "Fire.Blast"].into_iter().for_each(|tag| rig.tag(tag));
    assert!(!rig.untag("Fire") && !rig.untag("Wet"));
    let tags = rig.target().tags();
    assert_eq!((tags.count(rig.id("Fire")), tags.exact_count(rig.id("Fire"))), (3, 0));
    assert!(rig.untag("Fire.Burn") && rig.has("Fire.Burn"));
    assert!(rig.untag("Fire.Burn") && !rig.has("Fire.Burn"));
}

#[test]
fn effects_abilities_and_loose_tags_share_one_count() {
    let mut rig = Rig::new(
        r#"
        [effects.Soak]
        duration = 1
        grant_tags = ["Wet"]
        [abilities.Swim]
        owned_tags = ["Wet"]
        steps = [{ do = "wait", seconds = 2 }]
        "#,
    );
    let swim = rig.game.grant(rig.target, "Swim");
    rig.apply("Soak");
    assert!(!rig.untag("Wet"), "an effect's grant is not a loose tag");
    rig.edit().activate(swim).unwrap();
    rig.tag("Wet");
    rig.run_until(2.0);
    assert_eq!(count_changes(&rig, "Wet"), [(0, 1), (1, 2), (2, 3), (3, 2), (2, 1)]);
}

#[test]
fn ancestors_report_changes_and_toggle_only_at_zero() {
    let mut rig = Rig::new("");
    rig.tag("Fire.Burn");
    rig.tag("Fire.Blast");
    rig.untag("Fire.Burn");
    rig.untag("Fire.Blast");
    assert_eq!(count_changes(&rig, "Fire"), [(0, 1), (1, 2), (2, 1), (1, 0)]);
    let toggles = rig.events().iter().filter_map(|event| event.kind.tag_toggled());
    let of_fire = toggles.filter(|&(tag, _)| tag == rig.id("Fire")).map(|(_, is_on)| is_on);
    assert_eq!(of_fire.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_stack_counts_once_but_reports_each_change() {
    let mut rig = Rig::new(
        "[effects.Burn]\nduration = 5\nstacking = { by = 'target' }\ngrant_tags = ['Fire.Burn']",
    );
    rig.apply("Burn");
    rig.apply("Burn");
    assert_eq!(count_changes(&rig, "Fire.Burn"), [(0, 1), (1, 1)]);
    assert_eq!(count_changes(&rig, "Fire"), [(0, 1), (1, 1)]);
}

#[test]
fn redirects_chain_but_do_not_rename_children() {
    let mut rig = Rig::new(
        r#"
        [redirects.tags]
        Moist = "Damp"
        Damp = "Wet"
        Flame = "Fire"
        [effects.Soak]
        duration = 1
        grant_tags = ["Moist"]
        "#,
    );
    rig.apply("Soak");
    assert!(rig.has("Wet"));
    assert!(rig.game.world.content().tag("Flame.Burn").is_err());
    assert_rejected("[redirects.tags]\nOne = 'Two'\nTwo = 'One'", &["cycle", "One", "Two"]);
}

#[test]
fn the_leading_side_of_a_response_holds_its_effects_at_the_net_level() {
    let mut rig = Rig::new(
        r#"
        [effects]
        Hasten = { duration = "infinite", tags = ["Haste"], stacking = { by = "target" } }
        Hinder = { duration = "infinite", grant_tags = ["Slow"] }
        Fast = { duration = "infinite", modifiers = [{ attribute = "Score", value = "level" }] }
        Sluggish = { duration = "infinite", modifiers = [{ attribute = "Score", value = "-level" }] }
        [responses.Speed]
        positive = { tag = "Haste", effects = ["Fast"], cap = 4 }
        negative = { tag = "Slow", effects = ["Sluggish"], cap = 0 }
        "#,
    );
    let state = |rig: &Rig| (rig.value("Score"), rig.stacks("Fast"), rig.stacks("Sluggish"));
    rig.apply_with("Hasten", |spec| spec.with_stacks(5));
    let fast = rig.target().effects().find(|e| e.id() == rig.id("Fast")).unwrap().handle();
    rig.apply("Hinder");
    assert_eq!(state(&rig), (3.0, 1, 0));
    assert_eq!(rig.target().effect(fast).unwrap().spec().level(), 3.0);

    (0..3).for_each(|_| _ = rig.apply("Hinder"));
    assert_eq!(state(&rig), (0.0, 0, 0));
    (0..2).for_each(|_| _ = rig.apply("Hinder"));
    assert_eq!(state(&rig), (-2.0, 0, 1));
}

#[test]
fn removing_a_dynamic_tag_deletes_every_effect_made_for_it_and_no_other() {
    let mut rig = Rig::new("[effects.Soak]\nduration = 1\ngrant_tags = ['Wet']");
    let (wet, frozen) = (rig.id("Wet"), rig.id("Frozen"));
    rig.apply("Soak");
    for tag in [wet, wet, frozen] {
        rig.edit().add_dynamic_tag(tag).unwrap();
    }
    assert_eq!((rig.target().effects().count(), rig.target().tags().count(wet)), (4, 3));
    assert_eq!(rig.edit().remove_dynamic_tag(wet), Ok(2));
    assert_eq!(rig.target().tags().count(wet), 1);
    assert!(rig.has("Frozen"));
}
