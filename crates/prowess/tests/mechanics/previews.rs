//! A preview of some actors is as good as one of the whole world.

use prowess::explain::Attempt;
use prowess::*;

use crate::rig::play;

const CONTENT: &str = "
abilities.Note.steps = [{ do = 'set', variable = 'seen', value = 'target' }, { do = 'set', variable = 'marks', value = 'effects(target)' }, { do = 'set', variable = 'threat', for = 'target', value = 5 }]
abilities.Bolt = { activation = 'spawn', steps = [{ do = 'fly', speed = 10, range = 12, pierce = true, each = [{ do = 'deliver' }] }, { do = 'despawn' }] }
effects.Link = { duration = 9, handlers = [{ on = 'before_hit_taken', attribute = 'Damage', steps = [{ do = 'redirect', to = 'source', share = 0.5 }] }] }
effects.Near = { duration = 9, active_while = 'source.Health < 100', modifiers = [{ attribute = 'Power', value = 1 }] }
";
const SETUP: &str = "0 cat apply Might; 0 ann activate Note target='cat'; 0 bob apply Link source='dan'; 0 cat apply Near source='bob'; 0 ann grant Main";

#[test]
fn an_ability_is_previewed_as_on_a_whole_copy() {
    let steps = [
        "'apply', effect = 'Hit', to = 'target'",
        "'apply', effect = 'Hit', to = 'seen'",
        "'apply', effect = 'Hit', to = 'highest(threat, threat[it])'",
        "'apply', effect = 'Harm', params.amount = 'sum(within(self, 9), it.Power)'",
        "'apply', effect = 'Harm', params.amount = 'marks.remaining + distance(self, seen)'",
        "'remove', effect = 'marks'",
        "'transfer', effect = 'Might', from = 'seen'",
        "'cast', ability = 'Zap', by = 'seen'",
        "'target', shape = 'line', range = 9, filter = 'Power > 20' }, { do = 'apply', effect = 'Hit', to = 'target'",
        "'teleport', to = 'point(7, 1, 0)' }, { do = 'apply', effect = 'Hit', to = 'within(self, 2)'",
    ];
    for step in steps {
        let (game, [ann, bob, ..]) =
            play(&format!("{CONTENT}abilities.Main.steps = [{{ do = {step} }}]"), SETUP);
        let (main, targets) =
            (game.actor(ann).ability(game.id::<AbilityId>("Main")).unwrap().handle(), [bob.into()]);
        let part = game.actor(ann).preview_ability(main, Attempt::new().on(&targets), Time::ZERO);
        let whole =
            game.world.view().preview(|sim| sim.actor_mut(ann)?.activate_on(main, &targets));
        assert!(!whole.differences.is_empty(), "{step}");
        assert_eq!((part.differences, part.hits), (whole.differences, whole.hits), "{step}");
        assert!(part.events.iter().eq(whole.events.iter()), "{step}");
    }
}

#[test]
fn an_effect_is_previewed_as_on_a_whole_copy() {
    let (game, [ann, bob, _, dan]) = play(&format!("{CONTENT}abilities.Main = {{}}"), SETUP);
    let hit = Spec::new(game.id("Hit")).with_source(ann);
    let (part, whole) = (
        game.actor(bob).preview(&hit),
        game.world.view().preview(|sim| sim.actor_mut(bob)?.apply(&hit)),
    );
    assert_eq!([bob, dan].map(|actor| part.change(actor, game.id("Health"))), [-5.0, -5.0]);
    assert_eq!((part.differences, part.hits), (whole.differences, whole.hits));
}

#[test]
fn a_preview_follows_projectiles_and_pushes_for_as_long_as_it_is_asked_to() {
    let shoot = "'spawn', abilities = ['Bolt'], carries = ['Hit'], targetable = false";
    let cases = [
        (shoot, 0.2, [0.0, 0.0, 0.0]),
        (shoot, 0.5, [-5.0, 0.0, -5.0]),
        (shoot, 9.0, [-5.0, -10.0, -5.0]),
        (
            "'push', speed = 5, distance = 9, stops_at = 'allies', on_impact = ['Hit']",
            9.0,
            [-5.0, 0.0, -5.0],
        ),
    ];
    for (step, seconds, changes) in cases {
        let (game, [ann, bob, cat, dan]) =
            play(&format!("{CONTENT}abilities.Main.steps = [{{ do = {step} }}]"), SETUP);
        let (main, targets) = (game.id::<AbilityId>("Main"), [bob.into()]);
        let preview = game.actor(ann).preview_ability(
            main,
            Attempt::new().on(&targets),
            Time::from_seconds(seconds),
        );
        assert_eq!(
            [bob, cat, dan].map(|actor| preview.change(actor, game.id("Health"))),
            changes,
            "{step}"
        );
    }
}

