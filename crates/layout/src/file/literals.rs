//! The ways in which a file writes numbers, colours and names.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::glam::Vec2;
use crate::{Color, Edges};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match u32::deserialize(from)? {
            VERSION => Ok(Self),
            other => {
                Err(de::Error::custom(format_args!("the file is of version {other}, and only {VERSION} is known")))
            }
        }
    }
}

/// `N` numbers. A shorter list is repeated, so one stands for all, and two for four.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers<const N: usize>(pub [f32; N]);

impl<'de, const N: usize> Deserialize<'de> for Numbers<N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self([0.0; N]))
    }
}

impl<'de, const N: usize> Visitor<'de> for Numbers<N> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a number, or a list of {N}")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self, E> {
        Ok(Self([number as f32; N]))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let mut numbers = Vec::new();
        while let Some(number) = items.next_element()? {
            numbers.push(number);
        }
        if !N.is_multiple_of(numbers.len()) {
            return Err(de::Error::invalid_length(numbers.len(), &self));
        }
        Ok(Self(std::array::from_fn(|index| numbers[index % numbers.len()])))
    }
}

impl From<Numbers<2>> for Vec2 {
    fn from(numbers: Numbers<2>) -> Self {
        numbers.0.into()
    }
}

impl From<Numbers<4>> for Edges {
    fn from(Numbers([left, top, right, bottom]): Numbers<4>) -> Self {
        Self { left, top, right, bottom }
    }
}

/// `#rgb`, `#rrggbb`, `#rrggbbaa`, or `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hex(pub Color);

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?;
        let digits = text.strip_prefix('#').and_then(|digits| {
            digits.chars().map(|digit| digit.to_digit(16).map(|digit| digit as f32)).collect::<Option<Vec<_>>>()
        });
        let channels: Vec<f32> = match digits {
            _ if text == "none" => vec![1.0, 1.0, 1.0, 0.0],
            Some(digits) if digits.len() == 3 => digits.iter().map(|digit| digit / 15.0).collect(),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                digits.chunks(2).map(|pair| (pair[0] * 16.0 + pair[1]) / 255.0).collect()
            }
            _ => {
                let expected = &r##"a colour: "#rgb", "#rrggbb", "#rrggbbaa" or "none""##;
                return Err(de::Error::invalid_value(Unexpected::Str(&text), expected));
            }
        };
        Ok(Self(Color::new(channels[0], channels[1], channels[2], channels.get(3).copied().unwrap_or(1.0))))
    }
}

/// A name, or a list of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Names(pub Vec<String>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Names {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name in quotes, or a list of them")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self, E> {
        Ok(Self(vec![name.into()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(name) = items.next_element()? {
            self.0.push(name);
        }
        Ok(self)
    }
}

/// A map that keeps its order, and refuses a name that comes twice.
#[derive(Clone, Debug)]
pub(super) struct OrderedMap<T>(pub Vec<(String, T)>);

impl<T> Default for OrderedMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrderedMap<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(OrderedMapVisitor(PhantomData))
    }
}

struct OrderedMapVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OrderedMapVisitor<T> {
    type Value = OrderedMap<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map from names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<OrderedMap<T>, A::Error> {
        let (mut table, mut taken) = (Vec::new(), HashSet::new());
        while let Some(name) = entries.next_key::<String>()? {
            if !taken.insert(name.clone()) {
                return Err(de::Error::custom(format_args!("{name:?} is given twice")));
            }
            table.push((name, entries.next_value()?));
        }
        Ok(OrderedMap(table))
    }
}
