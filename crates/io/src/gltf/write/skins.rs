//! Skins under glTF's rules: no node is a joint twice, and every vertex has weights that add up to 1.

use std::collections::{HashMap, HashSet};

use bunraku_anim::glam::{Mat4, Vec4};
use bunraku_anim::{Influence, Mesh, Skeleton, Skin};
use serde_json::{Value, json};

use super::output::{Output, accessor, float_bytes, vertex_view};
use crate::Error;
use crate::gltf::accessor::Component;
use crate::gltf::json::push;
use crate::warning::Warnings;

/// The joints of the skin that is written.
pub(super) struct Joints {
    /// Each bone and inverse bind matrix once.
    joints: Vec<(usize, Mat4)>,
    /// The new index of each of the model's joints, then of the one that stands for the mesh's own bone.
    indices: Vec<u16>,
}

impl Joints {
    pub(super) fn new(skin: &Skin, meshes: &[&Mesh]) -> Result<Self, Error> {
        // A vertex without weights follows the mesh's bone, which in glTF takes a joint.
        let is_unweighted =
            |mesh: &Mesh, vertex| mesh.influences_on(vertex).iter().all(|influence| influence.weight <= 0.0);
        let unweighted = meshes.iter().find(|mesh| (0..mesh.positions.len()).any(|vertex| is_unweighted(mesh, vertex)));
        let given = skin.joints().iter().copied().zip(skin.inverse_binds().iter().copied());

        let (mut joints, mut indices, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
        for (bone, matrix) in given.chain(unweighted.map(|mesh| (mesh.bone, Mat4::IDENTITY))) {
            let index = *seen.entry((bone, matrix.to_cols_array().map(f32::to_bits))).or_insert_with(|| {
                joints.push((bone, matrix));
                joints.len() - 1
            });
            Error::check_limit("joints in a skin", joints.len(), usize::from(u16::MAX) + 1)?;
            indices.push(index as u16);
        }
        Ok(Self { joints, indices })
    }

    pub(super) fn bones(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|&(bone, _)| bone)
    }

    pub(super) fn add_skin(&self, output: &mut Output, skeleton: &Skeleton) -> usize {
        let mut used = HashSet::new();
        let node = |bone: usize| match used.insert(bone) {
            true => bone,
            false => output.add_child(bone, &format!("{} joint", skeleton.bones()[bone].name)),
        };
        let nodes: Vec<usize> = self.bones().map(node).collect();
        // Inverting leaves rounding in the last row, which glTF does not allow.
        let affine = |matrix: Mat4| Mat4 { w_axis: Vec4::W, ..matrix.transpose() }.transpose().to_cols_array();
        let floats: Vec<f32> = self.joints.iter().flat_map(|&(_, matrix)| affine(matrix)).collect();
        let matrices =
            output.add_accessor(accessor(Component::F32, floats.len(), 16), &float_bytes(&floats), json!({}));
        push(&mut output.json, "skins", json!({ "joints": nodes, "inverseBindMatrices": matrices }))
    }

    /// Returns a vertex's joints and weights, heaviest first, because many programs read only four.
    fn weights(&self, influences: &[Influence]) -> Vec<(u16, f32)> {
        let mut weights: Vec<(u16, f64)> = Vec::new();
        for influence in influences.iter().filter(|influence| influence.weight > 0.0) {
            let (joint, weight) = (self.indices[influence.joint as usize], f64::from(influence.weight));
            match weights.iter_mut().find(|(other, _)| *other == joint) {
                Some((_, sum)) => *sum += weight,
                None => weights.push((joint, weight)),
            }
        }
        if weights.is_empty() {
            weights.extend(self.indices.last().map(|&own| (own, 1.0)));
        }
        weights.sort_by(|first, second| second.1.total_cmp(&first.1));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        weights.into_iter().map(|(joint, weight)| (joint, (weight / total) as f32)).collect()
    }
}

pub(super) fn add_influences(
    output: &mut Output,
    mesh: &Mesh,
    joints: &Joints,
    attributes: &mut Value,
    warnings: &mut Warnings,
) {
    let vertices: Vec<_> = (0..mesh.positions.len()).map(|vertex| joints.weights(mesh.influences_on(vertex))).collect();
    let most = vertices.iter().map(Vec::len).max().unwrap_or(0);
    if most > 4 {
        let name = &mesh.name;
        warnings.add(format_args!("the mesh {name:?} has up to {most} joints on a vertex, and many programs use 4"));
    }
    if mesh.influences.iter().any(|influence| influence.weight < 0.0) {
        warnings.add(format_args!("the mesh {:?} has negative skin weights, which glTF cannot hold", mesh.name));
    }
    for set in 0..most.div_ceil(4) {
        let slots =
            |vertex: &Vec<(u16, f32)>| [0, 1, 2, 3].map(|slot| vertex.get(4 * set + slot).copied().unwrap_or_default());
        let (indices, weights): (Vec<u16>, Vec<f32>) = vertices.iter().flat_map(slots).unzip();
        let index_bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let mut add = |name: &str, component, bytes: &[u8]| {
            let accessor = output.add_accessor(accessor(component, weights.len(), 4), bytes, vertex_view());
            attributes[format!("{name}_{set}")] = accessor.into();
        };
        add("JOINTS", Component::U16, &index_bytes);
        add("WEIGHTS", Component::F32, &float_bytes(&weights));
    }
}
