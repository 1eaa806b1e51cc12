use serde::{Deserialize, Serialize};

use crate::error::finite;
use crate::ids::{AffixId, AttributeId};
use crate::visibility::Circle;
use crate::{Content, Error, Op, limits};

/// A modifier made at run time, which a [`Spec`](crate::Spec) carries besides its effect's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddedModifier {
    pub(crate) attribute: AttributeId,
    pub(crate) op: Op,
    pub(crate) value: f64,
    pub(crate) channel: u8,
    pub(crate) affix: Option<AffixId>,
}

impl AddedModifier {
    /// A modifier in channel 0.
    pub fn new(attribute: AttributeId, op: Op, value: f64) -> Self {
        Self { attribute, op, value: value + 0.0, channel: 0, affix: None }
    }

    /// Sets the channel, from 0 to 9.
    #[must_use]
    pub fn with_channel(self, channel: u8) -> Self {
        Self { channel, ..self }
    }

    /// Names the affix that it stands for, as when a game reads an item back from its own records.
    #[must_use]
    pub(crate) fn with_affix(self, affix: AffixId) -> Self {
        Self { affix: Some(affix), ..self }
    }

    /// What it changes.
    pub fn attribute(self) -> AttributeId {
        self.attribute
    }

    /// How it changes it.
    pub fn op(self) -> Op {
        self.op
    }

    /// By how much, for one stack.
    pub fn value(self) -> f64 {
        self.value
    }

    /// Its channel.
    pub fn channel(self) -> u8 {
        self.channel
    }

    /// The affix that it was rolled from.
    pub fn affix(self) -> Option<AffixId> {
        self.affix
    }

    /// Checks that its ids belong to `content`, and that its numbers can be used.
    pub fn validate(self, content: &Content) -> Result<(), Error> {
        content.check(self.attribute)?;
        self.affix.into_iter().try_for_each(|affix| content.check(affix))?;
        finite(self.value)?;
        if self.channel < limits::CHANNELS {
            Ok(())
        } else {
            Err(Error::NoSuchChannel(self.channel))
        }
    }

    /// A secret one keeps its place in the list, by which held modifiers are told apart.
    pub(crate) fn redact(&mut self, content: &Content, circle: Circle) {
        if !circle.sees_attribute(content, self.attribute) {
            *self = Self::new(self.attribute, Op::Add, 0.0);
        }
    }
}
