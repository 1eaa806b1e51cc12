//! The top level of a file, as a reader that can be surveyed.
//!
//! The loader cannot be, since it merges files and gathers names before it reads anything.

use std::collections::BTreeSet;

use prowess_import::Include;
use prowess_schema::{SAMPLE_TEXT, entry};

use crate::abilities::{AbilityDef, Program, Relationships};
use crate::attributes::AttributeDef;
use crate::clocks::ClockDef;
use crate::content::{
    FromContent, Keys, Note, OTHER_KEYS, Reader, SAMPLE_NAME, SECTIONS, Settings, pairs,
};
use crate::effects::{AffixDef, EffectDef, Response};
use crate::formula::{NamedFormula, VariableType, Written};
use crate::grants::AbilitySetDef;
use crate::internal::ScenarioFormat;
use crate::montages::MontageDef;
use crate::source::{Node, Span, Value};
use crate::visibility::ByTag;
use crate::{Content, Curve, Registry, Tag};

/// Content with a definition of every kind. They are empty, since only their names are needed.
pub(super) fn sample_content(registry: &Registry) -> Content {
    let nest = |value, key: &str| Value::Table(vec![entry(key, value)]);
    let define = |path: &str| path.rsplit('.').fold(Value::Table(Vec::new()), nest);
    let names = [SAMPLE_NAME, SAMPLE_TEXT];
    let tags = names.map(|tag| Value::Text(tag.into()));
    let tags = nest(Value::List(tags.map(|tag| Node::new(tag, Span::Nowhere)).into()), "tags");
    // Each holds a table, which is an attribute in a set and an unknown key anywhere else.
    let sections =
        SECTIONS.names.iter().map(|section| format!("{section}.{SAMPLE_NAME}.{SAMPLE_NAME}"));
    let tables =
        registry.tables.keys().flat_map(|table| names.map(|name| format!("{table}.{name}")));
    let documents = sections.chain(tables).map(|path| define(&path)).chain([tags]);
    let documents = documents.map(|document| Node::new(document, Span::Nowhere));
    crate::content::compile(documents.collect(), registry.clone(), &mut Vec::new())
}

pub(super) fn read<S>(node: &Node, content: &Content, reader: &mut Reader<'_>)
where
    Registry: ScenarioFormat<S>,
{
    reader.table(node, |keys| {
        keys.describe(&SECTIONS);
        keys.describe(&OTHER_KEYS);
        keys.optional::<u32>("format");
        keys.optional::<Vec<Include>>("include");
        keys.optional::<Vec<String>>("tags");
        keys.table("redirects", |keys| {
            let kinds = content.vocabulary.kinds().filter_map(|kind| kind.key.split('.').next());
            for kind in kinds {
                keys.help(kind, "From the old name of a definition of this kind to its new one.");
                within(keys, kind, |node, reader| each(node, reader, true, String::read));
            }
            keys.help("tags", "From an old tag to its replacement.");
            keys.with("tags", pairs::<String, Tag>)
        });
        keys.optional::<ByName<Written>>("constants");
        keys.optional::<ByName<NamedFormula>>("formulas");
        keys.optional::<ByName<VariableType>>("variables");
        keys.with("routines", |node, reader| each(node, reader, false, Program::survey_routine));
        keys.with("curves", |node, reader| each(node, reader, true, Curve::read));
        keys.optional::<ByName<ClockDef>>("clocks");
        keys.optional::<ByName<ByName<AttributeDef>>>("attribute_sets");
        keys.optional::<ByName<EffectDef>>("effects");
        keys.optional::<ByName<ByName<AffixDef>>>("affixes");
        keys.optional::<ByName<AbilityDef>>("abilities");
        keys.optional::<ByName<AbilitySetDef>>("ability_sets");
        keys.optional::<ByName<MontageDef>>("montages");
        keys.optional::<ByName<Relationships>>("relationships");
        keys.optional::<ByName<Response>>("responses");
        keys.optional::<crate::content::Allowed>("allow");
        keys.optional::<Settings>("settings");
        keys.optional::<ByTag>("visibility");
        keys.optional::<ByTag>("relay");
        keys.with("scenario", |node, reader| Registry::read(node, content, None, reader));
        registered_tables(keys, &content.vocabulary.registry);
        // A section that is missing above is at least allowed.
        SECTIONS.names.iter().for_each(|section| _ = keys.with(section, |_, _| Some(())));
        Some(())
    });
}

fn registered_tables(keys: &mut Keys<'_, '_>, registry: &Registry) {
    let tables =
        || registry.tables.iter().filter_map(|(name, it)| Some((name.split_once('.')?, it)));
    for namespace in BTreeSet::from_iter(tables().map(|((namespace, _), _)| namespace)) {
        within(keys, namespace, |node, reader| {
            reader.table(node, |keys| {
                for ((_, name), (_, factory)) in tables().filter(|((own, _), _)| *own == namespace)
                {
                    let definition = |node: &Node, reader: &mut Reader<'_>| {
                        reader.table(node, |keys| {
                            keys.allow_extends();
                            factory.make(keys)
                        })
                    };
                    within(keys, name, |node, reader| each(node, reader, false, definition));
                }
                Some(())
            })
        });
    }
}

/// Like [`Keys::with`], for a key that is not known when the crate is compiled.
fn within(
    keys: &mut Keys<'_, '_>,
    key: &str,
    read: impl FnOnce(&Node, &mut Reader<'_>) -> Option<()>,
) {
    keys.note(|| Note::Asked(key.into()));
    if let Some(node) = keys.node().get(key) {
        read(node, keys.reader());
    }
}

fn each<T>(
    node: &Node,
    reader: &mut Reader<'_>,
    dotted: bool,
    read: impl Fn(&Node, &mut Reader<'_>) -> Option<T>,
) -> Option<()> {
    reader.note(node, || Note::Map { dotted });
    node.table()?.iter().for_each(|entry| _ = read(&entry.node, reader));
    Some(())
}

struct ByName<T>(std::marker::PhantomData<T>);

impl<T: FromContent> FromContent for ByName<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        each(node, reader, false, T::read).map(|()| Self(Default::default()))
    }
}
