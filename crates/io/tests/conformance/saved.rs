//! Every file of the corpus, saved as glTF and read again.

use bunraku_io::anim::glam::{DVec3, Vec3};
use bunraku_io::anim::{Model, Pose, Vertices};
use bunraku_io::{Document, Format, WriteOptions};
use serde_json::Value;

use crate::gltf::check_vertices;
use crate::harness::{BAKED, Case, EXACT, cases, list, pose_at, read_json};

fn to_json(document: &Document) -> Value {
    serde_json::from_slice(&document.to_bytes(Format::Gltf, &WriteOptions::default()).unwrap().0).unwrap()
}

#[test]
fn a_gltf_file_keeps_its_answers_meshes_materials_and_images() {
    let folder = tempfile::tempdir().unwrap();
    for case in cases("gltf") {
        let mut document = case.open();
        let source = if document.format() == Some(Format::Gltf) { read_json(&case.path) } else { to_json(&document) };
        // The first motion is written anew, and the others are kept.
        let first = document.model().motions().next().map(|(id, _)| id);
        first.into_iter().for_each(|id| document.model_mut().rename_motion(id, "Edited").unwrap());
        for name in ["saved.glb", "saved.gltf"] {
            document.save(folder.path().join(name)).unwrap();
            let saved = bunraku_io::open(folder.path().join(name)).unwrap();
            case.check(saved.model());
            check_vertices(&case, saved.model());
            let file = case.path.display();
            assert!(saved.model().meshes() == document.model().meshes(), "{file}");
            let mut motions = saved.model().motions().zip(document.model().motions());
            assert!(motions.all(|(saved, original)| saved.1 == original.1), "{file}");
            let json = to_json(&saved);
            for key in ["materials", "textures", "samplers", "scenes", "cameras", "extensions", "extensionsUsed"] {
                assert_eq!(json[key], source[key], "{file}: {key}");
            }
            assert_eq!(list(&json["images"]).len(), list(&source["images"]).len(), "{file}");
        }
    }
}

#[test]
fn a_file_of_another_format_keeps_its_keys_and_plays_the_same_without_our_extras() {
    let formats = [("bvh", cfg!(feature = "bvh")), ("x", cfg!(feature = "x")), ("fbx", cfg!(feature = "fbx"))];
    for case in formats.into_iter().filter(|(_, is_on)| *is_on).flat_map(|(name, _)| cases(name)) {
        let document = case.open();
        let mut json = to_json(&document);
        let read = |json: &Value| Document::from_bytes(&serde_json::to_vec(json).unwrap()).unwrap();
        let saved = read(&json);
        assert_eq!(saved.warnings(), [], "{}", case.path.display());
        for ((_, saved), (_, original)) in saved.model().motions().zip(document.model().motions()) {
            assert!(saved.bones().eq(original.bones()), "{}", case.path.display());
        }
        assert_plays_the_same(&case, saved.model(), document.model(), EXACT);
        for animation in json["animations"].as_array_mut().into_iter().flatten() {
            animation["extras"].take();
        }
        assert_plays_the_same(&case, read(&json).model(), document.model(), BAKED);
    }
}

fn assert_plays_the_same(case: &Case, saved: &Model, original: &Model, limit: f32) {
    let (file, limit) = (case.path.display(), limit * case.extent());
    assert_eq!(saved.motions().len(), original.motions().len(), "{file}");
    for ((_, motion), (_, expected)) in saved.motions().zip(original.motions()) {
        for time in [0.0, 0.317, 0.733, 1.0].map(|part| part * expected.length()) {
            let (pose, expected) = (pose_at(motion, time), pose_at(expected, time));
            let (found, wanted) = (pose.to_model_matrices(), expected.to_model_matrices());
            let mut bones = found.iter().zip(wanted.iter());
            assert!(bones.all(|(found, wanted)| found.w_axis.abs_diff_eq(wanted.w_axis, limit)), "{file} at {time}");

            // Meshes may come back in another order, so compare where all the vertices are together.
            let (found, wanted) = (vertex_summary(saved, &pose), vertex_summary(original, &expected));
            assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff_eq(wanted, limit)), "{file}: meshes");
        }
    }
}

/// Returns the least, the mean and the greatest position.
fn vertex_summary(model: &Model, pose: &Pose) -> [Vec3; 3] {
    let (mut all, mut vertices) = (vec![Vec3::ZERO; usize::from(model.meshes().is_empty())], Vertices::default());
    for mesh in model.meshes() {
        mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
        all.extend(vertices.positions());
    }
    let mean = all.iter().map(|position| position.as_dvec3()).sum::<DVec3>() / all.len() as f64;
    [all.iter().copied().fold(Vec3::MAX, Vec3::min), mean.as_vec3(), all.iter().copied().fold(Vec3::MIN, Vec3::max)]
}
