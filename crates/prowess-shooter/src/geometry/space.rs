use prowess::{ActorId, ActorMut, ActorRef, Error, Hit, MotionSpec, OpenSpace, Space, Vec3, View};

use super::{Hitboxes, Tracer};
use crate::Kit;
use crate::movement::{self, Controls};
use crate::pawns::{Pawn, pawn_of};

/// Answers the core's searches, and moves pawns for it. Content with no kit gets the default answers.
pub(super) struct ShooterSpace;

impl Space for ShooterSpace {
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        if Kit::of(world.content()).is_err() {
            return OpenSpace.trace(world, from, to, ignore);
        }
        let tracer = Tracer::now(world, |pawn| !ignore.contains(&pawn.id()));
        tracer.shoot(from, (to - from).try_normalize()?, from.distance(to), 0.0)
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        if Kit::of(world.content()).is_err() {
            return OpenSpace.within(world, center, radius, found);
        }
        let living = world.with::<Pawn>().filter_map(|(pawn, _)| Hitboxes::in_view(pawn));
        found.extend(
            living.filter(|boxes| boxes.chest.distance(center) <= radius).map(|boxes| boxes.pawn),
        );
    }

    fn is_open(&self, content: &prowess::Content) -> bool {
        Kit::of(content).is_err()
    }

    fn position(&self, body: ActorRef<'_>) -> Option<Vec3> {
        movement::eye(body).or(body.stored_position())
    }

    fn displace(&self, actor: &mut ActorMut<'_>, by: Vec3) -> Result<Option<Hit>, Error> {
        match pawn_of(actor.read()?) {
            Some(_) => movement::displace(actor, by),
            None => OpenSpace.displace(actor, by),
        }
    }

    fn teleport(&self, actor: &mut ActorMut<'_>, to: Vec3) -> Result<(), Error> {
        match pawn_of(actor.read()?) {
            Some(_) => movement::place(actor, to),
            None => OpenSpace.teleport(actor, to),
        }
    }

    fn end_motion(&self, actor: &mut ActorMut<'_>, ended: MotionSpec) -> Result<(), Error> {
        movement::end_motion(actor, ended)
    }

    fn has_gravity(&self, actor: ActorRef<'_>) -> bool {
        pawn_of(actor).is_some()
    }

    fn turn(&self, actor: &mut ActorMut<'_>, direction: Vec3) -> Result<(), Error> {
        match Controls::of(actor.read()?) {
            Some(_) => movement::turn(actor, direction),
            None => OpenSpace.turn(actor, direction),
        }
    }

    fn steering(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        Controls::of(actor).map(Controls::heading)
    }

    fn aim(&self, actor: ActorRef<'_>) -> Option<Vec3> {
        Controls::of(actor).map(Controls::aim)
    }
}
