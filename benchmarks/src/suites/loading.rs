//! Reading, checking and compiling many definitions from one TOML text.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use prowess::{AbilityId, Content, World};

use crate::report::Figure;
use crate::timing::{Rounds, Stopwatch};

const DEFINITIONS_PER_SCHOOL: usize = 5;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let (small, large) = (Source::new(1_000), Source::new(10_000));
    let [few, many] = rounds.medians(|watch| Ok([small.load(watch)?, large.load(watch)?]))?;
    Ok(vec![
        Figure::time("few", "Load 1,000 definitions", few),
        Figure::time("many", "Load 10,000", many),
        Figure::ratio("ratio", "10,000 over 1,000", many / few).at_most(12.0),
    ])
}

struct Source {
    schools: usize,
    text: String,
}

impl Source {
    fn new(definitions: usize) -> Self {
        let schools = definitions / DEFINITIONS_PER_SCHOOL;
        let tags = (0..schools).map(|n| format!("'State.Charmed{n}', 'Ability.Spell{n}',\n"));
        let tables: String = (0..schools).map(school).collect();
        Self { schools, text: format!("tags = [{}]\n{tables}", String::from_iter(tags)) }
    }

    fn load(&self, watch: Stopwatch) -> Result<f64> {
        let mut loaded = None;
        let time = watch.time(|| {
            loaded = Some(Content::builder().load_str("schools.toml", &self.text).build()?);
            Ok(())
        })?;
        self.expect_playable(loaded.context("nothing was loaded")?).map(|()| time)
    }

    fn expect_playable(&self, content: Arc<Content>) -> Result<()> {
        let (abilities, last) = (content.all::<AbilityId>().count(), self.schools - 1);
        ensure!(abilities == self.schools, "{abilities} abilities were loaded");
        let mut world = World::new(content.clone());
        let mut caster = world.spawn();
        caster.grant_attributes(content.find(&format!("School{last}"))?)?;
        caster.grant_set(content.find(&format!("Book{last}"))?)?;
        caster.activate(content.find::<AbilityId>(&format!("Spell{last}"))?)?;
        let skill = caster.read()?.attribute(content.find(&format!("Skill{last}"))?);
        ensure!(skill == Some(100.0 + 2.0 * 10.0 - 5.0), "the last spell left {skill:?}");
        Ok(())
    }
}

/// Definitions of the common kinds that refer to each other, with tags, a formula and inheritance.
fn school(n: usize) -> String {
    format!(
        "
[attribute_sets.School{n}]
Skill{n} = {{ base = 100, min = 0 }}
Talent{n} = 10

[effects.Charm{n}]
duration = 5
grant_tags = ['State.Charmed{n}']
modifiers = [{{ attribute = 'Skill{n}', value = '2 * source.Talent{n}' }}]

[effects.GreatCharm{n}]
extends = 'Charm{n}'
duration = 10

[abilities.Spell{n}]
tags = ['Ability.Spell{n}']
requires = '!State.Charmed{n}'
cost = {{ Skill{n} = 5 }}
cooldown = 2
steps = [{{ do = 'commit' }}, {{ do = 'apply', effect = 'GreatCharm{n}' }}]

[ability_sets.Book{n}]
abilities = ['Spell{n}']
"
    )
}
