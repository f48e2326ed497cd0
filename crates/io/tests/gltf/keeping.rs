//! What a save keeps of a file that another program wrote.

use bunraku_io::anim::glam::Vec3;
use bunraku_io::anim::{Bone, Channel, Interpolation, Mesh, Transform};
use bunraku_io::{Document, Format, WriteOptions};
use serde_json::json;

use crate::support::*;

#[test]
fn an_unedited_file_keeps_all_of_its_json() {
    let mut file = File::sliding();
    file.json["extras"] = json!({ "id": u64::MAX, "ratio": 0.1 });
    file.json["cameras"] = json!([{ "type": "perspective" }]);
    file.json["animations"][0]["channels"][0]["extras"] = "note".into();
    let mut saved = File::saved(&file.read().unwrap());
    saved.json.as_object_mut().unwrap().remove("buffers");
    assert_eq!((saved.json, saved.bytes), (file.json, file.bytes));
}

#[test]
fn an_edited_motion_keeps_its_foreign_channels_and_extras() {
    let mut file = File::sliding();
    file.animate(pointer("/materials/0/alphaCutoff"), "STEP", &[0.0], "SCALAR", &[0.625]);
    file.json["animations"][0]["extras"] = json!({ "author": "A" });
    let mut document = file.read().unwrap();
    edit_first_motion(&mut document, |motion| motion.set_name("Edited"));
    let saved = File::saved(&reread(&document));
    let animation = &saved.json["animations"][0];
    assert_eq!((&animation["name"], &animation["extras"]["author"]), (&json!("Edited"), &json!("A")));
    assert_eq!(animation["channels"][0]["target"], pointer("/materials/0/alphaCutoff"));
    let output = &saved.json["accessors"][whole(&animation["samplers"][0]["output"])];
    assert_eq!(saved.view_bytes(&output["bufferView"]), float_bytes(&[0.625]));
}

#[test]
fn data_that_only_an_extension_names_stays_under_its_index() {
    let mut file = File::sliding();
    let (accessor, view) = (file.floats("SCALAR", &[7.0]), file.view(b"secret"));
    file.json["extensions"] = json!({ "ACME_notes": { "curve": accessor, "blob": view } });
    let mut document = file.read().unwrap();
    edit_first_motion(&mut document, |motion| motion.set_name("Edited"));
    let saved = File::saved(&reread(&document));
    assert_eq!(saved.view_bytes(&view.into()), b"secret");
    assert_eq!(saved.view_bytes(&saved.json["accessors"][accessor]["bufferView"]), float_bytes(&[7.0]));
}

#[test]
fn compressed_meshes_are_carried_over() {
    let file = crate::read_meshes::meshopt(0);
    let mut document = file.read().unwrap();
    edit_first_motion(&mut document, |motion| motion.set_name("Edited"));
    let saved = File::saved(&document);
    let compressed = &saved.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"];
    assert_eq!(saved.bytes[whole(&compressed["byteOffset"])..][..36], float_bytes(&TRIANGLE));
    assert_eq!(saved.json["buffers"][1], file.json["buffers"][1]);
}

#[test]
fn editing_and_saving_again_and_again_does_not_grow_the_file() {
    let mut numbered = File::sliding();
    numbered.json["extras"] = (0..500).collect();
    for mut document in [File::sliding().read().unwrap(), numbered.read().unwrap(), windmill().into()] {
        let mut save = |speed: f32| {
            edit_first_motion(&mut document, |motion| motion.set_speed(speed).unwrap());
            let bytes = to_bytes(&document, Format::Glb);
            document = Document::from_bytes(&bytes).unwrap();
            bytes
        };
        let files = [2.0, 3.0, 2.0, 3.0, 2.0].map(&mut save);
        assert!(files[0].len() == files[4].len() && files[2] == files[4]);
    }
}

#[test]
fn a_removed_motion_takes_its_data_with_it() {
    let mut document = File::sliding().read().unwrap();
    let id = document.model().motions().next().unwrap().0;
    document.model_mut().remove_motion(id).unwrap();
    let (saved, expected) = (File::saved(&document), File::saved(&File::with_triangle().read().unwrap()));
    assert_eq!((saved.json, saved.bytes), (expected.json, expected.bytes));
}

