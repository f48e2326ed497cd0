use std::error::Error;

use serde_json::Value;

/// The two chunks of a binary glTF file.
#[derive(Clone)]
pub(crate) struct Glb {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl Glb {
    pub(crate) fn from_bytes(file: &[u8]) -> Result<Self, Box<dyn Error>> {
        let json_end = 20 + u32::from_le_bytes(file[12..16].try_into()?) as usize;
        Ok(Self { json: serde_json::from_slice(&file[20..json_end])?, binary: file[json_end + 8..].to_vec() })
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        let (mut json, mut binary) = (self.json.to_string().into_bytes(), self.binary);
        json.resize(json.len().next_multiple_of(4), b' ');
        binary.resize(binary.len().next_multiple_of(4), 0);
        let [total, json_length, binary_length] =
            [28 + json.len() + binary.len(), json.len(), binary.len()].map(|length| (length as u32).to_le_bytes());
        [&b"glTF\x02\0\0\0"[..], &total, &json_length, b"JSON", &json, &binary_length, b"BIN\0", &binary].concat()
    }
}
