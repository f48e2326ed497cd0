//! The file being built.

use serde_json::{Value, json};

use crate::Error;
use crate::gltf::Source;
use crate::gltf::accessor::{Component, type_name};
use crate::gltf::json::{Fields, Place, from_floats, push};

/// The lists that are changed. [`Output::new`] checks that they hold objects, so they can be indexed freely.
const LISTS: [&str; 8] = ["nodes", "meshes", "skins", "materials", "images", "accessors", "bufferViews", "buffers"];

pub(super) struct Output {
    pub(super) json: Value,
    /// The content of one more buffer, after those of the source.
    pub(super) added: Vec<u8>,
    added_buffer: usize,
    /// For each node, the channel of each morph target.
    pub(super) weights: Vec<Vec<usize>>,
}

impl Output {
    pub(super) fn new(source: Option<&Source>) -> Result<Self, Error> {
        let mut json = source.map_or(json!({}), |source| source.asset.json.clone());
        if !json["asset"].is_object() {
            json["asset"] = json!({ "version": "2.0", "generator": "bunraku" });
        }
        for list in LISTS {
            for index in 0..json.list(list)?.len() {
                json.item(Place(list, index))?;
            }
        }
        let weights = source.map(|source| source.rig.weights.clone()).unwrap_or_default();
        Ok(Self { added_buffer: json.list("buffers")?.len(), json, added: Vec::new(), weights })
    }

    pub(super) fn add_node(&mut self, node: Value) -> usize {
        self.weights.push(Vec::new());
        push(&mut self.json, "nodes", node)
    }

    /// Adds a node that moves exactly as its parent does.
    pub(super) fn add_child(&mut self, parent: usize, name: &str) -> usize {
        let child = self.add_node(named(name));
        push(&mut self.json["nodes"][parent], "children", child);
        child
    }

    /// Gives an object an extension, and lists that as used.
    pub(super) fn add_extension(&mut self, object: &mut Value, name: &str, extension: Value) {
        object["extensions"][name] = extension;
        if !self.json.list("extensionsUsed").unwrap_or_default().iter().any(|used| used == name) {
            push(&mut self.json, "extensionsUsed", name);
        }
    }

    /// Adds a view, which `view` may give a name or a target.
    pub(super) fn add_view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        self.added.resize(self.added.len().next_multiple_of(4), 0);
        view["buffer"] = self.added_buffer.into();
        view["byteOffset"] = self.added.len().into();
        view["byteLength"] = bytes.len().into();
        self.added.extend(bytes);
        push(&mut self.json, "bufferViews", view)
    }

    /// Adds an accessor with a view of its own.
    pub(super) fn add_accessor(&mut self, mut accessor: Value, bytes: &[u8], view: Value) -> usize {
        accessor["bufferView"] = self.add_view(bytes, view).into();
        push(&mut self.json, "accessors", accessor)
    }
}

/// Returns an object with a name, unless that is empty.
pub(super) fn named(name: &str) -> Value {
    if name.is_empty() { json!({}) } else { json!({ "name": name }) }
}

/// Returns an accessor without a view, for this many numbers in all.
pub(super) fn accessor(component: Component, numbers: usize, width: usize) -> Value {
    json!({ "componentType": component as usize, "count": numbers / width, "type": type_name(width) })
}

/// Returns an accessor with the bounds that glTF requires of positions and times.
pub(super) fn bounded_accessor(floats: &[f32], width: usize) -> Value {
    let bound = |pick: fn(f32, f32) -> f32| {
        let column = |column| floats.iter().copied().skip(column).step_by(width).reduce(pick).unwrap_or(0.0);
        from_floats(&(0..width).map(column).collect::<Vec<_>>())
    };
    let mut accessor = accessor(Component::F32, floats.len(), width);
    accessor["min"] = bound(f32::min);
    accessor["max"] = bound(f32::max);
    accessor
}

pub(super) fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub(super) fn vertex_view() -> Value {
    const ARRAY_BUFFER: u32 = 34962;
    json!({ "target": ARRAY_BUFFER })
}
