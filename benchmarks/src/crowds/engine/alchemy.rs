//! `bevy_alchemy` makes each effect an entity, and `immediate_stats` has every modifier applied
//! afresh in each frame. What an effect does is a system of the game's.

use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectCommandsExt, EffectTimer, Effecting, Lifetime};
use immediate_stats::{
    ImmediateStatsPlugin, ResetComponentPlugin, Stat as Rating, StatContainer, StatSystems,
};

use super::{AttributeChanged, FeedbackWriter, Roster, Stage};
use crate::crowds::*;

pub struct Alchemy(Stage);

/// Plain numbers, since no modifier touches them.
#[derive(Component)]
struct Pools {
    health: i32,
    mana: i32,
}

#[derive(Component)]
struct Shield(i32);

#[derive(Component, StatContainer)]
struct Ratings {
    #[stat]
    max_health: Rating,
    #[stat]
    power: Rating,
    #[stat]
    armor: Rating,
    #[stat]
    speed: Rating,
    #[stat]
    agility: Rating,
    #[stat]
    focus: Rating,
    #[stat]
    luck: Rating,
}

/// An instant effect: it acts once, and is despawned.
#[derive(Component, Clone)]
enum Hit {
    Flat(i32),
    Strike { attacker: Entity },
}

/// The same, through armour and a shield.
#[derive(Component, Clone)]
struct Slash {
    attacker: Entity,
}

#[derive(Component, Clone)]
struct Poison(i32);

#[derive(Component, Clone)]
struct Meditation(i32);

#[derive(Component, Clone)]
struct Blessing(i32);

#[derive(Component, Clone)]
struct Haste(f32);

fn lifetime() -> Lifetime {
    Lifetime::from_seconds(LIFETIME_SECONDS as f32)
}

impl Alchemy {
    pub fn new(actors: usize) -> Self {
        let mut stage = Stage::new(|app| {
            app.add_plugins((AlchemyPlugin, ImmediateStatsPlugin))
                .add_plugins(ResetComponentPlugin::<Ratings>::new())
                .add_systems(Update, (bless, hasten).in_set(StatSystems::Modify))
                .add_systems(Update, (land_hits, poison, meditate).in_set(StatSystems::Read));
        });
        let (full, usual) = (FULL as i32, Rating::new(USUAL as i32));
        let ratings = || Ratings {
            max_health: Rating::new(full),
            power: usual,
            armor: usual,
            speed: usual,
            agility: usual,
            focus: usual,
            luck: usual,
        };
        stage.spawn(actors, || (Pools { health: full, mana: full }, ratings()));
        Self(stage)
    }
}

impl Crowd for Alchemy {
    fn hit_all(&mut self) -> Result<()> {
        self.0.frame_after(hit_all)
    }

    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>> {
        self.0.listen(hit_all)
    }

    fn strike_all(&mut self) -> Result<()> {
        self.0.frame_after(strike_all)
    }

    fn add_shields(&mut self) -> Result<()> {
        self.0.0.add_systems(Update, land_slashes.in_set(StatSystems::Read));
        self.0.command_each(|actor| _ = actor.insert(Shield(0)));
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
            (0..BLESSINGS).for_each(|_| _ = actor.with_effect((lifetime(), Blessing(1))));
            actor.with_effect((Delay::from_seconds(1.0), Poison(POISON as i32)));
            actor.with_effect((Delay::from_seconds(1.0), Meditation(MEDITATION as i32)));
        });
        Ok(())
    }

    fn step(&mut self) {
        self.0.0.update();
    }

    fn cycle_haste(&mut self) -> Result<[f64; 2]> {
        self.0.frame_after(add_haste)?;
        let with = self.0.run(sum_speeds)?;
        self.0.frame_after(remove_haste)?;
        Ok([with, self.0.run(sum_speeds)?])
    }

    fn get(&self, actor: usize, stat: Stat) -> Result<f64> {
        let entity = self.0.0.world().entity(self.0.entity(actor));
        let (pools, ratings) =
            entity.get::<Pools>().zip(entity.get::<Ratings>()).context("no actor")?;
        Ok(f64::from(match stat {
            Stat::Health => pools.health,
            Stat::Mana => pools.mana,
            Stat::MaxHealth => ratings.max_health.total(),
            Stat::Power => ratings.power.total(),
            Stat::Armor => ratings.armor.total(),
            Stat::Speed => ratings.speed.total(),
            Stat::Shield => entity.get::<Shield>().context("no shield")?.0,
        }))
    }

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()> {
        let (entity, world) = (self.0.entity(actor), self.0.0.world_mut());
        let mut actors = world.query::<(&mut Pools, &mut Ratings, Option<&mut Shield>)>();
        let (mut pools, mut ratings, shield) = actors.get_mut(world, entity)?;
        *match stat {
            Stat::Health => &mut pools.health,
            Stat::Mana => &mut pools.mana,
            Stat::MaxHealth => &mut ratings.max_health.base,
            Stat::Power => &mut ratings.power.base,
            Stat::Armor => &mut ratings.armor.base,
            Stat::Speed => &mut ratings.speed.base,
            Stat::Shield => &mut shield.context("no shield")?.into_inner().0,
        } = base as i32;
        Ok(())
    }
}

