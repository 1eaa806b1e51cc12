use std::fs;

use prowess::Registry;
use prowess_lsp::{LookupError, Project, RenameError, WriteError};

use crate::client::Client;
use crate::{Folder, SPELLS, STATS};

fn refusal(folder: &Folder, old: &str, new: &str) -> RenameError {
    folder.plan(old, new).err().unwrap_or_else(|| panic!("`{old}` became `{new}`"))
}

#[test]
fn a_name_in_one_of_unreals_files_is_out_of_reach() {
    let folder = Folder::game();
    folder.write("curves.csv", "Name,1,2\nReach,5,6\n");
    folder.write("more.toml", "effects.A.duration = 'curve(Reach, level)'");
    let error = refusal(&folder, "Reach", "Span");
    assert!(matches!(&error, RenameError::OutOfReach(places) if places.len() == 1), "{error}");
    assert!(error.to_string().contains("curves.csv:2:1"), "{error}");
}

#[test]
fn a_use_in_embedded_content_is_out_of_reach_but_one_in_rust_follows_the_redirect() {
    let mut registry = Registry::new();
    registry.files("game.stock", [("kit.toml", "abilities.Kit.cooldown = 'Mana'")]);
    registry.table("game.perks", |keys| keys.named::<prowess::AttributeId>("Power").map(|_| Perk));
    struct Perk;
    impl prowess::Definition for Perk {
        const NOUN: &'static str = "perk";
    }
    let folder = Folder::game();
    folder.write("perks.toml", "[game.perks.Brawn]\n[game.perks.More]\nextends = 'Brawn'\n");
    let project = Project::new(&[folder.path.clone(), "game:stock".into()], &registry);
    let rename = |old, new| {
        let analysis = project.analyse();
        project.rename(&analysis, analysis.find(old, None).unwrap(), new)
    };
    let error = rename("Mana", "Energy").err().unwrap().to_string();
    assert!(error.ends_with("game:stock/kit.toml:1:26"), "{error}");
    rename("Power", "Might").unwrap().write().unwrap();
    rename("Brawn", "Bulk").unwrap().write().unwrap();
    let expected = "[game.perks.Bulk]\n[game.perks.More]\nextends = 'Bulk'\n\n[redirects.game.perks]\nBrawn = \"Bulk\"\n";
    assert_eq!(folder.read("perks.toml"), expected);
}

#[test]
fn a_tag_cannot_leave_a_heading_that_it_shares() {
    let text = "tags = ['State.Wet', 'State.Dry']\n[visibility.State]\nWet = 'all'\nDry = 'all'";
    let error = refusal(&Folder::with(&[("a.toml", text)]), "State.Wet", "Mood.Wet").to_string();
    assert!(error.ends_with("a.toml:3:1"), "{error}");
}

#[test]
fn a_name_that_is_or_was_anothers_is_taken() {
    let folder = Folder::game();
    folder.write("old.toml", "redirects.attributes.Life = 'Health'");
    for (old, new) in [("Mana", "Health"), ("Mana", "Life"), ("State.Wet", "state.burning")] {
        assert!(matches!(refusal(&folder, old, new), RenameError::Taken(..)), "{new}");
    }
    assert!(matches!(refusal(&folder, "State.Wet", "State.Wet.Very"), RenameError::BelowItself(_)));
}

#[test]
fn a_name_that_content_cannot_use_is_refused() {
    let folder = Folder::game();
    for new in ["", " A", "A\"", "A\\", "A\nB"] {
        assert!(matches!(refusal(&folder, "Power", new), RenameError::BadName), "{new:?}");
    }
    for new in ["Spell Power", "damage"] {
        assert!(matches!(refusal(&folder, "Power", new), RenameError::WouldNotLoad(_)), "{new}");
    }
}

#[test]
fn a_name_that_would_be_hidden_or_hide_another_is_refused() {
    let folder = Folder::game();
    let text = "formulas.scaled = { arguments = ['x'], value = 'x * Power' }
effects.A.duration = 'scaled(2)'
tags = ['Angry']
effects.B.duration = '1 + Angry'";
    folder.write("more.toml", text);
    for (new, place) in [("x", "more.toml:1:53"), ("Angry", "more.toml:4:27")] {
        let error = refusal(&folder, "Power", new);
        let is_placed = error.to_string().ends_with(place);
        assert!(matches!(error, RenameError::ChangesMeaning(_)) && is_placed, "{error}");
    }
}

#[test]
fn parameters_and_broken_content_are_refused_before_the_editor_asks_for_a_name() {
    let mut client = Client::new(Folder::game());
    let cursor = client.point("spells.toml", "dam‸age");
    let error = client.request("textDocument/prepareRename", cursor).unwrap_err().message;
    assert!(error.contains("saves hold its values by name"), "{error}");
    client.open("broken.toml", "effects.A.duration = 'Power");
    let cursor = client.point("spells.toml", "‸Power");
    let error = client.request("textDocument/prepareRename", cursor).unwrap_err().message;
    assert!(error.contains("must load") && error.contains("broken.toml:1:"), "{error}");
}

#[test]
fn a_file_that_is_read_only_or_has_changed_stops_every_write() {
    let folder = Folder::game();
    let rename = folder.plan("Power", "Might").unwrap();
    folder.write("spells.toml", format!("{SPELLS}# Newer."));
    assert!(matches!(rename.write(), Err(WriteError::Changed(_))));

    folder.write("spells.toml", SPELLS);
    let mut permissions = fs::metadata(folder.path.join("spells.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path.join("spells.toml"), permissions).unwrap();
    assert!(matches!(rename.write(), Err(WriteError::ReadOnly(_))));
    assert_eq!([folder.read("stats.toml"), folder.read("spells.toml")], [STATS, SPELLS]);
    assert_eq!(fs::read_dir(&folder.path).unwrap().count(), 2);
}

#[test]
fn a_name_of_two_kinds_needs_its_kind() {
    let analysis =
        Folder::with(&[("a.toml", "effects.Stun = {}\nabilities.Stun = {}")]).project().analyse();
    assert!(matches!(analysis.find("Stun", None), Err(LookupError::Ambiguous(..))));
    assert!(matches!(analysis.find("Stun", Some("spells")), Err(LookupError::UnknownKind(..))));
    let error = analysis.find("Stunn", Some("effects")).unwrap_err().to_string();
    assert_eq!(error, "nothing among the `effects` is called `Stunn`; did you mean `Stun`?");
}
