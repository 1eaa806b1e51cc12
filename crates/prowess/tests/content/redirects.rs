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

#[test]
fn a_change_of_case_is_no_cycle() {
    let content = redirects("new = 'New'\nGone = ''").unwrap();
    assert_eq!(content.name(content.tag("new").unwrap()), Some("New"));
}

#[test]
fn among_thousands_of_names_only_the_first_mistakes_get_suggestions() {
    let tags = String::from_iter((0..5000).map(|n| format!("'Item.N{n}.Held',")));
    let links = String::from_iter((0..300).map(|n| format!("Old{n:03} = 'Itme.N{n}.Held'\n")));
    let toml = format!("tags = [{tags}]\n[redirects.tags]\n{links}[effects.A]\nduraton = 1");
    for _ in 0..2 {
        let found = errors(Content::from_toml(&toml));
        assert_eq!(found.len(), 301);
        assert!(found[1].contains("did you mean `Item.N1.Held`?"), "{}", found[1]);
        assert!(!found[299].contains("did you mean"), "{}", found[299]);
        assert!(found[300].contains("did you mean `duration`?"), "{}", found[300]);
    }
}
