//! Brings dirty nodes up to date, parents first.
//!
//! A node that has changed is refreshed with its whole subtree. Below one that only needs layout, the walk enters just
//! the containers that the flexbox laid out again, and refreshes the nodes that have moved.

use super::place::{BOUNDS_MARGIN, is_flex_item, place, placed, state_source};
use super::{flex, order};
use crate::Placement;
use crate::glam::{BVec2, Vec2};
use crate::id::Key;
use crate::tree::{Dirty, Node, Tree, children};

#[inline]
pub(crate) fn refresh(tree: &mut Tree) {
    if !tree.dirty_nodes.is_empty() {
        refresh_dirty(tree);
    }
}

fn refresh_dirty(tree: &mut Tree) {
    let mut dirty_nodes = std::mem::take(&mut tree.dirty_nodes);
    if tree.order.is_stale {
        order::reorder(tree);
        dirty_nodes.retain_mut(|(depth, key)| {
            let Some(node) = tree.nodes.get(*key) else { return false };
            *depth = node.depth;
            true
        });
    }
    // Ancestors come first, and clear the marks below them: no node is visited twice.
    dirty_nodes.sort_unstable_by_key(|&(depth, _)| depth);
    for (_, top) in dirty_nodes.drain(..) {
        match tree.nodes.get(top).map_or(Dirty::Clean, |node| node.dirty) {
            Dirty::Clean => {}
            Dirty::Layout => refresh_layout(tree, top),
            Dirty::Changed => refresh_subtree(tree, top),
        }
    }
    tree.dirty_nodes = dirty_nodes;
}

fn refresh_subtree(tree: &mut Tree, top: Key) {
    let mut next = Some(top);
    while let Some(key) = next {
        refresh_node(tree, key);
        next = tree.next_within(key, top);
    }
}

fn refresh_layout(tree: &mut Tree, top: Key) {
    let mut next = Some(top);
    while let Some(key) = next {
        let Some(parent) = tree.parent(key) else { return };
        fit_in_parent(tree, key, parent);
        let node = &tree.nodes[key];
        if node.dirty == Dirty::Changed || node.placed != placed(tree, node, &tree.nodes[parent]) {
            refresh_subtree(tree, key);
        }
        let node = &mut tree.nodes[key];
        node.dirty = Dirty::Clean;
        let is_rearranged = std::mem::take(&mut node.is_rearranged);
        next = if is_rearranged { tree.next_within(key, top) } else { tree.next_past(key, top) };
    }
}

#[inline(always)]
fn refresh_node(tree: &mut Tree, key: Key) {
    let node = &mut tree.nodes[key];
    node.dirty = Dirty::Clean;
    let Some(parent) = node.links.parent else { return };
    if !std::mem::replace(&mut node.is_stale, true) {
        tree.damage.stale.push((node.draw_index, key));
    }
    let is_measured = node.object.is_measured();
    if node.object.states.is_some() {
        follow_state(tree, key, parent);
    }
    if is_measured {
        fit_in_parent(tree, key, parent);
    }

    let placed = placed(tree, &tree.nodes[key], &tree.nodes[parent]);
    let node = &mut tree.nodes[key];
    (node.placed, node.is_rearranged) = (placed, false);
    let reachable = node.screen_bounds().expanded(BOUNDS_MARGIN).intersection(placed.clip_bounds);
    if node.object.hittable && placed.is_drawn() && !reachable.is_empty() {
        tree.grid.list(node.slot, reachable);
    } else {
        tree.grid.unlist(node.slot);
    }
    if node.links.first_child.is_some() && node.object.flex.is_none() {
        arrange_children(tree, key);
    }
}

fn follow_state(tree: &mut Tree, key: Key, parent: Key) {
    let source = state_source(tree, key);
    tree.nodes[source].is_followed |= source != key;
    let (status, enabled_above) = (tree.nodes[source].status, tree.nodes[parent].placed.enabled);
    let Node { object, transition, .. } = &mut tree.nodes[key];
    if object.states.as_ref().is_some_and(|states| transition.follow(states, status, enabled_above && object.enabled)) {
        tree.fading.push(key);
    }
}

/// Sizes a node to its content and lays that out, unless it has none or its parent's flex has done so.
fn fit_in_parent(tree: &mut Tree, key: Key, parent: Key) {
    let (node, parent) = (&tree.nodes[key], &tree.nodes[parent]);
    if !node.object.is_measured() || (is_flex_item(node, parent) && node.object.visible) {
        return;
    }
    let stretched = place(tree, node, parent, Vec2::ZERO).unwrap_or_default().size();
    let BVec2 { x, y } = node.object.placement.stretches();
    let frame = if node.object.overlay { &tree.nodes[tree.root] } else { parent };
    let room = match node.object.placement {
        Placement::Anchor(anchor)
            if frame.placed.bounds.size().x > 0.0 && node.object.region.bounds().size().x == 0.0 =>
        {
            anchor.room(frame.placed.bounds).max(node.object.sizing.min.x)
        }
        _ => f32::INFINITY,
    };
    flex::fit(tree, key, [x.then_some(stretched.x), y.then_some(stretched.y)], room);
}

fn arrange_children(tree: &mut Tree, container: Key) {
    let Some(arrangement) = tree.nodes[container].object.arrangement else { return };
    let mut next = tree.nodes[container].links.first_child;
    while let Some(child) = next {
        fit_in_parent(tree, child, container);
        next = tree.nodes[child].links.next;
    }

    let Tree { nodes, table, .. } = tree;
    let size_in_flow = |Node { object, size, .. }: &Node| {
        object.is_in_flow().then(|| if object.is_measured() { *size } else { object.region.bounds().size() })
    };
    let sizes = children(nodes, container).filter_map(|child| size_in_flow(&nodes[child]));
    table.measure(&arrangement, nodes[container].placed.bounds, sizes);

    let (mut next, mut index) = (nodes[container].links.first_child, 0);
    while let Some(child) = next {
        let node = &mut nodes[child];
        if let Some(size) = size_in_flow(node) {
            node.cell = table.corner(&arrangement, index, size);
            index += 1;
        }
        next = node.links.next;
    }
}
