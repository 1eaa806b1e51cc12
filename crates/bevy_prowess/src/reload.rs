//! Moving the running simulation to the newest content.

use bevy::prelude::*;

use crate::events::ContentReloaded;
use crate::writeback::Scratch;
use crate::{LoadedContent, Simulation, cues, lifecycle, mirrors};

pub(crate) fn reload(ecs: &mut World, mut scratch: Local<Scratch>) {
    let Some(content) = ecs.get_resource::<LoadedContent>().map(LoadedContent::get) else { return };
    let is_outdated = |old: &&Simulation| old.content().fingerprint() != content.fingerprint();
    let Some(simulation) = Simulation::running(ecs).filter(is_outdated) else { return };
    if !simulation.follows_content() {
        return info!("the new content waits for the next simulation, since peers must match");
    }

    // Report pending events first, since they hold the old content's ids. Their observers may end
    // the simulation.
    scratch.write_back(ecs);
    cues::stop(ecs);
    if Simulation::running(ecs).is_none() {
        return;
    }
    let mut simulation = ecs.resource_mut::<Simulation>();
    match simulation.reload(content.clone()) {
        Ok(migration) => {
            info!("the content was reloaded");
            migration.losses().iter().for_each(|loss| warn!("{loss}"));
            lifecycle::use_content(ecs, &content);
            mirrors::rebuild(ecs);
            ecs.trigger(ContentReloaded { migration });
            ecs.flush();
        }
        Err(error) => {
            error!("the simulation keeps its old content: {error}");
            let old = simulation.content().clone();
            cues::start(ecs, &old);
        }
    }
    scratch.write_back(ecs);
}
