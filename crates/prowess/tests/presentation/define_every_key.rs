//! The builders against a file that uses every key.

use prowess::define::*;
use prowess::define::{
    Extrapolation, Instancing, NetPolicy, OnExpiry, OnOverflow, OnResume, OnRevoke, Party,
    RestackDuration, RestackPeriod, Security, Shape, Side,
};
use prowess::{
    Activation, AttributeHook, Check, Content, ContentBuilder, Cost, Error, Execution,
    ExecutionContext, Flow, Group, Interpolation, Keys, ModifierFilter, Op, Reason, Registry,
    StepContext, Subject, Vec3, Visibility,
};

/// Stands for every kind of registered rule. Only its keys matter.
struct Inert;

impl AttributeHook for Inert {}

impl Check for Inert {
    fn passes(&self, _: &Subject<'_>) -> bool {
        true
    }
}

impl Cost for Inert {
    fn can_pay(&self, _: &Subject<'_>) -> bool {
        true
    }

    fn pay(&self, _: &mut StepContext<'_>) -> Result<(), Error> {
        Ok(())
    }
}

impl Execution for Inert {
    fn execute(&self, _: &mut ExecutionContext<'_>) -> Result<(), Error> {
        Ok(())
    }
}

impl prowess::Step for Inert {
    type State = ();

    fn run(&self, _: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
        Ok(Flow::Next)
    }
}

fn builder() -> ContentBuilder {
    fn read(keys: &mut Keys<'_, '_>) -> Option<Inert> {
        keys.optional::<f64>("power");
        keys.optional::<Vec3>("offset");
        keys.optional::<prowess::EffectQuery>("query");
        Some(Inert)
    }
    let mut registry = Registry::new();
    registry.attribute_hook("test.hook", read).check("test.check", read).cost("test.cost", read);
    registry.execution("test.execution", read).step("test.step", read);
    let mut builder = Content::builder();
    builder.register(&registry);
    builder
}

fn add_basics(content: &mut ContentBuilder) {
    let settings = Settings::new().input_blocked("A").survives_death("B").time_scale("Max");
    let key = CurveKey::new(2, 3).interpolation(Interpolation::Linear).arrive(1).leave(2);
    let ramp = Curve::new("Ramp").point(0, 1.5).key(key.arrive_weight(0.25).leave_weight(0.5));
    let ramp = ramp.interpolation(Interpolation::Cubic);
    let health = Attribute::new(90).min(0).max("Max").regen(1).on_empty("A").hooks(["test.hook"]);
    let vitals = AttributeSet::new("Vitals")
        .attribute("Max", 100)
        .attribute("Health", health)
        .attribute(
            "Mana",
            Attribute::new(5).filter(ModifierFilter::StrongestPenalty).visible(Visibility::Team),
        )
        .attribute("Half", Attribute::derived("Max / 2"))
        .attribute(
            "Damage",
            Attribute::meta().drains(["Health"]).fills(["Mana"]).event("B").dealt_event("A"),
        );
    let swing = Montage::new("Swing").length(2).blend_in(0.25).blend_out(0.5).marker(1, "A");
    let row = Relationship::new("A").requires("!B").blocks(["B"]).cancels(["C"]);
    let kit = AbilitySet::new("Kit")
        .attribute_sets(["Vitals"])
        .abilities([AbilityGrant::new("Parent").level(2).input("A")])
        .effects(["Mark".into(), SetEffect::new("Hit").level(3)])
        .relationships("Usual");
    content
        .tags(["A", "B", "C.D"])
        .redirect_tag("Old", "C.D")
        .tag_visibility("A", Visibility::Owner)
        .tag_visibility("C.D", Visibility::Server)
        .relay("B", Visibility::Team)
        .add(settings.failure_tag(Reason::Cost, "A").failure_tag(Reason::Cooldown, "B"))
        .add(Curve::new("Empty").default_value(2))
        .add(ramp.before(Extrapolation::Linear).after(Extrapolation::Cycle))
        .add(vitals)
        .add(swing.section(Section::new("Up", 0).next("end")).section(Section::new("Down", 1)))
        .add(Relationships::new("Usual").row(row))
        .add(kit);
}

fn add_reactions_and_rolls(content: &mut ContentBuilder) {
    let keen = Affix::new("Mana", 1, "level").op(Op::AddFinal).channel(1).step(0.5).weight(2);
    let gear = || AffixDraw::new("Gear");
    let ward = Effect::new("Ward")
        .duration(3)
        .pool(20)
        .stacking(Stacking::by(Party::Target).pool(RestackDuration::Extend))
        .on_empty(["Hit"])
        .skips_reactions(true)
        .affixes(["Gear".into(), gear().count(2), gear().count_between(0, 2)])
        .keep_roll(true)
        .reaction(Reaction::absorb("Damage").order(1).source_if("A").target_if("B"))
        .reaction(Reaction::absorb_up_to("Damage", 5).only_if("level > 1").chance(0.5))
        .reaction(Reaction::veto("Damage").spend(1))
        .reaction(Reaction::veto_if("Damage", "Mana > 1"))
        .reaction(Reaction::scale("Damage", 2).on(prowess::OnHit::Dealt))
        .reaction(Reaction::watch("Damage").then(["Hit"]));
    let reforge = Ability::new("Reforge").steps([Step::forget_roll("Ward")]);
    content.add(AffixTable::new("Gear").affix("Keen", keen)).add(ward).add(reforge);
}

