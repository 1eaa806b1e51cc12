use super::{Party, Read};
use crate::tags::Tag;

/// The kind of definition that a formula stands in, which decides the words that it may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    #[default]
    Attribute,
    Effect,
    /// The values of an execution, which may also read temporaries.
    Execution,
    /// A reaction, whose holder is this party to the hit.
    Reaction(Party),
    Affix,
    /// An ability's cost, cooldown and checks, which are evaluated before it runs.
    Activation,
    Steps,
}

/// What the formulas of one definition share, gathered while they are parsed.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) kind: ScopeKind,
    /// Every read so far, in order.
    pub(crate) reads: Vec<Read>,
    /// The distinct reads whose values are kept.
    pub(crate) captures: Vec<Read>,
    pub(crate) required_callers: Vec<Tag>,
    /// An effect reads the numbers of the event that it is applied for.
    pub(crate) reads_event: bool,
    /// The names of an ability's locals. Those that the compiler adds have none.
    pub(crate) locals: Vec<String>,
}

impl Scope {
    pub(crate) fn new(kind: ScopeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn is_effect(&self) -> bool {
        matches!(self.kind, ScopeKind::Effect | ScopeKind::Execution | ScopeKind::Reaction(_))
    }

    pub(super) fn sees_holder_alone(&self) -> bool {
        matches!(self.kind, ScopeKind::Attribute | ScopeKind::Affix)
    }

    /// The party that a bare attribute name means.
    pub(crate) fn holder(&self) -> Party {
        match self.kind {
            ScopeKind::Activation | ScopeKind::Steps => Party::Source,
            ScopeKind::Reaction(holder) => holder,
            _ => Party::Target,
        }
    }

    /// The reads from number `first` on that are not snapshots.
    pub(crate) fn live_reads_since(&self, first: usize) -> Vec<Read> {
        self.reads[first..].iter().filter(|read| !read.snapshot).cloned().collect()
    }

    pub(super) fn note(&mut self, mut read: Read) -> Read {
        let Read { party, snapshot, .. } = read;
        let is_kept = match self.kind {
            ScopeKind::Effect | ScopeKind::Execution => snapshot || party == Party::Source,
            ScopeKind::Steps => snapshot,
            ScopeKind::Attribute
            | ScopeKind::Reaction(_)
            | ScopeKind::Affix
            | ScopeKind::Activation => false,
        };
        if is_kept {
            let same = |kept: &Read| {
                (kept.party, &kept.probe, kept.snapshot) == (party, &read.probe, snapshot)
            };
            let known = self.captures.iter().position(same);
            read.capture = Some(known.unwrap_or(self.captures.len()));
            if known.is_none() {
                self.captures.push(read.clone());
            }
        }
        self.reads.push(read.clone());
        read
    }
}
