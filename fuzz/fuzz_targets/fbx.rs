#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| bunraku_fuzz::read_and_play(bytes, bunraku_io::Format::Fbx));
