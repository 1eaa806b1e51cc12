use super::Reader;
use crate::source::Node;

/// An enum whose variants are written as words in content.
#[doc(hidden)]
pub trait Keyword: Copy + PartialEq + 'static {
    const ALL: &'static [(&'static str, Self)];

    fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
    }

    fn read_keyword(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let words = Vec::from_iter(Self::ALL.iter().map(|&(word, _)| word));
        reader.word(node, &words).map(|at| Self::ALL[at].1)
    }
}

/// Declares enums with the word for each variant. The first variant is the default.
macro_rules! keywords {
    ($(
        $(#[$doc:meta])*
        $visibility:vis enum $name:ident {
            $(#[$first_doc:meta])* $first:ident = $first_word:literal,
            $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize,
            serde::Deserialize,
        )]
        #[non_exhaustive]
        $visibility enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$variant_doc])* $variant,)*
        }

        impl $crate::content::Keyword for $name {
            const ALL: &'static [(&'static str, Self)] =
                &[($first_word, Self::$first), $(($word, Self::$variant),)*];
        }

        impl $crate::content::FromContent for $name {
            fn read(
                node: &$crate::source::Node,
                reader: &mut $crate::content::Reader<'_>,
            ) -> Option<Self> {
                $crate::content::Keyword::read_keyword(node, reader)
            }
        }

        /// The word that content uses.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self {
                    Self::$first => $first_word,
                    $(Self::$variant => $word,)*
                })
            }
        }
    )*};
}
pub(crate) use keywords;
