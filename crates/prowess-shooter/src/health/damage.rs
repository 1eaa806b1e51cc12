use std::ops::ControlFlow;

use prowess::*;

use crate::Kit;
use crate::catalog::Cartridge;
use crate::pawns::{self, Life};
use crate::rules::{named, try_apply};

pub(super) fn register(registry: &mut Registry) {
    registry
        .execution("shooter.damage", |keys| {
            let base = named(keys, "base", "snapshot(source.BaseDamage)");
            let follow_up = keys.optional("then");
            Some(Damage { base: base?, follow_up })
        })
        .execution("shooter.heal", |keys| {
            let (base, healing) = (
                named(keys, "base", "snapshot(source.BaseHeal)"),
                named(keys, "attribute", "Healing"),
            );
            Some(Heal(base?, healing?))
        })
        .attribute_hook("shooter.damage_rules", |_| Some(DamageRules));
}

/// Whether one actor's attacks hurt another: itself, another team, or from a team to one with none.
pub(crate) fn may_hurt(attacker: ActorRef<'_>, target: ActorRef<'_>) -> bool {
    attacker.id() == target.id() || may_team_hurt(attacker.team(), target)
}

fn may_team_hurt(team: Option<Team>, target: ActorRef<'_>) -> bool {
    team.is_some() && team != target.team()
}

/// Deals a living pawn its whole maximum health, past any immunity.
pub fn self_destruct(
    player: &mut ActorMut<'_>,
    cause: impl Into<Option<Tag>>,
) -> Result<(), Error> {
    let (actor, kit) = (player.read()?, Kit::of(player.content())?);
    if pawns::life(actor) != Some(Life::Alive) {
        return Ok(());
    }
    let spec =
        Spec::new(kit.self_destruct_effect).with_tag(kit.self_destruct).with_source(actor.id());
    // A lasting bonus may hold more health in reserve than the maximum shows.
    let has_bonus =
        actor.effects().any(|held| held.matches(&EffectQuery::new().modifies(kit.health)));
    let reserve = if has_bonus { actor.explain_attribute(kit.health)?.unclamped } else { 0.0 };
    let amount = actor.attribute(kit.max_health).unwrap_or_default().max(reserve);
    let spec = spec.with_caller(kit.amount, amount);
    try_apply(player, &cause.into().into_iter().fold(spec, Spec::with_tag))
}

struct Damage {
    base: Formula,
    follow_up: Option<EffectId>,
}

/// Falloff and materials come from the gun that the context names, if it names one.
fn weapon_factor(world: View<'_>, context: &EffectContext) -> Option<f64> {
    let ranged =
        world.content().get(context.data.read::<Cartridge>()?.gun).ok()?.ranged.as_ref()?;
    let origin = context.origin.or_else(|| world.actor(context.causer?).ok()?.position());
    let distance = origin.zip(context.hit).map_or(0.0, |(origin, hit)| origin.distance(hit.point));
    Some(ranged.damage_factor(distance.into(), context.hit.and_then(|hit| hit.surface)))
}

impl Execution for Damage {
    fn execute(&self, context: &mut ExecutionContext<'_>) -> Result<(), Error> {
        let (target, spec) = (context.target(), context.spec());
        // A grenade or a burn keeps its team when the attacker has left.
        let sides = [spec.instigator(), spec.context().causer];
        let attacker = sides.into_iter().find_map(|id| target.world().actor(id?).ok());
        let is_allowed = target.role().is_authority()
            && match attacker {
                Some(attacker) => may_hurt(attacker, target),
                None => may_team_hurt(spec.source_team(), target),
            };
        let damage = context.value(&self.base)?
            * weapon_factor(target.world(), spec.context()).unwrap_or(1.0);
        if is_allowed && damage > 0.0 {
            context.modify(Kit::of(target.world().content())?.damage, Op::Add, damage)?;
            self.follow_up.map_or(Ok(()), |effect| context.follow_with(effect))?;
        }
        Ok(())
    }
}

struct Heal(Formula, AttributeId);

impl Execution for Heal {
    fn execute(&self, context: &mut ExecutionContext<'_>) -> Result<(), Error> {
        let healing = context.value(&self.0)?;
        if healing > 0.0 { context.modify(self.1, Op::Add, healing) } else { Ok(()) }
    }
}

fn is_self_destruction(content: &Content, kit: &Kit, change: &Change<'_>) -> bool {
    change.spec.is_some_and(|spec| spec.tags(content).has(kit.self_destruct))
}

/// Immunity, god mode and unlimited health, and the damage message.
struct DamageRules;

impl AttributeHook for DamageRules {
    fn before_execute(&self, actor: ActorRef<'_>, change: &mut Change<'_>) -> ControlFlow<()> {
        let content = actor.world().content();
        let Ok(kit) = Kit::of(content) else { return ControlFlow::Continue(()) };
        if is_self_destruction(content, kit, change) {
            return ControlFlow::Continue(());
        }
        if actor.has_tag(kit.unlimited_health) {
            change.value = change.value.min(actor.base(kit.health).unwrap_or_default() - 1.0);
        }
        let is_spared =
            actor.has_tag(kit.immune) || actor.has_tag(kit.god_mode) || change.value <= 0.0;
        if is_spared { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn after_execute(&self, actor: &mut ActorMut<'_>, change: &Change<'_>) -> Result<(), Error> {
        let (content, kit) = (actor.content(), Kit::of(actor.content())?);
        // A reaction may have scaled the damage up again since it was capped.
        let victim = actor.read()?;
        let most = victim.base(kit.health).unwrap_or_default() - 1.0;
        if victim.has_tag(kit.unlimited_health)
            && !is_self_destruction(content, kit, change)
            && victim.base(change.attribute).is_some_and(|damage| damage > most)
        {
            actor.set_base(change.attribute, most)?;
        }
        let channel = kit.damage_channel;
        let mut message = actor.world().spare_copy(&Verb::new(channel));
        let victim = actor.read()?;
        (message.instigator, message.target) =
            (change.spec.and_then(Spec::instigator), Some(victim.id()));
        message.magnitude = victim.attribute(change.attribute).unwrap_or_default();
        let attacker = message.instigator.and_then(|id| victim.world().actor(id).ok());
        message
            .instigator_tags
            .extend(attacker.into_iter().flat_map(|attacker| attacker.tags().iter()));
        message.target_tags.extend(victim.tags().iter());
        let sent = actor.send_message(channel, &*message);
        actor.world().recycle(message);
        sent
    }
}
