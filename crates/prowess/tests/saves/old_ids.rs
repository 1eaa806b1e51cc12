//! Ids that a game kept from other content.

use std::sync::Arc;

use prowess::bus::{DeliveryError, MessageBus, Reach};
use prowess::replication::Codec;
use prowess::*;

use crate::campaign::{HERO, Loot, rules};
use crate::support::Game;

/// One definition of each kind, all called `name`, so that two contents have them in the same places.
fn game_of(name: &str, strength: u32) -> Game {
    let text = format!(
        "tags = ['{name}']
        curves.{name}.keys = [[1, 1]]
        clocks.{name} = {{}}
        attribute_sets.{name}.{name} = 100
        effects.{name} = {{ duration = 9, modifiers = [{{ attribute = '{name}', value = {strength} }}] }}
        abilities.{name} = {{ cooldown = 1, steps = [{{ do = 'wait', seconds = 9 }}] }}
        ability_sets.{name}.abilities = ['{name}']
        affixes.{name}.{name} = {{ attribute = '{name}', min = 1, max = 2 }}
        montages.{name}.length = 1
        relationships.{name}.rows = []
        game.loot.{name} = {{}}"
    );
    let mut game =
        Game::with(&text, rules().input::<u8>(&format!("game.{name}")), WorldOptions::new());
    assert_eq!(game.spawn(), HERO);
    let (tag, effect) = (game.id(name), game.id::<EffectId>(name));
    let ability = game.grant(HERO, name);
    let mut hero = game.edit(HERO);
    hero.add_tag(tag).unwrap();
    hero.apply(&Spec::new(effect)).unwrap();
    hero.activate(ability).unwrap();
    game
}

fn old_content() -> Arc<Content> {
    game_of("Mend", 5).world.content().clone()
}

fn only<T: Named>(content: &Content) -> T {
    content.all().next().unwrap().0
}

#[test]
fn a_kept_effect_does_not_become_the_one_that_takes_its_place() {
    let effect = |name, value| {
        format!("effects.{name}.modifiers = [{{ attribute = 'Health', value = {value} }}]\n")
    };
    let before = format!("attribute_sets.Vitals.Health = 50\n{}", effect("Mend", 5));
    let after = Content::from_toml(&(before.clone() + &effect("Kill", -50))).unwrap();
    let (mut reloaded, mut loaded) =
        (Game::new(&before), Game { world: World::new(after.clone()) });
    let (hero, mend) = (reloaded.spawn(), Spec::new(reloaded.id("Mend")));
    loaded.world.load(&reloaded.world.save().unwrap()).unwrap();
    reloaded.world.reload(after).unwrap();
    for mut game in [reloaded, loaded] {
        assert_eq!(game.edit(hero).apply(&mend), Err(Error::ForeignId("effect")));
        assert_eq!(game.value(hero, "Health"), 50.0);
    }
}

#[test]
fn every_command_refuses_an_id_from_other_content_and_changes_nothing() {
    let (old, mut game) = (&*old_content(), game_of("Kill", 5));
    let (own, before) = (&*game.world.content().clone(), game.world.checksum());
    let (tag, ability): (Tag, AbilityId) = (only(old), only(old));
    let spec = || Spec::new(only(own));
    let modifier = AddedModifier::new(only(old), Op::Add, 1.0);
    let mut hit = Hit::default();
    hit.surface = Some(tag);
    let [mut of_effect, mut of_tags, mut of_hit] = [(); 3].map(|()| GameplayEvent::default());
    of_effect.effect = Some(only(old));
    of_tags.target_tags.insert(tag);
    of_hit.context.hit = Some(hit);
    let mut cue = CueParams::default();
    cue.source_tags.insert(tag);
    let negated = EffectQuery::new().any_tags(old.condition("!Mend").unwrap());
    let mut hero = game.edit(HERO);
    let errors = [
        hero.add_tag(tag).err(),
        hero.remove_tag(tag).err(),
        hero.add_dynamic_tag(tag).err(),
        hero.remove_dynamic_tag(tag).err(),
        hero.grant_attributes(only(old)).err(),
        hero.revoke_attributes(only(old)).err(),
        hero.set_base(only(old), 1.0).err(),
        hero.modify(only(old), Op::Add, 1.0).err(),
        hero.apply(&Spec::new(only(old))).err(),
        hero.apply(&spec().with_tag(tag)).err(),
        hero.apply(&spec().with_caller(tag, 1.0)).err(),
        hero.apply(&spec().with_context(of_hit.context.clone())).err(),
        hero.carry(&Spec::new(only(old))).err(),
        hero.remove_effects(&EffectQuery::new().effect(only(old)), None).err(),
        hero.remove_effects(&EffectQuery::new().modifies(only(old)), None).err(),
        hero.remove_effects(&negated, None).err(),
        hero.grant(ability).err(),
        hero.grant(Grant::new(only(own)).with_input(tag)).err(),
        hero.grant_set(only(old)).err(),
        hero.grant_modifiers(None, &[modifier]).err(),
        hero.activate(ability).err(),
        hero.activate(tag).err(),
        hero.activate_on(only::<AbilityId>(own), &[Target::Hit(hit)]).err(),
        hero.cancel(ability).err(),
        hero.end(tag).err(),
        hero.reset_cooldown(ability).err(),
        hero.set_relationships(only::<RelationshipsId>(old)).err(),
        hero.play_montage(only(old), 1.0).err(),
        hero.advance_clock(only(old)).err(),
        hero.world().advance_clock(only(old)).err(),
        hero.press(tag).err(),
        hero.submit(Input::Activate(ability, None)).err(),
        hero.submit(Input::Choose(Some(Target::Hit(hit)))).err(),
        hero.submit(Input::typed(old, &1u8).unwrap()).err(),
        hero.send_event(tag, &GameplayEvent::default()).err(),
        hero.send_event(only(own), &of_effect).err(),
        hero.send_event(only(own), &of_tags).err(),
        hero.send_event(only(own), &of_hit).err(),
        hero.send_message(tag, &Verb::new(tag)).err(),
        hero.add_cue(tag, &CueParams::default()).err(),
        hero.add_cue(only(own), &cue).err(),
        hero.execute_cue(only(own), &cue).err(),
        hero.remove_cue(tag).err(),
        hero.read().unwrap().explain_attribute(only(old)).err(),
        own.get(only::<Def<Loot>>(old)).err(),
    ];
    for (at, error) in errors.into_iter().enumerate() {
        assert!(matches!(error, Some(Error::ForeignId(_))), "call {at} gave {error:?}");
    }
    assert_eq!(game.world.checksum(), before);
}

