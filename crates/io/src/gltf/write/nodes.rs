//! Bones become nodes of the same index.

use bunraku_anim::{Skeleton, Transform};
use serde_json::{Value, json};

use super::output::{Output, named};
use crate::gltf::json::{Fields, from_floats, push, remove, set_list};

pub(super) fn add_bones(output: &mut Output, skeleton: &Skeleton) {
    for (index, bone) in skeleton.bones().iter().enumerate() {
        let mut node = named(&bone.name);
        set_rest(&mut node, bone.rest);
        set_list(&mut node, "children", skeleton.children(index).map(Value::from).collect());
        output.add_node(node);
    }
    let roots: Vec<usize> =
        (0..skeleton.bones().len()).filter(|&bone| skeleton.bones()[bone].parent.is_none()).collect();
    if !roots.is_empty() {
        output.json["scene"] = 0.into();
        output.json["scenes"] = json!([{ "nodes": roots }]);
    }
}

/// Adds the bones that come after the file's own nodes.
pub(super) fn append_bones(output: &mut Output, skeleton: &Skeleton) {
    for bone in &skeleton.bones()[output.weights.len()..] {
        let mut node = named(&bone.name);
        set_rest(&mut node, bone.rest);
        let index = output.add_node(node);
        let scene = output.json.whole("scene").ok().flatten().unwrap_or(0);
        let (owner, list) = match bone.parent {
            Some(parent) => (format!("/nodes/{parent}"), "children"),
            None => (format!("/scenes/{scene}"), "nodes"),
        };
        if let Some(owner) = output.json.pointer_mut(&owner).filter(|owner| owner.is_object()) {
            push(owner, list, index);
        }
    }
}

/// Puts the roots that [`add_bones`] wrote under one more node, because a skin's joints must share a root.
pub(super) fn join_roots(output: &mut Output) {
    let roots = output.json["scenes"][0]["nodes"].take();
    let root = output.add_node(json!({ "name": "Root", "children": roots }));
    output.json["scenes"][0]["nodes"] = json!([root]);
}

/// A node that is animated may not have a matrix.
pub(super) fn split_matrix(node: &mut Value, rest: Transform) {
    if remove(node, "matrix").is_some() {
        set_rest(node, rest);
    }
}

fn set_rest(node: &mut Value, rest: Transform) {
    let ((translation, rotation, scale), identity) = (rest.to_arrays(), Transform::IDENTITY.to_arrays());
    let parts: [(&str, &[f32], &[f32]); 3] = [
        ("translation", &translation, &identity.0),
        ("rotation", &rotation, &identity.1),
        ("scale", &scale, &identity.2),
    ];
    for (key, numbers, default) in parts {
        if numbers == default {
            remove(node, key);
        } else {
            node[key] = from_floats(numbers);
        }
    }
}
