use prowess::*;
use smallvec::SmallVec;

use super::fire::apply_hit;
use crate::Kit;
use crate::geometry::Tracer;
use crate::rules::{amount, instant};

/// Applies the specs that the owner carries to every pawn around it that is not behind cover.
struct Explosion {
    radius: f32,
    /// The local that gets each pawn's distance before `damage` is evaluated.
    distance: Option<Local>,
    damage: Formula,
}

pub(super) fn register(registry: &mut Registry) {
    registry.step("shooter.explode", |keys| {
        keys.require("radius");
        let (radius, distance) = (amount(keys, "radius", 0.0), keys.local("distance"));
        let explosion = Explosion { radius, distance, damage: keys.required("damage")? };
        instant(move |context| explosion.run(context))
    });
}

impl Explosion {
    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let (owner, amount) = (context.owner(), Kit::of(context.content())?.amount);
        let Some(center) = owner.position().filter(|_| owner.role().is_authority()) else {
            return Ok(());
        };
        let tracer = Tracer::now(owner.world(), |pawn| pawn.is_targetable());
        let caught = tracer.pawns().iter().filter(|pawn| {
            pawn.chest.distance(center) <= self.radius
                && [pawn.chest, pawn.head].iter().any(|&part| tracer.is_clear(center, part))
        });
        let hits = SmallVec::<[_; 32]>::from_iter(caught.map(|pawn| {
            Hit::new(Some(pawn.pawn), pawn.chest, (center - pawn.chest).normalize_or(Vec3::Y))
        }));
        drop(tracer);
        for hit in hits {
            context.set_local(self.distance, hit.point.distance(center).into())?;
            let damage = context.value_for(&self.damage, &Target::Hit(hit))?;
            context.for_each_carried(|context, spec| {
                spec.set_caller(amount, damage);
                let causer = Some(context.owner().id());
                (spec.context_mut().origin, spec.context_mut().causer) = (Some(center), causer);
                apply_hit(context, spec, hit)
            })?;
        }
        Ok(())
    }
}