#[test]
fn no_read_answers_for_another_definition() {
    let (old, game) = (&*old_content(), game_of("Kill", 5));
    let (own, hero) = (game.world.content(), game.actor(HERO));
    assert_eq!([hero.attribute(only(old)), hero.base(only(old))], [None; 2]);
    assert_eq!(hero.snapshot().attribute(only(old)), None);
    assert!(!hero.has_tag(only(old)) && !old.condition("Mend").unwrap().matches(hero.tags()));
    assert!(hero.ability(only::<AbilityId>(old)).is_none());
    assert_eq!(hero.stacks(only(old)), 0);
    assert!(own.curve(only(old)).is_none() && own.montage_length(only(old)).is_none());
    assert_eq!(own.keeper_of(only(old)), None);
    assert_eq!([own.name(only::<AffixId>(old)), own.name(only::<AffixTableId>(old))], [None; 2]);
}

#[test]
fn the_effect_behind_one_cooldown_does_not_become_that_of_another() {
    let mut game = Game::new(
        "abilities = { Blink = {}, Dash = { cooldown = 5, steps = [{ do = 'commit' }] } }",
    );
    let hero = game.spawn();
    let dash = game.grant(hero, "Dash");
    game.edit(hero).activate(dash).unwrap();
    let cooldown = game.actor(hero).effects().next().unwrap().id();
    let patch = Content::from_toml("abilities = { Blink = { cooldown = 5 }, Dash = {} }").unwrap();
    assert_eq!(patch.cooldown_of(cooldown), None);
}

#[test]
fn a_spec_is_refused_once_its_formulas_read_other_captures() {
    let text = |value: &str| {
        format!(
            "attribute_sets.Stats = {{ Health = 100, Power = 10, Luck = 1 }}
            effects.Hit.modifiers = [{{ attribute = 'Health', value = '-{value}' }}]"
        )
    };
    let mut game = Game::new(&text("snapshot(source.Power)"));
    let hero = game.spawn();
    let spec = game.actor(hero).spec(game.id::<EffectId>("Hit")).unwrap();
    for (value, is_ok) in [("2 * snapshot(source.Power)", true), ("snapshot(source.Luck)", false)] {
        game.world.reload(Content::from_toml(&text(value)).unwrap()).unwrap();
        assert_eq!(game.edit(hero).apply(&spec).is_ok(), is_ok);
        assert_eq!(game.value(hero, "Health"), 80.0);
    }
}

#[test]
fn ids_keep_their_meaning_while_their_kind_has_the_same_names() {
    let mut game = game_of("Mend", 5);
    let old = game.world.content().clone();
    game.world.reload(game_of("Mend", 7).world.content().clone()).unwrap();
    game.edit(HERO).apply(&Spec::new(only(&old))).unwrap();
    assert_eq!(game.actor(HERO).attribute(only(&old)), Some(114.0));
    assert!(game.actor(HERO).has_tag(only(&old)));
    assert!(game.world.content().get(only::<Def<Loot>>(&old)).is_ok());
}

#[test]
fn a_bus_reports_messages_from_other_content() {
    let (old, mut game) = (old_content(), game_of("Kill", 5));
    let (mut bus, mut heard) = (MessageBus::<u32>::new(old.clone()), 0);
    bus.subscribe(only(&old), Reach::Exact, |delivery, _: Verb| *delivery.host() += 1).unwrap();
    let kill = game.id("Kill");
    game.edit(HERO).send_message(kill, &Verb::new(kill)).unwrap();
    let errors = bus.deliver(&mut heard, game.world.events());
    assert!(matches!(*errors, [DeliveryError::ForeignChannel { .. }]), "{errors:?}");
    assert_eq!(heard, 0);
}

#[test]
fn only_the_short_form_of_an_id_forgets_its_content() {
    let content = old_content();
    let ids: (EffectId, Def<Loot>) = (only(&content), only(&content));
    let short = Codec::with_short_ids(&content, || postcard::to_allocvec(&ids)).unwrap();
    assert_eq!(short, [0, 0]);
    assert_eq!(Codec::with_short_ids(&content, || postcard::from_bytes(&short)), Ok(ids));
    let (kept, _): (EffectId, Def<Loot>) = Blob::of(&ids).unwrap().read().unwrap();
    assert_eq!(content.name(kept), Some("Mend"));
    assert_eq!(game_of("Kill", 5).world.content().name(kept), None);
}