#[derive(SystemParam)]
struct Victims<'w, 's> {
    actors: Query<'w, 's, (&'static mut Pools, &'static Ratings)>,
    changes: MessageWriter<'w, AttributeChanged>,
}

impl Victims<'_, '_> {
    fn hurt(&mut self, victim: Entity, damage: i32) {
        let Ok((mut pools, ratings)) = self.actors.get_mut(victim) else { return };
        let old = pools.health;
        pools.health = (old - damage).clamp(0, ratings.max_health.total());
        self.changes.write(AttributeChanged::new(victim, old, pools.health));
    }
}

fn hit_all(mut commands: Commands, roster: Res<Roster>) {
    for &victim in &roster.0 {
        commands.entity(victim).with_effect(Hit::Flat(DAMAGE as i32));
    }
}

fn strike_all(mut commands: Commands, roster: Res<Roster>) {
    for (attacker, victim) in roster.duels() {
        commands.entity(victim).with_effect(Hit::Strike { attacker });
    }
}

fn land_hits(
    mut commands: Commands,
    hits: Query<(Entity, &Effecting, &Hit)>,
    ratings: Query<&Ratings>,
    mut victims: Victims,
) {
    for (effect, target, hit) in hits {
        let damage = match *hit {
            Hit::Flat(damage) => damage,
            Hit::Strike { attacker } => {
                ratings.get(attacker).map_or(0, |it| strike_damage(it.power.total().into()) as i32)
            }
        };
        victims.hurt(target.0, damage);
        commands.entity(effect).despawn();
    }
}

fn slash_all(mut commands: Commands, roster: Res<Roster>) {
    for (attacker, victim) in roster.duels() {
        commands.entity(victim).with_effect(Slash { attacker });
    }
}

fn land_slashes(
    mut commands: Commands,
    slashes: Query<(Entity, &Effecting, &Slash)>,
    mut fighters: Query<(&Ratings, &mut Shield)>,
    mut victims: Victims,
    mut feedback: FeedbackWriter,
) {
    for (effect, &Effecting(victim), &Slash { attacker }) in slashes {
        commands.entity(effect).despawn();
        let power = fighters.get(attacker).map_or(0, |(ratings, _)| ratings.power.total());
        let Ok((ratings, mut shield)) = fighters.get_mut(victim) else { continue };
        let amount = slash_damage(power.into(), ratings.armor.total().into()) as i32;
        let (old, absorbed) = (shield.0, amount.min(shield.0));
        if absorbed > 0 {
            shield.0 -= absorbed;
            victims.changes.write(AttributeChanged::new(victim, old, shield.0));
        }
        if amount > absorbed {
            victims.hurt(victim, amount - absorbed);
        }
        feedback.write(attacker, victim, amount);
    }
}

fn poison(effects: Query<(&Effecting, &Delay, &Poison)>, mut victims: Victims) {
    for (target, _, poison) in effects.iter().filter(|(_, delay, _)| delay.timer.is_finished()) {
        victims.hurt(target.0, poison.0);
    }
}

fn meditate(
    effects: Query<(&Effecting, &Delay, &Meditation)>,
    mut pools: Query<&mut Pools>,
    mut changes: MessageWriter<AttributeChanged>,
) {
    for (target, _, gain) in effects.iter().filter(|(_, delay, _)| delay.timer.is_finished()) {
        let Ok(mut pools) = pools.get_mut(target.0) else { continue };
        let old = pools.mana;
        pools.mana += gain.0;
        changes.write(AttributeChanged::new(target.0, old, pools.mana));
    }
}

fn bless(effects: Query<(&Effecting, &Blessing)>, mut ratings: Query<&mut Ratings>) {
    for (target, blessing) in effects {
        ratings.get_mut(target.0).into_iter().for_each(|mut it| it.armor += blessing.0);
    }
}

fn hasten(effects: Query<(&Effecting, &Haste)>, mut ratings: Query<&mut Ratings>) {
    for (target, haste) in effects {
        ratings.get_mut(target.0).into_iter().for_each(|mut it| it.speed *= haste.0);
    }
}

fn add_haste(mut commands: Commands, roster: Res<Roster>) {
    for &entity in &roster.0 {
        commands.entity(entity).with_effect((lifetime(), Haste(HASTE as f32)));
    }
}

fn remove_haste(mut commands: Commands, hastes: Query<Entity, With<Haste>>) {
    hastes.iter().for_each(|effect| commands.entity(effect).despawn());
}

fn sum_speeds(ratings: Query<&Ratings>) -> f64 {
    ratings.iter().map(|ratings| f64::from(ratings.speed.total())).sum()
}
