//! Ability sets and the global registry.

use prowess::*;

use crate::rig::Rig;

const KIT: &str = r#"
[attribute_sets.Gear]
Ammo = 6
[effects.Loaded]
duration = "infinite"
modifiers = [{ attribute = "Ammo", value = "level" }]
[abilities.Main]
FOREVER
on_end = [@A[Ammo]]
[ability_sets.Kit]
effects = [{ effect = "Loaded", level = 2 }, "Might"]
abilities = [{ ability = "Main", level = 3, input = "Input.B" }]
attribute_sets = ["Gear"]
[ability_sets.Plain]
abilities = ["Main"]
"#;

#[test]
fn a_set_grants_attributes_then_abilities_then_effects_from_its_source() {
    let mut rig = Rig::bare(KIT);
    let kit = rig.id("Kit");
    rig.act().grant_set_from(kit, ObjectId(4)).unwrap();
    let main = rig.ability("Main");
    assert_eq!((main.level(), main.input()), (3.0, Some(rig.id("Input.B"))));
    let from_effect = rig.me().effects().next().unwrap().spec().context().source_object;
    assert_eq!([main.source_object(), from_effect], [Some(ObjectId(4)); 2]);
    assert_eq!(rig.own("Ammo"), 8.0);
    let order = rig.world.events().iter().filter_map(|event| match event.kind {
        EventKind::AbilityGranted { .. } => Some("ability"),
        EventKind::EffectApplied { .. } => Some("effect"),
        _ => None,
    });
    assert_eq!(order.collect::<Vec<_>>(), ["ability", "effect", "effect"]);
}

#[test]
fn revoking_a_set_takes_exactly_what_it_gave_abilities_first() {
    let mut rig = Rig::bare(KIT);
    let (hero, kit, plain) = (rig.hero, rig.id("Kit"), rig.id("Plain"));
    rig.affect(hero, "Might");
    let handle = rig.act().grant_set(kit).unwrap();
    rig.act().grant_set(plain).unwrap();
    rig.press("Input.B");
    rig.act().revoke_set(handle).unwrap();

    assert_eq!(rig.marks(), "A=8@0");
    assert_eq!(rig.history(), "Main started, Main cancelled, Main revoked");
    assert_eq!(rig.me().abilities().map(AbilityRef::level).collect::<Vec<_>>(), [1.0]);
    assert_eq!((rig.own("Power"), rig.me().attribute(rig.id("Ammo"))), (15.0, None));
    assert_eq!(rig.act().revoke_set(handle), Err(Error::StaleHandle));
}

#[test]
fn a_set_granted_twice_survives_one_revocation() {
    let mut rig = Rig::bare(KIT);
    let kit = rig.id("Kit");
    let [first, _] = [(); 2].map(|()| rig.act().grant_set(kit).unwrap());
    rig.act().revoke_set(first).unwrap();
    assert_eq!((rig.own("Ammo"), rig.own("Power"), rig.me().abilities().count()), (8.0, 15.0, 1));
}

#[test]
fn the_global_registry_reaches_members_and_latecomers_until_it_is_withdrawn() {
    let mut rig = Rig::bare(KIT);
    let (hero, foe, outsider) = (rig.hero, rig.foe, rig.spawn());
    let (main, might) = (rig.id::<AbilityId>("Main"), rig.id::<EffectId>("Might"));
    let gifts =
        |rig: &Rig, actor| (rig.actor(actor).abilities().count(), rig.value(actor, "Power"));
    rig.act().join_global().unwrap();
    rig.world.sim().add_global(main).unwrap();
    let effect = rig.world.sim().add_global(might).unwrap();
    assert_eq!(rig.world.sim().add_global(might), Ok(effect));
    rig.edit(foe).join_global().unwrap();
    rig.edit(foe).join_global().unwrap();
    rig.tick();
    assert_eq!([hero, foe, outsider].map(|id| gifts(&rig, id)), [(1, 15.0), (1, 15.0), (0, 10.0)]);

    rig.edit(foe).leave_global().unwrap();
    assert_eq!([hero, foe].map(|id| gifts(&rig, id)), [(1, 15.0), (0, 10.0)]);
    rig.world.sim().remove_global(effect).unwrap();
    assert_eq!(gifts(&rig, hero), (1, 10.0));
    assert_eq!(rig.world.sim().remove_global(effect), Err(Error::StaleHandle));
}
