//! Nodes become bones of the same index.

use bunraku_anim::{Bone, Skeleton, Transform, glam::Mat4};
use serde_json::Value;

use super::channels::Channels;
use crate::gltf::json::{Fields, Place};
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

/// A skeleton, and how its channels are tied to the nodes.
#[derive(Clone, Debug)]
pub(in crate::gltf) struct Rig {
    pub(in crate::gltf) skeleton: Skeleton,
    /// For each node, the channel of each morph target.
    pub(in crate::gltf) weights: Vec<Vec<usize>>,
}

impl Rig {
    pub(super) fn read(json: &Value, options: &ReadOptions, warnings: &mut Warnings) -> Result<Self, Error> {
        let count = json.list("nodes")?.len();
        Error::check_limit("bones", count, options.max_bones).map_err(|error| error.at("nodes"))?;
        let mut bones = Vec::with_capacity(count);
        for (index, parent) in parents(json, warnings)?.into_iter().enumerate() {
            let place = Place("nodes", index);
            let node = json.item(place)?;
            let rest = rest(node, place, warnings).map_err(|error| error.at(place))?;
            let mut bone = Bone::new(node.text("name"), parent, rest);
            bone.node = Some(index);
            bones.push(bone);
        }
        if json.list("scenes")?.len() > 1 {
            warnings.add_at("scenes", "there are several, and the nodes of all are read as one model");
        }
        let Channels { channels, weights } = Channels::read(json, options, warnings)?;
        let skeleton = Skeleton::with_channels(bones, channels).map_err(|error| match error {
            bunraku_anim::Error::Cycle(node) => {
                Error::invalid("the node is its own ancestor: its parents form a cycle").at(Place("nodes", node))
            }
            error => Error::from(error).at("nodes"),
        })?;
        Ok(Self { skeleton, weights })
    }
}

fn parents(json: &Value, warnings: &mut Warnings) -> Result<Vec<Option<usize>>, Error> {
    let nodes = json.list("nodes")?;
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let place = Place("nodes", index);
        for child in node.wholes("children").map_err(|error| error.at(place))? {
            let child_place = Place("nodes", child);
            json.item(child_place).map_err(|error| error.at(place))?;
            match parents[child].replace(index) {
                None => {}
                Some(other) if other == index => warnings.add_at(place, "a child is listed twice"),
                Some(other) => {
                    let cause = format!("the node has two parents, {} and {place}", Place("nodes", other));
                    return Err(Error::invalid(cause).at(child_place));
                }
            }
        }
    }
    Ok(parents)
}

fn rest(node: &Value, place: Place, warnings: &mut Warnings) -> Result<Transform, Error> {
    let mut rotation = node.floats("rotation")?;
    if rotation == Some([0.0; 4]) {
        rotation = None;
        warnings.add_at(place, "the rotation is all zeros, and is read as no rotation");
    }
    let parts = Transform::from_arrays(
        node.floats("translation")?.unwrap_or([0.0; 3]),
        rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]),
        node.floats("scale")?.unwrap_or([1.0; 3]),
    );
    let matrix = node.floats("matrix")?.map(|matrix| Mat4::from_cols_array(&matrix));
    let Some(matrix) = matrix.filter(|matrix| *matrix != Mat4::IDENTITY) else { return Ok(parts) };
    if parts != Transform::IDENTITY {
        warnings.add_at(place, "there is a matrix, so the translation, rotation and scale are ignored");
    }
    Ok(Transform::try_from_mat4(matrix).unwrap_or_else(|error| {
        warnings.add_at(place, format_args!("{error}; only its translation, rotation and scale are used"));
        Transform::from_mat4(matrix)
    }))
}
