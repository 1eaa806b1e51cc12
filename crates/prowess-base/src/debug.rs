//! `Debug` for public types that hold closures or borrow a whole world.

/// Implements `Debug` with a few values that identify the type, and leaves the rest out.
#[macro_export]
macro_rules! brief_debug {
    ($name:ident $(<$($argument:tt),*>)? $(where [$($generics:tt)*])?
        $(, |$it:ident| $($label:ident: $value:expr),+)?) => {
        impl$(<$($generics)*>)? std::fmt::Debug for $name$(<$($argument),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $(let $it = self;)?
                f.debug_struct(stringify!($name))
                    $($(.field(stringify!($label), &$value))+)?
                    .finish_non_exhaustive()
            }
        }
    };
}
