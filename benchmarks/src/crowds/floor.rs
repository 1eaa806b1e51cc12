//! The least that a game could write by hand: a plain array, walked in order, with no ids to look
//! up and no definitions to read.

use std::hint::black_box;

use anyhow::Result;

use super::*;

#[derive(Clone)]
struct Character {
    bases: [f64; 9],
}

#[derive(Clone, Copy)]
struct Modifier {
    stat: Stat,
    bonus: f64,
    factor: f64,
    expires_at: usize,
}

#[derive(Clone, Default)]
struct Effects {
    modifiers: Vec<Modifier>,
    /// When the poison and the meditation next act.
    next_period: Option<usize>,
}

struct Event {
    _actor: usize,
    change: Change,
}

/// What the realistic hit reports. Most fields are only written, as they are for a game to read.
enum HitEvent {
    Applied { _attacker: usize, _victim: usize },
    Changed { _victim: usize, _change: Change },
    Cue { _victim: usize, _amount: f64 },
    Hurt { _attacker: usize, _victim: usize, amount: f64 },
}

pub struct Floor {
    characters: Vec<Character>,
    effects: Vec<Effects>,
    events: Vec<Event>,
    hit_events: Vec<HitEvent>,
    tick: usize,
}

impl Character {
    fn hurt(&mut self, damage: f64) -> Change {
        let old = self.bases[Stat::Health as usize];
        let new = (old - damage).clamp(0.0, self.bases[Stat::MaxHealth as usize]);
        self.bases[Stat::Health as usize] = new;
        Change { old, new }
    }
}

impl Floor {
    pub fn new(actors: usize) -> Self {
        let bases = [FULL, FULL, FULL, USUAL, USUAL, USUAL, USUAL, USUAL, USUAL];
        let characters = vec![Character { bases }; actors];
        Self {
            characters,
            effects: vec![Effects::default(); actors],
            events: Vec::new(),
            hit_events: Vec::new(),
            tick: 0,
        }
    }

    fn timed(&self, stat: Stat, bonus: f64, factor: f64) -> Modifier {
        let expires_at = self.tick + LIFETIME_SECONDS as usize * TICKS_PER_SECOND;
        Modifier { stat, bonus, factor, expires_at }
    }

    fn value(&self, actor: usize, stat: Stat) -> f64 {
        let (mut sum, mut factor) = (self.characters[actor].bases[stat as usize], 1.0);
        for modifier in &self.effects[actor].modifiers {
            if modifier.stat as usize == stat as usize {
                (sum, factor) = (sum + modifier.bonus, factor * modifier.factor);
            }
        }
        sum * factor
    }
}

impl Crowd for Floor {
    fn hit_all(&mut self) -> Result<()> {
        let damage = black_box(DAMAGE);
        self.events.clear();
        for (actor, character) in self.characters.iter_mut().enumerate() {
            self.events.push(Event { _actor: actor, change: character.hurt(damage) });
        }
        Ok(())
    }

    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>> {
        self.hit_all()?;
        Ok(self.events.iter().map(|event| event.change).collect())
    }

    fn strike_all(&mut self) -> Result<()> {
        self.events.clear();
        let actors = 0..self.characters.len();
        for (attacker, victim) in actors.clone().rev().zip(actors) {
            let damage = strike_damage(self.characters[attacker].bases[Stat::Power as usize]);
            let change = self.characters[victim].hurt(damage);
            self.events.push(Event { _actor: victim, change });
        }
        Ok(())
    }

    /// Shield takes the place of an attribute that no work uses.
    fn add_shields(&mut self) -> Result<()> {
        Ok(())
    }

    /// This loop is the unit of the realistic suites, so a change to it moves all their figures.
    fn slash_all(&mut self) -> Result<()> {
        self.hit_events.clear();
        let actors = 0..self.characters.len();
        for (attacker, victim) in actors.clone().rev().zip(actors) {
            let power = self.characters[attacker].bases[Stat::Power as usize];
            let character = &mut self.characters[victim];
            let amount = slash_damage(power, character.bases[Stat::Armor as usize]);
            self.hit_events.push(HitEvent::Applied { _attacker: attacker, _victim: victim });
            let shield = character.bases[Stat::Shield as usize];
            let absorbed = amount.min(shield);
            if absorbed > 0.0 {
                let change = Change { old: shield, new: shield - absorbed };
                character.bases[Stat::Shield as usize] = change.new;
                self.hit_events.push(HitEvent::Changed { _victim: victim, _change: change });
            }
            if amount > absorbed {
                let change = character.hurt(amount - absorbed);
                self.hit_events.push(HitEvent::Changed { _victim: victim, _change: change });
            }
            self.hit_events.push(HitEvent::Hurt { _attacker: attacker, _victim: victim, amount });
            self.hit_events.push(HitEvent::Cue { _victim: victim, _amount: amount });
        }
        black_box(&self.hit_events);
        Ok(())
    }

    fn slash_all_and_listen(&mut self) -> Result<Feedback> {
        self.slash_all()?;
        let mut feedback = Feedback::default();
        for event in &self.hit_events {
            match *event {
                HitEvent::Cue { .. } => feedback.cues += 1,
                HitEvent::Hurt { amount, .. } => feedback.amounts.push(amount),
                HitEvent::Applied { .. } | HitEvent::Changed { .. } => {}
            }
        }
        Ok(feedback)
    }

    fn add_effects(&mut self) -> Result<()> {
        let modifiers = vec![self.timed(Stat::Armor, 1.0, 1.0); BLESSINGS];
        self.effects.fill(Effects { modifiers, next_period: Some(self.tick + TICKS_PER_SECOND) });
        Ok(())
    }

    fn step(&mut self) {
        self.tick += 1;
        self.events.clear();
        let actors = self.characters.iter_mut().zip(&mut self.effects);
        for (actor, (character, effects)) in actors.enumerate() {
            effects.modifiers.retain(|modifier| modifier.expires_at > self.tick);
            if effects.next_period == Some(self.tick) {
                effects.next_period = Some(self.tick + TICKS_PER_SECOND);
                let old = character.bases[Stat::Mana as usize];
                character.bases[Stat::Mana as usize] += MEDITATION;
                let changes = [character.hurt(POISON), Change { old, new: old + MEDITATION }];
                self.events.extend(changes.map(|change| Event { _actor: actor, change }));
            }
        }
    }

    fn cycle_haste(&mut self) -> Result<[f64; 2]> {
        let (haste, mut with, mut after) = (self.timed(Stat::Speed, 0.0, HASTE), 0.0, 0.0);
        for actor in 0..self.characters.len() {
            self.effects[actor].modifiers.push(haste);
            with += black_box(&*self).value(actor, Stat::Speed);
            self.effects[actor].modifiers.pop();
            after += black_box(&*self).value(actor, Stat::Speed);
        }
        Ok([with, after])
    }

    fn get(&self, actor: usize, stat: Stat) -> Result<f64> {
        Ok(self.value(actor, stat))
    }

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()> {
        self.characters[actor].bases[stat as usize] = base;
        Ok(())
    }
}
