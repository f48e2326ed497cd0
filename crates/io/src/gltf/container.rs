//! GLB: a header, then chunks of JSON, binary data and anything else.

use crate::Error;
use crate::warning::Warnings;

pub(super) const MAGIC: &[u8; 4] = b"glTF";
const JSON: [u8; 4] = *b"JSON";
const BINARY: [u8; 4] = *b"BIN\0";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// A chunk that belongs to some extension.
#[derive(Clone, Debug)]
pub(super) struct Chunk {
    kind: [u8; 4],
    data: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Container<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
    pub(super) others: Vec<Chunk>,
}

impl<'a> Container<'a> {
    pub(super) fn parse(bytes: &'a [u8], warnings: &mut Warnings) -> Result<Self, Error> {
        let bytes = &bytes[..stated_length(bytes, warnings).map_err(|error| error.at("GLB header"))?];
        let (mut json, mut container, mut start) = (None, Self::default(), HEADER_BYTES);
        while let (Some(length), Some(kind)) = (word(bytes, start), word(bytes, start + 4)) {
            let data = bytes[start + CHUNK_HEADER_BYTES..].get(..length as usize).ok_or_else(|| {
                Error::invalid(format_args!("a chunk of {length} bytes runs past the end of the file"))
                    .at(format_args!("byte {start}"))
            })?;
            match kind.to_le_bytes() {
                JSON if json.is_none() => json = Some(data),
                BINARY if container.binary.is_none() => container.binary = Some(data),
                _ if data.is_empty() => {}
                kind => container.others.push(Chunk { kind, data: data.to_vec() }),
            }
            start += CHUNK_HEADER_BYTES + data.len();
            // A length should count its padding. Some writers pad without counting, and some do not pad.
            if word(bytes, start + 4).map(u32::to_le_bytes) != Some(BINARY) {
                start = start.next_multiple_of(4);
            }
        }
        let json = json.ok_or_else(|| Error::invalid("the GLB file has no JSON chunk"))?;
        Ok(Self { json, ..container })
    }
}

fn stated_length(bytes: &[u8], warnings: &mut Warnings) -> Result<usize, Error> {
    if !bytes.starts_with(MAGIC) {
        return Err(Error::invalid("the file does not start with \"glTF\""));
    }
    let (version, length) = word(bytes, 4).zip(word(bytes, 8)).ok_or_else(|| Error::invalid("the file is cut off"))?;
    if version != VERSION {
        return Err(Error::unsupported(format_args!("this is GLB version {version}, and only version 2 is read")));
    }
    let (length, actual) = (length as usize, bytes.len());
    if length > actual {
        return Err(Error::invalid(format_args!("the file is cut off: it has {actual} of its {length} bytes")));
    }
    if length < actual {
        warnings.add_at("GLB header", format_args!("{} bytes past the stated length are ignored", actual - length));
    }
    Ok(length)
}

fn word(bytes: &[u8], start: usize) -> Option<u32> {
    bytes.get(start..)?.first_chunk().copied().map(u32::from_le_bytes)
}

pub(super) fn assemble(json: &[u8], binary: &[u8], others: &[Chunk]) -> Result<Vec<u8>, Error> {
    let mut bytes = [*MAGIC, VERSION.to_le_bytes(), [0; 4]].concat();
    let others = others.iter().map(|chunk| (chunk.kind, &chunk.data[..], 0));
    for (kind, data, padding) in [(JSON, json, b' '), (BINARY, binary, 0)].into_iter().chain(others) {
        if !data.is_empty() {
            bytes.extend((data.len().next_multiple_of(4) as u32).to_le_bytes());
            bytes.extend(kind);
            bytes.extend(data);
            bytes.resize(bytes.len().next_multiple_of(4), padding);
        }
    }
    let length = bytes.len();
    Error::check_limit("bytes in a GLB file", length, u32::MAX as usize)?;
    bytes[8..HEADER_BYTES].copy_from_slice(&(length as u32).to_le_bytes());
    Ok(bytes)
}
