//! A saved file into which the `extras` target puts its input, so that no run is spent on the rest of glTF.

use std::error::Error;

use bunraku_io::anim::Interpolation;
use bunraku_io::{Document, Format, WriteOptions};
use serde_json::{Value, json};

/// The two chunks of a binary glTF file.
pub struct Host {
    json: Value,
    binary: Vec<u8>,
}

impl Host {
    /// Saves a model whose keys need `extras`.
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let document = Document::from(crate::model(Interpolation::Spline)?);
        let (file, _) = document.to_bytes(Format::Glb, &WriteOptions::default())?;
        let json_end = 20 + u32::from_le_bytes(file[12..16].try_into()?) as usize;
        Ok(Self { json: serde_json::from_slice(&file[20..json_end])?, binary: file[json_end + 8..].to_vec() })
    }

    /// Returns the input that gives the file as it was saved: the root's and the animation's `extras` as a JSON
    /// array, a zero byte, and the binary chunk, which holds the keys.
    pub fn seed(&self) -> Vec<u8> {
        let extras = json!([self.json["extras"], self.json["animations"][0]["extras"]]).to_string();
        [extras.as_bytes(), &[0], &self.binary].concat()
    }

    /// Returns the file with an input in it, or `None` if the input does not start with two JSON values.
    pub fn with(&self, input: &[u8]) -> Option<Vec<u8>> {
        let mut parts = input.splitn(2, |&byte| byte == 0);
        let (mut json, mut binary) = (self.json.clone(), self.binary.clone());
        let [root, animation]: [Value; 2] = serde_json::from_slice(parts.next()?).ok()?;
        json["extras"] = root;
        json["animations"][0]["extras"] = animation;
        binary.iter_mut().zip(parts.next().unwrap_or_default()).for_each(|(byte, given)| *byte = *given);

        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [total, json_length, binary_length] =
            [28 + json.len() + binary.len(), json.len(), binary.len()].map(|length| (length as u32).to_le_bytes());
        Some([&b"glTF\x02\0\0\0"[..], &total, &json_length, b"JSON", &json, &binary_length, b"BIN\0", &binary].concat())
    }
}
