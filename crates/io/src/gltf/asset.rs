//! A glTF file as it lies on disk: its JSON and the bytes of its buffers.

use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::container::{Chunk, Container};
use super::json::{Fields, Place, as_whole};
use super::{extensions, uri};
use crate::warning::Warnings;
use crate::{Error, ErrorKind, Format, ReadOptions, text};

pub(super) type Resolve<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

#[derive(Clone, Debug)]
pub(super) struct Asset {
    /// Always an object.
    pub(super) json: Value,
    /// A buffer that could not be read is an error only once something needs it: it may hold images alone.
    pub(super) buffers: Vec<Result<Arc<Vec<u8>>, Error>>,
    pub(super) chunks: Vec<Chunk>,
    /// What each compressed view holds, once it has been needed.
    decoded: Vec<OnceLock<Result<Vec<u8>, Error>>>,
}

impl Asset {
    pub(super) fn load(
        bytes: &[u8],
        format: Format,
        options: &ReadOptions,
        resolve: Resolve,
        warnings: &mut Warnings,
    ) -> Result<Self, Error> {
        let Container { json, mut binary, others } = match format {
            Format::Glb => Container::parse(bytes, warnings)?,
            _ => Container { json: bytes, ..Container::default() },
        };
        let json = parse_json(json, options, warnings)?;
        check_version(&json, warnings).map_err(|error| error.at("asset"))?;

        let (mut buffers, mut total_bytes) = (Vec::new(), bytes.len());
        for index in 0..json.list("buffers")?.len() {
            let place = Place("buffers", index);
            let buffer = json.item(place)?;
            let data = match buffer.text("uri") {
                "" => binary.take().map(<[u8]>::to_vec).ok_or(Error::invalid("the buffer has no URI or GLB chunk")),
                uri if uri::is_data(uri) => uri::decode_data(uri).map_err(Error::invalid),
                uri => {
                    let data = uri::follow(uri, options.allow_outside_folder, &mut *resolve);
                    total_bytes = total_bytes.saturating_add(data.as_ref().map_or(0, Vec::len));
                    data.map_err(|error| unreadable(uri, error))
                }
            };
            Error::check_limit("bytes in the file and its buffers", total_bytes, options.max_file_bytes)
                .map_err(|error| error.at(place))?;
            // The fallback buffer of meshopt is meant to have no data.
            if let Err(error) = &data
                && extensions::meshopt(buffer).is_none()
            {
                warnings.add_at(place, error);
            }
            buffers.push(data.map(Arc::new).map_err(|error| error.at(place)));
        }
        let views = json.list("bufferViews").unwrap_or_default();
        let size = |(_, extension): (&str, &Value)| {
            let whole = |key| as_whole(&extension[key]).unwrap_or(0);
            whole("count").saturating_mul(whole("byteStride"))
        };
        let decoded_bytes = views.iter().filter_map(extensions::meshopt).map(size).fold(0, usize::saturating_add);
        Error::check_limit("bytes once decompressed", decoded_bytes, options.max_file_bytes)
            .map_err(|error| error.at("bufferViews"))?;
        Ok(Self { decoded: vec![OnceLock::new(); views.len()], json, buffers, chunks: others })
    }

