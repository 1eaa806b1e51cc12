use prowess::*;

use crate::helpers::*;

fn redirects(lines: &str) -> Loaded {
    Content::from_toml(&format!("tags = ['New.Child']\n[redirects.tags]\n{lines}"))
}

#[test]
fn chains_are_followed_but_children_are_not_renamed() {
    let content = redirects("Very.Old = 'old'\nOld = 'New'").unwrap();
    assert_eq!(content.tag("very.old").unwrap(), content.tag("New").unwrap());
    assert!(content.tag("Old.Child").is_err());
    assert_eq!(names::<Tag>(&content), ["New.Child"]);
}

#[test]
fn a_chain_that_ends_nowhere_is_reported_at_its_end() {
    assert_error(redirects("A = 'B'\nB = 'Nwe'"), &["4:5", "redirects.tags", "`New`?"]);
}

#[test]
fn a_cycle_is_reported_once_with_every_member() {
    assert_error(redirects("A = 'B'\nB = 'C'\nC = 'a'\nD = 'A'"), &["3:1", "A -> B -> C -> A"]);
}

#[test]
fn one_name_cannot_lead_two_ways() {
    assert_error(redirects("Old = 'New'\nOLD = 'New.Child'"), &["4:1", "both"]);
}
