//! Nodes, accessors, meshes and containers in their rarer forms.

use std::sync::Arc;

use bunraku_io::anim::glam::{Mat4, Vec3};
use bunraku_io::{Document, Format};
use serde_json::json;

use crate::support::*;

#[test]
fn quantised_positions_are_read_through_their_stride() {
    let mut file = File::with_triangle();
    let rows: [i16; 11] = [0, 0, -32768, 99, 32767, 0, 0, 99, 0, 32767, 0];
    let index = file.accessor("VEC3", 5122, 3, &rows.map(i16::to_le_bytes).concat());
    file.json["bufferViews"][1]["byteStride"] = 8.into();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.primitive()["attributes"]["POSITION"] = index.into();
    assert_eq!(file.read().unwrap().model().meshes()[0].positions[1], Vec3::X * 32767.0);
    file.json["accessors"][index]["normalized"] = true.into();
    assert_eq!(*file.read().unwrap().model().meshes()[0].positions, [Vec3::NEG_Z, Vec3::X, Vec3::Y]);
}

#[test]
fn a_sparse_accessor_without_a_view_starts_from_zeros() {
    let mut file = File::with_triangle();
    let (indices, values) = (file.view(&[2]), file.view(&float_bytes(&[1.0; 3])));
    let indices = json!({ "bufferView": indices, "componentType": 5121 });
    let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": values } });
    let index = file.add("accessors", json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }));
    file.primitive()["targets"] = json!([{ "POSITION": index }]);
    assert_eq!(*file.read().unwrap().model().meshes()[0].morphs[0].positions, [Vec3::ZERO, Vec3::ZERO, Vec3::ONE]);
}

#[test]
fn strips_and_fans_become_triangles_and_lines_are_left_out() {
    let mut file = File::with_triangle();
    file.primitive()["attributes"]["POSITION"] = file.floats("VEC3", &[0.0; 12]).into();
    for (mode, triangles) in [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])] {
        file.primitive()["mode"] = mode.into();
        assert_eq!(*file.read().unwrap().model().meshes()[0].triangles, triangles);
    }
    file.primitive()["mode"] = 1.into();
    assert_warns(file.read().unwrap().warnings(), "points or lines");
}

