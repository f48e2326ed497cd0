//! The skeleton's float channels: each node's morph weights, and the curves that our extras list.

use bunraku_anim::Channel;
use serde_json::Value;

use super::Budget;
use crate::gltf::extras::{self, Extras};
use crate::gltf::json::{Fields, Place, as_float};
use crate::warning::Warnings;
use crate::{Error, ReadOptions};

pub(super) struct Channels {
    pub(super) channels: Vec<Channel>,
    /// For each node, the channel of each morph target.
    pub(super) weights: Vec<Vec<usize>>,
}

impl Channels {
    pub(super) fn read(json: &Value, options: &ReadOptions, warnings: &mut Warnings) -> Result<Self, Error> {
        let morphs = morph_channels(json, options)?;
        let reason = match Extras::of(json) {
            Extras::Absent => return Ok(morphs),
            Extras::Unknown(ours) => extras::unknown_version(ours),
            Extras::Current(ours) => match morphs.as_listed(ours, options) {
                Ok(channels) => return Ok(channels),
                Err(error) => error.to_string(),
            },
        };
        warnings.add_at("extras", format_args!("{reason}; float channels other than morph weights are not read"));
        Ok(morphs)
    }

    /// Gives each listed channel its index in the list. Morph targets that the list does not claim come after.
    fn as_listed(&self, ours: &Value, options: &ReadOptions) -> Result<Self, Error> {
        let entries = ours.list("channels")?;
        Error::check_limit("float channels", entries.len(), options.max_bones)?;
        let (mut channels, mut moved_to) = (Vec::new(), vec![None; self.channels.len()]);
        for (index, entry) in entries.iter().enumerate() {
            let mut first = None;
            for morph in entry.list("morphs")? {
                let (node, target) = (morph.required_whole("node")?, morph.required_whole("target")?);
                let found = self.weights.get(node).and_then(|targets| targets.get(target));
                if let Some(&found) = found.filter(|&&found| moved_to[found].is_none()) {
                    moved_to[found] = Some(index);
                    first.get_or_insert(found);
                }
            }
            let mut own = Channel::new(entry.text("name"), entry.float("rest")?.unwrap_or(0.0));
            own.bone = entry.whole("bone")?.filter(|&bone| bone < self.weights.len());
            channels.push(first.map_or(own, |first| self.channels[first].clone()));
        }
        let mut index_of = |old: usize| {
            moved_to[old].unwrap_or_else(|| {
                channels.push(self.channels[old].clone());
                channels.len() - 1
            })
        };
        let weights = self.weights.iter().map(|targets| targets.iter().map(|&old| index_of(old)).collect()).collect();
        Ok(Self { channels, weights })
    }
}

fn morph_channels(json: &Value, options: &ReadOptions) -> Result<Channels, Error> {
    let meshes = json.list("meshes")?.iter().enumerate();
    let counts = meshes.map(|(index, mesh)| target_count(mesh).map_err(|error| error.at(Place("meshes", index))));
    let counts = counts.collect::<Result<Vec<_>, _>>()?;

    let mut name_bytes = Budget::new("bytes of morph target names", options.max_mesh_bytes / 4);
    let mut channels = Vec::new();
    let mut add_channels = |bone: usize, node: &Value| {
        let Some(index) = node.whole("mesh")? else { return Ok(Vec::new()) };
        let mesh = json.item(Place("meshes", index))?;
        let rests = if node.field("weights").is_some() { node } else { mesh }.list("weights")?;
        let first = channels.len();
        Error::check_limit("morph weights", first + counts[index], options.max_bones)?;
        for target in 0..counts[index] {
            let name = mesh["extras"]["targetNames"][target].as_str().unwrap_or_default();
            name_bytes.spend(name.len(), 1)?;
            let rest = rests.get(target).map_or(Some(0.0), as_float);
            let rest = rest.ok_or_else(|| Error::invalid("a morph weight is not a finite number"))?;
            let mut channel = Channel::new(name, rest);
            channel.bone = Some(bone);
            channels.push(channel);
        }
        Ok((first..channels.len()).collect())
    };
    let nodes = json.list("nodes")?.iter().enumerate();
    let weights =
        nodes.map(|(index, node)| add_channels(index, node).map_err(|error: Error| error.at(Place("nodes", index))));
    let weights = weights.collect::<Result<_, _>>()?;
    Ok(Channels { channels, weights })
}

/// Every primitive should have as many targets, but exporters leave them off those that do not move.
fn target_count(mesh: &Value) -> Result<usize, Error> {
    mesh.list("primitives")?.iter().try_fold(0, |most, primitive| Ok(primitive.list("targets")?.len().max(most)))
}
