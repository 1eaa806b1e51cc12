//! Specs and lasting effects in a save.

use std::collections::BTreeMap;

use super::capture::{Captured, Captures, pooled_afresh};
use super::spec::{SpecData, SpecExtra};
use super::state::Countdown;
use super::{ActiveEffect, ActiveEffects, AddedModifier, EffectDef, Spec};
use crate::attributes::Modifier;
use crate::clocks::Timebase;
use crate::effects::Adjustments;
use crate::events::{Amounts, EffectContext, EventNumbers};
use crate::formula::{Bindings, Party, Read};
use crate::ids::Serial;
use crate::save::{Loader, Lost, Repair, Saver, format};
use crate::store::{Blank, Lazy};
use crate::{Content, Team, Time};

impl ActiveEffects {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Effects {
        let Self { list, last } = self;
        format::Effects {
            list: list.iter().map(|effect| effect.save(saver)).collect(),
            last: last.0,
        }
    }

    pub(crate) fn load(
        format::Effects { list, last }: &format::Effects,
        loader: &mut Loader<'_>,
    ) -> Self {
        let list = list.iter().filter_map(|effect| ActiveEffect::load(effect, loader));
        Self { list: Vec::from_iter(list).into(), last: Serial(*last) }
    }
}

impl ActiveEffect {
    fn save(&self, saver: &Saver<'_>) -> format::Effect {
        let &Self { serial, ref spec, expiry, period, timebase, cause, is_inhibited, is_cut } =
            self;
        format::Effect {
            serial: serial.0,
            spec: spec.save(saver),
            expiry: expiry.save(timebase, saver),
            period: period.save(timebase, saver),
            counts: timebase.into(),
            cause: cause.into(),
            is_inhibited,
            is_cut,
        }
    }

    fn load(saved: &format::Effect, loader: &mut Loader<'_>) -> Option<Self> {
        let &format::Effect {
            serial,
            ref spec,
            ref expiry,
            ref period,
            counts,
            cause,
            is_inhibited,
            is_cut,
        } = saved;
        let (serial, (mut loaded, uncaptured)) = (Serial(serial), Spec::load(spec, loader)?);
        let def = &loader.content.effects[loaded.effect];
        loaded.stacks =
            def.stacking.as_ref().map_or(loaded.stacks, |own| own.cap(&loaded, loaded.stacks));
        if let format::EffectName::Named(name) = &spec.effect
            && !def.is_lasting()
        {
            loader.lose(Lost::Effect(name.clone()));
            return None;
        }
        if !uncaptured.is_empty() {
            loader.repairs.push(Repair::Capture(serial, uncaptured));
        }
        // Turns and seconds do not convert, so such timers are left out, for migration to restart.
        let timebase = def.clock.timebase();
        let converts = timebase.counts_turns() == Timebase::from(counts).counts_turns();

        let timer = |saved: &Option<_>| {
            Countdown::load(saved.as_ref().filter(|_| converts), timebase, loader)
        };
        Some(Self {
            timebase,
            serial,
            spec: loaded,
            expiry: timer(expiry),
            period: timer(period),
            cause: cause as u32,
            is_inhibited,
            is_cut,
        })
    }
}

impl Countdown {
    fn save(self, base: Timebase, saver: &Saver<'_>) -> Option<format::Countdown> {
        let Self { due, length } = self;
        let saved =
            format::Countdown { remaining: saver.moment_on(base, due), length: length.units() };
        (self != Self::NEVER).then_some(saved)
    }

    fn load(saved: Option<&format::Countdown>, base: Timebase, loader: &Loader<'_>) -> Self {
        saved.map_or(Self::NEVER, |&format::Countdown { remaining, length }| Self {
            due: loader.due(base, remaining),
            length: Time::from_units(length),
        })
    }
}

impl Spec {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Spec {
        let &Self { effect, stacks, level, source, ref data } = self;
        let def = saver.content.effects.get(effect);
        let details =
            def.filter(|_| **data != *SpecData::blank()).map(|def| data.save(def, saver).into());
        format::Spec {
            effect: saver.effect(effect),
            stacks,
            level,
            source: source.map(Into::into),
            details,
        }
    }

    /// Also gives the positions of the captures that the save does not hold.
    fn load(saved: &format::Spec, loader: &mut Loader<'_>) -> Option<(Self, Vec<usize>)> {
        let &format::Spec { ref effect, stacks, level, source, ref details } = saved;
        let effect = loader.effect(effect)?;
        let (def, mut data) = (&loader.content.effects[effect], Lazy::<SpecData>::default());
        let mut uncaptured = Vec::from_iter(0..def.captures.len());
        if let Some(details) = details {
            *data.edit() = SpecData::load(details, def, &mut uncaptured, loader);
        }
        Some((Self { effect, stacks, level, source: loader.any_actor(source), data }, uncaptured))
    }

    /// If its formulas now read more of the source, applying it captures the source afresh.
    pub(crate) fn load_unapplied(saved: &format::Spec, loader: &mut Loader<'_>) -> Option<Self> {
        let (mut spec, uncaptured) = Self::load(saved, loader)?;
        let reads = &loader.content.effects[spec.effect].captures;
        if spec.data.captured_for.is_some()
            && uncaptured.iter().any(|&at| reads[at].party == Party::Source)
        {
            spec.data.edit().captured_for = None;
        }
        Some(spec)
    }
}