fn add_effects(content: &mut ContentBuilder) {
    let hit = Effect::new("Hit")
        .execution(Rule::new("test.execution").with("power", 2))
        .scoped(Scoped::capture("target.Mana", Op::Multiply, 2).channel(1))
        .scoped(Scoped::temp("A", Op::Add, 1));
    let mark = Effect::new("Mark")
        .infinite()
        .tags(["A"])
        .modifier(Modifier::multiply("Mana", 2).channel(1).source_if("A").target_if("!B"))
        .modifier(Modifier::divide("Mana", 3))
        .modifier(Modifier::compound("Mana", 4))
        .modifier(Modifier::add_final("Mana", 5))
        .modifier(Modifier::override_with("Mana", 6));
    let stacking = Stacking::by(Party::Source)
        .limit(3)
        .duration(RestackDuration::Extend)
        .period(RestackPeriod::Keep)
        .expire(OnExpiry::One)
        .overflow(OnOverflow::Deny)
        .on_overflow(["Hit"]);
    let grant = AbilityGrant::new("Parent").level("level + 1").input("A");
    let cue = EffectCue::new("B").magnitude("Health").magnitude("Mana");
    let query = Query::new().effect("Mark").any_tags("A").tags("B").grant_tags("C");
    let burn = Effect::new("Burn")
        .duration(4)
        .period(0.5)
        .execute_on_apply(false)
        .on_resume(OnResume::Reset)
        .chance(0.5)
        .modifier(Modifier::add("Health", "-level"))
        .execute(Modifier::new("Mana", Op::Add, 1))
        .stacking(stacking)
        .scale_with_stacks(false)
        .grant_tags(["A"])
        .grant_tags(["B"])
        .grant_abilities(["Parent".into(), grant.on_revoke(OnRevoke::Cancel)])
        .blocks(["A"])
        .cancels(["B"])
        .cues(["A".into(), cue.min_level(2).max_level(10)])
        .cues_need_change(true)
        .cues_on_restack(false)
        .apply_if("A")
        .active_while("B")
        .remove_if("C")
        .checks(["test.check"])
        .immune_to("C")
        .removes("C.D")
        .removes(query.source_tags("!A").modifies("Mana"))
        .on_apply([FollowUp::new("Hit").to(Party::Source).source_if("A").copy_caller(true)])
        .on_expire(["Hit"])
        .on_remove(["Mark"])
        .on_end(["Child"]);
    let haste = Response::new("Haste")
        .positive(ResponseSide::new("B").effects(["Child"]).cap(2))
        .negative(ResponseSide::new("C"));
    content
        .add(hit)
        .add(mark)
        .add(Effect::new("Child").extends("Mark").visible(Visibility::Server))
        .add(burn)
        .add(haste);
}

fn checked() -> Ability {
    Ability::new("Checked")
        .extends("Parent")
        .tags(["A"])
        .requires("!A")
        .source_requires("B")
        .target_requires("C")
        .only_if("Mana > 1")
        .checks(["test.check"])
        .cancel_if("C.D")
        .owned_tags(["B"])
        .cues(["C"])
        .blocks(["A"])
        .cancels(["B"])
        .cost("Mana", 2)
        .cost("Health", "level")
        .custom_costs(["test.cost"])
        .cooldown(Cooldown::new(2).tags(["C.D"]).charges(2))
        .activation(Activation::Held)
        .instancing(Instancing::Many)
        .group(Group::Blocking)
        .cancellable(false)
        .net(NetPolicy::Server)
        .security(Security::ServerOnly)
        .trigger(Trigger::event("A"))
        .trigger(Trigger::tag_added("B"))
        .trigger(Trigger::tag_present("C"))
        .failure_cue(Reason::Cost, "A")
        .on_end([Step::despawn()])
}

