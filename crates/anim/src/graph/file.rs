//! The short forms in which a graph's file gives its fields.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A map, kept in its order and with any name that is given twice, for the check to find.
pub(super) mod named {
    use super::*;

    pub(in crate::graph) fn serialize<S: Serializer, T: Serialize>(
        items: &[(String, T)],
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_map(items.iter().map(|(name, item)| (name, item)))
    }

    pub(in crate::graph) fn deserialize<'de, D, T>(from: D) -> Result<Vec<(String, T)>, D::Error>
    where
        D: Deserializer<'de>,
        T: Deserialize<'de>,
    {
        from.deserialize_map(Entries(PhantomData))
    }

    struct Entries<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
        type Value = Vec<(String, T)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map by name")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
}

/// A map of maps.
pub(super) mod masks {
    use super::*;

    type Masks = Vec<(String, Vec<(String, f32)>)>;

    #[derive(Serialize, Deserialize)]
    #[serde(transparent)]
    struct Weights(#[serde(with = "named")] Vec<(String, f32)>);

    pub(in crate::graph) fn serialize<S: Serializer>(masks: &Masks, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(masks.iter().map(|(name, weights)| (name, Weights(weights.clone()))))
    }

    pub(in crate::graph) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Masks, D::Error> {
        Ok(named::deserialize(from)?.into_iter().map(|(name, Weights(weights))| (name, weights)).collect())
    }
}

/// Makes a module for a list that may be written as its only item.
macro_rules! one_or_many {
    ($module:ident, $item:ty, $expected:literal) => {
        pub(super) mod $module {
            use super::*;

            #[derive(Deserialize)]
            #[serde(untagged, expecting = $expected)]
            enum Written {
                One($item),
                Many(Vec<$item>),
            }

            pub(in crate::graph) fn serialize<S: Serializer>(items: &[$item], to: S) -> Result<S::Ok, S::Error> {
                match items {
                    [one] => one.serialize(to),
                    many => many.serialize(to),
                }
            }

            pub(in crate::graph) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<$item>, D::Error> {
                Ok(match Written::deserialize(from)? {
                    Written::One(one) => vec![one],
                    Written::Many(many) => many,
                })
            }
        }
    };
}

one_or_many!(names, String, "expected a string, or a list of strings");
one_or_many!(numbers, f32, "expected a number, or a list of numbers");