impl SpecData {
    fn save(&self, def: &EffectDef, saver: &Saver<'_>) -> format::SpecDetails {
        let Self { context, source_tags, source_team, target_tags, captured_for, extra } = self;
        let SpecExtra {
            caller,
            duration,
            tags,
            granted_tags,
            captures,
            modifiers,
            event,
            pool,
            bindings,
            adjustments,
            from_ability,
        } = &**extra;
        format::SpecDetails {
            context: context.save(saver),
            caller: caller.iter().map(|&(tag, value)| (saver.name(tag), value)).collect(),
            duration: duration.map(Time::units),
            tags: saver.tags(tags),
            granted_tags: saver.tags(granted_tags),
            source_tags: saver.tags(source_tags),
            source_team: source_team.map(|Team(team)| team),
            target_tags: saver.tags(target_tags),
            captures: captures.save(def, saver),
            added: AddedModifier::save_all(modifiers, saver),
            event: event.map(|EventNumbers { magnitude, amounts }| (magnitude, amounts.save())),
            pool: *pool,
            bindings: bindings.save(saver),
            adjustments: adjustments.save(),
            from_ability: from_ability.save(),
            is_captured: captured_for.is_some(),
        }
    }

    fn load(
        saved: &format::SpecDetails,
        def: &EffectDef,
        uncaptured: &mut Vec<usize>,
        loader: &mut Loader<'_>,
    ) -> Self {
        let format::SpecDetails {
            context,
            caller,
            duration,
            tags,
            granted_tags,
            source_tags,
            source_team,
            target_tags,
            captures,
            is_captured,
            added,
            event,
            pool,
            bindings,
            adjustments,
            from_ability,
        } = saved;
        let mut extra = SpecExtra {
            modifiers: AddedModifier::load_all(added, loader),
            event: event.as_ref().map(|(magnitude, amounts)| EventNumbers {
                magnitude: *magnitude,
                amounts: Amounts::load(amounts),
            }),
            pool: pool.filter(|_| def.pool.is_some()),
            duration: duration.map(Time::from_units),
            bindings: Bindings::load(bindings, loader),
            adjustments: Adjustments::load(adjustments),
            from_ability: Adjustments::load(from_ability),
            ..SpecExtra::default()
        };
        let content = loader.content;
        let is_derived = |added: &mut AddedModifier| content.attributes[added.attribute].is_derived;
        for added in extra.modifiers.extract_if(.., |added| def.executes() && is_derived(added)) {
            loader.lose(Lost::Modifier(content.label(added.attribute).into()));
        }
        let caller = caller.iter().filter_map(|(name, &value)| Some((loader.find(name)?, value)));
        extra.caller = BTreeMap::from_iter(caller).into_iter().collect();
        (extra.tags, extra.granted_tags) = (loader.tags(tags), loader.tags(granted_tags));
        extra.captures = Captures::load(captures, def, uncaptured, loader);
        Self {
            context: EffectContext::load(context, loader),
            source_tags: loader.tags(source_tags),
            source_team: source_team.map(Team),
            target_tags: loader.tags(target_tags),
            captured_for: is_captured.then_some(def.capture_digest),
            extra: (extra != *SpecExtra::blank()).then_some(extra).into(),
        }
    }
}

/// A read that is pooled afresh keeps a base and modifiers, so it cannot stand in for another.
fn spell(read: &Read, def: &EffectDef, content: &Content) -> String {
    read.spell(content) + pooled_afresh(content, def, read).map_or("", |_| " pooled")
}

/// All that decides how captures are pooled must be linked.
pub(crate) fn digest_captures(content: &mut Content) {
    for id in content.effects.ids() {
        let def = &content.effects[id];
        let reads = Vec::from_iter(def.captures.iter().map(|read| spell(read, def, content)));
        let digest = xxhash_rust::xxh3::xxh3_64(reads.join("\n").as_bytes());
        content.effects[id].capture_digest = (digest as u16).to_le_bytes();
    }
}

impl Captures {
    fn save(&self, def: &EffectDef, saver: &Saver<'_>) -> Vec<format::Capture> {
        let Self { values, modifiers } = self;
        let capture = |(at, (&Captured { value, bounds: [min, max], is_missing }, read))| {
            let own = modifiers.iter().filter(|(owner, _)| *owner == at);
            let modifiers = own.map(|(_, modifier)| modifier.save(saver)).collect();
            format::Capture {
                of: spell(read, def, saver.content),
                value,
                is_missing,
                min,
                max,
                modifiers,
            }
        };
        values.iter().zip(&def.captures).enumerate().map(capture).collect()
    }

    /// Takes those that it finds out of `uncaptured`.
    fn load(
        saved: &[format::Capture],
        def: &EffectDef,
        uncaptured: &mut Vec<usize>,
        loader: &mut Loader<'_>,
    ) -> Self {
        let mut loaded = Self::default();
        for (at, read) in def.captures.iter().enumerate() {
            let wanted = spell(read, def, loader.content);
            let found = loader.capture(saved, |capture| &capture.of, (at, &wanted));
            let Some(&format::Capture { of: _, value, is_missing, min, max, ref modifiers }) =
                found
            else {
                continue;
            };
            uncaptured.retain(|&other| other != at);
            loaded.values.resize(def.captures.len(), Captured::default());
            loaded.values[at] = Captured { value, bounds: [min, max], is_missing };
            let modifiers =
                modifiers.iter().filter_map(|modifier| Modifier::load(modifier, loader));
            loaded.modifiers.extend(modifiers.map(|modifier| (at, modifier)));
        }
        loaded
    }
}
