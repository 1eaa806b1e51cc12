//! Looking through a value of any serialisable type, for what state must not hold.

use std::fmt::Error;

use serde::{Serialize, Serializer, ser};

use super::EncodeErrorKind;

type Name = &'static str;
type Result<T = ()> = std::result::Result<T, Error>;

/// Whether every float in `value` is finite. For a type with none, it compiles to nothing.
#[inline]
pub fn is_all_finite(value: &impl Serialize) -> bool {
    inspect(value).is_finite
}

#[inline]
pub(super) fn inspect(value: &impl Serialize) -> Search {
    let mut search = Search { is_finite: true, error_kind: None };
    // A value that cannot be serialised is reported where its bytes are needed.
    _ = value.serialize(&mut search);
    search
}

pub(super) struct Search {
    pub(super) is_finite: bool,
    /// What would keep postcard from reading the value back.
    pub(super) error_kind: Option<EncodeErrorKind>,
}

macro_rules! methods {
    ($result:ty = |$search:ident| $body:expr; $($method:ident($($type:ty),*))*) => {$(
        #[inline]
        fn $method(self, $(_: $type),*) -> Result<$result> {
            let $search = self;
            Ok($body)
        }
    )*};
}

impl Serializer for &mut Search {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeTuple = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStructVariant = Self;

    methods! {
        () = |_search| ();
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_none() serialize_unit() serialize_unit_struct(Name)
        serialize_unit_variant(Name, u32, Name)
    }

    methods! {
        Self = |search| search;
        serialize_tuple(usize)
        serialize_struct(Name, usize) serialize_tuple_struct(Name, usize)
        serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct_variant(Name, u32, Name, usize)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self> {
        self.error_kind =
            self.error_kind.or(length.is_none().then_some(EncodeErrorKind::UnknownLength));
        Ok(self)
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Self> {
        self.serialize_seq(length)
    }

    #[inline]
    fn serialize_f32(self, number: f32) -> Result {
        self.serialize_f64(number.into())
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Result {
        self.is_finite &= number.is_finite();
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Result {
        inner.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, inner: &T) -> Result {
        inner.serialize(self)
    }

    fn serialize_newtype_variant<T>(self, _: Name, _: u32, _: Name, inner: &T) -> Result
    where
        T: Serialize + ?Sized,
    {
        inner.serialize(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

super::marking::pass_items_on! {
    Search, Error;
    SerializeSeq: serialize_element();
    SerializeMap: serialize_key() serialize_value();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
}

macro_rules! search_fields {
    ($($state:ident)*) => {$(
        impl ser::$state for &mut Search {
            type Ok = ();
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, _: Name, field: &T) -> Result {
                field.serialize(&mut **self)
            }

            fn skip_field(&mut self, name: Name) -> Result {
                self.error_kind.get_or_insert(EncodeErrorKind::SkippedField(name));
                Ok(())
            }

            fn end(self) -> Result {
                Ok(())
            }
        }
    )*};
}

search_fields!(SerializeStruct SerializeStructVariant);
