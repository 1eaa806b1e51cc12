//! Comparing a client's copy of an actor with the server's, once both are at rest.

use prowess::replication::{Audience, Circle, Codec};
use prowess::*;
use prowess_net::ReplicationMode;

use crate::rig::{Diary, Place};

/// Worked out from the names, so that it does not rely on the code under test.
fn may_see(circle: Circle, name: Option<&str>) -> bool {
    match name.unwrap() {
        "Suspicion" | "Secret.Server" | "Watch" => false,
        "Gold" | "Secret.Owner" => circle == Circle::Owner,
        "Morale" | "Secret.Team" | "Plot" => circle != Circle::Stranger,
        _ => true,
    }
}

pub fn assert_agrees(
    truth: ActorRef<'_>,
    seen: ActorRef<'_>,
    circle: Circle,
    mode: ReplicationMode,
) {
    let content = truth.world().content();
    let audience = match (mode, circle) {
        (ReplicationMode::Full | ReplicationMode::Mixed, Circle::Owner) => Audience::Predictor,
        (ReplicationMode::Full, _) => Audience::ViewerOfEffects(circle),
        _ => Audience::Viewer(circle),
    };
    let attributes = truth.attributes().filter(|(id, _)| may_see(circle, content.name(*id)));
    assert_eq!(Vec::from_iter(seen.attributes()), Vec::from_iter(attributes));
    let tags = truth.tags().iter().filter(|tag| may_see(circle, content.name(*tag)));
    assert_eq!(Vec::from_iter(seen.tags().iter()), Vec::from_iter(tags));
    let outline = |held: EffectRef<'_>| (held.handle(), held.id(), held.stacks());
    let effects = truth.effects().map(outline).filter(|(_, effect, _)| {
        audience != Audience::Viewer(circle) && may_see(circle, content.name(*effect))
    });
    assert_eq!(Vec::from_iter(seen.effects().map(outline)), Vec::from_iter(effects));
    let abilities = truth.abilities().map(AbilityRef::handle).filter(|_| circle == Circle::Owner);
    assert_eq!(Vec::from_iter(seen.abilities().map(AbilityRef::handle)), Vec::from_iter(abilities));
    assert_eq!(Vec::from_iter(seen.lasting_cues()), Vec::from_iter(truth.lasting_cues()));
    assert_eq!(seen.get::<Place>(), truth.get());
    assert_eq!(seen.get::<Diary>(), truth.get().filter(|_| circle == Circle::Owner));
    assert_eq!((seen.team(), seen.aim()), (truth.team(), truth.aim()));
    let bytes = |actor| Codec::default().encode_actor(actor, audience).to_vec();
    assert_eq!(bytes(seen), bytes(truth));
}
