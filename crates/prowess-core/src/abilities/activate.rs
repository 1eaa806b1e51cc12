//! Starting abilities: on request, from triggers, and on spawn.

use super::check::Checker;
use super::def::Trigger;
use super::state::{Granted, Position, Run};
use super::steps::{self, WakeSignal};
use super::{
    AbilityDef, Ending, Grant, Group, Instancing, Reason, Refusal, RunRef, cancel_tagged,
    end_where, note_interests,
};
use crate::abilities::handlers::{self, On};
use crate::cues::{CueParams, send};
use crate::error::finite;
use crate::events::{Culprit, Detail, EventKind, Fault};
use crate::formula::{Items, Name};
use crate::ids::{AbilityHandle, AbilityId, Cause, RunKey, Serial};
use crate::sim::{Sim, Slot};
use crate::store::Key;
use crate::{ActorRef, Error, Events, Target};

/// Who asks for an ability, which decides what is checked and whether a refusal is reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActivationMode {
    Game,
    Triggered,
    /// By a `cast` step, which neither minds nor stops other abilities of its group.
    Cast,
    Input,
    HeldRetry,
    Passive,
}

impl ActivationMode {
    pub(super) fn is_input(self) -> bool {
        matches!(self, Self::Input | Self::HeldRetry)
    }

    fn reports(self, starts_here: bool) -> bool {
        match self {
            Self::Game => true,
            // Both machines see a trigger or an input, and the wrong one has nothing to complain of.
            Self::Triggered | Self::Cast | Self::Input => starts_here,
            Self::HeldRetry | Self::Passive => false,
        }
    }
}

/// What a run starts aimed at.
#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    /// The owner's chosen targets.
    Chosen,
    At(&'a [Target]),
    /// The targets of this gameplay event, or else the chosen ones.
    Event(Detail),
}

impl<'a> From<Option<&'a [Target]>> for Aim<'a> {
    fn from(targets: Option<&'a [Target]>) -> Self {
        targets.map_or(Self::Chosen, Self::At)
    }
}

/// Why targets that input named were left out of a run.
#[derive(Clone, Copy)]
pub(crate) enum BadTargets {
    Refused(Reason),
    /// The formula for the range failed.
    Failed(Error),
}

/// Fills a blank run with what `grant` would start with. Its checks must hear of the result.
pub(super) fn draft(
    owner: ActorRef<'_>,
    grant: &Granted,
    mode: ActivationMode,
    aim: Aim<'_>,
    run: &mut Run,
) -> Result<(), BadTargets> {
    let def = &owner.view.content.abilities[grant.ability];
    run.key = RunKey { grant: grant.serial, number: { grant.starts }.advance() };
    (run.ability, run.level, run.source_object) = (grant.ability, grant.level, grant.source_object);
    (run.group, run.is_cancellable) = (def.group, def.cancellable);
    (run.started_at, run.button.down_at) = (owner.own_time(), owner.own_time());
    if owner.view.content.uses.adjustments {
        run.adjust(owner).map_err(BadTargets::Failed)?;
        run.level =
            finite(run.adjustments.apply(Name::LEVEL, run.level)).map_err(BadTargets::Failed)?;
    }
    if let Aim::Event(detail) = aim {
        adopt_event(run, &owner.view.rt.events, detail);
    }
    let is_given = owner.state().abilities.input.is_choice_given;
    let event = run.event.written().map_or(&[][..], |event| &event.targets);
    let (asked, is_from_input) = match aim {
        Aim::At(targets) => (targets, mode.is_input()),
        _ if !event.is_empty() => (event, false),
        _ => (owner.chosen_targets(), !is_given),
    };
    run.targets.clear();
    // What content passes on may have come from input, so a declared rule holds for that too.
    let is_from_game = mode == ActivationMode::Game && matches!(aim, Aim::At(_));
    if !is_from_input && (is_from_game || !def.targeting.is_declared) {
        asked.iter().for_each(|target| run.targets.push(target.clone()));
        return Ok(());
    }
    let mut kept = std::mem::take(&mut run.targets);
    let inputs = RunRef { owner, run }.inputs(None);
    let verdict = def.targeting.limits(&inputs).map(|mut limits| {
        limits.trusts_hits |= !is_from_input;
        def.targeting.filter_targets(&inputs, limits, asked, &mut kept)
    });
    run.targets = kept;
    let verdict = verdict.map_err(BadTargets::Failed)?;
    // A trigger is never refused, or a bad choice would let a client keep its own death from starting.
    let may_refuse = mode.is_input() || matches!(aim, Aim::At(_));
    if may_refuse && def.needs_valid_targets {
        verdict.map_err(BadTargets::Refused)
    } else {
        Ok(())
    }
}

