//! The corpus's glTF files.

use bunraku_io::anim::glam::Vec3;
use bunraku_io::anim::{Model, Pose, Vertices};

use crate::harness::{Case, EXACT, cases, index, list, motion_at, number, numbers, pose_at};

pub(crate) fn check_vertices(case: &Case, model: &Model) {
    let mut vertices = Vertices::default();
    for answer in list(&case.answers["skinned"]) {
        let pose = match index(&answer["motion"]) {
            Some(motion) => pose_at(motion_at(model, motion), number(&answer["time"])),
            None => Pose::new(model.skeleton()),
        };
        let mut meshes = model.meshes().iter().filter(|mesh| Some(mesh.bone) == index(&answer["node"]));
        let mesh = meshes.nth(index(&answer["primitive"]).unwrap()).expect("a mesh is missing");
        mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
        let found = vertices.positions()[index(&answer["vertex"]).unwrap()];
        let expected = Vec3::from_slice(&numbers(&answer["position"]));
        assert!(found.abs_diff_eq(expected, EXACT * case.extent()), "{}: {found}, not {answer}", case.path.display());
    }
}

#[test]
fn matrices_weights_and_vertices_match_the_answers() {
    for case in cases("gltf") {
        let model = case.open().into_model();
        case.check(&model);
        check_vertices(&case, &model);
    }
}
