//! `bevy_gauge` holds the attributes. It has no timers, so its effects are `bevy_alchemy`'s.

use anyhow::{Context, Result, anyhow};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectCommandsExt, EffectTimer, Effecting, Lifetime};
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::*;

use super::{AttributeChanged, FeedbackWriter, Roster, Stage};
use crate::crowds::*;

const STRIKE: &str = "2 * Power@attacker + 5";
const SLASH: &str = "Power@attacker * 100 / (100 + Armor)";

/// The two ways in which gauge's examples deal damage.
#[derive(Resource, Clone, Copy)]
pub enum Route {
    /// Its instant effects, which compile their formula each time that they are applied.
    Instant,
    /// The game's code evaluates a formula that it compiled once, and calls `set_base`.
    Direct,
}

pub struct Gauge(Stage);

/// One change of an attribute, ready for either route.
struct Action {
    stat: Stat,
    id: AttributeId,
    instant: InstantModifierSet,
    amount: Modifier,
}

impl Action {
    fn flat(stat: Stat, amount: f64) -> Self {
        let mut instant = InstantModifierSet::new();
        instant.push_add(stat.name(), amount as f32);
        Self { stat, id: id(stat), instant, amount: Modifier::Flat(amount as f32) }
    }

    fn strike() -> Result<Self> {
        let amount = Modifier::Expr(compile(&format!("-({STRIKE})"))?);
        Ok(Self { stat: Stat::Health, id: id(Stat::Health), instant: damage(STRIKE), amount })
    }
}

fn damage(formula: &str) -> InstantModifierSet {
    let mut instant = InstantModifierSet::new();
    instant.push_sub(Stat::Health.name(), formula);
    instant
}

fn compile(formula: &str) -> Result<Expr> {
    Expr::compile(formula, None).map_err(|error| anyhow!("{error:?}"))
}

#[derive(Resource)]
struct Actions {
    damage: Action,
    strike: Action,
    /// For each route.
    slash: (InstantModifierSet, Expr),
    periodic: [Action; 2],
    health: AttributeId,
    max_health: AttributeId,
    shield: AttributeId,
    speed: AttributeId,
}

/// On an effect: a modifier that lasts as long as it does.
#[derive(Component, Clone)]
struct Buff(Stat, f32);

/// On an effect: which of the periodic actions it takes.
#[derive(Component, Clone)]
struct Periodic(usize);

fn id(stat: Stat) -> AttributeId {
    Interner::global().get_or_intern(stat.name())
}

fn timed(stat: Stat, bonus: f64) -> impl Bundle + Clone {
    (Lifetime::from_seconds(LIFETIME_SECONDS as f32), Buff(stat, bonus as f32))
}

impl Gauge {
    pub fn new(actors: usize, route: Route) -> Result<Self> {
        let mut stage = Stage::new(|app| {
            app.add_plugins((AttributesPlugin, AlchemyPlugin))
                .add_observer(add_buff)
                .add_observer(remove_buff);
        });
        stage.0.insert_resource(route).add_systems(Update, take_periodic_actions).insert_resource(
            Actions {
                damage: Action::flat(Stat::Health, -DAMAGE),
                strike: Action::strike()?,
                slash: (damage(SLASH), compile(SLASH)?),
                periodic: [
                    Action::flat(Stat::Health, -POISON),
                    Action::flat(Stat::Mana, MEDITATION),
                ],
                health: id(Stat::Health),
                max_health: id(Stat::MaxHealth),
                shield: id(Stat::Shield),
                speed: id(Stat::Speed),
            },
        );
        let mut start = ModifierSet::new();
        ["Health", "MaxHealth", "Mana"].iter().for_each(|name| start.add(name, FULL as f32));
        for name in ["Power", "Armor", "Speed", "Agility", "Focus", "Luck"] {
            start.add(name, USUAL as f32);
        }
        stage.spawn(actors, || AttributeInitializer::new(start.clone()));
        Ok(Self(stage))
    }
}

impl Crowd for Gauge {
    fn hit_all(&mut self) -> Result<()> {
        self.0.frame_after(hit_all)
    }

    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>> {
        self.0.listen(hit_all)
    }

    fn strike_all(&mut self) -> Result<()> {
        self.0.frame_after(strike_all)
    }

    /// Setting an attribute makes it.
    fn add_shields(&mut self) -> Result<()> {
        Ok(())
    }

    fn slash_all(&mut self) -> Result<()> {
        self.0.frame_after(slash_all)
    }

    fn slash_all_and_listen(&mut self) -> Result<Feedback> {
        self.0.feedback(slash_all)
    }

    fn add_effects(&mut self) -> Result<()> {
        self.0.command_each(|actor| {
            (0..BLESSINGS).for_each(|_| _ = actor.with_effect(timed(Stat::Armor, 1.0)));
            (0..2).for_each(|at| _ = actor.with_effect((Delay::from_seconds(1.0), Periodic(at))));
        });
        Ok(())
    }

    fn step(&mut self) {
        self.0.0.update();
    }

    /// The values are current once the commands have run, so no frame need pass.
    fn cycle_haste(&mut self) -> Result<[f64; 2]> {
        self.0.run(add_haste)?;
        let with = self.0.run(sum_speeds)?;
        self.0.run(remove_buffs)?;
        Ok([with, self.0.run(sum_speeds)?])
    }

