//! Nodes as bones, and blend shapes as float channels.

use std::collections::{HashMap, HashSet};

use bunraku_anim::{Bone, Channel, Transform};

use super::{place, transform};
use crate::{Error, ReadOptions};

/// Where a scene's nodes and blend channels are in the skeleton.
pub(super) struct Nodes<'a> {
    /// By a node's index in the scene. Its root is no bone unless it moves or holds something.
    bones: Vec<Option<usize>>,
    /// A bone, and a blend channel of its mesh. Each bone's lie together.
    morphs: Vec<(usize, &'a ufbx::BlendChannel)>,
    /// A blend channel has a float channel on each node that shows its mesh.
    channels_by_element: HashMap<u32, Vec<usize>>,
    /// By a node's index in the scene.
    hidden: Vec<bool>,
    /// The meshes whose geometric transform mirrors.
    mirrored: HashSet<u32>,
}

impl<'a> Nodes<'a> {
    pub(super) fn of(scene: &'a ufbx::Scene, mirrored: HashSet<u32>, options: &ReadOptions) -> Result<Self, Error> {
        let mut nodes = Self {
            bones: Vec::new(),
            morphs: Vec::new(),
            channels_by_element: HashMap::new(),
            hidden: Vec::new(),
            mirrored,
        };
        let mut count = 0;
        for node in &scene.nodes {
            // Parents come first.
            let inherits = node.element.props.find_prop("Visibility Inheritance").is_none_or(|own| own.value_int != 0);
            let above = node.parent.as_ref().is_some_and(|parent| nodes.is_hidden(parent));
            nodes.hidden.push(!node.visible || (inherits && above));
            let is_needless = node.is_root && node.mesh.is_none() && rest(node) == Transform::IDENTITY;
            nodes.bones.push((!is_needless).then_some(count));
            let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
            for channel in deformers.flat_map(|deformer| &deformer.channels) {
                nodes.channels_by_element.entry(channel.element.element_id).or_default().push(nodes.morphs.len());
                nodes.morphs.push((count, channel));
                Error::check_limit("blend shapes", nodes.morphs.len(), options.max_bones)?;
            }
            count += usize::from(!is_needless);
        }
        if count == 0 {
            return Err(Error::invalid("the FBX file holds no nodes: it may be truncated"));
        }
        Error::check_limit("bones", count, options.max_bones)?;
        Ok(nodes)
    }

    pub(super) fn is_hidden(&self, node: &ufbx::Node) -> bool {
        self.hidden.get(node.element.typed_id as usize) == Some(&true)
    }

    /// Whether a transform that mirrors has gone into the vertices of the node's mesh, and not into a helper.
    pub(super) fn has_mirrored_geometry(&self, node: &ufbx::Node) -> bool {
        !node.is_geometry_transform_helper
            && node.mesh.as_ref().is_some_and(|mesh| self.mirrored.contains(&mesh.element.typed_id))
    }

    pub(super) fn bone(&self, node_index: u32) -> Option<usize> {
        *self.bones.get(node_index as usize)?
    }

    pub(super) fn bones(&self, scene: &ufbx::Scene) -> Result<Vec<Bone>, Error> {
        let bone = |node: &ufbx::Node| {
            if !rest(node).is_finite() {
                return Err(Error::invalid("the transform is not finite").at(place("node", &node.element)));
            }
            let parent = node.parent.as_ref().and_then(|parent| self.bone(parent.element.typed_id));
            Ok(Bone::new(name(node), parent, rest(node)))
        };
        scene.nodes.iter().filter(|node| self.bone(node.element.typed_id).is_some()).map(|node| bone(node)).collect()
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = Channel> {
        self.morphs.iter().map(|&(bone, blend)| {
            let mut channel = Channel::new(&*blend.element.name, blend.weight as f32);
            channel.bone = Some(bone);
            channel
        })
    }

    /// Returns the blend channels of a bone's mesh, each with its float channel.
    pub(super) fn morphs_on(&self, bone: usize) -> impl Iterator<Item = (usize, &'a ufbx::BlendChannel)> {
        let first = self.morphs.partition_point(|morph| morph.0 < bone);
        (first..).zip(self.morphs[first..].iter().take_while(move |morph| morph.0 == bone).map(|morph| morph.1))
    }

    pub(super) fn channels_of(&self, element: u32) -> &[usize] {
        self.channels_by_element.get(&element).map_or(&[], Vec::as_slice)
    }
}

/// ufbx adds a helper under a node whose scale or geometric transform its children must not inherit.
fn name(node: &ufbx::Node) -> String {
    match &node.parent {
        Some(parent) if node.is_scale_helper => format!("{}_scale", parent.element.name),
        Some(parent) if node.is_geometry_transform_helper => format!("{}_geometry", parent.element.name),
        _ => node.element.name.to_string(),
    }
}

fn rest(node: &ufbx::Node) -> Transform {
    transform(&node.local_transform)
}