pub(crate) fn activate(
    sim: &mut Sim<'_>,
    slot: Slot,
    serial: Serial,
    mode: ActivationMode,
    aim: Aim<'_>,
) -> Result<(), Refusal> {
    activate_with(sim, slot, serial, (mode, aim), &mut |_| ())
}

/// Runs an ability once, from a grant that lasts only as long as the run.
pub(crate) fn cast(
    sim: &mut Sim<'_>,
    slot: Slot,
    grant: Grant,
    targets: &[Target],
    mut prepare: impl FnMut(&mut Run),
) {
    let serial = super::grant::add(sim, slot, grant, false);
    let _refusal_is_reported =
        activate_with(sim, slot, serial, (ActivationMode::Cast, Aim::At(targets)), &mut |run| {
            prepare(run);
            run.group = Group::Independent;
            run.bindings.set_number(Run::TRIGGERED, 1.0);
        });
    super::revoke_once_idle(sim, slot, serial);
}

fn activate_with(
    sim: &mut Sim<'_>,
    slot: Slot,
    serial: Serial,
    (mode, aim): (ActivationMode, Aim<'_>),
    prepare: &mut dyn FnMut(&mut Run),
) -> Result<(), Refusal> {
    let grant = sim.state(slot).abilities.grant(serial).filter(|grant| !grant.is_leaving);
    let grant = *grant.ok_or(Refusal::new(sim.content, Reason::NotGranted))?;
    let (ability, def) = (grant.ability, &sim.content.abilities[grant.ability]);
    let mut run = sim.rt.scratch.runs.spare();
    run.clear();
    let outer = sim.seen_by(slot);
    let aimed = draft(sim.view().at(slot), &grant, mode, aim, &mut run);
    sim.rt.viewer = outer;
    prepare(&mut run);
    let mut checker = Checker::new(sim.view().at(slot), &run);
    let verdict = checker.may_start(mode, aimed);
    if let Some(error) = checker.fault {
        sim.formula_failed(slot, Fault::AbilityNotFinite(ability), error);
    }
    let is_queued =
        mode == ActivationMode::Input && crate::input::note_press(sim, slot, &run, verdict.err());
    let mut stopped_by = None;
    let result = verdict.and_then(|()| {
        let has_handlers =
            sim.content.uses.handler(On::BeforeCast) && mode != ActivationMode::Passive;
        if has_handlers && let Err(effect) = handlers::before_cast(sim, slot, &mut run) {
            stopped_by = Some(effect);
            return Err(Refusal::new(sim.content, Reason::Blocked));
        }
        let outer = sim.rt.origin;
        sim.rt.origin = outer.deeper();
        let started =
            sim.nested(slot, Culprit::Ability(ability), |sim| start(sim, slot, def, &mut run));
        sim.rt.origin = outer;
        started.unwrap_or(Err(Reason::Limit)).map_err(|reason| Refusal::new(sim.content, reason))
    });
    if let Err(refusal) = result
        && !is_queued
        && mode.reports(def.starts_here(sim.view().at(slot)))
    {
        if (verdict.is_err() || stopped_by.is_some()) && sim.traces_refusal(mode.is_input()) {
            let owner = sim.view().at(slot);
            let mut traced =
                super::TracedRefusal::new(owner, &run, (mode, aimed), |_| verdict.is_err());
            traced.stopped_by = stopped_by;
            sim.rt.events.trace.refusals.push(traced);
        }
        report_refusal(sim, slot, ability, refusal);
    }
    sim.rt.scratch.runs.give_back(run);
    result
}

pub(crate) fn report_refusal(sim: &mut Sim<'_>, slot: Slot, ability: AbilityId, refusal: Refusal) {
    let (def, outer) = (&sim.content.abilities[ability], sim.rt.origin);
    def.net.mark(&mut sim.rt.origin, outer.predictor);
    sim.emit(slot, EventKind::AbilityRefused { ability, refusal });
    send_failure_cue(sim, slot, def, refusal);
    sim.rt.origin = outer;
}

pub(super) fn send_failure_cue(sim: &mut Sim<'_>, slot: Slot, def: &AbilityDef, refusal: Refusal) {
    if let Some(&(_, cue)) = def.failure_cues.iter().find(|(reason, _)| *reason == refusal.reason) {
        let mut params = CueParams::default();
        params.context.instigator = Some(sim.id(slot));
        send::execute(sim, slot, cue, &params);
    }
}

fn start(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &AbilityDef,
    run: &mut Box<Run>,
) -> Result<(), Reason> {
    let (serial, ability, actor, now) = (run.key.grant, run.ability, sim.id(slot), sim.rt.now);
    let is_exclusive = run.group != Group::Independent;
    if def.instancing == Instancing::Restart {
        end_where(sim, slot, Ending::Finished, |other| other.key.grant == serial);
        // The clean-up steps that just ran may have started it, or a blocker, or revoked it.
        let abilities = &sim.state(slot).abilities;
        if is_exclusive && abilities.has_blocker() {
            return Err(Reason::Group);
        }
        if abilities.is_active(serial) {
            return Err(Reason::Active);
        }
    }
    let grant = sim.edit(slot).abilities.edit().grant_mut(serial);
    let grant = grant.filter(|grant| !grant.is_leaving).ok_or(Reason::NotGranted)?;
    run.key.number = grant.starts.advance();
    (grant.last_start, grant.owes_start) = (Some(now), false);
    if !def.captures.is_empty() {
        run.take_snapshots(sim.view().at(slot));
    }
    def.program.allot(run);
    sim.rt.work.runs_started += 1;
    run.start_order = sim.rt.work.runs_started;
    let key = run.key;
    let cause = Cause::ABILITY.then(actor.to_bits()).then(ability.number().into());
    run.cause = cause.then(serial.0).then(key.number.0);
    sim.rt.origin.cause = run.cause;
    if sim.content.uses.once_per_cast {
        // A projectile or a zone belongs to the cast that made it.
        let left = sim.state(slot).extras.memory.params.number(Run::CAST);
        let left = left.filter(|_| def.activation == super::Activation::Spawn);
        // Unlike the cause, it leaves out the ability's id, which a patch may change.
        let own = Cause::ABILITY.then(actor.to_bits()).then(serial.0).then(key.number.0);
        run.bindings.set_number(Run::CAST, left.unwrap_or((own.to_bits() >> 16) as f64));
    }
    std::mem::swap(sim.edit(slot).abilities.edit().runs.push_spare(), run);
    def.net.mark(&mut sim.rt.origin, Some(actor));
    sim.emit(
        slot,
        EventKind::AbilityActivated { ability, handle: AbilityHandle { actor, serial } },
    );
    let main = Position { run: key, branch: 0 };
    steps::open_branch(sim, slot, main);
    if is_exclusive {
        replace_others(sim, slot, key);
    }
    for rules in def.all_rules(sim.state(slot).abilities.table(sim.content)) {
        if !rules.cancels.is_empty() {
            cancel_tagged(sim, slot, &rules.cancels, Some(serial));
        }
    }
    if def.cancel_if.tags.matches(&sim.state(slot).tags) {
        end_where(sim, slot, Ending::Cancelled, |other| other.key == key);
    } else if def.cancel_if.formula.is_some() {
        sim.wake_each_tick(slot);
        super::watch::review_cancel_if(sim, slot, |_, _| true);
    }
    if def.is_cast_at_start && sim.content.uses.handler(On::Cast) {
        handlers::after_cast(sim, slot, key, 0.0);
    }
    sim.queue_task(slot, crate::sim::Task::Resume(main));
    Ok(())
}

pub(super) fn replace_others(sim: &mut Sim<'_>, slot: Slot, key: RunKey) {
    end_where(sim, slot, Ending::Cancelled, |other| {
        other.key != key && other.group == Group::Replaceable
    });
}

/// Tries each on-spawn ability that has yet to start.
pub(crate) fn start_passives(sim: &mut Sim<'_>, slot: Slot) {
    let mut cursor = Serial::default();
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        if grant.owes_start {
            sim.rt.actors[slot].hints.interests = super::Interests::ALL;
            let _tried_again_later =
                activate(sim, slot, grant.serial, ActivationMode::Passive, Aim::Chosen);
        }
    }
    if sim.rt.actors[slot].hints.interests == super::Interests::ALL {
        note_interests(sim, slot);
    }
}

