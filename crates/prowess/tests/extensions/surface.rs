//! What a game may rely on in the public types, whatever it does with them.

use prowess::explain::Attempt;
use prowess::*;

use crate::support::Game;

#[test]
fn what_a_game_keeps_can_cross_threads_and_errors_can_be_boxed() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

    is_shareable::<(Content, ContentBuilder, Registry, World, Events, Spec, Input)>();
    is_shareable::<(Snapshot, ActorSnapshot, save::Save, save::Migration, scenario::Scenario)>();
    is_shareable::<(replication::Codec, replication::Ledger, experience::Loader<()>)>();
    is_error::<Error>();
    is_error::<ContentError>();
    is_error::<UnknownName>();
    is_error::<SnapshotError>();
    is_error::<Desync>();
    is_error::<save::SaveError>();
    is_error::<scenario::StageError>();
    is_error::<router::RegisterError>();
    is_error::<bus::DeliveryError>();
}

#[test]
fn the_keeper_of_the_worlds_clocks_is_listed_only_on_request() {
    let mut game = Game::new("clocks.Round.of = 'world'");
    let hero = game.spawn();
    let view = game.world.view();
    assert_eq!(Vec::from_iter(game.world.actors().map(ActorRef::id)), [hero]);
    assert_eq!(view.actor_count(), 1);
    assert_eq!(Vec::from_iter(view.actors_and_world().map(ActorRef::id)), [hero, ActorId::WORLD]);
}

#[test]
fn a_step_sees_its_targets_and_draws_from_its_owners_stream() {
    /// Puts each target at a random height.
    struct Toss;

    impl Step for Toss {
        type State = ();

        fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
            for target in Vec::from_iter(context.targets().iter().filter_map(Target::actor)) {
                let height = context.random() as f32;
                context.world().actor_mut(target)?.set_position(Vec3::Y * height)?;
            }
            Ok(Flow::Next)
        }
    }

    let mut registry = Registry::new();
    registry.step("test.toss", |_| Some(Toss));
    let content = "abilities.Toss = { net = 'server', steps = [{ do = 'test.toss' }] }";
    let mut game = Game::with(content, &registry, WorldOptions::new());
    let [giant, first, second] = [(); 3].map(|()| game.spawn());
    let toss = game.grant(giant, "Toss");
    let mut twin = game.world.clone();
    game.edit(giant).activate_on(toss, &[first.into(), second.into()]).unwrap();
    for target in [first, second] {
        let height = twin.actor_mut(giant).unwrap().random().unwrap() as f32;
        assert_eq!(game.actor(target).position(), Some(Vec3::Y * height));
    }
}

#[test]
fn a_fault_prints_as_one_line_and_names_its_culprit() {
    let mut game = Game::new(
        "abilities.Spin.steps = [{ do = 'while', test = 1, steps = [{ do = 'roll', into = 'x' }] }]",
    );
    let hero = game.spawn();
    let spin = game.grant(hero, "Spin");
    game.edit(hero).activate(spin).unwrap();
    let report = game.world.events().faults()[0];
    assert_eq!(report.to_string(), "at 0.000 s, actor #1: an ability looped without waiting");
    assert_eq!(report.fault.culprit(game.world.content()).as_deref(), Some("Spin"));
}

#[test]
fn effects_with_no_name_have_labels() {
    let mut game = Game::new(
        "tags = ['Wet']
         effects.Haste.duration = 1
         abilities.Dash = { cooldown = 1, steps = [{ do = 'commit' }, { do = 'apply', effect = 'Haste' }] }",
    );
    let (hero, wet) = (game.spawn(), game.id("Wet"));
    let dash = game.grant(hero, "Dash");
    game.edit(hero).activate(dash).unwrap();
    game.edit(hero).add_dynamic_tag(wet).unwrap();
    let label = |held: EffectRef<'_>| game.world.content().effect_label(held.id());
    let labels = Vec::from_iter(game.actor(hero).effects().map(label));
    assert_eq!(labels, ["the cooldown of Dash", "Haste", "a grant made by the game"]);
}

/// Nine definitions of each kind, so that the last of each lies beyond any table of the host's.
fn strangers() -> Game {
    let one = |n| {
        format!(
            "clocks.C{n} = {{}}
             curves.K{n}.keys = [[0, 0]]
             attribute_sets.S{n}.A{n} = 1
             effects.E{n}.duration = 1
             abilities.B{n} = {{}}
             ability_sets.G{n} = {{}}
             affixes.X{n}.Y = {{ attribute = 'A{n}', min = 1, max = 2 }}
             montages.M{n}.length = 1\n"
        )
    };
    let tags = Vec::from_iter((1..10).map(|n| format!("T{n}")));
    Game::new(&format!("tags = {tags:?}\n{}", String::from_iter((1..10).map(one))))
}

fn host() -> (Game, ActorId) {
    let mut game = Game::new(
        "tags = ['Own']
         attribute_sets.Vitals.Health = 5
         effects.Glow.duration = 1
         ability_sets.Kit = {}
         abilities.Jab = {}",
    );
    let hero = game.spawn();
    game.grant(hero, "Jab");
    game.world.clear_events();
    (game, hero)
}

