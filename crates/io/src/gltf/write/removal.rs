//! Meshes of the file that the model no longer has. Their nodes stop drawing them; their data stays.

use std::collections::{BTreeMap, BTreeSet};

use bunraku_anim::Mesh;
use serde_json::Value;

use crate::gltf::Source;
use crate::gltf::json::{Fields, as_whole, push, remove, set_list};

#[derive(Default)]
pub(super) struct Removal {
    /// How many of the model's meshes are the file's. They come first.
    pub(super) kept: usize,
    /// By node, the numbers of the primitives that are gone.
    primitives: BTreeMap<usize, BTreeSet<usize>>,
}

impl Removal {
    /// Returns `None` if a node would be left with morph weights and no mesh, which glTF does not allow.
    pub(super) fn find(source: &Source, meshes: &[Mesh]) -> Option<Self> {
        let mut removal = Self::default();
        for (old, &number) in source.meshes.iter().zip(&source.primitives) {
            if meshes.get(removal.kept) == Some(old) {
                removal.kept += 1;
            } else {
                removal.primitives.entry(old.bone).or_default().insert(number);
            }
        }
        let json = &source.asset.json;
        let is_possible = |(&node, gone): (&usize, &BTreeSet<usize>)| {
            source.rig.weights[node].is_empty()
                || mesh_of(json, node).is_some_and(|mesh| !remaining(json, mesh, gone).is_empty())
        };
        removal.primitives.iter().all(is_possible).then_some(removal)
    }

    pub(super) fn apply(&self, json: &mut Value) {
        let mut users: BTreeMap<usize, usize> = BTreeMap::new();
        for mesh in (0..json.list("nodes").unwrap_or_default().len()).filter_map(|node| mesh_of(json, node)) {
            *users.entry(mesh).or_default() += 1;
        }
        for (&node, gone) in &self.primitives {
            let Some(mut mesh) = mesh_of(json, node) else { continue };
            let remaining = remaining(json, mesh, gone);
            if remaining.is_empty() {
                for key in ["mesh", "skin"] {
                    remove(&mut json["nodes"][node], key);
                }
                continue;
            }
            if users[&mesh] > 1 {
                mesh = push(json, "meshes", json["meshes"][mesh].clone());
                json["nodes"][node]["mesh"] = mesh.into();
            }
            set_list(&mut json["meshes"][mesh], "primitives", remaining);
        }
    }
}

fn mesh_of(json: &Value, node: usize) -> Option<usize> {
    as_whole(&json["nodes"][node]["mesh"])
}

/// Returns the primitives of a mesh that are not gone.
fn remaining(json: &Value, mesh: usize, gone: &BTreeSet<usize>) -> Vec<Value> {
    let primitives = json["meshes"][mesh].list("primitives").unwrap_or_default().iter().enumerate();
    primitives.filter(|(number, _)| !gone.contains(number)).map(|(_, primitive)| primitive.clone()).collect()
}
