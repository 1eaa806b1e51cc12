//! Tooltips, and what a HUD asks each frame.

use prowess::*;

use crate::rig::play;

#[test]
fn an_ability_quotes_its_numbers_as_adjusted() {
    let cases = [
        ("{damage} {2 * Power} {target.Power}", "15 20 0"),
        ("{cost} {cost.Mana} {cooldown} {charges} {range}", "15 15 4 3 9"),
        ("{Chill.slow} {Chill.duration} {Chill.period} {Harm.amount}", "0.25 6 0 7"),
        ("{1 / 3} {1 / 3:%} {1 / 3:.1%} {damage:.1} {2 / 3:.0}", "0.33 33.33% 33.3% 15.0 1"),
        ("{{{level}}} é {-0.001}", "{1} é 0"),
    ];
    for (description, text) in cases {
        let (game, [ann, ..]) = play(
            &format!(
                "effects.Gem = {{ duration = 9, adjusts = [{{ abilities = '*', add = {{ damage = 5, charges = 1, range = 1 }}, multiply = {{ cost = 0.5, duration = 2 }} }}] }}
                 effects.Chill = {{ duration = 3, params.slow = 0.25 }}
                 [abilities.Main]
                 description = '{description}'
                 params = {{ damage = 'Power', amount = 7 }}
                 cost.Mana = 30
                 cooldown = {{ duration = 4, charges = 2 }}
                 targeting.range = 8
                 steps = [{{ do = 'commit' }}, {{ do = 'apply', effect = 'Chill' }}, {{ do = 'apply', effect = 'Harm' }}]"
            ),
            "0 ann grant Main; 0 ann apply Gem",
        );
        assert_eq!(game.actor(ann).abilities().next().unwrap().tooltip().unwrap().text, text);
    }
}

#[test]
fn a_tooltip_is_of_what_an_actor_has_or_might_have() {
    let (mut game, [ann, bob, ..]) = play(
        "abilities.Main = { description = '{damage} {target.Power}', params.damage = [1, 2] }
         effects.Rot = { name = 'Decay', description = '{level} {stacks} {duration} {period} {amount}', duration = 'level', period = 0.5, params.amount = 1, stacking.by = 'target' }
         attribute_sets.More.Luck = { base = 1, description = '{Power / 100:%}' }",
        "0 ann apply Rot level=3, stacks=2, params.amount=4",
    );
    game.edit(ann).submit(Input::Choose(Some(bob.into()))).unwrap();
    game.world.step();
    let ann = game.actor(ann);
    let tooltips = [
        ann.ability_tooltip(Grant::new(game.id("Main")).with_level(2.0)),
        ann.effects().next().unwrap().tooltip(),
        ann.effect_tooltip(&Spec::new(game.id("Rot")).with_param("amount", 6.0)),
        ann.attribute_tooltip(game.id("Luck")),
    ];
    let shown = tooltips.map(Result::unwrap).map(|it| format!("{}: {}", it.name, it.text));
    assert_eq!(shown, ["Main: 2 20", "Decay: 3 2 3 0.5 4", "Decay: 1 1 1 0.5 6", "Luck: 10%"]);
    let nonsense = Grant::new(game.id("Main")).with_level(f64::NAN);
    assert_eq!(ann.ability_tooltip(nonsense).err(), Some(Error::NotFinite));
}

#[test]
fn data_is_inherited_one_entry_at_a_time() {
    let (game, [ann, ..]) = play(
        "abilities = { Base = { icon = 'orb', data = { a = 1, b = 2 } }, Main = { extends = 'Base', data.b = 3 } }",
        "0 ann n 0",
    );
    let display = game.actor(ann).ability_tooltip(game.id::<AbilityId>("Main")).unwrap().display;
    assert_eq!(
        ["a", "b", "c"].map(|key| display.data(key)?.number()),
        [Some(1.0), Some(3.0), None]
    );
    assert_eq!(display.icon(), Some("orb"));
}

#[test]
fn a_hud_reads_shares_without_allocating() {
    let (game, [ann, bob, ..]) = play(
        "effects.Secret = { duration = 9, hidden = true }
         abilities.Old = { cooldown = { duration = 4, charges = 3 }, steps = [{ do = 'commit' }, { do = 'wait', seconds = 2 }] }
         abilities.New.steps = [{ do = 'wait', seconds = 2 }]",
        "0 ann apply Secret; 0 ann apply Stun; 0 ann grant Old; 0 ann activate Old; 0.5 ann activate New; 1 ann n 0",
    );
    let (ann, new, stun) = (game.actor(ann), game.id("New"), game.id("Stun"));
    let old = ann.ability(game.id::<AbilityId>("Old")).unwrap();
    let allocations = allocation_counter::measure(|| {
        assert_eq!(
            (old.cooldown_share(), old.charges(), old.max_charges()),
            (0.75, Some(2), Some(3))
        );
        assert_eq!(
            ann.cast_progress().map(|(ability, share)| (ability.id(), share)),
            Some((new, 0.25))
        );
        assert!(ann.visible_effects().map(|it| (it.id(), it.share_left())).eq([(stun, 0.5)]));
        assert!(game.actor(bob).cast_progress().is_none());
    });
    assert_eq!(allocations.count_total, 0);
}
