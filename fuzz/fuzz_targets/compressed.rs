#![no_main]

use std::sync::LazyLock;

use bunraku_fuzz::{Streams, read};
use bunraku_io::Format;

static STREAMS: LazyLock<Streams> = LazyLock::new(|| Streams::new().expect("the packed files are sound"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(file) = STREAMS.with(input) {
        read(&file, Format::Glb);
    }
});
