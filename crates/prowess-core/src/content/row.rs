//! Serialising a [`Def`]: as a number or, in compact formats, as a struct with one field. Its
//! names add no bytes there, and tell a save which table the number is a row of.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Def, Definition};
use crate::store::{Number, Series};

type RowNumber = Number<{ Series::Rows as usize }>;

const NAME: &str = "prowess.row";

impl<T: Definition> Serialize for Def<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let number: RowNumber = Number(self.0);
        let mut row = serializer.serialize_struct(NAME, 1)?;
        row.serialize_field(T::NOUN, &number)?;
        row.end()
    }
}

impl<'de, T: Definition> Deserialize<'de> for Def<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let row = if deserializer.is_human_readable() {
            u32::deserialize(deserializer)
        } else {
            deserializer.deserialize_struct(NAME, const { &[T::NOUN] }, Row)
        };
        row.map(|row| Self(row, PhantomData))
    }
}

struct Row;

impl<'de> Visitor<'de> for Row {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a definition")
    }

    fn visit_u64<E: Error>(self, row: u64) -> Result<u32, E> {
        row.try_into().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<u32, A::Error> {
        let row = fields.next_element::<RowNumber>()?;
        row.map(|row| row.0).ok_or_else(|| Error::invalid_length(0, &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<u32, A::Error> {
        let field = fields.next_entry::<IgnoredAny, _>()?;
        field.map(|(_, row)| row).ok_or_else(|| Error::invalid_length(0, &self))
    }
}
