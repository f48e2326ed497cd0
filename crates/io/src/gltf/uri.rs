//! The URIs of buffers and images.

use std::io;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::files::checked_path;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(super) fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn decode_data(uri: &str) -> Result<Vec<u8>, String> {
    let (header, data) = uri.split_once(',').ok_or("the data URI has no comma")?;
    let unescaped = || percent_decode_str(data);
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Ok(unescaped().collect());
    }
    let cleaned = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let bytes = BASE64.decode(data).or_else(|_| BASE64.decode(cleaned()));
    bytes.map_err(|error| format!("the data URI is not valid base64: {error}"))
}

pub(super) fn encode_data(bytes: &[u8]) -> String {
    let mut uri = String::from("data:application/octet-stream;base64,");
    BASE64.encode_string(bytes, &mut uri);
    uri
}

/// Calls `open` with the path that a URI names. Many exporters escape nothing, so the plain text is tried next.
pub(super) fn follow<T>(uri: &str, allow_outside: bool, mut open: impl FnMut(&str) -> io::Result<T>) -> io::Result<T> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    match open(&checked_path(&decoded, allow_outside)?) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && decoded != uri => {
            open(&checked_path(uri, allow_outside)?)
        }
        result => result,
    }
}
