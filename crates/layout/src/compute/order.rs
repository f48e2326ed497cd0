use std::cmp::Reverse;

use crate::id::Key;
use crate::tree::{Node, Order, Tree, children};

/// Gives every node its draw index and depth. A parent is always drawn before its descendants.
pub(super) fn reorder(tree: &mut Tree) {
    let Tree { nodes, order, root, damage, .. } = tree;
    damage.is_reordered = true;
    order.is_stale = false;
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
            enlist(order, key, &mut nodes[key]);
            let first_child = order.stack.len();
            for (place, child) in (0..).zip(children(nodes, key)) {
                if nodes[child].is_lifted() {
                    order.layers.push(child);
                } else {
                    order.stack.push((nodes[child].object.z, place, child));
                }
            }
            order.stack[first_child..].sort_unstable_by_key(|&(z, place, _)| Reverse((z, place)));
        }
        layer += 1;
    }
}

fn enlist(order: &mut Order, key: Key, node: &mut Node) {
    node.draw_index = order.back_to_front.len() as u32;
    order.back_to_front.push(key);
    if node.object.placement.is_pin() {
        order.pins.push(key);
    }
    if node.object.modal {
        order.modals.push(key);
    }
}
