//! `prowess match`, driven as a user or a script would.

use prowess_cli::{Cli, Status};
use serde_json::Value;

/// The status, standard output and standard error.
fn play<'a>(args: impl IntoIterator<Item = &'a str>) -> (Status, String, String) {
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = Cli::new().run(["prowess", "match"].into_iter().chain(args), &mut out, &mut err);
    (status, String::from_utf8(out).unwrap(), String::from_utf8(err).unwrap())
}

#[track_caller]
fn json(args: &str) -> Value {
    let (status, out, err) = play(args.split(' ').chain(["--json"]));
    assert_eq!((status, err.as_str()), (Status::Success, ""));
    serde_json::from_str(&out).unwrap()
}

#[test]
fn json_holds_the_network_s_figures_only_with_a_network() {
    let offline = json("--bots 2 --seconds 1 --tick-rate 30");
    let networked = json("--bots 2 --seconds 1 --tick-rate 30 --net rtt=50");
    for result in [&offline, &networked] {
        assert!(result["checksum"].is_string());
        assert_eq!(result["ticks"], 30);
        assert_eq!(result["players"].as_array().unwrap().len(), 2);
        for key in ["shots", "kills", "respawns", "tick_us_mean", "tick_us_p99"] {
            assert!(result[key].is_number(), "{key}");
        }
    }
    for key in ["down_kbit_per_client", "corrections", "hits_predicted", "hits_confirmed"] {
        assert!(networked[key].is_number() && offline.get(key).is_none(), "{key}");
    }
}

#[test]
fn the_same_seed_gives_the_same_checksum() {
    let [first, again, other] =
        [7, 7, 8].map(|seed| json(&format!("--seconds 1 --seed {seed}"))["checksum"].clone());
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_folder_s_mode_is_played_through_its_warm_up_to_a_winner() {
    let folder = tempfile::tempdir().unwrap();
    let sudden = "[shooter.modes.Sudden]
        extends = 'TeamDeathmatch'
        warm_up = 1
        large_limits = { kills = 1 }";
    for (name, text) in prowess_shooter::stock_files().chain([("sudden.toml", sudden)]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let (status, out, err) =
        play(["--content", folder.path().to_str().unwrap(), "--mode", "Sudden"]);
    assert_eq!((status, err.as_str()), (Status::Success, ""));
    let mut rest = out.as_str();
    for part in ["Sudden on Yard", "WarmUp", "0:01  -- Playing", "eliminated Bot", "deaths", "wins"]
    {
        (_, rest) = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in order: {out}"));
    }
}

#[test]
fn bad_values_are_bad_input() {
    let empty = tempfile::tempdir().unwrap();
    std::fs::write(empty.path().join("tags.toml"), "tags = ['Lonely']").unwrap();
    for args in [
        ["--bots", "0"],
        ["--bots", "100000"],
        ["--bots", "many"],
        ["--seconds", "0"],
        ["--seconds", "NaN"],
        ["--seconds", "1e300"],
        ["--tick-rate", "0"],
        ["--net", "ping=5"],
        ["--mode", "Unheard"],
        ["--content", "no/such/folder"],
        ["--content", empty.path().to_str().unwrap()],
    ] {
        let (status, out, err) = play(args);
        assert_eq!((status, out.as_str()), (Status::BadInput, ""), "{args:?}");
        assert!(err.contains("error"), "{args:?}: {err}");
    }
}

#[test]
fn clients_that_cannot_connect_are_reported() {
    let (status, _, err) = play("--bots 2 --seconds 1 --net loss=100".split(' '));
    assert_eq!(status, Status::Success);
    assert!(err.contains("warning: clients with no connection at the end: 2"), "{err}");
}

#[test]
fn a_fault_on_the_server_or_only_on_clients_fails_the_match_and_is_named_once() {
    for (policy, network) in [("server", None), ("local", Some("--net=rtt=50"))] {
        let folder = tempfile::tempdir().unwrap();
        let content = format!(
            "include = ['shooter:stock']
            shooter.modes.Faulty = {{ extends = 'TeamDeathmatch', experience = 'Faulty' }}
            ability_sets.Broken.abilities = ['Broken']
            [abilities.Broken]
            activation = 'spawn'
            net = '{policy}'
            steps = [{{ do = 'wait', seconds = 0.5 }}, {{ do = 'wait', seconds = '1 / (level - 1)' }}]
            [prowess.experiences.Faulty]
            extends = 'TeamDeathmatch'
            actions = [{{ to = 'Actor.Match', ability_set = 'Phases' }}, {{ to = 'Actor.Player', ability_set = 'Broken' }}]"
        );
        std::fs::write(folder.path().join("faulty.toml"), content).unwrap();
        let args = "--bots 4 --seconds 1 --mode Faulty --content".split(' ');
        let (status, out, err) = play(args.chain(folder.path().to_str()).chain(network));
        assert_eq!(status, Status::Failed, "{policy}: {err}");
        assert_eq!(err.matches("a fault in Broken: ").count(), 1, "{policy}: {err}");
        assert!(out.contains("Time is up"), "{out}");
    }
}