#[test]
fn a_preview_copies_no_bystander() {
    let (mut game, [ann, bob, ..]) = play(&format!("{CONTENT}abilities.Main = {{}}"), SETUP);
    let hit = Spec::new(game.id("Hit")).with_source(ann);
    let allocations = [0, 500].map(|crowd| {
        (0..crowd).for_each(|_| _ = game.spawn());
        allocation_counter::measure(|| _ = game.actor(bob).preview(&hit)).count_total
    });
    assert!(allocations[1] < allocations[0] + 100, "{allocations:?}");
}

#[test]
fn a_preview_follows_the_waits_of_what_an_ability_casts() {
    let slow = "abilities.Slow.steps = [{ do = 'wait', seconds = 1 }, { do = 'apply', effect = 'Hit', to = 'target' }]";
    for (by, seconds, change) in [("self", 0.5, 0.0), ("self", 9.0, -10.0), ("seen", 9.0, -10.0)] {
        let main =
            format!("abilities.Main.steps = [{{ do = 'cast', ability = 'Slow', by = '{by}' }}]");
        let (game, [ann, .., dan]) = play(&format!("{CONTENT}{slow}\n{main}"), SETUP);
        let (main, targets) = (game.id::<AbilityId>("Main"), [dan.into()]);
        let (attempt, limit) = (Attempt::new().on(&targets), Time::from_seconds(seconds));
        let preview = game.actor(ann).preview_ability(main, attempt, limit);
        assert_eq!(preview.change(dan, game.id("Health")), change, "{by} for {seconds} s");
    }
}

#[test]
fn a_preview_meets_the_auras_in_its_way() {
    let content = Content::from_toml(
        "attribute_sets.Stats = { Health = 100, Power = 0 }
        effects.Hurt.modifiers = [{ attribute = 'Health', value = -10 }]
        effects.Blown = { duration = 'infinite', handlers = [{ on = 'apply', steps = [{ do = 'despawn' }] }] }
        effects.Wind = { duration = 9, aura = { effect = 'Blown', range = 4, filter = 'Dart', untargetable = true } }
        effects.Blessed = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 3 }] }
        effects.Shrine = { duration = 9, aura = { effect = 'Blessed', range = 4 } }
        abilities.Shoot.steps = [{ do = 'spawn', abilities = ['Fly'], carries = ['Hurt'], tags = ['Dart'], targetable = false }]
        abilities.Fly = { activation = 'spawn', steps = [{ do = 'fly', speed = 50, range = 30 }, { do = 'deliver' }, { do = 'despawn' }] }
        abilities.Dash.steps = [{ do = 'dash', distance = 10, seconds = 0.2 }]
        tags = ['Dart']",
    )
    .unwrap();
    for (ability, aura, change) in
        [("Shoot", "Hurt", -10.0), ("Shoot", "Wind", 0.0), ("Dash", "Shrine", 3.0)]
    {
        let (mut world, ability) =
            (World::new(content.clone()), content.find::<AbilityId>(ability).unwrap());
        let [hero, totem, _] = [(0.0, 0.0), (10.0, 3.0), (20.0, 0.0)].map(|(ahead, aside)| {
            let mut actor = world.spawn();
            actor.grant_attributes(content.find("Stats").unwrap()).unwrap();
            actor.set_position(Vec3::new(aside, 1.0, -ahead)).unwrap();
            actor.id()
        });
        world.actor_mut(hero).unwrap().grant(ability).unwrap();
        world.actor_mut(totem).unwrap().apply(&Spec::new(content.find(aura).unwrap())).unwrap();
        let preview = world.actor(hero).unwrap().preview_ability(
            ability,
            Attempt::new(),
            Time::from_seconds(2.0),
        );
        assert_eq!(
            preview.differences.iter().map(|it| it.new - it.old).sum::<f64>(),
            change,
            "{aura}"
        );
    }
}
