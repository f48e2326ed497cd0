//! A scene through serde. It is loaded by adding its nodes again, to a table that gives each the id that it had.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::id::Slots;
use crate::{Error, Local, NodeId, Scene};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct SavedScene {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// Parents before their children, and siblings in their order.
    nodes: Vec<SavedNode>,
    /// The ids that the next nodes get, which keeps those of removed nodes from naming them.
    free: Vec<NodeId>,
    /// The indices that have run out of ids.
    retired: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
struct SavedNode {
    id: NodeId,
    parent: Option<NodeId>,
    local: Local,
}

/// Stops at once, since a later version's other fields would give less helpful errors.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!("the scene is of version {other}, and only {VERSION} is known"))),
    }
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ids = self.roots().flat_map(|root| [root].into_iter().chain(self.descendants(root)));
        let nodes =
            ids.filter_map(|id| Some(SavedNode { id, parent: self.parent(id), local: self.local(id)? })).collect();
        let slots = &self.nodes.slots;
        let (free, retired) = (slots.next_ids().collect(), slots.retired().collect());
        SavedScene { version: VERSION, nodes, free, retired }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedScene { nodes, free, retired, .. } = SavedScene::deserialize(deserializer)?;
        let ids: Vec<NodeId> = nodes.iter().map(|node| node.id).chain(free).collect();
        let mut scene = Self::new();
        scene.nodes.slots = Slots::giving(&ids, &retired)
            .ok_or_else(|| D::Error::custom("an index is missing from the ids, or is there twice"))?;
        scene.reserve(nodes.len()).map_err(D::Error::custom)?;
        for SavedNode { id, parent, local } in nodes {
            scene.add(parent, local).map_err(|error| match error {
                Error::NoSuchNode(_) => {
                    D::Error::custom(format_args!("{id:?}: its parent is not among the nodes before it"))
                }
                other => D::Error::custom(format_args!("{id:?}: {other}")),
            })?;
        }
        Ok(scene)
    }
}
