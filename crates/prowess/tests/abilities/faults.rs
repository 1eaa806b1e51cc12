//! Mistakes at run time are reported, and leave the world clean and usable.

use prowess::*;

use crate::rig::Rig;

const HOLDS: &str = "owned_tags = ['Is.Busy']\ncues = ['Cue.Glow']";
const HOLD_EFFECT: &str = "{ do = 'apply', effect = 'Might', to = 'target', until_end = true }";

#[track_caller]
fn assert_recovered(rig: &mut Rig) {
    rig.assert_nothing_held();
    let foe = rig.foe;
    rig.tick();
    rig.affect(foe, "Hit");
    assert_eq!(rig.value(foe, "Health"), 90.0);
}

#[test]
fn a_loop_that_never_waits_is_cancelled() {
    for body in [
        "",
        "{ do = 'wait', seconds = 0 }",
        "{ do = 'wait_tags', tags = 'Is.Busy' }",
        "{ do = 'race', branches = [[{ do = 'wait_press' }], []] }",
    ] {
        let steps = format!("{HOLD_EFFECT}, {{ do = 'loop', steps = [{body}] }}");
        let mut rig = Rig::running_with(&steps, &format!("{HOLDS}\non_end = [@A[cancelled]]"));
        assert_eq!(rig.marks(), "A=1@0");
        assert_eq!(rig.take_faults(), [Fault::EndlessLoop(rig.id("Main"))]);
        assert_recovered(&mut rig);
    }
}

#[test]
fn a_loop_that_waits_may_go_on_for_ever() {
    let mut rig = Rig::running("{ do = 'loop', steps = [{ do = 'wait', seconds = 0.0001 }] }");
    rig.run_until(1.5);
    assert!(rig.is_active("Main"));
}

#[test]
fn a_loop_in_clean_up_is_cut() {
    let mut rig = Rig::running_with(
        HOLD_EFFECT,
        &format!("{HOLDS}\non_end = [{{ do = 'loop', steps = [] }}]"),
    );
    assert_eq!(rig.take_faults(), [Fault::EndlessLoop(rig.id("Main"))]);
    assert_recovered(&mut rig);
}

#[test]
fn abilities_that_trigger_each_other_for_ever_are_cut() {
    let ability = |name: &str, hears: &str, sends: &str| {
        format!(
            "[abilities.{name}]\n{HOLDS}\ninstancing = 'many'\ntriggers = [{{ event = '{hears}' }}]
             steps = [{HOLD_EFFECT}, {{ do = 'send_event', tag = '{sends}' }}]\n"
        )
    };
    let toml =
        ability("Main", "Event.Ping", "Event.Pong") + &ability("Echo", "Event.Pong", "Event.Ping");
    let mut rig = Rig::new(&toml);
    rig.start("Main");
    assert_eq!(rig.take_faults(), [Fault::RunawayReactions]);
    assert_recovered(&mut rig);
}

#[test]
fn clean_up_that_restarts_its_ability_for_ever_is_cut() {
    for keys in ["", "instancing = 'restart'", "cancel_if = 'Is.Busy'"] {
        let keys = format!("{HOLDS}\n{keys}\non_end = [{{ do = 'activate', ability = 'Main' }}]");
        let mut rig = Rig::running_with(HOLD_EFFECT, &keys);
        assert_eq!(rig.take_faults(), [Fault::RunawayReactions]);
        assert_recovered(&mut rig);
    }
}

#[test]
fn clean_up_cannot_restart_an_ability_that_is_revoked_or_despawned() {
    for despawns in [false, true] {
        let keys = format!("{HOLDS}\non_end = [{{ do = 'activate', ability = 'Main' }}]");
        let mut rig = Rig::running_with(&format!("{HOLD_EFFECT}, {{ do = 'wait_press' }}"), &keys);
        let handle = rig.ability("Main").handle();
        if despawns { rig.act().despawn() } else { rig.act().revoke(handle) }.unwrap();
        assert_recovered(&mut rig);
    }
}

#[test]
fn a_formula_that_is_not_finite_cancels_its_ability() {
    for step in [
        "{ do = 'wait', seconds = 0.1 }, { do = 'wait', seconds = '1 / Mana' }",
        "{ do = 'wait_until', test = 'Health / Mana < 0' }",
    ] {
        let mut rig = Rig::running_with(&format!("{HOLD_EFFECT}, {step}"), HOLDS);
        rig.set("Mana", 0.0);
        assert_eq!(rig.until(0.1).take_faults(), [Fault::AbilityNotFinite(rig.id("Main"))]);
        assert_recovered(&mut rig);
    }
}

#[test]
fn a_cost_that_is_not_finite_refuses_its_ability() {
    let mut rig = Rig::new("[abilities.Main]\ncost = { Mana = '1 / (Power - 10)' }");
    assert_eq!(rig.attempt("Main"), Some(Reason::Cost));
    assert_eq!(rig.take_faults(), [Fault::AbilityNotFinite(rig.id("Main"))]);
}

