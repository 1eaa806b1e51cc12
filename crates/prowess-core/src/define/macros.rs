//! Declaring builders. An argument is written as a type, or as `into T`, `list of T`, `steps` or
//! `branches`.

/// The type of an argument.
macro_rules! argument {
    (into $type:ty) => { impl Into<$type> };
    (list of $type:ty) => { impl IntoIterator<Item = impl Into<$type>> };
    (steps) => { impl IntoIterator<Item = $crate::define::Step> };
    (branches) => { impl IntoIterator<Item = impl IntoIterator<Item = $crate::define::Step>> };
    ($type:ty) => { $type };
}

/// An argument, as something that turns into a `Value`.
macro_rules! converted {
    ($value:ident, into $type:ty) => {
        Into::<$type>::into($value)
    };
    ($value:ident, list of $type:ty) => {
        $crate::define::Value::list($value.into_iter().map(Into::<$type>::into))
    };
    ($value:ident, steps) => {
        $crate::define::Value::list($value)
    };
    ($value:ident, branches) => {
        $crate::define::Value::list($value.into_iter().map($crate::define::Value::list))
    };
    ($value:ident, $type:ty) => {
        $value
    };
}

/// The word that content uses: the one given, or else the method's own name.
macro_rules! word {
    ($method:ident) => {
        stringify!($method)
    };
    ($method:ident $word:expr) => {
        $word
    };
}

/// Declares a builder, then its constructors, whose arguments are named as their keys, then its
/// setters, each led by the method of `Fields` that it calls. `with Default` makes `new()` its
/// default.
macro_rules! builder {
    (
        $(#[$doc:meta])*
        $name:ident $(with $default:ident)?
        $(new {$(
            $(#[$new_doc:meta])*
            $new:ident($($argument:ident: [$($kind:tt)+]),*)
            $(with $fixed_key:literal = $fixed:expr)?;
        )*})?
        $(keys {$(
            $(#[$key_doc:meta])*
            $how:ident $setter:ident($($setter_kind:tt)+) $(= $key:literal)?;
        )*})?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $name(pub(crate) $crate::define::fields::Fields);

        impl $name {
            $($(constructor! {
                $(#[$new_doc])* $new($($argument: [$($kind)+]),*) $(with $fixed_key = $fixed)?
            })*)?

            setters! { 0; $($($(#[$key_doc])* $how $setter($($setter_kind)+) $(= $key)?;)*)? }
        }

        $(impl $default for $name {
            #[track_caller]
            fn default() -> Self {
                Self::new()
            }
        })?
    };
}

macro_rules! constructor {
    (
        $(#[$doc:meta])* $new:ident($($argument:ident: [$($kind:tt)+]),*)
        $(with $fixed_key:literal = $fixed:expr)?
    ) => {
        $(#[$doc])*
        #[track_caller]
        pub fn $new($($argument: argument!($($kind)+)),*) -> Self {
            Self($crate::define::fields::Fields::new()
                $(.set($fixed_key, $fixed))?
                $(.set(stringify!($argument), converted!($argument, $($kind)+)))*)
        }
    };
}

macro_rules! setters {
    ($field:tt; $(
        $(#[$doc:meta])* $how:ident $setter:ident($($kind:tt)+) $(= $key:expr)?;
    )*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $setter(mut self, value: argument!($($kind)+)) -> Self {
            self.$field = self.$field.$how(word!($setter $($key)?), converted!(value, $($kind)+));
            self
        }
    )*};
}

/// Declares the builder of a named definition in a top-level table, and its setters.
macro_rules! definition {
    (
        $(#[$doc:meta])*
        $name:ident in $section:literal $(listing $list:literal)? { $($setters:tt)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $name {
            name: String,
            pub(crate) fields: $crate::define::fields::Fields,
        }

        impl $name {
            #[doc = concat!("Starts the table `[", $section, ".<name>]`.")]
            #[track_caller]
            pub fn new(name: impl Into<String>) -> Self {
                let fields = $crate::define::fields::Fields::new()
                    $(.set($list, Vec::<$crate::define::Value>::new()))?;
                Self { name: name.into(), fields }
            }

            setters! { fields; $($setters)* }
        }

        impl From<$name> for $crate::define::Declaration {
            fn from(builder: $name) -> Self {
                Self::named($section, builder.name, builder.fields)
            }
        }
    };
}

/// Lets builders be values. One with `short for` also has a short form, which holds just that key.
macro_rules! values {
    ($($name:ident),*) => {$(
        impl From<$name> for $crate::define::Value {
            fn from(builder: $name) -> Self {
                builder.0.into()
            }
        }
    )*};
    ($name:ident: $type:ident short for $key:literal) => {
        impl From<$name> for $crate::define::Value {
            fn from(builder: $name) -> Self {
                builder.0.shorten($key)
            }
        }

        #[doc = concat!("The short form, which gives only `", $key, "`.")]
        impl<T: Into<$type>> From<T> for $name {
            fn from(value: T) -> Self {
                Self($crate::define::fields::Fields::unplaced($key, value.into().into()))
            }
        }
    };
}
