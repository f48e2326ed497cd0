use std::iter::successors;

use super::refresh;
use crate::glam::Vec2;
use crate::id::Key;
use crate::tree::{Node, Tree};

/// Returns the topmost node at a point of the screen, leaving out the subtree of `ignored`.
#[inline]
pub(crate) fn hit(tree: &mut Tree, point: Vec2, ignored: Option<Key>) -> Option<Key> {
    refresh(tree);
    let (mut topmost, mut draw_index) = (None, 0);
    tree.grid.for_each_at(point, |key| {
        let node = &tree.nodes[key];
        let is_hit = node.draw_index > draw_index && contains(node, point) && is_inside_clips(tree, node, point);
        if is_hit && !ignored.is_some_and(|top| tree.is_within(key, top)) {
            (topmost, draw_index) = (Some(key), node.draw_index);
        }
    });
    topmost
}

/// Returns whether a point lies in the shapes of all of a node's clipping ancestors.
#[inline]
pub(crate) fn is_inside_clips(tree: &Tree, node: &Node, point: Vec2) -> bool {
    successors(node.placed.clip, |&clip| tree.nodes[clip].placed.clip).all(|clip| contains(&tree.nodes[clip], point))
}

#[inline]
fn contains(node: &Node, point: Vec2) -> bool {
    node.placed.to_local(point).is_some_and(|local| node.sized_region().contains(local))
}
