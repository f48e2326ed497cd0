//! A saved file into which the `extras` target puts its input, so that no run is spent on the rest of glTF.

use std::error::Error;

use bunraku_io::anim::Interpolation;
use bunraku_io::{Document, Format, WriteOptions};
use serde_json::{Value, json};

use crate::glb::Glb;

pub struct Host(Glb);

impl Host {
    /// Saves a model whose keys need `extras`.
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let document = Document::from(crate::model(Interpolation::Spline)?);
        let (file, _) = document.to_bytes(Format::Glb, &WriteOptions::default())?;
        Ok(Self(Glb::from_bytes(&file)?))
    }

    /// Returns the input that gives the file as it was saved: the root's and the animation's `extras` as a JSON
    /// array, a zero byte, and the binary chunk, which holds the keys.
    pub fn seed(&self) -> Vec<u8> {
        let extras = json!([self.0.json["extras"], self.0.json["animations"][0]["extras"]]).to_string();
        [extras.as_bytes(), &[0], &self.0.binary].concat()
    }

    /// Returns the file with an input in it, or `None` if the input does not start with two JSON values.
    pub fn with(&self, input: &[u8]) -> Option<Vec<u8>> {
        let mut parts = input.splitn(2, |&byte| byte == 0);
        let Glb { mut json, mut binary } = self.0.clone();
        let [root, animation]: [Value; 2] = serde_json::from_slice(parts.next()?).ok()?;
        json["extras"] = root;
        json["animations"][0]["extras"] = animation;
        binary.iter_mut().zip(parts.next().unwrap_or_default()).for_each(|(byte, given)| *byte = *given);
        Some(Glb { json, binary }.into_bytes())
    }
}
