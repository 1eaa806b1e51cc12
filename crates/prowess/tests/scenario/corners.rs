//! Corners of the language that the cookbook's recipes do not reach.

use prowess::scenario::{RunOptions, Scenario};

const STAGE: &str = "
tags = ['Shot']
attribute_sets.Body = { Health = 100, Power = 0 }
effects.Hit = { params = { amount = 1 }, modifiers = [{ attribute = 'Health', value = '-amount' }] }
scenario.actors.ann = { attribute_sets = ['Body'], abilities = ['Act'], position = [0, 1, 0], aim = [1, 0, 0], team = 0 }
scenario.actors.bob = { attribute_sets = ['Body'], position = [20, 1, 0], aim = [0, 0, 1], team = 1 }
";
const ACT: &str = "{ at = 1, do = 'activate', actor = 'ann', ability = 'Act', target = 'bob' }";

#[track_caller]
fn passes(content: &str, timeline: &str) {
    let text = format!("{STAGE}{content}\nscenario.timeline = [{timeline}]");
    let options = RunOptions::new().with_sync_test(true);
    Scenario::from_toml(&text).unwrap().run_with(options).unwrap().assert_passed();
}

#[test]
fn a_restack_takes_a_given_empty_list_even_from_a_weaker_newcomer() {
    passes(
        "effects.Mark = { duration = 9, stacking = { by = 'target', weaker = 'join' }, scale_with_stacks = false, variables = { prey = 'self', n = 1 }, modifiers = [{ attribute = 'Power', value = '10 * count(prey) + n' }] }
        abilities.Act.steps = [
            { do = 'apply', effect = 'Mark', level = 2, params = { n = 5 } },
            { do = 'apply', effect = 'Mark', params = { prey = '[]' } },
        ]",
        &format!("{ACT}, {{ at = 1, do = 'expect', actor = 'ann', attribute = 'Power', equals = 5 }}"),
    );
}

#[test]
fn a_search_inside_an_interaction_ends() {
    passes(
        "effects.Veil = { duration = 9, interacts_if = 'count(within(self, 50)) > 2' }
        abilities.Act.steps = [
            { do = 'apply', effect = 'Veil' },
            { do = 'apply', effect = 'Hit', to = 'within(self, 50)', params = { amount = 1 } },
        ]",
        &format!(
            "{ACT},
            {{ at = 1, do = 'expect', actor = 'ann', attribute = 'Health', equals = 99 }},
            {{ at = 1, do = 'expect', actor = 'bob', attribute = 'Health', equals = 100 }}"
        ),
    );
}

#[test]
fn an_aura_follows_an_interaction_though_nobody_moves() {
    passes(
        "effects.Veil = { duration = 9, found_if = 'now > 2' }
        effects.Lit = { duration = 'infinite' }
        effects.Lamp = { duration = 9, aura = { effect = 'Lit', range = 30 } }
        abilities.Act.steps = [{ do = 'apply', effect = 'Veil', to = 'target' }, { do = 'apply', effect = 'Lamp' }]",
        &format!(
            "{ACT},
            {{ at = 1.5, do = 'expect', actor = 'bob', effect = 'Lit', stacks = 0 }},
            {{ at = 2.5, do = 'expect', actor = 'bob', effect = 'Lit', stacks = 1 }}"
        ),
    );
}

#[test]
fn a_fast_projectile_enters_an_aura_of_any_shape_and_flies_on() {
    for shape in ["'radius'", "'cone', angle = 90", "'beam', width = 0.05"] {
        passes(
            &format!(
                "effects.Seen = {{ duration = 'infinite', handlers = [{{ on = 'apply', steps = [{{ do = 'apply', effect = 'Hit', to = 'summoner', params = {{ amount = 1 }} }}] }}] }}
                effects.Net = {{ duration = 9, aura = {{ effect = 'Seen', range = 3, shape = {shape}, filter = 'Shot', untargetable = true }} }}
                abilities.Fly = {{ activation = 'spawn', steps = [{{ do = 'fly', speed = 3000, range = 99 }}, {{ do = 'despawn' }}] }}
                abilities.Act.steps = [{{ do = 'spawn', abilities = ['Fly'], tags = ['Shot'], targetable = false }}]"
            ),
            &format!(
                "{{ at = 0, do = 'move', actor = 'bob', position = [20, 1, -2] }},
                {{ at = 0, do = 'apply', actor = 'bob', effect = 'Net' }},
                {ACT},
                {{ at = 1.1, do = 'expect', actor = 'ann', attribute = 'Health', equals = 99 }},
                {{ at = 1.1, do = 'expect', actor = 'ann', summons = 'Shot', count = 0 }}"
            ),
        );
    }
}

#[test]
fn a_leash_holds_against_a_push() {
    passes(
        "effects.Leash = { duration = 9, handlers = [{ on = 'moved', only_if = 'distance(self, source) > 21', steps = [{ do = 'teleport', to = 'toward(source, self, 21)' }] }] }
        abilities.Act.steps = [{ do = 'apply', effect = 'Leash', to = 'target' }, { do = 'push', distance = 5, seconds = 0.5 }]",
        &format!("{ACT}, {{ at = 2, do = 'expect', actor = 'bob', position = [21, 1, 0] }}"),
    );
}

#[test]
fn mistakes_say_what_is_wanted() {
    let handler = |variable, value| {
        format!(
            "effects.E = {{ duration = 1, variables = {{ kept = '{variable}' }}, handlers = [{{ on = 'cast', steps = [{{ do = 'set', variable = 'kept', value = '{value}' }}] }}] }}\nabilities.Act = {{}}"
        )
    };
    passes(&handler("abilities", "kept + event.ability"), ACT);
    let step = |step| format!("variables.n = 'number'\nabilities.Act.steps = [{{ {step} }}]");
    for (content, message) in [
        (handler("[]", "kept + event.ability"), "start it as \"abilities\""),
        (step("do = 'set', variable = 'n', on = 'effects(self)', value = 1"), "expected an actor"),
        (
            step("do = 'change_effect', effect = 'Hit', variables = { owed = 1 }"),
            "no effect has a variable `owed`",
        ),
        ("abilities.Act.cooldown.shares = 'Act'".into(), "no cooldown of its own"),
    ] {
        let text = format!("{STAGE}{content}\nscenario.timeline = [{ACT}]");
        let error = Scenario::from_toml(&text).map(drop).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
