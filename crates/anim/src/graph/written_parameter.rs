//! A parameter as a graph's file gives it: by its initial value, or as the word `trigger`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Parameter;

const TRIGGER: &str = "trigger";

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, true, false or \"trigger\"")]
enum WrittenParameter {
    Number(f32),
    Flag(bool),
    Word(String),
}

impl Serialize for Parameter {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Number(number) => WrittenParameter::Number(number),
            Self::Flag(flag) => WrittenParameter::Flag(flag),
            Self::Trigger => WrittenParameter::Word(TRIGGER.to_owned()),
        }
        .serialize(to)
    }
}

impl<'de> Deserialize<'de> for Parameter {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match WrittenParameter::deserialize(from)? {
            WrittenParameter::Number(number) => Ok(Self::Number(number)),
            WrittenParameter::Flag(flag) => Ok(Self::Flag(flag)),
            WrittenParameter::Word(word) if word == TRIGGER => Ok(Self::Trigger),
            WrittenParameter::Word(word) => Err(D::Error::custom(format_args!(
                "a parameter is a number, true, false or \"trigger\", and not {word:?}"
            ))),
        }
    }
}
