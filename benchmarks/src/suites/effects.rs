//! Many timed modifiers of one attribute on one actor, applied and then removed oldest first.

use anyhow::{Context, Result, ensure};
use prowess::EffectHandle;

use crate::crowds::USUAL;
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::Rounds;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let (mut small, mut large, mut handles) = (Scene::new(1)?, Scene::new(1)?, Vec::new());
    let [few, many] = rounds.medians(|watch| {
        Ok([
            watch.time_warm(|| pile_and_clear(&mut small, 100, &mut handles))?,
            watch.time_warm(|| pile_and_clear(&mut large, 1_000, &mut handles))?,
        ])
    })?;
    Ok(vec![
        Figure::time("few", "Apply and remove 100 effects on one actor", few),
        Figure::time("many", "Apply and remove 1,000", many),
        Figure::ratio("ratio", "1,000 over 100", many / few).at_most(15.0),
    ])
}

fn pile_and_clear(scene: &mut Scene, count: u32, handles: &mut Vec<EffectHandle>) -> Result<()> {
    let (blessing, armor) = (scene.spec("Blessing")?, scene.find("Armor")?);
    scene.world.clear_events();
    let mut actor = scene.world.actor_mut(scene.actors[0])?;
    for _ in 0..count {
        handles.push(actor.apply(&blessing)?.handle().context("Blessing did not last")?);
    }
    let piled = actor.read()?.attribute(armor);
    handles.drain(..).try_for_each(|handle| actor.remove_effect(handle))?;
    let values = [piled, actor.read()?.attribute(armor)];
    ensure!(values == [Some(USUAL + f64::from(count)), Some(USUAL)], "Armor was {values:?}");
    Ok(())
}
