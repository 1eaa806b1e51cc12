//! A quick test for a caller that would try an ability on every tick.

use super::check::blocking_abilities;
use super::{AbilityRef, Group, Instancing};

impl AbilityRef<'_> {
    /// The checks that need no run. `true` means that it would be refused, and `false` that it may be.
    pub(crate) fn is_held_back(self) -> bool {
        let (owner, def, abilities) = (self.owner, self.def(), &*self.owner.state().abilities);
        let mut rules = def.all_rules(abilities.table(owner.view.content));
        rules.any(|it| it.requires.formula.is_none() && !it.requires.tags.allows(owner.tags()))
            || def.group != Group::Independent && abilities.has_blocker()
            || def.instancing == Instancing::Single && abilities.is_active(self.grant.serial)
            || self.charges() == Some(0)
            || !def.tags.is_empty() && blocking_abilities(owner, def).next().is_some()
    }
}
