//! Writes the files that each target starts from, into `fuzz/corpus`.

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use bunraku_fuzz::{Host, model};
use bunraku_io::anim::{BakeOptions, Clip, ClipSet, Interpolation, RootMotion};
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
    for interpolation in [Interpolation::Step, Interpolation::Linear] {
        for mut options in [BakeOptions::default(), BakeOptions::compact()] {
            (options.position_tolerance, options.axis_tolerance) = (0.02, 0.05);
            save("baked", &format!("{interpolation:?}-{:?}", options.storage), &baked_body(interpolation, &options)?)?;
        }
    }
    Ok(save("extras", "saved", &Host::new()?.seed())?)
}

/// Returns a baked file without its header, which the target adds.
fn baked_body(interpolation: Interpolation, options: &BakeOptions) -> Result<Vec<u8>, Box<dyn Error>> {
    const HEADER_BYTES: usize = 24;
    let model = model(interpolation)?;
    let root_motion = RootMotion::new(model.skeleton(), 0)?;
    let clips = model.motions().map(|(_, motion)| Clip::bake_with(motion, options)?.with_root_motion(&root_motion));
    let set = ClipSet::new(model.skeleton(), clips.collect::<Result<Vec<_>, _>>()?)?;
    Ok(set.to_bytes()?.split_off(HEADER_BYTES))
}

fn save(target: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(name), bytes)
}
