//! The example packs and recipes, saved in the middle of each of their scenarios.

use std::path::{Path, PathBuf};

use prowess::save::Save;
use prowess::scenario::Scenario;
use prowess::*;
use serde_json::Value;

fn scenario_files() -> Vec<PathBuf> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let folder = |pack| examples.join(pack).join("scenarios").read_dir().unwrap();
    let packs = ["moba", "cards", "rpg", "coop"].into_iter().flat_map(folder);
    let all = packs.chain(examples.join("mechanics").read_dir().unwrap());
    all.map(|it| it.unwrap().path())
        .filter(|path| path.extension() == Some("toml".as_ref()))
        .collect()
}

/// All that is saved, but for the digests that take in the ids of definitions.
pub fn state(world: &World) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|key, _| key != "content" && key != "cause");
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let text = String::from_utf8(world.save().unwrap().to_bytes()).unwrap();
    let mut body = serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
    strip(&mut body);
    body
}

#[test]
fn every_mechanic_goes_on_the_same_after_a_patch_that_only_adds() {
    let patch = "tags = ['A']\nattribute_sets.A.Aa = 1\neffects.A = {}\nabilities.A = {}
        ability_sets.A = {}\nclocks.A = {}";
    for file in scenario_files() {
        let scenario = Scenario::load(&file).unwrap();
        let patched = Content::builder().load(&file).load_str("patch.toml", patch).build().unwrap();
        let end = scenario.run_until(None, None).unwrap().world.now().seconds();
        for share in [0.0, 0.2, 0.4, 0.6, 0.8] {
            let at = Time::from_seconds(end * share);
            let mut original = scenario.run_until(Some(at), None).unwrap().world;
            let save = Save::from_bytes(&original.save().unwrap().to_bytes()).unwrap();
            let mut loaded = World::new(patched.clone());
            assert_eq!(loaded.load(&save).unwrap().losses(), []);
            crate::support::end_all_input(&mut original);
            for _ in 0..3 {
                assert_eq!(state(&loaded), state(&original), "{} from {at}", file.display());
                (0..90)
                    .for_each(|_| [&mut original, &mut loaded].into_iter().for_each(World::step));
            }
        }
    }
}

/// Each actor's bases, effects and grants.
fn holdings(world: &World) -> Vec<impl PartialEq + std::fmt::Debug> {
    let of = |actor: ActorRef<'_>| {
        let bases = actor.attributes().map(|(id, _)| actor.base(id));
        let effects = actor.effects().map(|it| (it.id(), it.handle(), it.stacks(), it.remaining()));
        let grants = actor.abilities().map(|it| (it.id(), it.handle(), it.level()));
        (Vec::from_iter(bases), Vec::from_iter(effects), Vec::from_iter(grants))
    };
    world.actors().map(of).collect()
}

#[test]
fn every_mechanic_is_as_it_was_after_an_emptied_file_and_the_good_one() {
    for file in scenario_files() {
        let scenario = Scenario::load(&file).unwrap();
        let end = scenario.run_until(None, None).unwrap().world.now().seconds();
        for share in [0.2, 0.5, 0.8] {
            let at = Time::from_seconds(end * share);
            let original = scenario.run_until(Some(at), None).unwrap().world;
            let mut world = original.clone();
            world.reload(Content::from_toml("").unwrap()).unwrap();
            world.step();
            assert_eq!(world.reload(original.content().clone()).unwrap().losses(), []);
            assert_eq!(holdings(&world), holdings(&original), "{} from {at}", file.display());
        }
    }
}
