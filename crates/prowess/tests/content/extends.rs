use prowess::*;

use crate::helpers::*;
use crate::support::Game;

#[test]
fn keys_replace_the_parents_and_tag_lists_add_up() {
    let mut game = Game::new(
        "tags = ['A', 'B', 'C']
        attribute_sets.V.Speed = 10
        [effects.Grandchild]
        extends = 'Child'
        grant_tags = ['C']
        [effects.Child]
        extends = 'Parent'
        grant_tags = ['B']
        modifiers = [{ attribute = 'Speed', value = 2 }]
        [effects.Parent]
        duration = 1
        grant_tags = ['A']
        modifiers = [{ attribute = 'Speed', value = 100 }]",
    );
    let (actor, effect) = (game.spawn(), game.id::<EffectId>("Grandchild"));
    game.edit(actor).apply(&Spec::new(effect)).unwrap();
    assert_eq!(game.value(actor, "Speed"), 12.0);
    assert!(["A", "B", "C"].iter().all(|tag| game.has(actor, tag)));
    game.run_until(1.0);
    assert_eq!(game.value(actor, "Speed"), 10.0);
}

#[test]
fn a_lost_parent_is_the_only_mistake_of_its_descendants() {
    let toml = "[effects]
Base = { duration = 1 }
Child = { extends = 'Bsae', period = 1 }
Grandchild = { extends = 'Child', on_end = [] }";
    assert_error(Content::from_toml(toml), &["3:21", "effects.Child.extends", "`Base`?"]);
}

#[test]
fn a_child_is_checked_with_what_it_inherits() {
    let toml = "[effects]\nBase = {}\nChild = { extends = 'Base', period = 1 }";
    assert_error(Content::from_toml(toml), &["3:29", "effects.Child.period"]);
}

#[test]
fn an_inherited_mistake_is_reported_once_under_the_definition_that_holds_it() {
    let toml = "[effects]\nA.extends = 'Base'\nBase.tags = ['Nope']\nC.extends = 'Base'";
    assert_error(Content::from_toml(toml), &["3:14", "effects.Base.tags[0]", "`Nope`"]);
}

#[test]
fn a_cycle_of_parents_names_every_member() {
    let toml = "[abilities]\nA.extends = 'B'\nB.extends = 'C'\nC.extends = 'A'\nD.extends = 'A'";
    assert_error(Content::from_toml(toml), &["2:13", "abilities.A.extends", "A -> B -> C -> A"]);
    assert_error(Content::from_toml("effects.A.extends = 'A'"), &["A -> A"]);
}