type Command = fn(&mut ActorMut<'_>) -> Result<(), Error>;

/// Gives the owner a command, and then asks to wait.
struct Meddle(Command);

impl Step for Meddle {
    type State = ();

    fn run(&self, context: &mut StepContext<'_>, (): &mut ()) -> Result<Flow, Error> {
        self.0(&mut context.owner_mut()).and(Ok(Flow::WaitTick))
    }
}

fn revoke_all(actor: &mut ActorMut<'_>) -> Result<(), Error> {
    let handles: Vec<_> = actor.read()?.abilities().map(AbilityRef::handle).collect();
    handles.into_iter().try_for_each(|handle| actor.revoke(handle))
}

fn meddling(command: Command, keys: &str) -> Rig {
    let mut registry = Registry::new();
    registry.step("test.meddle", move |_| Some(Meddle(command)));
    let keys = keys.replace("MEDDLE", "{ do = 'test.meddle' }").replace("HOLD", HOLD_EFFECT);
    let mut rig = Rig::registered(&format!("[abilities.Main]\n{HOLDS}\n{keys}"), &registry);
    rig.start("Main");
    rig
}

#[test]
fn an_ability_may_be_revoked_ended_or_despawned_from_inside_itself() {
    let commands: [Command; 4] =
        [revoke_all, |a| a.despawn(), |a| a.stop_everything(), |a| a.release_avatar()];
    for command in commands {
        for keys in [
            "steps = [HOLD, MEDDLE, @A]",
            "steps = [HOLD]\non_end = [MEDDLE, HOLD]",
            "steps = [HOLD, { do = 'race', branches = [
               [{ do = 'scope', tags = ['Is.Wet'], steps = [{ do = 'wait_press' }], on_end = [MEDDLE, HOLD] }],
               [{ do = 'wait', seconds = 0.01 }],
             ] }, { do = 'wait_press' }]",
        ] {
            let mut rig = meddling(command, keys);
            let history = rig.until(0.05).history();
            assert_eq!(history.matches("finished").chain(history.matches("cancelled")).count(), 1);
            assert_eq!(rig.marks(), "");
            assert_recovered(&mut rig);
        }
    }
}

#[test]
fn an_error_from_a_step_cancels_its_ability() {
    let mut rig = meddling(|_| Err(Error::NoDuration), "steps = [HOLD, MEDDLE]");
    assert_eq!(rig.take_faults(), [Fault::Step(rig.id("Main"), Error::NoDuration)]);
    assert_recovered(&mut rig);
}

struct CancelAll;

impl AttributeHook for CancelAll {
    fn after_execute(&self, actor: &mut ActorMut<'_>, _: &Change<'_>) -> Result<(), Error> {
        actor.cancel_where(|_| true).map(drop)
    }
}

#[test]
fn a_held_effect_that_ends_its_own_ability_is_not_left_behind() {
    let mut registry = Registry::new();
    registry.attribute_hook("test.cancel", |_| Some(CancelAll));
    let toml = "[attribute_sets.Nerves]\nPain = { base = 0, hooks = ['test.cancel'] }
        [effects.Ache]\nduration = 'infinite'\nperiod = 1\nmodifiers = [{ attribute = 'Pain', value = 1 }]
        [abilities.Main]\nsteps = [{ do = 'apply', effect = 'Ache', until_end = true }, @A]";
    let mut rig = Rig::registered(toml, &registry);
    let nerves = rig.id("Nerves");
    rig.act().grant_attributes(nerves).unwrap();
    rig.start("Main");
    assert_eq!(rig.history(), "Main started, Main cancelled");
    assert_recovered(&mut rig);
}

#[test]
fn a_stale_or_foreign_handle_never_reaches_another_grant() {
    let mut rig = Rig::bare("[abilities.Main]\nFOREVER");
    let (foe, stale) = (rig.foe, rig.give("Main"));
    rig.act().revoke(stale).unwrap();
    rig.give("Main");
    rig.start("Main");
    let [_, foreign] = [(); 2].map(|()| rig.grant(foe, "Main"));
    let before = rig.world.checksum();
    for handle in [stale, foreign] {
        assert_eq!(rig.act().revoke(handle), Err(Error::StaleHandle));
        assert_eq!(rig.act().set_ability_level(handle, 2.0), Err(Error::StaleHandle));
        assert_eq!(rig.act().set_group(handle, Group::Blocking), Err(Error::StaleHandle));
        assert_eq!(rig.act().cancel(handle), Ok(0));
        let refused = rig.act().activate(handle);
        assert!(matches!(refused, Err(Error::Refused(Refusal { reason: Reason::NotGranted, .. }))));
    }
    assert_eq!(rig.world.checksum(), before);
}
