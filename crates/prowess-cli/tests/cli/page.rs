//! The data in the page that `--report` writes. `.ci/report` tests the page itself, in a browser.

use super::*;

const SIEGE: &str = r#"tags = ["State.Chilled", "State.Warm", "Cue.Frost"]
attribute_sets.Body.Speed = 8
[effects.Chill]
duration = 2
modifiers = [{ attribute = "Speed", op = "multiply", value = 0.5 }]
grant_tags = ["State.Chilled"]
cues = ["Cue.Frost"]
active_while = "!State.Warm"
[abilities.Frost]
cooldown = 2
steps = [{ do = "commit" }, { do = "wait", seconds = 0.5 }, { do = "apply", effect = "Chill" }]
[scenario]
actors."</script>" = { attribute_sets = ["Body"], abilities = ["Frost"], player = true }
timeline = [
  { at = 1, do = "activate", actor = "</script>", ability = "Frost" },
  { at = 2, do = "activate", actor = "</script>", ability = "Frost", fails = "cooldown" },
  { at = 2.5, do = "add_tag", actor = "</script>", tag = "State.Warm" },
  { at = 4, do = "expect", actor = "</script>", attribute = "Speed", equals = 8 },
]
"#;

pub(crate) fn report_of(args: &[&str]) -> Value {
    let folder = Folder::new();
    let path = folder.file("page.html", "");
    let Output { status, out, err } = call(&[args, &["--report", &path]].concat());
    assert_eq!(status, Status::Success, "{out}{err}");
    let page = std::fs::read_to_string(path).unwrap();
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str::<Value>(data.split('<').next().unwrap()).unwrap()[0].take()
}

fn tracks<'a>(run: &'a Value, kind: &str, name: &str) -> &'a Value {
    let mut rows = run["rows"].as_array().unwrap().iter();
    &rows.find(|row| row["kind"] == kind && row["name"] == name).unwrap()["tracks"]
}

#[test]
fn each_lane_follows_its_subject_through_time() {
    let run = report_of(&["run", &Folder::new().file("siege.toml", SIEGE)]);
    let levels = |kind, name| &tracks(&run, kind, name)["0"]["levels"];
    assert_eq!(run["parts"][0]["name"], "</script>");
    assert_eq!(*levels("attribute", "Speed"), json!([[0.0, 8.0], [1.5, 4.0], [2.5, 8.0]]));
    assert_eq!(*levels("ability", "Frost"), json!([[1.0, 1.0], [1.5, 0.0, true], [3.0, null]]));
    assert_eq!(*levels("effect", "Chill"), json!([[1.5, 1.0], [2.5, 1.0, true], [3.5, null]]));
    assert_eq!(*levels("tag", "State.Chilled"), json!([[1.5, 1.0], [2.5, null]]));
    assert_eq!(*levels("cue", "Cue.Frost"), json!([[1.5, 1.0], [2.5, null]]));
    let marks = json!([[1.0, "starts"], [2.0, "cannot start (cooldown)", true]]);
    assert_eq!(tracks(&run, "ability", "Frost")["0"]["marks"], marks);
}

#[test]
fn a_client_foresees_its_own_cast_and_is_corrected_for_what_the_server_did() {
    let run = report_of(&["run", &Folder::new().file("siege.toml", SIEGE), "--net=rtt=200"]);
    let corrections = run["clients"][0]["corrections"].as_array().unwrap();
    let [corrected] = &corrections[..] else { panic!("{corrections:?}") };
    assert!((2.7..3.0).contains(&corrected.as_f64().unwrap()), "{corrected}");
    let levels = json!([[0.0, 8.0], [1.5, 4.0], [corrected, 8.0]]);
    assert_eq!(tracks(&run, "attribute", "Speed")["1"]["levels"], levels);
}

const AMBUSH: &str = r#"attribute_sets.Body = { Health = 50, Harm = { meta = true, drains = ["Health"] } }
effects.Stab.modifiers = [{ attribute = "Harm", value = 8 }]
effects.Daze.duration = 1
[scenario]
actors.guard = { attribute_sets = ["Body"], player = true }
timeline = [
  { at = 0, do = "apply", actor = "guard", effect = "Stab" },
  { at = 1, do = "apply", actor = "guard", effect = "Daze" },
  { at = 3, do = "expect", actor = "guard", attribute = "Health", equals = 42 },
]
"#;

#[test]
fn a_hit_at_time_zero_shows_as_a_change_and_as_an_amount() {
    let run = report_of(&["run", &Folder::new().file("ambush.toml", AMBUSH)]);
    let health = &tracks(&run, "attribute", "Health")["0"];
    assert_eq!(health["levels"], json!([[0.0, 50.0], [0.0, 42.0]]));
    let harm = &tracks(&run, "attribute", "Harm")["0"];
    assert_eq!(*harm, json!({ "levels": [], "marks": [[0.0, "gets 8"]] }));
}

#[test]
fn news_from_the_server_is_marked_when_the_client_gets_it() {
    let run = report_of(&["run", &Folder::new().file("ambush.toml", AMBUSH), "--net=rtt=200"]);
    let seen = &tracks(&run, "effect", "Daze")["1"];
    let arrival = &seen["levels"][0][0];
    assert!(arrival.as_f64().unwrap() >= 1.2, "{seen}");
    assert_eq!(seen["marks"], json!([[arrival, "is applied"]]));
}

#[test]
fn a_match_is_the_same_with_a_report_and_shows_each_bot_once() {
    let args = ["match", "--bots=2", "--seconds=1", "--net=rtt=50", "--json"];
    let run = report_of(&args);
    let names = Vec::from_iter(run["parts"].as_array().unwrap().iter().map(|part| &part["name"]));
    assert_eq!(names[..2], ["Bot 1", "Bot 2"]);
    assert_eq!(run["clients"].as_array().unwrap().len(), 2);
    let machines = tracks(&run, "attribute", "Health").as_object().unwrap();
    assert_eq!(machines.len(), 2, "the server, and the bot's own client");

    let folder = Folder::new();
    let watched = call(&[&args[..], &["--report", &folder.file("a.html", "")]].concat());
    assert_eq!(watched.json()["checksum"], call(&args).json()["checksum"]);
}

#[test]
fn a_report_never_takes_the_place_of_content() {
    let folder = Folder::new();
    let path = folder.file("siege.toml", SIEGE);
    for (report, why) in
        [(path.clone(), "must end in .html"), (format!("{path}/a.html"), "no folder")]
    {
        let Output { status, err, .. } = call(&["run", &path, "--report", &report]);
        assert_eq!(status, Status::BadInput);
        assert!(err.contains(why), "{err}");
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), SIEGE);
}
