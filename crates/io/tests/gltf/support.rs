//! Small files and models to test with.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bunraku_io::anim::glam::{Mat4, Quat, Vec3};
use bunraku_io::anim::{
    Bone, Channel, EulerChain, EulerOrder, Event, Influence, Interpolation, Key, KeyChain, KeyValue, LoopMode, Mesh,
    Model, Morph, Motion, Pose, RotationChain, Skeleton, Skin, Transform,
};
use bunraku_io::{Document, Error, Format, Warning, WriteOptions};
use serde_json::{Value, json};

pub(crate) const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A glTF file in the making.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) json: Value,
    pub(crate) bytes: Vec<u8>,
}

impl File {
    /// Returns a file with one node.
    pub(crate) fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "nodes": [{ "name": "Box" }] }), bytes: Vec::new() }
    }

    /// Returns a file whose node holds a triangle.
    pub(crate) fn with_triangle() -> Self {
        let mut file = Self::new();
        let positions = file.floats("VEC3", &TRIANGLE);
        file.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": positions } }] }]);
        file.json["nodes"][0]["mesh"] = 0.into();
        file
    }

    /// Returns a file whose node holds a triangle, and slides along x.
    pub(crate) fn sliding() -> Self {
        let mut file = Self::with_triangle();
        file.animate(on_node("translation"), "LINEAR", &[0.0, 2.0], "VEC3", &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
        file
    }

    pub(crate) fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.add("bufferViews", view)
    }

    pub(crate) fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.add("accessors", json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }))
    }

    pub(crate) fn floats(&mut self, kind: &str, floats: &[f32]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        self.accessor(kind, 5126, floats.len() / width, &float_bytes(floats))
    }

    /// Adds a channel to the first animation.
    pub(crate) fn animate(&mut self, target: Value, interpolation: &str, times: &[f32], kind: &str, values: &[f32]) {
        let (input, output) = (self.floats("SCALAR", times), self.floats(kind, values));
        if self.json["animations"].is_null() {
            self.add("animations", json!({ "name": "Move" }));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = append(&mut animation["samplers"], sampler);
        append(&mut animation["channels"], json!({ "sampler": sampler, "target": target }));
    }

    pub(crate) fn to_gltf_with(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{}]);
        }
        json["buffers"][0] = json!({ "uri": uri, "byteLength": self.bytes.len() });
        serde_json::to_vec(&json).unwrap()
    }

    pub(crate) fn to_gltf(&self) -> Vec<u8> {
        self.to_gltf_with(&format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.bytes)))
    }

    pub(crate) fn read(&self) -> Result<Document, Error> {
        Document::from_bytes(&self.to_gltf())
    }

    /// Takes apart what a document saves.
    pub(crate) fn saved(document: &Document) -> Self {
        let json: Value = serde_json::from_slice(&to_bytes(document, Format::Gltf)).unwrap();
        let data = json["buffers"][0]["uri"].as_str().and_then(|uri| uri.split_once(',')).unwrap_or_default().1;
        Self { bytes: BASE64_STANDARD.decode(data).unwrap(), json }
    }

    pub(crate) fn view_bytes(&self, index: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][whole(index)];
        &self.bytes[whole(&view["byteOffset"])..][..whole(&view["byteLength"])]
    }
}

pub(crate) fn whole(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    list.as_array_mut().unwrap().push(item);
    list.as_array().unwrap().len() - 1
}

pub(crate) fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub(crate) fn on_node(path: &str) -> Value {
    json!({ "node": 0, "path": path })
}

pub(crate) fn pointer(pointer: &str) -> Value {
    json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } })
}

pub(crate) fn to_bytes(document: &Document, format: Format) -> Vec<u8> {
    document.to_bytes(format, &WriteOptions::default()).unwrap().0
}

pub(crate) fn reread(document: &Document) -> Document {
    Document::from_bytes(&to_bytes(document, Format::Glb)).unwrap()
}

pub(crate) fn first_motion(document: &Document) -> &Motion {
    document.model().motions().next().unwrap().1
}

pub(crate) fn edit_first_motion(document: &mut Document, edit: impl FnOnce(&mut Motion)) {
    let id = document.model().motions().next().unwrap().0;
    let edit = |motion: &mut Motion| {
        edit(motion);
        Ok(())
    };
    document.model_mut().edit(id, edit).unwrap();
}

pub(crate) fn pose(motion: &Motion, time: f32) -> Pose {
    let mut pose = Pose::new(motion.skeleton());
    motion.sample(time, &mut pose).unwrap();
    pose
}

/// Returns where the first bone is in the first motion.
pub(crate) fn x_at(document: &Document, time: f32) -> f32 {
    pose(first_motion(document), time).local(0).unwrap().translation.x
}