/// Lets an actor's abilities react to one of its events: cancellations, then waits, then triggers.
pub(crate) fn react(sim: &mut Sim<'_>, slot: Slot, event: EventKind, listeners: super::Listeners) {
    let hears = |owner: ActorRef<'_>, run: &Run| listeners.has_run(owner.state(), run, event);
    let (content, toggled) = (sim.content, event.tag_toggled());
    // Earlier reactions may have toggled the tag back, so `tag_present` goes by what is held now.
    if let Some((tag, _)) = toggled {
        let must_end = |owner: ActorRef<'_>, run: &Run| {
            let def = &content.abilities[run.ability];
            let lost = |t: &Trigger| matches!(*t, Trigger::TagPresent(own) if own == tag && !owner.has_tag(tag));
            def.cancel_if.tags.matches(owner.tags()) || def.triggers.iter().any(lost)
        };
        super::end::end_where_on(sim, slot, Ending::Cancelled, must_end);
    }
    if matches!(event, EventKind::TagChanged { .. } | EventKind::AttributeChanged { .. }) {
        super::watch::review_cancel_if(sim, slot, hears);
    }
    if sim.rt.actors[slot].hints.handlers {
        handlers::on_event(sim, slot, event, listeners.effect);
    }
    steps::notify_runs(sim, slot, WakeSignal::Event(event), hears);
    let mut cursor = Serial::default();
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        let owner = sim.view().at(slot);
        let is_triggered_by = |trigger: &Trigger| match (*trigger, event) {
            (Trigger::Event(wanted), EventKind::Gameplay { tag, .. }) => tag.matches(wanted),
            (Trigger::TagAdded(tag), _) => toggled == Some((tag, true)),
            (Trigger::TagPresent(tag), _) => {
                toggled == Some((tag, true))
                    && owner.has_tag(tag)
                    && !owner.state().abilities.is_active(grant.serial)
            }
            _ => false,
        };
        if content.abilities[grant.ability].triggers.iter().any(is_triggered_by)
            && listeners.has_grant(owner.state(), grant.serial)
        {
            let aim = match event {
                EventKind::Gameplay { detail, .. } => Aim::Event(detail),
                _ => Aim::Chosen,
            };
            let _refusal_is_reported =
                activate(sim, slot, grant.serial, ActivationMode::Triggered, aim);
        }
    }
    start_passives(sim, slot);
}

/// Makes a gameplay event the run's `event`, and its targets the run's if it has any.
pub(super) fn adopt_event(run: &mut Run, events: &Events, detail: Detail) {
    let event = run.event.edit();
    if events.read_gameplay_event(detail, event) && !event.targets.is_empty() {
        run.targets.clear();
        run.targets.extend(event.targets.iter().cloned());
    }
}

impl Run {
    /// A parameter that marks a run that a `cast` step started, and what that summons.
    pub(crate) const TRIGGERED: Name = Name::of("#triggered");
    /// A parameter that tells a run from all others, and goes on to its effects and summons.
    pub(crate) const CAST: Name = Name::of("#cast");

    pub(super) fn aim_at_items(&mut self, items: &Items) {
        self.targets.clear();
        self.targets.extend(items.targets());
    }
    pub(crate) fn aim_at(&mut self, targets: &[Target]) {
        self.targets.clear();
        self.targets.extend(targets.iter().cloned());
    }
}
