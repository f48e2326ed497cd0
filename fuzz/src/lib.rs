//! What every fuzz target does with its file.

mod glb;
mod host;
mod model;
mod streams;

use bunraku_io::anim::{BakeOptions, Clip, MeshBounds, Model, Motion, Pose, SpringBones, Transform, Vertices};
use bunraku_io::{Document, Format, ReadOptions, WriteOptions};
pub use host::Host;
pub use model::model;
pub use streams::{PACKED, Streams};

/// Reads a file, then bakes, samples and saves what it holds. Errors are fine; panics are not.
pub fn read_and_play(bytes: &[u8], format: Format) {
    let Some(document) = read(bytes, format) else { return };
    let model = document.model();
    swing(&document);
    model.motions().take(4).for_each(|(_, motion)| play(model, motion));
    save(document);
}

/// Reads a file under small limits, and skins it at rest.
pub fn read(bytes: &[u8], format: Format) -> Option<Document> {
    let mut options = ReadOptions::default();
    options.format = Some(format);
    options.max_file_bytes = 1 << 20;
    options.max_bones = 64;
    options.max_keys = 4096;
    options.max_mesh_bytes = 1 << 20;
    options.max_depth = 32;
    let document = Document::from_bytes_with(bytes, &options, |_| Err(std::io::ErrorKind::NotFound.into()));
    let document = document.inspect_err(|error| assert_printable(&error.to_string())).ok()?;
    document.warnings().iter().for_each(|warning| assert_printable(&warning.to_string()));
    skin(document.model(), &Pose::new(document.model().skeleton()));
    Some(document)
}

fn assert_printable(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

fn play(model: &Model, motion: &Motion) {
    let clips = [BakeOptions::default(), BakeOptions::compact()].map(|mut options| {
        options.max_bytes = 1 << 13;
        Clip::bake_with(motion, &options)
    });
    let mut pose = Pose::new(model.skeleton());
    for time in [-1.0, 0.0, 0.37, 1.0, 2.0].map(|part| part * motion.length()) {
        motion.sample(time, &mut pose).expect("a motion can be sampled at any time");
        for clip in clips.iter().flatten() {
            clip.sample(time, &mut pose).expect("a clip can be sampled at any time");
        }
    }
    skin(model, &pose);
}

fn swing(document: &Document) {
    let settings = match document.springs() {
        Ok(settings) => settings,
        Err(error) => return assert_printable(&error.to_string()),
    };
    let mut pose = Pose::new(document.model().skeleton());
    let mut springs = SpringBones::new(pose.skeleton(), &settings).expect("a file's springs fit its skeleton");
    for _ in 0..2 {
        springs.update(&mut pose, Transform::IDENTITY, 0.02).expect("springs can be updated");
    }
    assert!(pose.locals().all(|local| local.is_finite()));
}

fn skin(model: &Model, pose: &Pose) {
    let (matrices, mut vertices) = (pose.to_model_matrices(), Vertices::default());
    for mesh in model.meshes() {
        mesh.deform(&matrices, pose.channels(), &mut vertices).expect("a model's meshes fit its skeleton");
        MeshBounds::new(mesh).in_pose(&matrices, pose.channels()).expect("and so do their bounds");
        mesh.to_tangents();
    }
}

/// Saves without the first mesh and motion, so that what refers to the others is renumbered.
fn save(mut document: Document) {
    if document.model().sparse_meshes().len() > 1 {
        document.model_mut().remove_mesh(0).expect("the mesh is there");
    }
    let first = document.model().motions().next().map(|(id, _)| id);
    if let Some(first) = first {
        document.model_mut().remove_motion(first).expect("the motion is there");
    }
    if let Err(error) = document.to_bytes(Format::Glb, &WriteOptions::default()) {
        assert_printable(&error.to_string());
    }
}
