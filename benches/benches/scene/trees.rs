//! The scene workloads: the shapes of tree, and what each frame does to them.

use std::ops::Range;

use bunraku_math::Transform;
use bunraku_math::glam::{Quat, Vec3};

/// The size of the standard scene.
pub const NODES: usize = 100_000;

/// How many different locals there are to write.
const POSES: usize = 1024;

/// What every tree of a scene looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// 100 nodes, each under an earlier one chosen at random; no two trees are alike.
    Forest,
    /// 100 bones, listed depth first as a file lists them.
    Humanoids,
    /// 2,000 nodes, each under the one before.
    Chains,
    /// Like the forest, with 10 nodes a tree.
    #[allow(dead_code, reason = "only some of the benchmarks that share this file use it")]
    Props,
}

impl Shape {
    /// The shapes that are compared with other hierarchies.
    pub const ALL: [Self; 3] = [Self::Forest, Self::Humanoids, Self::Chains];

    pub fn name(self) -> &'static str {
        match self {
            Self::Forest => "forest",
            Self::Humanoids => "humanoids",
            Self::Chains => "chains",
            Self::Props => "props",
        }
    }

    pub fn tree_size(self) -> usize {
        match self {
            Self::Forest | Self::Humanoids => 100,
            Self::Chains => 2000,
            Self::Props => 10,
        }
    }

    /// Returns the parent of each node of one tree.
    fn tree(self, random: &mut Random) -> Vec<Option<usize>> {
        let nodes = 0..self.tree_size();
        match self {
            Self::Forest | Self::Props => nodes.map(|node| (node > 0).then(|| random.below(node))).collect(),
            Self::Humanoids => humanoid(),
            Self::Chains => nodes.map(|node| node.checked_sub(1)).collect(),
        }
    }
}

fn humanoid() -> Vec<Option<usize>> {
    let mut parents = vec![None];
    let mut limb = |from: usize, bones: usize| {
        (0..bones).fold(from, |parent, _| {
            parents.push(Some(parent));
            parents.len() - 1
        })
    };
    let hips = limb(0, 1);
    let chest = limb(hips, 4);
    let head = limb(chest, 3);
    // The jaw, the eyes, the brows, the tongue and four locks of hair.
    for bones in [1, 1, 1, 1, 1, 2, 4, 4, 4, 4] {
        limb(head, bones);
    }
    for _arm in 0..2 {
        let hand = limb(chest, 6);
        for _finger in 0..5 {
            limb(hand, 4);
        }
    }
    for _leg in 0..2 {
        limb(hips, 8);
    }
    assert_eq!(parents.len(), 100);
    parents
}

/// A scene as plain data. Nodes are numbered tree after tree, parents first.
#[derive(Debug)]
pub struct Trees {
    pub tree_size: usize,
    pub parents: Vec<Option<usize>>,
    /// The locals that frames write from; see [`first_pose`](Self::first_pose).
    pub poses: Vec<Transform>,
    pose_count: usize,
    depths: Vec<usize>,
    nodes_at_depth: Vec<Vec<usize>>,
    leaves: Vec<usize>,
    random: Random,
}

impl Trees {
    /// The locals come from a table that stays in the cache, as those that a game has just computed do.
    pub fn new(shape: Shape, nodes: usize) -> Self {
        Self::with_poses(shape, nodes, POSES)
    }

    /// With as many poses as nodes, every local has to be fetched from memory.
    pub fn with_poses(shape: Shape, nodes: usize, pose_count: usize) -> Self {
        let (mut random, tree_size) = (Random(7), shape.tree_size());
        let mut parents = Vec::with_capacity(nodes);
        for first in (0..nodes).step_by(tree_size) {
            parents.extend(shape.tree(&mut random).into_iter().map(|parent| Some(first + parent?)));
        }
        let (mut depths, mut nodes_at_depth) = (vec![0; parents.len()], vec![Vec::new(); tree_size]);
        let mut is_leaf = vec![true; parents.len()];
        for (node, parent) in parents.iter().enumerate() {
            if let &Some(parent) = parent {
                depths[node] = depths[parent] + 1;
                is_leaf[parent] = false;
            }
            nodes_at_depth[depths[node]].push(node);
        }
        let leaves = (0..parents.len()).filter(|&node| is_leaf[node]).collect();
        let poses = (0..pose_count + tree_size).map(|_| random.transform()).collect();
        Self { tree_size, parents, poses, pose_count, depths, nodes_at_depth, leaves, random }
    }

    /// Returns where in `poses` the locals of a tree begin. Every node gets a new value in every frame.
    #[inline]
    pub fn first_pose(&self, tree: usize, frame: usize) -> usize {
        (tree * self.tree_size + frame) % self.pose_count
    }

    /// Returns the local that a node starts with.
    pub fn first_local(&self, node: usize) -> Transform {
        self.poses[self.first_pose(node / self.tree_size, 0) + node % self.tree_size]
    }

    /// Returns new locals for leaves picked at random: as many as 1% of the nodes, or all the leaves if that is fewer.
    pub fn leaf_writes(&mut self) -> Vec<(usize, Transform)> {
        let count = self.leaves.len().min(self.parents.len() / 100);
        let pick = |taken: usize| {
            let chosen = taken + self.random.below(self.leaves.len() - taken);
            self.leaves.swap(taken, chosen);
            (self.leaves[taken], self.random.transform())
        };
        (0..count).map(pick).collect()
    }

    /// Returns `(node, new parent)` for `count` nodes, picked at random. Each takes its subtree along to any node
    /// as deep as its parent, so the depths stay as they are however long this goes on.
    pub fn moves(&mut self, count: usize) -> Vec<(usize, usize)> {
        let mut moves = Vec::new();
        while moves.len() < count {
            let node = self.random.below(self.parents.len());
            if let Some(depth) = self.depths[node].checked_sub(1) {
                let candidates = &self.nodes_at_depth[depth];
                let parent = candidates[self.random.below(candidates.len())];
                self.parents[node] = Some(parent);
                moves.push((node, parent));
            }
        }
        moves
    }

    /// Returns the nodes of a tree picked at random, to be removed and added anew.
    pub fn any_tree(&mut self) -> Range<usize> {
        let first = self.random.below(self.parents.len() / self.tree_size) * self.tree_size;
        first..first + self.tree_size
    }

    /// Returns new locals for all the roots, which moves every node.
    pub fn root_writes(&mut self) -> Vec<(usize, Transform)> {
        self.nodes_at_depth[0].iter().map(|&root| (root, self.random.transform())).collect()
    }
}

/// Knuth's MMIX linear congruential generator.
#[derive(Debug)]
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn within(&mut self, radius: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| (self.below(2001) as f32 / 1000.0 - 1.0) * radius))
    }

    /// The scale is close to 1, so that a chain of thousands neither overflows nor vanishes.
    fn transform(&mut self) -> Transform {
        let (translation, rotation) = (self.within(1.0), Quat::from_scaled_axis(self.within(1.0)));
        Transform { translation, rotation, scale: 1.0 + self.within(0.01) }
    }
}
