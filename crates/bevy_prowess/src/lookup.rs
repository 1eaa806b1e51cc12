use prowess::{AbilityId, AbilitySetId, AttributeId, Content, EffectId, Named, Tag, UnknownName};

/// A definition or tag, as a name or as an id. Both convert into it.
///
/// A name is searched for at each use, and stays right when content is reloaded. An id is faster:
/// keep it in a resource made by [`insert_from_content`](crate::ContentAppExt::insert_from_content).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookup<'a, T> {
    /// Its name in content.
    Name(&'a str),
    /// Its id in the current content.
    Id(T),
}

impl<T: Named> Lookup<'_, T> {
    #[inline]
    pub(crate) fn find(self, content: &Content) -> Result<T, UnknownName> {
        match self {
            Self::Name(name) => content.find(name),
            Self::Id(id) => Ok(id),
        }
    }
}

impl<'a, T> From<&'a str> for Lookup<'a, T> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a, T> From<&'a String> for Lookup<'a, T> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

macro_rules! from_ids {
    ($($id:ty),*) => {$(
        impl From<$id> for Lookup<'_, $id> {
            fn from(id: $id) -> Self {
                Self::Id(id)
            }
        }
    )*};
}

from_ids!(AbilityId, AbilitySetId, AttributeId, EffectId, Tag);
