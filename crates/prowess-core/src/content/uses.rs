use super::compiled::Content;
use crate::abilities::handlers::On;
use crate::effects::EffectDef;
use crate::formula::Watch;

/// The features that some definition uses. The simulation passes over the others.
#[derive(Default)]
pub(crate) struct Uses {
    pub(crate) adjustments: bool,
    /// A formula that must stay up to date reads effects or variables.
    pub(crate) holdings: bool,
    /// Such a formula reads places or times, or a formula reads `past`.
    pub(crate) watching: bool,
    /// A handler has `once_per`, so runs hand their identity on.
    pub(crate) once_per_cast: bool,
    /// An effect has `interacts_if` or `found_if`.
    pub(crate) interactions: bool,
    /// An aura finds what is untargetable, so projectiles look out for auras.
    pub(crate) walls: bool,
    /// A handler hears of the hits or effects that its holder deals.
    pub(crate) strikes: bool,
    /// What clients need to know of other actors' casts.
    pub(crate) last_casts: Vec<crate::formula::Selector<crate::AbilityId>>,
    /// A bit for each [`On`].
    handlers: u32,
}

impl Uses {
    pub(super) fn of(content: &Content) -> Self {
        let effects = || content.effects.iter().map(|(_, effect)| effect);
        let abilities = || content.abilities.iter().map(|(_, ability)| ability);
        let of_attributes =
            content.attributes.iter().flat_map(|(_, it)| it.reads.iter().chain(&it.regen_reads));
        let mut live = effects().flat_map(EffectDef::live_reads).chain(of_attributes);
        let handlers = effects().flat_map(|effect| &effect.handlers);
        let scales = abilities().any(|ability| ability.program.scales());
        Self {
            adjustments: scales || effects().any(|effect| !effect.adjusts.is_empty()),
            holdings: live.any(|read| read.watches(Watch::Holdings) || read.watches(Watch::Always))
                || effects().any(|effect| effect.is_reviewed),
            watching: effects().any(|it| it.is_watching)
                || abilities().any(|it| it.has_histories() || it.polls_cancel_if(content, true)),
            once_per_cast: effects().flat_map(|it| &it.handlers).any(|it| it.once_per.is_some()),
            interactions: effects()
                .any(|it| !(it.interacts_if.is_empty() && it.found_if.is_empty())),
            walls: effects().flat_map(|it| &it.aura).any(|aura| aura.is_wall()),
            strikes: effects().flat_map(|it| &it.handlers).any(|it| it.on.is_of_dealing()),
            last_casts: crate::abilities::asked_last_casts(content),
            handlers: handlers.fold(0, |bits, handler| bits | 1 << handler.on as u32),
        }
    }

    #[inline]
    pub(crate) fn handler(&self, on: On) -> bool {
        self.handlers & 1 << on as u32 != 0
    }
}
