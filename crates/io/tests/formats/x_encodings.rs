//! Turns a text .x file into the other encodings. The fuzz seeds are made with it too.

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};

const HEADER_BYTES: usize = 16;

/// Returns a file as binary and as compressed binary, with floats of each size, and as compressed text.
///
/// Its floats must have points, and its strings no spaces.
pub(crate) fn other_encodings(text: &str) -> Vec<Vec<u8>> {
    let body = &text[HEADER_BYTES..];
    let file = |kind: &str, body: Vec<u8>| [format!("xof 0303{kind}").into_bytes(), body].concat();
    vec![
        file("bin 0032", tokens(body, false)),
        file("bin 0064", tokens(body, true)),
        file("bzip0032", mszip(&tokens(body, false))),
        file("bzip0064", mszip(&tokens(body, true))),
        file("tzip0032", mszip(body.as_bytes())),
    ]
}

fn tokens(body: &str, has_doubles: bool) -> Vec<u8> {
    let counted =
        |kind: u16, count: usize, data: &[u8]| [&kind.to_le_bytes()[..], &(count as u32).to_le_bytes(), data].concat();
    let token = |word: &str| match (word, word.parse::<u32>(), word.parse::<f32>()) {
        ("{", ..) => vec![10, 0],
        ("}", ..) => vec![11, 0],
        ("template", ..) => vec![31, 0],
        ("FLOAT", ..) => vec![42, 0],
        (_, Ok(whole), _) => counted(6, 1, &whole.to_le_bytes()),
        (.., Ok(real)) if has_doubles => counted(7, 1, &f64::from(real).to_le_bytes()),
        (.., Ok(real)) => counted(7, 1, &real.to_le_bytes()),
        _ if word.starts_with('<') => [&[5, 0][..], &[7; 16]].concat(),
        _ if word.starts_with('"') => {
            [counted(2, word.len() - 2, word.trim_matches('"').as_bytes()), vec![20, 0]].concat()
        }
        _ => counted(1, word.len(), word.as_bytes()),
    };
    body.replace([';', ','], " ").split_whitespace().flat_map(token).collect()
}

/// One compressor makes all the blocks, so that they refer back to each other. They are short, so that there are several.
fn mszip(body: &[u8]) -> Vec<u8> {
    const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(9, -15, 0));
    let mut file = ((body.len() + HEADER_BYTES) as u32).to_le_bytes().to_vec();
    for block in body.chunks(400) {
        let mut packed = b"CK".to_vec();
        compress_to_output(&mut compressor, block, TDEFLFlush::Sync, |bytes| {
            packed.extend(bytes);
            true
        });
        packed.extend(EMPTY_LAST_BLOCK);
        file.extend([block.len(), packed.len()].into_iter().flat_map(|size| (size as u16).to_le_bytes()).chain(packed));
    }
    file
}
