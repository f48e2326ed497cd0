//! A hierarchy as it is usually first written: a list of children on each node, dirty flags, and glam.

use std::ops::Range;

use bunraku_math::Transform;
use bunraku_math::glam::{Mat4, Vec3A};

use super::side::{Side, add_columns};
use super::trees::Trees;

#[derive(Clone, Default)]
struct Node {
    local: Transform,
    world: Mat4,
    parent: Option<usize>,
    children: Vec<usize>,
    is_dirty: bool,
}

#[derive(Default)]
pub struct ScalarSide {
    nodes: Vec<Node>,
    roots: Vec<usize>,
    changed: Vec<usize>,
}

impl ScalarSide {
    fn set(&mut self, node: usize, local: Transform) {
        (self.nodes[node].local, self.nodes[node].is_dirty) = (local, true);
    }

    fn visit(&mut self, index: usize, parent_world: Mat4, parent_moved: bool) {
        let node = &mut self.nodes[index];
        let moved = std::mem::take(&mut node.is_dirty) || parent_moved;
        if moved {
            node.world = parent_world * node.local.to_mat4();
            self.changed.push(index);
        }
        let world = node.world;
        for child in 0..node.children.len() {
            self.visit(self.nodes[index].children[child], world, moved);
        }
    }
}

impl Side for ScalarSide {
    fn plant(&mut self, trees: &Trees, nodes: Range<usize>) {
        self.nodes.resize(self.nodes.len().max(nodes.end), Node::default());
        self.roots.retain(|root| !nodes.contains(root));
        for node in nodes {
            let parent = trees.parents[node];
            self.nodes[node] = Node { local: trees.first_local(node), parent, is_dirty: true, ..Node::default() };
            parent.map_or(&mut self.roots, |parent| &mut self.nodes[parent].children).push(node);
        }
    }

    fn write_all(&mut self, trees: &Trees, frame: usize) {
        for (tree, nodes) in self.nodes.chunks_mut(trees.tree_size).enumerate() {
            for (node, &local) in nodes.iter_mut().zip(&trees.poses[trees.first_pose(tree, frame)..]) {
                (node.local, node.is_dirty) = (local, true);
            }
        }
    }

    fn write(&mut self, writes: &[(usize, Transform)]) {
        writes.iter().for_each(|&(node, local)| self.set(node, local));
    }

    fn reparent(&mut self, moves: &[(usize, usize)]) {
        for &(node, parent) in moves {
            let old_parent = self.nodes[node].parent.replace(parent).expect("roots stay roots");
            self.nodes[old_parent].children.retain(|&child| child != node);
            self.nodes[parent].children.push(node);
            self.nodes[node].is_dirty = true;
        }
    }

    fn update(&mut self) {
        self.changed.clear();
        for root in 0..self.roots.len() {
            self.visit(self.roots[root], Mat4::IDENTITY, false);
        }
    }

    fn read_changed(&mut self) -> [[f32; 3]; 4] {
        self.changed
            .iter()
            .fold([Vec3A::ZERO; 4], |sums, &node| add_columns(sums, &self.nodes[node].world))
            .map(Into::into)
    }

    fn world(&self, node: usize) -> Mat4 {
        self.nodes[node].world
    }
}