#[test]
fn a_node_that_becomes_animated_loses_its_matrix_but_not_its_rest_pose() {
    let mut file = File::new();
    file.json["nodes"][0]["matrix"] = json!([0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]);
    let mut document = file.read().unwrap();
    document.model_mut().create_motion("New", 1.0).unwrap();
    assert!(File::saved(&document).json["nodes"][0]["matrix"].is_null());
    assert_eq!(first_motion(&reread(&document)), first_motion(&document));
}

#[test]
fn added_channels_and_meshes_join_what_the_file_had() {
    let mut file = File::sliding();
    file.add("materials", json!({ "name": "Brass" }));
    let mut document = file.read().unwrap();
    let channel = document.model_mut().add_channel(Channel::new("Glow", 0.5)).unwrap();
    document.model_mut().add_mesh(Mesh::new(0, [Vec3::ZERO, Vec3::Z, Vec3::Y], [[0, 1, 2]])).unwrap();
    let keys = chain(Interpolation::Spline, &[(0.0, 1.0), (1.0, 2.0)]);
    edit_first_motion(&mut document, |motion| *motion.channel_mut(channel).unwrap() = keys);
    assert_eq!(File::saved(&document).json["materials"][0]["name"], "Brass");
    let saved = reread(&document);
    assert_same_motions(saved.model(), document.model());
    assert_eq!(saved.model().meshes()[1].positions[1], Vec3::Z);
}

#[test]
fn a_replaced_model_is_saved_with_a_warning() {
    let mut document = File::sliding().read().unwrap();
    *document.model_mut() = windmill();
    assert_warns(&document.to_bytes(Format::Glb, &WriteOptions::default()).unwrap().1, "replaced");
    assert_same_motions(reread(&document).model(), &windmill());
}

#[test]
fn adding_a_bone_and_removing_meshes_keep_the_rest_of_the_file() {
    let mut file = File::sliding();
    let other = json!({ "attributes": { "POSITION": file.floats("VEC3", &[2.0; 9]) } });
    file.json["meshes"][0]["primitives"] = json!([{ "mode": 0 }, file.primitive(), other]);
    file.add("nodes", json!({ "mesh": 0 }));
    file.add("nodes", json!({ "mesh": 0 }));
    file.json["extensions"] = json!({ "ACME_licence": { "owner": "ACME" } });
    let mut document = file.read().unwrap();
    for mesh in [5, 4, 0] {
        document.model_mut().remove_mesh(mesh).unwrap();
    }
    let socket = Bone::new("Socket", Some(1), Transform::from_translation(Vec3::X));
    document.model_mut().add_bone(socket.clone()).unwrap();

    assert_eq!(File::saved(&document).json["extensions"], file.json["extensions"]);
    let saved = reread(&document).into_model();
    assert_eq!((saved.meshes(), saved.meshes().len()), (document.model().meshes(), 3));
    let bone = &saved.skeleton().bones()[3];
    assert_eq!((&bone.name, bone.parent, bone.rest), (&socket.name, socket.parent, socket.rest));
}

#[test]
fn removing_the_last_mesh_of_morph_weights_keeps_their_keys() {
    let mut document = reread(&windmill().into());
    document.model_mut().remove_mesh(0).unwrap();
    let saved = reread(&document);
    assert_eq!(saved.model().meshes(), []);
    assert_same_motions(saved.model(), document.model());
}

#[test]
fn extensions_follow_an_animation_to_its_new_index() {
    let mut file = File::sliding();
    file.add("animations", file.json["animations"][0].clone());
    file.json["extensions"] = json!({
        "ACME_states": { "states": [{ "animation": 0 }, { "animation": 1, "node": 1 }], "link": "/animations/1/name" },
        "ACME_autoplay": { "animation": 0 },
    });
    let (document, mut options) = (file.read().unwrap(), WriteOptions::default());
    options.motion = document.model().motions().last().map(|(id, _)| id);
    let (bytes, warnings) = document.to_bytes(Format::Gltf, &options).unwrap();
    let expected =
        json!({ "ACME_states": { "states": [{ "animation": 0, "node": 1 }], "link": "/animations/0/name" } });
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&bytes).unwrap()["extensions"], expected);
    assert_warns(&warnings, "ACME_autoplay");
}
