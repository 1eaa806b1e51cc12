use serde::{Serialize, Serializer, ser};
use serde_json::{Error, Map, Number, Result};

use super::{Tree, marked, of, single};
use crate::store::marker;

type Name = &'static str;

pub(super) struct Writer;

/// What goes around a container's items.
enum Wrapper {
    Nothing,
    Marker(&'static str),
    Variant(Name),
}

impl Wrapper {
    fn of_type(name: Name) -> Self {
        marker(name).map_or(Self::Nothing, Self::Marker)
    }

    fn around(self, inner: Tree) -> Result<Tree> {
        Ok(match self {
            Self::Nothing => inner,
            Self::Marker(marker) => marked(marker, inner),
            Self::Variant(variant) => single(variant.into(), inner),
        })
    }
}

pub(super) struct Items(Vec<Tree>, Wrapper);
pub(super) struct Fields(Map<String, Tree>, Wrapper);

macro_rules! plain {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result<Tree> {
            Ok(value.into())
        }
    )*};
}

impl Serializer for Writer {
    type Ok = Tree;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeMap = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeTupleVariant = Items;
    type SerializeStruct = Fields;
    type SerializeStructVariant = Fields;

    plain! {
        serialize_bool(bool) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    /// As for snapshots, so that a type takes the same form in both.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_i128(self, value: i128) -> Result<Tree> {
        Ok(marked("wide", value.to_string().into()))
    }

    fn serialize_u128(self, value: u128) -> Result<Tree> {
        Ok(marked("wide", value.to_string().into()))
    }

    fn serialize_f32(self, value: f32) -> Result<Tree> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<Tree> {
        let spelt = || marked("float", value.to_string().into());
        Ok(Number::from_f64(value).map_or_else(spelt, Tree::Number))
    }

    fn serialize_char(self, value: char) -> Result<Tree> {
        Ok(value.to_string().into())
    }

    fn serialize_none(self) -> Result<Tree> {
        Ok(Tree::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Tree> {
        Ok(marked("some", of(value)?))
    }

    fn serialize_unit(self) -> Result<Tree> {
        Ok(Tree::Null)
    }

    fn serialize_unit_struct(self, _: Name) -> Result<Tree> {
        Ok(Tree::Null)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Tree> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        inner: &T,
    ) -> Result<Tree> {
        Wrapper::of_type(name).around(of(inner)?)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        inner: &T,
    ) -> Result<Tree> {
        Wrapper::Variant(variant).around(of(inner)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Items> {
        Ok(Items(Vec::new(), Wrapper::Marker("list")))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Items> {
        Ok(Items(Vec::new(), Wrapper::Marker("map")))
    }

    fn serialize_tuple(self, _: usize) -> Result<Items> {
        Ok(Items(Vec::new(), Wrapper::Nothing))
    }

    fn serialize_tuple_struct(self, _: Name, len: usize) -> Result<Items> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Items> {
        Ok(Items(Vec::new(), Wrapper::Variant(variant)))
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Fields> {
        Ok(Fields(Map::new(), Wrapper::of_type(name)))
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Result<Fields> {
        Ok(Fields(Map::new(), Wrapper::Variant(variant)))
    }
}

macro_rules! items {
    ($($state:ident $method:ident)*) => {$(
        impl ser::$state for Items {
            type Ok = Tree;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                of(item).map(|item| self.0.push(item))
            }

            fn end(self) -> Result<Tree> {
                self.1.around(self.0.into())
            }
        }
    )*};
}

items! {
    SerializeSeq serialize_element
    SerializeTuple serialize_element
    SerializeTupleStruct serialize_field
    SerializeTupleVariant serialize_field
}

impl ser::SerializeMap for Items {
    type Ok = Tree;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        of(key).map(|key| self.0.push(vec![key].into()))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if let Some(Tree::Array(entry)) = self.0.last_mut() {
            entry.push(of(value)?);
        }
        Ok(())
    }

    fn end(self) -> Result<Tree> {
        self.1.around(self.0.into())
    }
}

macro_rules! fields {
    ($($state:ident)*) => {$(
        impl ser::$state for Fields {
            type Ok = Tree;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<()> {
                of(value).map(|value| _ = self.0.insert(key.into(), value))
            }

            fn end(self) -> Result<Tree> {
                self.1.around(self.0.into())
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);
