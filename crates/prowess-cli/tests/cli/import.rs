//! `prowess import`.

use std::path::Path;

use prowess::Content;

use super::*;

const TAGS: &str = r#"[/Script/Engine.Engine]
; Not about tags.
[/Script/GameplayTags.GameplayTagsSettings]
; Crowd control
+GameplayTagList=(Tag="State.Stunned",DevComment="Can\'t \"act\"\nat all")
+GameplayTagList=(Tag="State.Gone",DevComment="Taken out below")
-GameplayTagList=(Tag="State.Gone")
+GameplayTagList=(Tag="État.Gelé",DevComment="")
; Renamed in spring
+GameplayTagRedirects=(OldTagName="State.Dazed",NewTagName="State.Stunned")
; The end
"#;
const MORE_TAGS: &str = "Name;Tag;DevComment\n0;Cue.Hit;\"Sparks;\nand a thud\"\n";
const CURVES: &str = "---,1,2.5\nHero.Max Health,100,0.1\n";
const MORE_CURVES: &str = r#"[{ "Name": "Tiny", "-1": 1e-7, "1e21": 10 }]"#;
const ATTRIBUTES: &str = "---,BaseValue,MinValue,MaxValue\nVitals.Health,100,0,250\n";

const EXPECTED: &str = r#"format = 1

tags = [
  # Crowd control
  "State.Stunned", # Can't "act" at all
  "État.Gelé",
  "Cue.Hit", # Sparks; and a thud
]

[redirects.tags]
# Renamed in spring
"State.Dazed" = "State.Stunned"

[curves."Hero.Max Health"]
keys = [[1, 100], [2.5, 0.1]]

[curves.Tiny]
keys = [[-1, 1e-7], [1e21, 10]]

[attribute_sets.Vitals]
Health = 100 # MinValue 0, MaxValue 250
# The end
"#;

#[test]
fn every_kind_of_file_becomes_toml_with_its_comments_and_the_same_fingerprint() {
    let folder = Folder::new();
    let names = ["a.ini", "b.csv", "c.csv", "d.json", "e.csv"];
    for (name, text) in names.into_iter().zip([TAGS, MORE_TAGS, CURVES, MORE_CURVES, ATTRIBUTES]) {
        folder.file(name, text);
    }
    let Output { out, err, .. } = call(&["import", folder.0.path().to_str().unwrap()]);
    assert_eq!((&*out, &*err), (EXPECTED, ""));
    let [before, after] = [Content::load(folder.0.path()), Content::from_toml(&out)];
    assert_eq!(before.unwrap().fingerprint(), after.unwrap().fingerprint());
}

#[test]
fn a_long_curve_is_wrapped_and_takes_the_interpolation_asked_for() {
    let folder = Folder::new();
    let numbers: String = (1..=40).map(|number| format!(",{number}")).collect();
    let table = folder.file("xp.csv", &format!("---{numbers}\nXp{numbers}\n"));
    let toml = call(&["import", &table, "--interpolation=constant"]).out;
    assert!(toml.lines().all(|line| line.len() <= 100), "{toml}");
    let including = "include = [{ path = 'xp.csv', interpolation = 'constant' }]";
    let before = Content::load(folder.file("game.toml", including)).unwrap();
    assert_eq!(before.fingerprint(), Content::from_toml(&toml).unwrap().fingerprint());
}

#[test]
fn a_redirect_to_an_undeclared_tag_is_kept_as_a_comment() {
    let folder = Folder::new();
    let ini =
        folder.file("a.ini", &TAGS.replace("NewTagName=\"State.Stunned", "NewTagName=\"Native"));
    let Output { status, out, err } = call(&["import", &ini]);
    assert_eq!(status, Status::Success);
    assert!(
        out.contains("\n# \"State.Dazed\" = \"Native\"") && err.contains("warning"),
        "{out}{err}"
    );
    Content::from_toml(&out).unwrap();

    let native = folder.file("native.toml", "tags = ['Native']");
    assert!(call(&["import", &ini, &native]).out.contains("\n\"State.Dazed\" = \"Native\"\n"));
}

#[test]
fn it_replaces_no_file_and_writes_none_from_bad_input() {
    let folder = Folder::new();
    let (good, mine) = (folder.file("good.csv", CURVES), folder.file("mine.toml", "tags = []"));
    assert_eq!(call(&["import", &good, "--out", &mine]).status, Status::BadInput);
    assert_eq!(std::fs::read_to_string(&mine).unwrap(), "tags = []");

    let out = format!("{mine}.new");
    for bad in [folder.file("bad.csv", "---,1,2\nXp,1,two\n"), mine] {
        assert_eq!(call(&["import", &bad, "--out", &out]).status, Status::BadInput);
        assert!(!Path::new(&out).exists());
    }
    assert_eq!(call(&["import", &good, "--out", &out]).status, Status::Success);
    assert_eq!(call(&["list", "curves", &out]).out, "Hero.Max Health\n");
}