fn actions() -> Ability {
    let apply = Step::apply("Burn").to(Recipient::Targets).level(2).stacks(3).duration(4);
    let spawn = Step::spawn().attribute_sets(["Vitals"]).ability_sets(["Kit"]).carries(["Hit"]);
    let own = Step::registered("test.step").with("power", 3).with("offset", Vec3::new(1., 2., 3.));
    Ability::new("Actions").steps([
        Step::commit().only(Only::Cost),
        apply.caller("C.D", 5).until_end(true),
        Step::remove().effect("Burn").matching("A").from(Recipient::Instigator).stacks(1),
        Step::change_duration(1).effect("Burn").on(Recipient::Summoner),
        Step::change_cooldown(-1).ability("Parent"),
        Step::cue("A").magnitude(2),
        Step::send_event("B"),
        Step::message("A").verb("B"),
        Step::activate("Parent"),
        Step::cancel(["A"]),
        Step::set("count", 1),
        Step::roll("luck").min(1).max(6),
        Step::set_group(Group::Blocking),
        Step::set_cancellable(false),
        Step::confirm_targets(),
        Step::montage_section("Down"),
        Step::stop_montage(),
        spawn.at(Recipient::Owner).lifetime(2),
        Step::deliver(),
        own.with("query", Table::new().with("effect", "Hit")),
    ])
}

fn waits() -> Ability {
    let swing = Step::play_montage("Swing").rate(2).section("Down").until(MontageMoment::BlendOut);
    let aim = Step::target(Shape::Line).range(9).area(2).side(Side::Enemies).filter("!A").most(2);
    Ability::new("Waits").steps([
        Step::wait(0.5),
        Step::wait_press().buffer(0.25).timeout(1).on_timeout([Step::commit()]),
        Step::wait_release().into_local("held"),
        Step::wait_confirm().on_cancel([]),
        Step::wait_cancel(),
        Step::wait_server(),
        Step::wait_avatar(),
        Step::wait_event("A").exact(true),
        Step::wait_tags("A & B"),
        Step::wait_tag_count("A"),
        Step::wait_attribute("Mana"),
        Step::wait_until("Mana > 3"),
        Step::wait_effect(EffectMoment::Removed),
        Step::wait_ability(AbilityMoment::Ended).ability_tags("A"),
        Step::wait_overlap(2),
        swing.stop_on_end(false).on_interrupted([]),
        aim.confirm(Confirmation::Input).reticle("B").each([Step::commit()]),
    ])
}

fn add_mechanics(content: &mut ContentBuilder) {
    let glow = Aura::new("Lit", 5).shape(Shape::Cone).angle(90).side(Side::OtherAllies).filter("A");
    let pet = Step::spawn().attribute_sets(["Vitals"]).attribute("Mana", 3).tags(["A"]).limit(2);
    let steps = [
        Step::commit(),
        Step::advance_clock("Turn"),
        Step::wait_turns(2, "Turn"),
        Step::wait(1).clock("world"),
        Step::target(Shape::Beam).range(9).width(2),
        Step::target(Shape::Cone).range(9).angle(30),
        pet.ends_with_summoner(true).targetable(false),
    ];
    content
        .add(Clock::new("Turn").of(prowess::Keeper::World).event("A"))
        .add(Effect::new("Lit").infinite())
        .add(
            Effect::new("Lamp")
                .duration(2)
                .clock("Turn")
                .aura(glow.most(3).overlap(prowess::define::Overlap::Stack)),
        )
        .add(Effect::new("Ray").infinite().aura(Aura::new("Lit", 5).shape(Shape::Beam).width(1)))
        .add(Ability::new("Mechanics").cooldown(Cooldown::new(2).clock("Turn")).steps(steps));
}

fn control() -> Ability {
    Ability::new("Control").steps([
        Step::when("level > 1", [Step::commit()]).otherwise([Step::despawn()]),
        Step::repeat(3, [Step::commit()]).every(1),
        Step::repeat_while("Mana > 0", [Step::wait(1)]),
        Step::forever([Step::break_loop()]),
        Step::race([[Step::wait_press()], [Step::wait_release()]]),
        Step::parallel([vec![Step::wait_press()], vec![]]),
        Step::scope([Step::commit()]).tags(["A"]).cues(["B"]).on_end([Step::despawn()]),
        Step::end().cancelled(true),
    ])
}

fn fingerprint_with(parent: Ability) -> u64 {
    let mut content = builder();
    add_basics(&mut content);
    add_effects(&mut content);
    add_mechanics(&mut content);
    add_reactions_and_rolls(&mut content);
    content.add(parent).add(checked()).add(actions()).add(waits()).add(control());
    content.build().unwrap().fingerprint()
}

#[test]
fn content_built_in_rust_has_the_fingerprint_of_the_same_file() {
    let file = builder().load_str("every_key.toml", include_str!("every_key.toml")).build();
    let expected = file.unwrap().fingerprint();
    assert_eq!(fingerprint_with(Ability::new("Parent").cooldown(3)), expected);
    assert_ne!(fingerprint_with(Ability::new("Parent").cooldown(4)), expected);
}

/// Users hold files like this one, so it must never be edited.
#[test]
fn every_key_of_version_1_still_loads() {
    builder().load_str("old.toml", include_str!("every_key_version_1.toml")).build().unwrap();
}
