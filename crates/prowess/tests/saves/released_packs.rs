//! Saves made with the example packs of the first release, loaded with today's.

use std::path::Path;

use prowess::save::{Lost, Save};
use prowess::scenario::Scenario;
use prowess::*;

/// Passive effects do their work now.
const REPLACED: [&str; 3] = ["Die", "Fall", "LevelUp"];
/// Their steps have changed, which cancels a run. A spear in flight is the one summon among them.
const REWRITTEN: [&str; 7] =
    ["Bite", "Combo", "Spear", "SpearFlight", "ThrownSpear", "Tempest", "TimeBomb"];

/// The names of what was lost, and every attribute and tag two seconds on.
fn resume(content: &std::sync::Arc<Content>, save: &Save) -> (Vec<String>, Vec<String>) {
    let mut world = World::new(content.clone());
    let migration = world.load(save).unwrap();
    let lost = migration.losses().iter().map(|loss| match &loss.what {
        Lost::Definition { name, .. } | Lost::Run(name) | Lost::Unlisted { entry: name, .. } => {
            name.clone()
        }
        _ => loss.to_string(),
    });
    (0..120).for_each(|_| world.step());
    assert_eq!(world.events().faults(), []);
    let mut state = Vec::new();
    for actor in world.actors() {
        state.extend(
            actor.attributes().map(|(id, value)| format!("{:?} {value}", content.name(id))),
        );
        state.extend(actor.tags().iter().map(|tag| format!("{:?}", content.name(tag))));
    }
    (lost.collect(), state)
}

#[test]
fn they_play_on_the_same_unless_a_rewritten_ability_was_running() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (released, today) =
        (root.join("../prowess-cli/tests/version_1/examples"), root.join("../../examples"));
    for pack in ["moba", "cards", "rpg"] {
        let (folder, mut compared) = (Path::new(pack).join("scenarios"), 0);
        for entry in released.join(&folder).read_dir().unwrap() {
            let file = folder.join(entry.unwrap().file_name());
            let [old, new] =
                [&released, &today].map(|root| Scenario::load(root.join(&file)).unwrap());
            let end = old.run_until(None, None).unwrap().world.now().seconds();
            for share in [0.0, 0.2, 0.4, 0.6, 0.8] {
                let at = Time::from_seconds(end * share);
                let save = old.run_until(Some(at), None).unwrap().world.save().unwrap();
                let (mut lost, state) = resume(new.content(), &save);
                lost.retain(|name| !REPLACED.contains(&name.as_str()));
                assert!(lost.iter().all(|name| REWRITTEN.contains(&name.as_str())), "{lost:?}");
                if lost.is_empty() {
                    assert_eq!(
                        state,
                        resume(old.content(), &save).1,
                        "{} from {at}",
                        file.display()
                    );
                    compared += 1;
                }
            }
        }
        assert!(compared > 0, "{pack}");
    }
}