    fn get(&self, actor: usize, stat: Stat) -> Result<f64> {
        let attributes = self.0.0.world().get::<Attributes>(self.0.entity(actor));
        Ok(attributes.context("it has no attributes")?.value(stat.name()).into())
    }

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()> {
        let set = |In((entity, stat, base)): In<(Entity, Stat, f64)>, mut all: AttributesMut| {
            all.set_base(entity, stat.name(), base as f32);
        };
        let input = (self.0.entity(actor), stat, base);
        self.0.0.world_mut().run_system_cached_with(set, input).map_err(|error| anyhow!("{error}"))
    }
}

/// Gauge has no bounds and no events, so this adds them.
#[derive(SystemParam)]
struct Combat<'w, 's> {
    attributes: AttributesMut<'w, 's>,
    changes: MessageWriter<'w, AttributeChanged>,
    actions: Res<'w, Actions>,
    route: Res<'w, Route>,
}

impl Combat<'_, '_> {
    fn act(&mut self, action: &Action, target: Entity, roles: &[(&str, Entity)]) {
        let Self { attributes, changes, actions, route } = self;
        let Some(held) = attributes.get_attributes(target) else { return };
        let (old, name) = (held.get(action.id), action.stat.name());
        let most =
            if let Stat::Health = action.stat { held.get(actions.max_health) } else { f32::MAX };
        let new = match (**route, &action.amount) {
            (Route::Instant, _) => {
                attributes.apply_instant(&action.instant, roles, target);
                attributes.get_attributes(target).map_or(old, |held| held.get(action.id))
            }
            (Route::Direct, Modifier::Flat(amount)) => old + amount,
            (Route::Direct, Modifier::Expr(formula)) => {
                old + attributes.evaluate_expr_with_roles(formula, target, roles)
            }
        };
        let clamped = new.clamp(0.0, most);
        if matches!(**route, Route::Direct) || clamped != new {
            attributes.set_base(target, name, clamped);
        }
        changes.write(AttributeChanged::new(target, old, clamped));
    }

    /// Gauge has no meta attributes, so it works the amount out and this shares it. Returns the amount.
    fn slash(&mut self, attacker: Entity, victim: Entity) -> f32 {
        let Self { attributes, changes, actions, route } = self;
        let ((instant, formula), roles) = (&actions.slash, &[("attacker", attacker)]);
        let amount = match **route {
            Route::Instant => attributes.evaluate_instant(instant, roles, victim)[0].value,
            Route::Direct => attributes.evaluate_expr_with_roles(formula, victim, roles),
        };
        let Some(held) = attributes.get_attributes(victim) else { return 0.0 };
        let [shield, health, most] =
            [actions.shield, actions.health, actions.max_health].map(|id| held.get(id));
        let absorbed = amount.min(shield);
        let left = (health - (amount - absorbed)).clamp(0.0, most);
        for (stat, old, new) in
            [(Stat::Shield, shield, shield - absorbed), (Stat::Health, health, left)]
        {
            if new != old {
                attributes.set_base(victim, stat.name(), new);
                changes.write(AttributeChanged::new(victim, old, new));
            }
        }
        amount
    }
}

fn hit_all(mut combat: Combat, roster: Res<Roster>, actions: Res<Actions>) {
    roster.0.iter().for_each(|&victim| combat.act(&actions.damage, victim, &[]));
}

fn strike_all(mut combat: Combat, roster: Res<Roster>, actions: Res<Actions>) {
    for (attacker, victim) in roster.duels() {
        combat.act(&actions.strike, victim, &[("attacker", attacker)]);
    }
}

fn slash_all(mut combat: Combat, mut feedback: FeedbackWriter, roster: Res<Roster>) {
    for (attacker, victim) in roster.duels() {
        feedback.write(attacker, victim, combat.slash(attacker, victim));
    }
}

fn take_periodic_actions(
    mut combat: Combat,
    effects: Query<(&Effecting, &Delay, &Periodic)>,
    actions: Res<Actions>,
) {
    for (target, _, periodic) in effects.iter().filter(|(_, delay, _)| delay.timer.is_finished()) {
        combat.act(&actions.periodic[periodic.0], target.0, &[]);
    }
}

fn add_buff(added: On<Add, Buff>, buffs: Query<(&Effecting, &Buff)>, mut all: AttributesMut) {
    if let Ok((target, &Buff(stat, bonus))) = buffs.get(added.entity) {
        all.add_modifier(target.0, stat.name(), bonus);
    }
}

fn remove_buff(gone: On<Remove, Buff>, buffs: Query<(&Effecting, &Buff)>, mut all: AttributesMut) {
    if let Ok((target, &Buff(stat, bonus))) = buffs.get(gone.entity) {
        all.remove_modifier(target.0, stat.name(), &Modifier::Flat(bonus));
    }
}

/// A flat bonus of the same size, since a multiplier would take gauge a formula and two more nodes.
fn add_haste(mut commands: Commands, roster: Res<Roster>) {
    for &entity in &roster.0 {
        commands.entity(entity).with_effect(timed(Stat::Speed, USUAL * (HASTE - 1.0)));
    }
}

fn remove_buffs(mut commands: Commands, buffs: Query<Entity, With<Buff>>) {
    buffs.iter().for_each(|effect| commands.entity(effect).despawn());
}

fn sum_speeds(all: Query<&Attributes>, actions: Res<Actions>) -> f64 {
    all.iter().map(|attributes| f64::from(attributes.get(actions.speed))).sum()
}
