use bevy_prowess::prelude::*;
use prowess::replication::Status;

use crate::rig::*;

#[test]
fn restoring_brings_entities_mirrors_and_loops_back_in_line() {
    for make in [Simulation::offline, Simulation::rollback] {
        let mut app = app_with(ProwessPlugin::new());
        add_glow(app.insert_resource(make(world())));
        let mage = app.add(hero());
        app.frame(1);
        let before = app.simulation().world().snapshot();
        app.act(|actors| {
            actors.apply(mage, "Stab", None).unwrap();
            actors.apply(mage, "Blessing", None).unwrap();
            actors.activate(mage, "Conjure", None).unwrap();
        });
        app.frame(1);
        let after = app.simulation().world().snapshot();

        for (snapshot, expected) in [(before, (1, 0, 100.0)), (after, (2, 1, 90.0))] {
            app.act(|actors| actors.restore(&snapshot)).unwrap();
            app.frame(0);
            let health = app.value(mage, "Health").unwrap();
            assert_eq!((app.all::<Actor>().len(), app.all::<Glow>().len(), health), expected);
        }
    }
}

#[test]
fn a_tick_that_runs_five_times_reports_once_and_one_that_is_undone_is_cancelled() {
    for (last_run_strikes, verdict) in [(true, Status::Confirmed), (false, Status::Cancelled)] {
        let mut app = app_with(ProwessPlugin::new());
        app.insert_resource(Simulation::rollback(world()));
        let knight = app.add(hero());
        app.frame(1);
        let cues = app.hear(|it: &CueSent| it.entity);
        let statuses = app.hear(|it: &PredictionChanged| {
            matches!(it.event.kind, prowess::EventKind::Cue { .. }).then_some(it.status)
        });
        let saved = app.simulation().world().snapshot();
        for strikes in [true, true, true, true, last_run_strikes] {
            app.act(|actors| actors.restore(&saved)).unwrap();
            if strikes {
                app.act(|actors| actors.request(knight, "Strike", knight)).unwrap();
            }
            app.frame(1);
        }
        app.act(|actors| actors.confirm_through(2));
        app.frame(0);
        assert_eq!(cues.take(), [knight]);
        let statuses = Vec::from_iter(statuses.take().into_iter().flatten());
        assert_eq!(statuses, [Status::Predicted, verdict]);
    }
}
