use std::cmp::Reverse;

use super::links::children;
use super::{Key, Node, Tree};

/// The drawing order, and the lists that are gathered with it. Removing a node leaves its key in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    pub stale: bool,
    pub pins: Vec<Key>,
    back_to_front: Vec<Key>,
    modals: Vec<Key>,
    /// Nodes still to visit, the next one last, each after its z and its place among its siblings.
    stack: Vec<(i32, u32, Key)>,
    /// The tops of subtrees that are drawn one over the other: the root, then whatever is carried.
    layers: Vec<Key>,
}

impl Tree {
    pub(crate) fn back_to_front(&self) -> impl Iterator<Item = (Key, &Node)> {
        self.order.back_to_front.iter().filter_map(|&key| Some((key, self.nodes.get(key)?)))
    }

    /// Returns the topmost modal node that is shown.
    pub(crate) fn modal(&self) -> Option<Key> {
        self.order.modals.iter().copied().rfind(|&key| self.nodes.get(key).is_some_and(|node| node.placed.shown))
    }

    /// Gives every node its rank and depth. A parent always ranks below its descendants.
    pub(super) fn reorder(&mut self) {
        let Self { nodes, order, root, .. } = self;
        order.stale = false;
        order.back_to_front.clear();
        order.pins.clear();
        order.modals.clear();
        order.layers.clear();
        order.layers.push(*root);

        let mut layer = 0;
        while let Some(&top) = order.layers.get(layer) {
            order.stack.push((0, 0, top));
            while let Some((_, _, key)) = order.stack.pop() {
                nodes[key].depth = nodes[key].links.parent.map_or(0, |parent| nodes[parent].depth + 1);
                order.enlist(key, &mut nodes[key]);
                let first_child = order.stack.len();
                for (place, child) in (0..).zip(children(nodes, key)) {
                    match nodes[child].carry {
                        Some(_) => order.layers.push(child),
                        None => order.stack.push((nodes[child].object.z, place, child)),
                    }
                }
                order.stack[first_child..].sort_unstable_by_key(|&(z, place, _)| Reverse((z, place)));
            }
            layer += 1;
        }
    }
}

impl Order {
    fn enlist(&mut self, key: Key, node: &mut Node) {
        node.rank = self.back_to_front.len() as u32;
        self.back_to_front.push(key);
        if node.object.placement.is_pin() {
            self.pins.push(key);
        }
        if node.object.modal {
            self.modals.push(key);
        }
    }
}
