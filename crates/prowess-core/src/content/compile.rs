//! From documents to [`Content`]: names first, then each definition, then the links between them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::sections::{Definitions, Sections, report_duplicate};
use super::tables::Written;
use super::{Content, FromContent, Reader, Scripts, Vocabulary, inherit, link, redirects};
use crate::abilities::AbilityDef;
use crate::attributes::{AttributeDef, AttributeSetDef};
use crate::clocks::ClockChoice;
use crate::effects::EffectDef;
use crate::formula::SharedNames;
use crate::ids::{AbilityId, EffectId};
use crate::registry::{Registry, Rules};
use crate::source::{Entry, Node, Problem, Span, Value};
use crate::store::{Key, NameTable, Table, first_number};
use crate::tags::{self, TagTable};

/// Gives content even when there are problems, with bad definitions left empty, so that whatever
/// refers to them can still be checked.
pub(crate) fn compile(
    mut documents: Vec<Node>,
    mut registry: Registry,
    problems: &mut Vec<Problem>,
) -> Content {
    problems.append(&mut registry.problems);
    registry.add_host_states();
    let game_tables = Written::extract(&mut documents, &registry, problems);
    let mut sections = Sections::merge(documents, problems);
    let tags = tags::declare::table(&sections.tags, &sections.tag_redirects, problems);
    let fingerprint = fingerprint(&sections, &game_tables, &tags, &registry);
    let first_problem = problems.len();

    let effects = inherit::resolve("effects", sections.take("effects"), problems);
    let abilities = inherit::resolve("abilities", sections.take("abilities"), problems);
    let sets = sections.take("attribute_sets");
    let (attributes, attribute_sets) = gather_attributes(&sets, problems);
    let tables_of_affixes = sections.take("affixes");
    let (affixes, affix_tables) = gather_affixes(&tables_of_affixes, problems);
    let [curves, ability_sets, montages, relationships, responses, settings] =
        ["curves", "ability_sets", "montages", "relationships", "responses", "settings"]
            .map(|section| Vec::from_iter(sections.take(section).into_values()));
    let clocks = Vec::from_iter(sections.take("clocks").into_values());
    for clock in clocks.iter().filter(|clock| ClockChoice::WORDS.contains(&&*clock.key)) {
        let message =
            format!("`{}` means seconds in a `clock` key, so it cannot name a clock", clock.key);
        problems
            .push(Problem::error(clock.key_span, message).under(format!("clocks.{}", clock.key)));
    }

    let mut vocabulary = Vocabulary {
        tables: game_tables.names(&registry),
        states: NameTable::<u32>::from_iter(registry.state_names()).0,
        registry,
        tags,
        curve_names: names(&curves),
        clock_names: names(&clocks),
        attributes: attributes.iter().map(|(_, entry)| entry.key.as_str()).collect(),
        attribute_sets: sets.keys().map(String::as_str).collect(),
        effects: effect_names(&effects.entries, &abilities.entries),
        abilities: names(&abilities.entries),
        ability_sets: names(&ability_sets),
        affix_tables: tables_of_affixes.keys().map(String::as_str).collect(),
        affixes: names(&affixes),
        montages: names(&montages),
        relationships: names(&relationships),
        responses: names::<u32>(&responses).0,
        ..Vocabulary::default()
    };
    vocabulary.check_nouns(problems);
    redirects::follow(&mut vocabulary, &sections.redirects, problems);
    let shared = ["constants", "formulas", "variables", "routines"]
        .map(|section| Vec::from_iter(sections.take(section).into_values()));
    let mut reader = Reader::new(&vocabulary);
    let shared =
        SharedNames::read(&shared, effects.entries.iter().chain(&abilities.entries), &mut reader);
    problems.append(&mut reader.problems);
    vocabulary.shared = shared;
    let scripts = Scripts::new(&vocabulary, &abilities.entries, &montages);
    let mut reader = Reader::new(&vocabulary);
    let curves =
        vocabulary.curve_names.table(read_all(&mut reader, "curves", &curves).map(Arc::new));
    let clocks = vocabulary.clock_names.table(read_all(&mut reader, "clocks", &clocks));
    problems.append(&mut reader.problems);
    (vocabulary.curves, vocabulary.clocks) = (curves, clocks);
    game_tables.read(&mut vocabulary, problems);

    let mut reader = Reader::new(&vocabulary);
    let read_attribute = |(set, entry): &(&str, &Entry)| {
        read_one(&mut reader, &format!("attribute_sets.{set}"), entry)
    };
    let attribute_defs: Table<_, AttributeDef> =
        vocabulary.attributes.table(attributes.iter().map(read_attribute));
    reader
        .derived
        .extend(attribute_defs.iter().filter(|(_, def)| def.is_derived).map(|(id, _)| id));
    let set = |members| AttributeSetDef { attributes: ids_at(&attribute_defs, members) };
    let attribute_sets = vocabulary.attribute_sets.table(attribute_sets.into_iter().map(set));
    let mut effect_defs = vocabulary.effects.table(read_heirs(&mut reader, "effects", &effects));
    let dynamic_tag_effect = effect_defs.push(EffectDef::infinite());
    let add_cooldown = |((id, _), mut ability): ((AbilityId, _), AbilityDef)| {
        if let Some(cooldown) = ability.cooldown.as_mut().filter(|it| !it.is_shared()) {
            let effect = EffectDef::cooldown(id, &cooldown.tags, cooldown.charges);
            cooldown.effect = effect_defs.push(effect);
            effect_defs[cooldown.effect].clock = cooldown.clock;
        }
        ability
    };
    let ability_defs =
        vocabulary.abilities.iter().zip(read_heirs(&mut reader, "abilities", &abilities));
    let mut ability_defs = vocabulary.abilities.table(ability_defs.map(add_cooldown));
    crate::abilities::share_cooldowns(&mut ability_defs, &vocabulary, &mut reader.problems);
    for effect in effect_defs.ids() {
        for (index, handler) in effect_defs[effect].handlers.iter_mut().enumerate() {
            let steps =
                AbilityDef::for_handler(std::mem::take(&mut handler.program), effect, index);
            handler.steps = ability_defs.push(steps);
        }
    }
    let ability_sets =
        vocabulary.ability_sets.table(read_all(&mut reader, "ability_sets", &ability_sets));
    let affixes = vocabulary.affixes.table(read_all(&mut reader, "affixes", &affixes));
    let affix_tables = affix_tables.into_iter().map(|members| ids_at(&affixes, members));
    let affix_tables = vocabulary.affix_tables.table(affix_tables);
    let montages = vocabulary.montages.table(read_all(&mut reader, "montages", &montages));
    let relationships =
        vocabulary.relationships.table(read_all(&mut reader, "relationships", &relationships));
    let responses = read_all(&mut reader, "responses", &responses).collect();
    let settings = Node::new(Value::Table(settings), Span::Nowhere);
    let settings = reader.under("settings", |reader| reader.read(&settings)).unwrap_or_default();
    let [tag_visibility, relays] = ["visibility", "relay"].map(|section| {
        let table = Value::Table(sections.take(section).into_values().collect());
        let table = Node::new(table, Span::Nowhere);
        reader.under(section, |reader| reader.read(&table)).unwrap_or_default()
    });
    let rules = Rules::prepare(&mut reader);
    problems.append(&mut reader.problems);
    let Reader { formulas, conditions, picks_by_tags, .. } = reader;
    vocabulary.formulas.extend(formulas);
    let mut content = Content {
        vocabulary,
        attributes: attribute_defs,
        attribute_sets,
        effects: effect_defs,
        dynamic_tag_effect,
        abilities: ability_defs,
        ability_sets,
        affixes,
        affix_tables,
        montages,
        relationships,
        responses,
        scripts,
        settings,
        tag_visibility,
        relays,
        local_tags: Default::default(),
        rules,
        watches_dealt_effects: false,
        uses: Default::default(),
        sources: Default::default(),
        fingerprint,
        warnings: Vec::new(),
        has_gaps: false,
        conditions,
    };
    content.local_tags = content.abilities.iter().flat_map(|(_, def)| def.local_tags()).collect();
    // What names something unknown is left out of its definition, which then seems to lack it.
    let has_gaps = problems[first_problem..].iter().any(Problem::is_unknown_name);
    link::link(&mut content, has_gaps, picks_by_tags, problems);
    content.has_gaps = has_gaps;
    if has_gaps {
        problems
            .extract_if(first_problem.., |it| it.severity != crate::Severity::Error)
            .for_each(drop);
    }
    super::references::complete(&content, &sections);
    if problems.iter().all(|problem| problem.severity != crate::Severity::Error) {
        game_tables.review(&content, problems);
    }
    content.sources.add::<AbilityId>(abilities.entries);
    content.sources.add::<EffectId>(effects.entries);
    content.sources.add::<crate::AttributeId>(attributes.iter().map(|&(_, entry)| entry.clone()));
    content
}

