//! Has an unknown field or variant refused with the nearest known one, in any format and at any depth.
//!
//! serde tells a deserializer the names that a struct or an enum has. The wrappers here pass everything through, and
//! check each such name as it is read.

use std::fmt;

use bunraku_anim::unknown_name;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess, Visitor};

/// Wraps a deserializer, a seed or a sequence.
pub(super) struct Suggesting<T>(pub(super) T);

/// Wraps a visitor, a map or an enum, with the names that it may have if those are fixed.
struct Named<T>(T, Option<Names>);

#[derive(Clone, Copy)]
struct Names {
    kind: &'static str,
    known: &'static [&'static str],
}

macro_rules! pass_requests {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $kind,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* Named(visitor, None))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Suggesting<D> {
    type Error = D::Error;

    pass_requests! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f32() deserialize_f64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map() deserialize_identifier()
        deserialize_ignored_any() deserialize_tuple(length: usize) deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str) deserialize_tuple_struct(name: &'static str, length: usize)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_struct(name, known, Named(visitor, Some(Names { kind: "field", known })))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_enum(name, known, Named(visitor, Some(Names { kind: "choice", known })))
    }
}

macro_rules! pass_values {
    ($($method:ident($($value:ident: $kind:ty)?))*) => {$(
        fn $method<E: de::Error>(self, $($value: $kind)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Named<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(Names { kind, known }) => {
                write!(f, "something with a {kind} such as {:?}", known.first().unwrap_or(&""))
            }
            None => self.0.expecting(f),
        }
    }

    pass_values! {
        visit_bool(value: bool) visit_i64(value: i64) visit_u64(value: u64) visit_f32(value: f32) visit_f64(value: f64)
        visit_str(value: &str) visit_borrowed_str(value: &'de str) visit_bytes(value: &[u8]) visit_none() visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Suggesting(from))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Suggesting(from))
    }

    /// A list is no struct, although serde would take one as its fields in order.
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        match self.1 {
            Some(_) => Err(de::Error::invalid_type(de::Unexpected::Other("list"), &self)),
            None => self.0.visit_seq(Suggesting(items)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Named(entries, self.1))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Named(choice, self.1))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Suggesting<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Suggesting(from))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Suggesting<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Suggesting(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Named<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(Name(seed, self.1))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Suggesting(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Named<A> {
    type Error = A::Error;
    type Variant = A::Variant;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, A::Variant), A::Error> {
        self.0.variant_seed(Name(seed, self.1))
    }
}

/// Reads the name of a field or a variant, and hands it to a seed if it is known.
struct Name<S>(S, Option<Names>);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Name<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        if self.1.is_some() { from.deserialize_identifier(self) } else { self.0.deserialize(from) }
    }
}

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for Name<S> {
    type Value = S::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<S::Value, E> {
        match self.1.filter(|names| !names.known.contains(&name)) {
            Some(Names { kind, known }) => Err(E::custom(unknown_name(kind, name, known.iter().copied()))),
            None => self.0.deserialize(name.into_deserializer()),
        }
    }
}
