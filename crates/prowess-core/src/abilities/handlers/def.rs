use crate::Tag;
use crate::abilities::read::seconds;
use crate::abilities::{Interests, Program};
use crate::content::{FromContent, Keys, Reader, Spanned, keywords};
use crate::formula::{Expr, Name, ScopeKind, Selector, Test};
use crate::ids::{AbilityId, AttributeId, EffectId};
use crate::source::Node;
use crate::store::Key;

keywords! {
    /// What a handler runs on.
    pub enum On {
        /// The effect takes hold or, if it is instant, is executed.
        Apply = "apply",
        /// It ticks.
        Tick = "tick",
        /// It is applied again.
        Restack = "restack",
        /// Its time runs out.
        Expire = "expire",
        /// It is removed early.
        Remove = "remove",
        /// It expires or is removed.
        End = "end",
        /// Its holder is about to take a hit.
        BeforeHitTaken = "before_hit_taken",
        /// Its holder is about to deal a hit to another.
        BeforeHitDealt = "before_hit_dealt",
        /// Its holder has taken a hit.
        HitTaken = "hit_taken",
        /// Its holder has dealt a hit to another.
        HitDealt = "hit_dealt",
        /// Its holder's attribute has run out.
        Death = "death",
        /// Its holder has made another's attribute run out.
        Kill = "kill",
        /// One of its holder's abilities is about to start.
        BeforeCast = "before_cast",
        /// One of its holder's abilities has been paid for.
        Cast = "cast",
        /// One of its holder's runs has ended.
        CastEnd = "cast_end",
        /// Another's ability is about to act on its holder for the first time.
        BeforeTargeted = "before_targeted",
        /// Another's ability has acted on its holder for the first time.
        Targeted = "targeted",
        /// Its holder is about to be given an effect.
        BeforeEffectTaken = "before_effect_taken",
        /// Its holder is about to give an effect.
        BeforeEffectDealt = "before_effect_dealt",
        /// Its holder has been given an effect.
        EffectTaken = "effect_taken",
        /// Its holder has given an effect.
        EffectDealt = "effect_dealt",
        /// Another of its holder's effects has ended.
        EffectLost = "effect_lost",
        /// Its holder gets a gameplay event.
        Event = "event",
        /// Its holder's attribute changes.
        Change = "change",
        /// Its holder's place has changed since the last tick.
        Moved = "moved",
    }

    /// What a handler runs at most once for.
    pub enum OncePer {
        /// Each run of an ability, with all its effects and projectiles.
        Cast = "cast",
    }
}

impl On {
    /// Whether it is a moment in the life of the handler's own effect.
    pub(crate) fn is_own(self) -> bool {
        self <= Self::End
    }

    pub(crate) fn is_of_hit(self) -> bool {
        (Self::BeforeHitTaken..=Self::HitDealt).contains(&self)
    }

    pub(crate) fn is_of_dealing(self) -> bool {
        use On::*;
        matches!(self, BeforeHitDealt | HitDealt | BeforeEffectDealt | EffectDealt)
    }

    pub(crate) fn is_of_cast(self) -> bool {
        (Self::BeforeCast..=Self::Targeted).contains(&self)
    }

    pub(crate) fn is_before(self) -> bool {
        use On::*;
        matches!(
            self,
            BeforeHitTaken
                | BeforeHitDealt
                | BeforeCast
                | BeforeTargeted
                | BeforeEffectTaken
                | BeforeEffectDealt
        )
    }

    /// Whether a handler passes over what it has itself led to. Deaths may chain, as they run out.
    pub(super) fn ignores_own_doing(self) -> bool {
        !self.is_own() && !matches!(self, Self::Death | Self::Kill)
    }
}

table! {
    pub(crate) struct HandlerDef for Handler.0 {
        /// What it runs on.
        pub(crate) on: On [inline = enter_scope];
        /// The meta attribute that the hits go through, or the attribute that changes or runs out.
        pub(crate) attribute: Option<Spanned<AttributeId>> => set(into String);
        /// The gameplay event. Its descendants count too.
        pub(super) tag: Option<Tag> => set(into String);
        /// Only for these abilities, or what they make: a name, a condition on tags, or a list.
        pub(super) abilities: Selector<AbilityId> => also(into String);
        /// Only for these effects, or the hits that they deal, in the same way.
        pub(super) effects: Selector<EffectId> => also(into String);
        /// It runs only if this condition or formula holds.
        pub(super) only_if: Test => set(into String);
        /// The probability that it runs, from 0 to 1.
        pub(super) chance: Option<Expr> [within = 0.0..=1.0] => set(into Magnitude);
        /// The seconds before it can run again for the same holder.
        pub(super) cooldown: Option<Expr> [read = seconds] => set(into Magnitude);
        /// With `cast`, it runs at most once for each run of an ability that leads to it.
        pub(crate) once_per: Option<OncePer> => set(OncePer);
        /// Handlers and reactions with a lower order act first.
        pub(crate) order: f64 => set(into f64);
        pub(crate) program: Program [from = Program::read_handler];
    }
    indirect {
        /// What it does. They cannot wait.
        steps;
    }
    derived {
        /// Where the compiler has put `program`.
        pub(crate) steps: AbilityId = AbilityId::unset(),
        /// What its cooldown, and the casts that it has run for, are kept under.
        pub(crate) name: Name,
    }
}

impl HandlerDef {
    /// The events of its holder that it must hear of.
    pub(crate) fn interests(&self) -> Interests {
        match (self.on, self.tag) {
            (On::Event, Some(tag)) => Interests::gameplay_events(tag),
            (On::Change, _) => Interests::ATTRIBUTES,
            _ => Interests::NONE,
        }
    }
}

/// Reads `on`, which decides the other keys and the steps that it may have.
fn enter_scope(keys: &mut Keys<'_, '_>) -> Option<On> {
    let on: Option<On> = keys.required("on");
    // With a mistake in `on`, no step is out of place.
    keys.reader().scope.kind = ScopeKind::Handler(on.unwrap_or(On::BeforeHitTaken));
    let on = on?;
    let has_attribute = on.is_of_hit() || matches!(on, On::Death | On::Kill | On::Change);
    for (key, is_needed) in [("attribute", has_attribute), ("tag", on == On::Event)] {
        if is_needed {
            keys.require(key);
        } else {
            keys.forbid(&[key], &format!("another `on`: `{on}` has no {key}"));
        }
    }
    let no_use = format!("another `on`: `{on}` is not about those");
    if on.is_own() || matches!(on, On::BeforeCast | On::Event | On::Change | On::Moved) {
        keys.forbid(&["once_per"], &format!("another `on`: `{on}` does not know of a run"));
    }
    if on.is_own() || matches!(on, On::Change | On::Moved) {
        keys.forbid(&["abilities", "effects"], &no_use);
    } else if on.is_of_cast() {
        keys.forbid(&["effects"], &no_use);
    }
    Some(on)
}

impl FromContent for HandlerDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let def = reader.in_scope(reader.scope.kind, |reader| reader.table(node, Self::read_keys));
        reader.scope.locals.clear();
        reader.scope.lists.clear();
        def
    }
}
