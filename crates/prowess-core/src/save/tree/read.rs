use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Result};

use super::{Tree, only_entry, unmarked};

#[derive(Clone, Copy)]
pub(super) struct Reader<'t>(&'t Tree);

impl<'t> Reader<'t> {
    pub(super) fn new(tree: &'t Tree) -> Self {
        match unmarked(tree) {
            None | Some(("some" | "map" | "float" | "wide", _)) => Self(tree),
            Some(("row", row)) => Self(only_entry(row).map_or(row, |(_, position)| position)),
            Some((_, inner)) => Self::new(inner),
        }
    }
}

fn fields<'t>(
    fields: &'t serde_json::Map<String, Tree>,
) -> MapDeserializer<'t, impl Iterator<Item = (&'t str, Reader<'t>)>, Error> {
    MapDeserializer::new(fields.iter().map(|(key, value)| (key.as_str(), Reader::new(value))))
}

impl<'t> IntoDeserializer<'t, Error> for Reader<'t> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'t> Deserializer<'t> for Reader<'t> {
    type Error = Error;

    forward_to_deserialize_any! {
        <V: Visitor<'t>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string
        unit unit_struct seq tuple tuple_struct map struct identifier
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match (unmarked(self.0), self.0) {
            (Some(("some", inner)), _) => visitor.visit_some(Self::new(inner)),
            (Some(("map", Tree::Array(entries))), _) => {
                let pairs =
                    entries.iter().map(|entry| (Self::new(&entry[0]), Self::new(&entry[1])));
                MapDeserializer::new(pairs).deserialize_any(visitor)
            }
            (Some(("float", Tree::String(text))), _) => {
                visitor.visit_f64(text.parse().map_err(Error::custom)?)
            }
            (Some(("wide", Tree::String(text))), _) => match text.parse() {
                Ok(number) => visitor.visit_u128(number),
                Err(_) => visitor.visit_i128(text.parse().map_err(Error::custom)?),
            },
            (_, Tree::Array(items)) => {
                SeqDeserializer::new(items.iter().map(Self::new)).deserialize_any(visitor)
            }
            (_, Tree::Object(entries)) => fields(entries).deserialize_any(visitor),
            (_, leaf) => leaf.deserialize_any(visitor),
        }
    }

    /// A field that has become optional since it was saved is there.
    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match (unmarked(self.0), self.0) {
            (Some(("some", inner)), _) => visitor.visit_some(Self::new(inner)),
            (_, Tree::Null) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'t>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match self.0 {
            Tree::String(variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            Tree::Object(entries) => {
                visitor.visit_enum(MapAccessDeserializer::new(fields(entries)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_byte_buf(Vec::deserialize(self)?)
    }

    fn deserialize_byte_buf<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}
