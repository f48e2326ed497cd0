//! Writes the files that each target starts from, into `fuzz/corpus`.

#[path = "../../crates/io/tests/formats/x_encodings.rs"]
mod x_encodings;

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use bunraku_fuzz::{Host, PACKED, Streams, model};
use bunraku_io::anim::{BakeOptions, Clip, ClipSet, Interpolation, RootMotion};
use bunraku_io::{Document, Format, WriteOptions};

/// What our writer never puts in a .x file.
const X: &str = "xof 0303txt 0032
FrameTransformMatrix Flip { -1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,0.0,1.0;; }
Material Red { 1.0;0.0;0.0;0.5;; 1.0; 0.0;0.0;0.0;; 0.5;0.0;0.0;; TextureFilename { \"red.png\"; } }
Frame Wheel { <01> Mesh { 3; 0.0;0.0;0.0;, 0.0;1.0;0.0;, 1.0;0.0;0.0;; 1; 3;0,1,2;;
  DeclData { 2; 1;0;5;0;, 4;0;10;0;; 9; 0,0,1,0,0,2,0,0,3; }
  MeshVertexColors { 1; 2;1.0;0.0;0.0;1.0;; } MeshMaterialList { 1; 1; 0;; { red } } } }
Frame Front { { Flip } { <01> } } Frame Back { { Wheel } }
AnimationSet { Animation { { Wheel } AnimationOptions { 1; 1; } AnimationKey { 2; 1; 1;3;0.0,2.0,0.0;;; } } }";

/// A take whose curve goes on past its keys, for the FBX file of the tests.
const TAKE: &str = r#"
  AnimationStack: 11, "AnimStack::Swing", "" { Properties70: {
    P: "LocalStart", "KTime", "Time", "",0
    P: "LocalStop", "KTime", "Time", "",9237231600
  } }
  AnimationLayer: 12, "AnimLayer::", "" { }
  AnimationCurveNode: 13, "AnimCurveNode::T", "" { }
  AnimationCurve: 14, "AnimCurve::", "" {
    KeyTime: *2 { a: 1000000000,4618615800 }
    KeyValueFloat: *2 { a: 0,1 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
    Pre-Extrapolation: { Type: M Repetition: 1 }
    Post-Extrapolation: { Type: R Repetition: -1 }
  }
}
Connections: {
  C: "OO",12,11
  C: "OO",13,12
  C: "OP",13,1, "Lcl Translation"
  C: "OP",14,13, "d|X""#;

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
    save_all("x", [X.into()].into_iter().chain(x_encodings::other_encodings(X)))?;
    save_all("gltf", PACKED.map(Vec::from))?;
    save_all("compressed", Streams::new()?.seeds())?;
    let lamp = include_str!("../../crates/io/tests/formats/lamp.fbx");
    save_all("fbx", [lamp.into(), lamp.replace("}\nConnections: {", TAKE).into()])?;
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

fn save_all(target: &str, seeds: impl IntoIterator<Item = Vec<u8>>) -> io::Result<()> {
    seeds.into_iter().enumerate().try_for_each(|(number, seed)| save(target, &format!("seed-{number}"), &seed))
}

fn save(target: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(name), bytes)
}
