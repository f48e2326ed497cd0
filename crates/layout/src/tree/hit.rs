use std::iter::successors;

use super::{Key, Node, Tree};
use crate::glam::Vec2;

impl Tree {
    /// Returns the topmost node at a point of the screen, leaving out the subtree of `ignored`.
    #[inline]
    pub(crate) fn hit(&mut self, point: Vec2, ignored: Option<Key>) -> Option<Key> {
        self.refresh();
        let (mut topmost, mut rank) = (None, 0);
        self.grid.for_each_at(point, |key| {
            let node = &self.nodes[key];
            if node.rank > rank && self.shows_at(node, point) && !ignored.is_some_and(|top| self.is_within(key, top)) {
                (topmost, rank) = (Some(key), node.rank);
            }
        });
        topmost
    }

    /// Returns whether a point lies in a node's shape and in those of all its clipping ancestors.
    #[inline]
    fn shows_at(&self, node: &Node, point: Vec2) -> bool {
        successors(Some(node), |node| node.placed.clip.map(|ancestor| &self.nodes[ancestor]))
            .all(|node| node.placed.to_local(point).is_some_and(|local| node.figure().contains(local)))
    }
}
