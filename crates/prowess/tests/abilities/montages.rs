use prowess::MontageStage::*;
use prowess::*;

use crate::rig::{Rig, load_error};

const MONTAGES: &str = r#"
[montages.Swing]
length = 1
blend_in = 0.1
blend_out = 0.2
markers = [{ at = 0.405, event = "Event.Hit" }]

[montages.Channel]
length = 3
sections = [{ name = "In", at = 0 }, { name = "Hold", at = 1, next = "Hold" }, { name = "Out", at = 2 }]
markers = [{ at = 1, event = "Event.Hit" }]

[abilities.Listen]
triggers = [{ event = "Event.Hit" }]
steps = [@D]
"#;

fn playing(keys: &str, then: &str) -> Rig {
    Rig::running_with(&format!("{{ do = 'play_montage', {keys} }}, {then}"), MONTAGES)
}

fn stages(rig: &Rig) -> Vec<(MontageStage, f64)> {
    let stages = rig.world.events().iter().filter_map(|event| match event.kind {
        EventKind::Montage { stage, .. } => Some((stage, event.time.seconds())),
        _ => None,
    });
    stages.collect()
}

#[test]
fn a_montage_passes_its_markers_blends_out_and_completes() {
    let mut rig = playing("montage = 'Swing'", "@A");
    assert_eq!(rig.until(2.0).marks(), "D@0.405 A@1");
    assert_eq!(stages(&rig), [(Started, 0.0), (BlendOut, 0.8), (Completed, 1.0)]);
    assert!(rig.me().montage().is_none());
}

#[test]
fn the_rate_scales_the_whole_timeline() {
    let mut rig = playing("montage = 'Swing', rate = 2, until = 'blend_out'", "@A");
    assert_eq!(rig.until(0.25).me().montage().unwrap().position().seconds(), 0.5);
    assert_eq!(rig.until(1.0).marks(), "D@0.2025 A@0.4");
}

#[test]
fn a_replaced_montage_is_interrupted_which_cancels_unless_it_is_handled() {
    for (keys, marks, ending) in
        [("", "", "cancelled"), (", on_interrupted = [@B]", "B@0.2 A@0.2", "finished")]
    {
        let mut rig = playing(&format!("montage = 'Swing'{keys}"), "@A");
        let swing = rig.id("Swing");
        rig.until(0.2).act().play_montage(swing, 1.0).unwrap();
        assert_eq!(rig.marks(), marks);
        assert!(rig.history().ends_with(ending));
        assert_eq!(stages(&rig), [(Started, 0.0), (Interrupted, 0.2), (Started, 0.2)]);
        assert_eq!(rig.me().montage().unwrap().play(), 2);
    }
}

#[test]
fn cancelling_the_ability_always_stops_its_montage() {
    let mut rig = playing("montage = 'Swing', stop_on_end = false", "@A");
    rig.until(0.2).cancel("Main");
    assert_eq!(rig.until(2.0).marks(), "");
    assert_eq!(stages(&rig), [(Started, 0.0), (Cancelled, 0.2)]);
}

#[test]
fn an_ordinary_end_stops_the_montage_only_if_asked() {
    for (stops, last) in [(true, (Interrupted, 0.2)), (false, (Completed, 1.0))] {
        let keys = format!("montage = 'Swing', until = 'started', stop_on_end = {stops}");
        let mut rig = playing(&keys, "{ do = 'wait', seconds = 0.2 }");
        assert_eq!(stages(rig.until(2.0)).last(), Some(&last));
    }
}

#[test]
fn a_section_loops_with_its_markers_until_a_step_jumps_out() {
    let mut rig = playing(
        "montage = 'Channel', until = 'started'",
        "{ do = 'wait', seconds = 3.5 }, { do = 'montage_section', section = 'Out' },
         { do = 'wait', seconds = 9 }",
    );
    let montage = rig.until(2.5).me().montage().unwrap();
    assert_eq!((montage.section(), montage.next_section()), ("Hold", Some("Hold")));
    assert_eq!(montage.position().seconds(), 1.5);
    assert_eq!(rig.until(5.0).marks(), "D@1 D@2 D@3");
    assert_eq!(stages(&rig).last(), Some(&(Completed, 4.5)));
}

#[test]
fn a_montage_may_start_at_a_section() {
    assert_eq!(playing("montage = 'Channel', section = 'Out'", "@A").until(2.0).marks(), "A@1");
}

#[test]
fn a_montage_stops_by_a_step_or_by_losing_a_race() {
    for steps in [
        "{ do = 'play_montage', montage = 'Swing', until = 'started' },
         { do = 'wait', seconds = 0.2 }, { do = 'stop_montage' }",
        "{ do = 'race', branches = [[{ do = 'play_montage', montage = 'Swing' }], [{ do = 'wait', seconds = 0.2 }]] }",
    ] {
        let mut rig =
            Rig::running_with(&format!("{steps}, {{ do = 'wait', seconds = 9 }}"), MONTAGES);
        assert_eq!(stages(rig.until(2.0)), [(Started, 0.0), (Interrupted, 0.2)]);
        assert!(rig.is_active("Main"));
    }
}

#[test]
fn a_bad_rate_or_section_is_an_error_that_leaves_the_montage_playing() {
    let mut rig = playing("montage = 'Swing'", "@A");
    let swing = rig.id("Swing");
    assert_eq!(rig.act().play_montage(swing, 0.0), Err(Error::BadMontageRate));
    assert_eq!(rig.act().jump_to_section("Hold"), Err(Error::NoSuchSection));
    assert_eq!(rig.until(1.0).marks(), "D@0.405 A@1");
}

#[test]
fn a_misspelt_section_is_a_load_error() {
    for step in ["do = 'play_montage', montage = 'Channel'", "do = 'montage_section'"] {
        let toml = format!("[abilities.Main]\nsteps = [{{ {step}, section = 'Holt' }}]{MONTAGES}");
        let error = load_error(&toml, &Registry::new());
        assert!(error.contains("unknown section `Holt`"), "{error}");
    }
}
