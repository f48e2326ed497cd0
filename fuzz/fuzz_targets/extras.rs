#![no_main]

use std::sync::LazyLock;

use bunraku_fuzz::{Host, read_and_play};
use bunraku_io::Format;

static HOST: LazyLock<Host> = LazyLock::new(|| Host::new().expect("the model can be saved"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(file) = HOST.with(input) {
        read_and_play(&file, Format::Glb);
    }
});
