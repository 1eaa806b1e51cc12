use crate::content::{Keys, Reader, Spanned};
use crate::source::{Node, Problem};
use crate::{Content, Tag, Time};

pub(super) struct Marker {
    pub(super) at: Time,
    pub(super) event: Tag,
}

pub(super) struct Section {
    pub(super) name: String,
    pub(super) start: Time,
    pub(super) end: Time,
    pub(super) next: Option<usize>,
}

#[derive(Default)]
pub(crate) struct MontageDef {
    pub(super) blend_in: Time,
    pub(super) blend_out: Time,
    /// In order of time.
    pub(super) markers: Vec<Marker>,
    /// In order of time, covering the whole length.
    pub(super) sections: Vec<Section>,
}

impl MontageDef {
    pub(crate) fn length(&self) -> Time {
        self.sections.last().map_or(Time::ZERO, |last| last.end)
    }

    pub(crate) fn markers(&self) -> impl Iterator<Item = (Time, Tag)> {
        self.markers.iter().map(|marker| (marker.at, marker.event))
    }

    pub(crate) fn section(&self, name: &str) -> Option<usize> {
        self.sections.iter().position(|section| section.name == name && !name.is_empty())
    }
}

/// Reports the steps that name a section which no montage that they could mean has.
pub(crate) fn reject_unknown_sections(content: &Content, problems: &mut Vec<Problem>) {
    for (id, ability) in content.abilities.iter() {
        for (only, name) in ability.program.sections() {
            let montages = content.montages.iter();
            let meant: Vec<_> = montages.filter(|(id, _)| only.is_none_or(|m| m == *id)).collect();
            // A montage with no sections failed to load, and has been reported already.
            let may_have =
                |def: &MontageDef| def.sections.is_empty() || def.section(&name.value).is_some();
            if meant.iter().any(|(_, def)| may_have(def)) {
                continue;
            }
            let known = meant.iter().flat_map(|(_, def)| &def.sections).map(|s| s.name.as_str());
            let known = known.filter(|name| !name.is_empty());
            let key = format!("abilities.{}", content.label(id));
            problems.push(Problem::unknown(name.span, "section", &name.value, known).under(key));
        }
    }
}

/// The `next` of a section after which the montage ends.
const END: &str = "end";

fn moment(keys: &mut Keys<'_, '_>, key: &'static str, length: Time) -> Option<Time> {
    let at: Time = keys.optional(key)?;
    keys.check_range(key, at.seconds(), 0.0..=length.seconds()).then_some(at)
}

keys! {
    const MONTAGE for Montage.fields {
        /// Seconds at rate 1.
        length => set(into f64);
        /// Seconds of fading in.
        blend_in => set(into f64);
        /// Seconds of fading out, before its end.
        blend_out => set(into f64);
        /// Gameplay events that the actor gets as it plays.
        markers;
        /// Named parts, of which the first must be at 0.
        sections => push section(Section);
    }
}

keys! {
    const MARKER {
        /// The place, in seconds.
        at;
        /// The event's tag.
        event;
    }
}

keys! {
    const SECTION for Section.0 {
        /// What steps and other sections call it.
        name;
        /// Where it starts, in seconds.
        at;
        /// The section that comes after it, or "end". The default is the one that follows.
        next => set(into String);
    }
}

from_table!(MontageDef, |keys| {
    keys.describe(&MONTAGE);
    let length = keys.required("length").unwrap_or(Time::NEVER);
    if length < Time::SHORTEST {
        keys.reject("length", "`length` must be a positive number of seconds");
    }
    let marker = |node: &Node, reader: &mut Reader<'_>| {
        reader.table(node, |keys| {
            keys.describe(&MARKER);
            keys.require("at");
            let (at, event) = (moment(keys, "at", length), keys.required("event"));
            Some(Marker { at: at?, event: event? })
        })
    };
    let mut markers =
        keys.with("markers", |list, reader| reader.list(list, marker)).unwrap_or_default();
    markers.sort_by_key(|marker| marker.at);
    let whole =
        || vec![Section { name: String::new(), start: Time::ZERO, end: length, next: None }];
    Some(Self {
        blend_in: moment(keys, "blend_in", length).unwrap_or_default(),
        blend_out: moment(keys, "blend_out", length).unwrap_or_default(),
        markers,
        sections: keys
            .with("sections", |list, reader| sections(list, reader, length))
            .unwrap_or_else(whole),
    })
});

fn sections(list: &Node, reader: &mut Reader<'_>, length: Time) -> Option<Vec<Section>> {
    let section = |node: &Node, reader: &mut Reader<'_>| {
        reader.table(node, |keys| {
            keys.describe(&SECTION);
            keys.require("at");
            let (name, start) =
                (keys.required::<Spanned<String>>("name"), moment(keys, "at", length));
            let next = keys.optional::<Spanned<String>>("next");
            Some((start?, name?, next))
        })
    };
    let mut written = reader.list(list, section)?;
    written.sort_by_key(|(start, ..)| *start);
    if written.first().is_none_or(|(start, ..)| *start != Time::ZERO) {
        reader.error(list.span, "the first of the `sections` must be at 0");
        return None;
    }
    let find = |name: &str| written.iter().position(|(_, known, _)| known.value == name);
    let mut sections = Vec::new();
    for (at, (start, name, next)) in written.iter().enumerate() {
        let end = written.get(at + 1).map_or(length, |(start, ..)| *start);
        if find(&name.value) != Some(at) || name.value == END || end <= *start {
            reader.error(
                name.span,
                format!("the section `{}` needs a name and a time of its own", name.value),
            );
        }
        let next = match next {
            None => Some(at + 1).filter(|&next| next < written.len()),
            Some(next) if next.value == END => None,
            Some(next) => find(&next.value).or_else(|| {
                let known = written.iter().map(|(_, name, _)| name.value.as_str()).chain([END]);
                reader.report(Problem::unknown(next.span, "section", &next.value, known));
                None
            }),
        };
        sections.push(Section { name: name.value.clone(), start: *start, end, next });
    }
    Some(sections)
}
