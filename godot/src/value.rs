//! GDScript's plain values, as state that is saved, sent and rolled back.

use std::collections::BTreeMap;
use std::fmt::Debug;

use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Saves hold the names of these variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    Quaternion([f32; 4]),
}

pub(crate) type Values = BTreeMap<String, Value>;

impl Value {
    pub(crate) fn of(variant: &Variant) -> Result<Self> {
        Ok(match variant.get_type() {
            VariantType::BOOL => Self::Bool(variant.to()),
            VariantType::INT => Self::Int(variant.to()),
            VariantType::FLOAT => Self::Float(variant.to()),
            VariantType::STRING | VariantType::STRING_NAME => Self::Text(variant.to_string()),
            VariantType::VECTOR2 => Self::Vector2(variant.to::<Vector2>().to_array()),
            VariantType::VECTOR3 => Self::Vector3(variant.to::<Vector3>().to_array()),
            VariantType::QUATERNION => {
                let Quaternion { x, y, z, w } = variant.to();
                Self::Quaternion([x, y, z, w])
            }
            _ => {
                let wanted = "a bool, int, float, String, Vector2, Vector3 or Quaternion";
                return Err(Error::wrong_type(wanted, variant));
            }
        })
    }

    pub(crate) fn variant(&self) -> Variant {
        match *self {
            Self::Bool(flag) => flag.to_variant(),
            Self::Int(number) => number.to_variant(),
            Self::Float(number) => number.to_variant(),
            Self::Text(ref text) => text.as_str().to_variant(),
            Self::Vector2(parts) => Vector2::from_array(parts).to_variant(),
            Self::Vector3(parts) => Vector3::from_array(parts).to_variant(),
            Self::Quaternion([x, y, z, w]) => Quaternion::new(x, y, z, w).to_variant(),
        }
    }

    /// Whether they differ only as physics on two machines may.
    pub(crate) fn is_close(&self, other: &Self) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() <= 0.005 + 1e-4 * a.abs();
        let are_near =
            |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(&a, &b)| is_near(a.into(), b.into()));
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => is_near(*a, *b),
            (Self::Vector2(a), Self::Vector2(b)) => are_near(a, b),
            (Self::Vector3(a), Self::Vector3(b)) => are_near(a, b),
            (Self::Quaternion(a), Self::Quaternion(b)) => are_near(a, b),
            _ => self == other,
        }
    }
}

pub(crate) fn from_dictionary(dictionary: &VarDictionary) -> Result<Values> {
    dictionary.iter_shared().map(|(key, value)| Ok((key.to_string(), Value::of(&value)?))).collect()
}

pub(crate) fn to_dictionary(values: &Values) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in values {
        dictionary.set(&key.as_str().to_variant(), &value.variant());
    }
    dictionary
}

/// A dictionary with these keys.
pub(crate) fn record<const N: usize>(fields: [(&str, Variant); N]) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    for (key, value) in fields {
        dictionary.set(&key.to_variant(), &value);
    }
    dictionary
}

pub(crate) fn list<const N: usize>(items: [Variant; N]) -> Variant {
    VarArray::from_iter(items).to_variant()
}

/// A `StringName`, which is empty for `None`.
pub(crate) fn name(text: Option<&str>) -> Variant {
    StringName::from(text.unwrap_or_default()).to_variant()
}

/// A variant of an enum as content spells it, such as `tags_missing`.
pub(crate) fn word(variant: impl Debug) -> Variant {
    StringName::from(&GString::from(&format!("{variant:?}")).to_snake_case()).to_variant()
}
