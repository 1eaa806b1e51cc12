//! What the inspector costs a tick: `cost ACTORS TICKS on|off`.
//!
//! Every actor regenerates, so it changes on every tick, and tries a cast twice a second, of which
//! half are refused. Count instructions with callgrind, and take the difference of two lengths.

use std::error::Error;
use std::time::Instant;

use prowess::{AbilityId, Content, World};
use prowess_inspect::{Inspector, InspectorOptions};

const CONTENT: &str = r#"
attribute_sets.Vitals = { Health = 100, Power = 10, Mana = { base = 50, regen = 5 } }
effects.Focus = { duration = 3, modifiers = [{ attribute = "Power", value = 1 }] }

[abilities.Bolt]
cost = { Mana = 1 }
cooldown = 0.9
steps = [{ do = "commit" }, { do = "wait", seconds = 0.3 }, { do = "apply", effect = "Focus" }]
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [actors, ticks, switch] = &args[..] else {
        return Err("usage: cost ACTORS TICKS on|off".into());
    };
    let (actors, ticks): (usize, usize) = (actors.parse()?, ticks.parse()?);

    let content = Content::from_toml(CONTENT)?;
    let (bolt, mut world) = (content.find::<AbilityId>("Bolt")?, World::new(content.clone()));
    let mut ids = Vec::new();
    for _ in 0..actors {
        let mut actor = world.spawn();
        actor.grant_attributes(content.find("Vitals")?)?;
        actor.grant(bolt)?;
        ids.push(actor.id());
    }
    if switch == "on" {
        Inspector::start(InspectorOptions::new())?.attach(&mut world);
    }

    let began = Instant::now();
    for tick in 0..ticks {
        for &id in ids.iter().skip(tick % 30).step_by(30) {
            let _may_be_refused = world.actor_mut(id)?.activate(bolt);
        }
        world.step();
        world.clear_events();
    }
    println!("{:.1} µs a tick", began.elapsed().as_secs_f64() * 1e6 / ticks as f64);
    Ok(())
}
