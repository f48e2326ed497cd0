//! Reads a character and prints where its bones are halfway through each motion. Uses `bunraku-io` alone.
//!
//! `cargo run -p bunraku-examples --example load -- hero.glb`

use bunraku_io::anim::{Bone, Model, Pose, Skeleton, Transform, glam::Vec3};
use bunraku_io::{Document, Format, WriteOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let document = match std::env::args_os().nth(1) {
        Some(path) => bunraku_io::open(path)?,
        None => Document::from_bytes(&tiny_file()?)?,
    };
    for warning in document.warnings() {
        eprintln!("warning: {warning}");
    }

    let model = document.model();
    let mut pose = Pose::new(model.skeleton());
    for (_, motion) in model.motions() {
        println!("{:?}, {} s", motion.name(), motion.length());
        motion.sample(motion.length() / 2.0, &mut pose)?;
        for (bone, matrix) in model.skeleton().bones().iter().zip(pose.to_model_matrices().iter()) {
            println!("  {:?} is at {:.3}", bone.name, matrix.w_axis.truncate());
        }
    }
    Ok(())
}

/// Returns a .glb to read when no file is given.
fn tiny_file() -> Result<Vec<u8>, bunraku_io::Error> {
    let mut model = Model::new(Skeleton::new([Bone::new("Hips", None, Transform::from_translation(Vec3::Y))])?);
    model.create_motion("Stand", 1.0)?;
    Ok(Document::from(model).to_bytes(Format::Glb, &WriteOptions::default())?.0)
}
