//! meshopt and Draco, from other programs' encoders.
//!
//! `packed/plain.glb` is a skinned, textured hose that bends. The files beside it are what these make of it:
//! `gltfpack -cc -kn`, `gltfpack -cz -ce khr -kn`, and `gltf-transform draco` with each `--method`.

use bunraku_io::anim::Vertices;
use bunraku_io::{Document, ErrorKind, ReadOptions};

use crate::support::*;

const PLAIN: &[u8] = include_bytes!("packed/plain.glb");
const PACKED: [&[u8]; 4] = [
    include_bytes!("packed/meshopt_ext.glb"),
    include_bytes!("packed/meshopt_khr.glb"),
    include_bytes!("packed/draco_edgebreaker.glb"),
    include_bytes!("packed/draco_sequential.glb"),
];

/// Returns each triangle's corners in a pose: the position, normal, place in the image and colour of each.
fn triangles(document: &Document) -> Vec<[Vec<f32>; 3]> {
    let [mesh] = document.model().meshes() else { panic!("{:?}", document.warnings()) };
    let (pose, mut vertices) = (pose(first_motion(document), 0.8), Vertices::default());
    mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices).unwrap();
    let texture = mesh.material.base_color_texture.as_ref().unwrap();
    let corner = |at: usize| {
        let uv = texture.transform.transform_point2(mesh.uvs[at]);
        let (position, normal) = (vertices.positions()[at], vertices.normals()[at]);
        [&position.to_array()[..], normal.as_ref(), uv.as_ref(), mesh.vertex_colors[at].as_ref()].concat()
    };
    mesh.triangles.iter().map(|triangle| triangle.map(|at| corner(at as usize))).collect()
}

#[test]
fn packed_files_give_the_same_triangles_within_their_quantisation_and_survive_a_save() {
    // Normals and colours have eight bits.
    let is_near = |one: &[f32], other: &[f32]| {
        one.iter()
            .zip(other)
            .enumerate()
            .all(|(at, (one, other))| (one - other).abs() < if at < 3 { 0.004 } else { 0.02 })
    };
    let expected = triangles(&Document::from_bytes(PLAIN).unwrap());
    for (index, file) in PACKED.into_iter().enumerate() {
        let mut document = Document::from_bytes(file).unwrap();
        assert_eq!(document.warnings(), []);
        let found = triangles(&document);
        assert_eq!(found.len(), expected.len());
        for wanted in &expected {
            let is_same = |found: &[Vec<f32>; 3]| {
                (0..3).any(|turn| (0..3).all(|at| is_near(&found[(at + turn) % 3], &wanted[at])))
            };
            assert!(found.iter().any(is_same), "file {index} lacks {wanted:?}");
        }
        edit_first_motion(&mut document, |motion| motion.set_name("Edited"));
        assert_eq!(triangles(&reread(&document)), found);
    }
}

#[test]
fn no_damage_to_the_compressed_data_panics() {
    for file in PACKED {
        let data = 28 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        let is_noticed = |at: usize| {
            let mut damaged = file.to_vec();
            damaged[at] ^= 0xa5;
            !Document::from_bytes(&damaged).is_ok_and(|document| document.warnings().is_empty())
        };
        assert!((data..file.len()).step_by(3).filter(|&at| is_noticed(at)).count() > 0);
    }
}

#[test]
fn a_decoder_keeps_to_the_limits() {
    let mut options = ReadOptions::default();
    options.max_mesh_bytes = 500;
    for file in PACKED {
        let error = Document::from_bytes_with(file, &options, |_| unreachable!()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
    let claiming = |count: u64| {
        let mut file = crate::read_meshes::meshopt(1);
        let extension = &mut file.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"];
        extension["count"] = count.into();
        extension["byteStride"] = 4.into();
        file.read()
    };
    assert_refused(claiming(100_000_000), "8 bytes cannot hold 100000000 elements");
    assert_refused(claiming(4_000_000_000), "bytes once decompressed");
}
