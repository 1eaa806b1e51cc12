//! Input in a save.

use super::buffer::QueuedPress;
use super::{Input, InputState, TypedInput};
use crate::Target;
use crate::clocks::Timebase;
use crate::ids::{ActorId, Serial};
use crate::save::{Loader, Saver, Tree, format};

impl InputState {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Inputs {
        let Self {
            pending,
            held,
            pressed,
            released,
            requests,
            chosen,
            is_choice_given,
            aim,
            queued,
        } = self;
        let [held, pressed, released] =
            [held, pressed, released].map(|grants| grants.iter().map(|grant| grant.0).collect());
        format::Inputs {
            pending: pending.iter().map(|input| input.save(saver)).collect(),
            held,
            pressed,
            released,
            requests: requests.0,
            chosen: Target::save_all(chosen, saver),
            is_choice_given: Some(*is_choice_given),
            queued: queued.waiting.map(|(grant, until, reason)| {
                let targets = Target::save_all(&queued.targets, saver);
                (grant.0, saver.moment_on(Timebase::Own, until), reason.to_string(), targets)
            }),
            aim: aim.map(Into::into),
        }
    }

    pub(crate) fn load(
        saved: &format::Inputs,
        is_granted: impl Fn(&Serial) -> bool,
        loader: &mut Loader<'_>,
    ) -> Self {
        let format::Inputs {
            pending,
            held,
            pressed,
            released,
            requests,
            chosen,
            is_choice_given,
            aim,
            queued,
        } = saved;
        let [held, pressed, released] = [held, pressed, released]
            .map(|grants| grants.iter().copied().map(Serial).filter(&is_granted).collect());
        Self {
            pending: pending.iter().filter_map(|input| Input::load(input, loader)).collect(),
            held,
            pressed,
            released,
            requests: Serial(*requests),
            chosen: Target::load_all(chosen, loader),
            queued: queued.as_ref().map_or_else(
                QueuedPress::default,
                |(grant, until, reason, targets)| QueuedPress {
                    waiting: Some((
                        Serial(*grant),
                        loader.moment_on(Timebase::Own, *until),
                        loader.word(reason),
                    )),
                    targets: Target::load_all(targets, loader).into(),
                },
            ),
            is_choice_given: is_choice_given
                .unwrap_or(loader.holder.is_some_and(ActorId::is_summoned)),
            aim: aim.map(Into::into),
        }
    }
}

impl Input {
    fn save(&self, saver: &Saver<'_>) -> format::Input {
        use format::Input as Saved;
        let any = |target: &Option<Target>| target.as_ref().map(|target| target.save(saver));
        match self {
            Self::Press(tag) => Saved::Press(saver.name(*tag)),
            Self::Release(tag) => Saved::Release(saver.name(*tag)),
            Self::Activate(ability, target) => Saved::Activate(saver.name(*ability), any(target)),
            Self::CancelAbility(ability) => Saved::CancelAbility(saver.name(*ability)),
            Self::Confirm => Saved::Confirm,
            Self::Cancel => Saved::Cancel,
            Self::Choose(target) => Saved::Choose(any(target)),
            Self::ChooseAlso(target) => Saved::ChooseAlso(target.save(saver)),
            Self::Aim(direction) => Saved::Aim(direction.to_array()),
            Self::Typed(typed) => Saved::Typed(typed.save(saver)),
            Self::Barrier => Saved::Barrier,
        }
    }

    fn load(saved: &format::Input, loader: &mut Loader<'_>) -> Option<Self> {
        use format::Input as Saved;
        let any =
            |target: &Option<_>, loader: &mut Loader<'_>| Target::load(target.as_ref()?, loader);
        Some(match saved {
            Saved::Press(tag) => Self::Press(loader.find(tag)?),
            Saved::Release(tag) => Self::Release(loader.find(tag)?),
            Saved::Activate(ability, target) => {
                Self::Activate(loader.find(ability)?, any(target, loader))
            }
            Saved::CancelAbility(ability) => Self::CancelAbility(loader.find(ability)?),
            Saved::Confirm => Self::Confirm,
            Saved::Cancel => Self::Cancel,
            Saved::Choose(target) => Self::Choose(any(target, loader)),
            Saved::ChooseAlso(target) => Self::ChooseAlso(Target::load(target, loader)?),
            Saved::Aim(direction) => Self::Aim((*direction).into()),
            Saved::Typed(typed) => Self::Typed(TypedInput::load(typed, loader)?),
            Saved::Barrier => Self::Barrier,
        })
    }
}

impl TypedInput {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::TypedInput {
        let (kind, bytes, content) = (self.kind(saver.content), &self.bytes, saver.content);
        let shape = content.rules.states.get(kind).map(|kind| kind.shape);
        format::TypedInput {
            name: content.vocabulary.states.at(kind).unwrap_or_default().into(),
            value: shape.map_or(Tree::Null, |shape| saver.value(shape, bytes)),
        }
    }

    pub(crate) fn load(saved: &format::TypedInput, loader: &mut Loader<'_>) -> Option<Self> {
        let format::TypedInput { name, value } = saved;
        let kind = loader.state_kind(name)?;
        let registered = Some(loader.content.rules.states[kind]).filter(|kind| kind.is_input);
        let shape = loader.known(registered, "registered input", name)?.shape;
        Some(Self::new(loader.content, kind, loader.value(shape, value)?))
    }
}
