//! Finds a text file's encoding, and decodes it.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::warning::Warnings;

/// Returns a file's text, without its byte order mark. Line ends are left as they are.
pub(crate) fn decode<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Cow<'a, str> {
    if let Some(encoding) = evident_encoding(bytes) {
        let (text, damaged) = encoding.decode_with_bom_removal(bytes);
        if damaged {
            warnings.add(format_args!("some bytes are not {}, and were replaced", encoding.name()));
        }
        return text;
    }
    let exactly = |encoding: &'static Encoding| {
        Some((encoding.decode_without_bom_handling_and_without_replacement(bytes)?, encoding))
    };
    let (text, encoding) = exactly(UTF_8)
        .or_else(|| exactly(SHIFT_JIS).filter(|_| !looks_western(bytes)))
        .unwrap_or_else(|| (WINDOWS_1252.decode_without_bom_handling(bytes).0, WINDOWS_1252));
    if encoding != UTF_8 {
        warnings.add(format_args!("the text is not UTF-8, and was read as {}", encoding.name()));
    }
    text
}

/// Many Western words, such as "Tête", are valid Shift-JIS too. Their accented letters are all bytes from 0xC0,
/// whereas kana and the common kanji start with a lower one.
///
/// A statistical detector has too little to go on in a few names: chardetng misreads both "頭" and "Tête".
fn looks_western(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| (0x80..0xc0).contains(byte))
}

/// Returns the start of a file as text, without leading white space, for telling its format.
pub(crate) fn head(bytes: &[u8]) -> String {
    const HEAD_BYTES: usize = 4096;
    let encoding = evident_encoding(bytes).unwrap_or(UTF_8);
    encoding.decode_with_bom_removal(&bytes[..bytes.len().min(HEAD_BYTES)]).0.trim_start().to_owned()
}

/// Every format starts with ASCII, so a zero byte at the start is UTF-16 without its mark.
fn evident_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "ROOT 左腕";
        let marked = format!("\u{feff}{text}");
        let mut files = vec![text.into(), marked.clone().into(), SHIFT_JIS.encode(text).0.into_owned()];
        for text in [text, &marked] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for file in files {
            assert_eq!(decode(&file, &mut Warnings::default()), text);
            assert!(head(&file).starts_with("ROOT"));
        }
        assert_eq!(decode(b"ROOT caf\xe9\n", &mut Warnings::default()), "ROOT café\n");
        assert_eq!(decode(b"\xc9paule T\xeate", &mut Warnings::default()), "Épaule Tête");
        for name in ["頭", "腰", "首", "髪"] {
            assert_eq!(decode(&SHIFT_JIS.encode(name).0, &mut Warnings::default()), name);
        }
    }
}
