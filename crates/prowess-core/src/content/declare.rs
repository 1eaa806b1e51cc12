//! Declaring a key once, for its field, its reader, its Rust builder, the schema and editors' help.
//!
//! A key is its help as a doc comment, then `name: Type` or `field as name: Type`, then any of
//! these in brackets, in this order:
//!
//! | Option | Meaning |
//! |---|---|
//! | `required` | It has no default. |
//! | `default = value` | Its default, if not that of its type. |
//! | `within = range` | A formula that is a constant must lie in this range. |
//! | `read = function` | Reads its node, if not as its type does. |
//! | `needs = CONDITION` | It is an error without this [`Prerequisite`]. |
//! | `from = function` | Alone: the function reads the field from any keys of the table. |
//! | `inline = function` | The same, for a function that can fail. |
//!
//! Keys are read in order, and a closure may use the fields above it, each as an `Option`.
//!
//! A key ends with its builder method, if it has one of its own: `=> how setter(argument)`, as in
//! `define::macros`. The setter is called as the key unless it says otherwise.

use std::ops::RangeInclusive;

use super::{Keys, Note};
use crate::formula::Expr;

/// What else a table must hold for a key to make sense.
pub(crate) struct Prerequisite {
    pub(crate) is_met: fn(&Keys<'_, '_>) -> bool,
    /// Completes "`key` needs".
    pub(crate) text: &'static str,
}

/// Keys that [`keys!`] has declared, with the help of each.
pub(crate) struct Declared {
    pub(crate) names: &'static [&'static str],
    pub(crate) help: &'static [&'static str],
}

impl Keys<'_, '_> {
    pub(crate) fn check_prerequisite(&mut self, key: &str, prerequisite: Prerequisite) {
        if self.has(key) && !(prerequisite.is_met)(self) {
            self.forbid(&[key], prerequisite.text);
        }
    }

    pub(crate) fn check_constant<'e>(
        &mut self,
        key: &str,
        formula: impl Into<Option<&'e Expr>>,
        range: RangeInclusive<f64>,
    ) {
        if let Some(number) = formula.into().and_then(Expr::constant) {
            self.check_range(key, number, range);
        }
    }

    /// Gives a closure in a declaration the type of its argument.
    pub(crate) fn read_with<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        read(self)
    }

    /// The last help that a key is given counts.
    pub(crate) fn help(&self, key: &str, text: &'static str) {
        if !text.is_empty() {
            self.note(|| Note::Help(key.into(), text.trim()));
        }
    }

    pub(crate) fn describe(&self, declared: &Declared) {
        declared.names.iter().zip(declared.help).for_each(|(key, text)| self.help(key, text));
    }

    /// Inheritance is worked out before any reader runs.
    pub(crate) fn allow_extends(&mut self) {
        let help =
            "Another definition of this kind. Its keys are inherited unless they are given here.";
        self.help("extends", help);
        self.with("extends", |_, _| Some(()));
    }
}

/// Reads one field. It is `None` only if a required key is absent or wrong.
macro_rules! read_key {
    ($keys:ident, $key:ident $($field:ident)?: $type:ty, [$($help:literal)*], $($option:tt)*) => {{
        $keys.help(stringify!($key), concat!("", $($help),*));
        read_key!(@field $keys, stringify!($key), $type, $($option)*)
    }};
    (@field $keys:ident, $key:expr, $type:ty, from = $from:expr) => {
        Some::<$type>($keys.read_with($from))
    };
    (@field $keys:ident, $key:expr, $type:ty, inline = $from:expr) => {
        $keys.read_with($from).map(Into::<$type>::into)
    };
    (@field $keys:ident, $key:expr, $type:ty, required $(, $($rest:tt)*)?) => {{
        $keys.require($key);
        read_key!(@value $keys, $key, $type, $($($rest)*)?)
    }};
    (@field $keys:ident, $key:expr, $type:ty, default = $default:expr $(, $($rest:tt)*)?) => {
        read_key!(@value $keys, $key, $type, $($($rest)*)?).or_else(|| Some($default))
    };
    (@field $keys:ident, $key:expr, $type:ty, $($rest:tt)*) => {
        Some(read_key!(@value $keys, $key, $type, $($rest)*).unwrap_or_default())
    };
    (@value $keys:ident, $key:expr, $type:ty, within = $range:expr $(, $($rest:tt)*)?) => {
        read_key!(@value $keys, $key, $type, $($($rest)*)?)
            .inspect(|value| $keys.check_constant($key, value, $range))
    };
    (@value $keys:ident, $key:expr, $type:ty, read = $read:expr $(, needs = $needs:expr)?) => {{
        $($keys.check_prerequisite($key, $needs);)?
        $keys.with($key, $read).map(Into::<$type>::into)
    }};
    (@value $keys:ident, $key:expr, $type:ty, $(needs = $needs:expr)?) => {
        read_key!(@value $keys, $key, $type,
            read = <$type as $crate::content::FromContent>::read $(, needs = $needs)?)
    };
}

