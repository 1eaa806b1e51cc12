//! Events as text that holds names and public fields alone, so that it outlasts their storage.

use std::collections::HashMap;
use std::fmt::Debug;

use prowess::*;

pub struct Trace {
    /// From the way that an id prints to its name.
    names: HashMap<String, String>,
    pub text: String,
}

fn names<T: Named + Debug>(content: &Content) -> Vec<(String, String)> {
    content.all::<T>().map(|(id, name)| (format!("{id:?}"), name.to_owned())).collect()
}

/// With those that are only parents.
fn tags(content: &Content) -> Vec<(String, String)> {
    let all = content
        .all::<Tag>()
        .flat_map(|(_, name)| name.match_indices('.').map(|(at, _)| &name[..at]).chain([name]));
    all.map(|name| (format!("{:?}", content.tag(name).unwrap()), name.to_owned())).collect()
}

impl Trace {
    pub fn new(content: &Content) -> Self {
        let names = [
            tags(content),
            names::<AttributeId>(content),
            names::<EffectId>(content),
            names::<AbilityId>(content),
            names::<MontageId>(content),
            names::<ClockId>(content),
        ];
        Self { names: names.concat().into_iter().collect(), text: String::new() }
    }

    pub fn add(&mut self, events: &Events) {
        for event in events {
            let what = match event.kind {
                EventKind::Cue { detail, .. } => self.cue(events.cue(detail).unwrap()),
                EventKind::Gameplay { detail, .. } => {
                    self.gameplay(events.gameplay_event(detail).unwrap())
                }
                EventKind::Message { channel, detail, .. } => {
                    let verb = events.message(detail).unwrap().body::<Verb>();
                    let verb = verb.map(|it| (it.verb, it.instigator, it.target, it.magnitude));
                    format!("Message {channel:?} {verb:?}")
                }
                kind => format!("{kind:?}"),
            };
            let Event { time, actor, predictor, .. } = event;
            self.line(format!("{time:?} {actor:?} {predictor:?} {what}"));
        }
        for FaultReport { time, actor, fault, .. } in events.faults() {
            self.line(format!("{time:?} {actor:?} fault: {fault}"));
        }
    }

    /// Adds `line`, with names in the place of ids.
    pub fn line(&mut self, line: String) {
        for part in line.split_inclusive([')', '}']) {
            let kind = part.rfind(['(', '{']).map_or("", |open| part[..open].trim_end());
            let (before, id) = part.split_at(kind.trim_end_matches(char::is_alphabetic).len());
            // The effects that abilities make for their costs and cooldowns have no names.
            let unknown = if id.starts_with("EffectId(") { "unnamed" } else { id };
            self.text += before;
            self.text += self.names.get(id).map_or(unknown, String::as_str);
        }
        self.text.push('\n');
    }

    fn tags(&self, sets: [&TagSet; 2]) -> [Vec<&String>; 2] {
        sets.map(|set| {
            let mut names = Vec::from_iter(set.iter().map(|tag| &self.names[&format!("{tag:?}")]));
            names.sort();
            names
        })
    }

    fn cue(&self, cue: &Cue) -> String {
        let (Cue { tag, kind, avatar, is_held, .. }, it) = (cue, &cue.params);
        let numbers = (it.magnitude, it.normalized, it.effect, it.level, it.location, it.normal);
        let (tags, context) = (self.tags([&it.source_tags, &it.target_tags]), context(&it.context));
        format!("Cue {tag:?} {kind:?} {avatar:?} {is_held} {numbers:?} {tags:?} {context}")
    }

    fn gameplay(&self, it: &GameplayEvent) -> String {
        let parties = (it.instigator, it.target, it.objects, &it.targets);
        let numbers = (it.effect, it.magnitude, it.amounts);
        let tags = self.tags([&it.instigator_tags, &it.target_tags]);
        format!("Gameplay {:?} {parties:?} {numbers:?} {tags:?} {}", it.tag, context(&it.context))
    }
}

fn context(it: &EffectContext) -> String {
    let ability = it.ability().zip(it.ability_level());
    format!("{:?}", (it.instigator, it.causer, it.source_object, ability, it.origin, it.hit))
}
