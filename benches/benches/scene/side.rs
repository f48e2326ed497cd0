//! What a frame asks of a transform hierarchy, and how a [`Scene`] does it.

use std::ops::Range;

use bunraku_math::Transform;
use bunraku_math::glam::{Mat4, Vec3A};
use bunraku_scene::{Keep, NodeId, Scene};

use super::trees::Trees;

/// Nodes are named by their numbers in [`Trees`].
pub trait Side {
    /// Adds whole trees, in place of those that have these numbers.
    fn plant(&mut self, trees: &Trees, nodes: Range<usize>);

    /// Gives every node its local for `frame`.
    fn write_all(&mut self, trees: &Trees, frame: usize);

    fn write(&mut self, writes: &[(usize, Transform)]);

    /// Puts each node under a new parent, keeping its local.
    fn reparent(&mut self, moves: &[(usize, usize)]);

    fn update(&mut self);

    /// Adds up, column by column, the world matrices that the last update changed.
    fn read_changed(&mut self) -> [[f32; 3]; 4];

    fn world(&self, node: usize) -> Mat4;
}

/// Panics unless both sides have the same world matrices, to a thousandth of each matrix's largest number.
pub fn assert_agreement(trees: &Trees, ours: &dyn Side, theirs: &dyn Side) {
    for node in 0..trees.parents.len() {
        let (ours, theirs) = (ours.world(node), theirs.world(node));
        let size = theirs.to_cols_array().iter().fold(0.0, |most, number| number.abs().max(most));
        assert!(ours.abs_diff_eq(theirs, 1e-3 * size), "node {node} is at {ours} and at {theirs}");
    }
}

#[derive(Debug, Default)]
pub struct SceneSide {
    pub scene: Scene,
    /// By their numbers in [`Trees`].
    pub nodes: Vec<NodeId>,
    batch: (Vec<NodeId>, Vec<Transform>),
}

impl Side for SceneSide {
    fn plant(&mut self, trees: &Trees, nodes: Range<usize>) {
        if let Some(&root) = self.nodes.get(nodes.start) {
            self.scene.remove(root).unwrap();
        }
        for node in nodes {
            let id =
                self.scene.add(trees.parents[node].map(|parent| self.nodes[parent]), trees.first_local(node)).unwrap();
            self.nodes.resize(self.nodes.len().max(node + 1), id);
            self.nodes[node] = id;
        }
    }

    fn write_all(&mut self, trees: &Trees, frame: usize) {
        for (tree, nodes) in self.nodes.chunks(trees.tree_size).enumerate() {
            self.scene.set_locals(nodes, &trees.poses[trees.first_pose(tree, frame)..][..nodes.len()]).unwrap();
        }
    }

    fn write(&mut self, writes: &[(usize, Transform)]) {
        self.batch.0.clear();
        self.batch.1.clear();
        self.batch.extend(writes.iter().map(|&(node, local)| (self.nodes[node], local)));
        self.scene.set_locals(&self.batch.0, &self.batch.1).unwrap();
    }

    fn reparent(&mut self, moves: &[(usize, usize)]) {
        for &(node, parent) in moves {
            self.scene.reparent(self.nodes[node], Some(self.nodes[parent]), Keep::Local).unwrap();
        }
    }

    fn update(&mut self) {
        self.scene.update();
    }

    fn read_changed(&mut self) -> [[f32; 3]; 4] {
        self.scene.changed().fold([Vec3A::ZERO; 4], |sums, (_, world)| add_columns(sums, &world)).map(Into::into)
    }

    fn world(&self, node: usize) -> Mat4 {
        self.scene.world(self.nodes[node]).unwrap()
    }
}

#[inline]
pub fn add_columns(sums: [Vec3A; 4], world: &Mat4) -> [Vec3A; 4] {
    std::array::from_fn(|column| sums[column] + Vec3A::from_vec4(world.col(column)))
}