#[test]
fn every_set_of_joints_counts_and_inverse_binds_default_to_the_identity() {
    let mut file = File::with_triangle();
    file.add("nodes", json!({}));
    file.json["nodes"][0]["skin"] = file.add("skins", json!({ "joints": [0, 1] })).into();
    for set in [0, 1] {
        let joints = file.accessor("VEC4", 5121, 3, &[set, 200, 0, 0].repeat(3));
        let weights = file.floats("VEC4", &[0.5, 0.0, 0.0, 0.0].repeat(3));
        file.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    let model = file.read().unwrap().into_model();
    let mesh = &model.meshes()[0];
    assert_eq!(mesh.skin.as_ref().unwrap().inverse_binds(), [Mat4::IDENTITY; 2]);
    let used = mesh.influences_on(2).iter().filter(|influence| influence.weight == 0.5);
    assert_eq!(used.map(|influence| influence.joint).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn nodes_that_share_a_mesh_share_its_lists_but_not_its_weights() {
    let mut file = File::with_triangle();
    file.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    file.json["meshes"][0]["weights"] = json!([0.25]);
    file.json["meshes"][0]["extras"] = json!({ "targetNames": ["Smile"] });
    file.add("nodes", json!({ "mesh": 0, "weights": [0.75] }));
    let model = file.read().unwrap().into_model();
    assert!(Arc::ptr_eq(&model.meshes()[0].positions, &model.meshes()[1].positions));
    let channel = |mesh: usize| &model.skeleton().channels()[model.meshes()[mesh].morphs[0].channel];
    assert_eq!((&*channel(0).name, channel(0).rest, channel(0).bone), ("Smile", 0.25, Some(0)));
    assert_eq!((channel(1).rest, channel(1).bone), (0.75, Some(1)));
}

#[test]
fn required_extensions_of_looks_do_not_stop_a_load_and_others_do() {
    let mut file = File::sliding();
    file.add("materials", json!({ "extensions": { "ACME_glitter": {} } }));
    file.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit", "ACME_glitter"]);
    assert_eq!(file.read().unwrap().warnings(), []);
    file.json["nodes"][0]["extensions"] = json!({ "ACME_glitter": {} });
    assert_refused(file.read(), "ACME_glitter");
}

#[test]
fn compressed_meshes_leave_the_skeleton_and_motions() {
    let mut draco = File::sliding();
    draco.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": 0 } });
    assert_eq!(draco.read().unwrap().model().meshes().len(), 1, "plain data beside the compressed is read");
    draco.json["accessors"][0]["bufferView"].take();

    for (mut file, name) in [(draco, "KHR_draco_mesh_compression"), (meshopt(0), "EXT_meshopt_compression")] {
        file.json["extensionsRequired"] = json!([name]);
        let document = file.read().unwrap();
        assert_warns(document.warnings(), name);
        assert_eq!((document.warnings().len(), document.model().meshes().len(), x_at(&document, 1.0)), (1, 0, 2.0));
    }
    assert_refused(
        meshopt(1).read(),
        "animations[0]: the keys cannot be read: the data is compressed with EXT_meshopt",
    );
}

/// Returns a file in which one view is compressed.
pub(crate) fn meshopt(view: usize) -> File {
    let mut file = File::sliding();
    let fallback = json!({ "byteLength": 99, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    file.json["buffers"] = json!([{}, fallback]);
    let view = &mut file.json["bufferViews"][view];
    view["extensions"]["EXT_meshopt_compression"] = view.clone();
    view["buffer"] = 1.into();
    file
}

#[test]
fn harmless_faults_are_repaired_with_a_warning() {
    let mut file = File::with_triangle();
    file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", &[f32::NAN; 9]).into();
    file.primitive()["material"] = 7.into();
    file.json["nodes"][0]["rotation"] = json!([0, 0, 0, 0]);
    file.json["nodes"][0]["children"] = json!([1.0, 1]);
    file.add("nodes", json!({ "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1] }));
    file.json["scenes"] = json!([{}, {}]);
    let document = file.read().unwrap();
    for words in ["not finite", "materials[7]", "all zeros", "listed twice", "shear", "several"] {
        assert_warns(document.warnings(), words);
    }
    assert_eq!(document.model().skeleton().bones()[1].rest.translation.x, 5.0);
}

#[test]
fn text_is_read_in_any_encoding() {
    let text = format!("\u{feff}\r\n\t{}\r\n", String::from_utf8(File::sliding().to_gltf()).unwrap());
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        assert_eq!(x_at(&Document::from_bytes(&bytes).unwrap(), 1.0), 2.0);
    }
}

#[test]
fn glb_is_read_however_it_is_padded_and_keeps_its_extra_chunks() {
    let mut file = File::sliding();
    file.json["buffers"] = json!([{ "byteLength": file.bytes.len() }]);
    let mut json = serde_json::to_vec(&file.json).unwrap();
    json.resize(json.len().next_multiple_of(4) + 1, b' ');
    for (counted, uncounted) in [(3, 0), (0, 3), (0, 0)] {
        let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
        let padded = [json.clone(), vec![0; counted]].concat();
        let mut body = [chunk(b"JSON", &padded), vec![0; uncounted], chunk(b"BIN\0", &file.bytes)].concat();
        body.resize(body.len().next_multiple_of(4), 0);
        body.extend(chunk(b"ACME", b"note"));
        let glb = [b"glTF", &2u32.to_le_bytes(), &(body.len() as u32 + 12).to_le_bytes(), &body[..]].concat();
        let document = Document::from_bytes(&glb).unwrap();
        assert_eq!(x_at(&document, 1.0), 2.0);
        assert!(to_bytes(&document, Format::Glb).ends_with(b"ACMEnote"));
    }
}
