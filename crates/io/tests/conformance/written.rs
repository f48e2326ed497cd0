//! Every file of the corpus, written as BVH and as .x, and read again.

#[path = "../formats/compare.rs"]
mod compare;

use bunraku_io::{Document, Format, WriteOptions};

use crate::harness::{Case, cases, motion_at};
use compare::{Errors, errors, matrices, mesh_error, times};

fn all_cases() -> Vec<Case> {
    let folders = [("gltf", cfg!(feature = "gltf")), ("bvh", true), ("x", true), ("fbx", cfg!(feature = "fbx"))];
    folders.into_iter().filter(|&(_, is_on)| is_on).flat_map(|(folder, _)| cases(folder)).collect()
}

#[test]
fn bvh_puts_the_joints_in_the_same_places() {
    for case in all_cases() {
        let source = case.open();
        for (id, motion) in source.model().motions().take(3) {
            let mut options = WriteOptions::default();
            options.motion = Some(id);
            let (bytes, warnings) = source.to_bytes(Format::Bvh, &options).unwrap();
            let copy = Document::from_bytes(&bytes).unwrap().into_model();
            let copy = motion_at(&copy, 0);
            assert_eq!(copy.length(), motion.length());

            let frames: Vec<f32> = copy.bone(0).unwrap().translation.keys().map(|key| key.time).step_by(7).collect();
            let [on_frames, between] = [frames, times(motion)].map(|times| errors(motion, copy, &times).place);
            let falls_short = warnings.iter().any(|warning| warning.to_string().contains("cannot follow"));
            let limit = if source.format() == Some(Format::Bvh) { 1e-5 } else { 2e-3 };
            let file = case.path.display();
            assert!(on_frames < 1e-5 && (between < limit || falls_short), "{file}: off by {on_frames}, {between}");
        }
    }
}

#[test]
fn x_plays_and_deforms_the_same() {
    for case in all_cases() {
        let (document, file) = (case.open(), case.path.display());
        let (bytes, _) = document.to_bytes(Format::X, &WriteOptions::default()).unwrap();
        let (source, copy) = (document.model(), Document::from_bytes(&bytes).unwrap());
        assert_eq!((copy.warnings(), copy.model().motions().len()), (&[][..], source.motions().len()), "{file}");
        for ((_, motion), (_, written)) in source.motions().zip(copy.model().motions()) {
            let Errors { place, axis } = errors(motion, written, &times(motion));
            assert!(place < 1e-4 && axis < 5e-4, "{file}: {:?} is off by {place}, {axis}", motion.name());
            let posed = [motion, written].map(|played| matrices(played, 0.4 * motion.length()));
            let error = mesh_error(source, copy.model(), [&posed[0], &posed[1]]);
            assert!(error < 1e-4, "{file}: the meshes are off by {error}");
        }
    }
}