fn fingerprint(sections: &Sections, tables: &Written, tags: &TagTable, registry: &Registry) -> u64 {
    let mut digest = Xxh3::new();
    // Another release may store or step the same content differently.
    digest.update(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes());
    sections.digest(&mut digest);
    tables.digest(&mut digest);
    let redirect = |old: &Entry| format!("{} {:?}", old.key, tags.find(&old.key));
    let mut redirects: BTreeSet<_> = sections.tag_redirects.iter().map(redirect).collect();
    redirects.extend(sections.redirects.iter().map(|old| old.key.clone() + &old.node.spell()));
    for name in tags.all_names().map(String::from).chain(redirects).chain(registry.signatures()) {
        digest.update(name.as_bytes());
        digest.update(&[0]);
    }
    digest.digest()
}

fn names<K: Key>(definitions: &[Entry]) -> NameTable<K> {
    definitions.iter().map(|entry| entry.key.as_str()).collect()
}

/// The effects behind cooldowns follow the named ones, so their abilities count as names too.
fn effect_names(effects: &[Entry], abilities: &[Entry]) -> NameTable<EffectId> {
    let has_cooldown = |ability: &&Entry| {
        ability.node.table().unwrap_or_default().iter().any(|entry| entry.key == "cooldown")
    };
    let named = effects.iter().map(|effect| &*effect.key);
    let cooling = abilities.iter().filter(has_cooldown).map(|ability| &*ability.key);
    names(effects).numbered_from(first_number(named.chain([""]).chain(cooling)))
}