#[track_caller]
pub(crate) fn assert_warns(warnings: &[Warning], words: &str) {
    assert!(warnings.iter().any(|warning| warning.to_string().contains(words)), "no {words:?} in {warnings:?}");
}

#[track_caller]
pub(crate) fn assert_refused(result: Result<Document, Error>, words: &str) {
    let message = result.map(drop).expect_err(words).to_string();
    assert!(message.contains(words), "no {words:?} in {message:?}");
}

/// Checks everything but the bones' nodes, which a model from code does not have.
#[track_caller]
pub(crate) fn assert_same_motions(found: &Model, expected: &Model) {
    assert_eq!(found.skeleton().channels(), expected.skeleton().channels());
    assert_eq!(found.motions().len(), expected.motions().len());
    for ((_, found), (_, expected)) in found.motions().zip(expected.motions()) {
        let settings = |motion: &Motion| (motion.length(), motion.speed(), motion.loop_mode());
        assert_eq!((found.name(), settings(found)), (expected.name(), settings(expected)));
        assert_eq!(found.events(), expected.events());
        assert_eq!(found.bones().collect::<Vec<_>>(), expected.bones().collect::<Vec<_>>());
        assert_eq!(found.channels().collect::<Vec<_>>(), expected.channels().collect::<Vec<_>>());
    }
}

pub(crate) fn chain<T: KeyValue>(interpolation: Interpolation, keys: &[(f32, T)]) -> KeyChain<T> {
    KeyChain::from_keys(interpolation, keys.iter().map(|&(time, value)| Key::new(time, value))).unwrap()
}

/// Returns a model with one of everything that a save has to keep. `version_1.gltf` holds it, so it must not change.
pub(crate) fn windmill() -> Model {
    let tilted = Transform::from_arrays([0.0, 2.0, 0.0], [0.6, 0.0, 0.0, 0.8], [1.0; 3]);
    let bones = [
        Bone::new("Tower", None, Transform::IDENTITY),
        Bone::new("Sail \"1\"\n{左}", Some(2), Transform::from_translation(Vec3::X)),
        Bone::new("Hub", Some(0), tilted),
    ];
    let mut morphs = [Channel::new("Billow", 0.25), Channel::new("Tear", 0.0)];
    morphs.iter_mut().for_each(|morph| morph.bone = Some(0));
    let skeleton = Skeleton::with_channels(bones, [Channel::new("Wind", 0.5)].into_iter().chain(morphs)).unwrap();

    let mut mesh = Mesh::new(0, [Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]);
    mesh.skin = Some(Skin::new([(2, Mat4::IDENTITY), (1, Mat4::from_translation(Vec3::NEG_X))]).unwrap());
    mesh.influences = [0, 1, 1].map(|joint| Influence { joint, weight: 1.0 }).into();
    mesh.morphs = vec![Morph::new(1, [Vec3::Z; 3]), Morph::new(2, [Vec3::ZERO, Vec3::Y, Vec3::ZERO])];

    let mut turn = Motion::empty("Turn", &skeleton, 2.0).unwrap();
    let spin =
        EulerChain::new(EulerOrder::Yzx, chain(Interpolation::Linear, &[(0.0, Vec3::ZERO), (2.0, Vec3::Z * 720.0)]));
    turn.bone_mut(2).unwrap().rotation =
        RotationChain::Euler(spin.with_frame(tilted.rotation, Quat::IDENTITY).unwrap());
    turn.bone_mut(1).unwrap().translation =
        chain(Interpolation::Spline, &[(0.0, Vec3::X), (0.5, Vec3::ONE), (3.0, Vec3::Y)]);
    let jump = [(0.0, Vec3::ONE), (1.0, Vec3::splat(2.0)), (1.0, Vec3::ONE)];
    turn.bone_mut(0).unwrap().scale = chain(Interpolation::Linear, &jump);
    let gust = [Key::new(0.0, 0.0).with_tangents(0.0, 3.0), Key::new(1.5, 1.0)];
    *turn.channel_mut(0).unwrap() = KeyChain::from_keys(Interpolation::Cubic, gust).unwrap();
    *turn.channel_mut(2).unwrap() = chain(Interpolation::Step, &[(0.25, 0.0), (1.25, 1.0)]);
    turn.add_event(Event::point("Creak", 0.1)).unwrap();
    turn.add_event(Event::span("Gust", 0.5, 1.5)).unwrap();
    turn.set_speed(1.5).unwrap();
    turn.set_loop_mode(LoopMode::PingPong);

    let mut model = Model::new(skeleton.clone());
    model.add_mesh(mesh).unwrap();
    model.add_motion(turn).unwrap();
    model.add_motion(Motion::empty("", &skeleton, 0.75).unwrap()).unwrap();
    model
}
