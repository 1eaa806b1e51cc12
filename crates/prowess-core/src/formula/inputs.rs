//! What the words of a formula mean in each place where one can stand.

use std::cell::Cell;

use super::{Items, Part, Party, Read, Variable};
use crate::abilities::Run;
use crate::actors::ActorState;
use crate::attributes::{Attributes, Modifier, PendingHit, aggregate};
use crate::effects::{Captured, ModifierDef, ScopedSubject, pooled_afresh};
use crate::ids::{AttributeId, Serial};
use crate::store::Key;
use crate::{ActorId, ActorRef, Error, MissingInput, ModifierFilter, Spec, Tag, TagSet, Target};

/// What a formula is evaluated against.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    /// The actor that holds the attribute, effect or ability, or that an effect is applied to.
    pub(super) holder: ActorRef<'a>,
    pub(super) site: Site<'a>,
    /// The attributes of each party that is known to be read live, to save finding it for each read.
    pub(super) parties: [Option<&'a Attributes>; 2],
    /// Gets the first failure that has a better reason than a number that is not finite.
    pub(super) failure: Option<&'a Cell<Option<Error>>>,
    pub(super) bound: Option<&'a super::context::Bound<'a>>,
}

/// What the formula is part of.
#[derive(Clone, Copy)]
pub(crate) enum Site<'a> {
    /// An attribute or an affix, which sees only its holder.
    Actor { level: f64 },
    /// An effect that has, or is about to have, `stacks`. Only an execution sees scoped modifiers.
    Effect { spec: &'a Spec, stacks: u32, is_execution: bool },
    /// A reaction of the effect `held`.
    Reaction { held: &'a Spec, hit: &'a PendingHit<'a> },
    /// A modifier's condition, with the parties of whoever reads the modifier.
    Pair { target: Option<&'a ActorState>, source: Option<&'a ActorState> },
    /// A handler, or an ability, which may not have started yet. `recipient` takes the place of its first target.
    Run { run: &'a Run, recipient: Option<&'a Target> },
}

impl<'a> Inputs<'a> {
    #[inline]
    pub(crate) fn new(holder: ActorRef<'a>, site: Site<'a>) -> Self {
        let own = Some(&holder.state().attributes);
        let parties = match site {
            Site::Actor { .. } | Site::Effect { is_execution: false, .. } => [own, None],
            Site::Run { run, .. } if run.handling.written().is_none() => [None, own],
            _ => [None, None],
        };
        Self { holder, site, parties, failure: None, bound: None }
    }

    #[inline]
    pub(crate) fn of_actor(holder: ActorRef<'a>) -> Self {
        Self::new(holder, Site::Actor { level: f64::NAN })
    }

    #[inline]
    pub(crate) fn of_effect(holder: ActorRef<'a>, spec: &'a Spec) -> Self {
        Self::new(holder, Site::Effect { spec, stacks: spec.stacks, is_execution: false })
    }

    /// For an instant effect whose source has been found.
    #[inline]
    pub(crate) fn with_source(mut self, source: Option<&'a ActorState>) -> Self {
        self.parties[Party::Source as usize] = source.map(|source| &source.attributes);
        self
    }

    /// Evaluates a formula again, so that one which succeeds pays nothing for the explanation.
    #[cold]
    pub(super) fn explain_failure(&self, evaluate: impl FnOnce(&Inputs<'_>)) -> Error {
        let failure = Cell::new(None);
        evaluate(&Inputs { failure: Some(&failure), ..*self });
        failure.get().unwrap_or(Error::NotFinite)
    }

    pub(super) fn fail(&self, error: Error) -> f64 {
        self.failure.into_iter().for_each(|first| first.set(first.get().or(Some(error))));
        f64::NAN
    }

    /// The actor that is read live as `party`.
    pub(super) fn actor(&self, party: Party) -> Option<&'a ActorState> {
        let view = self.holder.view;
        match (self.site, party) {
            // A lasting effect reads its source from its captures, so that its holder can be replayed alone.
            (Site::Effect { spec: &Spec { effect, source: Some(id), .. }, .. }, Party::Source)
                if id != self.holder.id() =>
            {
                view.rt.actors.state_of(id).filter(|_| !view.content.effects[effect].is_lasting())
            }
            (Site::Pair { target, .. }, Party::Target) => target,
            (Site::Pair { source, .. }, Party::Source) => source,
            (Site::Reaction { hit, .. }, Party::Target) => Some(view.at(hit.target).state()),
            // To the holder of a `dealt` reaction, `source` is itself.
            (Site::Reaction { hit, .. }, Party::Source) if hit.target == self.holder.slot => {
                let attackers = [hit.spec?.source, hit.spec?.instigator()];
                attackers.into_iter().find_map(|id| view.rt.actors.state_of(id?))
            }
            (Site::Run { run, recipient }, Party::Target) => {
                let first = || run.targets.iter().find_map(Target::actor);
                let body = view.actor(recipient.map_or_else(first, Target::actor)?).ok()?;
                Some(body.owner_or_self().state())
            }
            _ => Some(self.holder.state()),
        }
    }

    /// The current value, if it can be taken as it is stored.
    #[inline(always)]
    pub(super) fn stored(&self, id: AttributeId, party: Party) -> Option<f64> {
        let value = self.parties[party as usize]?.get(id)?;
        (!self.holder.view.content.attributes[id].is_pooled_by_readers).then_some(value.current)
    }

    /// NaN for an attribute that is missing.
    #[inline(never)]
    pub(crate) fn read(&self, read: &Read) -> f64 {
        // To a handler, its parties are those of its effect.
        if let Some(spec) = self.run().and_then(|_| self.spec()) {
            let site = Site::Effect { spec, stacks: spec.stacks, is_execution: false };
            return Self { site, ..*self }.read(read);
        }
        let value = match (self.site, self.live_actor(read)) {
            (Site::Run { run, recipient }, _) if let Some(kept) = run.snapshot(read, recipient) => {
                kept
            }
            (_, Some(actor)) => self.read_live(actor, read),
            (Site::Effect { spec, .. }, None) => self.read_captured(spec, read),
            (_, None) => 0.0,
        };
        if value.is_nan() { self.note_lack(self.lacking(read), read) } else { value }
    }

    /// Reads the first actor of `items`. With none, it gives 0, as for a missing target.
    pub(super) fn read_of(&self, items: &Items, read: &Read) -> f64 {
        let view = self.holder.view;
        let Some(actor) = items.iter().find_map(|item| item.actor(view)) else { return 0.0 };
        match self.read_live(actor.state(), read) {
            value if value.is_nan() => {
                self.note_lack(view.lacking(actor.state(), &read.probe), read)
            }
            value => value,
        }
    }

    #[cold]
    fn note_lack(&self, actor: Option<ActorId>, read: &Read) -> f64 {
        actor.zip(read.attribute()).map_or(f64::NAN, |(actor, (attribute, _))| {
            self.fail(Error::MissingInput(MissingInput { actor, attribute, formula: read.formula }))
        })
    }

    fn live_actor(&self, read: &Read) -> Option<&'a ActorState> {
        let is_captured = read.snapshot && matches!(self.site, Site::Effect { .. });
        self.actor(read.party).filter(|_| !is_captured)
    }

    /// The actor that `read` asks, if the attribute is missing on it.
    pub(crate) fn lacking(&self, read: &Read) -> Option<ActorId> {
        match (self.live_actor(read), self.site) {
            (Some(actor), _) => self.holder.view.lacking(actor, &read.probe),
            (None, Site::Effect { spec, .. }) if spec.captured(read).is_missing => {
                if read.party == Party::Source { spec.source } else { Some(self.holder.id()) }
            }
            _ => None,
        }
    }

    fn read_live(&self, actor: &'a ActorState, read: &Read) -> f64 {
        let view = self.holder.view;
        if let Some((id, part)) = read.attribute()
            && part != Part::Base
            && view.content.attributes[id].is_pooled_by_readers
        {
            let modifiers = view.modifiers_behind(actor, &read.probe);
            let is_scoped = self.scoped(ScopedSubject::Capture(read.party, id)).next().is_some();
            if is_scoped || modifiers.clone().any(|held| self.counts(&held) == held.is_qualified) {
                return self.pool(
                    read.party,
                    (id, part),
                    Captured::base(view, actor, id),
                    modifiers,
                );
            }
        }
        view.probe(actor, &read.probe)
    }

    fn read_captured(&self, spec: &Spec, read: &Read) -> f64 {
        let content = self.holder.view.content;
        match pooled_afresh(content, &content.effects[spec.effect], read) {
            Some(wanted) => {
                self.pool(read.party, wanted, spec.captured(read), spec.captured_modifiers(read))
            }
            None => spec.captured(read).number(),
        }
    }

    /// An attribute's value from the modifiers that count here.
    fn pool(
        &self,
        party: Party,
        (id, part): (AttributeId, Part),
        base: Captured,
        modifiers: impl Iterator<Item = Modifier> + Clone,
    ) -> f64 {
        let counted = modifiers.filter(|modifier| self.counts(modifier));
        let all = counted.chain(self.scoped(ScopedSubject::Capture(party, id)));
        self.holder.view.content.attributes[id].part(part, base.number(), base.range(), all)
    }

    /// A modifier with no definition has no conditions.
    fn counts(&self, held: &Modifier) -> bool {
        let def = ModifierDef::of(self.holder.view.content, held);
        match self.site {
            Site::Actor { .. } | Site::Pair { .. } => !held.is_qualified,
            _ => def.is_none_or(|def| self.qualifies(def) == Ok(true)),
        }
    }

    /// Whether this site's source and target pass a modifier's own conditions.
    pub(crate) fn qualifies(&self, modifier: &ModifierDef) -> Result<bool, Error> {
        let (view, none) = (self.holder.view, TagSet::new());
        let (content, target) = (view.content, self.actor(Party::Target));
        let source = match self.site {
            Site::Effect { spec, .. } => spec.source.and_then(|id| view.rt.actors.state_of(id)),
            _ => self.actor(Party::Source),
        };
        let pair = &Self::new(self.holder, Site::Pair { target, source });
        let source_passes = match self.site {
            Site::Effect { spec, .. }
            | Site::Reaction { hit: &PendingHit { spec: Some(spec), .. }, .. } => {
                modifier.source_if.allows(&spec.source_tags(content), pair)
            }
            Site::Run { run, .. } => modifier
                .source_if
                .allows(&(self.holder.tags(), &content.abilities[run.ability].tags), pair),
            _ => modifier.source_if.allows(&none, pair),
        };
        match (self.site, target) {
            _ if !source_passes? => Ok(false),
            (Site::Effect { spec, .. }, _) => modifier.target_if.allows(spec.target_tags(), pair),
            (_, Some(target)) => modifier.target_if.allows(&target.tags, pair),
            (_, None) => {
                Ok(modifier.target_if.formula.is_none() && modifier.target_if.tags.allows(&none))
            }
        }
    }

    fn scoped(&self, subject: ScopedSubject) -> impl Iterator<Item = Modifier> + Clone {
        let (mut outside, mut all) = (*self, &[][..]);
        if let Site::Effect { spec, is_execution: is_execution @ true, .. } = &mut outside.site {
            (all, *is_execution) = (&self.holder.view.content.effects[spec.effect].scoped, false);
        }
        all.iter().filter(move |scoped| scoped.subject == subject).map(move |scoped| {
            let (value, nobody) =
                (scoped.value.raw(&outside), (Key::unset(), Serial::default(), 0));
            Modifier {
                channel: scoped.channel,
                ..Modifier::new(Key::unset(), scoped.op, value, nobody)
            }
        })
    }

    /// NaN for one that this site lacks.
    pub(super) fn variable(&self, variable: Variable) -> f64 {
        let (level, stacks, event) = match self.site {
            Site::Actor { level } => (level, 1, None),
            Site::Effect { spec, stacks, .. } => (spec.level, stacks, spec.event()),
            Site::Reaction { held, hit } => (held.level, held.stacks, Some(hit.numbers)),
            Site::Pair { .. } => (f64::NAN, 1, None),
            Site::Run { run, .. } => {
                let (level, stacks) =
                    self.spec().map_or((run.level, 1), |it| (it.level, it.stacks));
                (level, stacks, Some(run.event.numbers()))
            }
        };
        match (variable, self.site) {
            (Variable::Level, _) => level,
            (Variable::Stacks, _) => stacks.into(),
            (Variable::Temporary(tag), _) => {
                aggregate(0.0, self.scoped(ScopedSubject::Temporary(tag)), ModifierFilter::All)
            }
            (Variable::Local(at), Site::Run { run, .. }) => {
                *run.locals.get(at).unwrap_or(&f64::NAN)
            }
            (Variable::TargetCount, Site::Run { run, .. }) => run.targets.len() as f64,
            (Variable::Elapsed, Site::Run { run, .. }) => {
                (self.holder.own_time() - run.started_at).seconds()
            }
            _ => event.map_or(f64::NAN, |event| event.variable(variable)),
        }
    }

    pub(super) fn caller(&self, tag: Tag) -> Option<f64> {
        self.spec()?.caller(tag)
    }
}
