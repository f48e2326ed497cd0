//! Writes the files that each target starts from, into `fuzz/corpus`.

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use bunraku_fuzz::{Host, model};
use bunraku_io::anim::Interpolation;
use bunraku_io::{Document, Format, WriteOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = WriteOptions::default();
    options.frames_per_second = Some(4.0);
    for (target, format) in [("bvh", Format::Bvh), ("x", Format::X), ("gltf", Format::Glb), ("gltf", Format::Gltf)] {
        for interpolation in [Interpolation::Step, Interpolation::Linear, Interpolation::Spline, Interpolation::Cubic] {
            let (bytes, _) = Document::from(model(interpolation)?).to_bytes(format, &options)?;
            save(target, &format!("{interpolation:?}.{}", format.extension()), &bytes)?;
        }
    }
    Ok(save("extras", "saved", &Host::new()?.seed())?)
}

fn save(target: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(name), bytes)
}
