//! Declaring a key once, for its field, its reader, its Rust builder, the schema and editors' help.
//!
//! A key is its help as a doc comment, then `name: Type`, then any of these in brackets:
//!
//! | Option | Meaning |
//! |---|---|
//! | `required` | It has no default. |
//! | `default = value` | Its default, if not that of its type. |
//! | `read = function` | Reads its node, if not as its type does. |
//! | `needs = CONDITION` | It is an error without this [`Prerequisite`]. |
//! | `from = function` | Alone: the function reads the field from any keys of the table. |
//! | `inline = function` | The same, for a function that can fail. |
//!
//! It ends with its builder method, if it has one of its own: `=> how setter(argument)`, as in
//! `define::macros`. The setter is called as the key unless it says otherwise.

use super::{Keys, Note};

/// What else a table must hold for a key to make sense.
pub(crate) struct Prerequisite {
    pub(crate) is_met: fn(&Keys<'_, '_>) -> bool,
    /// Completes "`key` needs".
    pub(crate) text: &'static str,
}

impl Keys<'_, '_> {
    pub(crate) fn check_prerequisite(&mut self, key: &str, prerequisite: Prerequisite) {
        if self.has(key) && !(prerequisite.is_met)(self) {
            self.forbid(&[key], prerequisite.text);
        }
    }

    pub(crate) fn help(&self, key: &'static str, text: &'static str) {
        if !text.is_empty() {
            self.note(|| Note::Help(key, text.trim()));
        }
    }
}

/// Reads one field. It is `None` only if a required key is absent or wrong.
macro_rules! read_key {
    ($keys:ident, $key:ident: $type:ty, [$($help:literal)*], [from = $from:expr]) => {{
        $keys.help(stringify!($key), concat!("", $($help),*));
        Some($from(&mut *$keys))
    }};
    ($keys:ident, $key:ident: $type:ty, [$($help:literal)*], [inline = $from:expr]) => {{
        $keys.help(stringify!($key), concat!("", $($help),*));
        let from: fn(&mut $crate::Keys<'_, '_>) -> Option<_> = $from;
        from($keys).map(Into::<$type>::into)
    }};
    ($keys:ident, $key:ident: $type:ty, [$($help:literal)*], [required $(, $($rest:tt)*)?]) => {{
        $keys.require(stringify!($key));
        read_key!(@value $keys, $key: $type, [$($help)*], $($($rest)*)?)
    }};
    ($keys:ident, $key:ident: $type:ty, [$($help:literal)*], [default = $default:expr $(, $($rest:tt)*)?]) => {
        read_key!(@value $keys, $key: $type, [$($help)*], $($($rest)*)?).or_else(|| Some($default))
    };
    ($keys:ident, $key:ident: $type:ty, [$($help:literal)*], [$($rest:tt)*]) => {
        Some(read_key!(@value $keys, $key: $type, [$($help)*], $($rest)*).unwrap_or_default())
    };
    (@value $keys:ident, $key:ident: $type:ty, [$($help:literal)*], read = $read:expr $(, needs = $needs:expr)?) => {{
        $keys.help(stringify!($key), concat!("", $($help),*));
        $($keys.check_prerequisite(stringify!($key), $needs);)?
        $keys.with(stringify!($key), $read).map(Into::<$type>::into)
    }};
    (@value $keys:ident, $key:ident: $type:ty, $help:tt, $(needs = $needs:expr)?) => {
        read_key!(@value $keys, $key: $type, $help,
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

/// Adds a key's method to its builder, if it has one.
macro_rules! key_setter {
    ($builder:ident.$inside:tt, $key:ident, $help:tt,) => {};
    ($builder:ident.$inside:tt, $key:ident, $help:tt, $how:ident($($argument:tt)+)) => {
        key_setter!($builder.$inside, $key, $help, $how $key($($argument)+));
    };
    ($builder:ident.$inside:tt, $key:ident, [$($help:literal)*], $how:ident $setter:ident($($argument:tt)+)) => {
        const _: () = {
            #[allow(unused_imports, reason = "the argument may name any builder")]
            use $crate::define::*;
            impl $crate::define::$builder {
                setters! { $inside; $(#[doc = $help])* $how $setter($($argument)+) = stringify!($key); }
            }
        };
    };
}

/// Declares a struct with a field for each key of a table, and its `read_keys`. The fields under
/// `derived` start as their defaults. `with Default` gives the struct that of an empty table.
macro_rules! table {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident for $builder:ident.$inside:tt $(with $default:ident)? {$(
            $(#[doc = $help:literal])*
            $key_visibility:vis $key:ident: $type:ty $([$($option:tt)*])?
                $(=> $how:ident $($setter:ident)? ($($argument:tt)+))?;
        )*}
        $(derived {$(
            $(#[$derived_meta:meta])* $derived_visibility:vis $derived:ident: $derived_type:ty,
        )*})?
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($key_visibility $key: $type,)*
            $($($(#[$derived_meta])* $derived_visibility $derived: $derived_type,)*)?
        }

        impl $name {
            /// It reads every key before it gives up on one, so that all mistakes are reported.
            pub(crate) fn read_keys(keys: &mut $crate::Keys<'_, '_>) -> Option<Self> {
                $(let $key = read_key!(keys, $key: $type, [$($help)*], [$($($option)*)?]);)*
                Some(Self { $($key: $key?,)* $($($derived: Default::default(),)*)? })
            }
        }

        table!(@default $name $($default)? {
            $($key: default_of!($($($option)*)?),)* $($($derived: Default::default(),)*)?
        });
        $(key_setter!($builder.$inside, $key, [$($help)*], $($how $($setter)? ($($argument)+))?);)*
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

/// Declares an enum with a variant for each step: its help, its word, the constructor of its
/// builder and its keys. The enum gets the `NAMES` of the steps, and `read` for one of them.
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
                        $(let $key = read_key!(keys, $key: $type, [$($help)*], [$($($option)*)?]);)*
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
        $($(key_setter!(Step.0, $key, [$($help)*], $($how $($setter)? ($($argument)+))?);)*)*
    };
}