    /// Returns the bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Error> {
        let place = Place("bufferViews", index);
        let view = self.json.item(place)?;
        let read = || -> Result<_, Error> {
            let buffer = view.required_whole("buffer")?;
            let stride = view.whole("byteStride")?.filter(|&stride| stride != 0);
            if let (Some((name, extension)), Some(Err(_))) = (extensions::meshopt(view), self.buffers.get(buffer)) {
                let decoded = self.decoded[index].get_or_init(|| self.decompress(name, extension));
                return Ok((decoded.as_deref().map_err(Error::clone)?, stride));
            }
            let data = self.buffer(buffer)?;
            Ok((&data[byte_range(view, data)?], stride))
        };
        read().map_err(|error| error.at(place))
    }

    #[cfg(feature = "meshopt")]
    fn decompress(&self, name: &str, extension: &Value) -> Result<Vec<u8>, Error> {
        let data = self.buffer(extension.required_whole("buffer")?)?;
        let decoded = super::meshopt::decode(extension, &data[byte_range(extension, data)?]);
        decoded.map_err(|error| extensions::undecodable(name, error))
    }

    #[cfg(not(feature = "meshopt"))]
    fn decompress(&self, name: &str, _extension: &Value) -> Result<Vec<u8>, Error> {
        Err(Error::unsupported(format_args!("the data is compressed with {name}, and the `meshopt` feature is off")))
    }

    pub(super) fn buffer(&self, index: usize) -> Result<&[u8], Error> {
        let absent = || Error::invalid(format_args!("{} does not exist", Place("buffers", index)));
        Ok(self.buffers.get(index).ok_or_else(absent)?.as_ref().map_err(Error::clone)?)
    }
}

/// Returns the part of a buffer that a view covers.
pub(super) fn byte_range(view: &Value, buffer: &[u8]) -> Result<Range<usize>, Error> {
    let start = view.whole("byteOffset")?.unwrap_or(0);
    let (end, size) = (start.saturating_add(view.required_whole("byteLength")?), buffer.len());
    if end > size {
        return Err(Error::invalid(format_args!("the view ends at byte {end}, but its buffer has only {size}")));
    }
    Ok(start..end)
}

fn unreadable(uri: &str, error: io::Error) -> Error {
    let error = Error::from_io(error);
    Error::new(error.kind(), format_args!("the side file {uri:?} cannot be read: {error}"))
}

fn parse_json(bytes: &[u8], options: &ReadOptions, warnings: &mut Warnings) -> Result<Value, Error> {
    let text = text::decode(bytes, warnings);
    // Each value follows one of these, so their count is an upper bound that needs no parsing.
    let values = text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
    Error::check_limit("JSON values", values, options.max_json_values)?;
    // Some writers pad GLB's JSON with zeros instead of spaces.
    let json: Value = serde_json::from_str(text.trim_end_matches(['\0', ' '])).map_err(|error| {
        let place = format!("line {} column {}", error.line(), error.column());
        match &error {
            _ if error.is_eof() => Error::invalid("the JSON is cut off"),
            _ if is_too_deep(&text) => Error::new(ErrorKind::TooLarge, "the JSON is nested too deeply"),
            _ if follows_decimal_comma(&text, &error) => Error::invalid("a number has a decimal comma, not a point"),
            cause => Error::invalid(format_args!("the JSON is not valid: {cause}")),
        }
        .at(place)
    })?;
    if json.field("asset").or(json.field("nodes")).is_none() {
        return Err(Error::invalid("this JSON is not glTF: it has neither `asset` nor `nodes`"));
    }
    Ok(json)
}

fn is_too_deep(text: &str) -> bool {
    /// The parser's limit.
    const MAX_DEPTH: isize = 127;
    let (mut depth, mut in_string, mut bytes) = (0, false, text.bytes());
    while let Some(byte) = bytes.next().filter(|_| depth <= MAX_DEPTH) {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    depth > MAX_DEPTH
}

fn follows_decimal_comma(text: &str, error: &serde_json::Error) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    matches!(line.as_bytes().get(..error.column()), Some([.., b'0'..=b'9', b',', b'0'..=b'9']))
}

fn check_version(json: &Value, warnings: &mut Warnings) -> Result<(), Error> {
    let version = match &json["asset"]["version"] {
        Value::String(version) => version.clone(),
        Value::Number(version) => version.to_string(),
        _ => {
            warnings.add_at("asset", "the version is missing, and 2.0 is assumed");
            return Ok(());
        }
    };
    let refuse = |version| Err(Error::unsupported(format_args!("this is glTF {version}, and only 2.0 is read")));
    match json["asset"].text("minVersion") {
        _ if version.split('.').next() != Some("2") => refuse(&*version),
        "" | "2.0" => Ok(()),
        least => refuse(least),
    }
}
