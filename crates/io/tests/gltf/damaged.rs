//! Damaged and oversized files end in a result or an error that names the cause and the place.

use bunraku_io::anim::{Clip, Pose, Vertices};
use bunraku_io::{Document, ErrorKind, Format, ReadOptions, WriteOptions};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn each_fault_is_named_with_its_place() {
    let faults = [
        ("/asset/version", json!("1.0"), "asset: this is glTF 1.0"),
        ("/nodes/0", json!(3), "nodes[0]: this is not an object"),
        ("/nodes/0", json!({ "children": [0] }), "nodes[0]: the node is its own ancestor"),
        ("/nodes/0", json!({ "children": [5] }), "nodes[0]: nodes[5] does not exist"),
        ("/nodes", json!([{}, { "children": [0] }, { "children": [0] }]), "nodes[0]: the node has two parents"),
        ("/nodes/0", json!({ "scale": [1, 1e99, 1] }), "nodes[0]: `scale` is not a list of 3 finite numbers"),
        ("/nodes/0/mesh", json!(-2), "nodes[0]: `mesh` is not a whole number"),
        ("/accessors/0/count", json!(4_000_000_000u64), "accessors[0]: the accessor is out of bounds"),
        ("/accessors/0/type", json!("VEC2"), "accessors[0]: the type is \"VEC2\""),
        ("/accessors/0/componentType", json!(1), "accessors[0]: 1 is not a component type"),
        ("/accessors/2/count", json!(1), "animations[0].channels[0]: accessors[2] has 1 values"),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), "bufferViews[1]: the view ends at byte"),
        ("/animations/0/channels/0/sampler", json!(3), "animations[0].channels[0]: samplers[3] does not exist"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "\"BEZIER\" is not one of STEP"),
    ];
    for (pointer, value, words) in faults {
        let mut file = File::sliding();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(file.read(), words);
    }
    let mut file = File::new();
    file.animate(on_node("scale"), "LINEAR", &[0.0, f32::NAN], "VEC3", &[1.0; 6]);
    assert_refused(file.read(), "animations[0].channels[0]: key 1 has a time that is not finite");
    assert_refused(Document::from_bytes(b"{\n\"asset\": nan}"), "line 2 column 11: the JSON is not valid");
    assert_refused(Document::from_bytes(b"{\"name\": 1}"), "not glTF");
    assert_refused(Document::from_bytes(&[b"{\"a\":".to_vec(), vec![b'['; 200_000]].concat()), "nested too deeply");
}

#[test]
fn decimal_commas_and_utf_32_are_named() {
    assert_refused(Document::from_bytes(br#"{"nodes": [{"scale": [1,5, 1, 1]}]}"#), "decimal comma");
    assert_refused(Document::from_bytes(b"{\n\"cameras\": [{\"yfov\": 0,5}]}"), "decimal comma");
    assert_refused(Document::from_bytes(b"\xff\xfe\0\0{\0\0\0}\0\0\0"), "UTF-32");
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    for format in [Format::Glb, Format::Gltf] {
        let bytes = to_bytes(&File::sliding().read().unwrap(), format);
        for length in 4..bytes.len() - 1 {
            assert_refused(Document::from_bytes(&bytes[..length]), "cut off");
        }
    }
}

#[test]
fn a_count_without_data_meets_a_limit_before_it_is_allocated() {
    for accessors in [0..1, 1..3] {
        let mut file = File::sliding();
        for index in accessors {
            file.json["accessors"][index]["bufferView"].take();
            file.json["accessors"][index]["count"] = 4_000_000_000u64.into();
        }
        assert_eq!(file.read().unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn limits_count_every_use_of_shared_data() {
    let mut file = File::sliding();
    file.json["animations"] = vec![file.json["animations"][0].clone(); 1000].into();
    file.json["nodes"] = vec![file.json["nodes"][0].clone(); 100].into();
    let read = |change: fn(&mut ReadOptions)| {
        let mut options = ReadOptions::default();
        change(&mut options);
        Document::from_bytes_with(&file.to_gltf(), &options, |_| unreachable!())
    };
    assert!(read(|options| (options.max_keys, options.max_bones) = (2000, 100)).is_ok());
    assert_refused(read(|options| options.max_keys = 1999), "more keys than the limit of 1999");
    assert_refused(read(|options| options.max_bones = 99), "more bones");
    assert_refused(read(|options| options.max_mesh_bytes = 5000), "more bytes of meshes");
    assert_refused(read(|options| options.max_json_values = 5000), "more JSON values");
    assert_refused(read(|options| options.max_file_bytes = 5000), "more bytes");
}

#[test]
fn a_very_deep_chain_of_nodes_is_read_and_saved() {
    let mut file = File::new();
    file.json["nodes"] = (1..20_000).map(|child| json!({ "children": [child] })).chain([json!({})]).collect();
    let model = file.read().unwrap().into_model();
    assert_eq!(reread(&model.into()).model().skeleton().ancestors(19_999).count(), 19_999);
}

/// Does all that a user might with whatever was read. What can be read and saved can be read again.
fn exercise(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    (options.max_keys, options.max_mesh_bytes) = (10_000, 1 << 20);
    let Ok(document) = Document::from_bytes_with(bytes, &options, |_| Ok(vec![1; 64])) else { return };
    let model = document.model();
    let mut pose = Pose::new(model.skeleton());
    for (_, motion) in model.motions() {
        motion.sample(0.7, &mut pose).unwrap();
        if let Ok(clip) = Clip::bake(motion) {
            clip.sample(0.7, &mut pose).unwrap();
        }
    }
    for mesh in model.meshes() {
        mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut Vertices::default()).unwrap();
    }
    for document in [&document, &model.clone().into()] {
        if let Ok((saved, _)) = document.to_bytes(Format::Glb, &WriteOptions::default()) {
            assert_same_motions(Document::from_bytes(&saved).unwrap().model(), model);
        }
    }
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{path}/{index}"), found));
        }
        Value::Object(fields) => fields.iter().for_each(|(key, field)| pointers(field, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

fn odd_value() -> impl Strategy<Value = Value> {
    let odd =
        json!([null, true, -1, 0.5, 1e30, 4_000_000_000u64, u64::MAX, "", "scale", "CUBICSPLINE", [], {}, [0], 5121]);
    prop_oneof![(0..12).prop_map(Value::from), prop::sample::select(odd.as_array().unwrap().clone())]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn changed_json_never_panics(changes in prop::collection::vec((any::<Index>(), odd_value()), 1..4)) {
        let mut file = File::saved(&windmill().into());
        let mut places = Vec::new();
        pointers(&file.json, String::new(), &mut places);
        for (place, value) in changes {
            if let Some(old) = file.json.pointer_mut(place.get::<String>(&places)) {
                *old = value;
            }
        }
        exercise(&serde_json::to_vec(&file.json).unwrap());
    }

    #[test]
    fn changed_bytes_never_panic(changes in prop::collection::vec(any::<(Index, u8)>(), 1..4), in_data: bool) {
        let mut bytes = to_bytes(&windmill().into(), Format::Glb);
        let start = if in_data { bytes.windows(4).position(|word| word == b"BIN\0").unwrap() } else { 0 };
        for (place, byte) in changes {
            *place.get_mut(&mut bytes[start..]) = byte;
        }
        exercise(&bytes);
    }
}
