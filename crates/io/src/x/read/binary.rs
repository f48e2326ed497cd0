//! Binary and compressed files. Binary tokens are those of the text one for one, so they are spelt out and read as text.

use std::io::Write;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use crate::Error;

const NAME: usize = 1;
const STRING: usize = 2;
const INTEGER: usize = 3;
const GUID: usize = 5;
const INTEGER_LIST: usize = 6;
const FLOAT_LIST: usize = 7;
const OPEN: usize = 10;
const CLOSE: usize = 11;
const TEMPLATE: usize = 31;

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..count).ok_or_else(|| Error::invalid("the file ends within its data: it may be truncated"))
    }

    fn whole(&mut self, size: usize) -> Result<usize, Error> {
        Ok(self.take(size)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Takes a count, and that many items of a size.
    fn list(&mut self, size: usize) -> Result<&'a [u8], Error> {
        let count = self.whole(4)?;
        self.take(count.saturating_mul(size))
    }
}

/// Returns how many zeros end a file. They may be padding, or belong to its last token or block.
fn final_zeros(body: &[u8]) -> usize {
    body.iter().rev().take_while(|&&byte| byte == 0).count()
}

/// Undoes MSZIP: a total size, then blocks of deflate that may each refer back into those before.
pub(super) fn inflate(body: &[u8], max_bytes: usize) -> Result<Vec<u8>, Error> {
    let damaged = || Error::invalid("the compressed data is damaged");
    let (mut bytes, padding) = (Bytes(body), final_zeros(body));
    bytes.take(4)?;
    let (mut blocks, mut total) = (Vec::new(), 0_usize);
    while bytes.0.len() > padding {
        let (size, packed_size) = (bytes.whole(2)?, bytes.whole(2)?);
        blocks.push((size, bytes.take(packed_size)?.strip_prefix(b"CK").ok_or_else(damaged)?));
        total = total.saturating_add(size);
        Error::check_limit("bytes once decompressed", total, max_bytes)?;
    }
    let (mut whole, mut decompressor) = (Vec::new(), DecompressorOxide::new());
    for (size, block) in blocks {
        let start = whole.len();
        whole.resize(start + size, 0);
        decompressor.init();
        let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut decompressor, block, &mut whole, start, flags);
        if (status, written) != (TINFLStatus::Done, size) {
            return Err(damaged());
        }
    }
    Ok(whole)
}

/// Returns the tokens as text, in the file's own encoding, with a line end after each opening brace.
pub(super) fn to_text(body: &[u8], has_doubles: bool, max_bytes: usize) -> Result<Vec<u8>, Error> {
    let (mut bytes, padding, mut text) = (Bytes(body), final_zeros(body), Vec::new());
    while bytes.0.len() > padding {
        let place = body.len() - bytes.0.len();
        spell(&mut bytes, has_doubles, &mut text)
            .map_err(|error| error.at(format_args!("byte {place} of the data")))?;
        Error::check_limit("bytes once spelt out as text", text.len(), max_bytes)?;
    }
    Ok(text)
}

fn spell(bytes: &mut Bytes, has_doubles: bool, text: &mut Vec<u8>) -> Result<(), Error> {
    text.push(b' ');
    match bytes.whole(2)? {
        token @ (NAME | STRING) => {
            let name = bytes.list(1)?;
            let is_word = token == NAME && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let quote = (!is_word).then_some(b'"');
            let letters = name.iter().take_while(|&&byte| byte != 0);
            let letters = letters.map(|&byte| if matches!(byte, b'"' | b'\n' | b'\r') { b'_' } else { byte });
            text.extend(quote.into_iter().chain(letters).chain(quote));
            Ok(())
        }
        INTEGER => write!(text, "{}", bytes.whole(4)?),
        GUID => write!(text, "<{:x}>", bytes.take(16)?.iter().fold(0, |id, &byte| id << 8 | u128::from(byte))),
        INTEGER_LIST => {
            bytes.list(4)?.as_chunks().0.iter().try_for_each(|&word| write!(text, "{} ", u32::from_le_bytes(word)))
        }
        FLOAT_LIST if has_doubles => {
            bytes.list(8)?.as_chunks().0.iter().try_for_each(|&word| write!(text, "{:e} ", f64::from_le_bytes(word)))
        }
        FLOAT_LIST => {
            bytes.list(4)?.as_chunks().0.iter().try_for_each(|&word| write!(text, "{:e} ", f32::from_le_bytes(word)))
        }
        OPEN => text.write_all(b"{\n"),
        CLOSE => text.write_all(b"}"),
        TEMPLATE => text.write_all(b"template"),
        // Padding, separators, and what only templates hold.
        0 | 12..=20 | 40..=52 => Ok(()),
        other => return Err(Error::invalid(format_args!("{other} is not a token of a binary .x file"))),
    }
    .map_err(Error::from_io)
}