#[test]
fn a_command_with_an_id_from_other_content_is_refused_and_changes_nothing() {
    let (other, (mut game, hero)) = (strangers(), host());
    let (tag, attribute, effect) = (other.id::<Tag>("T9"), other.id("A9"), other.id("E9"));
    let ability: AbilityId = other.id("B9");
    let (own, kit) = (game.id::<Tag>("Own"), game.id("Kit"));
    let (jab, glow) = (game.id::<AbilityId>("Jab"), Spec::new(game.id("Glow")));
    let added = AddedModifier::new(attribute, Op::Add, 1.0);
    let mut context = EffectContext::default();
    context.set_ability(ability, 1.0);
    let before = game.world.snapshot();
    let global = game.world.sim().add_global(effect).err();
    let mut actor = game.edit(hero);
    let errors = [
        global,
        actor.add_tag(tag).err(),
        actor.add_dynamic_tag(tag).err(),
        actor.add_cue(tag, &CueParams::default()).err(),
        actor.execute_cue(tag, &CueParams::default()).err(),
        actor.send_event(tag, &GameplayEvent::default()).err(),
        actor.send_message(tag, &Verb::new(own)).err(),
        actor.press(tag).err(),
        actor.submit(Input::CancelAbility(ability)).err(),
        actor.grant_attributes(other.id("S9")).err(),
        actor.set_base(attribute, 1.0).err(),
        actor.modify(attribute, Op::Add, 1.0).err(),
        actor.apply(&Spec::new(effect)).err(),
        actor.apply(&glow.clone().with_granted_tag(tag)).err(),
        actor.apply(&glow.clone().with_modifiers([added])).err(),
        actor.apply(&glow.with_context(context)).err(),
        actor.carry(&Spec::new(effect)).err(),
        actor.roll_affixes(other.id("X9"), 1, 1.0).err(),
        actor.grant(ability).err(),
        actor.grant(Grant::new(jab).with_input(tag)).err(),
        actor.activate(ability).err(),
        actor.change_cooldown(ability, Time::SHORTEST).err(),
        actor.reset_cooldown(ability).err(),
        actor.grant_set(other.id("G9")).err(),
        actor.grant_set_with(kit, None, &[added]).err(),
        actor.grant_modifiers(None, &[added]).err(),
        actor.play_montage(other.id("M9"), 1.0).err(),
        actor.advance_clock(other.id("C9")).err(),
    ];
    for (at, error) in errors.into_iter().enumerate() {
        assert!(matches!(error, Some(Error::ForeignId(_))), "call {at} gave {error:?}");
    }
    assert_eq!(game.world.snapshot(), before);
    assert!(game.world.events().is_empty());
}

#[test]
fn an_id_from_other_content_finds_nothing() {
    let (other, (mut game, hero)) = (strangers(), host());
    let (tag, attribute, effect) = (other.id::<Tag>("T9"), other.id("A9"), other.id("E9"));
    let (ability, clock) = (other.id::<AbilityId>("B9"), other.id("C9"));
    let (content, actor) = (game.world.content(), game.actor(hero));
    assert!(content.curve(other.id("K9")).is_none() && content.keeper_of(clock).is_none());
    assert!(content.montage_length(other.id("M9")).is_none() && !content.is_meta(attribute));
    assert!(content.tags().parent(tag).is_none() && content.cooldown_of(effect).is_none());
    assert_eq!(content.effect_label(effect), "an unknown effect");
    assert_eq!((actor.attribute(attribute), actor.base(attribute)), (None, None));
    assert_eq!((actor.stacks(effect), actor.turn(clock), actor.has_tag(tag)), (0, 0, false));
    assert!(actor.ability(ability).is_none() && actor.kept_roll(effect, None).is_none());
    assert!(actor.spec(effect).is_err() && actor.explain_attribute(attribute).is_err());
    assert!(actor.explain_tag(tag).is_empty());
    assert!(actor.preview(&Spec::new(effect)).outcome.is_err());
    assert!(actor.preview_ability(ability, Attempt::new(), Time::ZERO).outcome.is_err());
    assert_eq!(actor.obstacles(ability, Attempt::new())[0].refusal.reason, Reason::NotGranted);

    let mut actor = game.edit(hero);
    let removed = [
        actor.remove_tag(tag),
        actor.remove_cue(tag),
        actor.revoke_attributes(other.id("S9")),
        actor.forget_roll(effect, None),
        actor.remove_dynamic_tag(tag).map(|count| count > 0),
        actor.remove_effects(&EffectQuery::new().effect(effect), None).map(|count| count > 0),
        actor.cancel(ability).map(|count| count > 0),
    ];
    assert!(!removed.contains(&Ok(true)), "{removed:?}");
}

#[test]
fn a_tag_that_keeps_switching_itself_off_is_named() {
    let mut game = Game::new(
        "tags = ['Lit']
        effects.Flicker = { duration = 'infinite', grant_tags = ['Lit'], active_while = '!Lit' }",
    );
    let (lamp, flicker) = (game.spawn(), Spec::new(game.id("Flicker")));
    game.edit(lamp).apply(&flicker).unwrap();
    let report = game.world.events().faults()[0];
    assert_eq!(report.culprit(game.world.content()).as_deref(), Some("Lit"));
}
