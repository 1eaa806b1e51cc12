//! Activation groups and relationship tables.

use prowess::*;

use crate::rig::Rig;

const GROUPS: &str = "
[abilities.Free]\nFOREVER
[abilities.Soft]\ngroup = 'replaceable'\nFOREVER
[abilities.Soft2]\nextends = 'Soft'
[abilities.Hard]\ngroup = 'blocking'\nFOREVER
[abilities.Hard2]\nextends = 'Hard'
[abilities.Firm]\ncancellable = false\nFOREVER
";

fn set_group(rig: &mut Rig, ability: &str, group: Group) -> Result<(), Error> {
    let handle = rig.ability(ability).handle();
    rig.act().set_group(handle, group)
}

#[test]
fn exclusive_abilities_replace_replaceables_and_a_blocker_refuses_them() {
    let mut rig = Rig::new(GROUPS);
    for name in ["Soft", "Soft2", "Hard", "Free"] {
        rig.start(name);
    }
    assert_eq!(
        rig.history(),
        "Soft started, Soft2 started, Soft cancelled, Hard started, Soft2 cancelled, Free started"
    );
    assert_eq!([rig.attempt("Soft"), rig.attempt("Hard2")], [Some(Reason::Group); 2]);
    rig.cancel("Hard");
    rig.start("Hard2");
    assert!(rig.is_active("Free"));
}

#[test]
fn a_running_ability_changes_group_until_it_ends() {
    let mut rig = Rig::new(GROUPS);
    assert_eq!(set_group(&mut rig, "Free", Group::Blocking), Err(Error::NotRunning));
    rig.start("Free");
    rig.start("Soft");
    set_group(&mut rig, "Free", Group::Blocking).unwrap();
    assert_eq!(rig.attempt("Soft"), Some(Reason::Group));
    rig.cancel("Free");
    rig.start("Free");
    rig.start("Soft");
}

#[test]
fn a_blocker_may_leave_its_group_but_nobody_may_join_it() {
    let mut rig = Rig::new(GROUPS);
    rig.start("Hard");
    rig.start("Firm");
    assert!(matches!(set_group(&mut rig, "Firm", Group::Blocking), Err(Error::Refused(_))));
    set_group(&mut rig, "Hard", Group::Replaceable).unwrap();
    assert_eq!(set_group(&mut rig, "Firm", Group::Replaceable), Err(Error::MustStayCancellable));
    rig.start("Soft");
    assert!(!rig.is_active("Hard"));
}

#[test]
fn a_step_that_leaves_the_blocking_group_lets_a_waiting_passive_start() {
    let mut rig = Rig::bare(
        "[abilities.Main]\ngroup = 'blocking'
         steps = [{ do = 'wait', seconds = 1 }, { do = 'set_group', group = 'independent' }, { do = 'wait', seconds = 9 }]
         [abilities.Stance]\ngroup = 'replaceable'\nactivation = 'spawn'\nsteps = [@A]",
    );
    rig.give("Main");
    rig.start("Main");
    rig.give("Stance");
    assert_eq!(rig.until(2.0).marks(), "A@1");
}

const ACTIONS: [&str; 7] = ["Fire", "Melee", "Grenade", "Drop", "Reload", "Emote", "Dash"];

const ROWS: &str = r#"
[relationships.Stock]
rows = [
  { ability_tag = "Act", requires = "!Is.Dying & !Is.Dead" },
  { ability_tag = "Act.Fire", blocks = ["Act.Reload", "Act.Emote"], cancels = ["Act.Reload", "Act.Emote"] },
  { ability_tag = "Act.Melee", blocks = ["Act.Reload", "Act.Emote"], cancels = ["Act.Reload", "Act.Emote"] },
  { ability_tag = "Act.Grenade", blocks = ["Act.Reload", "Act.Emote"], cancels = ["Act.Reload", "Act.Emote"] },
  { ability_tag = "Act.Drop", blocks = ["Act.Reload", "Act.Emote"], cancels = ["Act.Reload", "Act.Emote"] },
  { ability_tag = "Act.Dash", blocks = ["Act"], cancels = ["Act"] },
  { ability_tag = "Act.Reload", blocks = ["Act.Emote"] },
  { ability_tag = "Act.Emote", requires = "!Is.Falling" },
]
[relationships.Swimming]
rows = [{ ability_tag = "Act.Dash", requires = "Is.Wet" }]
[ability_sets.Swimmer]
relationships = "Swimming"
"#;

fn soldier() -> Rig {
    let ability = |name| {
        format!("[abilities.{name}]\ntags = ['Act.{name}']\nrequires = '!Is.Stunned'\nFOREVER\n")
    };
    let mut rig = Rig::new(&(ACTIONS.map(ability).concat() + ROWS));
    let table: RelationshipsId = rig.id("Stock");
    rig.act().set_relationships(table).unwrap();
    rig
}

#[test]
fn relationship_rows_block_and_cancel_between_every_pair_of_actions() {
    let overrules = |strong: &str, weak: &str| {
        strong == "Dash" || ACTIONS[..4].contains(&strong) && ["Reload", "Emote"].contains(&weak)
    };
    let mut rig = soldier();
    for first in ACTIONS {
        for second in ACTIONS.into_iter().filter(|&second| second != first) {
            let is_blocked = overrules(first, second) || (first, second) == ("Reload", "Emote");
            rig.start(first);
            assert_eq!(
                rig.attempt(second),
                is_blocked.then_some(Reason::Blocked),
                "{first}, {second}"
            );
            assert_eq!(rig.is_active(first), !overrules(second, first), "{first}, {second}");
            rig.act().cancel_where(|_| true).unwrap();
        }
    }
}

#[test]
fn relationship_rows_add_to_an_abilitys_own_requirements() {
    for tag in ["Is.Dying", "Is.Dead", "Is.Stunned", "Is.Falling"] {
        let mut rig = soldier();
        rig.add_tag(tag);
        for action in ACTIONS {
            let is_forbidden = tag != "Is.Falling" || action == "Emote";
            assert_eq!(rig.attempt(action), is_forbidden.then_some(Reason::TagsBlocked));
            rig.cancel(action);
        }
    }
}

#[test]
fn a_set_brings_its_table_and_takes_it_away() {
    let mut rig = soldier();
    let swimmer = rig.id("Swimmer");
    let handle = rig.act().grant_set(swimmer).unwrap();
    assert_eq!(rig.attempt("Dash"), Some(Reason::TagsMissing));
    rig.act().revoke_set(handle).unwrap();
    rig.start("Dash");
}