fn ids_at<K: Key, V>(table: &Table<K, V>, positions: Range<usize>) -> Vec<K> {
    positions.map(|at| table.id_at(at)).collect()
}

fn read_one<T: FromContent + Default>(reader: &mut Reader<'_>, section: &str, entry: &Entry) -> T {
    let path = format!("{section}.{}", entry.key);
    reader.under(&path, |reader| reader.read(&entry.node)).unwrap_or_default()
}

fn read_all<T: FromContent + Default>(
    reader: &mut Reader<'_>,
    section: &str,
    definitions: &[Entry],
) -> impl Iterator<Item = T> {
    definitions.iter().map(move |entry| read_one(reader, section, entry))
}

/// Reads parents first, so that an inherited mistake is reported under the one that holds it.
fn read_heirs<T: FromContent + Default>(
    reader: &mut Reader<'_>,
    section: &str,
    definitions: &inherit::Resolved,
) -> impl Iterator<Item = T> + use<T> {
    let read = |&at: &usize| {
        reader.has_heirs = definitions.extended.contains(&at);
        (at, read_one(reader, section, &definitions.entries[at]))
    };
    BTreeMap::from_iter(definitions.parents_first.iter().map(read)).into_values()
}

/// Numbers the attributes set by set, so that an actor's own lie side by side.
fn gather_attributes<'a>(
    sets: &'a Definitions,
    problems: &mut Vec<Problem>,
) -> (Vec<(&'a str, &'a Entry)>, Vec<Range<usize>>) {
    let mut attributes = Vec::new();
    let mut seen = BTreeMap::new();
    let gather_set = |(name, set): (&'a String, &'a Entry)| {
        let section = format!("attribute_sets.{name}");
        if set.node.table().is_none() {
            let message = format!("expected a table of attributes, found {}", set.node.describe());
            problems.push(Problem::error(set.node.span, message).under(&section));
        }
        let mut members: Vec<_> = set.node.table().unwrap_or_default().iter().collect();
        members.sort_by_key(|entry| &entry.key);
        let first = attributes.len();
        for entry in members {
            match seen.insert(&entry.key, (name, entry)) {
                Some((set, other)) if set == name => {
                    report_duplicate(&section, other, entry, problems);
                }
                Some((set, _)) => problems.push(in_two_sets(entry, set, name)),
                None => attributes.push((name.as_str(), entry)),
            }
        }
        first..attributes.len()
    };
    let table = sets.iter().map(gather_set).collect();
    (attributes, table)
}

fn in_two_sets(attribute: &Entry, first: &str, second: &str) -> Problem {
    let name = &attribute.key;
    let message = format!("duplicate attribute: both `{first}` and `{second}` define `{name}`");
    let help = format!(
        "formulas name an attribute without its set, so rename one of them, or move `{name}` to a \
         set of its own and give that to both kinds of actor"
    );
    let key = format!("attribute_sets.{second}.{name}");
    Problem::error(attribute.key_span, message).help(help).under(key)
}

/// Names each entry `Table.Entry`, and sorts them, so that their order in a file decides no roll.
fn gather_affixes(
    tables: &Definitions,
    problems: &mut Vec<Problem>,
) -> (Vec<Entry>, Vec<Range<usize>>) {
    let mut affixes = Vec::new();
    let gather_table = |(name, table): (&String, &Entry)| {
        let (members, first) = (table.node.table().unwrap_or_default(), affixes.len());
        if members.is_empty() {
            let message = "expected a table with at least one named affix";
            problems
                .push(Problem::error(table.node.span, message).under(format!("affixes.{name}")));
        }
        let named = |own: &Entry| Entry { key: format!("{name}.{}", own.key), ..own.clone() };
        affixes.extend(members.iter().map(named));
        affixes[first..].sort_by(|a, b| a.key.cmp(&b.key));
        first..affixes.len()
    };
    let table = tables.iter().map(gather_table).collect();
    (affixes, table)
}
