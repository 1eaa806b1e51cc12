//! Serialising as postcard does, while noting where the ids are.
//!
//! The types that a save must translate have serde names that start with `prowess.`.

use postcard::ser_flavors::Flavor;
use postcard::{Error, Result};
use serde::{Deserialize, Serialize, Serializer, ser};

use super::{Blob, EncodeError};

/// The start of an id within a [`Blob`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub at: u16,
    pub kind: u16,
}

impl Mark {
    /// `label` is the marker of a built-in id, or the noun of a registered table.
    pub fn kind_of(label: &str) -> u16 {
        xxhash_rust::xxh3::xxh3_64(label.as_bytes()) as u16
    }
}

/// What a type is to a save, going by its serde name.
pub fn marker(type_name: &str) -> Option<&str> {
    type_name.strip_prefix("prowess.")
}

pub(super) fn encode(value: &impl Serialize) -> std::result::Result<Blob, EncodeError> {
    let inner = postcard::Serializer { output: Output(Blob::default()) };
    let mut marking = Marking { inner, is_in_row: false };
    value.serialize(&mut marking).or(Err(EncodeError::FAILED))?;
    Ok(marking.inner.output.0)
}

struct Output(Blob);

impl Flavor for Output {
    type Output = Blob;

    fn try_push(&mut self, byte: u8) -> Result<()> {
        self.0.bytes.0.push(byte);
        Ok(())
    }

    fn try_extend(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.extend(bytes);
        Ok(())
    }

    fn finalize(self) -> Result<Blob> {
        Ok(self.0)
    }
}

struct Marking {
    inner: postcard::Serializer<Output>,
    /// The next field is a row of a registered table, under the table's noun.
    is_in_row: bool,
}

impl Marking {
    fn mark(&mut self, label: &str) -> Result<()> {
        self.inner.output.0.mark(label).or(Err(Error::SerializeBufferFull))
    }

    fn enter(&mut self, type_name: &str) -> Result<()> {
        match marker(type_name) {
            None | Some("blob" | "spec" | "input" | "moment" | "own_moment") => {}
            Some("row") => self.is_in_row = true,
            Some(label) => self.mark(label)?,
        }
        Ok(())
    }
}

macro_rules! leaves {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<()> {
            self.inner.$method($($argument),*)
        }
    )*};
}

/// Postcard writes all that it needs of a container before the items, and nothing after.
macro_rules! containers {
    ($($state:ident $method:ident($($argument:ident: $type:ty),*);)*) => {$(
        type $state = Self;

        fn $method(self, $($argument: $type),*) -> Result<Self> {
            self.inner.$method($($argument),*)?;
            Ok(self)
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Marking {
    type Ok = ();
    type Error = Error;
    type SerializeStruct = Self;

    leaves! {
        serialize_bool(v: bool); serialize_char(v: char);
        serialize_i8(v: i8); serialize_i16(v: i16); serialize_i32(v: i32); serialize_i64(v: i64);
        serialize_u8(v: u8); serialize_u16(v: u16); serialize_u32(v: u32); serialize_u64(v: u64);
        serialize_i128(v: i128); serialize_u128(v: u128);
        serialize_f32(v: f32); serialize_f64(v: f64);
        serialize_str(v: &str); serialize_bytes(v: &[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    containers! {
        SerializeSeq serialize_seq(len: Option<usize>);
        SerializeMap serialize_map(len: Option<usize>);
        SerializeTuple serialize_tuple(len: usize);
        SerializeTupleStruct serialize_tuple_struct(name: Name, len: usize);
        SerializeTupleVariant serialize_tuple_variant(name: Name, at: u32, variant: Name, len: usize);
        SerializeStructVariant serialize_struct_variant(name: Name, at: u32, variant: Name, len: usize);
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        self.inner.serialize_some(&())?;
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result<()> {
        self.enter(name)?;
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<()> {
        self.inner.serialize_unit_variant(name, index, variant)?;
        value.serialize(self)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Self> {
        self.enter(name)?;
        Ok(self)
    }
}

/// Makes a serialiser its own state for these containers, which hands it each item.
macro_rules! pass_items_on {
    ($serializer:ty, $error:ty; $($state:ident: $($method:ident($($key:ty)?))*;)*) => {$(
        impl ser::$state for &mut $serializer {
            type Ok = ();
            type Error = $error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? item: &T) -> Result<()> {
                item.serialize(&mut **self)
            })*

            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}
pub(super) use pass_items_on;

pass_items_on! {
    Marking, Error;
    SerializeSeq: serialize_element();
    SerializeMap: serialize_key() serialize_value();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStructVariant: serialize_field(Name);
}

impl ser::SerializeStruct for &mut Marking {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<()> {
        if std::mem::take(&mut self.is_in_row) {
            self.mark(key)?;
        }
        value.serialize(&mut **self)
    }

    fn end(self) -> Result<()> {
        Ok(())
    }
}