macro_rules! default_of {
    (default = $default:expr $(, $($rest:tt)*)?) => {
        $default
    };
    ($($rest:tt)*) => {
        Default::default()
    };
}

/// Adds the methods of some keys to each of their builders.
macro_rules! key_setters {
    ($($builder:ident.$inside:tt),*; $keys:tt) => {
        const _: () = {
            #[allow(unused_imports, reason = "an argument may name any builder")]
            use $crate::define::*;
            $(impl $crate::define::$builder {
                key_setters!(@each $inside $keys);
            })*
        };
    };
    (@each $inside:tt [$($key:tt $help:tt [$($setter:tt)*])*]) => {
        $(key_setters!(@one $inside $key $help $($setter)*);)*
    };
    (@one $inside:tt $key:tt $help:tt) => {};
    (@one $inside:tt [$key:ident $($field:ident)?] $help:tt $how:ident($($argument:tt)+)) => {
        key_setters!(@one $inside [$key] $help $how $key($($argument)+));
    };
    (@one $inside:tt [$key:ident $($field:ident)?] [$($help:literal)*] $($setter:tt)+) => {
        setters! { $inside; $(#[doc = $help])* $($setter)+ = stringify!($key); }
    };
}

/// Declares keys that have no field, since a function compiles them into something else. Each has
/// its help and builder method. The function gives the constant to [`Keys::describe`].
macro_rules! keys {
    ($visibility:vis const $name:ident $(for $($builder:ident.$inside:tt),+)? { $($keys:tt)* }) => {
        $visibility const $name: $crate::content::Declared = keys!(@list $($keys)*);
        keys!(@setters [$($($builder.$inside),+)?] $($keys)*);
    };
    (@list $($(#[doc = $help:literal])+ $key:ident $(=> $($word:ident)+ ($($argument:tt)+))?;)*) => {
        $crate::content::Declared {
            names: &[$(stringify!($key)),*],
            help: &[$(concat!($($help),+)),*],
        }
    };
    (
        @setters [$($builders:tt)*]
        $($(#[doc = $help:literal])+ $key:ident $(=> $($word:ident)+ ($($argument:tt)+))?;)*
    ) => {
        key_setters!($($builders)*; [$([$key] [$($help)*] [$($($word)+ ($($argument)+))?])*]);
    };
}

/// Declares a struct with a field for each key of a table, and its `read_keys`.
///
/// `with Default` gives the struct that of an empty table. The keys under `indirect` are as in
/// [`keys!`], and a `from` function reads them. The fields under `derived` have no key, and
/// start as their defaults.
macro_rules! table {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident
        $(for $($builder:ident.$inside:tt),+)? $(with $default:ident)? {$(
            $(#[doc = $help:literal])*
            $field_visibility:vis $field:ident $(as $key:ident)?: $type:ty $([$($option:tt)*])?
                $(=> $how:ident $($setter:ident)? ($($argument:tt)+))?;
        )*}
        $(indirect { $($indirect:tt)* })?
        $(derived {$(
            $(#[$derived_meta:meta])*
            $derived_visibility:vis $derived:ident: $derived_type:ty $(= $initial:expr)?,
        )*})?
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[doc = $help])* $field_visibility $field: $type,)*
            $($($(#[$derived_meta])* $derived_visibility $derived: $derived_type,)*)?
        }

        impl $name {
            /// It reads every key before it gives up on one, so that all mistakes are reported.
            pub(crate) fn read_keys(keys: &mut $crate::Keys<'_, '_>) -> Option<Self> {
                $(keys.describe(&keys!(@list $($indirect)*));)?
                $(let $field =
                    read_key!(keys, $($key)? $field: $type, [$($help)*], $($($option)*)?);)*
                Some(Self {
                    $($field: $field?,)* $($($derived: default_of!($(default = $initial)?),)*)?
                })
            }
        }

        table!(@default $name $($default)? {
            $($field: default_of!($($($option)*)?),)*
            $($($derived: default_of!($(default = $initial)?),)*)?
        });
        key_setters!($($($builder.$inside),+)?; [
            $([$($key)? $field] [$($help)*] [$($how $($setter)? ($($argument)+))?])*
        ]);
        keys!(@setters [$($($builder.$inside),+)?] $($($indirect)*)?);
    };
    (@default $name:ident { $($fields:tt)* }) => {};
    (@default $name:ident Default { $($fields:tt)* }) => {
        impl Default for $name {
            fn default() -> Self {
                Self { $($fields)* }
            }
        }
    };
}

/// Reads a [`table!`] as a value. With `short for`, a lone value stands for a table with that key.
/// A type that is not a `table!` gives the function that reads its keys.
macro_rules! from_table {
    ($name:ident $(short for $key:literal)?) => {
        from_table!($name $(short for $key)?, Self::read_keys);
    };
    ($name:ident $(short for $key:literal)?, $read:expr) => {
        impl $crate::content::FromContent for $name {
            fn read(
                node: &$crate::source::Node,
                reader: &mut $crate::content::Reader<'_>,
            ) -> Option<Self> {
                from_table!(@read node, reader, $read $(, $key)?)
            }
        }
    };
    (@read $node:ident, $reader:ident, $read:expr) => {
        $reader.table($node, $read)
    };
    (@read $node:ident, $reader:ident, $read:expr, $key:literal) => {
        $reader.name_or_table($node, $key, $read)
    };
}

/// Declares an enum with a variant for each step: its help, its word, the constructor of its
/// builder, its keys and any `indirect` ones. The enum gets the `NAMES` of the steps, and `read`
/// for one of them.
macro_rules! steps {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {$(
            $(#[doc = $step_help:literal])+
            $variant:ident = $word:literal => $new:ident($($parameter:ident: [$($kind:tt)+]),*) {$(
                $(#[doc = $help:literal])*
                $key:ident: $type:ty $([$($option:tt)*])?
                    $(=> $how:ident $($setter:ident)? ($($argument:tt)+))?;
            )*}
            $(indirect { $($indirect:tt)* })?
        )*}
    ) => {
        $(#[$meta])*
        $visibility enum $name {
            $($variant { $($key: $type,)* },)*
        }

        impl $name {
            $visibility const NAMES: &[&str] = &[$($word),*];

            $visibility fn read(name: &str, keys: &mut $crate::Keys<'_, '_>) -> Option<Self> {
                match name {
                    $($word => {
                        keys.help("do", concat!($($step_help),+));
                        $(keys.describe(&keys!(@list $($indirect)*));)?
                        $(let $key = read_key!(keys, $key: $type, [$($help)*], $($($option)*)?);)*
                        Some(Self::$variant { $($key: $key?,)* })
                    })*
                    _ => None,
                }
            }
        }

        const _: () = {
            use $crate::define::*;
            impl $crate::define::Step {$(
                constructor! {
                    $(#[doc = $step_help])+ $new($($parameter: [$($kind)+]),*) with "do" = $word
                }
            )*}
        };
        key_setters!(Step.0; [
            $($([$key] [$($help)*] [$($how $($setter)? ($($argument)+))?])*)*
        ]);
        keys!(@setters [Step.0] $($($($indirect)*)?)*);
    };
}
